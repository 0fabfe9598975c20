"""Drawing in pixels with few traces, since plotly's time goes by the trace and the shape, not by the point."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from hmmviz.figures.base import INK, Figure, Size, Trace, figure

# Points are complex numbers, x + yi, with y downwards.
Points = Iterable[complex] | np.ndarray
_CIRCLE = np.exp(2j * np.pi * np.arange(37) / 36)


def circle(centre: complex, radius: float) -> np.ndarray:
    return centre + radius * _CIRCLE


def rectangle(centre: complex, width: float, height: float) -> list[complex]:
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    return [centre + complex(x * width / 2, y * height / 2) for x, y in corners]


class Canvas:
    """Higher layers are drawn over lower ones, and text over all."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self.traces: list[Trace] = []
        self._paths: dict[tuple[int, str, float, str], list[Points]] = defaultdict(list)
        self._texts: list[tuple[complex, str, float, str, str, int]] = []
        self._spots: list[tuple[complex, str, object]] = []

    def fill(self, outline: Points, colour: str, layer: int = 0) -> None:
        self._paths[layer, colour, 0, ""].append(outline)

    def stroke(self, points: Points, colour: str, width: float = 1, dash: str = "solid", layer: int = 0) -> None:
        self._paths[layer, colour, width, dash].append(points)

    def text(
        self, at: complex, markup: str, size: float = 13, colour: str = INK, side: str = "center", bold: bool = False
    ) -> None:
        self._texts.append((at, markup, round(size, 1), colour, f"middle {side}", 700 if bold else 400))

    def spot(self, at: complex, markup: str, payload: object = None) -> None:
        """An unseen place to hover over and click."""
        self._spots.append((at, markup, payload))

    def figure(self, **layout: Any) -> Figure:
        paths = sorted(self._paths.items(), key=lambda item: item[0])
        traces = [*self.traces, *(_path_trace(*style[1:], shapes) for style, shapes in paths)]
        if self._texts or self._spots:
            traces.append(self._text_trace())
        hidden = {"visible": False, "fixedrange": True, "type": "linear"}
        return figure(
            traces,
            self.size,
            margin={"l": 0, "r": 0, "t": 0, "b": 0, "autoexpand": False},
            xaxis={**hidden, "range": [0, self.size.width]},
            yaxis={**hidden, "range": [self.size.height, 0]},
            **layout,
        )

    def _text_trace(self) -> Trace:
        """Spots are its empty texts. A text answers the pointer as the spot nearest to it does."""
        blanks = [(at, "", 1, INK, "middle center", 400) for at, _, _ in self._spots]
        at, text, size, colour, side, weight = map(list, zip(*self._texts, *blanks))
        font = {"size": size, "color": colour, "weight": weight}
        trace = {**points_trace(at), "mode": "text", "text": text, "textfont": font, "textposition": side, **_DEAF}
        if not self._spots:
            return trace
        places = np.array(at)
        nearest = np.abs(places[:, None] - places[len(self._texts) :]).argmin(axis=1).tolist()
        hovers, payloads = zip(*(self._spots[spot][1:] for spot in nearest))
        return {**trace, "hovertext": list(hovers), "hoverinfo": "text", "customdata": list(payloads)}


_DEAF = {"hoverinfo": "skip"}


def points_trace(points: Any) -> Trace:
    array = np.asarray(points, complex).round(1)
    return {"type": "scatter", "x": array.real.tolist(), "y": array.imag.tolist()}


def _path_trace(colour: str, width: float, dash: str, shapes: list[Points]) -> Trace:
    points = np.concatenate([part for shape in shapes for part in (np.asarray(shape), _GAP)])[:-1]
    trace = points_trace(points)
    for gap in np.flatnonzero(np.isnan(points)).tolist():
        trace["x"][gap] = trace["y"][gap] = None
    line = {"color": colour, "width": width, "dash": dash or "solid", "simplify": False}
    return {
        **trace,
        "mode": "lines",
        "line": line,
        **_DEAF,
        **({} if width else {"fill": "toself", "fillcolor": colour}),
    }


_GAP = np.array([complex(np.nan, np.nan)])
