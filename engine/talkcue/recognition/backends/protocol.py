"""What the rest of Talkcue asks of a speech model.

A new model needs one class that is a `SpeechBackend`, and one entry in models.toml whose `backend` names that
class. It is called with the entry and the device that the user asked for. Each optional capability is a
Protocol of its own, and None where the model lacks it.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

from talkcue.acoustic.device import Device
from talkcue.acoustic.scorer import Floats, Scorer
from talkcue.document.model import TimeSpan
from talkcue.job import Job
from talkcue.media.audio import AudioSource, Samples
from talkcue.media.windows import Window, WindowOptions
from talkcue.recognition.confidence import Calibration
from talkcue.recognition.decoding.second_pass import GapOptions
from talkcue.recognition.hypothesis import WordHypothesis

EncodedCallback = Callable[[Sequence[Window], Scorer], None]
# This one is given a [frame, channel] array for a window's kept audio.
VoicesCallback = Callable[[Window, Floats], None]


@dataclass(frozen=True, slots=True)
class DecodingRequest:
    """What is known of the speech before it is decoded. A back end uses as much of it as it can."""

    language: str  # empty for any that the model knows
    glossary: Sequence[str] = ()
    script: Sequence[str] = ()  # phrases that are known to be said
    is_respelt_later: bool = False  # the glossary's terms will also be looked for in the result
    on_encoded: EncodedCallback | None = None  # a `ForcedScorer.record`
    on_voices: VoicesCallback | None = None  # is called only by a back end with `voice_encoding`


@dataclass(frozen=True, slots=True)
class DecodingOptions:
    """How a decoder wants its audio cut, searched again and shared among threads."""

    windows: WindowOptions = field(default_factory=WindowOptions)
    gaps: GapOptions = field(default_factory=GapOptions)
    workers: int = 1  # threads that may usefully decode a batch each
    batch_size: int = 1  # windows that are best decoded together


class WindowDecoder(Protocol):
    """A model that is set up for one request. Several threads call it at once."""

    @property
    def options(self) -> DecodingOptions: ...

    def decode(self, windows: Sequence[Window]) -> list[list[WordHypothesis]]:
        """Return each window's words, in order of time. A window may keep no audio, and then has none."""


class StreamingDecoder(Protocol):
    """Decodes audio as it arrives. A word is tentative until later audio can no longer change it."""

    @property
    def tentative(self) -> Sequence[WordHypothesis]:
        """The words after the settled ones."""

    @property
    def speech(self) -> Sequence[float]:
        """The speech detector's probability for each step of the audio that was last accepted."""

    @property
    def decoded_ms(self) -> int:
        """The time up to which audio has been accepted."""

    @property
    def settled_ms(self) -> int:
        """A time before which no further word will start."""

    def voice(self, start_ms: int, end_ms: int) -> Floats:
        """Return a voice vector for each frame of speech between two recent times. There may be none."""

    def window_around(self, span: TimeSpan) -> "EncodedWindow | None":
        """Return recent audio that holds the span, to check a term against. With None, spelling decides."""

    def steer(self, other: Self) -> None:
        """Look for the terms of another stream from now on, without losing a word."""

    def accept(self, samples: Samples) -> list[WordHypothesis]:
        """Take the next audio, a few seconds at most, and return the words that it settles."""

    def flush(self) -> list[WordHypothesis]:
        """Settle and return the tentative words as they stand, and forget what was said."""


class Streaming(Protocol):
    """The capability that live captions need."""

    def stream_opener(self, request: DecodingRequest, job: Job) -> Callable[[int], StreamingDecoder]:
        """Return a function that starts a stream at a time in ms. Only this call is slow."""


class EncodedWindow(Protocol):
    """A window of audio against which texts can be scored."""

    def surrounds(self, span: TimeSpan) -> bool:
        """Return whether the window holds the span, with audio on both sides of it."""

    def scores(self, span: TimeSpan, history: str, texts: Sequence[str]) -> Sequence[float] | None:
        """Return the log probability that each text was said in the span, or None if the device failed."""


class EncodedAudio(Protocol):
    """A recording's or a stream's audio, as far as the encoder's output for it is at hand."""

    def window_around(self, span: TimeSpan) -> EncodedWindow | None:
        """Return the available window that has the most audio around the span."""


class ForcedScorer(EncodedAudio, Protocol):
    """Scores texts against one recording, from the encoder's output."""

    def record(self, windows: Sequence[Window], scorer: Scorer) -> None:
        """Remember windows that a decoder has just encoded."""

    def encode(self, spans: Iterable[TimeSpan]) -> None:
        """Make the spans available, from an earlier recognition if possible and else from the audio.

        A span that has no speech, or more than the model can hear at once, stays unavailable.
        """

    def forget(self, until_ms: float) -> None:
        """Release the windows that end before that time."""

    def close(self) -> None:
        """Leave a note of the recorded windows for later scorers of the same recording."""


class ForcedScoring(Protocol):
    """The capability of checking a glossary term against the audio. Without it, spelling alone decides."""

    def forced_scorer(self, source: AudioSource, job: Job, *, keeps_windows: bool = True) -> ForcedScorer:
        """Return a scorer for the recording. Without `keeps_windows`, it only leaves its note."""


class TextScorer(Protocol):
    """A language model."""

    def __call__(self, texts: Sequence[Sequence[str]], /) -> Sequence[Sequence[float]]:
        """Take texts in pieces, and return each piece's log probability after those before it, in nats."""


class Ensemble(Protocol):
    """The capability that best quality needs."""

    def systems(self, request: DecodingRequest, job: Job) -> Sequence[WindowDecoder]:
        """Return decoders that err in different places. The first is the one that fast quality uses."""

    def language_model(self, language: str, job: Job) -> TextScorer | None:
        """Return the model that weighs the systems' words, if the language has one that can be had."""


class VoiceEncoding(Protocol):
    """The capability of telling speakers apart. Its decoders also give voices, at next to no cost."""

    def voices(self, window: Window, job: Job) -> Floats:
        """Return a vector for each frame of the window's kept audio, in any language, without decoding it."""


class LanguageIdentification(Protocol):
    """The capability of telling languages apart by ear."""

    def language_probabilities(self, window: Window, job: Job) -> dict[str, float]:
        """Return the probability that the window is in each language."""

    def decode_as(self, window: Window, language: str, job: Job) -> list[WordHypothesis]:
        """Return the words of a window of any length, written in that language and no other."""


class SpeechTranslation(Protocol):
    """The capability of translating speech without its text."""

    @property
    def name(self) -> str: ...

    def translate_to_english(self, window: Window, language: str, job: Job) -> str:
        """Return the window's speech in English, or an empty string if nothing could be made of it."""


class SpeechBackend(Protocol):
    """One speech model. Making it loads nothing. Any thread may call it."""

    @property
    def name(self) -> str:
        """The model's name, as projects record it."""

    @property
    def languages(self) -> Collection[str]:
        """The languages that it recognises."""

    @property
    def frame_ms(self) -> int:
        """The length of the frames in which it places its tokens. Its decoders turn those into ms."""

    @property
    def calibration(self) -> Calibration:
        """What its decoders compute each word's `confidence` with, from the word's `features`."""

    @property
    def device(self) -> Device:
        """Where it runs. After a GPU's failure, a new `decoder` runs on the CPU."""

    @property
    def tags_languages(self) -> bool:
        """Whether it sets `WordHypothesis.language`. If not, foreign speech is found by low confidence."""

    def load(self, job: Job) -> None:
        """Download, convert and load the model, unless that is done. Raises ModelRefused if it is refused."""

    def decoder(self, request: DecodingRequest, job: Job) -> WindowDecoder:
        """Return the model, set up to decode windows for that request."""

    # The optional capabilities. Each is None if the model lacks it.

    @property
    def streaming(self) -> Streaming | None: ...

    @property
    def forced_scoring(self) -> ForcedScoring | None: ...

    @property
    def ensemble(self) -> Ensemble | None: ...

    @property
    def voice_encoding(self) -> VoiceEncoding | None: ...

    @property
    def language_identification(self) -> LanguageIdentification | None: ...

    @property
    def speech_translation(self) -> SpeechTranslation | None: ...
