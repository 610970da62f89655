import shutil

import numpy as np
import pytest

from corrected_talks import MishearingEngine, said_in_talk, write_adaptation
from media_files import write_sound
from talkcue.document import storage
from talkcue.document.model import text_of
from talkcue.job import Job
from talkcue.pipeline import Engine
from talkcue.recognition.terms.expected import ExpectedTerm
from talkcue_app.cli.commands import train_speech
from talkcue_resources import sample_talk

GREETING = (ExpectedTerm("Goode evening", 0.7, ("good evening",), 0.8),)


def test_training_reports_its_gain_and_writes_a_file_that_a_client_can_have(talkcue, tmp_path, monkeypatch):
    said = said_in_talk(1, count=36)
    monkeypatch.setattr(train_speech, "Engine", lambda device: MishearingEngine({"talk": said}))
    write_sound(tmp_path / "talk.wav", np.full(16000, 0.1))
    (tmp_path / "talk.en.txt").write_text("\n".join(said))
    assert "ends in .safetensors" in talkcue("train speech talk.wav -o a.bin", status=1)
    assert "misheard words fell from 24 to 12" in talkcue("train speech talk.wav -o a.safetensors")
    assert "already exists" in talkcue("train speech talk.wav -o a.safetensors", status=1)
    assert "Adaptation: a.safetensors" in talkcue("client set Acme --adaptation a.safetensors")
    assert "not German" in talkcue("transcribe talk.wav --adaptation a.safetensors --language de", status=1)
    assert "Adaptation" not in talkcue("client set Acme --no-adaptation")
    assert "is not an adaptation" in talkcue("transcribe talk.wav --adaptation talk.en.txt", status=1)


@pytest.mark.models
def test_an_adaptation_is_used_for_a_file_and_again_for_a_part_of_it(talkcue, tmp_path):
    media = shutil.copy(sample_talk(), tmp_path)
    write_adaptation(tmp_path / "a.safetensors", corrections=GREETING)
    talkcue("transcribe --language en --speakers off --format talkcue --adaptation a.safetensors", media)
    [project] = tmp_path.glob("*.talkcue")
    document = storage.load(project)
    assert document.cues("en")[0].text.startswith("Goode evening")
    assert document.recognised.adaptation == document.settings.adaptation.digest
    emptied = document.updated(dict.fromkeys(cue.id for cue in document.cues("en")))
    again = Engine().recognise_span(emptied, 0, 3000, Job()).applied_to(emptied)
    assert text_of(again.cues("en")[0].words).startswith("Goode evening")
