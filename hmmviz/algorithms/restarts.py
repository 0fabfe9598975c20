"""Random starts for training, and comparing what was learned with the truth."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.emitting import normalised_rows
from hmmviz.algorithms.learning import Hold, Training, held_rows
from hmmviz.model.models import HMM
from hmmviz.model.rows import shared_out


def random_start(model: HMM, seed: int, states: int | None = None, hold: Hold = ()) -> HMM:
    """Random numbers in place of the model's, keeping its zeros and held rows.

    With another number of emitting `states`, every step is allowed, and the model keeps only its symbols and
    whether it ends.
    """
    if states is not None and states != np.count_nonzero(~model.is_silent):
        model, hold = _fully_connected(model, states), ()
    random, parts = np.random.default_rng(seed), {}
    for (name, table), held in zip(model.tables.items(), held_rows(model, hold)):
        weights = random.gamma(2, size=table.values.shape) * (table.values > 0)
        # States that tend to persist are the hard ones to find from a flat start, so half the starts favour them.
        if name == "transitions" and random.random() < 0.5:
            weights += np.diag(4 * weights.sum(axis=1) * (weights.diagonal() > 0))
        parts[str(name)] = np.where(held[:, None], table.values, normalised_rows(weights))
    return model.replace(**{**parts, "initial": parts["initial"][0]})


def _fully_connected(model: HMM, states: int) -> HMM:
    emits = np.arange(states + model.has_end) < states
    names = [f"S{state + 1}" if emitting else "End" for state, emitting in enumerate(emits)]
    transitions = normalised_rows(np.outer(emits, np.ones(len(emits))))
    emissions = normalised_rows(np.outer(emits, np.ones(len(model.symbols))))
    return HMM(names, model.symbols, emits / states, transitions, emissions)


def train_each(starts: Sequence[HMM], train: Callable[[HMM], Training]) -> list[Training]:
    """Two at a time: the kernels release the GIL."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(train, starts))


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


def rounded(model: HMM, original: HMM) -> HMM:
    """In short decimals, but for rows that are the original's own. Nothing possible becomes impossible."""
    parts = {}
    for (name, table), before in zip(model.tables.items(), original.tables.values()):
        rows = {}
        for i in np.flatnonzero(table.values.any(axis=1)).tolist():
            is_own = table.values.shape == before.values.shape and (table.values[i] == before.values[i]).all()
            rows[i] = before.row(i) if is_own else shared_out(Fraction(1), table.row(i), places=4)
        parts[str(name)] = table.with_rows(rows)
    return model.replace(**parts)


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
