from dataclasses import replace

import pytest

from talkcue.document.model import Cue, Document, Settings
from talkcue.document.terms import Rendering
from talkcue.text.words import words_from
from talkcue.translate.placement import names
from talkcue.translate.placement.project import place_translations
from talkcue.translate.sentence_translator import TranslationResult


def placed(source, translation, language="fr", *, is_checked=False, is_from_memory=False, **settings):
    words = tuple(replace(word, reviewed=is_checked) for word in words_from(source, "en", sentence=2))
    document = Document.of(Settings(targets=(language,), **settings), [Cue("en", 0, 6000, words)])
    results = {2: TranslationResult(translation, is_from_memory=is_from_memory)}
    return place_translations(document, language, results).applied_to(document).sentence_text(language, 2)


@pytest.mark.parametrize(
    ("source", "translation", "mended"),
    [
        ("Meet Przewalski's horses.", "Voici les Przevalskis.", "Voici les Przewalskis."),
        ("It is by Angelou.", "Il est d'Angellou.", "Il est d'Angelou."),
        ("Vygotsky said so.", "Vigotsky l'a dit.", "Vygotsky l'a dit."),
    ],
)
def test_a_miscopied_name_gets_the_sources_spelling(source, translation, mended):
    assert placed(source, translation) == mended


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("We left Kabul.", "On a quitté Kaboul."),
        ("Ask Simonides.", "Demandez à Simonide."),
        ("Take Diclofenac.", "Prenez du Diclofénac."),
        ("Ask Katrine or Kathrine.", "Demandez à Katrine."),
        ("Ask Vygotsky.", "Demandez-lui."),
    ],
)
def test_the_languages_own_form_and_other_names_stay(source, translation):
    assert placed(source, translation) == translation


def test_the_glossary_the_memory_and_a_language_that_respells_names_have_their_way():
    source, translation = "Ask Vygotsky.", "Vigotsky."
    assert placed(source, translation, renderings=(Rendering("Vygotsky", "Vigotsky"),)) == translation
    assert placed(source, translation, is_from_memory=True) == translation
    assert placed(source, translation, "tr", is_checked=True) == translation


def test_without_a_dictionary_only_a_settled_name_is_mended(monkeypatch):
    monkeypatch.setattr(names, "open_speller", lambda language: None)
    assert placed("Ask Vygotsky.", "Vigotsky.") == "Vigotsky."
    assert placed("Ask Vygotsky.", "Vigotsky.", is_checked=True) == "Vygotsky."
