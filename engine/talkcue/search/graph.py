"""Deterministic weighted acceptors with failure arcs, for on-the-fly composition with the acoustic model.

A graph is built as a list of `State`, and `flatten` packs several into arrays that compiled code can read.
The search keeps a state of every graph in each hypothesis, and calls `follow` for each token that it emits.
Nothing is composed or determinised in advance.

Weights are log scores in nats. Higher is better, which is the opposite of OpenFst's costs.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talkcue.compute.jit import compiled, compiled_helper

REJECT = -1  # the state of a path that a graph does not accept

_NO_ARC = -1

Tokens = tuple[int, ...]
Arcs = dict[int, tuple[int, float]]  # by label: the next state, and the weight


@dataclass(frozen=True, slots=True)
class State:
    """A state with its arcs. Labels are tokens.

    A label that has no arc here takes the failure arc, and is tried again in the state that it leads to.
    A failure arc that loops consumes the label, and one to `REJECT` ends the path.
    """

    arcs: Mapping[int, tuple[int, float]] = field(default_factory=dict)
    failure: int = REJECT
    failure_weight: float = 0.0
    final_weight: float = 0.0


Graph = Sequence[State]  # starts in its first state


class Graphs(NamedTuple):
    """Several graphs in flat arrays, with their states numbered in one series."""

    starts: NDArray[np.int64]  # [graph]
    first_arc: NDArray[np.int64]  # [state + 1]: a state's arcs end where the next state's begin
    label: NDArray[np.int64]  # [arc], ascending within a state
    target: NDArray[np.int64]  # [arc]
    weight: NDArray[np.float64]  # [arc]
    failure: NDArray[np.int64]  # [state], as are the next two
    failure_weight: NDArray[np.float64]
    final_weight: NDArray[np.float64]

    @property
    def has_weights(self) -> bool:
        """Whether a graph can change the score of a path that it accepts, before the path ends."""
        return bool(self.weight.any() or self.failure_weight.any())


def token_filter(tokens: Iterable[int]) -> Graph:
    """Return the graph that accepts any sequence of these tokens, and no other."""
    return [State(dict.fromkeys(tokens, (0, 0.0)))]


def flatten(graphs: Sequence[Graph]) -> Graphs:
    """Pack graphs for the search. A path must be accepted by all of them, and earns all their weights."""
    states: list[State] = []
    arcs: list[tuple[int, int, float]] = []
    failures: list[int] = []
    starts = []
    for graph in graphs:
        base = len(states)
        starts.append(base)
        for state in graph:
            states.append(state)
            arcs.extend((label, base + to, weight) for label, (to, weight) in sorted(state.arcs.items()))
            failures.append(REJECT if state.failure == REJECT else base + state.failure)
    return Graphs(
        starts=np.array(starts, np.int64),
        first_arc=np.cumsum([0, *(len(state.arcs) for state in states)], dtype=np.int64),
        label=np.array([label for label, _, _ in arcs], np.int64),
        target=np.array([target for _, target, _ in arcs], np.int64),
        weight=np.array([weight for _, _, weight in arcs], np.float64),
        failure=np.array(failures, np.int64),
        failure_weight=np.array([state.failure_weight for state in states], np.float64),
        final_weight=np.array([state.final_weight for state in states], np.float64),
    )


def final_weights(graphs: Graphs, states: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return the weight of ending for each row of `states`, which is [hypothesis, graph]."""
    weights: NDArray[np.float64] = graphs.final_weight[states].sum(axis=1)
    return weights


@compiled()
def follow(graphs: Graphs, state: int, token: int) -> tuple[int, float]:
    """Take failure arcs until the token is consumed. Return the state after it, and the summed weights.

    If the graph does not accept the token, they are `REJECT` and minus infinity.
    """
    weight = 0.0
    while state != REJECT:
        arc = _find_arc(graphs.first_arc, graphs.label, state, token)
        if arc != _NO_ARC:
            return graphs.target[arc], weight + graphs.weight[arc]
        weight += graphs.failure_weight[state]
        if graphs.failure[state] == state:
            return state, weight
        state = graphs.failure[state]
    return REJECT, -np.inf


@compiled_helper(forceinline=True)
def _find_arc(first_arc: NDArray[np.int64], labels: NDArray[np.int64], state: int, label: int) -> int:
    low, high = first_arc[state], first_arc[state + 1]
    arc = low + np.searchsorted(labels[low:high], label)
    return int(arc) if arc < high and labels[arc] == label else _NO_ARC
