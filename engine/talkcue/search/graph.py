"""Deterministic weighted acceptors over tokens, with failure arcs, in flat arrays.

Weights are log scores: higher is better. The search composes any number of graphs with the acoustic
model on the fly, by keeping a state of each in every hypothesis.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talkcue.compiled import compiled

REJECT = -1


@dataclass(frozen=True, slots=True)
class State:
    """A token with no arc here follows `otherwise`, and is tried again there without being consumed.

    If `otherwise` is the state itself, it consumes the token. If it is `REJECT`, the path ends.
    """

    arcs: Mapping[int, tuple[int, float]] = field(default_factory=dict)  # token: next state, weight
    otherwise: int = REJECT
    otherwise_weight: float = 0.0
    final_weight: float = 0.0


Graph = Sequence[State]  # starts in its first state


class Graphs(NamedTuple):
    """Several graphs, their states numbered in one series."""

    starts: NDArray[np.int64]
    first_arc: NDArray[np.int64]
    token: NDArray[np.int64]
    target: NDArray[np.int64]
    weight: NDArray[np.float64]
    otherwise: NDArray[np.int64]
    otherwise_weight: NDArray[np.float64]
    final_weight: NDArray[np.float64]


def flatten(graphs: Sequence[Graph]) -> Graphs:
    starts = np.cumsum([0, *map(len, graphs)], dtype=np.int64)[:-1]
    states = [(int(start), state) for start, graph in zip(starts, graphs, strict=True) for state in graph]
    arcs = [
        (token, base + to, weight) for base, s in states for token, (to, weight) in sorted(s.arcs.items())
    ]
    return Graphs(
        starts,
        np.cumsum([0, *(len(state.arcs) for _, state in states)], dtype=np.int64),
        np.array([arc[0] for arc in arcs], np.int64),
        np.array([arc[1] for arc in arcs], np.int64),
        np.array([arc[2] for arc in arcs], np.float64),
        np.array([REJECT if s.otherwise == REJECT else base + s.otherwise for base, s in states], np.int64),
        np.array([state.otherwise_weight for _, state in states], np.float64),
        np.array([state.final_weight for _, state in states], np.float64),
    )


@compiled()
def follow(graphs: Graphs, state: int, token: int) -> tuple[int, float]:
    """The state after `token` and the weight of getting there, which is minus infinity if it is rejected."""
    weight = 0.0
    while state != REJECT:
        low, high = graphs.first_arc[state], graphs.first_arc[state + 1]
        arc = low + np.searchsorted(graphs.token[low:high], token)
        if arc < high and graphs.token[arc] == token:
            return graphs.target[arc], weight + graphs.weight[arc]
        weight += graphs.otherwise_weight[state]
        if graphs.otherwise[state] == state:
            return state, weight
        state = graphs.otherwise[state]
    return REJECT, -np.inf


def only(tokens: Iterable[int]) -> Graph:
    """Accepts any sequence of these tokens, and no other."""
    return [State(dict.fromkeys(tokens, (0, 0.0)))]
