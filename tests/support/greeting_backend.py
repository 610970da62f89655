"""A toy speech model: all that a new back end needs, which is one class and one catalogue entry."""

from talkcue.acoustic.device import Device
from talkcue.media.audio import STEP_MS
from talkcue.models.catalogue import CatalogueEntry, ModelTask
from talkcue.recognition.backends.protocol import DecodingOptions
from talkcue.recognition.confidence import Calibration
from talkcue.recognition.hypothesis import WordHypothesis
from talkcue.recognition.voice import SPEECH

GREETING = ("Dia", "duit", "a", "chara.")
STEPS_A_WORD = 10


class GreetingBackend:
    """A whole back end, which says the same in Irish wherever there is speech. It is its own decoder."""

    frame_ms = STEP_MS
    calibration = Calibration(intercept=0.0, weights=(4.0,))
    options = DecodingOptions()
    tags_languages = False
    streaming = forced_scoring = ensemble = voice_encoding = None
    language_identification = speech_translation = None

    def __init__(self, entry, device):
        self.name, self.languages, self.device = entry.id, entry.languages, Device()

    def load(self, job):
        pass

    def decoder(self, request, job):
        return self

    def decode(self, windows):
        return [[self._word(step) for step in self._onsets(window)] for window in windows]

    def _onsets(self, window):
        steps = window.kept[window.kept % STEPS_A_WORD == 0]
        return steps[window.speech[steps - window.first] > SPEECH].tolist()

    def _word(self, step):
        written = GREETING[step // STEPS_A_WORD % len(GREETING)]
        text = written.rstrip(".")
        start_ms = step * self.frame_ms
        return WordHypothesis(
            text.lower(),
            start_ms,
            start_ms + 300,
            cases=((text, 1.0),),
            marks=((written.removeprefix(text), 1.0),),
            alternatives=(),
            confidence=self.calibration.confidence([1]),
        )


ENTRY = CatalogueEntry(
    "maker/greeting",
    tasks=frozenset({ModelTask.RECOGNITION}),
    languages=frozenset({"ga"}),
    family="greeting",
    backend=f"{__name__}:GreetingBackend",
)
