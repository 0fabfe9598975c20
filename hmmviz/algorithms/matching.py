"""Which states are alike: in one model, or between a learned model and the truth."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from hmmviz.model.models import HMM

# Among equally good matchings, this much favours leaving states where they are.
COST_OF_MOVING = 1e-9


@dataclass(frozen=True)
class Match:
    """`pairs[i]` is the true state most like learned state i. `error` is the largest difference in a parameter."""

    pairs: dict[int, int]
    error: float


def match_states(learned: HMM, truth: HMM) -> Match:
    """Labels come back permuted. The error covers transitions and emissions: one sequence has only one start."""
    pairs = _pairs(learned, truth)
    ours = list(pairs)
    theirs = list(pairs.values())
    step_errors = learned.transitions[np.ix_(ours, ours)] - truth.transitions[np.ix_(theirs, theirs)]
    emission_errors = np.nan_to_num(learned.family.numbers[ours] - truth.family.numbers[theirs])
    return Match(pairs, float(max(np.abs(step_errors).max(), np.abs(emission_errors).max())))


def _pairs(learned: HMM, truth: HMM) -> dict[int, int]:
    import networkx as nx  # Slow to import, and training does not need it.

    size = len(learned.states)
    unit = float(np.nanmean(truth.numeric.spreads)) if truth.numeric else 1
    learned_traits = _traits(learned, unit or 1)
    true_traits = _traits(truth, unit or 1)
    graph = nx.Graph()
    for i, j in np.ndindex(size, len(truth.states)):
        if (learned.is_silent[i], learned.is_end[i]) == (truth.is_silent[j], truth.is_end[j]):
            distance = np.abs(learned_traits[i] - true_traits[j]).sum()
            graph.add_edge(i, size + j, weight=distance if i == j else distance + COST_OF_MOVING)
    return dict(sorted((min(edge), max(edge) - size) for edge in nx.min_weight_matching(graph)))


def named_like(fitted: HMM, named: HMM) -> HMM:
    """With the names of the states that its own resemble, if someone chose those and there is one for each."""
    is_comparable = fitted.alphabet == named.alphabet and len(fitted.states) == len(named.states)
    if not is_comparable or named.silent_order or set(named.states) == set(fitted.states):
        return fitted
    return fitted.replace(states=[named.states[state] for state in _pairs(fitted, named).values()])


def _traits(model: HMM, unit: float) -> np.ndarray:
    """What a state has whatever the others are called: its self-loop, and its emissions or their mean and sd."""
    family = model.numeric
    emitted = np.column_stack([family.centres, family.spreads]) / unit if family else model.family.numbers
    emissions = np.where(model.is_silent[:, None], 0, emitted)
    return np.column_stack([emissions, model.transitions.diagonal()])


def twin_states(model: HMM) -> list[tuple[int, int]]:
    """Pairs of states that swapping would not change. Training treats them alike, so it can never separate them."""
    emitting = np.flatnonzero(~model.is_silent).tolist()
    return [(i, j) for i, j in combinations(emitting, 2) if _can_swap(model, i, j)]


def _can_swap(model: HMM, i: int, j: int) -> bool:
    if model.initial[i] != model.initial[j] or (model.family.numbers[i] != model.family.numbers[j]).any():
        return False
    order = np.arange(len(model.states))
    order[[i, j]] = j, i
    return bool((model.transitions[np.ix_(order, order)] == model.transitions).all())
