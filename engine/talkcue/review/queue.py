"""The review queue: every stop in a document, in the order in which a person should visit them."""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import is_, itemgetter

from talkcue.document.model import Document, GapKind, Sentence, visible_words
from talkcue.doubts.mentions import Candidate
from talkcue.doubts.names import Name, gather_names
from talkcue.doubts.priority import Rank, doubt, rank
from talkcue.doubts.spoken import SentenceDoubts, name_doubts
from talkcue.review.sound_stops import sound_stop
from talkcue.review.speaker_stops import speaker_stop
from talkcue.review.stops import ReviewStop, StopReason, doubt_stop, gap_stop, rule_stop, translation_stops
from talkcue.subtitles.rules import Rules

_SUBJECTS_A_STEP = 25
_READING_MS = 1500  # in place of the replay, at a stop that is judged by eye


@dataclass(frozen=True, slots=True)
class _Findings:
    """What one subject adds to the queue. A subject is a sentence, a name, a gap, a translation or a cue."""

    stops: tuple[ReviewStop, ...] = ()
    expected_errors: float = 0.0
    words: int = 0
    checked_words: int = 0
    candidates: tuple[Candidate, ...] = ()


# A subject's key, the objects that its findings depend on, and the function that gives those findings.
_Subject = tuple[Hashable, tuple[object, ...], Callable[[], _Findings]]
_Cache = dict[Hashable, tuple[tuple[object, ...], _Findings]]


class ReviewQueue:
    """A document's stops, most important first. It follows the document, and looks only at what changes."""

    def __init__(self) -> None:
        self.stops: list[ReviewStop] = []
        self.names: list[Name] = []  # checked or not
        self.expected_errors = 0.0  # among the recognised words that nobody has checked
        self.checked_share = 0.0  # of the source's words
        self._rules: Mapping[str, Rules] = {}  # the same objects for as long as they are equal
        self._cache: _Cache = {}

    @classmethod
    def of(cls, document: Document, rules: Mapping[str, Rules]) -> "ReviewQueue":
        """Return the document's queue, given the rules for each of its languages."""
        queue = cls()
        for _ in queue.update_in_steps(document, rules):
            pass
        return queue

    def update_in_steps(self, document: Document, rules: Mapping[str, Rules]) -> Iterator[None]:
        """Catch up with `document`, yielding every millisecond or so for a caller that has a window."""
        self._rules = {
            code: own if self._rules.get(code) != own else self._rules[code] for code, own in rules.items()
        }
        current: _Cache = {}
        findings = yield from self._examine_all(_subjects(document, self._rules), current)
        candidates = [candidate for each in findings for candidate in each.candidates]
        names = gather_names(candidates, document.settings.language)
        yield
        findings += yield from self._examine_all(_name_subjects(document, names), current)
        stops = in_visiting_order(stop for each in findings for stop in each.stops)
        yield
        words = sum(each.words for each in findings)
        self.stops, self.names, self._cache = stops, names, current
        self.expected_errors = sum(each.expected_errors for each in findings)
        self.checked_share = sum(each.checked_words for each in findings) / words if words else 0.0

    @property
    def errors_beyond_worthwhile(self) -> float:
        """How many wrong words are likely to remain once the worthwhile stops are settled."""
        return max(self.expected_errors - sum(stop.errors for stop in self.stops if stop.is_worthwhile), 0.0)

    def _examine_all(
        self, subjects: Iterable[_Subject], current: _Cache
    ) -> Generator[None, None, list[_Findings]]:
        """Return the subjects' findings, from the cache where they depend on the very same objects.

        They also go into `current`, which so holds nothing about subjects that are gone.
        """
        findings = []
        for count, (key, inputs, examine) in enumerate(subjects, 1):
            cached = self._cache.get(key)
            if cached is None or len(cached[0]) != len(inputs) or not all(map(is_, cached[0], inputs)):
                cached = self._cache[key] = inputs, examine()
            current[key] = cached
            findings.append(cached[1])
            if count % _SUBJECTS_A_STEP == 0:
                yield
        yield
        return findings


def in_visiting_order(stops: Iterable[ReviewStop]) -> list[ReviewStop]:
    """Order the stops by what they mend for their time.

    A translation waits for its source's words on the same side of the line, since those may settle it.
    """
    ranked = [(_rank(stop), stop) for stop in stops]
    ranked.sort(key=itemgetter(0))
    last_of_source = {
        (stop.sentence, stop.is_worthwhile): own for own, stop in ranked if stop.is_about_spoken_words
    }

    def place(own: Rank, stop: ReviewStop) -> tuple[Rank, bool]:
        if not stop.is_about_translation:
            return own, False
        return max(own, last_of_source.get((stop.sentence, stop.is_worthwhile), own)), True

    ranked.sort(key=lambda pair: place(*pair))  # few stops move, so this takes about one pass
    return [stop for _own, stop in ranked]


def without_repeats(stops: Sequence[ReviewStop]) -> list[ReviewStop]:
    """Leave out each translation's stop that only asks about spoken words which an earlier stop shows."""
    shown: set[int] = set()
    kept = []
    for stop in stops:
        if stop.is_about_spoken_words:
            shown.update(stop.words)
        if not stop.disputed or any(map(shown.isdisjoint, stop.disputed)):
            kept.append(stop)
    return kept


def _rank(stop: ReviewStop) -> Rank:
    """Nobody waits for the replay of a breach or a translation, so equal ones come in the talk's order."""
    is_read = stop.is_about_translation or stop.reason is StopReason.RULE
    return rank(stop.priority, stop.start_ms, stop.start_ms + _READING_MS if is_read else stop.end_ms)


def _subjects(document: Document, rules: Mapping[str, Rules]) -> Iterator[_Subject]:
    spoken, sources = document.settings.language, document.source_sentences
    for sentence in sources.values():
        yield sentence.id, (sentence, spoken), partial(_examine_sentence, sentence, spoken)
    for gap in document.gaps:
        if gap.reviewed:
            continue
        if gap.kind is GapKind.SOUND:
            cues = document.cues_between(spoken, gap.start_ms, gap.end_ms)
            examine = partial(_examine, sound_stop, document, gap, rules[spoken])
            yield ("gap", gap.id), (gap, document.settings, rules[spoken], *cues), examine
        else:
            yield ("gap", gap.id), (gap,), partial(_examine, gap_stop, gap, spoken)
    for language in document.settings.targets:
        translated = document.sentences(language)
        for sentence_id in {**sources, **translated}:  # in order of time, which breaks ties between stops
            if record := document.translation(language, sentence_id):
                inputs = (record, sources.get(sentence_id), translated.get(sentence_id))
                examine = partial(_examine_translation, document, language, sentence_id)
                yield (language, sentence_id), inputs, examine
    for language in document.languages:
        cues, own_rules = document.cues(language), rules[language]
        for cue, next_cue in zip(cues, (*cues[1:], None), strict=False):
            examine = partial(_examine, rule_stop, cue, next_cue, own_rules)
            yield ("cue", cue.id), (cue, next_cue, own_rules), examine


def _name_subjects(document: Document, names: Iterable[Name]) -> Iterator[_Subject]:
    for name in names:
        words = [word for mention in name.mentions for word in mention.words]
        inputs = (*words, *(document.cue(mention.cue) for mention in name.mentions))
        yield ("name", words[0].id), inputs, partial(_examine_name, document, name)


def _examine_name(document: Document, name: Name) -> _Findings:
    """The doubt about each word is counted with its sentence, so a name adds only that about its spelling."""
    doubts = name_doubts(document, name)
    misspelt = sum(each.errors - sum(map(doubt, chain(*each.places))) for each in doubts)
    return _Findings(tuple(map(doubt_stop, doubts)), misspelt)


def _examine(find_stop: Callable[..., ReviewStop | None], *arguments: object) -> _Findings:
    stop = find_stop(*arguments)
    return _Findings((stop,) if stop else ())


def _examine_translation(document: Document, language: str, sentence: int) -> _Findings:
    return _Findings(tuple(translation_stops(document, language, sentence)))


def _examine_sentence(sentence: Sentence, language: str) -> _Findings:
    words = visible_words(sentence.words)
    doubts = SentenceDoubts.of(sentence, language)
    return _Findings(
        stops=tuple(filter(None, (*map(doubt_stop, doubts.runs), speaker_stop(sentence)))),
        candidates=doubts.candidates,
        expected_errors=sum(map(doubt, words)),
        words=len(words),
        checked_words=sum(word.reviewed for word in words),
    )
