"""Models that emit numbers."""

import json

import pytest

from hmmviz import GaussianHMM, PoissonHMM, forward, viterbi
from hmmviz.figures import Size, state_diagram, trellis_heatmap
from tests.figures.drawn import nearest, place_of, spots, texts

STEPS = [[0.9, 0.1], [0.3, 0.7]]
GAUSSIAN = GaussianHMM("ab", [1, 0], STEPS, means=[-1.5, 3], sds=[0.1, 2])
POISSON = PoissonHMM("ab", [1, 0], STEPS, rates=[2, 10.5])


@pytest.mark.parametrize(
    ("model", "size", "owners"),
    [
        (GAUSSIAN, Size(), {"Mean −1.5": "a", "SD 0.1": "a", "Mean 3": "b", "SD 2": "b"}),
        (GAUSSIAN, Size(720, 110), {"−1.5, 0.1": "a", "3, 2": "b"}),
        (POISSON, Size(), {"Rate 2": "a", "Rate 10.5": "b"}),
    ],
)
def test_each_state_shows_its_parameters(model, size, owners):
    figure = state_diagram(model, size)
    states = {state: place_of(figure, state) for state in "ab"}
    assert {text: nearest(states, place_of(figure, text)) for text in owners} == owners
    assert len(figure.to_plotly().data) == len(figure["data"])


def test_hovering_gives_the_parameters_of_emitting_states_only():
    model = PoissonHMM(["a", "end"], [1, 0], [[0.9, 0.1], [0, 0]], rates=[2.345678, None])
    figure = state_diagram(model)
    hovers = [hover for _, hover, state in spots(figure) if state is not None]
    assert hovers == ["<b>a</b><br>start: 1<br>Rate 2.34568", "<b>end</b> (the end)<br>start: 0"]
    assert "NaN" not in json.dumps(figure)


@pytest.mark.parametrize("scale", ["probabilities", "fractions"])
def test_a_trellis_of_densities_may_pass_1(scale):
    shown = texts(trellis_heatmap(forward(GAUSSIAN, "-1.5 ?"), scale=scale))
    # 1 / (0.1 √(2π)), and then 0.9 and 0.1 of that.
    assert shown == ["3.98942", "0", "3.59048", "0.398942", "1: −1.5", "2: ?", "a", "b"]


def test_a_trellis_of_counts():
    shown = texts(trellis_heatmap(viterbi(POISSON, [0, 1]), scale="ln"))
    # −2, and then −2 + ln(0.9 × 2 e⁻²).
    assert (shown[0], shown[2], shown[4:6]) == ("−2", "−3.41221", ["1: 0", "2: 1"])


def test_a_diagram_tells_large_means_with_small_spreads_apart():
    model = GaussianHMM("ab", [1, 0], [[0.9, 0.1], [0.2, 0.8]], [101324.6, 101325.9], [0.1, 0.1])
    drawn = str(state_diagram(model))
    assert "Mean 101324.6" in drawn
    assert "Mean 101325.9" in drawn
