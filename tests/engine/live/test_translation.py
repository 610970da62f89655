from contextlib import closing
from dataclasses import replace

import pytest

from fake_live_backend import FakeLiveBackend
from talkcue.document.model import Settings
from talkcue.job import Job
from talkcue.live import faults, translation
from talkcue.live.audience.screen import Screen
from talkcue.live.translation import LiveTranslator
from talkcue.text.words import words_from
from waiting import until

FRENCH = Settings("en", ("fr",))
BOTH = Settings("en", ("fr", "de"))


def words(text):
    return words_from(text, "en")


@pytest.fixture
def backend():
    return FakeLiveBackend()


@pytest.fixture
def screen():
    screen = Screen()
    screen.clear(["en", "fr", "de"])
    screen.set_mask(["Project Nightingale"])
    return screen


@pytest.fixture
def notices():
    return []


@pytest.fixture
def translator(backend, screen, notices):
    job = Job(on_notice=notices.append)
    with closing(LiveTranslator(backend, screen, job, lambda event: None, screen.wanted_languages)) as result:
        yield result


def hold_a_clause(translator, backend, text):
    backend.translation_gate.hold()
    translator.request(FRENCH, [words(text)], [])
    backend.translation_gate.wait_for_caller()


def shown_in_the_end(translator, backend, screen):
    backend.translation_gate.release()
    translator.close()
    return "".join(screen.texts()[1].words).strip()


def test_a_phrase_that_spans_two_clauses_never_reaches_the_translator(translator, backend):
    translator.request(FRENCH, [words("We call it Project")], [])
    translator.request(FRENCH, [words("Nightingale, our project")], [], is_last=True)
    translator.close()
    assert backend.translated == ["We call it *******", "***********, our project"]


def test_a_phrase_that_spans_two_sentences_never_reaches_the_translator(translator, backend):
    second = words("Nightingale starts.")
    translator.request(FRENCH, [words("Our project.")], [], tentative=second)
    translator.request(FRENCH, [second], [])
    translator.close()
    assert backend.translated == ["Our ********", "*********** starts."]


def test_clearing_keeps_off_a_translation_that_was_under_way(translator, backend, screen):
    hold_a_clause(translator, backend, "One.")
    translator.request(FRENCH, [words("Two.")], [])
    translator.clear()
    translator.request(FRENCH, [words("Three.")], [])
    assert shown_in_the_end(translator, backend, screen) == "three."


def test_a_slow_translator_leaves_out_the_oldest_clauses_and_says_so(translator, backend, screen, notices):
    hold_a_clause(translator, backend, "One.")
    for text in ("Two.", "Three.", "Four.", "Five."):
        translator.request(FRENCH, [words(text)], [])
    assert shown_in_the_end(translator, backend, screen) == "one. … three. four. five."
    assert len(notices) == 1 and "cannot keep up" in notices[0]


def test_the_notice_of_slowness_goes_when_there_is_nothing_to_translate(backend, screen, monkeypatch):
    banner = []
    job = Job(on_notice=banner.append, on_withdrawn=banner.remove)
    with closing(LiveTranslator(backend, screen, job, lambda event: None, screen.wanted_languages)) as slow:
        hold_a_clause(slow, backend, "One.")
        slow.request(FRENCH, [words(text) for text in ("Two.", "Three.", "Four.", "Five.")], [])
        backend.translation_gate.release()
        until(lambda: shown(screen, 1).endswith("five."))
        assert banner
        monkeypatch.setattr(faults, "GONE_AFTER_S", 0)
        until(lambda: not banner)


def shown(screen, place):
    return "".join(screen.texts()[place].words).strip(" ")


def test_a_reader_who_comes_in_mid_talk_gets_the_last_clauses_at_once(translator, backend, screen, notices):
    for text in ("One.", "Two.", "Three.", "Four.", "Five."):
        translator.request(BOTH, [words(text)], [])
        until(lambda text=text: shown(screen, 1).endswith(text.lower()))
    assert "de" not in backend.translated_into
    screen.languages_read = frozenset(["de"])
    until(lambda: shown(screen, 2) == "… three. four. five.")
    assert not notices


@pytest.mark.parametrize(("linger_s", "expected"), [(120, "one. two."), (0, "one.")])
def test_a_language_goes_on_for_a_while_after_its_last_reader(
    translator, screen, monkeypatch, linger_s, expected
):
    monkeypatch.setattr(translation, "LINGER_S", linger_s)
    screen.languages_read = frozenset(["de"])
    translator.request(BOTH, [words("One.")], [])
    until(lambda: shown(screen, 2))
    screen.languages_read = frozenset()
    translator.request(BOTH, [words("Two.")], [])
    translator.close()
    assert shown(screen, 2) == expected


def test_languages_take_turns_and_clauses_go_before_drafts(translator, backend, screen):
    screen.languages_read = frozenset(["de"])
    translator.request(BOTH, [words("One."), words("Two.")], words("and then we went"))
    until(lambda: len(backend.translated) == 6)
    assert backend.translated == ["One.", "One.", "Two.", "Two.", "and then we went", "and then we went"]
    assert backend.translated_into == ["fr", "de"] * 3


def test_another_speaker_starts_a_line_in_the_translation(translator, backend, screen):
    translator.request(FRENCH, [words("Why?"), [replace(words("Because.")[0], spacing="\n")]], [])
    assert shown_in_the_end(translator, backend, screen) == "why?\nbecause."


def test_a_correction_reaches_clauses_that_are_shown_under_way_and_waiting(translator, backend, screen):
    translator.request(FRENCH, [words("Meet Sean now.")], [])
    until(lambda: shown(screen, 1))
    hold_a_clause(translator, backend, "Ask Sean too.")
    translator.request(FRENCH, [words("Sean knows.")], [])
    translator.correct(lambda clause: [replace(w, text=w.text.replace("Sean", "Shaun")) for w in clause])
    assert shown_in_the_end(translator, backend, screen) == "meet shaun now. ask shaun too. shaun knows."


def test_a_correction_that_completes_a_masked_phrase_takes_back_its_translation(translator, backend, screen):
    translator.request(FRENCH, [words("Our project."), words("Knight starts.")], [])
    until(lambda: shown(screen, 1) == "our project. knight starts.")
    backend.translation_gate.hold()
    translator.correct(
        lambda clause: [replace(w, text=w.text.replace("Knight", "Nightingale")) for w in clause]
    )
    assert shown(screen, 1) == "… …"
    assert shown_in_the_end(translator, backend, screen) == "our ******** *********** starts."


def test_a_word_that_is_masked_later_leaves_earlier_translations_too(
    translator, backend, screen, monkeypatch
):
    monkeypatch.setattr(backend, "translate", lambda job, settings, text, start: text.replace("Darn", "Zut"))
    translator.request(FRENCH, [words("Darn it."), words("Go on.")], [])
    until(lambda: shown(screen, 1) == "Zut it. Go on.")
    screen.set_mask(["darn"])
    until(lambda: shown(screen, 1) == "**** it. Go on.")
