"""A live backend that needs no model, and that a test can hold up or break."""

import threading

from talkcue.document.ids import new_id
from talkcue.document.model import Cue, Origin, Recognised, Translation, Word
from talkcue.document.patch import Patch
from talkcue.live.caption_step import CaptionStep
from talkcue.media.audio import RATE
from waiting import PATIENCE_S

WORD_MS = 500


class Gate:
    """Lets calls pass, except between `hold` and `release`."""

    def __init__(self):
        self._is_open = threading.Event()
        self._is_open.set()
        self._has_caller = threading.Event()

    def hold(self):
        self._has_caller.clear()
        self._is_open.clear()

    def wait_for_caller(self):
        assert self._has_caller.wait(PATIENCE_S)

    def release(self):
        self._is_open.set()

    def pass_through(self):
        if not self._is_open.is_set():
            self._has_caller.set()
            assert self._is_open.wait(PATIENCE_S)


class FakeLiveBackend:
    """Commits a word each half second, and translates into lower case.

    Word number n is "Wn", and each tenth ends a sentence. `failure` is raised by the next step.
    """

    def __init__(self):
        self.recognition_gate = Gate()
        self.cues_gate = Gate()
        self.translation_gate = Gate()
        self.failure = None
        self.script = []  # words to say in place of the first
        self.glossaries = []
        self.translated = []
        self.translated_into = []
        self._decoded_ms = 0

    def begin(self, job, settings, start_ms):
        self.glossaries.append(settings.glossary)
        self._decoded_ms = start_ms
        return Recognised(model="stand-in")

    def use_glossary(self, job, settings):
        self.glossaries.append(settings.glossary)

    def recognise(self, job, samples, then_stop):
        self.recognition_gate.pass_through()
        if failure := self.failure:
            self.failure = None
            raise failure
        first = self._decoded_ms // WORD_MS
        self._decoded_ms += len(samples) * 1000 // RATE
        words = [_word(number, self.script) for number in range(first, self._decoded_ms // WORD_MS)]
        cues = [Cue("en", word.start_ms, word.end_ms, (word,)) for word in words]
        return CaptionStep(words, [], cues, self._decoded_ms)

    def translate(self, job, settings, text, start):
        self.translation_gate.pass_through()
        if text:  # otherwise it only loads the model
            self.translated.append(text)
            self.translated_into.append(settings.targets[0])
        return text.lower()

    def translate_cues(self, job, document):
        self.cues_gate.pass_through()
        [target], items = document.settings.targets, []
        for sentence in document.sentences("en").values():
            [cue] = sentence.cues
            word = Word(sentence.text.lower(), sentence.id, origin=Origin.TRANSLATED)
            items += [Cue(target, cue.start_ms, cue.end_ms, (word,))]
            items += [Translation(target, sentence.id, sentence.text, "stand-in")]
        return Patch.of(None, items)


def _word(number, script):
    text = script[number] if number < len(script) else f"W{number}." if number % 10 == 9 else f"W{number}"
    start_ms = WORD_MS * number
    return Word(text, new_id(), start_ms=start_ms, end_ms=start_ms + 400, origin=Origin.RECOGNISED)
