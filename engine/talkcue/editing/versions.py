"""Keeping other versions of a language's cues in a project, to compare it with."""

from collections.abc import Iterable, Sequence

from talkcue.document.markup import PLAIN
from talkcue.document.model import Cue, Document
from talkcue.document.patch import Patch
from talkcue.document.versions import Decision, Version, VersionCue, VersionKind
from talkcue.editing.words import word_offsets


def version_cue(cue: Cue) -> VersionCue:
    """Return what a version keeps of a cue."""
    is_styled = any(word.style != PLAIN for word in cue.words)
    offsets = word_offsets(cue) if is_styled else []
    styles = tuple((start, end, word.style) for start, end, word in offsets if word.style != PLAIN)
    attributes = cue.attributes.without_markup()
    return VersionCue(cue.start_ms, cue.end_ms, cue.text, styles, cue.place, attributes, cue.sign)


def version_of(cues: Iterable[Cue], language: str, name: str, kind: VersionKind) -> Version:
    """Return a version that holds these cues, which are in order of time."""
    return Version(language, name, kind, tuple(map(version_cue, cues)))


def versions_in(document: Document, language: str) -> list[Version]:
    """Return the language's versions, the latest first."""
    return [version for version in reversed(document.versions) if version.language == language]


def decisions_on(document: Document, version: Version) -> list[Decision]:
    items = document.items.values()
    return [item for item in items if isinstance(item, Decision) and item.version == version.id]


def add_version(document: Document, version: Version) -> Patch:
    """Add the version, in place of any that the same file gave before."""
    identity = (version.name, version.kind)
    former = [each for each in versions_in(document, version.language) if (each.name, each.kind) == identity]
    return remove_versions(document, former).then(Patch.of(document, [version]))


def remove_versions(document: Document, versions: Sequence[Version]) -> Patch:
    """Remove the versions, with what was decided about them."""
    decisions = [decision for version in versions for decision in decisions_on(document, version)]
    return Patch.of(document, remove=[*versions, *decisions])


def start_review(document: Document, name: str) -> Patch:
    """Keep each language as it is now, so that changes can be reported. Other versions stay.

    Only a person's request may lead here: from now on, the project holds words that they remove.
    """
    received = []
    for language in document.languages:
        version = version_of(document.cues(language), language, name, VersionKind.RECEIVED)
        latest = latest_received(document, language)
        if version.cues and not (latest and latest.cues == version.cues):
            received.append(version)
    return Patch.of(document, received)


def latest_received(document: Document, language: str) -> Version | None:
    return next((each for each in versions_in(document, language) if each.kind is VersionKind.RECEIVED), None)


def is_under_review(document: Document) -> bool:
    return any(version.kind is VersionKind.RECEIVED for version in document.versions)
