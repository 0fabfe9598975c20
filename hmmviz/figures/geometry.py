"""The shapes of a state diagram, in pixels: nodes, curves between them, and arrows along the curves."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hmmviz.figures.base import Size, clamped
from hmmviz.figures.layout import Layout

CURVE_POINTS = 13
# How far a curve may swing out, as a share of its length, in order of preference.
BENDS = np.array([0, 0.14, -0.14, 0.24, -0.24, 0.36, -0.36, 0.5])
TWO_WAY_BENDS = np.array([0.1, 0.18, 0.28, 0.4])
# In pixels.
LARGEST_RADIUS = 44
SMALLEST_RADIUS = 4
LONGEST_STEP_IN_A_ROW = 240

UP = -1j
DOWN = 1j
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
        return clamped(0.55 * self.radius, least=5, most=18)

    def is_inside(self, points: np.ndarray, margin: float = 0) -> np.ndarray:
        fits_across = (points.real > margin) & (points.real < self.size.width - margin)
        fits_down = (points.imag > margin / 2) & (points.imag < self.size.height - margin / 2)
        return fits_across & fits_down


class _Frame(NamedTuple):
    """The rectangle that the nodes' centres span, midway across the figure."""

    top: float
    width: float
    height: float
    fits: bool


@lru_cache(maxsize=64)
def scene_for(layout: Layout, size: Size, below: float) -> Scene:
    """The largest nodes that fit, leaving `below` pixels under a row for its emissions."""
    places = np.array(layout.places)
    radii_apart = 3.6 if len(places) <= 6 else 2.9
    for radius in range(LARGEST_RADIUS, SMALLEST_RADIUS - 1, -1):
        frame = _frame(layout, size, radius, below)
        left = (size.width - frame.width) / 2
        centres = left + places.real * frame.width + 1j * (frame.top + places.imag * frame.height)
        if frame.fits and frame.width >= 0 and _least_gap(centres) >= radius * radii_apart:
            break
    return Scene(size, centres, float(radius), loops=_loop_directions(layout))


def _frame(layout: Layout, size: Size, radius: float, below: float) -> _Frame:
    count = len(layout.places)
    loop_reach = radius + min(radius * 1.1, 34) + 4
    label_width = 38
    label_height = 14 if count < 5 else 4
    has_side_loops = count == 2 or layout.kind == "circle"
    side = loop_reach + label_width if has_side_loops else radius + min(34, size.width / 14)
    width = size.width - 2 * side
    top = bottom = loop_reach + label_height

    if layout.kind == "row":
        top = max(top, (size.height - below) / 2 + (8 if below else 0))
        width = min(width, (count - 1) * LONGEST_STEP_IN_A_ROW)
        return _Frame(top, width, height=0, fits=top + radius <= size.height - below + 1)

    if layout.kind == "layers":
        top = bottom = radius + min(0.9 * radius, 29) + 3
    elif count <= 4:
        # The loops of a top or bottom pair point sideways, which leaves more of the height for the nodes.
        top = radius + 14
        if count == 4:
            bottom = top
    height = size.height - top - bottom
    if layout.kind == "circle":
        flattest = 2.6 * height + 90
        width = min(width, flattest)
    return _Frame(top, width, height, fits=height > 0)


def _least_gap(centres: np.ndarray) -> float:
    gaps = np.abs(centres[:, None] - centres)
    return gaps[np.triu_indices(len(centres), 1)].min(initial=np.inf)


def _loop_directions(layout: Layout) -> np.ndarray:
    places = np.array(layout.places)
    if layout.kind == "circle" or (layout.kind == "row" and len(places) == 2):
        # Figures are wider than tall, so there is more room at the sides.
        sideways = 3 if len(places) > 4 else 100
        outward = places - places.mean()
        outward = outward.real * sideways + outward.imag * 1j
        return outward / np.abs(outward)
    is_lowest = places.imag > 0.9
    return np.where(is_lowest, DOWN, UP)


def towards(start: complex, stop: complex) -> complex:
    """One pixel of the way."""
    return (stop - start) / abs(stop - start)


@lru_cache(maxsize=8192)
def curve(scene: Scene, source: int, target: int, two_way: bool) -> np.ndarray:
    """From rim to rim, bent as little as keeps it clear of the other nodes."""
    if source == target:
        return _loop(scene, source)
    start = scene.centres[source]
    stop = scene.centres[target]
    bends = TWO_WAY_BENDS if two_way else BENDS
    controls = (start + stop) / 2 - 1j * (stop - start) * bends * 1.5
    options = _bezier(start, controls[:, None], stop, along=np.linspace(0, 1, 25))
    others = np.delete(scene.centres, [source, target])
    clearance = np.abs(options[..., None] - others).min(axis=(1, 2), initial=np.inf)
    is_clear = (clearance > scene.radius + 4) & scene.is_inside(options).all(axis=1)
    control = controls[is_clear.argmax()]
    first, last = (end + towards(end, control) * (scene.radius + 1) for end in (start, stop))
    return _bezier(first, control, last, _ALONG)


def _loop(scene: Scene, state: int) -> np.ndarray:
    """The part of a small circle that lies outside the node."""
    outward = scene.loops[state]
    small = scene.loop_radius
    distance = scene.radius + small * 0.55
    centre = scene.centres[state] + outward * distance
    # By the law of cosines, the angle at which the two circles cross.
    opening = np.arccos((distance**2 + small**2 - scene.radius**2) / (2 * distance * small))
    angles = opening + _ALONG * 2 * (np.pi - opening)
    return centre - small * outward * np.exp(1j * angles)


def _bezier(start: complex, control: np.ndarray, stop: complex, along: np.ndarray) -> np.ndarray:
    return (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * stop


def straight(start: complex, stop: complex) -> np.ndarray:
    return start + (stop - start) * _ALONG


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
    position = _ALONG * share * (CURVE_POINTS - 1)
    index = np.minimum(position.astype(int), CURVE_POINTS - 2)
    before = np.take_along_axis(curves, index, axis=1)
    after = np.take_along_axis(curves, index + 1, axis=1)
    return before + (position - index) * (after - before)


def _across(directions: np.ndarray) -> np.ndarray:
    """One pixel, at right angles."""
    return 1j * np.exp(1j * np.angle(directions))


def freest_direction(scene: Scene, state: int, taken: list[complex], reach: float) -> complex:
    """The way out of a node that is furthest from the `taken` points, leaning away from the other nodes."""
    centre = scene.centres[state]
    taken_directions = np.array(taken or [centre + 1]) - centre
    angles = np.abs(np.angle(_DIRECTIONS[:, None] / taken_directions))
    wide_enough = 1.2
    scores = np.minimum(angles.min(axis=1), wide_enough)

    inward = scene.centres.mean() - centre
    is_in_a_row = scene.centres.imag.std() <= 1
    facing = 0 if is_in_a_row or abs(inward) <= 1 else (_DIRECTIONS / (inward / abs(inward))).real
    scores -= 0.7 * np.maximum(facing + 0.2, 0)
    # Other things being equal, up and to the left.
    scores -= 0.05 * _DIRECTIONS.real + 0.05 * _DIRECTIONS.imag
    is_outside = ~scene.is_inside(centre + _DIRECTIONS * reach, margin=14)
    scores[is_outside] -= 9
    return complex(_DIRECTIONS[scores.argmax()])
