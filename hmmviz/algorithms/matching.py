"""Which states are alike: in one model, or between a learned model and the truth."""

from dataclasses import dataclass

import numpy as np

from hmmviz.model.models import HMM


@dataclass(frozen=True)
class Match:
    """`pairs[i]` is the true state most like learned state i. `error` is the largest difference in a parameter."""

    pairs: dict[int, int]
    error: float


def match_states(learned: HMM, truth: HMM) -> Match:
    """Labels come back permuted. The error covers transitions and emissions: one sequence has only one start."""
    import networkx as nx  # Slow to import, and training does not need it.

    size, graph = len(learned.states), nx.Graph()
    mine, true = (np.column_stack([model.emissions, model.transitions.diagonal()]) for model in (learned, truth))
    for i, j in np.ndindex(size, len(truth.states)):
        if (learned.is_silent[i], learned.is_end[i]) == (truth.is_silent[j], truth.is_end[j]):
            graph.add_edge(i, size + j, weight=np.abs(mine[i] - true[j]).sum() + 1e-9 * (i != j))
    pairs = dict(sorted((min(edge), max(edge) - size) for edge in nx.min_weight_matching(graph)))
    ours, theirs = list(pairs), list(pairs.values())
    moves = learned.transitions[np.ix_(ours, ours)] - truth.transitions[np.ix_(theirs, theirs)]
    emitted = learned.emissions[ours] - truth.emissions[theirs]
    return Match(pairs, float(max(np.abs(moves).max(), np.abs(emitted).max())))


def twin_states(model: HMM) -> list[tuple[int, int]]:
    """Pairs of states that swapping would not change. Training treats them alike, so it can never separate them."""
    twins = []
    for i, j in zip(*np.triu_indices(len(model.states), 1)):
        if not model.is_silent[i] and (model.emissions[i] == model.emissions[j]).all():
            order = np.arange(len(model.states))
            order[[i, j]] = j, i
            if model.initial[i] == model.initial[j] and (model.transitions[order][:, order] == model.transitions).all():
                twins.append((int(i), int(j)))
    return twins
