import itertools
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkcue.document.flags import Flag, FlagKind
from talkcue.document.markup import Style
from talkcue.document.model import Cue, Document, Origin, Settings
from talkcue.document.patch import Patch
from talkcue.editing.sound_labels import write_label
from talkcue.job import Job
from talkcue.subtitles.breaches import BreachKind, breaches
from talkcue.subtitles.rules import Rules
from talkcue.text.cue_sentences import with_sentences
from talkcue.text.sound_labels import Sound
from talkcue.text.words import words_from
from talkcue.translate.placement.project import translate_sentences
from talkcue.translate.sentence_translator import TranslationResult


class Stretching:
    """Says each sentence with `factor` times the words."""

    name = "stretching"

    def __init__(self, factor):
        self.factor = factor

    def said(self, text):
        count = max(1, round(len(text.split()) * self.factor))
        return " ".join(itertools.islice(itertools.cycle(text.upper().replace(".", "").split()), count)) + "."

    def translate_sentences(self, request, job):
        texts = [source.sentence.text for source in request.sentences]
        return [TranslationResult(self.said(text), (Flag(FlagKind.SHORT),)) for text in texts]


def document_of(*texts, template=False):
    cues = (Cue("en", 3000 * k, 3000 * k + 2900, words_from(text, "en")) for k, text in enumerate(texts))
    return Document.of(Settings(targets=("fr",), template=template), with_sentences(cues))


def translated(document, translator, ids=None):
    ids = document.sentences("en") if ids is None else ids
    return translate_sentences(document, "fr", ids, translator, Job()).applied_to(document)


def times(document, language):
    return [(cue.start_ms, cue.end_ms) for cue in document.cues(language)]


@pytest.mark.models
def test_a_sentence_is_translated_whole_and_recorded(french):
    document = translated(document_of("I live in a red", "house."), french)
    [sentence] = document.sentences("fr").values()
    assert "maison rouge" in sentence.text
    record = document.translation("fr", sentence.id)
    assert (record.source_text, record.model) == ("I live in a red house.", french.name)


@pytest.mark.models
def test_emphasis_follows_the_word(french):
    cue = document_of("I live in a red house.").cues("en")[0]
    cue = replace(
        cue, words=tuple(replace(word, style=Style(italic=word.text == "red")) for word in cue.words)
    )
    document = translated(Document.of(Settings(), [cue]), french)
    assert [word.text for word in document.cues("fr")[0].words if word.style.italic] == ["rouge."]


def test_translating_again_keeps_cues_times_and_the_neighbours_words():
    document = translated(document_of("Yes. We did. Of course. So it was."), Stretching(1))
    before = document.cues("fr")
    ids = list(document.sentences("en"))
    document = translated(document, Stretching(2), ids[:1])
    assert [(c.id, c.start_ms, c.end_ms) for c in document.cues("fr")] == [
        (c.id, c.start_ms, c.end_ms) for c in before
    ]
    assert [s.text for s in document.sentences("fr").values()] == [
        "YES YES.",
        "WE DID.",
        "OF COURSE.",
        "SO IT WAS.",
    ]


def test_a_persons_translation_is_left_alone():
    document = translated(document_of("One.", "Two."), Stretching(1))
    first, second = document.sentences("fr").values()
    typed = replace(second.cues[0], words=(replace(second.words[0], origin=Origin.TYPED),))
    edited = replace(document.translation("fr", first.id), edited=True)
    patch = Patch.of(document, put=[edited, typed], remove=[document.translation("fr", second.id)])
    document = patch.applied_to(document)
    assert not translate_sentences(document, "fr", [first.id, second.id], Stretching(2), Job())


def test_the_patch_is_stale_once_its_source_changes():
    document = document_of("One.")
    patch = translate_sentences(document, "fr", document.sentences("en"), Stretching(1), Job())
    assert patch.is_stale(
        Patch.of(document, put=[replace(document.cues("en")[0], end_ms=9)]).applied_to(document)
    )


phrases = st.lists(
    st.sampled_from(["We", "went", "home.", "Yes.", "and", "everybody", "Slept,"]), max_size=12
)
talks = st.lists(phrases.map(" ".join), min_size=1, max_size=6)
factors = st.sampled_from([0.1, 1, 1.3, 3])


@pytest.mark.slow
@given(talks, factors, factors)
def test_a_template_keeps_its_cues_and_none_is_left_empty(texts, first, second):
    document = document_of(*texts, template=True)
    for factor in (first, second):
        document = translated(document, Stretching(factor))
        assert times(document, "fr") == times(document, "en")
        assert [bool(cue.text) for cue in document.cues("fr")] == [bool(text) for text in texts]


@pytest.mark.slow
@given(talks, factors, factors, st.randoms())
def test_in_any_order_every_sentence_is_shown_within_the_hard_rules(texts, first, second, random):
    document = document_of(*texts)
    ids = list(document.sentences("en"))
    for translator in (Stretching(first), Stretching(second)):
        random.shuffle(ids)
        for batch in (ids[::2], ids[1::2]):
            document = translated(document, translator, batch)
        expected = [translator.said(sentence.text) for sentence in document.sentences("en").values()]
        assert [sentence.text for sentence in document.sentences("fr").values()] == expected
        cues = document.cues("fr")
        kinds = {b.kind for pair in itertools.zip_longest(cues, cues[1:]) for b in breaches(*pair, Rules())}
        assert not kinds & {BreachKind.LINE_LENGTH, BreachKind.LINES, BreachKind.OVERLAP, BreachKind.EMPTY}


def test_a_templates_cue_takes_a_third_line_before_a_line_overflows():
    source = "- We went home, and everybody slept.\n- Yes, we went home."
    for text in (source, source.replace("- ", "")):
        [cue] = translated(document_of(text, template=True), Stretching(2)).cues("fr")
        assert [breach.kind for breach in breaches(cue, None, Rules())][:1] == [BreachKind.LINES]


def test_words_move_to_the_cue_that_has_time_for_them():
    cues = (
        Cue("en", 0, 1300, words_from("We all went back home early", "en")),
        Cue("en", 1300, 5000, words_from("and slept till noon came.", "en")),
    )
    document = translated(Document.of(Settings(template=True), with_sentences(cues)), Stretching(1.3))
    assert not any(
        b.kind is BreachKind.READING_SPEED
        for cue in document.cues("fr")
        for b in breaches(cue, None, Rules())
    )


def test_a_translation_keeps_clear_of_a_label_within_its_sentence():
    first, second = (words_from(text, "en", sentence=2) for text in ("And so we", "all went home."))
    document = Document.of(
        Settings(targets=("fr",)), [Cue("en", 0, 900, first), Cue("en", 3000, 4000, second)]
    )
    document = write_label(document, Sound.LAUGHTER, (900, 3000)).applied_to(document)
    for factor in (0.5, 1, 3):
        cues = translated(document, Stretching(factor), [2]).cues("fr")
        assert len(cues) > 1 and all(cue.end_ms <= later.start_ms for cue, later in itertools.pairwise(cues))
