"""Glossary, context and suggestions with the real recogniser, on a name that it cannot spell."""

from dataclasses import replace

import pytest

from media_files import sample_speech, write_sound
from talkcue.acoustic.parakeet.network import Network
from talkcue.document.model import Settings, text_of
from talkcue.document.suggestion import LearnedTerm
from talkcue.document.terms import ContextFile
from talkcue.editing.words import mark_reviewed
from talkcue.job import Job
from talkcue.media.audio import RATE
from talkcue.pipeline import Engine
from talkcue.review.name_list import offers, settle_entry
from talkcue.text.words import words_from

pytestmark = pytest.mark.models

SLIDES = ContextFile(
    "slides.pdf", "A German pastor named it.\nThe pastor Johann Goeze described a little water bear."
)


@pytest.fixture(scope="module")
def engine():
    return Engine("cpu")


@pytest.fixture(scope="module")
def plain(engine, tmp_path_factory):
    """“A German pastor, Johann Goeze, described it in 1773.”"""
    audio = sample_speech()[15800 * RATE // 1000 : 21500 * RATE // 1000]
    path = write_sound(tmp_path_factory.mktemp("talk") / "a.wav", audio)
    document = engine.subtitle(Settings(media=str(path)), Job())
    assert "Johann" in said(document) and "Goeze" not in said(document)
    return document


@pytest.fixture
def no_encoder(plain, monkeypatch):
    monkeypatch.setattr(Network, "encode", lambda *args: pytest.fail("the encoder ran again"))


def said(document):
    return text_of(word for cue in document.cues("en") for word in cue.words)


def test_the_name_is_recovered_from_the_cache(engine, plain, no_encoder):
    document = engine.subtitle(replace(plain.settings, glossary=("Goeze", "pasta", "Jonah")), Job())
    assert said(document) == "A German pastor, Johann Goeze, described it in 1773."
    assert document.cues("en")[0].words[4].confidence < 0.5


def test_the_names_in_the_context_are_offered(engine, plain, no_encoder):
    document = engine.subtitle(replace(plain.settings, context=(SLIDES,)), Job())
    texts = (each.text for word in document.cues("en")[0].words for each in (word, *word.alternatives))
    assert any("Goeze," in text for text in texts)


def test_a_correction_is_suggested_only_where_nobody_has_looked(engine, plain, no_encoder):
    learned = [LearnedTerm("Goeze", "Getzer", True), LearnedTerm("past", "pastor")]
    [suggestion] = engine.suggest(plain, learned, Job())
    [offer] = offers(plain, None, [suggestion])
    patch = settle_entry(plain, offer, offer.places, offer.spelling, as_term=False)
    assert "Johann Goeze, described" in said(patch.applied_to(plain))
    checked = mark_reviewed(plain, plain.cues("en")).applied_to(plain)
    assert not engine.suggest(checked, learned, Job()) and not offers(checked, None, [suggestion])


def test_listening_again_comes_as_suggestions(engine, plain, no_encoder):
    assert engine.reconsider(plain, Job()) == []
    informed = plain.updated({0: replace(plain.settings, glossary=("Goeze",))})
    assert [each.text for each in engine.reconsider(informed, Job())] == ["Goeze,"]


def test_another_engine_suggests_the_same_without_the_cache(engine, plain):
    listed = plain.updated({0: replace(plain.settings, glossary=("Goeze",))})
    before = engine.suggest(listed, None, Job())
    assert before and Engine("cpu").suggest(listed, None, Job()) == before


def test_only_glossary_terms_that_cannot_be_spelt_are_reported(engine, plain):
    notices = []
    document = plain.updated({0: replace(plain.settings, glossary=("水熊",))})
    engine.align(
        document, words_from("A German pastor 熊虫 described it", "en"), Job(on_notice=notices.append)
    )
    assert len(notices) == 1 and notices[0].endswith(": 水熊")
