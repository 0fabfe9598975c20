"""Where a diagram's nodes are and how large, in pixels: from a layout, or from the places that states were given."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hmmviz.figures.base import Size, clamped
from hmmviz.figures.layout.shapes import FLATTEST_RING, MOST_CORNERS, Layout, scaled
from hmmviz.model.arrangement import Place

# Past this many states, or below this radius, the diagram is a sketch: dots and thin lines.
MOST_DETAILED = 60
SMALLEST_DETAILED_RADIUS = 8
# In pixels.
LARGEST_RADIUS = 44
LARGEST_DOT = 22
SMALLEST_DOT = 1.5
LONGEST_STEP = 240
NOTE_HEIGHT = 13
LOW = 200
# Between the centres of a sketch's dots, and between those of placed states, in radii.
DOTS_APART = 2.8
PLACED_APART = 2.4
MOST_STRETCH_OF_A_GRID = 1.6
DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)


@dataclass(frozen=True, eq=False)
class Scene:
    """`kind` is the layout's, or "placed"."""

    size: Size
    centres: np.ndarray
    radius: float
    kind: str
    is_sketch: bool

    @property
    def loop_radius(self) -> float:
        return clamped(0.55 * self.radius, least=5, most=18)

    def is_inside(self, points: np.ndarray, margin: float = 0) -> np.ndarray:
        fits_across = (points.real > margin) & (points.real < self.size.width - margin)
        fits_down = (points.imag > margin / 2) & (points.imag < self.size.height - margin / 2)
        return fits_across & fits_down


class _Margins(NamedTuple):
    """Around the rectangle that the nodes' centres may span."""

    side: float
    top: float
    bottom: float


@lru_cache(maxsize=64)
def scene_for(layout: Layout, size: Size, below: float = 0, has_too_many_arrows: bool = False) -> Scene:
    """The largest nodes that fit, leaving `below` pixels under a row for its emissions."""
    count = len(layout.places)
    radii_apart = 3.6 if count <= 6 else 2.9
    if layout.kind == "ring" and count <= 6:
        # Room for labels on the arrows each way.
        radii_apart = 4.2
    if count > MOST_DETAILED or has_too_many_arrows:
        return _sketched(layout, size)
    for radius in range(LARGEST_RADIUS, SMALLEST_DETAILED_RADIUS - 1, -1):
        margins = _margins(layout, size, radius, below)
        if 2 * margins.side <= size.width and margins.top + margins.bottom <= size.height:
            centres = _centres(layout, size, margins)
            # The arrows along the top of a triangle must pass over its third node.
            is_too_flat = layout.kind == "ring" and np.ptp(centres.imag) < 2.6 * radius
            if _least_gap(centres) >= radius * radii_apart and not is_too_flat:
                return Scene(size, centres, float(radius), layout.kind, is_sketch=False)
    return _sketched(layout, size)


def _sketched(layout: Layout, size: Size) -> Scene:
    radius = 0.0
    # The margins depend on the radius, which depends on the room that they leave.
    for _ in range(2):
        edge = radius + 4
        centres = _centres(layout, size, _Margins(edge, edge, edge + NOTE_HEIGHT))
        radius = clamped(_least_gap(centres) / DOTS_APART, least=SMALLEST_DOT, most=LARGEST_DOT)
    return Scene(size, centres, radius, layout.kind, is_sketch=True)


def _margins(layout: Layout, size: Size, radius: float, below: float) -> _Margins:
    count = len(layout.places)
    loop_reach = radius + min(radius * 1.1, 34) + 4
    label_width = 46 if count <= 12 else 24
    label_height = 14
    plain_side = radius + min(40, size.width / 12)
    if layout.kind == "row":
        has_side_loops = count == 2
        above = radius + min(24, radius + 2) + 18 if has_side_loops else loop_reach + label_height
        top = max(above, (size.height - below) / 2 + (8 if below else 0))
        side = loop_reach + label_width if has_side_loops else plain_side
        return _Margins(side, top, bottom=max(size.height - top, radius + below - 1))
    if layout.kind != "ring":
        edge = radius + min(0.9 * radius, 29) + 3
        return _Margins(plain_side, edge, edge)
    side = loop_reach + label_width
    if count > MOST_CORNERS:
        return _Margins(side, loop_reach, loop_reach)
    # The loops of a top or bottom pair point sideways, which leaves more of the height for the nodes.
    beside = radius + label_height
    return _Margins(side, top=beside, bottom=beside if count == MOST_CORNERS or size.height < LOW else loop_reach)


def _centres(layout: Layout, size: Size, margins: _Margins) -> np.ndarray:
    room = max(size.height - margins.top - margins.bottom, 0)
    width = size.width - 2 * margins.side
    height = room
    across, down = layout.extent.real, layout.extent.imag
    if layout.kind in ("row", "layers"):
        width = min(width, across * LONGEST_STEP)
        height = min(height, down * max(3 * width / max(across, 1), 60))
    elif layout.kind == "ring":
        width = min(width, FLATTEST_RING * height + 90)
    elif layout.kind == "grid" and across:
        width = min(width, MOST_STRETCH_OF_A_GRID * height * across / down)
        height = min(height, MOST_STRETCH_OF_A_GRID * width * down / across)
    corner = complex((size.width - width) / 2, margins.top + (room - height) / 2)
    return corner + scaled(np.array(layout.places), width, height)


def _least_gap(centres: np.ndarray) -> float:
    gaps = np.abs(centres[:, None] - centres)
    np.fill_diagonal(gaps, np.inf)
    return gaps.min()


@lru_cache(maxsize=16)
def with_places(automatic: Scene, places: tuple[Place | None, ...]) -> Scene:
    """Places are shares of the width and height. If any lies outside 0 to 1, they are a map, scaled to fit."""
    size = automatic.size
    placed = [state for state, place in enumerate(places) if place]
    pairs = np.array([places[state] for state in placed])
    points = pairs[:, 0] + 1j * pairs[:, 1]
    centres = automatic.centres.copy()
    radius = automatic.radius
    is_sketch = automatic.is_sketch
    if ((pairs >= 0) & (pairs <= 1)).all():
        centres[placed] = scaled(points, *size)
    else:
        fitted = scene_for(Layout.of(points / max(_least_gap(points), 1e-9), "grid"), size, 0, is_sketch)
        centres[placed] = fitted.centres
        radius = fitted.radius
        is_sketch = fitted.is_sketch
    centres = _kept_inside(centres, size, radius)
    for state in range(len(places)):
        if not places[state]:
            centres[state] = _roomy_place(centres[state], centres[placed], size, radius)
            placed.append(state)
    radius = clamped(_least_gap(centres) / PLACED_APART, least=SMALLEST_DOT, most=radius)
    return Scene(size, centres, radius, "placed", is_sketch or radius < SMALLEST_DETAILED_RADIUS)


def _kept_inside(points: np.ndarray, size: Size, radius: float) -> np.ndarray:
    edge = radius + 2
    return points.real.clip(edge, size.width - edge) + 1j * points.imag.clip(edge, size.height - edge)


def _roomy_place(wanted: complex, others: np.ndarray, size: Size, radius: float) -> complex:
    """The nearest to `wanted` that has room, or else the one with most."""
    shares = np.linspace(0.1, 0.9, 17)
    options = _kept_inside(np.append(wanted, scaled(shares[:, None] + 1j * shares, *size)), size, radius)
    room = np.minimum(np.abs(options[:, None] - others).min(axis=1), 3.6 * radius)
    return options[np.lexsort((np.abs(options - wanted), -room))[0]]


def moved(scene: Scene, state: int, wanted: complex) -> list[Place]:
    """Every state's place, with one of them as near to `wanted` as it can come without covering another."""
    reaches = np.linspace(0, 5 * scene.radius, 41)
    options = _kept_inside((wanted + reaches[:, None] * DIRECTIONS).ravel(), scene.size, scene.radius)
    room = np.abs(options[:, None] - np.delete(scene.centres, state)).min(axis=1, initial=np.inf)
    free = options[room > PLACED_APART * scene.radius + 0.2]
    centres = scene.centres.copy()
    if len(free):
        centres[state] = free[0]
    shares = scaled(centres, 1 / scene.size.width, 1 / scene.size.height).round(4)
    return [(share.real, share.imag) for share in shares.tolist()]
