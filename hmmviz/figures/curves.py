"""Figures with axes: curves, histograms and landscapes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmmviz.algorithms.statistics import Distribution
from hmmviz.figures.base import (
    BARS,
    DEFAULT_SIZE,
    INK,
    LIT,
    MUTED,
    PAPER,
    Figure,
    Size,
    Trace,
    axis,
    fitted,
    literal,
    numbers,
    plot,
    tinted,
)
from hmmviz.text.palette import state_colour

MOST_POINTS = 1000
MOST_BARS = 40
DASHES = ("solid", "dash", "dot", "dashdot")
PERCENT = {"tickformat": ".3~%", "rangemode": "tozero"}


@dataclass(frozen=True, eq=False)
class Line:
    """Clicking a point gives `payload`, or else its x."""

    x: Any
    y: Any
    name: str = ""
    colour: str = INK
    width: float = 2
    dash: str = "solid"
    payload: object = None

    def trace(self) -> Trace:
        x, y = thinned(np.asarray(self.x), np.asarray(self.y, float))
        style = {"color": self.colour, "width": self.width, "dash": self.dash}
        return {
            "type": "scatter",
            "x": numbers(x),
            "y": numbers(y),
            "mode": "lines+markers" if len(x) <= 25 else "lines",
            "line": style,
            "marker": {"size": 3 + self.width * 1.5},
            "customdata": numbers(x) if self.payload is None else [self.payload] * len(x),
            "hoverinfo": "x+y+name" if self.name else "x+y",
            **({"name": fitted(self.name, 190, 12)} if self.name else {}),
        }


def thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At most about MOST_POINTS, keeping the lowest and the highest of each stretch, so that no peak is lost."""
    stretch = 2 * len(y) // MOST_POINTS
    if stretch < 3:
        return x, y
    whole = y[: len(y) // stretch * stretch].reshape(-1, stretch)
    offsets = np.arange(len(whole)) * stretch
    kept = np.unique(np.concatenate([[0, len(y) - 1], offsets + whole.argmin(axis=1), offsets + whole.argmax(axis=1)]))
    return x[kept], y[kept]


def dot(x: float, y: float, name: str = "") -> Trace:
    marker = {"size": 12, "color": LIT, "line": {"color": INK, "width": 1.5}}
    trace = {"type": "scatter", "x": numbers([x]), "y": numbers([y]), "mode": "markers", "marker": marker}
    return {**trace, "hoverinfo": "skip", "cliponaxis": False, **({"name": name} if name else {})}


def whole_ticks(span: int) -> dict[str, Any]:
    return {"dtick": 1} if span <= 12 else {"tickformat": ",d"}


def lines(
    curves: Sequence[Line | Trace],
    size: Size = DEFAULT_SIZE,
    x: dict[str, Any] | None = None,
    y: dict[str, Any] | None = None,
    rules: Sequence[float] = (),
) -> Figure:
    """`rules` are dotted vertical lines."""
    style = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": MUTED, "width": 1, "dash": "dot"}}
    traces = [curve.trace() if isinstance(curve, Line) else curve for curve in curves]
    picks_a_curve = any(isinstance(curve, Line) and curve.payload is not None for curve in curves)
    shapes = [{**style, "x0": rule, "x1": rule} for rule in rules]
    return plot(
        traces,
        size,
        x or axis(),
        y or axis(),
        shapes=shapes,
        hoverdistance=-1,
        hovermode="closest" if picks_a_curve else "x",
    )


def state_probabilities(
    names: Sequence[str],
    table: np.ndarray,
    size: Size = DEFAULT_SIZE,
    first: int = 1,
    title: str = "Position",
    are_states: bool = True,
) -> Figure:
    """A curve for each column of a [time, state] table that is ever above 0."""
    times = np.arange(first, first + len(table))
    curves = [
        Line(times, table[:, n], name, state_colour(n) if are_states else (INK, MUTED, BARS)[n % 3], 2, DASHES[n % 4])
        for n, name in enumerate(names)
        if table[:, n].any()
    ]
    x = axis(title, range=[first - 0.5, first + len(table) - 0.5], **whole_ticks(len(table)))
    return lines(curves, size, x, axis(range=[-0.04, 1.04], dtick=0.25))


def binned(values: np.ndarray, exact: Distribution) -> tuple[np.ndarray, int, np.ndarray, np.ndarray, float]:
    """Bins' first values, their width, the simulated and exact shares in each, and the simulated share outside."""
    low, high = exact.quantile(5e-4), exact.quantile(1 - 2e-3)
    width = next(n * 10**power for power in range(9) for n in (1, 2, 5) if n * 10**power * MOST_BARS > high - low)
    if len(exact.probabilities) <= MOST_BARS:
        low, high = 0, len(exact.probabilities) - 1
    elif width == 1:
        low, high = max(low - 1, 0), min(high + 1, len(exact.probabilities) - 1)
    starts = np.arange(low, high + 1, width)
    edges = np.append(starts, starts[-1] + width)
    simulated = np.histogram(values, edges - 0.5)[0] / max(len(values), 1)
    expected = np.histogram(np.arange(len(exact.probabilities)), edges - 0.5, weights=exact.probabilities)[0]
    return (
        starts,
        width,
        simulated,
        expected,
        float(((values < low) | (values >= edges[-1])).mean()) if len(values) else 0,
    )


def histogram(values: np.ndarray, exact: Distribution, size: Size = DEFAULT_SIZE, title: str = "") -> Figure:
    """Simulated values as bars under their exact distribution. The bins depend on the exact one only."""
    starts, width, simulated, expected, outside = binned(values, exact)
    labels = [f"{start:,}" if width == 1 else f"{start:,} to {start + width - 1:,}" for start in starts.tolist()]
    title += f", in bins of {width:,}" * (width > 1) + f" ({outside:.1%} off the axis)" * (outside >= 0.005)
    x = axis(
        title,
        range=[float(starts[0] - 0.5 - width / 4), float(starts[-1] + 1.25 * width - 0.5)],
        **whole_ticks(len(starts) * width),
    )
    return _bars_and_exact(starts + (width - 1) / 2, labels, simulated, expected, size, x, BARS, "lines+markers", width)


def category_bars(
    names: Sequence[str], simulated: np.ndarray, expected: np.ndarray, size: Size, title: str, are_states: bool
) -> Figure:
    positions, room = list(range(len(names))), (size.width - 60) / len(names)
    ticks = {"tickvals": positions, "ticktext": [fitted(name, room, 12) for name in names]} if room > 14 else {}
    colours = [tinted(state_colour(n), 0.6) for n in positions] if are_states else BARS
    x = axis(title, showticklabels=bool(ticks), tickangle=0, **ticks)
    return _bars_and_exact(positions, list(map(literal, names)), simulated, expected, size, x, colours, "markers")


def _bars_and_exact(
    at: Any,
    labels: list[str],
    simulated: np.ndarray,
    expected: np.ndarray,
    size: Size,
    x: dict[str, Any],
    colour: str | list[str],
    mode: str,
    width: int = 1,
) -> Figure:
    common = {"x": numbers(at), "hovertext": labels, "hoverinfo": "text+y+name"}
    bars = {
        "type": "bar",
        "name": "simulated",
        "y": numbers(simulated),
        "marker": {"color": colour, "line": {"width": 0}},
    }
    marker = {"size": 5 if "lines" in mode else 9, "color": INK}
    curve = {"type": "scatter", "name": "exact", "y": numbers(expected), "mode": mode, "marker": marker}
    traces: list[Trace] = [
        {**common, **bars, "width": 0.88 * width},
        {**common, **curve, "line": {"color": INK, "width": 1.5}},
    ]
    # The axis moves in steps, so that a small edit shows as the bars moving and not the scale.
    top = 1.25 ** math.ceil(math.log(1.04 * max(expected.max(), simulated.max(), 1e-9), 1.25))
    return plot(traces, size, x, axis(range=[0, top], **PERCENT))


def running_mean(values: np.ndarray, exact: Distribution, size: Size, most: int, of_stays: bool = False) -> Figure:
    """The mean so far, in a band of two standard errors about the exact mean."""
    counts = np.unique(np.geomspace(1, max(most, 2), 200).astype(int))
    reach, seen = 2 * exact.deviation / np.sqrt(counts), counts[counts <= len(values)]
    outline = {
        "x": numbers([*counts, *counts[::-1]]),
        "y": numbers([*(exact.mean + reach), *(exact.mean - reach[::-1])]),
    }
    band = {"type": "scatter", **outline, "fill": "toself", "fillcolor": tinted("#7d8ba1", 0.25), "mode": "none"}
    curves: list[Line | Trace] = [
        {**band, "name": "± 2 s.e.", "hoverinfo": "skip"},
        {**Line([1, max(most, 2)], [exact.mean] * 2, "exact", MUTED, 1, "dash").trace(), "mode": "lines"},
        Line(seen, np.cumsum(values)[seen - 1] / seen, "simulated"),
    ]
    return lines(curves, size, axis("Stays" if of_stays else "Sequences", type="log", dtick=1, tickformat=",d"), axis())


def landscape(
    values: np.ndarray, logs: np.ndarray, titles: Sequence[str], climb: np.ndarray, size: Size = DEFAULT_SIZE
) -> Figure:
    """Log-likelihoods over two parameters, with a climb that starts at the current model. Clicking gives x and y."""
    finite = logs[np.isfinite(logs)]
    low, high = (float(np.quantile(finite, 0.2)), float(finite.max())) if len(finite) else (0, 1)
    bar = {"thickness": 10, "outlinewidth": 0, "tickfont": {"size": 11}, "x": 1, "xpad": 4}
    surface = {"type": "heatmap", "x": numbers(values), "y": numbers(values), "z": numbers(logs.round(4))}
    style = {
        "zmin": min(low, high - 1e-3),
        "zmax": high,
        "colorscale": "Cividis",
        "colorbar": bar,
        "hoverongaps": False,
    }
    path = Line(climb[:, 0], climb[:, 1], "Baum-Welch's climb", "#d55e00").trace()
    path |= {"mode": "lines+markers", "hoverinfo": "skip", "marker": {"size": 6, "line": {"color": PAPER, "width": 1}}}
    traces = [{**surface, **style, "hoverinfo": "x+y+z"}, path, dot(climb[0, 0], climb[0, 1], "this model")]
    margin = {"l": 58, "r": 70, "t": 28, "b": 42, "autoexpand": False}
    return plot(traces, size, *(axis(title, range=[0, 1], showgrid=False) for title in titles), margin=margin)
