from types import SimpleNamespace

import numpy as np
import pytest

from hmmviz.figures import Size
from hmmviz.figures.bands import bands_figure
from hmmviz.figures.base import FAINT, LIT
from hmmviz.figures.strips import Strip, strips_figure
from hmmviz.text.palette import state_colour
from tests.figures.drawn import place_of, rectangles, shapes, spots, text_at, texts

LEFT = 100
# Leaves 600 pixels for the positions.
SIZE = Size(712, 80)


def runs(figure, pitch):
    """The first position from 0, the length, the colour and the text of each filled box, from the left."""
    boxes = sorted((box for box in rectangles(figure) if box.is_filled), key=lambda box: box.centre.real)
    return [
        (
            round((box.points.real.min() - LEFT) / pitch),
            round(box.width / pitch),
            box.colour,
            text_at(figure, box.centre),
        )
        for box in boxes
    ]


def test_states_are_drawn_as_runs():
    strip = Strip("Path", np.array([2, 2, 2, 0, 1, 1]), ["Sun", "Rain", "Fog"])
    figure = strips_figure([strip], SIZE, first=11, left=LEFT)
    assert runs(figure, pitch=100) == [
        (0, 3, state_colour(2), "Fog"),
        (3, 1, state_colour(0), "Sun"),
        (4, 2, state_colour(1), "Rain"),
    ]
    at, hover, payload = spots(figure)[3]
    assert (at.real, hover, payload, place_of(figure, "14").real) == (450, "14: Sun", 14, 450)


def test_symbols_are_drawn_one_by_one():
    figure = strips_figure([Strip("Seen", np.array([0, 0, 1, 2, 1, 0]), "HT", is_states=False)], SIZE, left=LEFT)
    starts, lengths, colours, shown = zip(*runs(figure, pitch=100))
    assert (starts, set(lengths), "".join(shown)) == ((0, 1, 2, 3, 4, 5), {1}, "HHT?TH")
    assert colours[0] == colours[5] != colours[2] and colours[3] == FAINT


def test_a_long_path_keeps_its_runs_in_place():
    strip = Strip("Path", np.repeat([1, 0, 1], [10_000, 35_000, 15_000]), "ab")
    drawn = runs(strips_figure([strip], SIZE, left=LEFT), pitch=0.01)
    assert [(start, length, name) for start, length, _, name in drawn] == [
        (0, 10_000, "b"),
        (10_000, 35_000, "a"),
        (45_000, 15_000, "b"),
    ]


def test_strips_are_stacked_in_order_and_send_their_payloads():
    strips = [
        Strip("Top", np.array([0]), "ab", payload="first"),
        Strip("Bottom", np.array([1]), "ab", payload="second"),
    ]
    figure = strips_figure(strips, SIZE)
    levels = [place_of(figure, label).imag for label in ("Top", "Bottom")]
    assert levels == [place_of(figure, name).imag for name in "ab"] == sorted(levels)
    assert [(at.imag, payload) for at, _, payload in spots(figure)] == list(zip(levels, ["first", "second"]))


def test_a_symbol_that_is_a_number_is_not_shortened_to_another():
    strip = Strip("Seen", np.tile([0, 1], 15), ["250", "Rain"], is_states=False)
    figure = strips_figure([strip], SIZE, first=1001, left=LEFT)
    assert {text for text in texts(figure) if "," not in text} == {"Seen", "R"}


def test_bands_show_each_path_over_its_range_of_values():
    bands = [
        SimpleNamespace(low=0, high=0.4, indices=np.array([0, 0, 1])),
        SimpleNamespace(low=0.4, high=1, indices=np.array([1, 0, 0])),
    ]
    figure = bands_figure(bands, "ab", now=0.8, title="Stay", size=Size(556, 342))
    zero = place_of(figure, "0").real
    drawn = {}
    for box in rectangles(figure):
        span = tuple(round((x - zero) / 500, 2) for x in (box.points.real.min(), box.points.real.max()))
        drawn[span, box.centre.imag // 100] = text_at(figure, box.centre)
    assert ["".join(drawn[span, time] for time in range(3)) for span in ((0, 0.4), (0.4, 1))] == ["aab", "baa"]
    (rule,) = (shape for shape in shapes(figure) if shape.colour == LIT)
    assert rule.centre.real == pytest.approx(place_of(figure, "0.8").real)
