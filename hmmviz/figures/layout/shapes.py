"""A layout, and how it adapts to the shape of a figure. Points are x + yi, with y downwards."""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from hmmviz.figures.base import Size
from hmmviz.figures.layout.stress import spread_out

Kind = Literal["row", "layers", "ring", "grid", "free"]
# A row or layers go on to a new line when neighbours come closer than this, in pixels.
CRAMPED = 26
FLATTEST_RING = 3.2
# Up to so many states make a triangle or a rectangle, which stretches well as it is.
MOST_CORNERS = 4


@dataclass(frozen=True)
class Layout:
    """`places` lie in the unit square, which stands for `extent`, in steps between neighbours.

    `pattern` tells which transitions it was made for.
    """

    places: tuple[complex, ...]
    kind: Kind
    extent: complex
    pattern: bytes = field(default=b"", compare=False)

    @staticmethod
    def of(points: np.ndarray, kind: Kind) -> "Layout":
        extent = complex(np.ptp(points.real), np.ptp(points.imag))
        return Layout(tuple(in_unit_square(points).tolist()), kind if extent.imag else "row", extent)


def in_unit_square(points: np.ndarray) -> np.ndarray:
    def stretched(values: np.ndarray) -> np.ndarray:
        span = np.ptp(values)
        return (values - values.min()) / span if span else np.full(len(values), 0.5)

    return stretched(points.real) + 1j * stretched(points.imag)


def scaled(points: np.ndarray, width: float, height: float) -> np.ndarray:
    return points.real * width + 1j * points.imag * height


def on_a_ring(turns: np.ndarray, flatness: float = 1) -> np.ndarray:
    """Points at these shares of the way round an ellipse, clockwise from its top."""
    outline = scaled(-1j * np.exp(2j * np.pi * np.linspace(0, 1, 361)), flatness, 1)
    travelled = np.concatenate([[0], np.abs(np.diff(outline)).cumsum()])
    return np.interp(turns % 1, travelled / travelled[-1], outline).round(9)


@lru_cache(maxsize=64)
def suited_to(layout: Layout, size: Size) -> Layout:
    """The same shape, making good use of a figure of this size."""
    places = np.array(layout.places)
    if layout.kind in ("row", "layers"):
        return _folded(layout, size)
    if layout.kind == "ring" and len(places) > MOST_CORNERS:
        order = np.angle(places - places.mean()).argsort().argsort()
        turns = (order - order[0] - 0.5) / len(places)
        places = on_a_ring(turns, flatness=min(size.width / size.height, FLATTEST_RING))
    elif layout.kind == "free":
        places = spread_out(scaled(places, *size), size)
    return replace(layout, places=tuple(in_unit_square(places).tolist()))


def _folded(layout: Layout, size: Size) -> Layout:
    """To and fro over several lines, so that neighbours stay close."""
    columns = round(layout.extent.real) + 1
    rows = round(layout.extent.imag) + 1
    if size.width / columns >= CRAMPED:
        return layout
    line_height = rows + 0.5

    def pitch(lines: int) -> float:
        return min(size.width / math.ceil(columns / lines), size.height / (lines * line_height))

    lines = max(range(1, columns + 1), key=pitch)
    if lines == 1:
        return layout
    width = math.ceil(columns / lines)
    points = scaled(np.array(layout.places), columns - 1, rows - 1)
    line, across = np.divmod(points.real.round(6), width)
    across = np.where(line % 2, width - 1 - across, across)
    return Layout.of(across + 1j * (line * line_height + points.imag), "layers")
