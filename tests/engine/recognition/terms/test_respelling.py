"""What the text alone decides. test_with_models.py adds the audio."""

from dataclasses import replace

import pytest

from talkcue.document.model import Alternative, Origin, text_of
from talkcue.document.terms import ContextFile, SoundsLike
from talkcue.glossary.model import Glossary
from talkcue.job import Job
from talkcue.recognition.terms.expected import expected_terms
from talkcue.recognition.terms.respelling import Respeller
from talkcue.text.words import words_from


def respell(text, *terms, doubted="", language="en", sounds=(), context=()):
    words = [
        replace(
            word, start_ms=300 * at, end_ms=300 * at + 250, confidence=0.3 if word.text in doubted else 0.98
        )
        for at, word in enumerate(words_from(text, "en", origin=Origin.RECOGNISED))
    ]
    expected = expected_terms(Glossary(terms, sounds), context, language)
    return Respeller(expected, language).respell([words], None, Job())[0]


@pytest.mark.parametrize(
    ("recognised", "term", "written"),
    [
        ("Ask Yanush, please.", "Janusz", "Ask Janusz, please."),
        ("It is Kubernetis's job.", "Kubernetes", "It is Kubernetes job."),
        ("It is Shostakovitch's.", "Shostakovich", "It is Shostakovich's."),
        ("We use pie torch here.", "PyTorch", "We use PyTorch here."),
        ("Try GPT four now.", "GPT-4", "Try GPT-4 now."),
        ("In (Cheske Budjovice).", "České Budějovice", "In (České Budějovice)."),
        ("Anhidrobiosis helps.", "anhydrobiosis", "Anhydrobiosis helps."),
        ("Post it on flicker.", "Flickr", "Post it on Flickr."),
        ("Use tensorflow.", "TensorFlow", "Use TensorFlow."),
    ],
)
def test_a_term_takes_the_place_of_what_sounds_like_it(recognised, term, written):
    assert text_of(respell(recognised, term, doubted=recognised)) == written


@pytest.mark.parametrize(
    ("recognised", "terms"),
    [
        ("They will go.", ["Will"]),
        ("Two tardigrades.", ["tardigrade"]),
        ("Try GPT-3 now.", ["GPT-4"]),
        ("On Valentine's Day.", ["Valentine"]),
        ("Ask Kristina.", ["Christina", "Kristina"]),
        ("At Harvard University.", ["Charles University"]),
        ("A good machine transition.", ["machine translation"]),
        ("So it is.", ["Soho", "IT", "C++", "…"]),
    ],
)
def test_words_that_are_right_stay(recognised, terms):
    assert text_of(respell(recognised, *terms)) == recognised


def test_an_inflected_name_stays():
    assert (
        text_of(respell("Jsme v Olomouci.", "Olomouc", language="cs", doubted="Olomouci."))
        == "Jsme v Olomouci."
    )


def test_chinese_goes_only_by_sounds_like_spellings():
    sounds = (SoundsLike("章伟", "张伟"),)
    words = respell("张伟谈人工智慧。", "章伟", "人工智能", language="zh", sounds=sounds)
    assert text_of(words) == "章伟谈人工智慧。" and not any(word.alternatives for word in words[2:])


@pytest.mark.slow
def test_a_sounds_like_spelling_counts_however_long_the_glossary():
    terms = ["Nguyen", *(f"term{number}" for number in range(10_000))]
    assert text_of(respell("Ask Nuwin.", *terms)) == "Ask Nuwin."
    assert text_of(respell("Ask Nuwin.", *terms, sounds=(SoundsLike("Nguyen", "new win"),))) == "Ask Nguyen."


def test_the_word_comes_up_for_review_with_what_was_heard():
    slides = ContextFile("slides.pdf", "The river Vltava flows north.")
    word = respell("The Voltava.", context=(slides,), doubted="Voltava.")[1]
    assert (word.text, word.start_ms, word.end_ms, word.edited) == ("Vltava.", 300, 550, False)
    assert word.confidence < 0.3 and word.alternatives == (Alternative("Voltava.", 0.3),)


def test_a_near_miss_becomes_an_alternative():
    word = respell("A city.", "Citi")[1]
    assert word.text == "city." and word.alternatives[0].text == "Citi."
    assert word.confidence + word.alternatives[0].probability <= 1
