import numpy as np

from talkcue.document.model import Word, text_of
from talkcue.live.clauses import ClauseSplitter
from talkcue.live.speaker_changes import SpeakerChanges

WORD_MS, FRAME_MS, CHANNELS = 400, 80, 256
OPENING = "We make soft bears for children, and sell them."
SIMILAR = 2  # a voice that is close to speaker 0's


def marked(*turns):
    """Each turn is a speaker's number and a text. A frame is the speaker's own vector plus louder noise."""
    random = np.random.default_rng(0)
    voices = random.normal(0, 0.6, (3, CHANNELS))
    voices[SIMILAR] = voices[0] + random.normal(0, 0.42, CHANNELS)
    said = [(speaker, word) for speaker, text in turns for word in text.split()]
    frames = np.repeat(voices[[speaker for speaker, _ in said]], WORD_MS // FRAME_MS, axis=0)
    frames += random.normal(0, 1, frames.shape)
    changes = SpeakerChanges(lambda start_ms, end_ms: frames[start_ms // FRAME_MS : end_ms // FRAME_MS])
    words = [
        Word(text, start_ms=WORD_MS * at, end_ms=WORD_MS * (at + 1)) for at, (_, text) in enumerate(said)
    ]
    return [each for word in words for each in changes.marked([word])]


def lines(*turns):
    return text_of(marked(*turns), line_breaks=True).splitlines()


def test_each_change_of_speaker_starts_a_line():
    turns = [(0, OPENING), (1, "Who buys them then? Tell us more."), (0, "Mostly their parents do.")]
    assert lines(*turns) == [text for _speaker, text in turns]


def test_one_speaker_is_not_chopped_up():
    assert len(lines(*[(0, OPENING)] * 30)) == 1


def test_a_slightly_different_voice_starts_a_line_in_a_conversation_but_not_in_a_monologue():
    conversation, monologue = [(1, OPENING), (0, OPENING)] * 10, [(0, OPENING)] * 20
    aside = "Where was I going with that?"
    assert lines(*conversation, (SIMILAR, aside))[-1] == aside
    assert len(lines(*monologue, (SIMILAR, aside))) == 1


def test_similar_voices_that_take_turns_are_told_apart():
    dialogue = [(0, OPENING), (SIMILAR, "Who buys them then, and for whom?")] * 10
    assert lines(*dialogue) == [text for _speaker, text in dialogue]


def test_a_question_after_a_long_monologue_starts_a_line():
    assert lines(*[(0, OPENING)] * 100, (1, "Who buys them then?"))[1:] == ["Who buys them then?"]


def test_a_phrase_stays_whole_whatever_the_voice_does():
    assert len(lines((0, f"{OPENING} And they all said to us"), (1, "never ever again"))) == 1


def test_a_model_without_voices_starts_no_line():
    words = [Word("Yes.", start_ms=400 * at, end_ms=400 * at + 300) for at in range(20)]
    assert SpeakerChanges(lambda start_ms, end_ms: np.zeros((5, 0), np.float32)).marked(words) == words


def test_an_interruption_ends_the_clause_that_is_translated():
    words = marked((0, f"{OPENING} Well we thought,"), (1, "no you did not."))
    clauses = ClauseSplitter("en").add(words, [], None)
    assert [text_of(clause) for clause in clauses[-2:]] == ["Well we thought,", "no you did not."]
