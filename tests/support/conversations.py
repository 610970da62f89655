"""Recognised conversations, and stand-ins for the voices in them."""

from dataclasses import replace

import numpy as np

from talkcue.document.ids import new_id
from talkcue.document.model import Alternative, Document, Origin, Recognised, Settings, visible_words
from talkcue.document.speakers import FoundSpeaker
from talkcue.editing.speakers.found import put_found_speakers
from talkcue.subtitles.cutting import cut_cues
from talkcue.subtitles.rules import rules_for
from talkcue.text.words import words_from

WORD_MS = 320

# Sentences as the recogniser wrote them. A digit says who speaks from there on, and "?" that it is unsure.
INTERVIEW = (
    "0 Welcome to the last session of our long day.",
    "Are you ready?",
    "1 Yes.",
    "I have waited a whole year for the 0 we all have, believe me.",
    "1? That is kind of you to say so this evening.",
)


def recognised(sentences=INTERVIEW, **settings):
    """Return a project whose speakers are yet to be found, and the speaker of each of its words."""
    written, found, at_ms = [], {}, 1000
    for sentence in sentences:
        own, sentence_id = [], new_id()
        for token in sentence.split():
            if token.rstrip("?").isdigit():
                speaker = FoundSpeaker(int(token.rstrip("?")), 0.55 if token.endswith("?") else 0.99)
                continue
            [word] = words_from(token, "en", sentence=sentence_id, origin=Origin.RECOGNISED)
            word = replace(word, confidence=0.99, alternatives=(Alternative("", 0.01),))
            own.append(replace(word, start_ms=at_ms, end_ms=at_ms + WORD_MS))
            found[word.id] = speaker
            at_ms += WORD_MS
        written.append(own)
    cues = cut_cues(written, "en", rules_for("ted", "en"))
    return Document.of(Settings(**settings), [Recognised(at_ms, finished=True), *cues]), found


def with_speakers(sentences=INTERVIEW, **settings):
    document, found = recognised(sentences, **settings)
    return put_found_speakers(document, found, may_recut=True).applied_to(document)


def turns(document, language="en"):
    """Return each sentence's text after the names of all who say any of it."""
    return [
        f"{'+'.join(dict.fromkeys(word.speaker for word in visible_words(sentence.words)))}: {sentence.text}"
        for sentence in document.sentences(language).values()
    ]


def voices_of(speakers, rng, channels=64):
    """Return a vector for each of these speakers' frames, which differ about as much as real ones do."""
    centres = rng.normal(0, 0.45, (max(speakers) + 1, channels))
    return (centres[speakers] + rng.normal(size=(len(speakers), channels))).astype(np.float32)
