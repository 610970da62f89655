"""Frame-synchronous beam search over a token-and-duration transducer (Xu et al. 2023) and weighted graphs.

Hypotheses merge when they agree on the frame, the last two tokens and every graph's state; each way
into the merged node stays as a lattice arc. All windows of a batch advance together, so that a step
makes one call to the predictor and one to the joint network.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talkcue.acoustic.scorer import Floats, Scorer
from talkcue.search import beam
from talkcue.search.graph import Graphs, final_weights
from talkcue.search.lattice import Lattice, by_window


@dataclass(frozen=True, slots=True)
class SearchOptions:
    beam: float = (
        10.0  # how far behind the best a hypothesis may fall, in nats; wider finds more alternatives
    )
    width: int = 8  # hypotheses expanded at one frame; each costs a row in the joint network
    grace: int = 8  # frames after a token in which no token is usual
    graced: float = 0.05  # the share of skip costs that is charged for those
    collapses: bool = False  # the scores are CTC's, in which a token may be held over several frames


class Decoder:
    def __init__(
        self, scorer: Scorer, graphs: Graphs, options: SearchOptions, marks: Sequence[int] = ()
    ) -> None:
        """`marks` are the tokens of punctuation, which must not buy a way out of skip costs."""
        self._wordless = np.zeros(scorer.blank + 1, np.bool_)
        self._wordless[[*marks, scorer.blank]] = True
        self._scorer, self._graphs, self._options = scorer, graphs, options
        count = len(scorer.lengths)
        nodes = np.zeros(count, beam.NODE)
        nodes["window"] = np.arange(count)
        nodes["last"] = nodes["before_last"] = beam.NO_TOKEN
        self._tables = beam.Tables(
            nodes,
            np.tile(graphs.starts, (count, 1)),
            np.zeros(0, beam.ARC),
            np.zeros(1 + count * options.width, beam.HISTORY),
            np.array([count, 0, 1], np.int64),
            np.arange(count, dtype=np.int64)[:, None].copy(),
            np.ones(count, np.int64),
        )

    def advance(self, frames: int | None = None, skip_costs: Sequence[Floats] = ()) -> None:
        """Search on through the first `frames` frames of every window, or through all that there are.

        `skip_costs` gives each window's cost, in nats, of passing each frame without a token. A transducer
        can fall silent for a whole phrase; charging for silence during speech brings it back.
        """
        scorer, options = self._scorer, self._options
        lengths = np.array(scorer.lengths, np.int64)
        costs = np.zeros((len(lengths), lengths.max() + 1))
        for window, row in enumerate(skip_costs):
            costs[window, 1 : len(row) + 1] = row
        costs = costs.cumsum(axis=1)
        offsets = np.cumsum(lengths) - lengths
        until = lengths if frames is None else np.minimum(lengths, frames)
        bonuses = bool(self._graphs.weight.any() or self._graphs.otherwise_weight.any())
        while True:
            chosen, slots, histories = beam.choose(self._tables, until, options.beam, options.width)
            if not len(chosen):
                return
            if histories.size:
                scorer.extend(histories[0], histories[1], histories[2])
            nodes = self._tables.nodes[chosen]
            tokens, scores, durations = scorer.score(offsets[nodes["window"]] + nodes["frame"], slots)
            self._reserve(options.width * tokens.shape[1] * durations.shape[1])
            beam.expand(
                self._tables, self._graphs, chosen, tokens, scores, durations,
                scorer.blank, self._wordless, costs, options.grace, options.graced, options.beam,
                options.collapses, bonuses,
            )  # fmt: skip

    def partial(self) -> list[Lattice]:
        """A lattice for each window, of what has been searched so far."""
        tables = self._tables
        windows = tables.nodes["window"][: tables.used[beam.NODES]].astype(np.int64)
        arcs, bounds, numbers = by_window(tables.arcs[: tables.used[beam.ARCS]], windows, len(tables.waiting))
        lattices = []
        for window, size in enumerate(np.bincount(windows).tolist()):
            ends, final = tables.waiting[window, : tables.waiting_count[window]], np.full(size, -np.inf)
            final[numbers[ends]] = final_weights(self._graphs, tables.states[ends])
            lattices.append(Lattice(arcs[bounds[window] : bounds[window + 1]], final))
        return lattices

    def finish(self) -> list[Lattice]:
        self.advance()
        return self.partial()

    def _reserve(self, per_window: int) -> None:
        """Make room for one step, since compiled code does not check its bounds."""
        tables = self._tables
        windows, places = tables.waiting.shape
        nodes, arcs, histories = tables.used.tolist()
        if (crowd := int(tables.waiting_count.max()) + per_window) > places:
            tables = tables._replace(waiting=np.pad(tables.waiting, ((0, 0), (0, 2 * crowd - places))))
        if nodes + windows * per_window > len(tables.nodes):
            size = 2 * (nodes + windows * per_window)
            tables = tables._replace(nodes=_grown(tables.nodes, size), states=_grown(tables.states, size))
        if arcs + windows * per_window > len(tables.arcs):
            tables = tables._replace(arcs=_grown(tables.arcs, 2 * (arcs + windows * per_window)))
        if histories + windows * self._options.width > len(tables.histories):
            tables = tables._replace(histories=_grown(tables.histories, 2 * len(tables.histories)))
        self._tables = tables


def _grown(table: NDArray[Any], rows: int) -> NDArray[Any]:
    grown = np.zeros((rows, *table.shape[1:]), table.dtype)
    grown[: len(table)] = table
    return grown
