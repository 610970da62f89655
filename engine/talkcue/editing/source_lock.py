"""The lock on a template's source text, which every edit has to pass."""

from talkcue.document.markup import Style
from talkcue.document.model import Cue, Document, visible_words
from talkcue.document.patch import Patch
from talkcue.errors import TalkcueError
from talkcue.i18n import _

LOCKED_MESSAGE = _("The template's text is locked: unlock it in the Translation menu.")


def can_lock_source(document: Document) -> bool:
    """Return whether the source is a template that came from a file, and is being translated.

    A transcript that Talkcue recognised is the person's to correct, even once its times are locked.
    """
    settings = document.settings
    came_from_file = settings.language in document.headers or not document.recognised.model
    return settings.template and bool(settings.targets) and came_from_file


def is_source_locked(document: Document) -> bool:
    return can_lock_source(document) and not document.settings.source_unlocked


def refuse_if_source_locked(document: Document) -> None:
    """Raise TalkcueError if the source's text is locked."""
    if is_source_locked(document):
        raise TalkcueError(LOCKED_MESSAGE)


def unless_source_locked(document: Document, patch: Patch) -> Patch:
    """Return the patch. Raise TalkcueError if it changes the words, lines or styles of a locked cue.

    The template itself may be replaced: by importing another, whose cues are new, or by a new cut of the
    video, which takes away the words that it has lost.
    """
    breaks_lock = is_source_locked(document) and _rewrites_source(document, patch)
    if breaks_lock and patch.applied_to(document).settings.media == document.settings.media:
        raise TalkcueError(LOCKED_MESSAGE)
    return patch


def _rewrites_source(document: Document, patch: Patch) -> bool:
    return any(
        _appearance(change.before) != _appearance(change.after)
        for change in patch.changes
        if isinstance(change.before, Cue) and isinstance(change.after, Cue)
        if change.before.language == document.settings.language
    )


def _appearance(cue: Cue) -> tuple[str, list[Style]]:
    return cue.text, [word.style for word in visible_words(cue.words)]
