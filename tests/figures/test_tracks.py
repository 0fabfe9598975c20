"""Tracks are read back as a reader sees them: from their pictures' pixels, their lines and their texts."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from hmmviz import HMM, InputError, PoissonHMM, forward, viterbi
from hmmviz.algorithms.binning import Shares
from hmmviz.algorithms.terms import Cell
from hmmviz.figures import Size, trellis_tracks
from hmmviz.figures.base import INK, LIT, MUTED
from hmmviz.figures.cells import Marks
from hmmviz.figures.tracks.figure import tracks_figure
from hmmviz.figures.tracks.heat import Heat
from hmmviz.figures.tracks.ribbon import Ribbon
from hmmviz.teaching.notation import Style
from tests.figures.drawn import labels, points, rectangles, shapes, texts

MODEL = HMM("ab", "xy", [0.6, 0.4], [[0.7, 0.3], [0.2, 0.8]], [[0.9, 0.1], [0.25, 0.75]])
RARE = HMM(["usual", "rare"], "xy", [1, 0], [[0.999, 0.001], [0.2, 0.8]], [[0.999, 0.001], [0.01, 0.99]])
COUNTS = PoissonHMM(["low", "high"], [1, 0], [[0.9, 0.1], [0.2, 0.8]], [2, 20])
SIZE = Size(900, 300)


class Reader:
    def __init__(self, figure):
        json.dumps(figure, allow_nan=False)
        self.figure = figure
        self.guide = figure["layout"]["meta"]["timeline"]
        self.tracks = {track["key"]: track for track in self.guide["tracks"]}

    def x_of(self, time):
        start, stop = self.guide["times"]
        return self.guide["left"] + (time + 0.5 - start) / (stop - start) * self.guide["width"]

    def centre(self, key, time, row):
        track = self.tracks[key]
        share = (track["rows"].index(row) + 0.5) / len(track["rows"])
        return complex(self.x_of(time), track["top"] + share * (track["bottom"] - track["top"]))

    def pixels(self, key):
        (image,) = (image for image in self.figure["layout"]["images"] if image["y"] == self.tracks[key]["top"])
        picture = Image.open(io.BytesIO(base64.b64decode(image["source"].split(",")[1])))
        assert (image["x"], image["sizex"], image["sizey"]) == (self.guide["left"], *picture.size)
        return np.array(picture.convert("RGBA"))

    def pixel(self, key, time, row):
        at = self.centre(key, time, row)
        return self.pixels(key)[int(at.imag - self.tracks[key]["top"]), int(at.real - self.guide["left"])]

    def opacity(self, key, time, row):
        return self.pixel(key, time, row)[3] / 255

    def text(self, key, time, row):
        return next((text for text, at in labels(self.figure) if abs(at - self.centre(key, time, row)) < 1), None)

    def line(self, colour):
        (line,) = (shape for shape in shapes(self.figure) if shape.colour == colour)
        return line.points


def heat(table, times=None, size=SIZE, **how):
    track = Heat(key="heat", title="Heat", shares=how.pop("shares", Shares(table)), **how)
    return Reader(tracks_figure([track], size, range(1, len(table) + 1), times))


def test_shades_follow_each_columns_shares():
    """By hand, a has 84%, 18% and 5% of the first three columns."""
    reader = Reader(trellis_tracks(viterbi(MODEL, "xyy" + "x" * 97), SIZE))
    shades = [[reader.opacity("forward", time, row) for time in (1, 2, 3)] for row in (0, 1)]
    assert np.array(shades) == pytest.approx(
        0.09 + 0.91 * np.array([[0.844, 0.18, 0.052], [0.156, 0.82, 0.948]]), abs=0.03
    )
    assert [row[:3] for row in reader.tracks["forward"]["readings"]] == [["84%", "18%", "5%"], ["16%", "82%", "95%"]]


def test_the_path_runs_through_its_cells():
    reader = Reader(trellis_tracks(viterbi(MODEL, "x" * 40 + "y" * 25 + "x" * 35), SIZE))
    corners = [(1, 0), (40, 0), (41, 1), (65, 1), (66, 0), (100, 0)]
    assert reader.line(LIT) == pytest.approx([reader.centre("viterbi", *corner) for corner in corners], abs=0.1)


def test_symbols_then_shares_then_values_and_pointers_appear():
    best = viterbi(MODEL, "xyy" + "x" * 997)
    whole, symbols, shares, values = (Reader(trellis_tracks(best, SIZE, last=last)) for last in (1000, 100, 25, 8))
    assert [texts(reader.figure).count("y") for reader in (whole, symbols)] == [0, 2]
    assert [reader.text("forward", 2, 1) for reader in (symbols, shares, values)] == [None, "82%", "0.1815"]
    assert [values.text("viterbi", time, 1) for time in (1, 2, 3)] == ["0.1", "0.1215", "0.0729"]
    assert [sum(shape.colour == MUTED for shape in shapes(each.figure)) for each in (shares, values)] == [0, 14]
    outlined = [box.centre for box in rectangles(values.figure, INK)]
    assert outlined[:3] == pytest.approx(
        [values.centre("viterbi", *cell) for cell in ((1, 0), (2, 1), (3, 1))], abs=0.2
    )


@pytest.mark.parametrize(("columns", "digits", "text"), [(8, 6, "0.117855"), (18, 6, "0.1179"), (8, 2, "0.12")])
def test_a_number_has_the_digits_that_fit_or_that_are_asked_for(columns, digits, text):
    table = forward(MODEL, "xyy" + "?" * 20)
    assert heat(table, range(1, columns + 1), style=Style(digits=digits)).text("heat", 3, 1) == text


@pytest.mark.parametrize("last", [300_000, 200_000, 130_000])
def test_a_short_run_of_a_rare_state_shows_at_any_zoom(last):
    best = viterbi(RARE, "x" * 123_456 + "y" * 4 + "x" * 176_540)
    reader = Reader(trellis_tracks(best, SIZE, first=last // 2 - 30_000, last=last))
    for key in ("forward", "viterbi"):
        (strong,) = np.nonzero(reader.pixels(key)[-5, :, 3] > 200)
        assert 2 <= len(strong) <= 6
        assert strong + reader.guide["left"] == pytest.approx(reader.x_of(123_458), abs=5)
    assert reader.line(LIT).imag.max() == pytest.approx(reader.centre("viterbi", 1, 1).imag, abs=0.1)
    ribbon = Ribbon("path", "Path", best.indices, RARE.states, ["#0000ff", "#ff0000"])
    reds = Reader(tracks_figure([ribbon], SIZE, range(1, 300_001))).pixels("path")[:, :, 0] == 255
    assert 2 <= reds.any(axis=0).sum() <= 3
    assert reds.sum(axis=0).max() >= 6


def ring(count):
    steps = np.roll(np.eye(count), 1, axis=1)
    return HMM([f"A long state name {n}" for n in range(count)], "x", np.eye(count)[0], steps, np.ones((count, 1)))


def test_a_state_shows_where_rows_share_a_pixel():
    reader = heat(forward(ring(300), "x" * 290), size=Size(900, 147))
    assert reader.pixels("heat").shape[0] == 100
    assert reader.pixels("heat")[:, :, 3].max(axis=0).min() == 255


def test_zooming_in_on_many_states_keeps_the_leading_ones():
    reader = heat(forward(ring(150), "x" * 100), range(70, 76), style=Style())
    assert [reader.text("heat", time, time - 1) for time in range(70, 76)] == ["1"] * 6
    assert "the 16 leading states of 150" in texts(reader.figure)
    names = [text for text in texts(reader.figure) if text.startswith("A")]
    assert len(set(names)) == len(names) == 16


def test_cells_that_are_not_filled_give_nothing_away():
    marks = Marks(selected=[Cell(3, 0)], asked=[Cell(3, 0)], filled=lambda cell: cell <= Cell(3, 0))
    reader = heat(forward(MODEL, "xyy" * 9), range(1, 9), marks=marks, style=Style())
    assert [reader.text("heat", *cell) for cell in ((2, 1), (3, 0), (3, 1), (4, 0))] == ["0.1815", "?", None, None]
    assert len({tuple(reader.pixel("heat", *cell)) for cell in ((3, 0), (3, 1), (4, 0), (4, 1))}) == 1
    assert reader.tracks["heat"]["readings"][1] == ["16%", "82%", *[""] * 6]


def test_groups_have_one_hue_and_one_row():
    model = ring(3).replace(states="abc").with_groups({"a": "Even", "c": "Even"})
    table = forward(model, "x" * 90)
    states = heat(table)
    hues = [tuple(states.pixel("heat", state + 1, state)[:3]) for state in range(3)]
    assert hues[0] == hues[2] != hues[1]
    groups = heat(table, shares=Shares(table, (0, 1, 0))).tracks["heat"]
    assert (groups["names"], groups["readings"][0][:3]) == (["Even", "b"], ["100%", "<1%", "100%"])


def test_a_series_is_drawn_over_its_states_with_their_levels():
    counts = [1, 3, 2, None, 21, 18, 25] + [2] * 60
    reader = Reader(trellis_tracks(viterbi(COUNTS, counts), SIZE, time_labels=range(1897, 1964)))
    (dots,) = (trace for trace in reader.figure["data"] if trace["mode"] == "markers")
    places = points(dots)
    assert places.real[:5] == pytest.approx([reader.x_of(time) for time in (1, 2, 3, 5, 6)], abs=0.1)

    def value_at(y):
        return 1 + 24 * (y - places[0].imag) / (places[5].imag - places[0].imag)

    assert value_at(places.imag[:7]) == pytest.approx([1, 3, 2, 21, 18, 25, 2], abs=0.05)
    assert dots["marker"]["color"][2:7] == [COUNTS.colours[state] for state in (0, 1, 1, 1, 0)]
    assert value_at(reader.line(COUNTS.colours[1]).imag) == pytest.approx(20, abs=0.05)
    ticks = {text: at.real for text, at in labels(reader.figure) if text.startswith("19")}
    assert ticks["1900"] == pytest.approx(reader.x_of(4), abs=0.1)
    assert all(int(year) % 5 == 0 for year in ticks)


def test_a_long_series_keeps_its_outlier():
    counts = np.full(50_000, 2.0)
    counts[:300] = np.nan
    counts[31_000] = 40
    reader = Reader(trellis_tracks(viterbi(COUNTS, counts), SIZE))
    tallest = max(
        (shape for shape in shapes(reader.figure) if shape.colour.startswith("rgba")), key=lambda bar: bar.height
    )
    assert tallest.centre.real == pytest.approx(reader.x_of(31_001), abs=2)
    assert "40" in texts(reader.figure)
    tints = reader.pixels("observed")[[0, -1], round(reader.x_of(31_001)) - reader.guide["left"], :3]
    assert [f"#{bytes(tint).hex()}" for tint in tints] == [COUNTS.colours[1], COUNTS.colours[0]]


def test_the_figure_is_valid_for_plotly_and_bad_arguments_are_refused():
    best = viterbi(MODEL, "xy" * 50)
    assert len(trellis_tracks(best).to_plotly().layout.images) == 3
    with pytest.raises(InputError, match="100 positions"):
        trellis_tracks(best, first=101)
    with pytest.raises(InputError, match="2 time labels for 100"):
        trellis_tracks(best, time_labels=[1, 2])
