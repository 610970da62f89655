"""What happens to the files of a recording that has grown, or was replaced."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from batch_runs import (
    BOTH,
    ENGLISH,
    PROJECT,
    SUBTITLES,
    ListeningEngine,
    correct_project,
    kept_copies,
    record,
    run,
    run_one,
)
from editor_talk import recognised_cue, texts
from talkcue.batch.model import BatchOptions
from talkcue.batch.outputs import outputs_for, write_outputs
from talkcue.batch.receipts import RecordingState
from talkcue.document.ids import new_id
from talkcue.document.model import Document, GapKind, Recognised, Settings
from talkcue.document.storage import load, save
from talkcue.job import Job


def test_a_recording_that_has_grown_is_subtitled_again(capsys):
    record(6)
    run_one(ListeningEngine(), BOTH)
    record(12)
    assert run_one(ListeningEngine(), BOTH) == 0 and "has changed since" in capsys.readouterr().err
    assert "Part 3." in SUBTITLES.read_text() and len(texts(load(PROJECT))) == 4 and not kept_copies()
    run(engine := ListeningEngine(), BOTH, ["talks/a.wav", "x"])
    assert not engine.heard


def test_a_corrected_project_goes_on_from_where_its_recording_ended():
    record(12)
    whole = Path("talks/a.wav").read_bytes()
    Path("talks/a.wav").write_bytes(whole[: -6 * 4 * 16000])
    run_one(ListeningEngine(), BOTH)
    assert [gap.kind for gap in load(PROJECT).gaps] == [GapKind.DAMAGED]
    correct_project()
    Path("talks/a.wav").write_bytes(whole)
    assert run_one(engine := ListeningEngine(), BOTH) == 0 and engine.heard == [6000]
    assert texts(load(PROJECT)) == ["Mended.", "Part 1.", "Part 2.", "Part 3."] and not kept_copies()
    assert [gap.kind for gap in load(PROJECT).gaps] == [GapKind.RECUT]
    assert "Mended." in SUBTITLES.read_text() and "Part 3." in SUBTITLES.read_text()


@pytest.mark.parametrize("cause", ["edited", "another recording"])
def test_outdated_subtitles_that_cannot_be_made_again_stay_but_are_not_done(capsys, cause):
    record(6)
    run(ListeningEngine())
    if cause == "edited":
        SUBTITLES.write_text("my edits")
    before = SUBTITLES.read_text()
    record(12, seed=int(cause != "edited"))
    assert run(ListeningEngine()) == 1 and SUBTITLES.read_text() == before
    assert f"has changed since {SUBTITLES} was made" in capsys.readouterr().err


def write_aligned_script(formats):
    media = Path("talks/a.wav").absolute()
    items = [recognised_cue("My script.", 0, new_id()), Recognised(6000, finished=True)]
    aligned = Document.of(Settings(media=str(media)), items)
    outputs = outputs_for(media, media.parent, ["en"], formats)
    write_outputs(aligned, outputs, Job(), RecordingState.of(media), has_persons_text=True)


def test_files_that_hold_a_script_are_never_lost_to_recognition():
    record(6)
    write_aligned_script(BOTH.formats)
    before = PROJECT.read_bytes()
    assert run_one(
        ListeningEngine(), replace(ENGLISH, formats=("talkcue",), force=True)
    ) == 0 and kept_copies() == [before]
    record(12)
    assert run_one(ListeningEngine(), ENGLISH) == 1 and "My script." in SUBTITLES.read_text()


@pytest.mark.parametrize("source", ["script", "script and its project", "earlier project"])
def test_a_persons_text_is_not_replaced_from_a_project_that_never_held_it(source):
    record(6)
    if source == "earlier project":
        run_one(ListeningEngine(), replace(ENGLISH, formats=("talkcue",)))
        correct_project()
        run_one(ListeningEngine(), ENGLISH)
    else:
        write_aligned_script(("srt",) if source == "script" else BOTH.formats)
    before = SUBTITLES.read_text()
    run_one(ListeningEngine(), replace(ENGLISH, formats=("talkcue",), force=True))
    correct_project()
    record(12)
    status = run_one(ListeningEngine(), ENGLISH)
    assert SUBTITLES.read_text() == before and status == 1


def test_a_file_with_edits_is_made_again_from_the_project_that_holds_them():
    record(6)
    run_one(ListeningEngine(), BOTH)
    correct_project()
    for seconds in (9, 12):
        record(seconds)
        assert run_one(ListeningEngine(), BOTH) == 0
    assert "Mended." in SUBTITLES.read_text() and "Part 3." in SUBTITLES.read_text()


def test_a_recording_that_was_only_touched_or_tagged_is_still_done(capsys):
    record(6)
    run(ListeningEngine())
    os.utime("talks/a.wav", (1, 1))
    assert run(engine := ListeningEngine()) == 0 and "has changed" not in capsys.readouterr().err
    with Path("talks/a.wav").open("ab") as file:
        file.write(b"TAG" + b"title" * 25)
    assert run(engine) == 0 and not engine.heard and "its length has not" in capsys.readouterr().err


@pytest.mark.parametrize("is_checked", [False, True])
def test_a_sentence_that_the_old_end_broke_off_is_recognised_again_unless_it_was_checked(is_checked):
    record(6)
    run_one(ListeningEngine(), BatchOptions(Settings("en", ("fr",)), BOTH.formats))
    correct_project()
    cue = (document := load(PROJECT)).cues("en")[-1]
    words = (*cue.words[:-1], replace(cue.words[-1], end_ms=5900, reviewed=is_checked))
    save(document.updated({cue.id: replace(cue, words=words)}), PROJECT)
    record(12)
    run_one(engine := ListeningEngine(), BatchOptions(Settings("en", ("fr",)), BOTH.formats))
    assert engine.heard == [6000 if is_checked else 3000]
    assert texts(load(PROJECT), "fr") == ["MENDED.", "PART 1.", "PART 2.", "PART 3."]
