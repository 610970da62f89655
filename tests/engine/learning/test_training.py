import shutil

import numpy as np
import pytest

from corrected_talks import MishearingEngine, said_in_talk, write_project
from media_files import write_sound
from talkcue.errors import Cancelled, TalkcueError
from talkcue.job import Job
from talkcue.learning.training import TrainingOptions, train_speech

SAID = {name: said_in_talk(seed) for seed, name in enumerate(("one", "two", "three"))}


@pytest.fixture
def media(tmp_path):
    paths = [tmp_path / f"{name}.wav" for name in SAID]
    for seed, path in enumerate(paths):
        write_sound(path, np.random.default_rng(seed).uniform(-0.1, 0.1, 16000).astype(np.float32))
    return paths


@pytest.fixture
def projects(media):
    return [write_project(path.with_suffix(".talkcue"), SAID[path.stem], path) for path in media]


def train(paths, **options):
    notices = []
    trial = train_speech(
        MishearingEngine(SAID), paths, Job(on_notice=notices.append), TrainingOptions(**options)
    )
    return trial, "\n".join(notices)


def test_projects_and_transcripts_teach_the_same(tmp_path, media, projects):
    one, two, three = media
    one.with_suffix(".en.txt").write_text("\n".join(SAID["one"]), "utf-16")
    one.with_suffix(".de.txt").write_text("Das ist eine Übersetzung.", "utf-8")
    two.with_suffix(".txt").write_text(" ".join(SAID["two"]))
    cues = (
        f"{at + 1}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{text}\n"
        for at, text in enumerate(SAID["three"])
    )
    three.with_suffix(".en.srt").write_text("\n".join(cues))
    trial, notices = train(projects)
    assert trial.errors_before == 36 and not notices
    assert train(media)[0].adaptation == train([tmp_path])[0].adaptation == trial.adaptation


def test_what_cannot_be_learnt_from_is_named_and_left_out(tmp_path, media, projects):
    lost = write_project(tmp_path / "lost.talkcue", ["We met Okonkwo there."], tmp_path / "lost.wav")
    unread = write_project(tmp_path / "unread.talkcue", ["We met Zbigniew."], media[0], is_checked=False)
    copy = shutil.copy(projects[0], tmp_path / "copy.talkcue")
    write_project(projects[2], ["Penguins dive for krill in winter."] * 3, media[2])
    trial, notices = train([*projects, lost, unread, copy])
    terms = [term.text for term in trial.adaptation.terms]
    assert trial.errors_before == 24 and "Okonkwo" in terms and "Zbigniew" not in terms
    for expected in (
        "lost.talkcue is missing",
        "unread.talkcue has no checked",
        "same recording",
        "Only 0 of the 3",
    ):
        assert expected in notices


def test_a_cancelled_training_goes_on_where_it_stopped(projects, home):
    engine = MishearingEngine(SAID)
    job = Job(on_progress=lambda progress: job.cancel() if len(engine.recognised) == 2 else None)
    with pytest.raises(Cancelled):
        train_speech(engine, projects, job)
    progress = []
    assert train_speech(engine, projects, Job(progress.append)).errors_before == 36
    assert engine.recognised == list(SAID) and "Listening to the recordings" in {
        each.stage for each in progress
    }
    assert not list(home.rglob("*.talkcue"))


def test_refusals_name_their_cause(tmp_path, media, projects):
    def refusal(paths, **options):
        with pytest.raises(TalkcueError) as raised:
            train(paths, **options)
        return str(raised.value)

    assert "at least 250" in refusal(projects[:1])
    assert "one.en.txt" in refusal(media)
    assert "gone.wav" in refusal([tmp_path / "gone.wav"])
    media[0].with_suffix(".de.txt").write_text("Hallo.")
    assert "no transcript in that language" in refusal(media[:1], language="en")
    assert "name its recording" in refusal([media[0].with_suffix(".de.txt")])
    write_project(projects[1], SAID["two"], media[1], language="de")
    assert "two.talkcue (German)" in refusal(projects)
    write_project(projects[1], SAID["two"], media[1], client="Acme")
    assert "a job for Acme" in refusal(projects, client="") and train(projects, client="ACME")[0].kept
