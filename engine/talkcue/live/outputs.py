"""Writes one talk's files: its recording, its subtitles as they come, and in the end its project."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from talkcue import languages
from talkcue.capture.wav_writer import WavWriter
from talkcue.document import storage
from talkcue.document.autosave import Autosave
from talkcue.document.model import Cue, Document, Item, Recognised, Settings, Word
from talkcue.document.patch import Patch
from talkcue.editing.translation.status import is_stale
from talkcue.glossary.model import Glossary
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.live.backend import LiveBackend
from talkcue.live.correcting.correction import Correction
from talkcue.live.correcting.project import WaitingCorrections
from talkcue.live.events import FinishedEvent, TranslationEvent
from talkcue.live.faults import FaultReporter
from talkcue.live.subtitle_file import SubtitleFile, project_of
from talkcue.text.time_sharing import share_time_by_length
from talkcue.text.words import words_from
from talkcue.translate.constraints.glossary_change import change_glossary

_TRANSLATION_REST_S = 30  # after it has failed, so that slow failures cannot pile up
# How many passages are translated at once. The screen's translations may have to wait for them.
_PASSAGES_IN_TALK = 2
_PASSAGES_AFTER_TALK = 8


class TalkOutputs:
    """The files that are named after the recording at `path`. With no `settings`, that is the only one.

    One thread calls `translate` and `finish`, which are slow, and another the rest. Both go through `faults`.
    """

    def __init__(
        self, path: Path, rate: int, settings: Settings | None, job: Job, made_from: Path | None = None
    ) -> None:
        self.recording = WavWriter(path, rate, made_from)
        self.settings = settings
        self.faults = FaultReporter(
            _("Saving the subtitles was interrupted by a fault ({cause}), and carries on."),
            job,
            _TRANSLATION_REST_S,
        )
        self._job = job
        self._project_path = path.with_suffix(storage.SUFFIX)
        self._autosave = Autosave(job.notice) if settings else None
        settings = replace(settings or Settings(), media=str(path.absolute()))
        self._lock = threading.Lock()  # guards all that follows
        self._document = Document.of(settings)
        self._files = {code: SubtitleFile(path, settings, code) for code in self._document.languages}
        # For each target, the ids of the cues that it lacks, in passages of whole sentences.
        self._untranslated = {code: deque[list[int]]() for code in settings.targets}
        self._outdated: dict[str, list[list[int]]] = {code: [] for code in settings.targets}  # the same
        self._passage_of: dict[int, list[int]] = {}  # by the id of each of its sentences
        self._corrections = WaitingCorrections()
        self._has_late_sentence = False
        self._translation_resumes_at = dict.fromkeys(settings.targets, 0.0)

    @property
    def awaits_words(self) -> bool:
        """Whether a correction is waiting for the project to reach its place."""
        return bool(self._corrections)

    def add(self, items: Sequence[Item], reached: Recognised) -> None:
        """Put cues and gaps in the project, and the cues in the subtitle file."""
        with self._changing():
            self._put_in_project([*items, reached])
            if cues := [item for item in items if isinstance(item, Cue)]:
                passage = [cue.id for cue in cues]
                self._passage_of |= {word.sentence: passage for cue in cues for word in cue.words}
                for passages in self._untranslated.values():
                    passages.append(passage)
                settings = self._document.settings
                self._files[settings.language].add_final(project_of(cues, settings))
            self._edit(self._corrections.take_due(self._document))

    def correct(self, corrections: Sequence[Correction]) -> None:
        """Make the corrections in the files, and in the project as soon as it has their words."""

        def corrected(words: Sequence[Word]) -> Sequence[Word]:
            for correction in corrections:
                words = correction.applied_to(words)
            return words

        with self._changing():
            self._corrections.add(corrections)
            self._files[self._document.settings.language].revise_provisional(corrected)
            self._edit(self._corrections.take_due(self._document))

    def set_glossary(self, glossary: Glossary) -> None:
        """Give the project the glossary. Sentences whose terms it translates otherwise become due again."""
        with self._changing():
            self._edit(change_glossary(self._document, glossary))

    def add_committed(self, words: Sequence[Word]) -> None:
        """Keep the screen's words in the subtitle file until the project has cues for them."""
        with self._lock:
            self._files[self._document.settings.language].add_provisional(words)

    def add_translated(self, clause: TranslationEvent) -> None:
        """Do the same for a clause that was translated for the screen."""
        with self._lock:
            if file := self._files.get(clause.language):
                file.add_provisional(_timed_words(clause))

    def replace_translated(self, clause: TranslationEvent) -> None:
        """Put a clause's new translation in place of the old, if that is still provisional."""

        def revised(words: Sequence[Word]) -> Sequence[Word]:
            before = [word for word in words if (word.start_ms or 0) < clause.start_ms]
            after = [word for word in words if (word.start_ms or 0) >= clause.end_ms]
            has_clause = len(before) + len(after) < len(words)
            return [*before, *_timed_words(clause), *after] if has_clause else words

        with self._lock:
            if file := self._files.get(clause.language):
                file.revise_provisional(revised)

    def translate(self, being_read: Sequence[str], backend: LiveBackend) -> None:
        """Translate the next cues into these languages. One that lacks many catches up little by little.

        So does the unread one that is furthest behind, so that little is left for the end of the talk.
        """
        now = time.monotonic()
        due = [code for code, at in self._translation_resumes_at.items() if now >= at and self._has_due(code)]
        unread = [language for language in due if language not in being_read]
        unread.sort(key=lambda language: len(self._untranslated[language]))
        for language in [*being_read, *unread[-1:]]:
            if language in due:
                self._try_to_translate(language, _PASSAGES_IN_TALK, backend)

    def finish(self, backend: LiveBackend) -> FinishedEvent:
        """Close the recording, complete the translations and save the project. Return which files exist."""
        has_recording = self.faults.run(self.recording.close)
        needs_project = has_recording and self.settings is not None
        if needs_project:
            self.faults.run(self._end_recognition)
            self._complete_subtitles(backend)
        has_project = needs_project and self.faults.run(self._save_project)
        if self._autosave:
            if has_project or not needs_project:  # otherwise it is the only copy
                self._autosave.clear()
            self._autosave.close()
        return FinishedEvent(
            self.recording.path if has_recording else None, self._project_path if has_project else None
        )

    def _complete_subtitles(self, backend: LiveBackend) -> None:
        """Translate what is left. After a failure, the editor translates whatever is missing."""
        for language, file in self._files.items():
            notice = _("Translating the rest of the talk into {language}.")
            notice = notice.format(language=languages.name(language))
            if len(self._untranslated.get(language, ())) > _PASSAGES_AFTER_TALK:
                self._job.notice(notice)
            while self._has_due(language) and self._try_to_translate(language, _PASSAGES_AFTER_TALK, backend):
                pass
            self._job.withdraw(notice)
            if not self._untranslated.get(language):
                with self._lock:
                    if self._has_late_sentence:  # which may have been written before earlier ones
                        self.faults.run(partial(file.rewrite, self._document))
                    self.faults.run(file.finish)

    def _has_due(self, language: str) -> bool:
        return bool(self._untranslated.get(language) or self._outdated.get(language))

    def _try_to_translate(self, language: str, most_passages: int, backend: LiveBackend) -> bool:
        has_worked = self.faults.run(partial(self._translate_due, language, most_passages, backend))
        if not has_worked:
            self._translation_resumes_at[language] = time.monotonic() + _TRANSLATION_REST_S
        return has_worked

    def _translate_due(self, language: str, most_passages: int, backend: LiveBackend) -> None:
        for passage in self._outdated[language][-_PASSAGES_AFTER_TALK:]:
            self._translate_again(language, passage, backend)
        if self._untranslated[language]:
            self._translate(language, most_passages, backend)

    def _translate_again(self, language: str, passage: list[int], backend: LiveBackend) -> None:
        """Replace a passage's translation. No person has touched it, since only the source is corrected."""
        with self._lock:
            part = self._part_of([passage], language)
        patch = backend.translate_cues(self._job, part)
        with self._changing():
            if self._part_of([passage], language) != part:
                return
            self._outdated[language].remove(passage)
            document = self._document
            sentences = [key for key, each in self._passage_of.items() if each is passage]
            translated = filter(None, map(document.sentences(language).get, sentences))
            records = filter(None, (document.translation(language, key) for key in sentences))
            old: list[Item] = [*(cue for sentence in translated for cue in sentence.cues), *records]
            self._edit(Patch.of(document, _made_by(patch), old))

    def _translate(self, language: str, most_passages: int, backend: LiveBackend) -> None:
        with self._lock:
            passages = list(islice(self._untranslated[language], most_passages))
            part = self._part_of(passages, language)
        patch = backend.translate_cues(self._job, part)
        with self._changing():
            if self._part_of(passages, language) != part:  # corrected meanwhile, so it stays in the queue
                return
            for _passage in passages:
                self._untranslated[language].popleft()
            self._put_in_project(_made_by(patch))
            self._files[language].add_final(patch.applied_to(part))

    def _part_of(self, passages: Iterable[list[int]], language: str) -> Document:
        """Return a project of only these passages, to be translated into the language."""
        cues = filter(None, (self._document.cue(cue_id) for passage in passages for cue_id in passage))
        return project_of(list(cues), replace(self._document.settings, targets=(language,)))

    def _end_recognition(self) -> None:
        with self._changing():
            duration_ms = self.recording.duration_ms
            self._put_in_project([replace(self._document.recognised, until_ms=duration_ms, finished=True)])
            self._edit(self._corrections.take_due(self._document))

    def _save_project(self) -> None:
        with self._lock:
            storage.save(self._document, self._project_path)

    def _edit(self, patch: Patch) -> None:
        """Change what the project has already. Note which translations that outdates, and mend the files."""
        if not patch:
            return
        changed = (change.after or change.before for change in patch.changes)
        cues = [item for item in changed if isinstance(item, Cue)]
        document = patch.applied_to(self._document)
        document = Patch.of(document, remove=(cue for cue in cues if not cue.words)).applied_to(document)
        self._document = document
        for key in {word.sentence for cue in cues for word in cue.words} - self._passage_of.keys():
            self._add_late_sentence(key)
        for record in document.translations():
            passage, outdated = self._passage_of.get(record.sentence), self._outdated[record.language]
            if passage and is_stale(document, record.language, record.sentence) and passage not in outdated:
                outdated.append(passage)
        for language in {cue.language for cue in cues}:
            self._files[language].rewrite(document)

    def _add_late_sentence(self, key: int) -> None:
        """Have a sentence translated that a correction has put among the earlier ones."""
        if sentence := self._document.source_sentences.get(key):
            self._has_late_sentence = True
            self._passage_of[key] = passage = [cue.id for cue in sentence.cues]
            for passages in self._outdated.values():
                passages.append(passage)

    def _put_in_project(self, items: Iterable[Item]) -> None:
        self._document = Patch.of(self._document, items).applied_to(self._document)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Hold the lock, and afterwards autosave the project, even if a subtitle file has failed."""
        with self._lock:
            try:
                yield
            finally:
                if self._autosave:
                    shown = self._files[self._document.settings.language].provisional_words
                    self._autosave.changed(
                        self._corrections.made_in(self._document, shown), self._project_path
                    )


def _made_by(patch: Patch) -> list[Item]:
    """Return the cues and records that a translation of part of the project has made."""
    made = (change.after for change in patch.changes)
    return [item for item in made if item and not isinstance(item, Settings)]


def _timed_words(clause: TranslationEvent) -> list[Word]:
    words = words_from(clause.text, clause.language)
    spans = share_time_by_length(clause.start_ms, clause.end_ms, words)
    return [
        replace(word, start_ms=start_ms, end_ms=end_ms)
        for word, (start_ms, end_ms) in zip(words, spans, strict=True)
    ]
