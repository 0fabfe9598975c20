"""Simulated counts or measurements against the model's curves."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from hmmviz.algorithms.mixture import Histogram, Mixture, bin_edges, moments
from hmmviz.algorithms.sampling import Sample
from hmmviz.figures.values import ValuesChart
from hmmviz.model.ranges import value_range
from hmmviz.text.document import Block, Grid, Inline, Span, counted
from hmmviz.text.numbers import show_beside
from hmmviz.views.core.controls import Control
from hmmviz.views.core.panels import Panel, heading
from hmmviz.views.shared.values import chart_in_words, chart_table
from hmmviz.views.simulate.drawing import cut_notice

DIGITS = 5


def value_panels(drawn: Sample, count: int, controls: Sequence[Control], height: int) -> list[Panel]:
    """Of the first `count` sequences."""
    model = drawn.model
    mixture = Mixture.of(model, drawn.cap)
    values = drawn.values[: drawn.bounds[count]]
    reach = value_range(mixture.family)
    histogram = Histogram.of(values, bin_edges(mixture.family, reach, len(drawn.values)))
    chart = ValuesChart(
        mixture=mixture, reach=reach, histograms={"simulated": histogram}, names=model.states, colours=model.colours
    )
    bars = Panel(
        key="histogram",
        title=heading("Histogram", f"of {counted(len(values), 'value')}, under each state's share"),
        controls=controls,
        figure=chart.figure,
        height=height,
        alt=chart_in_words(chart),
        table=partial(chart_table, chart),
    )
    blocks = [_summary(chart, values, drawn.state_indices[: len(values)]), *cut_notice(drawn, count)]
    return [bars, Panel(key="summary", title=heading("The values"), blocks=blocks)]


def _summary(chart: ValuesChart, values: np.ndarray, states: np.ndarray) -> Block:
    mixture = chart.mixture
    family = mixture.family

    def row(name: Inline, seen: np.ndarray, exact: tuple[float, float, float]) -> list[Inline]:
        simulated = (len(seen) / max(len(values), 1), *moments(seen))
        # Only a mean can be large beside the sd.
        spreads = (0, exact[2], 0)
        pairs = zip(zip(simulated, exact), spreads)
        return [name, *(show_beside(number, spread, DIGITS) for pair, spread in pairs for number in pair)]

    rows = [row("All states", values, (1, mixture.mean, mixture.deviation))]
    for state in chart.states.tolist():
        exact = (mixture.shares[state], family.centres[state], family.spreads[state])
        rows.append(row(Span(chart.names[state], state=state), values[states == state], exact))
    columns = (f"{kind} {what}" for what in ("share", "mean", "sd") for kind in ("Simulated", "Exact"))
    return Grid(["", *columns], rows)
