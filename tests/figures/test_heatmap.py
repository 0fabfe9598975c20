"""The numbers are worked by hand, on a model whose tables are all asymmetric."""

import re

import pytest

from hmmviz import HMM, backward, example, forward, viterbi
from hmmviz.algorithms.terms import Cell
from hmmviz.figures import Size, trellis_heatmap
from hmmviz.figures.base import INK, LIT, MUTED
from hmmviz.figures.cells import Marks
from hmmviz.text.numbers import in_ascii
from tests.figures.drawn import labels, nearest, place_of, points, rectangles, shapes, text_at, texts

MODEL = HMM("ab", "xy", [0.6, 0.4], [[0.7, 0.3], [0.2, 0.8]], [[0.9, 0.1], [0.25, 0.75]])
SEEN = "x y y"


def cells(figure):
    """The centre of each box, by the (time, state) that a click on it gives."""
    boxes = figure["data"][0]
    return dict(zip(boxes["customdata"], points(boxes)))


def table(figure, states="ab"):
    """Each state's row as a reader finds it: level with its name, and under each heading."""
    columns = sorted(at.real for text, at in labels(figure) if re.match(r"[\d,]+: ", text))
    return [[text_at(figure, complex(x, place_of(figure, state).imag)) for x in columns] for state in states]


def outlined(figure, colour):
    return {nearest(cells(figure), shape.centre): shape.dash for shape in rectangles(figure, colour)}


def links(figure, colour):
    lines = [shape for shape in shapes(figure) if shape.colour == colour and not shape.is_rectangle]
    return {tuple(nearest(cells(figure), end) for end in line.points[[0, -1]]): line.dash for line in lines}


@pytest.mark.parametrize(
    ("algorithm", "scale", "rows"),
    [
        (forward, "probabilities", [["0.54", "0.0398", "0.006416"], ["0.1", "0.1815", "0.117855"]]),
        (backward, "probabilities", [["0.16015", "0.295", "1"], ["0.3779", "0.62", "1"]]),
        (viterbi, "probabilities", [["0.54", "0.0378", "0.002646"], ["0.1", "0.1215", "0.0729"]]),
        (viterbi, "fractions", [["27/50", "189/5000", "1323/500000"], ["1/10", "243/2000", "729/10000"]]),
        (viterbi, "log2", [["−0.888969", "−4.72547", "−8.56197"], ["−3.32193", "−3.04097", "−3.77794"]]),
        (forward, "shares", [["84.4%", "18%", "5.16%"], ["15.6%", "82%", "94.8%"]]),
    ],
)
def test_numbers_are_in_their_cells(algorithm, scale, rows):
    figure = trellis_heatmap(algorithm(MODEL, SEEN), scale=scale)
    assert table(figure) == rows
    assert [text for text in texts(figure) if ": " in text] == ["1: x", "2: y", "3: y"]
    for (time, state), centre in cells(figure).items():
        assert text_at(figure, centre) == rows[state][time - 1]
    assert f"b at 2: {rows[1][1]}" in figure["data"][0]["hovertext"]


def test_shades_compare_cells_within_a_column():
    figure = trellis_heatmap(forward(MODEL, SEEN))
    colours = figure["data"][0]["marker"]["line"]["color"]
    opacity = {cell: float(colour.split(",")[-1][:-1]) for cell, colour in zip(cells(figure), colours)}
    assert opacity[1, 0] == opacity[2, 1] == opacity[3, 1] > opacity[2, 0] > opacity[1, 1] > opacity[3, 0]


def test_the_best_path_is_outlined_and_each_cell_points_to_its_winner():
    figure = trellis_heatmap(viterbi(MODEL, SEEN))
    assert set(outlined(figure, INK)) == {(1, 0), (2, 1), (3, 1)}
    assert set(links(figure, INK)) == {((1, 0), (2, 1)), ((2, 1), (3, 1))}
    assert set(links(figure, MUTED)) == {((1, 0), (2, 0)), ((1, 0), (2, 1)), ((2, 0), (3, 0)), ((2, 1), (3, 1))}


def test_a_tied_pointer_is_dashed():
    model = HMM("ab", "x", [0.5, 0.5], [[0.3, 0.7], [0.3, 0.7]], [[1], [1]])
    pointers = links(trellis_heatmap(viterbi(model, "x x")), MUTED)
    assert (pointers[(1, 0), (2, 1)], pointers[(1, 1), (2, 1)]) == ("solid", "3px,3px")


def test_a_path_through_silent_states():
    model = example("profile")
    figure = trellis_heatmap(viterbi(model, "A G"), Size(720, 500))
    path = {(time, model.states[state]) for time, state in outlined(figure, INK)}
    assert path == {(0, "Begin"), (1, "M1"), (1, "D2"), (2, "M3"), (2, "End")}
    assert all(model.is_silent[state] for time, state in cells(figure) if time == 0)


def test_asked_and_unfilled_cells_give_nothing_away():
    marks = Marks(asked=[Cell(2, 1)], filled=lambda cell: cell.time < 3)
    figure = trellis_heatmap(viterbi(MODEL, SEEN), marks=marks)
    assert table(figure) == [["0.54", "0.0378", None], ["0.1", "?", None]]
    assert figure["data"][0]["hovertext"][3:] == ["b at 2", "a at 3", "b at 3"]
    assert set(links(figure, MUTED)) == {((1, 0), (2, 0))}


def test_a_selected_cell_is_joined_to_its_inputs():
    marks = Marks(selected=[Cell(3, 0)], inputs=[Cell(2, 0), Cell(2, 1)])
    figure = trellis_heatmap(forward(MODEL, SEEN), marks=marks)
    assert outlined(figure, LIT) == {(3, 0): "solid", (2, 0): "4px,3px", (2, 1): "4px,3px"}
    assert set(links(figure, LIT)) == {((2, 0), (3, 0)), ((2, 1), (3, 0))}


@pytest.mark.parametrize("width", [200, 330, 720])
def test_a_window_keeps_its_exponents(width):
    """b halves at each step, and a is never visited."""
    model = HMM("ab", "xy", [0, 1], [[1, 0], [0, 1]], [[1, 0], [0.5, 0.5]])
    figure = trellis_heatmap(forward(model, "x" * 1000 + "?" * 20), Size(width, 200), start=1000)
    zeros, values = table(figure)
    assert {"1,000: x", "1,001: ?"} <= set(texts(figure)) and set(zeros) == {"0"}
    assert [float(in_ascii(text)) for text in values] == pytest.approx([2.0**-1000] * len(values), rel=0.005, abs=0)
