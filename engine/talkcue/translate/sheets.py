"""Translating a subtitle file or a text file."""

from dataclasses import replace

from talkcue.document.model import Document, Settings
from talkcue.job import Job
from talkcue.subtitles.entries import Sheet, reworded
from talkcue.subtitles.export import entries_of
from talkcue.subtitles.formats import cues_of
from talkcue.subtitles.timed_text import clock
from talkcue.translate.document import counterparts, translate_sentences
from talkcue.translate.translator import Translator


def translate_sheet(sheet: Sheet, settings: Settings, target: str, translator: Translator, job: Job) -> Sheet:
    """Whole sentences, across cues. Flagged ones are reported as notices.

    With `settings.template`, each cue keeps its times, position, colour and speaker. Without, the
    translation is cut into cues of its own.
    """
    cues = cues_of(sheet, settings.language)
    document = Document.of(replace(settings, targets=(target,)), cues)
    sentences = document.sentences(settings.language)
    document = translate_sentences(document, target, sentences, translator, job).applied_to(document)
    for sentence in sentences.values():
        record = document.translation(target, sentence.id)
        for flag in record.flags if record else ():
            job.notice(f"{clock(sentence.cues[0].start_ms)}: {flag}")
    if not settings.template:
        return replace(sheet, entries=entries_of(document, target))
    translated = counterparts(document, target)
    return reworded(sheet, [translated[i].words for i in sorted(cue.id for cue in cues)], target)


def translate_lines(text: str, translator: Translator, job: Job) -> str:
    """One line for each line. Flagged ones are reported as notices."""
    results = translator.translate(text.removesuffix("\n").split("\n"), job)
    for number, result in enumerate(results, 1):
        for flag in result.flags:
            job.notice(f"Line {number}: {flag}")
    return "".join(result.text + "\n" for result in results)
