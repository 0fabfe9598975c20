"""Where the states of a diagram go."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from hmmviz.model.models import Model

MOST_LAYERS_IN_A_LINE = 10


@dataclass(frozen=True)
class Layout:
    """`places` are x + yi in the unit square, with y downwards."""

    places: tuple[complex, ...]
    kind: Literal["row", "layers", "circle"]


def layout_of(model: Model) -> Layout:
    return _layout((model.transitions > 0).tobytes(), len(model.states))


@lru_cache(maxsize=64)
def _layout(pattern: bytes, size: int) -> Layout:
    import networkx as nx

    steps = np.frombuffer(pattern, bool).reshape(size, size) & ~np.eye(size, dtype=bool)
    graph = nx.from_numpy_array(steps, create_using=nx.DiGraph)
    if nx.is_directed_acyclic_graph(graph) and steps.any():
        return _in_layers([sorted(layer) for layer in nx.topological_generations(graph)])
    ties = graph.to_undirected()
    is_a_line = nx.is_tree(ties) and max(degree for _, degree in ties.degree) <= 2
    if is_a_line:
        end = min(state for state, degree in ties.degree if degree <= 1)
        return _in_layers([[state] for state in nx.dfs_preorder_nodes(ties, end)])
    if size <= 2:
        return _in_layers([[state] for state in range(size)])
    around = nx.circular_layout(graph)
    points = np.array([complex(*around[state]) for state in range(size)])
    # Turned so that the first two states lie side by side at the top.
    points = points * -1j * np.exp(-1j * np.pi / size)
    places = _stretched(points.real) + 1j * _stretched(points.imag)
    return Layout(tuple(places.tolist()), "circle")


def _stretched(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / np.ptp(values)


def _in_layers(layers: list[list[int]]) -> Layout:
    """Left to right, and on to a new line when there are many."""
    lines = math.ceil(len(layers) / MOST_LAYERS_IN_A_LINE)
    columns = math.ceil(len(layers) / lines)
    tallest = max(map(len, layers))
    levels = lines * tallest
    places = {}
    for number, layer in enumerate(layers):
        line, column = divmod(number, columns)
        for rank, state in enumerate(layer):
            level = line * tallest + (tallest - 1) * (1 - _along(rank, len(layer)))
            places[state] = complex(_along(column, columns), _along(level, levels))
    return Layout(tuple(places[state] for state in sorted(places)), "row" if levels == 1 else "layers")


def _along(position: float, count: int) -> float:
    """From 0 for the first of so many to 1 for the last. A lone one is in the middle."""
    return position / (count - 1) if count > 1 else 0.5
