"""Runs `talkcue check`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from talkcue import languages
from talkcue.document.model import Cue, Document, Settings
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.subtitles.breaches import unaccepted_breaches
from talkcue.subtitles.formats.registry import PROJECT
from talkcue.subtitles.formats.timed_text import format_timestamp
from talkcue.subtitles.reading import cues_of, read_subtitle_file
from talkcue.subtitles.rules import Rules, project_rules, rules_for
from talkcue.translate.placement.template_mismatch import template_mismatch
from talkcue_app.cli.console import say
from talkcue_app.cli.video_option import with_video

_TEMPLATE_LANGUAGE = "und"  # undetermined: only its times matter, and it must differ from the file's


@dataclass(frozen=True, slots=True)
class _Track:
    """One language of one file."""

    title: str
    language: str
    cues: Sequence[Cue]
    profile: str
    rules: Rules


def run(args: Namespace) -> int:
    status = 0
    template = _read_template(args)
    for path in args.files:
        try:
            tracks = _read_tracks(path, args)
        except TalkcueError as error:  # the other files are still worth checking
            say(str(error))
            status = 1
            continue
        for track in tracks:
            if _print_breaches(track):
                status = 1
            if template and _print_mismatch(track, template):
                status = 1
    return status


def _read_template(args: Namespace) -> list[Cue]:
    if not args.template:
        return []
    return list(cues_of(read_subtitle_file(args.template, args.encoding, say), _TEMPLATE_LANGUAGE))


def _read_tracks(path: Path, args: Namespace) -> list[_Track]:
    chosen = [languages.parse(args.language)] if args.language else []
    if path.suffix.lower() == PROJECT.suffix:
        from talkcue.document.storage import load  # checking a subtitle file starts sooner without it

        document = load(path)
        titles = {language: f"{path} ({language})" for language in chosen or document.languages}
    else:
        language = chosen[0] if chosen else languages.of_file(path.name) or "en"
        subtitles = read_subtitle_file(path, args.encoding, say, languages=chosen)
        settings = Settings(language, frame_rate=subtitles.frame_rate)
        document, titles = Document.of(settings, cues_of(subtitles, language)), {language: str(path)}
    document = _under_chosen_rules(document, args)
    return [
        _Track(
            title,
            language,
            document.cues(language),
            document.settings.profile,
            project_rules(document, language),
        )
        for language, title in titles.items()
    ]


def _under_chosen_rules(document: Document, args: Namespace) -> Document:
    settings = replace(document.settings, profile=args.profile or document.settings.profile)
    for language in document.languages:
        rules_for(settings.profile, language)  # refuses an unknown profile
    document = document.updated({settings.id: settings})
    return with_video(document, args.video) if args.video else document


def _print_mismatch(track: _Track, template: Sequence[Cue]) -> bool:
    """Print how the cues differ from the template's, and return whether they do."""
    settings = Settings(_TEMPLATE_LANGUAGE, (track.language,), template=True)
    report = template_mismatch(Document.of(settings, [*template, *track.cues]), track.language)
    print(f"{track.title}: {report or _('The cues match the template.')}")
    return bool(report)


def _print_breaches(track: _Track) -> int:
    """Print each breach and a summary, and return how many cues have one."""
    found = unaccepted_breaches(track.cues, track.rules)
    for index, breaches in found.items():
        time = format_timestamp(track.cues[index].start_ms)
        for breach in breaches:
            line = _("{title}: cue {number} at {time}: {breach}")
            print(line.format(title=track.title, number=index + 1, time=time, breach=breach.message))
    summary = _("{title}: {faulty} of {count} cues break the {profile} rules.")
    print(summary.format(title=track.title, faulty=len(found), count=len(track.cues), profile=track.profile))
    return len(found)
