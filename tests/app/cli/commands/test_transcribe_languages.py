"""`transcribe` with no language, on real speech."""

import json

import numpy as np
import pysubs2
import pytest

from media_files import sample_speech, write_sound
from talkcue.media.audio import RATE
from talkcue.media.decode import speech_channel
from talkcue.models.translation_routes import NoModel
from talkcue.translate import loading
from talkcue.writing_systems import has_han_or_kana
from talkcue_app.cli import main

pytestmark = pytest.mark.models


def clip(data, name):
    return np.concatenate(list(speech_channel(next(data.glob(f"fleurs/fleurs-{name}.[ow]*")))))


def text_in(path):
    return " ".join(event.plaintext for event in pysubs2.load(path))


@pytest.fixture
def no_text_models(monkeypatch):
    def refuse(*_, quick):
        raise NoModel("No model.")

    monkeypatch.setattr(loading, "open_translator", refuse)


def test_chinese_is_detected_and_translated_by_ear(data, tmp_path, capsys, no_text_models):
    media = write_sound(tmp_path / "talk.wav", clip(data, "zh-000"))
    assert main(["transcribe", str(media), "--to", "en", "--format", "srt,json"]) == 0
    assert "is in Chinese" in (said := capsys.readouterr().err) and "translated by ear" in said
    chinese, english = text_in(tmp_path / "talk.zh.srt"), text_in(tmp_path / "talk.en.srt")
    assert "2017年3月" in chinese and english and not has_han_or_kana(english)
    assert json.loads((tmp_path / "talk.json").read_text("utf-8"))["language"] == "zh"


def test_a_talk_that_only_opens_in_english_is_done_in_its_main_language(data, tmp_path, capsys):
    sound = np.concatenate(
        [sample_speech()[: 9 * RATE], np.zeros(9 * RATE), clip(data, "de-003"), clip(data, "de-004")]
    )
    assert main(["transcribe", str(write_sound(tmp_path / "talk.wav", sound))]) == 0
    assert [path.name for path in tmp_path.glob("*.srt")] == ["talk.de.srt"]
    assert "has speech in English at" in capsys.readouterr().err


def test_chinese_never_comes_out_as_english(data, tmp_path, capsys):
    media = write_sound(tmp_path / "talk.wav", clip(data, "zh-000"))
    assert main(["transcribe", str(media), "--language", "en"]) == 0
    assert not (tmp_path / "talk.en.srt").read_text("utf-8").strip()
    assert "has speech in Chinese" in capsys.readouterr().err
