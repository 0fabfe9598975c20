"""The shapes of a state diagram, in pixels: nodes, curves between them, and arrows along the curves."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hmmviz.figures.base import Size
from hmmviz.figures.layout import Layout

CURVE_POINTS = 13
BENDS = np.array([0, 0.14, -0.14, 0.24, -0.24, 0.36, -0.36, 0.5])
TWO_WAY_BENDS = np.array([0.1, 0.18, 0.28, 0.4])
_ALONG = np.linspace(0, 1, CURVE_POINTS)
_DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)


@dataclass(frozen=True, eq=False)
class Scene:
    """`loops` is the direction in which each node's self-loop points."""

    size: Size
    centres: np.ndarray
    radius: float
    loops: np.ndarray

    @property
    def loop_radius(self) -> float:
        return max(5, min(18, 0.55 * self.radius))

    def is_inside(self, points: np.ndarray, margin: float = 0) -> np.ndarray:
        x, y = points.real, points.imag
        return (x > margin) & (x < self.size.width - margin) & (y > margin / 2) & (y < self.size.height - margin / 2)


@lru_cache(maxsize=64)
def scene_for(layout: Layout, size: Size, below: float) -> Scene:
    """The largest nodes that fit, leaving `below` pixels under a row for its emissions."""
    places, count = np.array(layout.places), len(layout.places)
    for radius in np.arange(44.0, 3, -1):
        rim = radius + min(radius * 1.1, 34) + 4
        side = rim + 38 if count == 2 or layout.kind == "circle" else radius + min(34, size.width / 14)
        top = rim + (14 if count < 5 else 4) if layout.kind != "layers" else radius + min(0.9 * radius, 29) + 3
        width, height = size.width - 2 * side, size.height - 2 * top
        if layout.kind == "circle" and count <= 4:
            # The loops of a top or bottom pair point sideways, which leaves more of the height for the nodes.
            top, bottom = radius + 14, top if count == 3 else radius + 14
            height = size.height - top - bottom
        if layout.kind == "row":
            width = min(width, (count - 1) * 240)
            top, height = max(top, (size.height - below) / 2 + (8 if below else 0)), 0
            fits = top + radius <= size.height - below + 1
        else:
            width, fits = min(width, 2.6 * height + 90) if layout.kind == "circle" else width, height > 0
        centres = (size.width - width) / 2 + places.real * width + 1j * (top + places.imag * height)
        gaps = np.abs(centres[:, None] - centres)[np.triu_indices(count, 1)]
        if fits and width >= 0 and gaps.min(initial=1e9) >= radius * (3.6 if count <= 6 else 2.9):
            break
    loops = np.full(count, -1j)
    if layout.kind == "circle" or (count == 2 and layout.kind == "row"):
        outward = places - places.mean()
        outward = outward.real * (3 if count > 4 else 100) + outward.imag * 1j
        loops = outward / np.abs(outward)
    elif layout.kind == "layers":
        loops = np.where(places.imag > 0.9, 1j, -1j)
    return Scene(size, centres, float(radius), loops)


@lru_cache(maxsize=8192)
def curve(scene: Scene, source: int, target: int, two_way: bool) -> np.ndarray:
    """From rim to rim, bent as little as keeps it clear of the other nodes."""
    start, stop, radius = scene.centres[source], scene.centres[target], scene.radius
    if source == target:
        outward, small = scene.loops[source], scene.loop_radius
        centre = start + outward * (radius + small * 0.55)
        opening = np.arccos((abs(centre - start) ** 2 + small**2 - radius**2) / (2 * abs(centre - start) * small))
        return centre - small * outward * np.exp(1j * (opening + _ALONG * 2 * (np.pi - opening)))
    controls = ((start + stop) / 2 - 1j * (stop - start) * (TWO_WAY_BENDS if two_way else BENDS) * 1.5)[:, None]
    options = _bezier(start, controls, stop, np.linspace(0, 1, 25))
    others = np.delete(scene.centres, [source, target])
    clearance = np.abs(options[..., None] - others).min(axis=(1, 2), initial=1e9)
    is_clear = (clearance > radius + 4) & scene.is_inside(options).all(axis=1)
    control = controls[is_clear.argmax(), 0]
    first, last = (end + (control - end) / abs(control - end) * (radius + 1) for end in (start, stop))
    return _bezier(first, control, last, _ALONG)


def _bezier(start: complex, control: np.ndarray, stop: complex, along: np.ndarray) -> np.ndarray:
    return (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * stop


def straight(start: complex, stop: complex) -> np.ndarray:
    return start + (stop - start) * _ALONG


def arrows(curves: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """An outline for each curve: a shaft of that width, and a head whose tip is the curve's end."""
    widths = widths[:, None]
    lengths = np.abs(np.diff(curves)).sum(axis=1, keepdims=True)
    head = np.minimum(5 + 2 * widths, lengths * 0.55)
    position = _ALONG * (1 - head / np.maximum(lengths, 1e-9)) * (CURVE_POINTS - 1)
    before, rows = np.minimum(position.astype(int), CURVE_POINTS - 2), np.arange(len(curves))[:, None]
    shaft = curves[rows, before] + (position - before) * (curves[rows, before + 1] - curves[rows, before])
    side = 1j * np.exp(1j * np.angle(np.gradient(shaft, axis=1))) * widths / 2
    neck, tip = shaft[:, -1:], curves[:, -1:]
    barb = 1j * np.exp(1j * np.angle(tip - neck)) * (2 + widths * 0.9)
    return np.hstack([shaft + side, neck + barb, tip, neck - barb, (shaft - side)[:, ::-1]])


def freest_direction(scene: Scene, state: int, taken: list[complex], reach: float) -> complex:
    """The way out of a node that is furthest from the `taken` points, leaning away from the other nodes."""
    centre = scene.centres[state]
    angles = np.abs(np.angle(_DIRECTIONS[:, None] / (np.array([*taken, centre + 1]) - centre)[: max(len(taken), 1)]))
    inward = scene.centres.mean() - centre
    facing = (_DIRECTIONS / (inward / abs(inward))).real if scene.centres.imag.std() > 1 and abs(inward) > 1 else 0
    room = np.minimum(angles.min(axis=1), 1.2) - 0.7 * np.maximum(facing + 0.2, 0)
    room -= 0.05 * _DIRECTIONS.real + 0.05 * _DIRECTIONS.imag
    return complex(_DIRECTIONS[(room - 9 * ~scene.is_inside(centre + _DIRECTIONS * reach, 14)).argmax()])
