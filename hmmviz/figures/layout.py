"""Where the states of a diagram go."""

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
    ties = graph.to_undirected()
    if nx.is_directed_acyclic_graph(graph) and steps.any():
        return _in_layers([sorted(layer) for layer in nx.topological_generations(graph)])
    if nx.is_tree(ties) and max(degree for _, degree in ties.degree) <= 2:
        end = min(state for state, degree in ties.degree if degree <= 1)
        return _in_layers([[state] for state in nx.dfs_preorder_nodes(ties, end)])
    if size <= 2:
        return _in_layers([[state] for state in range(size)])
    around = nx.circular_layout(graph)
    points = np.array([complex(*around[state]) for state in range(size)]) * -1j * np.exp(-1j * np.pi / size)
    x, y = ((values - values.min()) / np.ptp(values) for values in (points.real, points.imag))
    return Layout(tuple((x + 1j * y).tolist()), "circle")


def _in_layers(layers: list[list[int]]) -> Layout:
    """Left to right, and on to a new line when there are many."""
    lines = -(-len(layers) // MOST_LAYERS_IN_A_LINE)
    across, tallest, places = -(-len(layers) // lines), max(map(len, layers)), {}
    for number, layer in enumerate(layers):
        line, column = divmod(number, across)
        for rank, state in enumerate(layer):
            level = line * tallest + (tallest - 1) * (1 - rank / (len(layer) - 1) if len(layer) > 1 else 0.5)
            x = column / (across - 1) if across > 1 else 0.5
            places[state] = complex(x, level / (lines * tallest - 1) if lines * tallest > 1 else 0.5)
    return Layout(tuple(places[state] for state in sorted(places)), "row" if lines * tallest == 1 else "layers")
