"""Curves, and arrows along them. Points are x + yi in pixels, with y downwards."""

import numpy as np

CURVE_POINTS = 13
MIDDLE = CURVE_POINTS // 2
UP = -1j
DOWN = 1j
ALONG = np.linspace(0, 1, CURVE_POINTS)


def towards(start: complex, stop: complex) -> complex:
    """One pixel of the way."""
    return (stop - start) / abs(stop - start)


def length(curve: np.ndarray) -> float:
    return float(np.abs(np.diff(curve)).sum())


def bezier(start: np.ndarray, control: np.ndarray, stop: np.ndarray, along: np.ndarray) -> np.ndarray:
    return (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * stop


def straight(start: complex, stop: complex) -> np.ndarray:
    return start + (stop - start) * ALONG


def arrows(curves: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """An outline for each curve: a shaft of that width, and a head whose tip is the curve's end."""
    widths = widths[:, None]
    lengths = np.abs(np.diff(curves)).sum(axis=1, keepdims=True)
    head_lengths = np.minimum(5 + 2 * widths, lengths * 0.55)
    shaft = _first_part(curves, share=1 - head_lengths / np.maximum(lengths, 1e-9))
    side = _across(np.gradient(shaft, axis=1)) * widths / 2
    neck = shaft[:, -1:]
    tip = curves[:, -1:]
    barb = _across(tip - neck) * (2 + widths * 0.9)
    return np.hstack([shaft + side, neck + barb, tip, neck - barb, (shaft - side)[:, ::-1]])


def _first_part(curves: np.ndarray, share: np.ndarray) -> np.ndarray:
    count = curves.shape[1]
    position = np.arange(count) * share
    index = np.minimum(position.astype(int), count - 2)
    before = np.take_along_axis(curves, index, axis=1)
    after = np.take_along_axis(curves, index + 1, axis=1)
    return before + (position - index) * (after - before)


def _across(directions: np.ndarray) -> np.ndarray:
    """One pixel, at right angles."""
    return 1j * np.exp(1j * np.angle(directions))
