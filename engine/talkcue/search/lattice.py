"""A token lattice, and the probabilities of its paths."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talkcue.acoustic.scorer import Indices
from talkcue.compiled import compiled

Scores = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Lattice:
    """Arcs (`beam.ARC`) in topological order from node 0. Acoustic and graph scores are kept apart."""

    arcs: NDArray[Any]
    final: Scores  # the graphs' weight for ending at each node, or minus infinity

    @classmethod
    def of(cls, arcs: NDArray[Any], start: int, ends: Indices, weights: Scores) -> "Lattice":
        """Number the nodes from 0. `start` must be the lowest."""
        nodes = np.unique(np.concatenate([[start], arcs["target"], ends]))
        arcs = arcs.copy()
        for side in ("source", "target"):
            arcs[side] = np.searchsorted(nodes, arcs[side])
        final = np.full(len(nodes), -np.inf)
        final[np.searchsorted(nodes, ends)] = weights
        return cls(arcs, final)

    def total(self) -> float:
        """The log of the summed scores of all paths."""
        return float(_backward(self.arcs, *self._weights(1.0, 1.0), False)[0])

    def best_path(self) -> list[int]:
        """Indices of the arcs of the best path."""
        weights, final = self._weights(1.0, 1.0)
        ahead = _backward(self.arcs, weights, final, True)
        best = np.flatnonzero(weights + ahead[self.arcs["target"]] >= ahead[self.arcs["source"]])
        leaving = dict(zip(self.arcs["source"][best].tolist(), best.tolist(), strict=True))
        path, node = [], 0
        while node in leaving:
            path.append(leaving[node])
            node = int(self.arcs["target"][path[-1]])
        return path

    def chances(self, scale: float, graph_scale: float) -> tuple[Scores, Scores]:
        """For each arc, the probability of taking it from its source, and that of passing through it.

        A `scale` below 1 flattens the acoustic model's overconfident scores.
        """
        weights, final = self._weights(scale, graph_scale)
        ahead = _backward(self.arcs, weights, final, False)
        behind = np.where(np.isfinite(ahead), ahead, 0)[self.arcs["source"]]
        onward = np.exp(weights + ahead[self.arcs["target"]] - behind)
        return onward, _through(self.arcs, onward, len(final))

    def _weights(self, scale: float, graph_scale: float) -> tuple[Scores, Scores]:
        weights = self.arcs["acoustic"].astype(np.float64) + graph_scale * self.arcs["graph"]
        final = np.multiply(self.final, graph_scale, where=np.isfinite(self.final), out=self.final.copy())
        return scale * weights, scale * final


@compiled()
def _backward(arcs: NDArray[Any], weights: Scores, final: Scores, best_only: bool) -> Scores:
    ahead = final.copy()
    for i in range(len(arcs) - 1, -1, -1):
        source, score = arcs[i].source, weights[i] + ahead[arcs[i].target]
        ahead[source] = max(ahead[source], score) if best_only else np.logaddexp(ahead[source], score)
    return ahead


@compiled()
def _through(arcs: NDArray[Any], onward: Scores, nodes: int) -> Scores:
    reached, through = np.zeros(nodes), np.empty(len(arcs))
    reached[0] = 1.0
    for i in range(len(arcs)):
        through[i] = reached[arcs[i].source] * onward[i]
        reached[arcs[i].target] += through[i]
    return through
