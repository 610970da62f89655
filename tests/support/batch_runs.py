"""Runs batches over the folder `talks`, with engines that need no model."""

from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np

from editor_talk import Shouter, recognised_cue
from media_files import write_sound
from talkcue.batch.model import BatchOptions
from talkcue.batch.runner import BatchRunner
from talkcue.document.ids import new_id
from talkcue.document.model import Recognised, Settings
from talkcue.document.patch import Patch
from talkcue.document.storage import load, save
from talkcue.media.decode import speech_channel
from talkcue.pipeline import Engine
from talkcue.recognition import stages
from talkcue.translate.placement.project import translate_sentences
from talkcue_app.cli.batch_report import run_batch
from talkcue_app.cli.console import console_job

SENTENCES = 4
ENGLISH = BatchOptions(Settings("en"))


class Killed(BaseException):
    """Nothing catches it, so nothing is tidied up."""


class CountingEngine(Engine):
    """Hears four numbered sentences in any recording, and notes each as (file name, number) in `heard`."""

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


def run(engine, options=ENGLISH, paths=("talks",), output=None):
    return run_batch(BatchRunner(engine, options), [Path(path) for path in paths], output, console_job())


def written_subtitles(folder="talks"):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.srt"))


def kill_at(place):
    def before_each(name, number):
        if (name, number) == place:
            raise Killed

    return before_each


BOTH = replace(ENGLISH, formats=("srt", "talkcue"))
PROJECT, SUBTITLES = Path("talks/a.talkcue"), Path("talks/a.en.srt")


def run_one(engine, options):
    return run(engine, options, ["talks/a.wav"])


def correct_project(text="Mended."):
    cue = (document := load(PROJECT)).cues("en")[0]
    save(document.updated({cue.id: replace(cue, words=(replace(cue.words[0], text=text),))}), PROJECT)
    return PROJECT.read_bytes()


def kept_copies():
    return [path.read_bytes() for path in sorted(Path("talks").glob("a (edited *"))]


def record(seconds, seed=0):
    """As a recorder writes it: a longer recording has the same beginning, under another header."""
    write_sound(Path("talks/a.wav"), np.random.default_rng(seed).normal(0, 0.1, seconds * 16000))


class ListeningEngine(CountingEngine):
    """Goes through the engine's own `transcribe`, and hears a sentence for each 3 s that has any sound."""

    def transcribe(self, document, job):
        with mock.patch.object(stages, "recognise", self._recognise):
            yield from Engine.transcribe(self, document, job)

    def _recognise(self, models, settings, start_ms, end_ms, job, *listeners):
        sound = np.concatenate(list(speech_channel(Path(settings.media), settings.track)))
        self.heard.append(start_ms)
        starts = (ms for ms in range(start_ms, len(sound) // 16, 3000) if sound[16 * ms :][:48000].any())
        cues = [recognised_cue(f"Part {ms // 3000}.", ms, new_id()) for ms in starts]
        yield cues, [], Recognised(len(sound) // 16, finished=True)
