import os
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest

from batch_runs import (
    BOTH,
    ENGLISH,
    PROJECT,
    SUBTITLES,
    CountingEngine,
    Killed,
    ListeningEngine,
    correct_project,
    kill_at,
    run,
    run_one,
    written_subtitles,
)
from editor_talk import texts
from media_files import write_sound
from talkcue.batch.discovery import recordings_in
from talkcue.batch.model import BatchOptions
from talkcue.batch.store import BatchStore
from talkcue.document.model import GapKind, Settings
from talkcue.document.storage import load
from talkcue.job import Job
from talkcue.recognition.terms.context_files import read_context, with_context_text, with_embedding


def test_bad_files_are_named_and_do_not_stop_the_rest(capsys):
    Path("talks/b.mp4").write_text("no video")
    Path("talks/c.mp3").write_bytes(Path("talks/a.wav").read_bytes())
    Path("nothing").mkdir()
    engine = CountingEngine(lambda name, number: 1 / (len(engine.heard) != 0 or name != "odd.wav"))
    write_sound(Path("odd.wav"), np.zeros(1600))
    assert run(engine, paths=["odd.wav", "gone.mp4", "nothing", "talks"]) == 1
    assert written_subtitles() == ["a.en.srt", "c.en.srt", "день 2/a.en.srt"]
    said = capsys.readouterr().err
    for cause in ("gone.mp4: no such", "no recordings in nothing", "b.mp4 is not an audio", "the same files"):
        assert cause in said
    assert "odd.wav could not be subtitled, through a fault" in said
    assert "Subtitled: 3. Done before: 0. Failed: 5." in said and said.count("\nFailed: ") == 5


def test_what_is_done_is_skipped_and_only_missing_files_are_added(capsys):
    run(CountingEngine())
    Path("talks/a.en.srt").write_text("my edits")
    assert run(engine := CountingEngine()) == 0 and not engine.heard
    assert run(CountingEngine(), BatchOptions(Settings("en", ("fr",)))) == 0
    assert (
        Path("talks/a.en.srt").read_text() == "my edits" and "PART 3." in Path("talks/a.fr.srt").read_text()
    )
    assert f"Kept {Path('talks/a.en.srt')}" in capsys.readouterr().err
    assert run(CountingEngine(), replace(ENGLISH, force=True)) == 0
    assert "Part 3." in Path("talks/a.en.srt").read_text()


def test_a_file_saved_during_the_work_is_kept():
    run(
        CountingEngine(lambda name, number: Path("talks/a.en.srt").write_text("mine")),
        paths=["talks/a.wav", "x"],
    )
    assert Path("talks/a.en.srt").read_text() == "mine"


def test_a_detected_language_names_the_files_and_is_detected_once():
    Path("talks/c.WAV").rename("talks/french.wav")
    Path("talks/a.de.srt").write_text("somebody's translation")
    options = BatchOptions(Settings("", ("fr",)))
    assert run(CountingEngine(), options) == 0
    assert written_subtitles()[:4] == ["a.de.srt", "a.en.srt", "a.fr.srt", "french.fr.srt"]
    assert run(engine := CountingEngine(), options) == 0 and not engine.detected and not engine.heard


def test_missing_sound_is_named_and_queued(capsys):
    write_sound(Path("a.mkv"), np.linspace(0.1, 0.2, 12 * 16000), missing=range(30, 90))
    assert run(ListeningEngine(), BOTH, ["a.mkv"]) == 0
    assert "missing sound at 00:00:03,000–00:00:09,000" in capsys.readouterr().err
    document = load(Path("a.talkcue"))
    assert texts(document) == ["Part 0.", "Part 3."]
    gaps = [gap for gap in document.gaps if gap.kind is not GapKind.SOUND]  # the fake hears few of the words
    assert [(gap.start_ms, gap.end_ms, gap.kind) for gap in gaps] == [(3000, 9000, GapKind.DAMAGED)]


def test_speech_on_another_track_is_found_unless_a_track_was_chosen(capsys):
    with av.open("a.mkv", "w") as container:
        for stream, level in [(container.add_stream("pcm_s16le", 16000, layout="mono"), n) for n in (0, 1)]:
            frame = av.AudioFrame.from_ndarray(level * np.arange(16000, dtype=np.int16)[None], "s16", "mono")
            frame.rate, frame.pts = 16000, 0
            container.mux(stream.encode(frame))
    run(ListeningEngine(), BatchOptions(Settings("en", track=1)), ["a.mkv"])
    assert "Its other tracks: 2." in capsys.readouterr().err and not Path("a.en.srt").read_text()
    run(ListeningEngine(), replace(BOTH, force=True), ["a.mkv"])
    assert "Part 0." in Path("a.en.srt").read_text() and load(Path("a.talkcue")).settings.track == 2


@pytest.mark.skipif(os.name != "posix", reason="needs permissions")
def test_a_private_recording_gives_private_files_and_leaves_nothing_open(home):
    Path("talks/a.wav").chmod(0o600)
    with pytest.raises(Killed):
        run(CountingEngine(kill_at(("c.WAV", 2))), replace(BOTH, settings=Settings("")))
    assert not [path for path in (PROJECT, SUBTITLES, *home.rglob("*")) if path.stat().st_mode & 0o077]


@pytest.mark.parametrize("embedded", [False, True])
def test_context_text_is_stored_only_by_choice(home, embedded):
    Path("slides.txt").write_text("The merger is secret.")
    context = with_embedding(read_context([Path("slides.txt")], "en", Job()), embedded)
    options = replace(BOTH, settings=Settings("en", context=context))
    (store := BatchStore()).add(recordings_in([Path("talks")]), options)
    store.close()
    with pytest.raises(Killed):
        run(CountingEngine(kill_at(("c.WAV", 2))), options)
    stored = [PROJECT, *home.rglob("*.talkcue"), *home.rglob("*.json")]
    assert [b"merger" in path.read_bytes() for path in stored] == [embedded] * 3
    assert with_context_text(load(PROJECT).settings, Job()).context == context


def test_a_context_file_is_found_beside_the_recording_but_only_as_it_was():
    (slides := Path("slides.txt")).write_text("The merger is secret.")
    run_one(
        CountingEngine(), replace(BOTH, settings=Settings("en", context=read_context([slides], "en", Job())))
    )
    slides, notices = slides.rename("talks/slides.txt"), []
    assert with_context_text(load(PROJECT).settings, Job()).context[0].text == "The merger is secret."
    slides.write_text("Something else.")
    assert not with_context_text(load(PROJECT).settings, Job(on_notice=notices.append)).context
    assert "slides.txt is missing or has changed" in notices[0]


def test_a_track_below_one_is_refused_like_any_that_is_not_there(capsys):
    assert run_one(ListeningEngine(), BatchOptions(Settings("", track=-1))) == 1
    assert "no audio track -1" in capsys.readouterr().err


def test_a_format_that_cannot_hold_the_subtitles_does_not_cost_the_others(capsys):
    run_one(CountingEngine(), BOTH)
    correct_project("Ł")
    assert run_one(CountingEngine(), replace(BOTH, formats=("talkcue", "scc", "stl", "docx"))) == 1
    assert sorted(path.name for path in Path("talks").glob("a.en.*")) == ["a.en.docx", "a.en.srt", "a.en.stl"]
    assert "SCC lacks the character Ł" in capsys.readouterr().err
