"""The Values panel: the data and simulated numbers under each state's curve, which can be dragged."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from hmmviz.algorithms.cost import live_values_size
from hmmviz.algorithms.mixture import Histogram, Mixture, bin_edges
from hmmviz.algorithms.sampling import sample
from hmmviz.figures.values import ValuesChart
from hmmviz.model import edits
from hmmviz.model.models import HMM
from hmmviz.model.ranges import Range, value_range
from hmmviz.model.table import Entry
from hmmviz.text.document import listed
from hmmviz.text.numbers import show, show_percent
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.panels import Panel, Rows, columns_table, heading
from hmmviz.views.core.settings import Cause, Kept, Setting, declare

# The axis that a drag began on. If it followed the curve, the value under the pointer would run away.
HELD_AXIS: Setting[Range | None] = declare(
    Setting(key="values.axis", lapses_with=(Cause.OTHER_WORK, Cause.MODEL, Cause.SEQUENCES), kept=Kept.IN_MEMORY)
)


def values_panel(
    context: Context, *, span: int, height: int, model: HMM | None = None, observations: np.ndarray | None = None
) -> Panel:
    """Of the work's model and observations, unless others are given. Only the work's own model can be dragged."""
    is_own = model is None
    shown = model or context.hmm
    data = context.work.record.readable_codes(context.model) if observations is None else observations
    data = np.empty(0) if data is None else data
    count, length = live_values_size(shown, len(data))
    mixture = context.memory.result(Mixture.of, shown, length)
    held = context[HELD_AXIS] if is_own else None
    reach = held or value_range(mixture.family, data)
    edges = bin_edges(mixture.family, reach, len(data) or count * length)
    histograms = {"data": Histogram.of(data, edges)} if len(data) else {}
    if is_own or not histograms:
        # Always the same seed, so that an edit moves the bars without shuffling them.
        histograms["simulated"] = Histogram.of(context.memory.result(sample, shown, count, length, 0).values, edges)
    chart = ValuesChart(
        mixture=mixture,
        reach=reach,
        histograms=histograms,
        names=shown.states,
        colours=shown.colours,
        has_handles=is_own,
    )
    return Panel(
        key="values",
        title=heading("Values", _aside(chart)),
        span=span,
        figure=chart.figure,
        height=height,
        alt=chart_in_words(chart),
        table=partial(chart_table, chart),
        on_drag=partial(_dragged, context, chart) if is_own else None,
    )


def _aside(chart: ValuesChart) -> str:
    if not chart.has_handles:
        return "and each state's share"
    if any(parameter.is_spread for parameter in chart.mixture.family.parameters):
        return "by state; drag ○ to move a curve, ◇ to widen it"
    return "by state; drag ○ to move a curve"


def chart_in_words(chart: ValuesChart) -> str:
    family = chart.mixture.family
    states = [
        f"{chart.names[state]} ({show_percent(chart.mixture.shares[state])} of the time, "
        f"mean {family.shown(state, 0, 4)}, sd {show(family.spreads[state], 4)})"
        for state in chart.states
    ]
    return f"A histogram of the values, under the curves of {listed(states)}."


def chart_table(chart: ValuesChart) -> Rows:
    """The heights of the bars and, at the middle of each, of the curves."""
    bins = next(iter(chart.histograms.values()))
    curves = chart.mixture.heights(bins.middles)
    bars = [histogram.heights for histogram in chart.histograms.values()]
    header = ("from", "to", *chart.histograms, "all states", *(chart.names[state] for state in chart.states))
    columns = np.column_stack([bins.edges[1:], *bars, curves.sum(axis=0), *curves[chart.states]])
    return columns_table(header, bins.edges[:-1].tolist(), columns)()


def _dragged(context: Context, chart: ValuesChart, mark: Mapping[str, Any]) -> Change | None:
    if mark["index"] >= len(chart.states):
        return None
    family = chart.mixture.family
    state = int(chart.states[mark["index"]])
    if mark["kind"] == "spread":
        column = [parameter.is_spread for parameter in family.parameters].index(True)
        smallest = context.work.range_of(Entry("emissions", state, column)).low
        text = Range(smallest, chart.reach.width).short(abs(mark["x"] - family.centres.item(state)))
    else:
        column = 0
        text = chart.reach.short(mark["x"])
    return Change({HELD_AXIS: chart.reach}, model=edits.set_parameter(context.hmm, state, column, text))
