"""The queue, with an engine that hears a numbered sentence for each second of sound."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from editor_talk import Shouter, recognised_cue, texts
from media_files import write_sound
from talkcue.batch import checkpoint, finding
from talkcue.batch.finding import recordings_in
from talkcue.batch.ledger import Ledger
from talkcue.batch.running import Batch, Order, Outcome
from talkcue.document.model import Recognised, Settings, new_id
from talkcue.document.patch import Patch
from talkcue.document.storage import load, save
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.pipeline import Engine
from talkcue.translate.document import translate_sentences
from talkcue_app.commands.recordings import run_queue

SENTENCES = 4
ENGLISH = Order(Settings("en"))


class Killed(BaseException):
    """Nothing catches it, so nothing is tidied up."""


class Counter(Engine):
    def __init__(self, before_each=lambda name, number: None):
        super().__init__()
        self.heard, self.detected, self._before_each = [], [], before_each

    def detect_language(self, settings, job):
        self.detected.append(Path(settings.media).name)
        return "fr" if "french" in settings.media else "en"

    def check(self, settings):
        pass

    def transcribe(self, document, job):
        name, language = Path(document.settings.media).name, document.settings.language
        for number in range(document.recognised.until_ms // 3000, SENTENCES):
            self._before_each(name, number)
            self.heard.append((name, number))
            cue = replace(recognised_cue(f"Part {number}.", 3000 * number, new_id()), language=language)
            patch = Patch.of(document, [cue, Recognised(3000 * (number + 1), number == SENTENCES - 1)])
            document = patch.applied_to(document)
            yield patch

    def translator(self, *arguments):
        return Shouter()

    def translate(self, document, language, sentence_ids, job):
        return translate_sentences(document, language, sentence_ids, Shouter(), job)


@pytest.fixture(autouse=True)
def talks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checkpoint, "INTERVAL_S", 0)
    monkeypatch.setattr(checkpoint, "_SHARE_OF_TIME", float("inf"))
    Path("talks/день 2/.hidden").mkdir(parents=True)
    for name in ("a.wav", "c.WAV", "день 2/a.wav", "._a.wav", "день 2/.hidden/x.wav"):
        write_sound(Path("sound.wav"), np.zeros(1600)).rename(f"talks/{name}")
    Path("talks/notes.txt").write_text("Not a recording")


def run(engine, order=ENGLISH, paths=("talks",), output=None):
    return run_queue(Batch(engine, order), [Path(path) for path in paths], output)


def written(folder="talks"):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.srt"))


def kill_at(place):
    def before_each(name, number):
        if (name, number) == place:
            raise Killed

    return before_each


def test_a_folder_is_mirrored_and_a_file_named_twice_is_done_once():
    engine = Counter()
    assert run(engine, paths=["talks", "talks/../talks/a.wav"], output=Path("out")) == 0
    assert written("out") == ["a.en.srt", "c.en.srt", "день 2/a.en.srt"] and written() == []
    assert len(engine.heard) == 3 * SENTENCES


def test_bad_files_are_named_and_do_not_stop_the_rest(capsys):
    Path("talks/b.mp4").write_text("no video")
    Path("talks/c.mp3").write_bytes(Path("talks/a.wav").read_bytes())
    Path("nothing").mkdir()
    engine = Counter(lambda name, number: 1 / (len(engine.heard) != 0 or name != "odd.wav"))
    write_sound(Path("odd.wav"), np.zeros(1600))
    assert run(engine, paths=["odd.wav", "gone.mp4", "nothing", "talks"]) == 1
    assert written() == ["a.en.srt", "c.en.srt", "день 2/a.en.srt"]
    said = capsys.readouterr().err
    for cause in ("gone.mp4: no such", "no recordings in nothing", "b.mp4 is not an audio", "the same files"):
        assert cause in said
    assert "odd.wav could not be subtitled, through a fault" in said
    assert "Subtitled: 3. Done before: 0. Failed: 5." in said and said.count("\nFailed: ") == 5


def test_what_is_done_is_skipped_and_only_missing_files_are_added(capsys):
    run(Counter())
    Path("talks/a.en.srt").write_text("my edits")
    assert run(engine := Counter()) == 0 and not engine.heard
    assert run(Counter(), Order(Settings("en", ("fr",)))) == 0
    assert (
        Path("talks/a.en.srt").read_text() == "my edits" and "PART 3." in Path("talks/a.fr.srt").read_text()
    )
    assert f"Kept {Path('talks/a.en.srt')}" in capsys.readouterr().err
    assert run(Counter(), replace(ENGLISH, force=True)) == 0
    assert "Part 3." in Path("talks/a.en.srt").read_text()


def test_a_file_saved_during_the_work_is_kept():
    run(Counter(lambda name, number: Path("talks/a.en.srt").write_text("mine")), paths=["talks/a.wav", "x"])
    assert Path("talks/a.en.srt").read_text() == "mine"


def test_new_files_come_from_a_project_that_was_corrected():
    run(Counter(), replace(ENGLISH, formats=("talkcue",)))
    path = Path("talks/a.talkcue")
    cue = (document := load(path)).cues("en")[0]
    save(document.updated({cue.id: replace(cue, words=(replace(cue.words[0], text="Mended."),))}), path)
    before = path.read_bytes()
    assert run(engine := Counter(), Order(Settings("en", ("fr",)), ("talkcue", "srt"))) == 0
    assert "MENDED." in Path("talks/a.fr.srt").read_text()
    assert not engine.heard and path.read_bytes() == before


@pytest.mark.parametrize("force", [False, True])
def test_a_killed_run_resumes_within_the_recording(home, force):
    order = Order(Settings("en"), ("srt", "talkcue"), force=force)
    with pytest.raises(Killed):
        run(Counter(kill_at(("c.WAV", 2))), order)
    assert written() == ["a.en.srt"]
    assert run(engine := Counter(), order) == 0
    assert engine.heard[:2] == [("c.WAV", 2), ("c.WAV", 3)] and len(engine.heard) == 2 + SENTENCES
    assert texts(load(Path("talks/c.talkcue"))) == [f"Part {number}." for number in range(SENTENCES)]
    assert not list(home.rglob("*.talkcue"))


@pytest.mark.parametrize("change", ["recording", "settings", "damage"])
def test_work_that_no_longer_holds_is_done_again(home, change):
    with pytest.raises(Killed):
        run(Counter(kill_at(("a.wav", 2))))
    if change == "recording":
        os.utime("talks/a.wav", (0, 0))
    elif change == "damage":
        next(home.rglob("*.talkcue")).write_bytes(b"\0" * 99)
    assert run(engine := Counter(), Order(Settings("en", verbatim=change == "settings"))) == 0
    assert engine.heard[0] == ("a.wav", 0)


def test_a_detected_language_names_the_files_and_is_detected_once():
    Path("talks/c.WAV").rename("talks/french.wav")
    Path("talks/a.de.srt").write_text("somebody's translation")
    order = Order(Settings("", ("fr",)))
    assert run(Counter(), order) == 0
    assert written()[:4] == ["a.de.srt", "a.en.srt", "a.fr.srt", "french.fr.srt"]
    assert run(engine := Counter(), order) == 0 and not engine.detected and not engine.heard


def test_too_many_recordings_are_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(finding, "MAX_RECORDINGS", 2)
    with pytest.raises(TalkcueError, match="limit of 2 recordings"):
        run(Counter())
    assert not written()


def test_a_windows_queue_is_stored_and_belongs_to_one_window():
    first = Ledger()
    first.add(
        recordings_in([Path("talks"), Path("odd \udce9.wav")]), Order(Settings("de", glossary=("Zoë",)))
    )
    first.settle(first.places[0], Batch(Counter(), ENGLISH).subtitle(first.places[0].recording, Job()))
    second = Ledger()
    assert not second.places
    first.close()
    third = Ledger()
    assert third.places == first.places and len(third.waiting) == 3
    assert third.order_of(third.places[1]).settings.glossary == ("Zoë",)
    for place in third.waiting:
        third.settle(place, Outcome(place.recording.media))
    third.close()
    second.close()
    last = Ledger()
    assert not last.places
    last.close()
