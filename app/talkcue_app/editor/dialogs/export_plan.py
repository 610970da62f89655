"""Turns the answers in the export dialog into the files to write. It knows no Qt."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from talkcue.document.model import Document
from talkcue.frame_rate import FrameRate, Timecode
from talkcue.i18n import _
from talkcue.subtitles.formats.registry import writable_format
from talkcue.subtitles.reading import is_original


@dataclass(frozen=True, slots=True)
class VideoChoice:
    """A kind of video to write: with a track for each language, or else with one language burnt in."""

    suffix: str
    burnt_language: str | None = None


@dataclass(frozen=True, slots=True)
class ExportChoices:
    """What a person has asked for."""

    folder: Path
    name: str
    languages: Sequence[str]
    formats: Sequence[str]
    video: VideoChoice | None = None
    bilingual: bool = False  # also write each translation with the source under it
    bom: bool = False
    replaces_originals: bool = False  # the files that the project's text came from
    frame_rate: FrameRate | None = None  # for the formats that count frames
    start_timecode: Timecode | None = None  # for those that take one
    labels: bool = True  # of sounds and speakers


@dataclass(frozen=True, slots=True)
class SubtitleExport:
    path: Path
    language: str
    format: str
    second_language: str | None = None


@dataclass(frozen=True, slots=True)
class VideoExport:
    path: Path
    languages: tuple[str, ...]
    is_burnt: bool = False  # then there is one language


@dataclass(frozen=True, slots=True)
class ExportPlan:
    """The files to write."""

    subtitles: tuple[SubtitleExport, ...] = ()
    bom: bool = False
    video: VideoExport | None = None
    frame_rate: FrameRate | None = None
    start_timecode: Timecode | None = None
    labels: bool = True

    @property
    def paths(self) -> list[Path]:
        paths = [export.path for export in self.subtitles]
        return [*paths, self.video.path] if self.video else paths


class ExportPlanner:
    """Names the files for some choices. Unless they allow it, no original is written over."""

    def __init__(self, document: Document, project_folder: Path, choices: ExportChoices) -> None:
        self._document = document
        self._project_folder = project_folder
        self._choices = choices

    def plan(self) -> ExportPlan:
        choices, source = self._choices, self._document.settings.language
        subtitles = [
            SubtitleExport(self._path(_ending(language, format)), language, format)
            for language in choices.languages
            for format in choices.formats
        ]
        if choices.bilingual:
            subtitles += [
                SubtitleExport(self._path(_ending(f"{language}+{source}", format)), language, format, source)
                for language in choices.languages
                if language != source
                for format in choices.formats
            ]
        return ExportPlan(
            tuple(subtitles),
            choices.bom,
            self._video(),
            choices.frame_rate,
            choices.start_timecode,
            choices.labels,
        )

    def originals_in_the_way(self) -> list[Path]:
        """Return the originals that have the very names which the subtitle files would get."""
        paths = (
            self._usual_path(_ending(language, format))
            for language in self._choices.languages
            for format in self._choices.formats
        )
        return [path for path in paths if self._is_original(path)]

    def _video(self) -> VideoExport | None:
        video, languages = self._choices.video, tuple(self._choices.languages)
        if video is None:
            return None
        if video.burnt_language is not None:
            path = self._path(f".{video.burnt_language}.burnt{video.suffix}")
            return VideoExport(path, (video.burnt_language,), is_burnt=True)
        return VideoExport(self._path(f".subtitled{video.suffix}"), languages) if languages else None

    def _usual_path(self, ending: str) -> Path:
        return self._choices.folder / f"{self._choices.name}{ending}"

    def _path(self, ending: str) -> Path:
        """Return the usual path for a file, or one beside it if an original there is to be spared."""
        usual = self._usual_path(ending)
        if self._choices.replaces_originals or not self._is_original(usual):
            return usual
        return self._choices.folder / (_("{name} (edited)").format(name=self._choices.name) + ending)

    def _is_original(self, path: Path) -> bool:
        headers = self._document.headers.values()
        return any(is_original(path, header, self._project_folder) for header in headers)


def _ending(languages: str, format: str) -> str:
    """Return what follows the name in a subtitle file's, such as ".fr.srt"."""
    return f".{languages}{writable_format(format).suffix}"
