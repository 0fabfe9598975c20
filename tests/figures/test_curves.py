import numpy as np
import pytest

from hmmviz.algorithms.statistics import Distribution
from hmmviz.figures import Size, histogram, lines, state_probabilities
from hmmviz.figures.curves import Line, category_bars, landscape, running_mean, thinned
from hmmviz.text.palette import state_colour


def by_name(figure):
    return {trace.get("name"): trace for trace in figure["data"]}


def test_bars_are_the_simulated_shares_under_the_exact_ones():
    traces = by_name(histogram(np.array([0, 1, 1, 3, 3, 3, 3, 3]), Distribution(np.array([0.1, 0.2, 0.3, 0.4]))))
    assert traces["simulated"]["x"] == traces["exact"]["x"] == [0, 1, 2, 3]
    assert traces["simulated"]["y"] == [1 / 8, 2 / 8, 0, 5 / 8]
    assert traces["exact"]["y"] == pytest.approx([0.1, 0.2, 0.3, 0.4])


def test_wide_bins_say_what_they_hold_and_what_is_left_out():
    figure = histogram(np.array([0, 4, 5, 149, 900]), Distribution(np.full(150, 1 / 150)), title="Length")
    bars = by_name(figure)["simulated"]
    assert (bars["x"][:2], bars["hovertext"][:2]) == ([2, 7], ["0 to 4", "5 to 9"])
    assert bars["y"] == [0.4, 0.2, *[0] * 27, 0.2]
    assert by_name(figure)["exact"]["y"] == pytest.approx([1 / 30] * 30)
    assert figure["layout"]["xaxis"]["title"]["text"] == "Length, in bins of 5 (20.0% off the axis)"
    assert figure["layout"]["yaxis"]["range"][1] > 0.4


def test_category_bars_stand_over_their_names():
    figure = category_bars(
        ["2020", "b"], np.array([0.3, 0.7]), np.array([0.25, 0.75]), Size(), "", colours=["#0072b2", "#d55e00"]
    )
    x = figure["layout"]["xaxis"]
    names = dict(zip(x["tickvals"], x["ticktext"]))
    heights = [{names[at]: y for at, y in zip(trace["x"], trace["y"])} for trace in figure["data"]]
    assert heights == [{"2020": 0.3, "b": 0.7}, {"2020": 0.25, "b": 0.75}]


def test_each_state_keeps_its_column_and_colour():
    traces = by_name(state_probabilities("abc", np.array([[0.2, 0, 0.8], [0.9, 0, 0.1]]), first=5))
    drawn = {name: (trace["x"], trace["y"], trace["line"]["color"]) for name, trace in traces.items()}
    assert drawn == {"a": ([5, 6], [0.2, 0.9], state_colour(0)), "c": ([5, 6], [0.8, 0.1], state_colour(2))}


def test_the_running_mean_and_its_band():
    traces = by_name(running_mean(np.array([2, 0, 2, 2]), Distribution(np.array([0.5, 0, 0.5])), Size(), most=4))
    assert traces["simulated"]["y"] == pytest.approx([2, 1, 4 / 3, 1.5])
    assert traces["exact"]["y"] == [1, 1]
    band = list(zip(traces["± 2 s.e."]["x"], traces["± 2 s.e."]["y"]))
    assert {(1, 3), (4, 2), (4, 0), (1, -1)} <= set(band)


def test_lines_have_gaps_rules_and_payloads():
    figure = lines([Line([1, 2], [-np.inf, 3], payload="run"), Line([4, 5], [6, 7])], rules=[1.5])
    assert [(trace["y"], trace["customdata"]) for trace in figure["data"]] == [
        ([None, 3], ["run", "run"]),
        ([6, 7], [4, 5]),
    ]
    assert [(rule["x0"], rule["x1"]) for rule in figure["layout"]["shapes"]] == [(1.5, 1.5)]


def test_a_landscape_and_its_climb():
    logs = np.array([[-1, -2], [-3, -np.inf]])
    figure = landscape([np.array([0, 1])] * 2, logs, ["across", "up"], climb=np.array([[0.1, 0.2], [0.3, 0.4]]))
    surface, climb, start = figure["data"]
    assert (surface["z"], surface["zmax"]) == ([[-1, -2], [-3, None]], -1)
    assert (climb["x"], climb["y"], start["x"], start["y"]) == ([0.1, 0.3], [0.2, 0.4], [0.1], [0.2])
    assert [figure["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["across", "up"]


@pytest.mark.parametrize(("length", "peak"), [(100_000, 54_321), (100_150, 100_100)])
def test_thinning_keeps_a_lone_peak(length, peak):
    values = np.zeros(length)
    values[peak] = 1
    x, y = thinned(np.arange(length), values)
    assert len(x) <= 1100 and x[y.argmax()] == peak
