"""Edits to a project's languages and settings, and which translations are out of date."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from talkcue.document.model import Cue, Document, Item, Origin, Sentence, Settings, Translation, Word, new_id
from talkcue.document.patch import Patch
from talkcue.editing.words import visible
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.languages import name


def with_settings(document: Document, settings: Settings) -> Patch:
    return Patch.of(document, [settings])


def add_language(document: Document, language: str) -> Patch:
    if language in document.languages:
        raise TalkcueError(_("This project already has {language}.").format(language=name(language)))
    settings = document.settings
    return with_settings(document, replace(settings, targets=(*settings.targets, language)))


def remove_language(document: Document, language: str) -> Patch:
    targets = tuple(target for target in document.settings.targets if target != language)
    return with_settings(document, replace(document.settings, targets=targets))


def import_cues(document: Document, language: str, cues: Sequence[Cue]) -> Patch:
    """Make a subtitle file's cues the project's text in `language`, in place of what it had. An
    imported translation counts as a person's work."""
    settings = document.settings
    records = (item for item in document.items.values() if isinstance(item, Translation))
    remove: list[Item] = [*document.cues(language), *(r for r in records if r.language == language)]
    put: list[Item]
    if language == settings.language:
        put = [*cues, replace(document.recognised, finished=True)]
        remove += document.gaps
        imported = Patch.of(document, put, remove).applied_to(document)
        for target in settings.targets:
            kept = [cue for cue in document.cues(target) if _is_edited(document, cue)]
            attached = import_cues(imported, target, kept)
            put += [change.after for change in attached.changes if change.after]
            remove += [change.before for change in attached.changes if change.before and not change.after]
        return Patch.of(document, put, remove)

    attached_cues = [_attached(document, cue) for cue in cues]
    put = list(attached_cues)
    spoken = document.sentences(settings.language)
    met = {w.sentence for cue in cues for source in _spoken_during(document, cue) for w in source.words}
    put += [Translation(language, i, spoken[i].text, edited=True) for i in sorted(met)]
    if language not in settings.targets:
        put.append(replace(settings, targets=(*settings.targets, language)))
    return Patch.of(document, put, remove)


def handed_back(document: Document, language: str, sentences: Iterable[int]) -> Patch:
    """Hand sentences back to the translation model, even those that a person edited. Apply this in one
    step with the model's answer, so that undo brings the person's words back."""
    records = filter(None, (document.translation(language, i) for i in sentences))
    return Patch.of(document, (replace(r, source_text="", edited=False, flags=()) for r in records))


def is_stale(document: Document, language: str, sentence: int) -> bool:
    """Whether the source has changed since the sentence was translated."""
    record = document.translation(language, sentence)
    source = document.sentences(document.settings.language).get(sentence)
    then, now = record.source_text if record else "", source.text if source else ""
    if document.settings.language in ("ja", "zh"):  # where a space changes no word
        then, now = then.replace(" ", ""), now.replace(" ", "")
    return record is not None and then != now


def wants_translation(document: Document, language: str, sentence: int) -> bool:
    """Whether a worker should translate the sentence: it has no current translation, and no edited one."""
    record = document.translation(language, sentence)
    source = document.sentences(document.settings.language).get(sentence)
    if source is None or (record and record.edited):
        return False
    if record is None and _written_meanwhile(document, language, source):
        return False
    text = source.text
    return bool(text) and (record is None or record.source_text != text)


def _written_meanwhile(document: Document, language: str, source: Sentence) -> bool:
    """Whether a person subtitled the sentence's time before the sentence was there."""
    middle_ms = (source.cues[0].start_ms + source.cues[-1].end_ms) // 2
    spoken = document.sentences(document.settings.language)
    words = (word for cue in document.cues_between(language, middle_ms, middle_ms + 1) for word in cue.words)
    return any(word.origin is not Origin.TRANSLATED and word.sentence not in spoken for word in words)


def _is_edited(document: Document, cue: Cue) -> bool:
    records = (document.translation(cue.language, word.sentence) for word in cue.words)
    return any(record is None or record.edited for record in records)


def _spoken_during(document: Document, cue: Cue) -> list[Cue]:
    """The source cues that the cue overlaps by more than a sliver."""
    return [
        source
        for source in document.cues_between(document.settings.language, cue.start_ms, cue.end_ms)
        if 4 * (min(cue.end_ms, source.end_ms) - max(cue.start_ms, source.start_ms))
        >= min(cue.end_ms - cue.start_ms, source.end_ms - source.start_ms)
    ]


def _attached(document: Document, cue: Cue) -> Cue:
    """The cue's words, named after the source sentences that are spoken at the same place in it."""
    spoken = [word for source in _spoken_during(document, cue) for word in visible(source.words)]
    spoken = spoken or [Word("", new_id())]
    places = ((2 * i + 1) * len(spoken) // (2 * len(cue.words)) for i in range(len(cue.words)))
    words = (replace(w, sentence=spoken[at].sentence) for w, at in zip(cue.words, places, strict=True))
    return replace(cue, words=tuple(words))
