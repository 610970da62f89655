"""The topic's graph: a back-off n-gram model over words, behind a lexicon of their tokens."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from talkcue.search.graph import BEGINS, CONTINUES, MARK, NO_WORD, Composed, Graph, State

Gram = tuple[str, ...]
Tokens = tuple[int, ...]


def ngram_graph(
    weights: Mapping[Gram, float],
    backoffs: Mapping[Gram, float],
    unknown_weight: float,
    spellings: Callable[[str], Iterable[Tokens]],
    pieces: Sequence[str],
) -> Composed:
    """A word earns the weight of the longest gram that it ends, and the `backoffs` of the histories that were
    too long for that. Failure arcs make this exact (Allauzen, Mohri and Roark 2003)."""
    numbers = {word: number for number, word in enumerate(gram[0] for gram in weights if len(gram) == 1)}
    grams = [gram for gram in weights if all(word in numbers for word in gram)]
    histories = dict.fromkeys([(), *(gram[:-1] for gram in grams), *backoffs])
    places = {history: place for place, history in enumerate(histories)}

    def after(gram: Gram) -> int:
        return next(places[gram[first:]] for first in range(len(gram) + 1) if gram[first:] in places)

    arcs: dict[Gram, dict[int, tuple[int, float]]] = {history: {} for history in places}
    for gram in grams:
        arcs[gram[:-1]][numbers[gram[-1]]] = (after(gram), weights[gram])
    grammar = [State(arcs[h], after(h[1:]), backoffs.get(h, 0.0) if h else unknown_weight) for h in places]
    words = {tokens: number for word, number in numbers.items() for tokens in spellings(word)}
    return Composed(_lexicon(words), grammar, [_kind(piece) for piece in pieces])


def _lexicon(words: Mapping[Tokens, int]) -> Graph:
    arcs: list[dict[int, tuple[int, float]]] = [{}, {}]
    said = {}
    for tokens, word in words.items():
        place = 0
        for token in tokens:
            if token not in arcs[place]:
                arcs[place][token] = (len(arcs), 0.0)
                arcs.append({})
            place = arcs[place][token][0]
        said[place] = word
    return [State(some, 0, word=said.get(place, NO_WORD)) for place, some in enumerate(arcs)]


def _kind(piece: str) -> int:
    if piece[:1].isalnum() or piece[:1] == "'":
        return CONTINUES
    return BEGINS if any(map(str.isalnum, piece)) else MARK
