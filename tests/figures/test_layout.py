import networkx as nx
import numpy as np
import pytest

from hmmviz import example
from hmmviz.figures import Size
from hmmviz.figures.layout import is_outgrown, layout_of
from hmmviz.figures.layout.shapes import scaled, suited_to
from hmmviz.model.edits import add_state, new_model
from tests.figures.shaped import profile, sparse, walk_on


def shuffled(graph):
    other = type(graph)()
    other.add_nodes_from([*graph][position] for position in np.random.default_rng(2).permutation(len(graph)))
    other.add_edges_from(graph.edges)
    return other


def in_steps(layout):
    return scaled(np.array(layout.places), layout.extent.real, layout.extent.imag).round(6)


def assert_same_shape(points, graph):
    """Up to turning and mirroring, where the graph's nodes are (row, column)."""
    true = np.array([complex(*node) for node in graph])
    np.testing.assert_allclose(np.abs(points[:, None] - points), np.abs(true[:, None] - true), atol=1e-5)


WITH_HOLES = nx.restricted_view(nx.grid_2d_graph(8, 14), [(2, 3), (2, 4), (3, 4), (5, 9), (5, 10), (0, 0)], []).copy()
KINGS = nx.strong_product(nx.path_graph(5), nx.path_graph(7))
ONE_WAY = nx.DiGraph([(a, b) for a, b in nx.grid_2d_graph(4, 5).edges])


@pytest.mark.parametrize(
    "graph",
    [*(nx.grid_2d_graph(*shape) for shape in [(2, 3), (3, 3), (2, 9), (20, 20)]), WITH_HOLES, KINGS, ONE_WAY],
)
def test_a_grid_is_recovered_whatever_the_order_of_its_states(graph):
    graph = shuffled(graph)
    assert_same_shape(in_steps(layout_of(walk_on(graph))), graph)


def test_a_grid_in_reading_order_stays_so():
    graph = nx.grid_2d_graph(5, 3)
    assert in_steps(layout_of(walk_on(graph))).tolist() == [complex(column, row) for row, column in graph]


def test_a_grid_shows_through_smoothing_and_beside_a_state_that_leads_everywhere():
    graph = nx.grid_2d_graph(4, 6)
    model = walk_on(graph)
    smoothed = model.replace(transitions=0.999 * model.transitions + 0.001 / 24)
    assert_same_shape(in_steps(layout_of(smoothed)), graph)
    assert_same_shape(in_steps(layout_of(add_state(model)))[:-1], graph)


@pytest.mark.parametrize("count", [3, 8, 200])
def test_a_line_keeps_neighbours_together_even_when_folded(count):
    graph = shuffled(nx.path_graph(count))
    layout = suited_to(layout_of(walk_on(graph)), Size(500, 200))
    along = in_steps(layout)[np.argsort([*graph])]
    assert set(np.abs(np.diff(along)).round(3)) <= {1, 1.5}
    assert (layout.kind == "row") == (count < 200)


def test_a_ring_is_in_the_order_of_its_steps():
    graph = shuffled(nx.cycle_graph(9))
    around = in_steps(layout_of(walk_on(graph)))[np.argsort([*graph])]
    gaps = np.abs(around - np.roll(around, 1))
    assert gaps == pytest.approx(gaps[0], rel=0.01)


def test_a_ring_keeps_a_group_together():
    model = new_model(8, 2).with_groups({f"S{state + 1}": "ab"[state % 2] for state in range(8)})
    places = np.array(layout_of(model).places)
    groups = model.grouping.of_state[np.angle(places - places.mean()).argsort()]
    assert np.count_nonzero(groups != np.roll(groups, 1)) == 2


@pytest.mark.parametrize("model", [example("profile"), profile(30)])
def test_a_profile_has_a_row_for_each_kind_of_state_and_a_column_for_each_position(model):
    for name, point in zip(model.states, in_steps(layout_of(model))):
        if name[1:].isdigit():
            assert point == complex(int(name[1:]), "DIM".index(name[0]))


def test_a_large_layout_is_not_found_again_to_see_whether_it_still_suits(monkeypatch):
    model = walk_on(sparse(60))
    layout = layout_of(model)
    monkeypatch.delattr("hmmviz.figures.layout.structure._layout")
    assert not is_outgrown(layout, walk_on(sparse(60), seed=1))
    assert is_outgrown(layout, walk_on(nx.cycle_graph(60)))
