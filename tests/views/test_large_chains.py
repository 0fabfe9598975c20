"""Past what can be read as numbers, tables are pictures, and their downloads hold every value."""

import numpy as np
import pytest

from hmmviz import HMM, InputError, MarkovChain
from tests.views.tab import Tab, work_of

COUNT = 150
NAMES = [f"s{n}" for n in range(COUNT)]
STEPS = 0.25 * np.eye(COUNT) + 0.75 * np.roll(np.eye(COUNT), 1, axis=1)
RING = work_of(MarkovChain(NAMES, np.eye(COUNT)[0], STEPS), "s0 s1 s1 s2 s2 s2")


def test_the_n_step_matrix_is_a_picture_whose_download_is_whole():
    tab = Tab(RING, "markov-chain").show("Forecast")
    expected = np.linalg.matrix_power(STEPS, 10)
    assert tab.column("n-step", "s7") == pytest.approx(expected[:, 7])
    (heatmap,) = tab.figure("n-step")["data"]
    assert np.shape(heatmap["z"]) == (100, 100)
    assert heatmap["x"][5] == "s7 to s8"
    assert heatmap["z"][0][5] == pytest.approx(expected[0, 7:9].max(), rel=1e-3)


def test_passage_times_round_a_ring():
    tab = Tab(RING, "markov-chain").show("Long run")
    assert tab.column("first-passage", "s30")[:3] == pytest.approx(np.array([30, 29, 28]) / 0.75)


def test_an_estimate_lists_the_commonest_steps():
    lines = Tab(RING, "markov-chain").show("Estimate").text("counts").splitlines()
    assert lines[2:6] == ["s2 | s2 | 2/2", "s0 | s1 | 1/1", "s1 | s1 | 1/2", "s1 | s2 | 1/2"]


def test_one_of_very_many_options_is_typed():
    words = [f"w{n}" for n in range(1200)]
    tab = Tab(work_of(HMM(["s"], words, [1], [[1]], [np.full(1200, 1 / 1200)]), "w1"))
    assert tab.control("Symbol to count").kind == "text"
    assert tab.set("Symbol to count", "w650").control("Symbol to count").value == "w650"
    with pytest.raises(InputError, match="not one of the 1,200"):
        tab.set("Symbol to count", "w1200")
