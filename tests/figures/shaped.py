"""Made-up models whose graphs have a known shape."""

import networkx as nx
import numpy as np

from hmmviz import HMM


def walk_on(graph, symbols=3, seed=0, stays=True):
    """Random steps along the edges of a networkx graph, with its nodes as states, in order."""
    random = np.random.default_rng(seed)
    count = len(graph)
    ties = nx.to_numpy_array(graph) > 0
    steps = (ties | np.diag(stays | ~ties.any(axis=1))) * random.uniform(0.2, 1, (count, count))
    states = [f"S{state + 1}" for state in range(count)]
    emissions = random.dirichlet(np.ones(symbols), count)
    names = [f"v{symbol + 1}" for symbol in range(symbols)]
    return HMM(states, names, np.eye(count)[0], steps / steps.sum(axis=1, keepdims=True), emissions)


def sparse(count):
    graph = nx.cycle_graph(count, nx.DiGraph)
    graph.add_edges_from(nx.gnm_random_graph(count, 2 * count, seed=1, directed=True).edges)
    return graph


def profile(length):
    """Durbin's, with every transition. The states are Begin, I0, then M, D and I for each position, then End."""
    columns = [["Begin", "I0"], *([f"M{k}", f"D{k}", f"I{k}"] for k in range(1, length + 1))]
    steps = {}
    for k, column in enumerate(columns):
        onward = {f"M{k + 1}": 0.8, f"D{k + 1}": 0.1} if k < length else {"End": 0.9}
        steps |= {state: {**onward, f"I{k}": 0.1} for state in column}
    emissions = {state: {"A": 0.7, "C": 0.3} for state in steps if state[0] in "MI"}
    return HMM([*steps, "End"], "AC", {"Begin": 1}, steps, emissions)
