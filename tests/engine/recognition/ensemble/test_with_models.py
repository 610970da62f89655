"""Best quality with the real models."""

import re
from dataclasses import replace

import pytest

from media_files import sample_speech, write_sound
from talkcue.document.model import Settings
from talkcue.job import Job
from talkcue.media.audio import RATE
from talkcue.media.windows import WindowOptions
from talkcue.models.download import ModelRefused
from talkcue.pipeline import Engine
from talkcue.recognition.backends.parakeet.lattice_decoder import LatticeDecoder
from talkcue.recognition.ensemble import language_model
from talkcue.recognition.hypothesis import AlternativeHypothesis

pytestmark = pytest.mark.models

# The sample says these words so clearly that every system has them right, on any processor.
MISTAKES = {"evening": "weaving", "show": "shove", "world": "whirl"}


def bare(text):
    return re.sub(r"\W", "", text.lower())


@pytest.fixture
def first_system_errs(monkeypatch):
    """Make the decoder of fast quality, and no other, put doubtful wrong words in place of three."""
    decode = LatticeDecoder.decode

    def mistake(word):
        if word.spelling not in MISTAKES:
            return word
        wrong = MISTAKES[word.spelling]
        right = AlternativeHypothesis((wrong,), (word.text,), 0.4)
        return replace(word, spelling=wrong, cases=((wrong, 1.0),), alternatives=(right,), confidence=0.3)

    def decode_with_mistakes(decoder, windows):
        decoded = decode(decoder, windows)
        is_first = decoder.windows == WindowOptions()
        return [list(map(mistake, words)) for words in decoded] if is_first else decoded

    monkeypatch.setattr(LatticeDecoder, "decode", decode_with_mistakes)


def test_best_quality_corrects_what_fast_quality_gets_wrong(tmp_path, first_system_errs):
    engine, path = Engine("cpu"), write_sound(tmp_path / "talk.wav", sample_speech()[: 5500 * RATE // 1000])

    def words_at(quality):
        document = engine.subtitle(Settings("en", media=str(path), quality=quality), Job())
        return {bare(word.text): word for cue in document.cues("en") for word in cue.words}

    assert set(MISTAKES.values()) <= words_at("fast").keys()
    best = words_at("best")
    for right, wrong in MISTAKES.items():
        assert right in best and wrong not in best
        assert wrong in [bare(alternative.text) for alternative in best[right].alternatives]
        assert best[right].confidence < best["animal"].confidence


def test_a_refused_language_model_is_done_without(tmp_path, monkeypatch):
    def refuse(entry, job):
        raise ModelRefused("It was refused.")

    monkeypatch.setattr(language_model, "prepare", refuse)
    notices, path = [], write_sound(tmp_path / "talk.wav", sample_speech()[: 4 * RATE])
    document = Engine("cpu").subtitle(
        Settings(media=str(path), quality="best"), Job(on_notice=notices.append)
    )
    assert document.cues("en")
    assert notices == ["It was refused. Best quality goes on with one model."]
