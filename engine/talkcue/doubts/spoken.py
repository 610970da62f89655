"""The doubts about a talk's spoken words, and the order in which checking them mends most for the time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from talkcue.document.authorship import is_persons_word
from talkcue.document.model import Cue, Document, Origin, Sentence, Word
from talkcue.doubts.mentions import Candidate, Mention, candidates_in, has_capital_of_name, is_familiar
from talkcue.doubts.names import Name, gather_names
from talkcue.doubts.priority import LEAST_PRIORITY, STAKE_WEIGHTS, Stake, doubt, rank, stake_of

MOST_WORDS = 4  # in one run
LEAD_IN_MS = 350
LEAD_OUT_MS = 200
_MARGIN_MS = 120  # for words' times being a little out
_NEGLIGIBLE_DOUBT = LEAST_PRIORITY / max(STAKE_WEIGHTS.values())  # whatever is at stake

# Confidence tells how well a name was heard, but not whether its bearer spells it so. These are the chances
# that a well-heard mention is misspelt all the same.
_MISSPELT_IF_UNFAMILIAR = 0.05
_MISSPELT_IF_VARYING = 0.25
_LEAST_NAME_PRIORITY = _MISSPELT_IF_UNFAMILIAR  # so that every unfamiliar name has a stop


@dataclass(frozen=True, slots=True)
class Doubt:
    """A run of doubtful words, or a name with the mentions that nobody has checked."""

    cue: Cue
    words: tuple[Word, ...]  # that are shown and replayed
    errors: float  # how many wrong words settling it is expected to mend
    priority: float
    stakes: frozenset[Stake] = frozenset()
    name: Name | None = None

    @property
    def places(self) -> list[tuple[Word, ...]]:
        """The words at each place that settling it would mend, starting with those that are shown."""
        others = (
            (each.words for each in self.name.mentions if each is not self.name.lead) if self.name else ()
        )
        return [self.words, *others]

    @property
    def replay_span(self) -> tuple[int, int]:
        return replay_span(self.cue, self.words)


@dataclass(frozen=True, slots=True)
class SentenceDoubts:
    """What can be told from one sentence alone, and so can be kept while others change."""

    runs: tuple[Doubt, ...] = ()
    candidates: tuple[Candidate, ...] = ()

    @classmethod
    def of(cls, sentence: Sentence, language: str) -> "SentenceDoubts":
        candidates = tuple(candidates_in(sentence, language))
        named = {each.mention.words[0].id for each in candidates if each.is_certain and is_open(each.mention)}
        return cls(tuple(_runs(sentence, language, named)), candidates)


def spoken_doubts(document: Document) -> list[Doubt]:
    """Return every doubt about the spoken words, in the order of the review queue."""
    language = document.settings.language
    sentences = [SentenceDoubts.of(sentence, language) for sentence in document.source_sentences.values()]
    names = gather_names([each for sentence in sentences for each in sentence.candidates], language)
    doubts = [run for sentence in sentences for run in sentence.runs]
    doubts += (each for name in names for each in name_doubts(document, name))
    return sorted(doubts, key=lambda each: rank(each.priority, *each.replay_span))


def name_doubts(document: Document, name: Name) -> list[Doubt]:
    """Return the doubt about a name's unchecked mentions, if they are likely enough to be wrong.

    A name whose spelling is beyond doubt can only have been misheard, which says nothing of its other places:
    one "Europe" may be "euro". So each doubtful mention of it is a doubt of its own.
    """
    language = document.settings.language
    unchecked = tuple(filter(is_open, name.mentions))
    if not unchecked:
        return []
    if _is_spelling_in_doubt(name, language):
        parts = [Name(unchecked)]
    else:
        parts = [Name((each,)) for each in unchecked if max(map(doubt, each.words)) >= LEAST_PRIORITY]
    doubts = []
    for part in parts:
        errors = expected_errors(part, language)
        priority, cue = errors * STAKE_WEIGHTS[Stake.NAME], document.cue(part.lead.cue)
        if cue and priority >= _LEAST_NAME_PRIORITY:
            doubts.append(Doubt(cue, part.lead.words, errors, priority, name=part))
    return doubts


def expected_errors(name: Name, language: str) -> float:
    """Return how many of the name's words are likely to be wrong."""
    lead = name.lead
    is_acronym = lead.spelling.removesuffix("s").isupper()
    if name.varies:
        misspelt = _MISSPELT_IF_VARYING
    elif has_capital_of_name(lead, language) and not is_acronym and _is_spelling_in_doubt(name, language):
        misspelt = _MISSPELT_IF_UNFAMILIAR
    else:
        misspelt = 0.0
    heard_wrongly = ([doubt(word) for word in mention.words] for mention in name.mentions)
    return sum(sum(doubts) + misspelt * (1 - max(doubts)) for doubts in heard_wrongly)


def _is_spelling_in_doubt(name: Name, language: str) -> bool:
    return name.varies or not is_familiar(name.lead.spelling, language) or name.has_homophone


def is_open(mention: Mention) -> bool:
    """Return whether the mention is as it was recognised, and nobody has checked it."""
    return all(word.origin is Origin.RECOGNISED and not is_persons_word(word) for word in mention.words)


def doubt_about(cue: Cue, words: Sequence[Word]) -> Doubt:
    """Return the doubt about some words of a cue, however slight it is."""
    stakes = [stake_of(word, cue.language) for word in words]
    priority = sum(_priority(word, stake) for word, stake in zip(words, stakes, strict=True))
    return Doubt(cue, tuple(words), sum(map(doubt, words)), priority, frozenset(filter(None, stakes)))


def replay_span(cue: Cue, words: Sequence[Word]) -> tuple[int, int]:
    """Return the words' time with a little of their neighbours', but no pause.

    One word alone is hard to make out.
    """
    first, last = words[0], words[-1]
    if first.start_ms is None or last.end_ms is None:
        return cue.start_ms, cue.end_ms
    earliest_ms, latest_ms = first.start_ms - LEAD_IN_MS, last.end_ms + LEAD_OUT_MS
    timed = [
        (word.start_ms, word.end_ms)
        for word in (*cue.words, *words)
        if word.start_ms is not None and word.end_ms is not None
    ]
    nearby = [(start, end) for start, end in timed if earliest_ms < end and start < latest_ms]
    start_ms = max(min(start for start, _end in nearby) - _MARGIN_MS, earliest_ms, 0)
    end_ms = min(max(end for _start, end in nearby) + _MARGIN_MS, latest_ms)
    return start_ms, end_ms


def _runs(sentence: Sentence, language: str, named: set[int]) -> Iterator[Doubt]:
    """Yield a doubt for each run of the sentence's doubtful words within one cue, other than the `named`."""
    for cue in sentence.cues:
        run: list[Word] = []
        for word in cue.words:
            is_doubtful = (
                word.sentence == sentence.id and word.id not in named and _is_doubtful(word, language)
            )
            if run and (not is_doubtful or len(run) == MOST_WORDS):
                yield doubt_about(cue, run)
                run = []
            if is_doubtful:
                run.append(word)
        if run:
            yield doubt_about(cue, run)


def _is_doubtful(word: Word, language: str) -> bool:
    return doubt(word) > _NEGLIGIBLE_DOUBT and _priority(word, stake_of(word, language)) >= LEAST_PRIORITY


def _priority(word: Word, stake: Stake | None) -> float:
    return doubt(word) * (STAKE_WEIGHTS[stake] if stake else 1)
