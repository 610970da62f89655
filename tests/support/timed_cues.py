"""Projects whose cues have the very times that a test gives them."""

from talkcue.document.model import Cue, Document, Settings
from talkcue.document.shot_changes import ShotChanges
from talkcue.subtitles.breaches import unaccepted_breaches
from talkcue.subtitles.rules import project_rules
from talkcue.text.cue_sentences import with_sentences
from talkcue.text.words import words_from


def cue(start_ms, end_ms, text="Yes.", **fields):
    return Cue("en", start_ms, end_ms, words_from(text, "en"), **fields)


def project(*cues, shots=(), profile="netflix", **settings):
    return Document.of(
        Settings(profile=profile, **settings), [*with_sentences(cues), ShotChanges(tuple(shots))]
    )


def breach_kinds(document):
    """Return the kind of each breach that nobody has accepted, in order."""
    found = unaccepted_breaches(document.cues("en"), project_rules(document, "en"))
    return [str(breach.kind) for breaches in found.values() for breach in breaches]


def all_words(document, language="en"):
    return [(word.id, word.text) for each in document.cues(language) for word in each.words]
