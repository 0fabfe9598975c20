from typing import NamedTuple

import numpy as np
import pytest

from hmmviz import HMM, MarkovChain, example
from hmmviz.figures import Size, state_diagram
from hmmviz.figures.base import FAINT, LIT, MUTED, PAPER, tinted
from hmmviz.figures.geometry import CURVE_POINTS, scene_for
from hmmviz.figures.layout import layout_of
from hmmviz.model.edits import new_model
from hmmviz.model.table import Entry
from hmmviz.text.palette import state_colour
from tests.figures.drawn import labels, nearest, place_of, rectangles, shapes, spots, text_at, texts

STEPS = {(0, 0): 0.15, (0, 1): 0.85, (1, 0): 0.05, (1, 1): 0.4, (1, 2): 0.55, (2, 0): 0.7, (2, 2): 0.3}
CHAIN = MarkovChain("abc", [0.25, 0, 0.75], [[STEPS.get((i, j), 0) for j in range(3)] for i in range(3)])
LARGE = Size(900, 600)


class Arrow(NamedTuple):
    tail: complex
    middle: complex
    tip: complex
    width: float
    colour: str


def arrows(figure):
    """An outline runs up one side of the shaft, round the head, and back down the other."""
    found = []
    for shape in shapes(figure):
        outline = shape.points
        if len(outline) == 2 * CURVE_POINTS + 3:
            width = np.abs(outline - outline[::-1])[:CURVE_POINTS].mean()
            found.append(Arrow(outline[0], outline[CURVE_POINTS // 2], outline[CURVE_POINTS + 1], width, shape.colour))
    return found


def nodes(figure):
    return {state: at for at, _, state in spots(figure) if state is not None}


def transitions(figure):
    places = nodes(figure)
    steps = [arrow for arrow in arrows(figure) if arrow.colour != MUTED]
    return {(nearest(places, arrow.tail), nearest(places, arrow.tip)): arrow for arrow in steps}


def test_arrows_join_the_right_states_with_widths_in_order():
    figure = state_diagram(CHAIN, LARGE)
    drawn = transitions(figure)
    assert [text_at(figure, at) for at in nodes(figure).values()] == ["a", "b", "c"]
    assert sorted(drawn, key=lambda step: drawn[step].width) == sorted(STEPS, key=STEPS.get)
    assert all(arrow.colour == state_colour(source) for (source, _), arrow in drawn.items())


def test_each_value_labels_its_own_arrow():
    figure = state_diagram(CHAIN, LARGE)
    middles = {step: arrow.middle for step, arrow in transitions(figure).items()}
    assert {nearest(middles, place_of(figure, str(value))): value for value in STEPS.values()} == STEPS
    hovers = {hover: at for at, hover, _ in spots(figure)}
    assert nearest(middles, hovers["Transitions: b, c = 0.55"]) == (1, 2)


def test_start_arrows_point_at_the_states_that_can_start():
    figure = state_diagram(CHAIN, LARGE)
    starts = {nearest(nodes(figure), arrow.tip): arrow for arrow in arrows(figure) if arrow.colour == MUTED}
    assert set(starts) == {0, 2} and starts[0].width < starts[2].width
    assert nearest(nodes(figure), place_of(figure, "start 0.25")) == 0
    assert nearest(nodes(figure), place_of(figure, "start 0.75")) == 2


def test_focus_token_and_glow():
    figure = state_diagram(CHAIN, LARGE, lit={Entry("transitions", 2, 0)}, token=2, focus=1)
    assert {step for step, arrow in transitions(figure).items() if arrow.colour == FAINT} == {(0, 0), (0, 1), (2, 2)}
    assert {text for text in texts(figure) if text.startswith("0.")} == {"0.05", "0.4", "0.55", "0.7"}
    (ring,) = (shape for shape in shapes(figure) if shape.colour == LIT)
    (glow,) = (shape for shape in shapes(figure) if shape.colour == tinted(LIT, 0.6))
    assert ring.centre == pytest.approx(nodes(figure)[2], abs=0.2)
    assert [nearest(nodes(figure), end) for end in glow.points[[0, -1]]] == [2, 0]


def test_a_stay_that_is_nearly_sure_is_not_labelled_1():
    shown = texts(state_diagram(MarkovChain("ab", [1, 0], [[0.9999, 0.0001], [0, 1]])))
    assert sorted(shown) == ["0.0001", "0.9999", "1", "a", "b", "start"]


def test_silent_states_are_dashed_rings_and_ends_are_double():
    model = example("profile")
    figure = state_diagram(model, LARGE)
    circles = [shape for shape in shapes(figure) if len(shape.points) == 37]
    for state, kinds in (("M1", [(True, "solid")]), ("D2", [(False, "4px,3px")]), ("End", [(False, "solid")] * 2)):
        centre = nodes(figure)[model.states.index(state)]
        assert [(shape.is_filled, shape.dash) for shape in circles if abs(shape.centre - centre) < 1] == kinds


def test_emission_arrows_reach_their_symbols():
    emissions = {(0, "x"): 0.1, (0, "y"): 0.9, (1, "x"): 0.65, (1, "z"): 0.35}
    model = HMM("ab", "xyz", [1, 0], [[0.2, 0.8], [0.6, 0.4]], [[0.1, 0.9, 0], [0.65, 0, 0.35]])
    figure = state_diagram(model, LARGE)
    boxes = {symbol: place_of(figure, symbol) for symbol in "xyz"}
    pale = [arrow for arrow in arrows(figure) if arrow.colour.startswith("rgba")]
    drawn = {(nearest(nodes(figure), arrow.tail), nearest(boxes, arrow.tip)): arrow for arrow in pale}
    assert sorted(drawn, key=lambda pair: drawn[pair].width) == sorted(emissions, key=emissions.get)
    for pair, value in emissions.items():
        line = np.linspace(drawn[pair].tail, drawn[pair].tip, 200)
        assert np.abs(line - place_of(figure, str(value))).min() < 3


@pytest.mark.parametrize("size", [LARGE, Size(600, 180)], ids=["under the states", "inside them"])
def test_emission_bars_are_in_proportion(size):
    rows = [[0.05, 0.1, 0.2, 0.25, 0.4], [0.5, 0.06, 0.14, 0.22, 0.08]]
    figure = state_diagram(HMM("ab", "vwxyz", [1, 0], [[0.3, 0.7], [0.45, 0.55]], rows), size)
    bars = sorted((bar for bar in rectangles(figure) if bar.colour != PAPER), key=lambda bar: bar.centre.real)
    heights = np.array([bar.height for bar in bars])
    assert [nearest(nodes(figure), bar.centre) for bar in bars] == [0] * 5 + [1] * 5
    np.testing.assert_allclose(heights / heights.max() / 2, np.ravel(rows), atol=0.005)
    if size == LARGE:
        for bar, symbol, value in zip(bars, "vwxyz" * 2, np.ravel(rows)):
            column = [text for text, at in labels(figure) if abs(at.real - bar.centre.real) < 1]
            assert {symbol, str(value)} <= set(column)


@pytest.mark.parametrize("name", ["splice-site", "profile", "birth-life-death"])
def test_left_to_right_models_read_left_to_right(name):
    places = layout_of(example(name)).places
    assert all(places[i].real < places[j].real for i, j in np.argwhere(example(name).transitions) if i != j)


@pytest.mark.parametrize("states", [*range(1, 13), 50])
def test_nodes_are_apart_and_inside(states):
    scene = scene_for(layout_of(new_model(states, 2)), Size(540, 400), 0)
    gaps = np.abs(scene.centres[:, None] - scene.centres) + 1e9 * np.eye(states)
    assert gaps.min() > 2 * scene.radius and scene.is_inside(scene.centres, scene.radius).all()
    assert scene.radius >= (15 if states <= 12 else 4)
