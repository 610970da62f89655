"""Finds the sentences whose speaker is in doubt, and who else may say them."""

from itertools import islice
from statistics import fmean

from talkcue.document.model import Document, Sentence, visible_words
from talkcue.document.patch import Patch
from talkcue.document.speakers import interface_name
from talkcue.doubts.spoken import LEAD_OUT_MS
from talkcue.editing.speakers.manual import give_to_speaker, speakers_near
from talkcue.i18n import _
from talkcue.review.stops import ReviewStop, StopReason

# In meetings and debates, one sentence in three below this has the wrong speaker, and one in eight above it.
_DOUBTFUL_CONFIDENCE = 0.9
_HIGHEST_PRIORITY = 0.4
_MOST_OFFERED = 4
_LEAD_IN_MS = 2000  # enough of the voice before to compare with
_LONGEST_REPLAY_MS = 3000  # of the sentence itself


def speaker_stop(sentence: Sentence) -> ReviewStop | None:
    """Return a stop if Talkcue chose the sentence's speaker, and is not sure of it."""
    words = visible_words(sentence.words)
    confidences = [word.speaker_confidence for word in words if word.speaker_confidence is not None]
    if not confidences or fmean(confidences) >= _DOUBTFUL_CONFIDENCE:
        return None
    first = words[0]
    cue = next(cue for cue in sentence.cues if first in cue.words)
    start_ms, end_ms = first.start_ms or cue.start_ms, words[-1].end_ms or cue.end_ms
    return ReviewStop(
        reason=StopReason.SPEAKER,
        subject=first.id,
        priority=min(1 - fmean(confidences), _HIGHEST_PRIORITY),
        start_ms=max(start_ms - _LEAD_IN_MS, 0),
        end_ms=min(end_ms, start_ms + _LONGEST_REPLAY_MS) + LEAD_OUT_MS,
        language=cue.language,
        sentence=sentence.id,
        cue=cue.id,
        words=tuple(word.id for word in words if word in cue.words),
        notes=(_("Is it {speaker} who says this?").format(speaker=interface_name(first.speaker)),),
    )


def other_speakers(document: Document, stop: ReviewStop) -> list[str]:
    """Return the speakers to offer at a stop about a sentence's speaker. Any other stop has none."""
    sentence = document.source_sentences.get(stop.sentence)
    if stop.reason is not StopReason.SPEAKER or sentence is None:
        return []
    return list(islice(filter(None, speakers_near(document, sentence)), _MOST_OFFERED))


def give_stop_to(document: Document, stop: ReviewStop, speaker: str) -> Patch:
    """Record that it is `speaker` who says the stop's sentence."""
    sentence = document.source_sentences.get(stop.sentence)
    return give_to_speaker(document, stop.language, sentence.words if sentence else (), speaker)
