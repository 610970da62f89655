from dataclasses import replace

import pytest

from editor_talk import rules_of, subtitles, worker_patch
from talkcue.editing import cues, words
from talkcue.editing.find_replace import Query, replace_matches
from talkcue.review import stops
from talkcue.review.export_checks import ExportCheck, export_checklist
from talkcue.review.queue import ReviewQueue
from talkcue.review.remedies import accept_stop
from talkcue.subtitles.rules import Rules
from talkcue.text.spelling import open_speller
from talkcue.translate.placement.project import place_translations
from talkcue.translate.sentence_translator import TranslationResult


def translated(pairs):
    document = subtitles(list(pairs), template=True)
    results = (
        each if isinstance(each, TranslationResult) else TranslationResult(each) for each in pairs.values()
    )
    return place_translations(
        document, "fr", dict(zip(document.sentences("en"), results, strict=True))
    ).applied_to(document)


def queue(document):
    return ReviewQueue.of(document, rules_of(document)).stops


def listed(document, check, spellers=None):
    return [
        remark.text
        for remark in export_checklist(document, queue(document), spellers)
        if remark.check is check
    ]


@pytest.fixture
def raw():
    return translated({"Hello.": "Bonjour.", "It floats.": "Il flotte.", "Thank you.": "Merci."})


def test_a_match_from_the_memory_is_not_called_machine_translation():
    document = translated({"Hello.": TranslationResult("Salut.", is_from_memory=True), "Thanks.": "Merci."})
    assert listed(document, ExportCheck.UNREAD) == ["Merci."]
    assert listed(document, ExportCheck.UNREAD_MATCH) == ["Salut."]


def test_machine_translations_are_listed_until_somebody_has_read_them(raw):
    assert listed(raw, ExportCheck.UNREAD) == ["Bonjour.", "Il flotte.", "Merci."]
    first, second, third = raw.cues("fr")
    document = words.mark_reviewed(raw, [first]).applied_to(raw)
    document = words.retype(document, second, "Ça flotte.").applied_to(document)
    patch = replace_matches(document, Query("Merci").matches([third]), "Merci bien", keep_capital=True)
    document = patch.applied_to(document)
    assert listed(document, ExportCheck.UNREAD) == ["Merci bien."]
    document = words.mark_reviewed(document, document.cues("fr")).applied_to(document)
    assert export_checklist(document, queue(document)) == []


def test_misspellings_are_listed_in_the_languages_that_have_a_speller():
    document = translated({"The bote floats.": "Le battau flotte."})
    assert listed(document, ExportCheck.MISSPELT, {"fr": open_speller("fr")}) == ["battau"]


def test_a_word_that_the_model_found_very_unlikely_is_a_stop_until_it_is_accepted():
    document = translated(
        {"It is a shrine.": TranslationResult("Un beau tombal.", confidences=(0.9, 0.3, 0.05))}
    )
    [stop] = queue(document)
    assert (stop.reason, stop.notes) == (stops.StopReason.UNSURE, ("The model was unsure of: tombal",))
    document = accept_stop(document, stop, Rules()).applied_to(document)
    assert export_checklist(document, queue(document)) == []


def test_a_sentence_that_is_missing_from_a_cue_with_another_is_listed():
    document = subtitles(["Hello there. We cannot come."], template=True)
    document = words.retype(document, document.cues("en")[0].counterpart("fr"), "Bonjour.").applied_to(
        document
    )
    assert listed(document, ExportCheck.EMPTY) == ["Not translated: We cannot come."]


def test_a_templates_cue_that_a_translation_lacks_is_listed():
    document = subtitles(["We cannot come", "to the river."], template=True)
    document = worker_patch(document).applied_to(document)
    unlocked = document.updated({0: replace(document.settings, template=False)})
    document = cues.delete(unlocked, document.cues("fr")[1:]).applied_to(document)
    assert listed(document, ExportCheck.EMPTY) == ["Not translated: to the river."]


def test_english_is_held_to_the_projects_spelling_as_in_the_editor():
    document = translated({"The colour of the center.": "La couleur."})
    assert listed(document, ExportCheck.MISSPELT, {"en": open_speller("en")}) == ["colour"]
