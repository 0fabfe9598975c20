"""Viterbi's path against a parameter's value: the value runs across, and the sequence down."""

from collections.abc import Sequence

import numpy as np

from hmmviz.algorithms.what_if import Band
from hmmviz.figures.base import INK, LIT, MUTED, PAPER, Figure, Size, fitted, text_on
from hmmviz.figures.canvas import Canvas, rectangle
from hmmviz.figures.strips import commonest
from hmmviz.text.palette import state_colour

LEFT, RIGHT, BOTTOM = 44, 12, 42


def bands_figure(bands: Sequence[Band], names: Sequence[str], now: float, title: str, size: Size) -> Figure:
    canvas, width, height = Canvas(size), size.width - LEFT - RIGHT, size.height - BOTTOM
    for band in bands:
        path = band.indices if len(band.indices) <= height else commonest(band.indices, height, len(names))
        pitch, across = height / len(path), (band.high - band.low) * width
        starts = np.flatnonzero((np.diff(path, prepend=-1) != 0) | (pitch > 16)).tolist()
        for start, stop in zip(starts, [*starts[1:], len(path)]):
            centre = complex(LEFT + (band.low + band.high) / 2 * width, (start + stop) / 2 * pitch)
            colour, tall = state_colour(int(path[start])), (stop - start) * pitch
            canvas.fill(rectangle(centre, across, tall - (pitch > 16)), colour)
            if across > 22 and tall > 14:
                canvas.text(centre, fitted(names[path[start]], across - 4, 13), 13, text_on(colour))
        if across > 8:
            canvas.stroke([LEFT + band.low * width, LEFT + band.low * width + 1j * height], PAPER, 1.5, layer=1)
    length = len(bands[0].indices) if bands else 1
    for time in np.unique(np.linspace(1, length, 6).round().astype(int)).tolist():
        level = np.clip((time - 0.5) / length * height, 7, height - 7)
        canvas.text(complex(LEFT - 6, level), f"{time:,}", 11, MUTED, "left")
    for value in np.linspace(0, 1, 6).tolist():
        canvas.text(complex(LEFT + value * width, height + 10), f"{value:.1g}", 12, MUTED)
    for value in np.linspace(0, 1, 101).tolist():
        canvas.spot(complex(LEFT + value * width, height / 2), f"{value:.2f}", value)
    canvas.text(complex(LEFT + width / 2, height + 30), fitted(f"{title} (positions run downwards)", width, 13), 13)
    for colour, thickness, layer in ((INK, 5, 2), (LIT, 3, 3)):
        canvas.stroke([LEFT + now * width, LEFT + now * width + 1j * height], colour, thickness, layer=layer)
    return canvas.figure(hoverdistance=-1)
