"""Names what a format cannot hold, so that nobody finds out after the file has gone to the client."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from talkcue.document.markup import NO_ATTRIBUTES, Attributes, Style
from talkcue.i18n import _
from talkcue.subtitles.formats import substation, substation_tags, webvtt
from talkcue.subtitles.formats.definition import Feature, Format, Loss, Writer
from talkcue.subtitles.formats.model import BOTTOM, TOP, SubtitleEntry, SubtitleFile
from talkcue.subtitles.formats.registry import find_format, writable_format, writer_for
from talkcue.subtitles.original_markup import without_stale_markup


def report_losses(subtitles: SubtitleFile, format: str, on_notice: Callable[[str], None]) -> None:
    """Give a notice that names what the subtitles lose in the named format, if they lose anything."""
    if losses := find_losses(subtitles, format):
        on_notice(describe_losses(losses, format))


def find_losses(subtitles: SubtitleFile, format: str) -> set[Loss]:
    """Return what the subtitles have that a file in the named format will lack."""
    target, writer = writable_format(format), writer_for(format)
    keeps_header = target.shares_markup_with(subtitles.format)
    losses = set() if keeps_header else set(_header_losses(subtitles))
    for entry in _entries_as_written(subtitles, target):
        keeps_attributes = target.shares_markup_with(entry.attributes.format)
        if not keeps_attributes:
            losses.update(_attribute_losses(entry, writer))
        elif not writer.keeps_layout:
            losses.add(Loss.LAYOUT)
        if entry.attributes.layer and Feature.LAYERS not in writer.holds:
            losses.add(Loss.LAYERS)
        if not keeps_attributes or entry.attributes.markup is None:
            losses.update(_markup_losses(entry.attributes, because_of_edit=keeps_attributes))
        for style in {run.style for run in entry.runs}:
            losses.update(_style_losses(style, writer, keeps_header=keeps_header and writer.keeps_layout))
    return losses


def describe_losses(losses: set[Loss], format: str) -> str:
    """Return a sentence that names what is lost in the format, or an empty string if nothing is."""
    if not losses:
        return ""
    names = {
        Loss.SPEAKERS: _("speakers"),
        Loss.COLOURS: _("colours"),
        Loss.EMPHASIS: _("italics, bold and underlining"),
        Loss.BOLD: _("bold"),
        Loss.STRIKE: _("strike-through"),
        Loss.STYLES: _("styles and effects"),
        Loss.POSITIONS: _("positions"),
        Loss.COORDINATES: _("exact positions"),
        Loss.LAYERS: _("layers"),
        Loss.WORD_TIMES: _("word times"),
        Loss.CHANGED_WORD_TIMES: _("word times in the cues that have changed"),
        Loss.RUBY: _("ruby (written in brackets instead)"),
        Loss.NOTES: _("notes"),
        Loss.DRAWINGS: _("drawings"),
        Loss.CHANGED_DRAWINGS: _("the colours and places of drawings in the cues that have changed"),
        Loss.IDENTIFIERS: _("cue identifiers"),
        Loss.HEADER: _("the header"),
        Loss.LAYOUT: _("the file's own fonts and exact layout"),
    }
    if Loss.POSITIONS in losses:  # which includes the exact ones
        losses = losses - {Loss.COORDINATES}
    listed = ", ".join(names[loss] for loss in Loss if loss in losses)
    return _("Not kept in {format}: {things}.").format(format=writable_format(format).title, things=listed)


def _entries_as_written(subtitles: SubtitleFile, target: Format) -> list[SubtitleEntry]:
    """Return the entries, in any order, without stale markup wherever that changes what is lost.

    Reading markup again is slow, so the other entries are left as they are.
    """
    settled, to_check = [], []
    for entry in subtitles.entries:
        attributes = entry.attributes
        needs_markup = attributes.has_word_times or attributes.has_ruby or _has_drawing(attributes)
        if needs_markup or not target.shares_markup_with(attributes.format):
            to_check.append(entry)
        else:
            settled.append(entry)
    return [*settled, *without_stale_markup(replace(subtitles, entries=tuple(to_check))).entries]


def _header_losses(subtitles: SubtitleFile) -> Iterator[Loss]:
    """Yield what the file holds outside its cues."""
    if source := find_format(subtitles.format):
        yield from source.header_losses(subtitles.header)
    for note in subtitles.notes:
        yield Loss.DRAWINGS if substation.is_drawing(note) else Loss.NOTES


def _attribute_losses(entry: SubtitleEntry, writer: Writer) -> Iterator[Loss]:
    """Yield what an entry from another format loses, besides what its text holds."""
    attributes = entry.attributes
    needed = Feature.TOP_AND_BOTTOM if entry.place == TOP else Feature.OTHER_PLACES
    if entry.place != BOTTOM and needed not in writer.holds:
        yield Loss.POSITIONS

    has_settings = attributes.settings not in ("", webvtt.settings_for(entry.place))
    has_margins = attributes.margins != NO_ATTRIBUTES.margins
    if has_settings or has_margins or substation_tags.has_coordinates(attributes.overrides):
        yield Loss.COORDINATES

    only_places = all(map(substation_tags.is_placing, substation_tags.tags_in(attributes.overrides)))
    if attributes.effect or not only_places:
        yield Loss.STYLES
    if substation_tags.has_comment(attributes.overrides):
        yield Loss.NOTES

    is_cue_number = attributes.identifier == str(attributes.number)
    is_numbered_anyway = is_cue_number and Feature.CUE_NUMBERS in writer.holds
    if attributes.identifier and not is_numbered_anyway:
        yield Loss.IDENTIFIERS


def _markup_losses(attributes: Attributes, *, because_of_edit: bool) -> Iterator[Loss]:
    """Yield what only the cue's original markup holds."""
    if attributes.has_word_times:
        yield Loss.CHANGED_WORD_TIMES if because_of_edit else Loss.WORD_TIMES
    if attributes.has_ruby:
        yield Loss.RUBY
    if _has_drawing(attributes):
        yield Loss.CHANGED_DRAWINGS if because_of_edit else Loss.DRAWINGS


def _has_drawing(attributes: Attributes) -> bool:
    _tags, drawings = substation_tags.without_drawings(attributes.overrides)
    return bool(drawings)


def _style_losses(style: Style, writer: Writer, *, keeps_header: bool) -> Iterator[Loss]:
    if style.voice and Feature.SPEAKERS not in writer.holds:
        yield Loss.SPEAKERS
    has_emphasis = style.italic or style.bold or style.underline
    if has_emphasis and Feature.ITALICS_AND_UNDERLINE not in writer.holds:
        yield Loss.EMPHASIS
    elif style.bold and Feature.BOLD not in writer.holds:
        yield Loss.BOLD
    if keeps_header:  # the file's own tags and styles can then say the rest
        return
    if style.colour and not writer.holds_colour(style.colour):
        yield Loss.COLOURS
    if style.strike and Feature.STRIKE not in writer.holds:
        yield Loss.STRIKE
    if style.tags:
        yield Loss.STYLES
