"""Histograms of numbers, under the curve of each state."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmmviz.algorithms.mixture import Histogram, Mixture
from hmmviz.figures.base import BARS, INK, MUTED, PAPER, SMALL_TEXT, Figure, Size, Trace, axis, figure, literal, numbers
from hmmviz.model.ranges import Range
from hmmviz.text.numbers import show

MOST_CURVES = 12
# A spike may rise this many times higher than the tallest bar before it is cut off.
TALLEST_CURVE = 3
# The axis moves in steps, so that a small edit shows as the curves moving and not the scale.
AXIS_STEP = 1.15
HEADROOM = 1.06
NOTABLE_SHARE = 0.001
# In pixels.
MARGIN = {"l": 10, "r": 10, "t": 6, "b": 22, "autoexpand": False}
WIDTH_FOR_A_SCALE = 520
SCALE_WIDTH = 58
HANDLE_REACH = 11
KEY_INSET = 14


@dataclass(frozen=True, eq=False, kw_only=True)
class ValuesChart:
    """`histograms` are by name: the first is drawn as bars, and any other as an outline.

    With handles, a dragged mark's kind is "centre" or "spread", and its index a position in `states`.
    """

    mixture: Mixture
    reach: Range
    histograms: dict[str, Histogram]
    names: Sequence[str]
    colours: Sequence[str]
    has_handles: bool = False

    @property
    def states(self) -> np.ndarray:
        """Those whose curves are drawn: the commonest."""
        emitting = self.mixture.emitting
        return np.sort(emitting[np.argsort(-self.mixture.shares[emitting], kind="stable")[:MOST_CURVES]])

    def figure(self, size: Size) -> Figure:
        values = self.mixture.points(self.reach, self.states)
        heights = self.mixture.heights(values)
        top = self._top(heights.sum(axis=0))
        (name, first), *others = self.histograms.items()
        traces = [self._bars(name, first), *(_outline(*other) for other in others)]
        traces.append(_curve("all states", values, heights.sum(axis=0), color=INK, width=1.3, dash="dash"))
        traces += [_curve(self.names[n], values, heights[n], color=self.colours[n], width=2.2) for n in self.states]
        marks = self._marks(top) if self.has_handles else []
        traces += map(self._handles, marks)
        has_scale = size.width >= WIDTH_FOR_A_SCALE
        y_title = "Density" if self.mixture.family.is_density else "Probability"
        return figure(
            traces,
            size,
            xaxis=axis(range=self._ends(), showgrid=False, showline=True, linecolor=MUTED, exponentformat="power"),
            yaxis=axis(y_title, range=[0, top], visible=has_scale, showgrid=False, exponentformat="power", nticks=5),
            margin={**MARGIN, "l": SCALE_WIDTH} if has_scale else MARGIN,
            annotations=[self._key()],
            meta={"marks": marks},
        )

    def _ends(self) -> list[float]:
        half_a_count = 0 if self.mixture.family.is_density else 0.5
        return [self.reach.low - half_a_count, self.reach.high + half_a_count]

    def _top(self, total: np.ndarray) -> float:
        bars = max(histogram.heights.max() for histogram in self.histograms.values())
        highest = max(bars, min(total.max(), TALLEST_CURVE * bars)) or total.max() or 1
        return AXIS_STEP ** math.ceil(math.log(HEADROOM * highest, AXIS_STEP))

    def _bars(self, name: str, histogram: Histogram) -> Trace:
        spans = map(self._bin_text, histogram.edges.tolist(), histogram.edges[1:].tolist())
        return {
            "type": "bar",
            "name": name,
            "x": numbers(histogram.middles),
            "y": numbers(histogram.heights),
            "width": 0.88 * float(histogram.edges[1] - histogram.edges[0]),
            "marker": {"color": BARS, "opacity": 0.75, "line": {"width": 0}},
            "hovertext": [f"{span}: {count:,} of {histogram.total:,}" for span, count in zip(spans, histogram.counts)],
            "hoverinfo": "text",
        }

    def _bin_text(self, low: float, high: float) -> str:
        family = self.mixture.family
        ends = [low, high] if family.is_density else sorted({low + 0.5, high - 0.5})
        return " to ".join(map(family.label, ends))

    def _key(self) -> dict[str, Any]:
        lines = []
        for sign, (name, histogram) in zip("▮⌐", self.histograms.items()):
            is_notable = histogram.outside > NOTABLE_SHARE * histogram.total and sign == "▮"
            lines.append(f"{sign} {name} ({histogram.outside:,} off the axis)" if is_notable else f"{sign} {name}")
        # On the side that has less to hide.
        is_left = self.reach.share(self.mixture.mean) > 0.5
        side = "left" if is_left else "right"
        place = {"xref": "paper", "yref": "paper", "x": 0 if is_left else 1, "y": 1, "xanchor": side, "yanchor": "top"}
        place["xshift"] = KEY_INSET if is_left else 0
        font = {"size": SMALL_TEXT - 1, "color": MUTED}
        return {"text": "<br>".join([*lines, "╌ all states"]), "align": side, "showarrow": False, "font": font, **place}

    def _marks(self, top: float) -> list[dict[str, Any]]:
        """At each peak and, if the width can be set, one sd from it, on the side that has room."""
        family = self.mixture.family
        centres = family.centres[self.states]
        places = {"centre": centres}
        if any(parameter.is_spread for parameter in family.parameters):
            spreads = family.spreads[self.states]
            places["spread"] = np.where(centres + spreads <= self.reach.high, centres + spreads, centres - spreads)
        marks = []
        for kind, values in places.items():
            x = values.clip(*self.reach)
            y = np.minimum(self.mixture.heights(x)[self.states].diagonal(), top / HEADROOM)
            marks.append({"kind": kind, "x": numbers(x), "y": numbers(y), "reach": HANDLE_REACH, "along": "x"})
        return marks

    def _handles(self, marks: dict[str, Any]) -> Trace:
        family = self.mixture.family
        is_centre = marks["kind"] == "centre"
        texts = [f"mean {family.shown(n, 0)}" if is_centre else f"sd {show(family.spreads[n])}" for n in self.states]
        outline = {"color": [self.colours[state] for state in self.states], "width": 2}
        return {
            "type": "scatter",
            "mode": "markers",
            "x": marks["x"],
            "y": marks["y"],
            "marker": {
                "symbol": "circle" if is_centre else "diamond",
                "size": 12 if is_centre else 8,
                "color": PAPER,
                "line": outline,
            },
            "hovertext": [f"{literal(self.names[state])}: {text}" for state, text in zip(self.states, texts)],
            "hoverinfo": "text",
            "cliponaxis": False,
        }


def _outline(name: str, histogram: Histogram) -> Trace:
    heights = np.append(histogram.heights, histogram.heights[-1])
    return _curve(name, histogram.edges, heights, color=MUTED, width=1, shape="hv")


def _curve(name: str, x: np.ndarray, y: np.ndarray, **line: object) -> Trace:
    points = {"x": numbers(x), "y": numbers(y)}
    return {"type": "scatter", "name": literal(name), "mode": "lines", **points, "line": line, "hoverinfo": "skip"}
