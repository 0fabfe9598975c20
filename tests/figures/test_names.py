"""Two long names never look alike, in any figure."""

import numpy as np
import pytest

from hmmviz import HMM, forward
from hmmviz.figures.base import Size
from hmmviz.figures.curves import category_bars, state_probabilities
from hmmviz.figures.diagram.emission_chart import emission_chart
from hmmviz.figures.heatmap import trellis_heatmap
from hmmviz.figures.names import fitted_names
from hmmviz.figures.strips import Strip, strips_figure
from tests.figures.drawn import texts

NAMES = [f"Upstream regulatory region of the gene, {end}" for end in ("left", "right")]


def cut_labels(labels):
    return {label.split(": ")[-1] for label in labels if "…" in label}


@pytest.mark.parametrize("width", range(20, 130, 15))
@pytest.mark.parametrize("stem", ["region ", "上流の調節領域"])
def test_names_differ_at_any_width(stem, width):
    names = [f"{stem}{first}{stem}{second}" for first in "ab" for second in "cd"]
    assert len(set(fitted_names(names * 2, width, 13).values())) == 4


def test_a_trellis_tells_its_observations_apart():
    model = HMM(["A"], NAMES, [1], [[1]], [[0.3, 0.7]])
    assert len(cut_labels(texts(trellis_heatmap(forward(model, NAMES), Size(480, 160))))) == 2


def test_a_strip_tells_its_states_apart():
    figure = strips_figure([Strip("Path", np.array([0, 1]), NAMES)], Size(300, 80))
    assert len(cut_labels(texts(figure))) == 2


def test_legends_and_bars_tell_names_apart():
    halves = np.full((2, 2), 0.5)
    assert len(cut_labels(trace["name"] for trace in state_probabilities(NAMES, halves)["data"])) == 2
    assert len(cut_labels(category_bars(NAMES, *halves, Size(300, 200), "")["layout"]["xaxis"]["ticktext"])) == 2


def test_the_chart_of_emissions_tells_symbols_of_different_states_apart():
    symbols = [*NAMES, *(f"word {n}" for n in range(60))]
    model = HMM(["A", "B"], symbols, [1, 0], [[0.3, 0.7], [0.6, 0.4]], np.eye(2, len(symbols)))
    assert len(cut_labels(texts(emission_chart(model, Size(480, 200))))) == 2
