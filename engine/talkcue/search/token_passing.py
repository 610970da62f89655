"""The compiled steps of the beam search: token passing (Young et al. 1989) with lattice generation.

Since "token" means a piece of a word here, what is passed along is called a node. A node stands for all
the hypotheses that have merged in it. It is *active* from when it is reached until it is expanded or pruned.
One step of the search is `select`, then the acoustic model, then `expand`.

A transducer may emit several tokens in one frame, so time is the pair (frame, depth). Every arc leads to a
later time and the earliest nodes are expanded first, so arcs come out in topological order.

Nothing here checks bounds: the caller makes room in the tables before each step.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talkcue.acoustic.scorer import Floats, Indices
from talkcue.compute.jit import compiled, compiled_helper
from talkcue.search.graph import Graphs, follow
from talkcue.search.lattice import NO_TOKEN, ArcTable, Flags, Scores

MAX_DEPTH = 4  # tokens in one frame, after which time must move on
_NO_SLOT = -1
_NO_NODE = -1

NODE = np.dtype(
    [
        ("window", np.int32),  # of the batch
        ("frame", np.int32),
        ("depth", np.int32),  # tokens that have been emitted at this frame
        ("last", np.int32),  # the last token, or NO_TOKEN
        ("before_last", np.int32),
        # The next three describe the best of the merged hypotheses, whose history the others take on.
        ("slot", np.int32),  # of its history in the scorer; _NO_SLOT until the node is selected
        ("parent_slot", np.int32),  # of the history that `last` is still to extend
        ("speech_end", np.int32),  # the frame at which its last token of a word ended
        ("score", np.float64),  # the log of the summed scores of all the hypotheses
        ("best_score", np.float64),
    ],
    align=True,
)

# The token histories are a prefix tree, so that none is computed twice. A row's number is the history's slot
# in the scorer. The children of a row are a linked list, which ends at 0: the empty history.
HISTORY = np.dtype([("token", np.int32), ("first_child", np.int32), ("next_sibling", np.int32)])

NODES, ARCS, HISTORIES = range(3)  # the entries of `SearchTables.used`


class SearchTables(NamedTuple):
    """The state of the search of a batch of windows."""

    nodes: NDArray[Any]  # of NODE
    graph_states: Indices  # [node, graph]
    arcs: ArcTable
    histories: NDArray[Any]  # of HISTORY
    used: Indices  # how many rows of nodes, arcs and histories are filled
    active: Indices  # [window, position]: the active nodes
    active_count: Indices  # [window]


class ExpansionRules(NamedTuple):
    """What `expand` needs that stays the same throughout a search. `SearchOptions` explains the options."""

    blank: int
    is_wordless: Flags  # [token]: the blank, and punctuation
    summed_skip_costs: Scores  # [window, frame]: of passing all the frames before that one without a word
    graphs_have_weights: bool
    beam: float
    grace_frames: int
    grace_share: float


@compiled()
def select(
    tables: SearchTables, lengths: Indices, beam: float, max_active: int
) -> tuple[Indices, Indices, Indices]:
    """Prune every window, and take the nodes that are to be expanded next off its active list.

    Return those nodes in order of window, the slot of each one's history, and the histories that the scorer
    must compute first, as the three rows parent slot, token and slot. The search is over when no node is
    returned. The nodes that are still active then have reached their window's length, and are final.
    """
    selected = np.empty(len(lengths) * max_active, np.int64)
    count = 0
    for window in range(len(lengths)):
        _prune_to_beam(tables, window, beam)
        count += _take_earliest(tables, window, lengths[window], selected[count : count + max_active])
    slots, new_histories = _assign_slots(tables, selected[:count])
    return selected[:count], slots, new_histories


@compiled_helper(forceinline=True)
def _prune_to_beam(tables: SearchTables, window: int, beam: float) -> None:
    """Beam pruning: drop the window's active nodes that trail its best by more than `beam`."""
    cutoff = _best_active_score(tables, window) - beam
    kept = 0
    for position in range(tables.active_count[window]):
        node = tables.active[window, position]
        if tables.nodes[node].score >= cutoff:
            tables.active[window, kept] = node
            kept += 1
    tables.active_count[window] = kept


@compiled_helper(forceinline=True)
def _take_earliest(tables: SearchTables, window: int, length: int, taken: Indices) -> int:
    """Move the window's earliest active nodes to `taken`, unless they are final, and return their number.

    Histogram pruning: if there are more than `taken` can hold, the worst are dropped.
    """
    nodes, active = tables.nodes, tables.active[window]
    earliest = length * (MAX_DEPTH + 1)
    for position in range(tables.active_count[window]):
        earliest = min(earliest, _time(nodes[active[position]]))
    count = remaining = 0
    for position in range(tables.active_count[window]):
        node = active[position]
        if _time(nodes[node]) > earliest or nodes[node].frame >= length:
            active[remaining] = node
            remaining += 1
        elif count < len(taken):
            taken[count] = node
            count += 1
        else:
            worst = 0
            for i in range(count):
                if nodes[taken[i]].score < nodes[taken[worst]].score:
                    worst = i
            if nodes[node].score > nodes[taken[worst]].score:
                taken[worst] = node
    tables.active_count[window] = remaining
    return count


@compiled_helper()
def _time(node: Any) -> int:
    """Return the node's frame and depth as one number, which sorts as they do."""
    return int(node.frame * (MAX_DEPTH + 1) + node.depth)


@compiled_helper()
def _assign_slots(tables: SearchTables, selected: Indices) -> tuple[Indices, Indices]:
    """Find or add each node's history. Return their slots, and the new ones as `select` does."""
    histories = tables.histories
    slots = np.empty(len(selected), np.int64)
    new = np.empty((3, len(selected)), np.int64)
    new_count = 0
    for i in range(len(selected)):
        node = tables.nodes[selected[i]]
        if node.slot == _NO_SLOT:
            parent = histories[node.parent_slot]
            slot = parent.first_child
            while slot and histories[slot].token != node.last:
                slot = histories[slot].next_sibling
            if not slot:
                slot = tables.used[HISTORIES]
                tables.used[HISTORIES] += 1
                histories[slot].token = node.last
                histories[slot].next_sibling = parent.first_child
                parent.first_child = slot
                new[0, new_count] = node.parent_slot
                new[1, new_count] = node.last
                new[2, new_count] = slot
                new_count += 1
            node.slot = slot
        slots[i] = node.slot
    return slots, new[:, :new_count]


@compiled()
def expand(
    tables: SearchTables,
    graphs: Graphs,
    rules: ExpansionRules,
    selected: Indices,
    tokens: Indices,
    token_scores: Floats,
    duration_scores: Floats,
) -> None:
    """Add an arc from each selected node for every token and duration that the graphs and the beam admit.

    `tokens` and `token_scores` are [selected node, candidate], and `duration_scores` is [selected node,
    duration in frames]. The scores are log probabilities.
    """
    next_states = np.empty(len(graphs.starts), np.int64)
    window, best = -1, -np.inf
    for i, source in enumerate(selected):
        node = tables.nodes[source]
        if node.window != window:
            window = node.window
            best = _best_active_score(tables, window)
        entropy = _entropy(token_scores[i])
        for k, token in enumerate(tokens[i]):
            token_score = token_scores[i, k]
            if not rules.graphs_have_weights and node.score + token_score < best - rules.beam:
                continue  # no graph can bring it back into the beam, so none is asked
            label = NO_TOKEN if token == rules.blank else token
            graph_weight = 0.0
            for g in range(len(next_states)):  # on-the-fly composition
                next_states[g] = tables.graph_states[source, g]
                if label != NO_TOKEN:
                    next_states[g], weight = follow(graphs, next_states[g], label)
                    graph_weight += weight
            min_duration = 1 if token == rules.blank or node.depth == MAX_DEPTH else 0
            for predicted, duration_score in enumerate(duration_scores[i]):
                duration = max(predicted, min_duration)
                acoustic = token_score + duration_score
                speech_end = node.frame + duration
                if rules.is_wordless[token]:
                    acoustic -= _skip_cost(rules, node, duration)
                    speech_end = node.speech_end
                score = node.score + acoustic + graph_weight
                if score < best - rules.beam or score == -np.inf:
                    continue
                best = max(best, score)
                target = _find_or_add_node(tables, node, label, duration, next_states)
                _merge_hypothesis(tables.nodes[target], node, label, score, speech_end)
                arc = tables.arcs[tables.used[ARCS]]
                tables.used[ARCS] += 1
                arc.window, arc.source, arc.target = window, source, target
                arc.token, arc.frame, arc.duration = label, node.frame, duration
                arc.acoustic, arc.graph = acoustic, graph_weight
                arc.token_score, arc.entropy = token_score, entropy


@compiled_helper(forceinline=True)
def _best_active_score(tables: SearchTables, window: int) -> float:
    best = -np.inf
    for node in tables.active[window, : tables.active_count[window]]:
        best = max(best, tables.nodes[node].score)
    return best


@compiled_helper()
def _entropy(log_probabilities: Floats) -> float:
    entropy = 0.0
    for score in log_probabilities:
        entropy -= np.exp(score) * max(score, -100.0)  # 0 × minus infinity is not a number
    return entropy


@compiled_helper(forceinline=True)
def _skip_cost(rules: ExpansionRules, node: Any, duration: int) -> float:
    """Return the cost of passing `duration` frames from the node without a word."""
    summed, window = rules.summed_skip_costs, node.window
    end = min(node.frame + duration, summed.shape[1] - 1)
    grace_end = min(max(node.frame, node.speech_end + rules.grace_frames), end)
    in_grace = summed[window, grace_end] - summed[window, node.frame]
    after_grace = summed[window, end] - summed[window, grace_end]
    return float(after_grace + rules.grace_share * in_grace)


@compiled_helper(forceinline=True)
def _find_or_add_node(
    tables: SearchTables, source: Any, label: int, duration: int, graph_states: Indices
) -> int:
    """Return the active node that an arc from `source` leads to, which is added if it is new.

    Hypotheses recombine if they agree on the time, the last two tokens and every graph's state.
    """
    window, frame = source.window, source.frame + duration
    depth = 0 if duration else source.depth + 1
    if label == NO_TOKEN:
        last, before_last = source.last, source.before_last
    else:
        last, before_last = np.int32(label), source.last
    target = _NO_NODE
    for position in range(tables.active_count[window]):
        number = tables.active[window, position]
        node = tables.nodes[number]
        if node.frame != frame or node.last != last or node.before_last != before_last or node.depth != depth:
            continue
        agrees = True
        for g in range(len(graph_states)):
            if tables.graph_states[number, g] != graph_states[g]:
                agrees = False
        if agrees:
            target = number
            break
    if target == _NO_NODE:
        target = tables.used[NODES]
        tables.used[NODES] += 1
        tables.active[window, tables.active_count[window]] = target
        tables.active_count[window] += 1
        for g in range(len(graph_states)):
            tables.graph_states[target, g] = graph_states[g]
        node = tables.nodes[target]
        node.window, node.frame, node.depth = window, frame, depth
        node.last, node.before_last = last, before_last
        node.score = node.best_score = -np.inf
    return int(target)


@compiled_helper()
def _merge_hypothesis(target: Any, source: Any, label: int, score: float, speech_end: int) -> None:
    """Add a hypothesis's score to the node that it reaches, which takes its history if it is the best."""
    target.score = np.logaddexp(target.score, score)
    if score > target.best_score:
        target.best_score = score
        target.parent_slot = source.slot
        target.slot = source.slot if label == NO_TOKEN else _NO_SLOT
        target.speech_end = speech_end
