"""The first of two passes, which learns how far the context files fit what is said."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from talkcue.document.terms import ContextFile
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.lm.model import SentenceWords, words_in
from talkcue.lm.topic import Topic, adapt_to_topic, relevance
from talkcue.media.decode import probe
from talkcue.recognition.hypothesis import RecognisedChunk
from talkcue.text.word_frequencies import word_frequencies

_MIN_RELEVANCE = 0.25  # on the evaluation talks, TED talks reach 0.13, and those of one workshop 0.4 or more
_MAX_PASS_MS = 15 * 60_000  # some 2,000 words, which settle a few weights; the first cue waits for them


def first_pass_topic(
    context: Sequence[ContextFile],
    language: str,
    media: Path,
    chunks: Iterable[RecognisedChunk],
    start_ms: int,
    end_ms: int | None,
    job: Job,
) -> Topic | None:
    """Return a language model of the context, adapted to the first minutes of a plain recognition.

    Return None if the context is about something else, since it would then only unsettle the search.
    """
    end_ms = end_ms or probe(media).duration_ms or start_ms + _MAX_PASS_MS
    first_pass = _first_sentences(chunks, start_ms, end_ms, job)
    general = word_frequencies(language)
    if first_pass and relevance(context, first_pass, general) >= _MIN_RELEVANCE:
        return adapt_to_topic(context, first_pass, general)
    return None


def _first_sentences(
    chunks: Iterable[RecognisedChunk], start_ms: int, end_ms: int, job: Job
) -> list[SentenceWords]:
    """Return the sentences of the first minutes in lower case. Later chunks are not asked for."""
    length_ms = max(min(end_ms - start_ms, _MAX_PASS_MS), 1)
    sentences: list[list[str]] = [[]]
    for chunk in chunks:
        for word in chunk.words:
            sentences[-1] += words_in(word.text.lower())
            if word.mark.startswith((".", "?", "!")):
                sentences.append([])
        done_ms = chunk.until_ms - start_ms
        job.progress(_("Listening for the topic"), min(done_ms / length_ms, 1))
        if done_ms >= _MAX_PASS_MS and sentences[0]:
            break
    return [sentence for sentence in sentences if sentence]
