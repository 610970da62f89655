"""Frame-synchronous beam search over a token-and-duration transducer (Xu et al. 2023) and weighted graphs.

Hypotheses recombine when they agree on the frame, the last two tokens and every graph's state. Each way into
the merged node stays as an arc of the lattice. All windows of a batch advance together, so that a step makes
one call to the predictor and one to the joint network. The steps themselves are in `token_passing`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talkcue.acoustic.scorer import Floats, Indices, Scorer
from talkcue.compute.jit import compiled
from talkcue.search.graph import Graphs, final_weights
from talkcue.search.lattice import ARC, NO_TOKEN, ArcTable, Lattice
from talkcue.search.token_passing import (
    ARCS,
    HISTORIES,
    HISTORY,
    NODE,
    NODES,
    ExpansionRules,
    SearchTables,
    expand,
    select,
)


@dataclass(frozen=True, slots=True)
class SearchOptions:
    """The pruning and the costs of the beam search."""

    beam: float = 10.0  # nats by which a hypothesis may trail the best; wider finds more alternatives
    max_active: int = 8  # hypotheses expanded at one frame; each costs a row in the joint network
    grace_frames: int = 8  # after a token of a word, in which it is usual to have no token
    grace_share: float = 0.05  # of the skip cost, that is charged for those frames


def decode_lattices(
    scorer: Scorer,
    graphs: Graphs,
    options: SearchOptions,
    skip_costs: Sequence[Floats] = (),
    punctuation: Sequence[int] = (),
) -> list[Lattice]:
    """Search all the scorer's windows, and return a lattice for each.

    `skip_costs` gives each window's cost, in nats, of passing each of its frames without a word. A transducer
    can fall silent for a whole phrase, and charging for silence during speech brings the phrase back.
    `punctuation` lists the tokens that must not buy a way out of that cost.
    """
    lengths = np.array(scorer.lengths, np.int64)
    first_frames = np.cumsum(lengths) - lengths
    rules = _expansion_rules(scorer, graphs, options, skip_costs, punctuation)
    tables = _initial_tables(len(lengths), graphs, options)
    while True:
        selected, slots, new_histories = select(tables, lengths, options.beam, options.max_active)
        if not len(selected):
            return _lattices(tables, graphs)
        if new_histories.size:
            scorer.extend(new_histories[0], new_histories[1], new_histories[2])
        nodes = tables.nodes[selected]
        frames = first_frames[nodes["window"]] + nodes["frame"]
        tokens, token_scores, duration_scores = scorer.score(frames, slots)
        tables = _with_room(tables, options.max_active, tokens.shape[1] * duration_scores.shape[1])
        expand(tables, graphs, rules, selected, tokens, token_scores, duration_scores)


def _expansion_rules(
    scorer: Scorer,
    graphs: Graphs,
    options: SearchOptions,
    skip_costs: Sequence[Floats],
    punctuation: Sequence[int],
) -> ExpansionRules:
    is_wordless = np.zeros(scorer.blank + 1, np.bool_)
    is_wordless[[*punctuation, scorer.blank]] = True
    costs = np.zeros((len(scorer.lengths), max(scorer.lengths) + 1))
    for window, row in enumerate(skip_costs):
        costs[window, 1 : len(row) + 1] = row
    return ExpansionRules(
        scorer.blank,
        is_wordless,
        costs.cumsum(axis=1),
        graphs.has_weights,
        options.beam,
        options.grace_frames,
        options.grace_share,
    )


def _initial_tables(windows: int, graphs: Graphs, options: SearchOptions) -> SearchTables:
    """Return tables with one active node for each window, and only the empty history."""
    nodes = np.zeros(windows, NODE)
    nodes["window"] = np.arange(windows)
    nodes["last"] = nodes["before_last"] = NO_TOKEN
    return SearchTables(
        nodes=nodes,
        graph_states=np.tile(graphs.starts, (windows, 1)),
        arcs=np.zeros(0, ARC),
        histories=np.zeros(1 + windows * options.max_active, HISTORY),
        used=np.array([windows, 0, 1], np.int64),
        active=np.arange(windows, dtype=np.int64)[:, None].copy(),
        active_count=np.ones(windows, np.int64),
    )


def _with_room(tables: SearchTables, max_active: int, arcs_per_node: int) -> SearchTables:
    """Return tables with room for one more `expand` and `select`, which do not check their bounds."""
    windows, capacity = tables.active.shape
    used = tables.used.tolist()
    new_per_window = max_active * arcs_per_node  # at most, of arcs and so of nodes

    active = int(tables.active_count.max()) + new_per_window
    if active > capacity:
        tables = tables._replace(active=np.pad(tables.active, ((0, 0), (0, 2 * active - capacity))))
    nodes = used[NODES] + windows * new_per_window
    if nodes > len(tables.nodes):
        tables = tables._replace(
            nodes=_grown(tables.nodes, 2 * nodes), graph_states=_grown(tables.graph_states, 2 * nodes)
        )
    arcs = used[ARCS] + windows * new_per_window
    if arcs > len(tables.arcs):
        tables = tables._replace(arcs=_grown(tables.arcs, 2 * arcs))
    if used[HISTORIES] + windows * max_active > len(tables.histories):
        tables = tables._replace(histories=_grown(tables.histories, 2 * len(tables.histories)))
    return tables


def _grown(table: NDArray[Any], rows: int) -> NDArray[Any]:
    grown = np.zeros((rows, *table.shape[1:]), table.dtype)
    grown[: len(table)] = table
    return grown


def _lattices(tables: SearchTables, graphs: Graphs) -> list[Lattice]:
    """Split a finished search into a lattice for each window. The nodes that are still active are final."""
    node_windows = tables.nodes["window"][: tables.used[NODES]].astype(np.int64)
    arcs, bounds, numbers = _group_by_window(
        tables.arcs[: tables.used[ARCS]], node_windows, len(tables.active)
    )
    lattices = []
    for window, node_count in enumerate(np.bincount(node_windows).tolist()):
        ends = tables.active[window, : tables.active_count[window]]
        final = np.full(node_count, -np.inf)
        final[numbers[ends]] = final_weights(graphs, tables.graph_states[ends])
        lattices.append(Lattice(arcs[bounds[window] : bounds[window + 1]], final))
    return lattices


@compiled()
def _group_by_window(
    arcs: ArcTable, node_windows: Indices, windows: int
) -> tuple[ArcTable, Indices, Indices]:
    """Sort a batch's arcs by window, keeping their order, and number each window's nodes from 0.

    Return the arcs, the bounds of each window's among them [window + 1], and each node's new number.
    """
    numbers = np.empty(len(node_windows), np.int64)
    node_counts = np.zeros(windows, np.int64)
    for node, window in enumerate(node_windows):
        numbers[node] = node_counts[window]
        node_counts[window] += 1
    arc_counts = np.zeros(windows + 1, np.int64)
    for i in range(len(arcs)):
        arc_counts[arcs[i].window + 1] += 1
    bounds = arc_counts.cumsum()
    grouped = np.empty_like(arcs)
    next_free = bounds.copy()
    for i in range(len(arcs)):
        at = next_free[arcs[i].window]
        next_free[arcs[i].window] += 1
        grouped[at] = arcs[i]
        grouped[at].source = numbers[arcs[i].source]
        grouped[at].target = numbers[arcs[i].target]
    return grouped, bounds, numbers
