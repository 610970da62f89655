"""Decides whether a recording's files are made from the project that lies with them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from talkcue.batch.discovery import FoundRecording, path_key
from talkcue.batch.model import BatchOptions
from talkcue.batch.receipts import may_hold_edits
from talkcue.document import storage
from talkcue.document.media_link import link_to
from talkcue.document.model import Document, Settings
from talkcue.editing.recognition.grown_recording import has_grown, resume_after_growth
from talkcue.editing.recognition.spoken_language import set_spoken_language
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.subtitles.formats.registry import PROJECT
from talkcue.system.paths import is_same_client


class UnusableProject(TalkcueError):
    """A project lies with a recording's files, but they cannot be made from it."""


@dataclass(frozen=True, slots=True)
class ProjectFile:
    """A project as it was when it was read."""

    path: Path
    stamp: storage.Stamp
    document: Document

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, storage.stamp_of(path), storage.load(path))

    @property
    def is_behind(self) -> bool:
        """Whether its recording has grown since it was recognised."""
        return has_grown(self.document)

    def refers_to(self, media: Path) -> bool:
        """Return whether the project has this path for its recording, whatever is there now."""
        own_media = self.document.settings.media_path
        return own_media is not None and path_key(own_media) == path_key(media)

    def is_made_from(self, media: Path) -> bool:
        """Return whether the project was made from this recording, a copy of it, or its beginning."""
        link = storage.media_link_in(self.path)
        if link is None or link.digest is None:
            return self.refers_to(media)
        is_same = link.digest == link_to(media, media.parent).digest
        return is_same or (self.refers_to(media) and self.is_behind)

    def lacks_options_of(self, wanted: Settings) -> bool:
        """Return whether anything is wanted that it was made without. A default asks for nothing."""
        own = self.document.settings
        choices = zip(_choices(wanted), _choices(own), _choices(Settings()), strict=True)
        if any(choice not in (own_choice, default) for choice, own_choice, default in choices):
            return True
        lists = zip(_lists(wanted), _lists(own), strict=True)
        return any(set(entries) - set(own_entries) for entries, own_entries in lists)

    def suits_client_of(self, wanted: Settings) -> bool:
        """Return whether it is the wanted client's, if any, and has no machine translation that is banned."""
        own = self.document.settings
        if wanted.client and not is_same_client(wanted.client, own.client):
            return False
        return all(wanted.allows_machine_translation(language) for language in own.machine_targets)

    def document_to_continue(self, wanted: Settings) -> Document:
        """Return its document, with the path of the wanted recording, and the wanted languages added."""
        document = self.document
        if not document.settings.language:  # it was saved before that had been detected
            document = set_spoken_language(document, wanted.language).applied_to(document)
        settings = document.settings.with_targets(wanted.targets)
        bans = (*settings.without_machine_translation, *wanted.without_machine_translation)
        settings = replace(settings, without_machine_translation=tuple(dict.fromkeys(bans)))
        if wanted.media_path and not self.refers_to(wanted.media_path):
            settings = replace(settings, media=wanted.media)
        document = document.updated({settings.id: settings})
        return resume_after_growth(document).applied_to(document)


def project_path(recording: FoundRecording) -> Path:
    return recording.folder / f"{recording.media.stem}{PROJECT.suffix}"


def keeps_project(options: BatchOptions) -> bool:
    """Return whether a project that exists is one of the results as it is, so that the others must agree."""
    return PROJECT.name in options.formats and not options.force


def source_project(recording: FoundRecording, options: BatchOptions) -> ProjectFile | None:
    """Return the project to make the recording's files from, if there is one that matters.

    It matters if it is to be kept, or may hold edits. Raises UnusableProject if it then will not do.
    """
    path, is_kept = project_path(recording), keeps_project(options)
    matters = path.is_file() and (is_kept or may_hold_edits(path))
    asks_to_start_afresh = options.force and options.formats == (PROJECT.name,)
    if not matters or asks_to_start_afresh:
        return None
    try:
        project = ProjectFile.read(path)
    except TalkcueError as error:
        raise UnusableProject(str(error)) from error

    is_its_own = project.is_made_from(recording.media) or (is_kept and project.refers_to(recording.media))
    named_languages = {options.settings.language, project.document.settings.language} - {""}
    if not is_its_own or len(named_languages) > 1:
        if is_kept:
            message = _("{path} is a project of another recording or language: move it, or write elsewhere.")
        else:
            message = _("{path} is a project of another recording or language, so it was not used.")
        raise UnusableProject(message.format(path=path))
    if not project.suits_client_of(options.settings):
        message = _("{path} is not this client's project, or holds machine translation, so it was not used.")
        raise UnusableProject(message.format(path=path))
    if not is_kept and project.lacks_options_of(options.settings):
        raise UnusableProject(_("{path} was made with other options, so it was not used.").format(path=path))
    return project


def _choices(settings: Settings) -> list[object]:
    """Return the options that have one value."""
    return [
        settings.track,
        settings.channel,
        settings.profile,
        settings.verbatim,
        settings.quality,
        settings.speakers,
        settings.address,
        settings.house_style,
        settings.adaptation and settings.adaptation.digest,
    ]


def _lists(settings: Settings) -> list[Iterable[object]]:
    """Return the options that have several values."""
    context_names = [context_file.name for context_file in settings.context]
    return [context_names, settings.glossary, settings.renderings, settings.sounds]
