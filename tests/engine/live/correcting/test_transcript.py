"""Corrections from the transcript to the project, whose words and times are not quite the screen's."""

import random
from dataclasses import replace

import pytest

from talkcue.document.authorship import is_persons_word
from talkcue.document.ids import new_id
from talkcue.document.model import Alternative, Cue, Document, Origin, Recognised, Settings, Word, text_of
from talkcue.glossary.model import Glossary, GlossaryEntry
from talkcue.live.correcting.project import WaitingCorrections
from talkcue.live.correcting.spellings import Reach, spelling_from
from talkcue.live.correcting.transcript import Transcript


def heard(text, start_ms=0):
    """Return recognised words of 400 ms each. An underscore is a silence."""
    words, sentence = [], new_id()
    for at, each in enumerate(text.split()):
        ms = start_ms + 400 * at
        if each != "_":
            words.append(Word(each, sentence, " ", ms, ms + 400, 0.9, origin=Origin.RECOGNISED))
        sentence = new_id() if each.endswith(".") else sentence
    return words


def transcript_of(text, language="en"):
    transcript = Transcript(language)
    transcript.add(heard(text), ())
    return transcript


def retype(transcript, old, new):
    texts, count = [word.text for word in transcript.words], len(old.split())
    start = next(at for at in range(len(texts)) if texts[at : at + count] == old.split())
    correction, terms = transcript.retyped([word.id for word in transcript.words[start:][:count]], new)
    assert transcript.apply(correction)
    return correction, terms


def project_of(text, until_ms=60_000):
    words = heard(text, start_ms=150)
    cue = Cue("en", 0, words[-1].end_ms, tuple(words))
    return Document.of(Settings(), [cue, Recognised(until_ms)])


def written(document):
    return text_of(word for cue in document.cues("en") for word in cue.words)


@pytest.mark.parametrize(
    ("shown", "old", "new", "project", "expected"),
    [
        ("I met Kalla today.", "Kalla", "Kala", "I met Kalla today.", "I met Kala today."),
        ("I met Kalla today.", "Kalla", "Kala", "I met Carla, today.", "I met Kala, today."),
        ("I met Kalla today.", "Kalla", "Kala", "I met Kala today.", "I met Kala today."),
        ("I met Kalla", "Kalla", "Kala", "I met Carla on Monday.", "I met Kala on Monday."),
        ("So Kalla is here now.", "Kalla", "Kala", "So Callas _ here now.", "So Kala is here now."),
        ("I met Kalla today.", "Kalla", "Kala", "I met _ today.", "I met Kala today."),
        ("We use pie torch here.", "pie torch", "PyTorch", "We use pie torch here.", "We use PyTorch here."),
        ("It is is so.", "is so.", "was so.", "It is is so.", "It is was so."),
        ("Well it works well.", "well.", "", "Well it works well.", "Well it works."),
        ("Go on. Yeah. It works.", "Yeah.", "", "Go on. Yeah. It works.", "Go on. It works."),
        ("Is it so.", "so.", "so?", "Is it so.", "Is it so?"),
    ],
)
def test_a_correction_is_a_persons_edit_to_the_project(shown, old, new, project, expected):
    waiting, document = WaitingCorrections(), project_of(project)
    waiting.add([retype(transcript_of(shown), old, new)[0]])
    document = waiting.take_due(document).applied_to(document)
    assert written(document) == expected and not waiting
    words = [word for cue in document.cues("en") for word in cue.words]
    assert not new or any(is_persons_word(word) and new.split()[0] in word.text for word in words)


def test_corrections_wait_for_their_words_and_keep_their_order():
    transcript, waiting = transcript_of("Hello. I met Kalla today."), WaitingCorrections()
    waiting.add([retype(transcript, "Kalla", "Carla")[0], retype(transcript, "Carla", "Kala")[0]])
    assert not waiting.take_due(project_of("Hello.", until_ms=600))
    assert not waiting.take_due(project_of("Hello. I met _ today.", until_ms=2200))
    document = project_of("Hello. I met Carla today.", until_ms=2200)
    assert written(waiting.take_due(document).applied_to(document)) == "Hello. I met Kala today."


def test_any_corrections_leave_the_project_as_the_transcript_is():
    chance = random.Random(20)
    for _ in range(40):
        text = " ".join(f"W{at}" for at in range(14))
        transcript, document, waiting = transcript_of(text), project_of(text), WaitingCorrections()
        for number in range(4):
            start = chance.randrange(len(transcript.words))
            old = text_of(transcript.words[start : start + chance.randint(1, 2)])
            new = " ".join(f"N{number}x{at}" for at in range(chance.randint(0, 3)))
            waiting.add([retype(transcript, old, new)[0]])
        assert written(waiting.take_due(document).applied_to(document)) == text_of(transcript.words)


def test_a_corrected_word_offers_what_it_was():
    transcript = Transcript("en")
    [word] = heard("their")
    transcript.add([replace(word, alternatives=(Alternative("there", 0.3), Alternative("they're", 0.1)))], ())
    retype(transcript, "their", "there")
    assert [each.text for each in transcript.words[0].alternatives] == ["their", "they're"]


@pytest.mark.parametrize(
    ("old", "new", "later", "expected"),
    [
        ("Kalla", "Kala", "Kalla's aunt, (kalla).", "Kala's aunt, (Kala)."),
        ("Kalla's", "Kala's", "Ask Kalla.", "Ask Kala."),
        ("pie torch", "PyTorch", "A pie torch and a pie.", "A PyTorch and a pie."),
        ("color", "Kala", "The color is red.", "The color is red."),
        ("inference", "InferEns", "An inference is made.", "An inference is made."),
        ("Mark", "Marc", "Mark my words, ask Mark to mark it.", "Mark my words, ask Marc to mark it."),
        ("Paris", "Harris", "We are in Paris.", "We are in Paris."),
        ("their", "there", "It is their turn.", "It is their turn."),
        ("15", "50", "It is 15 now.", "It is 15 now."),
    ],
)
def test_only_what_a_speaker_would_hardly_mean_is_respelt_from_then_on(old, new, later, expected):
    transcript = transcript_of(f"And {old} too.")
    _correction, terms = retype(transcript, old, new)
    spellings = list(filter(None, (spelling_from(term, Glossary(), "en") for term in terms)))
    assert text_of(transcript.add(heard(later, 9000), (), spellings)[0]) == expected


def test_with_no_word_list_an_ordinary_word_is_never_respelt():
    [term] = retype(transcript_of("To jest kara teraz.", "pl"), "kara", "Kala")[1]
    assert spelling_from(term, Glossary(), "pl").reach is Reach.NOWHERE


def test_a_term_that_the_glossary_misspelt_is_renamed_with_its_translation():
    glossary = Glossary.from_entries([GlossaryEntry("Kalla", ("Culler",), {"ru": "Кала"})])
    [term] = retype(transcript_of("Ask Kalla now."), "Kalla", "Kala")[1]
    entries = spelling_from(term, glossary, "en").added_to(glossary).entries()
    assert entries == [GlossaryEntry("Kala", ("Culler", "Kalla"), {"ru": "Кала"})]
