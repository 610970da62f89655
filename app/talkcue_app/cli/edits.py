"""Makes the edits to the whole file that `talkcue convert` is asked for."""

import itertools
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from talkcue.document.model import Document, Header, Settings
from talkcue.document.patch import Patch
from talkcue.editing.find_replace import Query, replace_matches
from talkcue.editing.source_lock import unless_source_locked
from talkcue.editing.whole_file import preview, syncing
from talkcue.editing.whole_file.fixing import KINDS_BY_NAME, FixOptions, fix_breaches
from talkcue.editing.whole_file.recutting import recut
from talkcue.errors import TalkcueError
from talkcue.frame_rate import FrameRate, parse_frame_rate
from talkcue.i18n import _
from talkcue.subtitles.formats.model import SubtitleFile, runs_of
from talkcue.subtitles.frame_timing import on_frames
from talkcue.subtitles.reading import cues_of, ungrouped_cues_of
from talkcue.subtitles.rules import rules_for
from talkcue.subtitles.time_notation import parse_time
from talkcue_app.cli.console import say
from talkcue_app.cli.video_option import with_video

_SIDE_WIDTH = 46  # of the left side of a dry run's list


def edited_project(document: Document, languages: Sequence[str], args: Namespace) -> Document:
    """Return the project with the edits made in these languages, and say what they change."""
    original, patch = document, Patch()
    steps = (_convert_frame_rate, _sync, _replace, _adopt_rules, _recut, _fix)
    for step in steps:
        edit = unless_source_locked(document, step(document, languages, args))
        document, patch = edit.applied_to(document), patch.then(edit)
    changes = [each for each in preview.cue_changes(original, patch) if each.language in languages]
    if args.dry_run:
        for change in changes:
            print("\n".join(_lines_for(change, document.settings.frame_rate)), end="\n\n")
    say(preview.summary_of(changes))
    if args.fix or args.recut:
        say(preview.breaches_left(document, languages))
    return document


def edited_file(subtitles: SubtitleFile, language: str, args: Namespace) -> SubtitleFile:
    """Do as `edited_project`. The file keeps its order, and cues whose words stay keep their very markup."""
    read_cues = cues_of if args.recut or args.fix else ungrouped_cues_of  # which is far quicker
    cues = sorted(read_cues(subtitles, language), key=lambda cue: cue.id)  # in the file's order
    places = {cue.id: place for place, cue in enumerate(cues)}
    header = Header(language, subtitles.format, notes=subtitles.notes)
    document = edited_project(Document.of(Settings(language), [header, *cues]), [language], args)
    placed = []
    place = 0
    for cue in document.cues(language):
        place = places.get(cue.id, place)  # a new cue follows the one that it was cut from
        entry = replace(subtitles.entries[place], start_ms=cue.start_ms, end_ms=cue.end_ms)
        if cue.text == cues[place].text:
            placed.append((place, replace(entry, attributes=cue.attributes)))
        elif cue.text:
            runs, attributes = runs_of(cue.words, language), cue.attributes.without_markup()
            placed.append((place, replace(entry, runs=runs, place=cue.place, attributes=attributes)))
    entries = tuple(entry for _place, entry in sorted(placed, key=lambda pair: pair[0]))
    converted_rate = parse_frame_rate(args.convert_fps[1]) if args.convert_fps else None
    return replace(
        subtitles,
        entries=entries,
        notes=document.headers[language].notes,
        frame_rate=document.settings.frame_rate or converted_rate or subtitles.frame_rate,
    )


def _convert_frame_rate(document: Document, languages: Sequence[str], args: Namespace) -> Patch:
    if not args.convert_fps:
        return Patch()
    old, new = map(parse_frame_rate, args.convert_fps)
    return syncing.convert_frame_rate(document, languages, old, new)


def _sync(document: Document, languages: Sequence[str], args: Namespace) -> Patch:
    if len(args.sync) > 2:
        raise TalkcueError(_("Give --sync once or twice: two points settle all other times."))
    points = [_sync_point(text, document, languages[0], _chosen_rate(document, args)) for text in args.sync]
    return syncing.sync(document, languages, points) if points else Patch()


def _sync_point(text: str, document: Document, language: str, rate: FrameRate | None) -> syncing.SyncPoint:
    old, equals, new = (part.strip() for part in text.partition("="))
    if not equals:
        message = _("“{text}” is not a point: write one such as 1:02.5=1:04 or #12=1:04.")
        raise TalkcueError(message.format(text=text))
    if old.startswith("#"):
        starts_ms = {f"#{number}": cue.start_ms for number, cue in enumerate(document.cues(language), 1)}
        if old not in starts_ms:
            message = _("There is no cue {number}: the last is #{count}.")
            raise TalkcueError(message.format(number=old, count=len(starts_ms)))
        old_ms = starts_ms[old]
    else:
        old_ms = parse_time(old, rate)
    return syncing.SyncPoint(old_ms, parse_time(new, rate, old_ms))


def _replace(document: Document, languages: Sequence[str], args: Namespace) -> Patch:
    patch = Patch()
    for pattern, text in args.replace:
        matches = Query(pattern, match_case=True, is_regex=True).matches(document.cues(languages[0]))
        edit = replace_matches(document, matches, text, keep_capital=False)
        document, patch = edit.applied_to(document), patch.then(edit)
    return patch


def _adopt_rules(document: Document, languages: Sequence[str], args: Namespace) -> Patch:
    """Give the document the profile, rate and shot changes to mend it by, and put its cues on frames."""
    if not (args.fix or args.recut):
        return Patch()
    profile = args.profile or document.settings.profile
    rules_for(profile, languages[0])  # refuses an unknown profile
    settings = replace(document.settings, profile=profile, frame_rate=_chosen_rate(document, args))
    timed = document.updated({settings.id: settings})
    if args.video:
        timed = with_video(timed, args.video)
    return on_frames(document, Patch.of(document, [timed.settings, timed.shot_changes]))


def _recut(document: Document, languages: Sequence[str], args: Namespace) -> Patch:
    return recut(document, languages, document.settings.profile) if args.recut else Patch()


def _fix(document: Document, languages: Sequence[str], args: Namespace) -> Patch:
    if not args.fix:
        return Patch()
    names = [name.strip().lower() for name in args.only.split(",")] if args.only else list(KINDS_BY_NAME)
    if unknown := [name for name in names if name not in KINDS_BY_NAME]:
        message = _("--only does not know “{name}”: choose from {known}.")
        raise TalkcueError(message.format(name=unknown[0], known=", ".join(KINDS_BY_NAME)))
    if document.settings.template:
        say(_("The template's cues and times are locked, so only line breaks can be mended."))
    kinds = frozenset(kind for name in names for kind in KINDS_BY_NAME[name])
    return fix_breaches(document, languages, FixOptions(kinds, may_split=not args.keep_cues))


def _chosen_rate(document: Document, args: Namespace) -> FrameRate | None:
    return parse_frame_rate(args.fps) if args.fps else document.settings.frame_rate


def _lines_for(change: preview.CueChange, rate: FrameRate | None) -> Iterator[str]:
    yield _("Cue {number}").format(number=change.number)
    before, after = (text.split("\n") for text in preview.describe(change, rate))
    for old, new in itertools.zip_longest(before, after, fillvalue=""):
        yield f"  {old:{_SIDE_WIDTH}} | {new}".rstrip()
