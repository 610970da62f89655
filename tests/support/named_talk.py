"""A talk in which a name is misheard in several ways, and its translation, which copies the mistakes."""

from dataclasses import replace

from editor_talk import recognised_cue
from talkcue.document.ids import new_id
from talkcue.document.model import Alternative, Cue, Document, Origin, Recognised, Settings, Translation
from talkcue.text.words import words_from

SCRIPT = (
    ("We saw the Taki horse.", "Wir sahen das Taki-Pferd."),
    ("Two Takis ran to Burkina Faso.", "Zwei Takis liefen nach Burkina Faso."),
    ("Taki's foal is a Takki.", "Takis Fohlen ist ein Takki."),
    ("A wild taki, they said.", "Ein wildes Pferd, sagten sie."),
)
CONFIDENCES = {"Taki": 0.8, "Takki.": 0.5}


def named_talk(script=SCRIPT, confidences=CONFIDENCES, target="de", **settings):
    items = [Recognised(60_000, finished=True)]
    for at, (spoken, translated) in enumerate(script):
        sentence = new_id()
        cue = recognised_cue(spoken, 3000 * at, sentence)
        words = [replace(word, confidence=confidences.get(word.text, 0.99)) for word in cue.words]
        words = [
            replace(word, alternatives=(Alternative("Takhi", 0.1),)) if word.text == "Taki" else word
            for word in words
        ]
        copied = words_from(translated, target, sentence=sentence, origin=Origin.TRANSLATED)
        items += [
            replace(cue, words=tuple(words)),
            Cue(target, cue.start_ms, cue.end_ms, copied),
            Translation(target, sentence, spoken, "a model"),
        ]
    return Document.of(Settings(targets=(target,), **settings), items)
