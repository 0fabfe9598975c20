"""Sequences as coloured strips, one above the other and aligned."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from hmmviz.algorithms.binning import Runs
from hmmviz.figures.base import (
    FAINT,
    GREY,
    INK,
    MUTED,
    TEXT_SIZE,
    TINY_TEXT,
    Figure,
    Size,
    beginning,
    fitted,
    literal,
    round_numbers,
    text_on,
    text_width,
    tinted,
)
from hmmviz.figures.canvas import Canvas, circle, rectangle
from hmmviz.figures.curves import thinned
from hmmviz.figures.names import fitted_names
from hmmviz.model.observations import name_at
from hmmviz.model.ranges import Range
from hmmviz.text.numbers import shortened, show
from hmmviz.text.palette import state_colour

MOST_SPOTS = 50
SHADES = 8
# In pixels.
AXIS = 18
RIGHT = 12
WIDEST_POSITION = 110
LEAST_FOR_A_LETTER = 6.5
LEAST_FOR_A_GAP = 12
LEAST_FOR_A_WORD = 30
DOT = 2.5


@dataclass(frozen=True, eq=False)
class Strip:
    """States are drawn as runs in their colours, and symbols one by one in shades of grey.

    Numbers have a `reach` in place of names. They are a line within it or, where there is room, written out.
    """

    label: str
    values: np.ndarray
    names: Sequence[str]
    is_states: bool = True
    payload: object = None
    gap_above: int = 2
    reach: Range | None = None
    rows: float = 1
    colours: Sequence[str] = ()

    def colour_of(self, state: int) -> str:
        return self.colours[state] if state < len(self.colours) else state_colour(state)

    def text_at(self, offset: int) -> str:
        value = self.values[offset]
        return show(value) if self.reach else name_at(self.names, value)


def strips_height(strips: Sequence[Strip], row: int = 22) -> int:
    return AXIS + round(sum(row * strip.rows + strip.gap_above for strip in strips))


def strips_figure(
    strips: Sequence[Strip],
    size: Size,
    first: int = 1,
    length: int | None = None,
    left: float | None = None,
) -> Figure:
    """Positions count from `first`. Clicking gives a strip's payload or, if it has none, the position."""
    length = length or max(1, *(len(strip.values) for strip in strips))
    left = left or _label_width(strips, size)
    row = (size.height - strips_height(strips, row=0)) / sum(strip.rows for strip in strips)
    pitch = min((size.width - left - RIGHT) / length, WIDEST_POSITION)
    chart = _Chart(Canvas(size), first=first, left=left, pitch=pitch, height=row)
    bottom = 0.0
    for strip in strips:
        chart = replace(chart, height=row * strip.rows)
        bottom += strip.gap_above + chart.height
        middle = bottom - chart.height / 2
        chart.draw_label(strip, middle)
        if strip.reach:
            chart.draw_numbers(strip.values, strip.reach, middle)
        else:
            chart.draw_runs(strip, middle)
        chart.add_spots(strip, middle)
    chart.draw_axis(length, bottom)
    return chart.canvas.figure(hoverdistance=60)


def _label_width(strips: Sequence[Strip], size: Size) -> float:
    widest = max(text_width(strip.label, TEXT_SIZE) for strip in strips)
    return min(widest + 10, size.width * 0.3)


@dataclass(frozen=True)
class _Chart:
    """`pitch` is the width of a position, and `height` that of a strip."""

    canvas: Canvas
    first: int
    left: float
    pitch: float
    height: float

    def x_of(self, offset: float) -> float:
        return self.left + offset * self.pitch

    def draw_label(self, strip: Strip, middle: float) -> None:
        edge = self.left - 4
        self.canvas.text(complex(edge, middle), fitted(strip.label, edge, TEXT_SIZE), colour=MUTED, side="left")

    def draw_runs(self, strip: Strip, middle: float) -> None:
        values = strip.values
        pitch = self.pitch
        if pitch < 1 and len(values):
            pixels = max(1, int(len(values) * pitch))
            pitch = len(values) * pitch / pixels
            values = commonest(values, bins=pixels, kinds=len(strip.names) + 1)
        is_spelled = not strip.is_states and pitch >= LEAST_FOR_A_LETTER
        gap = 1 if is_spelled and pitch > LEAST_FOR_A_GAP else 0
        names = {value: name_at(strip.names, value) for value in np.unique(values).tolist()}
        labels = cache(partial(fitted_names, names.values()))
        for value, start, stop in runs(values, one_by_one=is_spelled):
            width = (stop - start) * pitch
            centre = complex(self.left + (start + stop) / 2 * pitch, middle)
            colour = strip.colour_of(value) if strip.is_states else _shade(value, len(strip.names), is_pale=is_spelled)
            self.canvas.fill(rectangle(centre, width - gap, self.height), colour)
            if width >= LEAST_FOR_A_LETTER and (strip.is_states or is_spelled):
                self._write(names[value], labels, centre, width, colour=text_on(colour) if strip.is_states else INK)

    def draw_numbers(self, values: np.ndarray, reach: Range, middle: float) -> None:
        if not len(values):
            return
        whole = rectangle(complex(self.x_of(len(values) / 2), middle), len(values) * self.pitch, self.height)
        self.canvas.fill(whole, tinted(GREY, 0.1))
        is_written = self.pitch > LEAST_FOR_A_WORD
        room = self.height - TEXT_SIZE - 2 if is_written else self.height
        offsets, kept = thinned(np.arange(len(values)), values)
        heights = room * ((kept - reach.low) / reach.width).clip(0, 1)
        points = self.left + (offsets + 0.5) * self.pitch + 1j * (middle + self.height / 2 - heights)
        self.canvas.stroke(points, INK, layer=1)
        for point, value in zip(points.tolist(), kept.tolist()) if is_written else ():
            self.canvas.fill(circle(point, DOT), INK, layer=1)
            text = shortened(value, int(self.pitch / LEAST_FOR_A_LETTER))
            self.canvas.text(complex(point.real, middle - (self.height - TEXT_SIZE) / 2 + 1), text, TINY_TEXT, INK)

    def _write(
        self, name: str, labels: Callable[[float, float], dict[str, str]], centre: complex, width: float, colour: str
    ) -> None:
        font = min(TEXT_SIZE, self.height * 0.7, width * 1.55)
        if width > LEAST_FOR_A_WORD or len(name) <= 2:
            self.canvas.text(centre, labels(width, font)[name], font, colour)
        else:
            self.canvas.text(centre, literal(beginning(name, 1)), font, colour)

    def add_spots(self, strip: Strip, middle: float) -> None:
        length = len(strip.values)
        for offset in np.unique(np.linspace(0, length - 1, min(length, MOST_SPOTS)).astype(int)).tolist():
            time = self.first + offset
            about = f"{time:,}: {literal(strip.text_at(offset))}"
            payload = time if strip.payload is None else strip.payload
            self.canvas.spot(complex(self.x_of(offset + 0.5), middle), about, payload)

    def draw_axis(self, length: int, bottom: float) -> None:
        step = next(step for step in round_numbers() if step * self.pitch >= _tick_room(step))
        for time in range(math.ceil(self.first / step) * step, self.first + length, step):
            label = f"{time:,}"
            rightmost = self.canvas.size.width - text_width(label, TINY_TEXT) / 2
            x = min(self.x_of(time - self.first + 0.5), rightmost)
            self.canvas.text(complex(x, bottom + 10), label, TINY_TEXT, MUTED)


def _tick_room(step: int) -> int:
    return 15 + 9 * len(str(step))


def _shade(symbol: int, count: int, is_pale: bool) -> str:
    if symbol == count:
        return FAINT
    # A few shades only, since each costs a trace.
    level = round(symbol / max(count - 1, 1) * (SHADES - 1)) / (SHADES - 1)
    contrast = 0.5 if is_pale else 0.9
    return tinted(GREY, 0.08 + contrast * level)


def runs(values: np.ndarray, one_by_one: bool = False) -> Iterator[tuple[int, int, int]]:
    """The value, start and stop of each run of equal values, or of each position."""
    return (Runs.singly(values) if one_by_one else Runs.of(values)).each()


def commonest(values: np.ndarray, bins: int, kinds: int) -> np.ndarray:
    """The commonest value in each bin, judged from an even spread of its positions."""
    samples_per_bin = 15
    positions = np.linspace(0, len(values) - 1, bins * samples_per_bin).astype(int)
    spread = values[positions].reshape(bins, samples_per_bin)
    tallies = np.bincount((spread + kinds * np.arange(bins)[:, None]).ravel(), minlength=bins * kinds)
    return tallies.reshape(bins, kinds).argmax(axis=1)
