"""A short recognised and translated talk, made without models."""

from dataclasses import replace

from talkcue.document.ids import new_id
from talkcue.document.model import (
    Alternative,
    Cue,
    Document,
    Gap,
    Origin,
    Recognised,
    Settings,
    Translation,
    Word,
)
from talkcue.editing.translation.status import needs_translation
from talkcue.job import Job
from talkcue.subtitles.rules import rules_for
from talkcue.text.cue_sentences import with_sentences
from talkcue.text.words import words_from
from talkcue.translate.placement.project import translate_sentences
from talkcue.translate.sentence_translator import TranslationResult

# Each sentence is its cues in English and in the translation.
SCRIPT = (
    (["Good evening."], ["Bonsoir."]),
    (
        ["We built a bottle\nfor the river,", "and it uh can float."],
        ["Nous avons bâti un hôtel", "et il flotte."],
    ),
    (["Bottle guests allot of fish."], ["Les clients pêchent."]),
    (["Thank you, Anna."], ["Merci, Anna."]),
)
DOUBTS = {
    "bottle": (0.4, [("botel", 0.45), ("battle", 0.1), ("", 0.05)]),
    "can": (0.9, [("can't", 0.08)]),
    "allot": (0.75, [("a lot", 0.2)]),
    "river,": (0.93, [("liver,", 0.02)]),
    "built": (0.97, [("Bill Tay", 0.01, 2)]),
}
CUE_MS, PAUSE_MS = 2500, 500


def recognised_cue(text, start_ms, sentence):
    words = []
    for number, word in enumerate(words_from(text, "en", sentence=sentence, origin=Origin.RECOGNISED)):
        confidence, readings = DOUBTS.get(word.text, (0.99, []))
        at_ms = start_ms + 100 + 300 * number
        word = replace(
            word, start_ms=at_ms, end_ms=at_ms + 250, confidence=confidence, hidden=word.text == "uh"
        )
        words.append(replace(word, alternatives=tuple(Alternative(*reading) for reading in readings)))
    return Cue("en", start_ms, start_ms + CUE_MS, tuple(words))


def talk(target="fr", *, gap=False, **settings):
    items, start_ms = [Recognised(60_000, finished=True)], 1000
    for spoken, translated in SCRIPT:
        sentence = new_id()
        for source, text in zip(spoken, translated, strict=True):
            items.append(recognised_cue(source, start_ms, sentence))
            if target:
                words = words_from(text, target, sentence=sentence, origin=Origin.TRANSLATED)
                items.append(Cue(target, start_ms, start_ms + CUE_MS, words))
            start_ms += CUE_MS + PAUSE_MS
        if target:
            source_text = " ".join(spoken).replace("\n", " ").replace("uh ", "")
            items.append(Translation(target, sentence, source_text, "a model"))
    items += [Gap(start_ms + 1000, start_ms + 3000)] * gap
    return Document.of(Settings(targets=(target,) if target else (), **settings), items)


def subtitle_cues(lines, language="en"):
    """Return a subtitle file's cues, which have no word times."""
    starts = range(1000, 10**6, CUE_MS + PAUSE_MS)
    cues = (
        Cue(language, at, at + CUE_MS, words_from(line, language))
        for at, line in zip(starts, lines, strict=False)
    )
    return list(with_sentences(cues))


def subtitles(lines, **settings):
    """Return a project made from a subtitle file, which has yet to be translated into French."""
    return Document.of(
        Settings(targets=("fr",), **settings), [Recognised(finished=True), *subtitle_cues(lines)]
    )


def texts(document, language="en"):
    return [cue.text for cue in document.cues(language)]


def times(document, language="en"):
    return [(cue.start_ms, cue.end_ms) for cue in document.cues(language)]


def word_in(document, text) -> Word:
    return next(word for cue in document.cues("en") for word in cue.words if word.text == text)


def rules_of(document):
    return {language: rules_for("ted", language) for language in document.languages}


class Shouter:
    """Stands in for a translation model where its wording does not matter."""

    name = "shouter"

    def translate_sentences(self, request, job):
        return [TranslationResult(source.sentence.text.upper()) for source in request.sentences]


def worker_patch(document, language="fr"):
    wanted = [i for i in document.sentences("en") if needs_translation(document, language, i)]
    return translate_sentences(document, language, wanted, Shouter(), Job())
