"""From a token lattice to a word confusion network and its consensus (after Mangu, Brill and Stolcke 2000).

The best path is the pivot. Every other path runs through some of the pivot's words and makes detours
around the rest, so one forward pass sums the probability of each word and of each detour. A detour's
words are then set against the pivot's by overlap in time, which also pairs phrases of different length.
Where a rival is likelier than the pivot's word, it takes its place and the count is made again.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from talkcue.search.beam import NO_TOKEN
from talkcue.search.lattice import Lattice

_NOT_SPELLING = re.compile(r"^[^\w$€£]+|[^\w%$€£]+$|(?<!\d)[-.,](?!\d)")
_NEAR_FRAMES = 4  # how far apart two starts of the same word may lie
_LEAST = 2e-5  # paths less probable than this are not followed


@lru_cache(maxsize=2**15)
def spelling(text: str) -> str:
    """What is left of a word without its case and punctuation."""
    return _NOT_SPELLING.sub("", text.casefold())


class Token(NamedTuple):
    text: str  # begins with a space if it begins a word
    frame: int
    duration: int
    score: float
    entropy: float


class Said(NamedTuple):
    """A word on one path."""

    text: str
    tokens: tuple[Token, ...]

    @property
    def spoken(self) -> tuple[Token, ...]:
        """The tokens that are not punctuation."""
        return tuple(token for token in self.tokens if spelling(token.text)) or self.tokens

    @property
    def start(self) -> int:
        return self.tokens[0].frame

    @property
    def end(self) -> int:
        last = self.spoken[-1]
        return last.frame + max(last.duration, 1)


@dataclass(slots=True)
class Rival:
    """Another reading of `span` words, starting at the slot that holds it."""

    span: int
    words: tuple[Said, ...]
    probability: float = 0.0


@dataclass(slots=True)
class Slot:
    word: Said
    forms: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))  # by case and marks
    rivals: dict[tuple[int, tuple[str, ...]], Rival] = field(default_factory=dict)
    displaced: float = 0.0  # of its probability, on paths that insert words beside it

    @property
    def probability(self) -> float:
        return sum(self.forms.values())


def confusion_network(lattice: Lattice, pieces: Sequence[str], scale: float) -> list[Slot]:
    """The consensus words. Graph weights help to choose them, but are no part of their probabilities."""
    pivot = _words_on([_token(lattice.arcs[i].item(), pieces) for i in lattice.best_path()])
    slots = _count(lattice, pieces, pivot, scale, 1.0)
    consensus = list(_consensus(slots))
    if consensus != pivot or lattice.arcs["graph"].any():
        return _count(lattice, pieces, consensus, scale, 0.0)
    return slots


def _token(
    arc: tuple[int, int, int, int, int, int, float, float, float, float], pieces: Sequence[str]
) -> Token:
    _, _, _, token, frame, duration, _, score, entropy, _ = arc
    return Token("" if token == NO_TOKEN else pieces[token], frame, duration, score, entropy)


def _words_on(tokens: Sequence[Token]) -> list[Said]:
    words = [Said("", ())]
    for token in (token for token in tokens if token.text):
        if token.text[0] == " " and spelling(words[-1].text):
            words.append(Said("", ()))
        words[-1] = Said((words[-1].text + token.text).lstrip(), (*words[-1].tokens, token))
    return [word for word in words if spelling(word.text)]


def _consensus(slots: Sequence[Slot]) -> Iterator[Said]:
    at = 0
    while at < len(slots):
        best = max(slots[at].rivals.values(), key=lambda rival: rival.probability, default=None)
        if best and all(best.probability > s.probability - s.displaced for s in slots[at : at + best.span]):
            yield from best.words
            at += best.span
        else:
            yield slots[at].word
            at += 1


def _count(
    lattice: Lattice, pieces: Sequence[str], pivot: Sequence[Said], scale: float, graph_scale: float
) -> list[Slot]:
    slots = [Slot(word) for word in pivot]
    places = defaultdict(list)
    for place, word in enumerate(pivot):
        places[spelling(word.text)].append((place, word.start))
    # A path is known by the last pivot word that it met, the spellings since, and its unfinished word.
    # Its value is its probability, then the probability, words and tokens of its likeliest member.
    Path = tuple[int, tuple[str, ...], str]
    Value = tuple[float, float, tuple[Said, ...], tuple[Token, ...]]
    paths: defaultdict[int, dict[Path, Value]] = defaultdict(dict)
    paths[0][-1, (), ""] = (1.0, 1.0, (), ())
    detours: dict[tuple[int, int, tuple[str, ...]], Rival] = {}

    def rejoin(met: int, place: int, since: tuple[str, ...], words: tuple[Said, ...], mass: float) -> None:
        if since or place > met + 1:
            detours.setdefault((met, place, since), Rival(place - met - 1, words)).probability += mass

    def end_word(
        path: Path, words: tuple[Said, ...], tokens: tuple[Token, ...], mass: float
    ) -> tuple[int, tuple[str, ...], tuple[Said, ...]]:
        met, since, text = path
        key = spelling(text)
        for place, start in places.get(key, ()):
            if place > met and abs(start - tokens[0].frame) <= _NEAR_FRAMES:
                slots[place].forms[text] += mass
                rejoin(met, place, since, words, mass)
                return place, (), ()
        return met, (*since, key), (*words, Said(text, tokens))

    onward, through = lattice.chances(scale, graph_scale)
    likely = np.flatnonzero(through >= _LEAST)
    for arc, chance in zip(lattice.arcs[likely].tolist(), onward[likely].tolist(), strict=True):
        token, ahead = _token(arc, pieces), paths[arc[2]]
        piece = token.text
        for path, (mass, _, words, tokens) in paths[arc[1]].items():
            mass *= chance
            if mass < _LEAST:
                continue
            if piece:
                if piece[0] == " " and spelling(path[2]):
                    met, since, words = end_word(path, words, tokens, mass)
                    path, tokens = (met, since, piece[1:]), (token,)
                else:
                    path, tokens = (path[0], path[1], (path[2] + piece).lstrip()), (*tokens, token)
            known = ahead.get(path)
            if known is None:
                ahead[path] = (mass, mass, words, tokens)
            elif mass > known[1]:
                ahead[path] = (known[0] + mass, mass, words, tokens)
            else:
                ahead[path] = (known[0] + mass, known[1], known[2], known[3])
    for node in np.flatnonzero(np.isfinite(lattice.final)).tolist():
        for path, (mass, _, words, tokens) in paths[node].items():
            met, since, words = (
                end_word(path, words, tokens, mass) if spelling(path[2]) else (*path[:2], words)
            )
            rejoin(met, len(slots), since, words, mass)
    if slots:
        for (met, _, _), detour in detours.items():
            _file(slots, met + 1, detour)
    return slots


def _file(slots: Sequence[Slot], first: int, detour: Rival) -> None:
    """Credit each part of a detour to the slot at which it starts."""
    pivot = [slot.word for slot in slots[first : first + detour.span]]
    for offset, span, words in _paired(pivot, detour.words):
        place = first + offset
        if not span:  # an insertion is offered together with the word beside it
            beside = slots[min(place, len(slots) - 1)]
            words = (*words, beside.word) if place < len(slots) else (beside.word, *words)
            place, span = min(place, len(slots) - 1), 1
            beside.displaced += detour.probability
        keys = tuple(spelling(word.text) for word in words)
        if keys == tuple(spelling(slot.word.text) for slot in slots[place : place + span]):
            for slot, word in zip(slots[place:], words, strict=False):
                slot.forms[word.text] += detour.probability
        else:
            slots[place].rivals.setdefault((span, keys), Rival(span, words)).probability += detour.probability


def _paired(pivot: Sequence[Said], words: tuple[Said, ...]) -> Iterator[tuple[int, int, tuple[Said, ...]]]:
    """Split both readings into the shortest runs that cover the same time: offset, span and rival words."""
    if len(pivot) <= 1 or len(words) == 1:
        yield 0, len(pivot), words
        return
    if not words:
        yield from ((offset, 1, ()) for offset in range(len(pivot)))
        return
    i = j = 0
    for k in range(1, len(pivot)):
        distances = [(abs(words[n].start - pivot[k].start), n) for n in range(j + 1, len(words))]
        if distances and min(distances)[0] <= 2:
            n = min(distances)[1]
            if k + 1 == len(pivot) or abs(words[n].start - pivot[k + 1].start) >= min(distances)[0]:
                yield i, k - i, words[j:n]
                i, j = k, n
    yield i, len(pivot) - i, words[j:]
