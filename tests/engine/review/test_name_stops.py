import pytest

from editor_talk import rules_of, texts
from named_talk import SCRIPT, named_talk
from talkcue.document.authorship import belongs_to_person
from talkcue.editing.find_replace import Correction
from talkcue.editing.translation.status import is_stale
from talkcue.editing.words import retype
from talkcue.review.export_checks import ExportCheck, export_checklist
from talkcue.review.name_list import name_entries, offers, settle_entry
from talkcue.review.queue import ReviewQueue
from talkcue.review.remedies import accept_correction, apply_remedy, remedies_for, settle_name
from talkcue.text.spelling import open_speller

RESPELT = [
    "We saw the Takhi horse.",
    "Two Takhis ran to Burkina Faso.",
    "Takhi's foal is a Takhi.",
    "A wild Takhi, they said.",
]


def first_stop(document):
    return ReviewQueue.of(document, rules_of(document)).stops[0]


def typed(document, language, at, text):
    return retype(document, document.cues(language)[at], text).applied_to(document)


def stale(document):
    return [is_stale(document, "de", sentence) for sentence in document.source_sentences]


def test_one_key_corrects_every_place_and_the_translations_that_copied_the_name_stay_current():
    document = named_talk()
    stop = first_stop(document)
    assert stop.notes == ("In 5 places: Taki, Takis, Taki's, Takki, taki",)
    remedies = remedies_for(document, stop)
    assert [each.text for each in remedies] == ["Taki", "Takki", "taki", "Takhi"]
    document = apply_remedy(document, stop, remedies[-1]).applied_to(document)
    assert texts(document) == RESPELT
    assert texts(document, "de")[:3] == [
        "Wir sahen das Takhi-Pferd.",
        "Zwei Takhis liefen nach Burkina Faso.",
        "Takhis Fohlen ist ein Takhi.",
    ]
    assert stale(document) == [False, False, False, True]
    assert not any(belongs_to_person(document, "de", sentence) for sentence in document.source_sentences)
    assert first_stop(document).name.spellings == ["Burkina Faso"]


def test_a_persons_words_are_left_alone_in_both_languages():
    document = named_talk()
    stop = first_stop(document)
    document = typed(document, "en", 3, "A wild Taki, they said.")
    document = typed(document, "de", 0, "Wir sahen das Taki-Fohlen.")
    document = typed(document, "de", 1, "Zwei Takis rannten nach Burkina Faso.")
    document = settle_name(document, stop.name, "Takhi").applied_to(document)
    assert texts(document)[3] == "A wild Taki, they said."
    assert texts(document, "de")[:2] == [
        "Wir sahen das Taki-Fohlen.",
        "Zwei Takhis rannten nach Burkina Faso.",
    ]
    assert stale(document)[:2] == [True, False]


@pytest.mark.parametrize(
    ("text", "third", "places_left"),
    [
        ("We saw the Takhi horse.", "Takhi's foal is a Takhi.", 1),
        ("We saw the takhi horse.", "Takhi's foal is a takhi.", 1),
        ("We saw the Taki horse.", "Taki's foal is a Takki.", 1),
        ("We saw the horse.", "Taki's foal is a Takki.", 4),
        ("We saw a talking horse.", "Taki's foal is a Takki.", 4),
    ],
)
def test_only_a_spelling_typed_over_the_name_itself_spreads(text, third, places_left):
    document = named_talk()
    stop, cue = first_stop(document), document.cues("en")[0]
    document = typed(document, "en", 0, text)
    document = accept_correction(document, stop, cue).applied_to(document)
    assert texts(document)[0:3:2] == [text, third]
    assert first_stop(document).place_count == places_left


def test_a_longer_spelling_is_not_written_twice():
    document = named_talk([("So said Vygotski.", "So sagte Vygotski.")] * 2)
    document = settle_name(document, first_stop(document).name, "Lev Vygotski").applied_to(document)
    assert texts(document, "de") == ["So sagte Lev Vygotski."] * 2
    assert stale(document) == [False, False]


def test_a_full_stop_that_the_spelling_has_is_not_doubled():
    document = named_talk([("We met Akme.", "Wir trafen Akme."), ("So Akme...", "Also Akme...")])
    document = settle_name(document, first_stop(document).name, "Acme Inc.").applied_to(document)
    assert texts(document) == ["We met Acme Inc.", "So Acme Inc..."]
    assert texts(document, "de")[0] == "Wir trafen Acme Inc."


@pytest.mark.parametrize(("language", "inner"), [("fr", "takhi"), ("de", "Takhi")])
def test_a_word_that_loses_its_capital_keeps_it_only_where_the_translation_needs_one(language, inner):
    document = named_talk([("We saw a Taki.", "Taki, un Taki.")] * 2, target=language)
    document = settle_name(document, first_stop(document).name, "takhi").applied_to(document)
    assert texts(document, language) == [f"Takhi, un {inner}."] * 2


def test_a_line_that_a_spelling_makes_too_long_is_broken_afresh():
    line = "The story of the Taki horse is not unique."
    document = named_talk([(line, line)] * 2)
    document = settle_name(document, first_stop(document).name, "Takhi").applied_to(document)
    for language in document.languages:
        assert [cue.text.count("\n") for cue in document.cues(language)] == [1, 1]
    assert stale(document) == [False, False]


def misspelt(document):
    remarks = export_checklist(document, [], {"en": open_speller("en")})
    return [remark.text for remark in remarks if remark.check is ExportCheck.MISSPELT]


@pytest.mark.parametrize("script", [SCRIPT[:1], SCRIPT[::2]], ids=["once", "often"])
@pytest.mark.parametrize("way", ["typed", "picked", "accepted", "panel"])
def test_a_settled_name_is_not_misspelt_but_a_slip_elsewhere_is(way, script):
    document = named_talk([*script, ("It ran.", "Es lief.")])
    stop, cue = first_stop(document), document.cues("en")[0]
    assert misspelt(document)
    if way == "typed":
        document = typed(document, "en", 0, "We saw the Takhi horse.")
    if way == "picked":
        patch = apply_remedy(document, stop, remedies_for(document, stop)[-1])
    elif way == "panel":
        [entry] = name_entries(document, [stop.name])
        patch = settle_entry(document, entry, entry.places, "Takhi", as_term=False)
    else:
        patch = accept_correction(document, stop, cue)
    document = typed(patch.applied_to(document), "en", -1, "It ran to Frnace.")
    assert misspelt(document) == ["Frnace"]


@pytest.mark.parametrize(
    ("wrong", "right", "is_notable"),
    [
        ("A", "The", False),
        ("Then", "When", False),
        ("It’s", "Its", False),
        ("in the", "In a", False),
        ("a", "Al", False),
        ("Eye", "I", False),
        ("Mark", "Marc", True),
        ("the Taki", "the Takhi", True),
        ("you ess", "US", True),
    ],
)
def test_a_correction_from_or_into_small_words_is_not_offered_unasked(wrong, right, is_notable):
    document = named_talk([(f"We heard {wrong} twice.", "Ja.")], {}, target="lo")
    [offer] = offers(document, Correction("en", wrong, right), ())
    assert offer.is_notable == is_notable


def test_a_small_word_is_not_carried_into_a_translation_as_a_name_is():
    document = named_talk([("A horse ran.", "A égua correu.")], {}, target="pt")
    [offer] = offers(document, Correction("en", "A", "The"), ())
    document = settle_entry(document, offer, offer.places, "The", as_term=False).applied_to(document)
    assert (texts(document), texts(document, "pt")) == (["The horse ran."], ["A égua correu."])
