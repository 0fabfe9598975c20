"""Where a Markov chain goes in the end. Structure comes from its graph, and numbers from elimination."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from hmmviz.algorithms.emitting import normalised_rows
from hmmviz.algorithms.kernels.walks import occupancy
from hmmviz.model.errors import InputError
from hmmviz.model.models import MarkovChain, Model, as_chain
from hmmviz.model.rows import normalised


@dataclass(frozen=True)
class CommunicatingClass:
    """`period` is None for a state that can never be returned to."""

    states: tuple[str, ...]
    closed: bool
    period: int | None


@dataclass(frozen=True, eq=False)
class LongRun:
    """Rows of `stationary` and columns of `absorption_probabilities` follow `closed_classes`.

    Rows of the absorption tables and of `fundamental_matrix` follow `transient_states`. A mean time is infinite
    unless the chain is sure to get there.
    """

    chain: MarkovChain = field(repr=False)
    classes: list[CommunicatingClass]
    transient_states: list[str]
    stationary: np.ndarray
    fundamental_matrix: np.ndarray
    absorption_probabilities: np.ndarray
    absorption_times: np.ndarray
    mean_first_passage: np.ndarray
    return_times: np.ndarray
    expected_stays: np.ndarray

    @property
    def closed_classes(self) -> list[CommunicatingClass]:
        return [group for group in self.classes if group.closed]

    @property
    def absorbing_states(self) -> list[str]:
        return [group.states[0] for group in self.closed_classes if len(group.states) == 1]

    @property
    def periods(self) -> dict[str, int | None]:
        return {state: group.period for group in self.classes for state in group.states}


def long_run(chain: Model, exact: bool = False) -> LongRun:
    """Of a chain, or of an HMM's hidden chain. With `exact`, finite values are Fractions."""
    import networkx as nx  # Slow to import, and inference does not need it.

    chain = as_chain(chain)
    steps = normalised_rows(chain.transitions)
    if exact:
        steps = np.array([normalised(row) for row in chain.tables["transitions"].rows()], dtype=object)
    graph = nx.from_numpy_array(chain.transitions > 0, create_using=nx.DiGraph)
    groups = sorted(sorted(group) for group in nx.strongly_connected_components(graph))
    closed = [group for group in groups if not nx.node_boundary(graph, group)]
    transient = sorted(state for group in groups if group not in closed for state in group)

    def period(group: list[int]) -> int | None:
        inside = graph.subgraph(group)
        depth = nx.single_source_shortest_path_length(inside, group[0])
        return math.gcd(*(depth[i] + 1 - depth[j] for i, j in inside.edges)) or None

    stationary = np.array([_stationary(steps, group) for group in closed])
    visits = _visits_within(steps, transient)
    entries = np.column_stack([steps[np.ix_(transient, group)].sum(axis=1) for group in closed])
    return LongRun(
        chain,
        [CommunicatingClass(tuple(chain.states[i] for i in group), group in closed, period(group)) for group in groups],
        [chain.states[state] for state in transient],
        stationary,
        visits,
        visits @ entries,
        visits.sum(axis=1),
        np.column_stack([_first_passages(steps, target) for target in range(len(steps))]),
        _reciprocals(stationary.sum(axis=0)),
        _reciprocals(np.array([np.delete(row, state).sum() for state, row in enumerate(steps)])),
    )


def state_forecast(chain: Model, steps: int) -> np.ndarray:
    """Row n is the distribution of the state n steps after the first, for n from 0 to `steps`."""
    chain = as_chain(chain)
    return occupancy(normalised_rows(chain.initial), normalised_rows(chain.transitions), _checked(steps) + 1)


def n_step_matrix(chain: Model, steps: int) -> np.ndarray:
    return normalised_rows(np.linalg.matrix_power(normalised_rows(as_chain(chain).transitions), _checked(steps)))


def _checked(steps: int) -> int:
    if not isinstance(steps, int | np.integer) or steps < 0:
        raise InputError(f"The number of steps must be a whole number from 0, not {steps!r}.")
    return int(steps)


def expected_visits(initial: np.ndarray, transitions: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Visits to each state before stopping; infinite for one from which the chain can never stop."""
    can_stop = _reachable(transitions.T > 0, stops > 0)
    visits = np.where(_reachable(transitions > 0, initial > 0), np.inf, 0.0)
    exits = stops + transitions[:, ~can_stop].sum(axis=1)
    visits[can_stop] = initial[can_stop] @ _fundamental(transitions[np.ix_(can_stop, can_stop)], exits[can_stop])
    return visits


def _reachable(steps: np.ndarray, sources: np.ndarray) -> np.ndarray:
    while ((grown := sources | (sources @ steps)) != sources).any():
        sources = grown
    return sources


def _fundamental(steps: np.ndarray, exits: np.ndarray) -> np.ndarray:
    """The inverse of I − steps, by elimination that never subtracts (Grassmann, Taksar and Heyman 1985).

    Each pivot is the sum of a state's ways out, not 1 minus its self-loop, so a way out of 1e-12 keeps its digits.
    """
    size = len(steps)
    table = np.column_stack([steps, exits, np.eye(size, dtype=int).astype(steps.dtype)])
    for state in range(size):
        table[state, state] = 0
        table[state] /= table[state, : size + 1].sum()
        table += np.outer(table[:, state], table[state])
        table[:, state] = 0
    return table[:, size + 1 :]


def _visits_within(steps: np.ndarray, inside: Any) -> np.ndarray:
    return _fundamental(steps[np.ix_(inside, inside)], np.delete(steps[inside], inside, axis=1).sum(axis=1))


def _stationary(steps: np.ndarray, group: list[int]) -> np.ndarray:
    """In proportion to the visits between two visits to the class's first state."""
    first, *rest = group
    visits = steps[first] * 0
    visits[first] += 1
    visits[rest] = steps[first, rest] @ _visits_within(steps, rest)
    return visits / visits.sum()


def _first_passages(steps: np.ndarray, target: int) -> np.ndarray:
    is_target = np.arange(len(steps)) == target
    backwards = (steps.T > 0) & ~is_target
    may_miss = _reachable(backwards, ~_reachable(backwards, is_target))
    sure = np.flatnonzero(~may_miss & ~is_target)
    times = np.full(len(steps), math.inf, dtype=steps.dtype)
    times[target], times[sure] = Fraction(0), _visits_within(steps, sure).sum(axis=1)
    return times


def _reciprocals(values: np.ndarray) -> np.ndarray:
    return np.array([1 / value if value else math.inf for value in values.tolist()])
