"""Talks that a person has corrected, and an engine that always makes the same mistakes in them."""

import random
from dataclasses import replace

from talkcue.document import storage
from talkcue.document.ids import new_id
from talkcue.document.model import Cue, Document, Origin, Recognised, Settings, Word
from talkcue.learning.material import WrittenSentence
from talkcue.learning.passages import align
from talkcue.learning.trial import learn
from talkcue.models.catalogue import ModelTask, models_for
from talkcue.recognition.adaptation.model import Adaptation
from talkcue.recognition.adaptation.storage import to_bytes

MODEL = models_for(ModelTask.RECOGNITION, "en")[0].id
WORD_MS = 400
_SUBJECTS = ("Our team", "The board", "Every customer", "My colleague", "The new plant")
_ENDS = ("last year", "in the spring", "before the merger", "after lunch", "this morning")
_MISTAKES = {"Inge": "Inga", "health care": "healthcare", "saw the": "saw a"}


def recognised(text, start_ms=0):
    sentence = new_id()
    return [
        Word(
            token,
            sentence,
            origin=Origin.RECOGNISED,
            confidence=0.97,
            start_ms=start_ms + at * WORD_MS,
            end_ms=start_ms + (at + 1) * WORD_MS,
        )
        for at, token in enumerate(text.split())
    ]


def recognised_talk(texts):
    return [recognised(text, 20_000 * at) for at, text in enumerate(texts)]


def said_in_talk(seed, count=18):
    choice = random.Random(seed).choice
    middles = ("thanked Inge for the report", "spent more on health care", "saw the operating margins grow")
    return [f"{choice(_SUBJECTS)} {middles[at % 3]} {choice(_ENDS)}." for at in range(count)]


def misheard(text):
    for right, wrong in _MISTAKES.items():
        text = text.replace(right, wrong)
    return text


def excerpt_of(said, heard=None):
    written = [WrittenSentence(text, True) for text in said]
    return align(written, recognised_talk(heard or map(misheard, said)), "en")


def learnt_adaptation():
    return learn(Adaptation(MODEL, "en"), [excerpt_of(said_in_talk(1))], ())


def write_adaptation(path, **changes):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(to_bytes(replace(learnt_adaptation(), **changes)))
    return path


def document_of(sentences, settings):
    cues = [Cue(settings.language, words[0].start_ms, words[-1].end_ms, tuple(words)) for words in sentences]
    return Document.of(settings, cues)


def write_project(path, said, media, *, is_checked=True, **settings):
    sentences = [[replace(word, reviewed=is_checked) for word in words] for words in recognised_talk(said)]
    storage.save(document_of(sentences, Settings(media=str(media), **settings)), path)
    return path


class MishearingEngine:
    """Recognises each recording as `misheard` makes of what is `said` under its name."""

    def __init__(self, said):
        self.said = said
        self.recognised = []

    def detect_language(self, settings, job):
        return "en"

    def subtitle(self, settings, job, begun, keep):
        if begun:
            return begun
        job.check()
        self.recognised.append(settings.media_path.stem)
        document = document_of(recognised_talk(map(misheard, self.said[settings.media_path.stem])), settings)
        finished = Recognised(1000, True, MODEL)
        document = document.updated({finished.id: finished})
        keep(document)
        return document
