"""Plays random talks, and looks at every view after every step.

A view shows the words in order, so each can be traced to the word that was said, even if it was half heard.
"""

import random
import re
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest

from fake_live_backend import FakeLiveBackend
from talkcue.document.model import Settings, Word
from talkcue.job import Job
from talkcue.live.audience.clearing import ClearingFilter
from talkcue.live.audience.mask import Mask, MaskedStream
from talkcue.live.audience.screen import Bookmark, Screen
from talkcue.live.audience.transcript import with_spacing
from talkcue.live.translation import LiveTranslator
from waiting import until

ENTRIES = ["Congo Basin", "Basin street blues", "Nightingale", "darn*", "笨蛋"]
VOCABULARY = ["Congo", "Basin", "street", "blues", "Nightingale", "darned", "笨", "蛋", "we", "the", "night"]
PHRASES = [[word] for word in VOCABULARY] + [["Congo", "Basin"], ["Basin", "street", "blues"], ["笨", "蛋"]]
MASK = Mask(ENTRIES)


def random_talk(rng):
    texts = [text for phrase in rng.choices(PHRASES, k=20) for text in phrase]
    return [Word(text + rng.choice(["", "", "", ",", "."]), spacing=rng.choice("    \n")) for text in texts]


def as_first_heard(rng, words):
    """Return tentative words. The last may be cut short, given a stop or, after an entry's start, wrong."""
    if not words:
        return []
    *before, last = words
    text = rng.choice([last.text, last.text[: rng.randint(1, len(last.text))], last.text + ".", "um"])
    return [*before, replace(last, text=text)]


def has_letters(text):
    return any(map(str.isalnum, text))


def hidden_places(words):
    return {at for at, text in enumerate(MASK.mask_words(with_spacing(words))) if not has_letters(text)}


class Phone:
    """Puts updates together as the page does."""

    def __init__(self, screen):
        self._screen, self._bookmark, self._sentences = screen, Bookmark(), {}

    def read(self):
        update = self._screen.update_since("en", self._bookmark)
        self._bookmark = update.bookmark
        self._sentences |= {sentence.number: sentence for sentence in update.sentences}
        speech = [sentence.text for sentence in self._sentences.values() if not sentence.is_message]
        return ("".join(speech) + update.tentative).split()


def on_overlay(screen):
    return [word.strip() for word in screen.texts()[0].words if word.strip() != "Message"]


@pytest.mark.parametrize("seed", range(4))
def test_no_view_ever_shows_a_word_that_ends_up_masked(seed):
    rng = random.Random(seed)
    for _talk in range(25):
        words, count, screen = random_talk(rng), 0, Screen(clock=lambda: 0)
        screen.set_mask(ENTRIES)
        screen.clear(["en"])
        phone, sleepy_phone = Phone(screen), Phone(screen)
        while count < len(words):
            if count and rng.random() < 0.2:
                at = rng.randrange(count)
                new = Word(rng.choice(VOCABULARY), spacing=words[at].spacing)
                screen.revise("en", [words[at].id], [new])
                words[at] = new
            elif rng.random() < 0.1:
                screen.announce("Message")
            else:
                committed = words[count : count + rng.randint(0, 2)]
                count += len(committed)
                screen.show("en", committed, as_first_heard(rng, words[count : count + rng.randint(0, 3)]))
            shown = phone.read()
            assert shown == on_overlay(screen)
            assert rng.random() < 0.8 or sleepy_phone.read() == shown
            assert all(
                not has_letters(shown[at]) or shown[at] == "um"
                for at in hidden_places(words)
                if at < len(shown)
            )
            assert len(shown) >= count - 2  # no more is held back than the longest entry needs
        screen.set_state("ended")
        assert phone.read() == on_overlay(screen) == MASK("".join(with_spacing(words))).split()


@pytest.mark.parametrize("seed", range(4))
def test_standard_output_is_always_the_start_of_the_masked_talk(seed):
    rng = random.Random(seed)
    for _talk in range(25):
        words, stream, printed = with_spacing(random_talk(rng)), MaskedStream(MASK), ""
        for word in words:
            printed += stream.feed(word)
            assert MASK("".join(words)).startswith(printed)
        assert printed + stream.flush() == MASK("".join(words))


@pytest.mark.parametrize("seed", range(4))
def test_a_screen_that_is_cleared_at_any_moment_shows_no_masked_word(seed):
    rng = random.Random(seed)
    for _talk in range(25):
        words = [replace(word, start_ms=at) for at, word in enumerate(random_talk(rng))]
        hidden, clearing, on_screen, count, from_ms = hidden_places(words), ClearingFilter(), [], 0, 0
        while count < len(words):
            if rng.random() < 0.3:
                clearing.note_clearing()
                on_screen, from_ms = [], max(from_ms, count + rng.randint(0, 2))
            committed = words[count : count + rng.randint(0, 2)]
            count += len(committed)
            tentative = as_first_heard(rng, words[count : count + rng.randint(0, 3)])
            committed, tentative = clearing.shown(MASK, committed, tentative, from_ms)
            on_screen += committed
            shown = MASK.shown_words(with_spacing([*on_screen, *tentative]), len(on_screen))
            for word, text in zip([*on_screen, *tentative], shown, strict=False):
                assert word.start_ms >= from_ms
                assert word.start_ms not in hidden or not has_letters(text) or word.text == "um"
        passed_over = set(range(from_ms, len(words))) - {word.start_ms for word in on_screen}
        assert len(passed_over - hidden) <= 1  # the "street" of a "Basin street" that went no further


class Disguising(FakeLiveBackend):
    """Translates each word into one that the mask does not know."""

    def translate(self, job, settings, text, start):
        self.translated.append(text)
        return disguised(text)


def disguised(text):
    return re.sub(r"\w+", lambda word: "x" + word[0].encode().hex(), text)


@pytest.mark.parametrize("seed", range(10))
def test_a_translator_gets_only_masked_text_and_ends_up_with_every_correction(seed, monkeypatch):
    monkeypatch.setattr("talkcue.live.translation._MOST_WAITING_CLAUSES", 100)
    rng, settings, backend, screen = random.Random(seed), Settings("en", ("fr",)), Disguising(), Screen()
    screen.set_mask(ENTRIES)
    screen.clear(["en", "fr"])
    words = [replace(word, spacing=" ") for word in random_talk(rng)]  # Chinese loses a line break
    cuts = [0, *sorted(rng.sample(range(1, len(words)), 12)), len(words)]

    def assert_translated(count):
        """Wait until the screen has at least `count` words of the talk, masked as the whole is."""
        expected = disguised(MASK("".join(with_spacing(words)))).split()

        def is_translated():
            shown = [word for word in "".join(screen.texts()[1].words).split() if word != "…"]
            assert all(not has_letters(shown[at]) for at in hidden_places(words) if at < len(shown))
            return shown == expected[: len(shown)] and len(shown) >= count

        until(is_translated)

    with closing(LiveTranslator(backend, screen, Job(), lambda event: None, lambda: ["fr"])) as translator:
        for start, end in pairwise(cuts):
            translator.request(
                settings, [], words[start:end], tentative=as_first_heard(rng, words[end : end + 2])
            )
            assert_translated(0)
            translator.request(settings, [words[start:end]], [])
            assert_translated(0)
        translator.request(settings, [], [], is_last=True)
        assert_translated(len(words))
        for old in rng.sample(words, 5):
            new = Word(rng.choice(VOCABULARY), spacing=old.spacing)
            words[words.index(old)] = new
            translator.correct(lambda clause, old=old, new=new: [new if w is old else w for w in clause])
            expected = disguised(MASK("".join(with_spacing(words)))).split()
            until(lambda expected=expected: "".join(screen.texts()[1].words).split() == expected)
    assert all(MASK(text) == text for text in backend.translated)
