"""Sequences as coloured strips, one above the other and aligned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hmmviz.figures.base import FAINT, INK, LIT, MUTED, Figure, Size, fitted, literal, text_on, text_width, tinted
from hmmviz.figures.canvas import Canvas, rectangle
from hmmviz.model.models import MISSING
from hmmviz.text.palette import state_colour

AXIS = 18


@dataclass(frozen=True, eq=False)
class Strip:
    """States are drawn as runs in their colours, and symbols one by one in shades of grey."""

    label: str
    values: np.ndarray
    names: Sequence[str]
    is_states: bool = True
    payload: object = None
    gap_above: int = 2


def strips_height(strips: Sequence[Strip], row: int = 22) -> int:
    return AXIS + sum(row + strip.gap_above for strip in strips)


def strips_figure(
    strips: Sequence[Strip],
    size: Size,
    first: int = 1,
    length: int | None = None,
    window: range | None = None,
    left: float | None = None,
) -> Figure:
    """Positions count from `first`. Clicking gives a strip's payload or, if it has none, the position."""
    canvas = Canvas(size)
    length = length or max(1, *(len(strip.values) for strip in strips))
    left = left or min(max(text_width(strip.label, 13) for strip in strips) + 10, size.width * 0.3)
    pitch = min((size.width - left - 12) / length, 110)
    height, top = (size.height - AXIS - sum(strip.gap_above for strip in strips)) / len(strips), 0.0
    for strip in strips:
        top += strip.gap_above + height
        middle = top - height / 2
        canvas.text(complex(left - 4, middle), fitted(strip.label, left - 4, 13), 13, MUTED, "left")
        _draw_strip(canvas, strip, complex(left, middle), pitch, height)
        for time in np.unique(np.linspace(0, len(strip.values) - 1, min(len(strip.values), 50)).astype(int)).tolist():
            about = f"{first + time:,}: {literal((*strip.names, MISSING)[strip.values[time]])}"
            payload = first + time if strip.payload is None else strip.payload
            canvas.spot(complex(left + (time + 0.5) * pitch, middle), about, payload)
    step = next(n * 10**power for power in range(9) for n in (1, 2, 5) if n * 10**power * pitch >= 24 + 9 * power)
    for time in range(-(-first // step) * step, first + length, step):
        x = left + (time - first + 0.5) * pitch
        canvas.text(complex(min(x, size.width - text_width(f"{time:,}", 11) / 2), top + 10), f"{time:,}", 11, MUTED)
    if window:
        centre = complex(left + (window.start - first + len(window) / 2) * pitch, top / 2 + 1)
        canvas.stroke(rectangle(centre, max(len(window) * pitch, 5), top), LIT, 3, layer=1)
    return canvas.figure(hoverdistance=60)


def _draw_strip(canvas: Canvas, strip: Strip, origin: complex, pitch: float, height: float) -> None:
    values, names = strip.values, (*strip.names, MISSING)
    if pitch < 1 and len(values):
        pixels = max(1, int(len(values) * pitch))
        values, pitch = commonest(values, pixels, len(names)), len(values) * pitch / pixels
    is_spelled = not strip.is_states and pitch >= 6.5
    starts = np.flatnonzero((np.diff(values, prepend=-1) != 0) | is_spelled).tolist()
    for start, stop in zip(starts, [*starts[1:], len(values)]):
        value, width = int(values[start]), (stop - start) * pitch
        centre, font = origin + (start + stop) / 2 * pitch, min(13, height * 0.7, width * 1.55)
        colour = state_colour(value) if strip.is_states else _shade(value, len(strip.names), is_spelled)
        canvas.fill(rectangle(centre, width - is_spelled * (pitch > 12), height), colour)
        if width >= 6.5 and (strip.is_states or is_spelled):
            text = (
                fitted(names[value], width, font) if width > 30 or len(names[value]) < 3 else literal(names[value][0])
            )
            canvas.text(centre, text, font, text_on(colour) if strip.is_states else INK)


def _shade(symbol: int, count: int, is_pale: bool) -> str:
    level = round(symbol / max(count - 1, 1) * 7) / 7
    return FAINT if symbol == count else tinted("#7d8ba1", 0.08 + (0.5 if is_pale else 0.9) * level)


def commonest(values: np.ndarray, bins: int, kinds: int) -> np.ndarray:
    """The commonest value in each bin, judged from an even spread of its positions."""
    spread = values[np.linspace(0, len(values) - 1, bins * 15).astype(int)].reshape(bins, -1)
    tallies = np.bincount((spread + kinds * np.arange(bins)[:, None]).ravel(), minlength=bins * kinds)
    return tallies.reshape(bins, kinds).argmax(axis=1)
