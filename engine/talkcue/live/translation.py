"""Translates for the screen: each clause once it has ended, and until then a draft that only grows.

Of a talk's targets, only those that somebody reads are translated.
"""

import math
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, islice

from talkcue.document.model import Settings, Word, text_of
from talkcue.errors import Cancelled
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.live.audience.mask import Mask
from talkcue.live.audience.screen import Screen
from talkcue.live.audience.transcript import with_spacing
from talkcue.live.backend import LiveBackend
from talkcue.live.events import RetranslationEvent, TranslationEvent
from talkcue.live.faults import FaultReporter, StandingNotices
from talkcue.text.words import words_from
from talkcue.translate.constraints.term_match import changed_terms, find_terms
from talkcue.writing_systems import one_line

LINGER_S = 120  # after a language's last reader has gone, since a phone that sleeps will be back
_POLL_S = 0.1  # for a new reader
_MOST_WAITING_CLAUSES = 3  # older ones would reach the screen too late to be of use
_CLAUSES_IN_VIEW = 5
_NEW_WORDS_PER_DRAFT = 3
_GUESSED_WORDS = 2  # at the end of a draft, which are mostly guesses at how the sentence ends
_LEFT_OUT = "…"

_Work = Callable[[], None]


@dataclass(slots=True)
class _Target:
    """How far one language has come. Clauses are known by their places in the talk."""

    language: str
    next_clause: int = 0
    shown: dict[int, Sequence[Word]] = field(default_factory=dict)  # each clause's translation
    made_from: dict[int, str] = field(default_factory=dict)  # the masked text that each one translates
    corrected: set[int] = field(default_factory=set)  # clauses to translate again
    draft: Sequence[Word] = ()  # as it is on the screen
    drafted_length: int = 0  # source words in the last draft
    wanted_at: float = -math.inf
    is_catching_up: bool = True  # nobody wanted the clauses that are waiting


@dataclass(slots=True)
class _Source:
    """What has been said since the screen was cleared, and its translations."""

    clauses: list[Sequence[Word]] = field(default_factory=list)
    ready_count: int = 0  # of the clauses; the others wait, since a masked phrase may begin in them
    unfinished: Sequence[Word] = ()
    draftable_count: int = 0  # of the unfinished words, for the same reason
    tentative: Sequence[Word] = ()
    is_over: bool = False  # no word will follow
    targets: dict[str, _Target] = field(default_factory=dict)  # the one whose turn is next comes first

    def masked_texts(self, mask: Mask, start: int, end: int) -> list[str]:
        """Return what to translate for these clauses. Unmasked, a listed word would show in translation.

        The unfinished words count as the last clause. Words that may begin a masked phrase are left out.
        """
        first, last = max(start - mask.reach_in_words, 0), end + mask.reach_in_words
        clauses = [*self.clauses[first:last], self.unfinished][: last - first]
        words = with_spacing([word for clause in clauses for word in clause])
        may_go_on = last > len(self.clauses) and not self.is_over
        shown = iter(mask.shown_words(words) if may_go_on else mask.mask_words(words))
        texts = [one_line("".join(islice(shown, len(clause))).strip()) for clause in clauses]
        return texts[start - first : end - first]


class LiveTranslator:
    """Translates on a thread of its own, and shows and reports each result.

    Clauses go before drafts, and the languages take turns. `wanted` says which are being read.
    """

    def __init__(
        self,
        backend: LiveBackend,
        screen: Screen,
        job: Job,
        report: Callable[[TranslationEvent | RetranslationEvent], None],
        wanted: Callable[[], Collection[str]],
    ) -> None:
        self._backend = backend
        self._screen = screen
        self._job = job
        self._report = report
        self._wanted = wanted
        self._faults = FaultReporter(
            _("Translation was interrupted by a fault ({cause}), and carries on."), job
        )
        self._lateness = StandingNotices(job)  # which a pause ends too
        self._changed = threading.Condition()  # guards all that follows
        self._settings = Settings()
        self._source = _Source()
        self._mask = screen.mask  # which the translations on the screen have been checked against
        self._unloaded: list[Settings] = []  # each with one target
        self._is_closing = False
        self._thread = threading.Thread(target=self._run, name="translation", daemon=True)
        self._thread.start()

    @property
    def is_ready(self) -> bool:
        """Whether the models that `prepare` asked for are loaded, or have failed to load."""
        return not self._unloaded

    def prepare(self, settings: Settings) -> None:
        """Start loading the model of every target, so that no reader waits for one."""
        self._faults.withdraw()
        with self._changed:
            self._unloaded += [replace(settings, targets=(language,)) for language in settings.targets]
            self._changed.notify()

    def languages(self) -> list[str]:
        """Return the languages that are being translated."""
        with self._changed:
            return [target.language for target in self._targets_being_read()]

    def request(
        self,
        settings: Settings,
        clauses: Sequence[Sequence[Word]],
        unfinished: Sequence[Word],
        *,
        tentative: Sequence[Word] = (),
        is_last: bool = False,
    ) -> None:
        """Ask for a translation of the clauses, and a draft of the unfinished one. Return at once.

        The `tentative` words that follow may complete a masked phrase. `is_last` says that the talk is over.
        """
        with self._changed:
            self._settings, source = settings, self._source
            for language in settings.targets:
                source.targets.setdefault(language, _Target(language))
            first_new = len(source.clauses)
            source.clauses += clauses
            source.unfinished, source.tentative, source.is_over = tuple(unfinished), tentative, is_last
            self._release_settled(source)
            self._find_outdated(source, first_new, first_new)  # a corrected word may have been left waiting
            self._changed.notify()

    def correct(self, corrected: Callable[[Sequence[Word]], Sequence[Word]]) -> None:
        """Translate again each clause that `corrected` changes, in the place of what the screen has."""
        with self._changed:
            source = self._source
            places = []
            for place, clause in enumerate([*source.clauses, source.unfinished]):
                if list(words := corrected(clause)) != list(clause):
                    places.append(place)
                    if place < len(source.clauses):
                        source.clauses[place] = words
                    else:
                        source.unfinished = words
            if places:
                self._release_settled(source)
                self._find_outdated(source, places[0], places[-1] + 1)
                if places[-1] + self._screen.mask.reach_in_words >= len(source.clauses):
                    self._drop_drafts(source)
            self._changed.notify()

    def change_terms(self, settings: Settings) -> None:
        """Take the settings' glossary, and translate again each clause with a term that has changed."""
        with self._changed:
            before, self._settings = self._settings, settings
            for language, target in self._source.targets.items():
                if terms := changed_terms(before.renderings, settings.renderings, language):
                    for place, text in target.made_from.items():
                        if find_terms(text, terms, settings.language, language):
                            target.corrected.add(place)
            self._changed.notify()

    def clear(self) -> None:
        """Show nothing of what has been asked for so far."""
        with self._changed:
            before = self._source.targets.values()
            self._source = _Source(
                targets={each.language: _Target(each.language, wanted_at=each.wanted_at) for each in before}
            )

    def close(self) -> None:
        """Wait for the clauses that have been asked for, and end the thread."""
        with self._changed:
            self._is_closing = True
            self._changed.notify()
        self._thread.join()

    def _release_settled(self, source: _Source) -> None:
        """Let the words be translated that can no longer turn out to begin a masked phrase."""
        waiting = source.clauses[source.ready_count :]
        committed = [*(word for clause in waiting for word in clause), *source.unfinished]
        settled = len(committed)
        if not source.is_over:
            words = with_spacing([*committed, *source.tentative])
            settled = min(self._screen.mask.settled_word_count(words, committed=len(committed)), settled)
        source.ready_count += sum(end <= settled for end in accumulate(map(len, waiting)))
        source.draftable_count = max(settled - sum(map(len, waiting)), 0)

    def _find_outdated(self, source: _Source, start: int, end: int) -> None:
        """Have clauses in and near this range translated again if their masked text has changed.

        A translation of words that are now masked goes at once, since the new one takes a while.
        """
        mask = self._screen.mask
        start, end = max(start - mask.reach_in_words, 0), end + mask.reach_in_words
        for place, text in enumerate(source.masked_texts(mask, start, end), start):
            for target in source.targets.values():
                before = target.made_from.get(place, text)
                if text != before:
                    target.corrected.add(place)
                if text.count("*") > before.count("*"):
                    self._replace(target, place, words_from(_LEFT_OUT, target.language))

    def _replace(self, target: _Target, place: int, words: Sequence[Word]) -> bool:
        is_shown = self._screen.revise(target.language, [word.id for word in target.shown[place]], words)
        if is_shown:
            target.shown[place] = words
        return is_shown

    def _drop_drafts(self, source: _Source) -> None:
        for target in source.targets.values():
            target.draft, target.drafted_length = (), 0
            self._screen.show(target.language, committed=(), tentative=())

    def _follow_mask(self, source: _Source) -> None:
        """If the operator has changed the mask, bring what has been translated into line with it."""
        if self._mask is not self._screen.mask:
            self._mask = self._screen.mask
            self._release_settled(source)
            self._find_outdated(source, 0, len(source.clauses))
            self._drop_drafts(source)

    def _targets_being_read(self) -> list[_Target]:
        now, wanted, read = time.monotonic(), self._wanted(), []
        for target in self._source.targets.values():
            if target.language in wanted:
                target.wanted_at = now
            if target.language in self._settings.targets and now - target.wanted_at <= LINGER_S:
                read.append(target)
            else:
                target.is_catching_up = True
        return read

    # On the translating thread

    def _run(self) -> None:
        try:
            while work := self._wait_for_work():
                with self._faults.catching():
                    work()
        except Cancelled:
            return

    def _wait_for_work(self) -> _Work | None:
        """Return the most urgent work. Return None once this is closing and no clause is left."""
        with self._changed:
            while not (work := self._next_work()) and not self._is_closing:
                self._changed.wait(_POLL_S)
            return work

    def _next_work(self) -> _Work | None:
        self._lateness.withdraw_gone()
        if self._unloaded:
            return self._load_model
        source, targets = self._source, self._targets_being_read()
        self._follow_mask(source)
        for work_for in (
            self._recent_correction_for,
            self._clause_for,
            self._correction_for,
            self._draft_for,
        ):
            for target in targets:
                if work := work_for(source, target):
                    source.targets[target.language] = source.targets.pop(target.language)
                    return work
        return None

    def _recent_correction_for(self, source: _Source, target: _Target) -> _Work | None:
        """Only these go before new clauses, since one term can outdate hundreds that have scrolled away."""
        is_recent = max(target.corrected, default=-math.inf) >= target.next_clause - _CLAUSES_IN_VIEW
        return self._correction_for(source, target) if is_recent else None

    def _correction_for(self, source: _Source, target: _Target) -> _Work | None:
        if not target.corrected:
            return None
        place = max(target.corrected)
        target.corrected.remove(place)
        return partial(self._translate_again, source, target, place)

    def _clause_for(self, source: _Source, target: _Target) -> _Work | None:
        if target.next_clause == source.ready_count:
            target.is_catching_up = False
            return None
        place = max(target.next_clause, source.ready_count - _MOST_WAITING_CLAUSES)
        leaves_out = place > target.next_clause
        if leaves_out and not target.is_catching_up:
            self._lateness.tell(_("Translation cannot keep up, so the screen leaves some of it out."))
        target.next_clause, target.is_catching_up = place + 1, False
        target.draft, target.drafted_length = (), 0  # even if the clause fails, the next draft starts afresh
        return partial(self._translate_clause, source, target, place, leaves_out)

    def _draft_for(self, source: _Source, target: _Target) -> _Work | None:
        words, place = source.unfinished[: source.draftable_count], len(source.clauses)
        if self._is_closing or len(words) < target.drafted_length + _NEW_WORDS_PER_DRAFT:
            return None
        target.drafted_length = len(words)
        [text] = source.masked_texts(self._mask, place, place + 1)
        return partial(self._extend_draft, source, target, words, text[: len(text_of(words))])

    def _load_model(self) -> None:
        try:
            self._backend.translate(self._job, self._unloaded[0], "", None)
        finally:
            with self._changed:
                del self._unloaded[0]

    def _translate_clause(self, source: _Source, target: _Target, place: int, leaves_out: bool) -> None:
        with self._translation_of(source, target, place) as (clause, words):
            if source is not self._source:
                return
            mark = words_from(_LEFT_OUT, target.language) if leaves_out else ()
            self._screen.show(target.language, committed=[*mark, *words], tentative=())
            target.shown[place] = words
        if clause:
            self._report(_event(target.language, words, clause, is_final=True))

    def _translate_again(self, source: _Source, target: _Target, place: int) -> None:
        with self._translation_of(source, target, place) as (clause, words):
            if not self._replace(target, place, words):
                return
        if clause:
            self._report(RetranslationEvent(_event(target.language, words, clause, is_final=True)))

    @contextmanager
    def _translation_of(
        self, source: _Source, target: _Target, place: int
    ) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
        """Give a clause and its translation, under the lock. Start again if its text or the terms change."""
        text: str | None = None
        renderings = self._settings.renderings
        words: Sequence[Word] = ()
        while True:
            with self._changed:
                clause = source.clauses[place]
                [latest] = source.masked_texts(self._screen.mask, place, place + 1)
                if latest == text and renderings == self._settings.renderings:
                    target.made_from[place] = text
                    yield clause, words_from(_LEFT_OUT, target.language) if clause and not text else words
                    return
                text, renderings = latest, self._settings.renderings
            words = self._translate(target.language, clause, text, None)

    def _extend_draft(self, source: _Source, target: _Target, spoken: Sequence[Word], text: str) -> None:
        shown = target.draft
        words = self._translate(target.language, spoken, text, text_of(shown))[:-_GUESSED_WORDS]
        # Given an unfinished sentence, a model may invent an ending. So a draft is no longer than its source.
        length = sum(end <= len(text) for end in accumulate(len(word.text) + 1 for word in words))
        with self._changed:
            is_corrected = not target.drafted_length or self._mask is not self._screen.mask
            if source is not self._source or is_corrected or length <= len(shown):
                return
            target.draft = draft = (*shown, *words[len(shown) : length])
            self._screen.show(target.language, committed=(), tentative=draft)
        self._report(_event(target.language, draft, spoken, is_final=False))

    def _translate(self, language: str, spoken: Sequence[Word], text: str, start: str | None) -> list[Word]:
        """Translate `text`, which is the spoken words masked. It starts a new line if they do."""
        settings = replace(self._settings, targets=(language,))
        translation = self._backend.translate(self._job, settings, text, start) if text else ""
        words = list(words_from(translation, language))
        if words and spoken and spoken[0].spacing == "\n":
            words[0] = replace(words[0], spacing="\n")
        return words


def _event(
    language: str, words: Sequence[Word], spoken: Sequence[Word], *, is_final: bool
) -> TranslationEvent:
    first, last = spoken[0], spoken[-1]
    return TranslationEvent(
        language, text_of(words), is_final, last.end_ms or 0, first.start_ms or 0, first.spacing == "\n"
    )
