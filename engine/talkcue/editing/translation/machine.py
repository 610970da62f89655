"""Edits that allow or forbid machine translation in a language."""

from collections.abc import Iterable
from dataclasses import replace

from talkcue.document.authorship import belongs_to_person
from talkcue.document.model import EVERY_LANGUAGE, Document, Settings, Translation
from talkcue.document.patch import Patch
from talkcue.editing.settings import add_language, change_constraints, change_settings
from talkcue.editing.translation.status import FROM_MEMORY
from talkcue.i18n import _, number
from talkcue.languages import title


def with_machine_translation(settings: Settings, language: str, *, allowed: bool) -> Settings:
    """Return the settings with machine translation allowed or not in the language, and in no other anew."""
    if allowed == settings.allows_machine_translation(language):
        return settings
    banned = settings.without_machine_translation
    if not allowed:
        return replace(settings, without_machine_translation=(*banned, language))
    others = settings.targets if EVERY_LANGUAGE in banned else banned
    return replace(settings, without_machine_translation=tuple(each for each in others if each != language))


def add_target(document: Document, language: str, *, machine_translation: bool) -> Patch:
    """Add a language to translate into, which starts empty unless it is to have machine translation."""
    settings = add_language(document, language).applied_to(document).settings
    return change_settings(
        document, with_machine_translation(settings, language, allowed=machine_translation)
    )


def allow_machine_translation(document: Document, language: str) -> Patch:
    """Let a model translate what is missing, which includes the rest of a sentence that was partly filled."""
    settings = with_machine_translation(document.settings, language, allowed=True)
    return change_constraints(document, settings, lambda record: record.language == language)


def forbid_machine_translation(document: Document, language: str) -> Patch:
    """Keep models from the language, and remove what they wrote unless a person has worked on it."""
    settings = with_machine_translation(document.settings, language, allowed=False)
    records = (record for record in document.translations(language) if record.model != FROM_MEMORY)
    return change_settings(document, settings).then(withdraw_translations(document, records))


def left_empty_report(document: Document, language: str) -> str:
    """Say how much there is of a language that no model may translate into."""
    sources = [sentence.id for sentence in document.source_sentences.values() if sentence.text]
    count = sum(bool(document.sentence_text(language, sentence)) for sentence in sources)
    message = _("{language} has no machine translation. Sentences with some text: {count} of {total}.")
    return message.format(language=title(language), count=number(count), total=number(len(sources)))


def withdraw_translations(document: Document, records: Iterable[Translation]) -> Patch:
    """Remove those of the translations that are not a person's, and the cues that they leave empty."""
    going = {
        (record.language, record.sentence): record
        for record in records
        if not belongs_to_person(document, record.language, record.sentence)
    }
    sentences = filter(None, (document.sentences(language).get(sentence) for language, sentence in going))
    cues = [
        replace(cue, words=tuple(word for word in cue.words if (cue.language, word.sentence) not in going))
        for cue in {cue.id: cue for sentence in sentences for cue in sentence.cues}.values()
    ]
    return Patch.of(document, [cue for cue in cues if cue.words], remove=[*cues, *going.values()])
