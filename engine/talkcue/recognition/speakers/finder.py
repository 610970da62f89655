"""Finds who says each word of a project, from the voices in its recording and from its punctuation."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from talkcue.acoustic.scorer import Floats, Indices
from talkcue.document.model import Cue, Document, Word, visible_words
from talkcue.document.speakers import FoundSpeaker, FoundSpeakers
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.media.audio import STEP, STEP_MS, AudioSource
from talkcue.media.reader import read_audio
from talkcue.media.windows import Window, WindowOptions, windows
from talkcue.punctuation.labels import Mark, mark_of
from talkcue.recognition.speakers.clustering import Stretches, assign_speakers
from talkcue.recognition.speakers.track import VoiceTrack
from talkcue.text.sentences import is_label
from talkcue.text.time_sharing import share_time_by_length

_SHORTEST_WORD_MS = 80  # so that it holds a frame
_UNHEARD_RUN = 3  # so many words in a row with no frames show that their audio has not been encoded
_NO_FRAMES = 0.01  # the weight of a word that has none, which its neighbours then outvote
_FEWEST_WORDS = 12  # in which two voices could be told apart

# What a change of speaker costs before a word, in nats.
_COST_BETWEEN_SENTENCES = 1.0
_COST_WITHIN_SENTENCE = 16.0
_COMMA_DISCOUNT = 5.0
_PAUSE_DISCOUNT = 8.0  # in full, from a pause of this length:
_LONG_PAUSE_MS = 600
_FORBIDDEN = 500.0


class _TimedWord(NamedTuple):
    word: Word
    start_ms: int
    end_ms: int


def find_speakers(
    document: Document, count: int | None, track: VoiceTrack, encode: Callable[[Window], Floats], job: Job
) -> FoundSpeakers:
    """Return the speaker of each visible word of the dialogue. Without a `count`, that is estimated.

    `encode` gives the voices in a window, and is called for any speech that the track lacks.
    """
    timed = _spoken_words(document)
    if count == 1 or len(timed) < _FEWEST_WORDS:
        return {each.word.id: FoundSpeaker(0, 1.0) for each in timed}
    starts_ms = np.array([each.start_ms for each in timed])
    ends_ms = np.maximum([each.end_ms for each in timed], starts_ms + _SHORTEST_WORD_MS)
    means, frames = track.means(starts_ms, ends_ms)
    if len(unheard_ms := _unheard(starts_ms, frames)):
        for window in _windows_at(AudioSource.of(document.settings), unheard_ms, job):
            track.record(window, encode(window))
        means, frames = track.means(starts_ms, ends_ms)
    if np.count_nonzero(frames) < _FEWEST_WORDS or not means.size:
        return {}
    job.progress(_("Finding the speakers"))
    words = Stretches(means, np.maximum(frames, _NO_FRAMES), _change_costs(timed))
    numbers, confidences = assign_speakers(words, count, job)
    found = map(FoundSpeaker, numbers.tolist(), confidences.astype(float).round(3).tolist())
    return dict(zip((each.word.id for each in timed), found, strict=True))


def _spoken_words(document: Document) -> list[_TimedWord]:
    """Return the source's words in order of time, without signs and labels such as "(Applause)"."""
    labels = {sentence.id for sentence in document.source_sentences.values() if is_label(sentence.text)}
    cues = (cue for cue in document.cues(document.settings.language) if not cue.sign)
    spoken = (each for cue in cues for each in _timed_words(cue) if each.word.sentence not in labels)
    return sorted(spoken, key=lambda each: each.start_ms)


def _timed_words(cue: Cue) -> Iterator[_TimedWord]:
    """Yield the cue's visible words. Those without times are taken to be said at an even pace."""
    words = visible_words(cue.words)
    for word, even_span in zip(words, share_time_by_length(cue.start_ms, cue.end_ms, words), strict=True):
        if word.start_ms is None or word.end_ms is None:
            yield _TimedWord(word, *even_span)
        else:
            yield _TimedWord(word, word.start_ms, word.end_ms)


def _unheard(starts_ms: Indices, frames: Floats) -> Indices:
    """Return the times at which runs of words have no frames."""
    times_ms: Indices = starts_ms[np.convolve(frames == 0, np.ones(_UNHEARD_RUN), "same") == _UNHEARD_RUN]
    return times_ms


def _windows_at(source: AudioSource, times_ms: Indices, job: Job) -> Iterator[Window]:
    """Yield the speech windows that hold any of the times, which ascend."""
    options, steps = WindowOptions(), times_ms // STEP_MS
    first, last = max(int(steps[0]) - options.lead, 0), int(steps[-1]) + options.lead
    with closing(read_audio(source, first * STEP, last * STEP, job)) as audio:
        for window in windows(audio, first, options):
            job.progress(_("Listening for speakers"), (window.start - first) / (last - first))
            low, high = np.searchsorted(steps, [window.start, window.end])
            if low < high and len(window.kept):
                yield window


def _change_costs(timed: Sequence[_TimedWord]) -> Floats:
    costs = (_change_cost(last, each) for last, each in pairwise(timed))
    return np.array([_COST_BETWEEN_SENTENCES, *costs], np.float32)


def _change_cost(last: _TimedWord, following: _TimedWord) -> float:
    if last.word.sentence != following.word.sentence:
        return _COST_BETWEEN_SENTENCES
    if following.word.start_ms is None:  # with guessed times, only the text can say where a turn starts
        return _FORBIDDEN
    pause = min(max(following.start_ms - last.end_ms, 0) / _LONG_PAUSE_MS, 1)
    comma = 0 if mark_of(last.word.text) is Mark.NONE else 1
    return _COST_WITHIN_SENTENCE - _COMMA_DISCOUNT * comma - _PAUSE_DISCOUNT * pause
