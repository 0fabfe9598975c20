"""Observations that are numbers, over the colours of a path and the level of each of its states."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from hmmviz.algorithms.binning import Runs, binned_extremes
from hmmviz.figures.base import GREY, INK, MUTED, TINY_TEXT, clamped, text_width, tinted
from hmmviz.figures.canvas import points_trace
from hmmviz.figures.tracks.frame import Band, Frame, pointer_guide
from hmmviz.figures.tracks.ribbon import draw_label, paint_kinds
from hmmviz.model.models import HMM
from hmmviz.text.numbers import show_beside

TINT = 0.13
# In pixels.
GAP_ABOVE = 2
PADDING = 6
LEAST_FOR_A_DOT = 3
LEAST_FOR_A_LEVEL = 4
LEAST_FOR_A_SCALE = 50
NUMBER_ROOM = 13


@dataclass(frozen=True, eq=False)
class Series:
    """`path` has a state for each value, unless the observations are impossible."""

    key: str
    label: str
    values: np.ndarray
    model: HMM
    path: np.ndarray | None = None
    fixed_height: ClassVar[int] = GAP_ABOVE + 2 * PADDING
    rows: ClassVar[int] = 4

    @property
    def labels(self) -> list[str]:
        return [self.label]

    def draw(self, frame: Frame, band: Band) -> dict[str, Any]:
        band = Band(band.top + GAP_ABOVE, band.height - GAP_ABOVE)
        draw_label(frame, self.label, band.middle)
        if self.path is not None:
            self._tint(frame, band, self.path)
        times = range(max(frame.times.start, 1), frame.times.stop)
        values = self.values[times.start - 1 : times.stop - 1]
        texts = [] if frame.is_binned else [self.model.family.label(value) for value in values.tolist()]
        if not np.isnan(values).all():
            is_written = bool(texts) and max(text_width(text, TINY_TEXT) for text in texts) + 4 <= frame.pitch
            chart = _Chart(frame, band, times, float(np.nanmin(values)), float(np.nanmax(values)), is_written)
            self._draw_values(chart, values, texts)
        readings = [[""] * (times.start - frame.times.start) + texts] if texts else []
        return pointer_guide(band, self.label, readings)

    def _tint(self, frame: Frame, band: Band, path: np.ndarray) -> None:
        """Where states share a bin, the one with the higher values is on top."""
        order = np.argsort(-self.model.family.centres)
        paint_kinds(frame, band, np.argsort(order)[path], [(self.model.colours[state], TINT) for state in order])

    def _draw_values(self, chart: "_Chart", values: np.ndarray, texts: list[str]) -> None:
        chart.draw_scale()
        path = None if self.path is None else np.asarray(self.path[chart.times.start - 1 : chart.times.stop - 1])
        if chart.frame.is_binned:
            chart.draw_extremes(*binned_extremes(self.values, chart.frame.offsets))
        else:
            colours = [GREY] * len(values) if path is None else [self.model.colours[state] for state in path.tolist()]
            chart.draw_points(values, colours, texts)
        if path is not None:
            chart.draw_levels(Runs.of(path), self.model)


@dataclass(frozen=True)
class _Chart:
    """Values from `low` to `high` fill the band. If `is_written`, each has its number above it."""

    frame: Frame
    band: Band
    times: range
    low: float
    high: float
    is_written: bool

    def y_of(self, value: Any) -> Any:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5 + 0 * value
        room = self.band.height - 2 * PADDING - (NUMBER_ROOM if self.is_written else 0)
        return self.band.bottom - PADDING - share * room

    def draw_scale(self) -> None:
        if self.band.height >= LEAST_FOR_A_SCALE and not self.is_written and self.high > self.low:
            for value in (self.low, self.high):
                at = complex(self.frame.left - 4, self.y_of(value))
                label = show_beside(value, self.high - self.low, digits=4)
                self.frame.canvas.text(at, label, TINY_TEXT, MUTED, side="left")

    def draw_points(self, values: np.ndarray, colours: list[str], texts: list[str]) -> None:
        canvas = self.frame.canvas
        known = np.flatnonzero(~np.isnan(values))
        points = self.frame.x_of(self.times.start + known) + 1j * self.y_of(values[known])
        stretches = np.split(points, np.flatnonzero(np.diff(known) > 1) + 1)
        for stretch in stretches:
            canvas.stroke(stretch, MUTED, width=0.7)
        # A value between two gaps has no line, so it needs its dot.
        if self.frame.pitch >= LEAST_FOR_A_DOT or min(map(len, stretches)) == 1:
            marker = {"size": clamped(self.frame.pitch * 0.7, 2.5, 7), "color": [colours[n] for n in known.tolist()]}
            canvas.traces.append({**points_trace(points), "mode": "markers", "marker": marker, "hoverinfo": "skip"})
        for n, point in zip(known.tolist(), points.tolist()) if self.is_written else ():
            canvas.text(point - (NUMBER_ROOM - 2) * 1j, texts[n], TINY_TEXT, INK)

    def draw_extremes(self, least: np.ndarray, greatest: np.ndarray) -> None:
        """A bar for each bin, so that no outlier is lost."""
        width = self.frame.width / len(least)
        for n in np.flatnonzero(~np.isnan(least)).tolist():
            x = self.frame.left + (n + 0.5) * width
            ends = [complex(x, self.y_of(least[n]) + 0.5), complex(x, self.y_of(greatest[n]) - 0.5)]
            self.frame.canvas.stroke(ends, tinted(GREY, 0.8), width=round(width, 1))

    def draw_levels(self, runs: Runs, model: HMM) -> None:
        levels = self.y_of(model.family.centres)
        has_room = runs.lengths * self.frame.pitch >= LEAST_FOR_A_LEVEL
        for state, start, stop in runs.only(has_room).each():
            if self.band.top <= levels[state] <= self.band.bottom:
                ends = [complex(self.frame.x_of(self.times.start + end - 0.5), levels[state]) for end in (start, stop)]
                self.frame.canvas.stroke(ends, model.colours[state], width=2, layer=1)
