from pathlib import Path

from heard_words import heard
from talkcue.document.terms import ContextFile
from talkcue.job import Job
from talkcue.recognition.hypothesis import RecognisedChunk
from talkcue.recognition.terms.topic_pass import first_pass_topic

SPEECH = heard("The tardigrade dries into a tun. Then the tardigrade waits.")
MINUTE_MS = 60_000


def topic_of(text, chunks):
    return first_pass_topic(
        [ContextFile("a.txt", text)], "en", Path("a.wav"), chunks, 0, 60 * MINUTE_MS, Job()
    )


def test_only_a_context_that_fits_the_speech_gives_a_topic():
    chunks = [RecognisedChunk(SPEECH, (), MINUTE_MS)]
    topic = topic_of("A tardigrade dries out.", chunks)
    assert topic.model.score(("tardigrade",)) > topic.background.score(("tardigrade",)) + 3
    assert topic_of("Interest rates rose again.", chunks) is None


def test_only_the_first_quarter_of_an_hour_is_decoded():
    chunks = (RecognisedChunk(SPEECH, (), minutes * MINUTE_MS) for minutes in range(1, 60))
    topic_of("A tardigrade dries out.", chunks)
    assert next(chunks).until_ms == 16 * MINUTE_MS
