"""Reads the corrected text to learn from: out of projects, or from beside recordings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from talkcue import languages, limits
from talkcue.batch.discovery import path_key, recordings_in
from talkcue.document import storage
from talkcue.document.authorship import is_persons_word
from talkcue.document.model import Settings, visible_words
from talkcue.errors import TalkcueError
from talkcue.files.io import is_reachable_file, unreadable
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.language_tags import same_language
from talkcue.lm.corpus import read_sentences
from talkcue.subtitles.formats.registry import subtitle_suffixes
from talkcue.text.sentences import is_label


class WrittenSentence(NamedTuple):
    text: str
    is_checked: bool  # if not, it only helps to find where the others were said


@dataclass(frozen=True, slots=True)
class CorrectedTalk:
    """A talk's text, and how to recognise it afresh. Its `settings` name no media if that is lost."""

    path: Path  # of the text
    settings: Settings
    sentences: Sequence[WrittenSentence]
    client: str = ""

    @property
    def checked_texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences if sentence.is_checked]


class Transcript(NamedTuple):
    """A file beside a recording, in the language that its name gives."""

    path: Path
    language: str | None


def read_project(path: Path, job: Job) -> CorrectedTalk | None:
    """Return a project's talk, or None if nobody has checked or edited any of its sentences."""
    document = storage.load(path)
    sentences = [
        WrittenSentence(sentence.text, any(map(is_persons_word, sentence.words)))
        for sentence in document.source_sentences.values()
        if visible_words(sentence.words) and not is_label(sentence.text)
    ]
    if not (document.settings.language and any(sentence.is_checked for sentence in sentences)):
        job.notice(_("{path} has no checked or edited sentence, so it is left out.").format(path=path))
        return None
    own = document.settings
    settings = Settings(
        own.language,
        media=own.media,
        track=own.track,
        channel=own.channel,
        verbatim=own.verbatim,
        house_style=own.house_style,
        speakers="off",
    )
    if not is_reachable_file(own.media):
        message = _("The recording of {path} is missing, so only its names and terms are learnt.")
        job.notice(message.format(path=path))
        settings = replace(settings, media=None)
    return CorrectedTalk(path, settings, sentences, own.client)


def read_transcript(
    media: Path, transcripts: Sequence[Transcript], language: str, encoding: str | None, job: Job
) -> CorrectedTalk:
    """Return a recording's talk, from the first of its transcripts that is in the spoken language."""
    fitting = [each for each in transcripts if each.language and same_language(each.language, language)]
    fitting += [each for each in transcripts if each.language is None]
    if not fitting:
        message = _(
            "{path} is in {language}, and has no transcript in that language beside it, such as {name}."
        )
        name = f"{media.stem}.{language}.txt"
        raise TalkcueError(message.format(path=media, language=languages.name(language), name=name))
    path = fitting[0].path
    texts = read_sentences(path, language, job, encoding, limits.MAX_CONTEXT_CHARACTERS)
    sentences = [WrittenSentence(text, is_checked=True) for text in texts if not is_label(text)]
    return CorrectedTalk(path, Settings(language, media=str(media.absolute()), speakers="off"), sentences)


def transcripts_of(media: Path) -> list[Transcript]:
    """Return the transcripts beside a recording, plain text first. Raise TalkcueError if there are none."""
    suffixes = (".txt", *subtitle_suffixes())
    try:
        media.stat()
        neighbours = sorted(path for path in media.parent.iterdir() if path.suffix.lower() in suffixes)
    except OSError as error:
        raise unreadable(media, error) from error
    transcripts = []
    for path in sorted(neighbours, key=lambda path: suffixes.index(path.suffix.lower())):
        name, language = languages.split_file_name(path.name)
        if path.stem == media.stem or name == media.stem:
            transcripts.append(Transcript(path, language if name == media.stem else None))
    if not transcripts:
        message = _("{path} has no transcript or subtitles beside it, such as {name}.")
        raise TalkcueError(message.format(path=media, name=f"{media.stem}.en.txt"))
    return transcripts


def is_project(path: Path) -> bool:
    return path.suffix.lower() == storage.SUFFIX


def sources_in(paths: Iterable[Path]) -> list[Path]:
    """Return the projects and recordings that are named, once each. A folder stands for those in it."""
    return list({path_key(source): source for path in paths for source in _sources_at(path)}.values())


def _sources_at(path: Path) -> Iterator[Path]:
    """Yield a file itself, or a folder's projects, or its recordings if it has no projects."""
    if path.is_dir() and (projects := sorted(path.glob(f"*{storage.SUFFIX}"))):
        yield from projects
        return
    if path.suffix.lower() in (".txt", *subtitle_suffixes()):
        message = _("{path} is text: name its recording, and the text is found beside that.")
        raise TalkcueError(message.format(path=path))
    for recording in recordings_in([path]):
        if recording.problem:
            raise TalkcueError(recording.problem)
        yield recording.media
