"""The ways that a diagram's arrows take between and around its nodes."""

from functools import lru_cache

import numpy as np

from hmmviz.figures.diagram.scene import DIRECTIONS, Scene
from hmmviz.figures.geometry import ALONG, DOWN, UP, bezier, towards
from hmmviz.figures.layout.shapes import MOST_CORNERS

# How far a curve's control point lies to its left, as a share of its length, in order of preference.
BENDS = np.array([0, 0.21, -0.21, 0.36, -0.36, 0.54, -0.54, 0.75])
TWO_WAY_BENDS = np.array([0.15, 0.27, 0.42, 0.6])
# In radians: a loop or a start arrow this far from everything else is as good as one further away.
WIDE_ENOUGH = 1.2
# From this radius up, in pixels, a loop needs more points to look round.
LARGE_LOOP = 15


@lru_cache(maxsize=8192)
def bend(scene: Scene, source: int, target: int, two_way: bool) -> float:
    """As little as keeps the curve clear of the other nodes, or else as keeps it clearest."""
    start = scene.centres[source]
    stop = scene.centres[target]
    # A long pair of arrows needs to be no further apart than a short one.
    flattening = min(1, 7 * scene.radius / max(abs(stop - start), 1))
    bends = np.append(TWO_WAY_BENDS[0] * flattening, TWO_WAY_BENDS) if two_way else BENDS
    options = _curves(scene, source, target, bends, along=np.linspace(0, 1, 25))
    others = np.delete(scene.centres, [source, target])
    clearance = np.abs(options[..., None] - others).min(axis=(1, 2), initial=scene.radius + 4)
    clearance[~scene.is_inside(options, margin=4).all(axis=1)] = -1
    return float(bends[clearance.argmax()])


def _curves(scene: Scene, source: int, target: int, bends: np.ndarray, along: np.ndarray) -> np.ndarray:
    """One for each bend, from rim to rim."""
    start = scene.centres[source]
    stop = scene.centres[target]
    controls = (start + stop) / 2 - 1j * (stop - start) * bends[:, None]
    first, last = (end + np.exp(1j * np.angle(controls - end)) * (scene.radius + 1) for end in (start, stop))
    return bezier(first, controls, last, along)


@lru_cache(maxsize=8192)
def curve(scene: Scene, source: int, target: int, two_way: bool) -> np.ndarray:
    return _curves(scene, source, target, np.array([bend(scene, source, target, two_way)]), ALONG)[0]


def loop_centre(scene: Scene, state: int, outward: complex) -> complex:
    return scene.centres[state] + outward * (scene.radius + scene.loop_radius * 0.55)


def loop(scene: Scene, state: int, outward: complex) -> np.ndarray:
    """The part of a small circle that lies outside the node."""
    small = scene.loop_radius
    centre = loop_centre(scene, state, outward)
    distance = abs(centre - scene.centres[state])
    # By the law of cosines, the angle at which the two circles cross.
    cosine = (distance**2 + small**2 - scene.radius**2) / (2 * distance * small)
    opening = np.arccos(min(cosine, 1))
    along = np.linspace(0, 1, 25) if small >= LARGE_LOOP else ALONG
    return centre - small * outward * np.exp(1j * (opening + along * 2 * (np.pi - opening)))


def loop_direction(scene: Scene, state: int, taken: list[complex]) -> complex:
    """Where the layout has left room for it, if it has. Otherwise away from the `taken` points."""
    count = len(scene.centres)
    offset = scene.centres[state] - scene.centres.mean()
    # Figures are wider than tall, so there is more room at the sides.
    sideways = complex(offset.real * (1 if count > MOST_CORNERS else 100), offset.imag * 1.5)
    is_in_a_row = np.ptp(scene.centres.imag) < 2 * scene.radius
    if sideways and (scene.kind == "ring" or count == 2 or (scene.kind == "placed" and not is_in_a_row)):
        usual = towards(0, sideways)
    else:
        usual = DOWN if offset.imag > scene.radius else UP
    apex = scene.centres[state] + usual * (scene.radius + 1.6 * scene.loop_radius)
    if scene.kind in ("row", "ring") and scene.is_inside(np.array(apex)):
        return usual
    scores = _openness(scene, state, taken, reach=scene.radius + 0.55 * scene.loop_radius, margin=2 * scene.loop_radius)
    return complex(DIRECTIONS[(scores + 0.15 * (DIRECTIONS / usual).real).argmax()])


def start_direction(scene: Scene, state: int, taken: list[complex], reach: float) -> complex:
    """The way out of a node that is furthest from the `taken` points, leaning away from the other nodes."""
    scores = _openness(scene, state, taken, reach, margin=14)
    inward = scene.centres.mean() - scene.centres[state]
    is_in_a_row = scene.centres.imag.std() <= 1
    facing = 0 if is_in_a_row or abs(inward) <= 1 else (DIRECTIONS / towards(0, inward)).real
    scores -= 0.7 * np.maximum(facing + 0.2, 0)
    if scene.kind == "ring" and len(scene.centres) > MOST_CORNERS:
        # All on the same side of their loops, so that no two meet at one label.
        scores += 0.3 * (DIRECTIONS / towards(0, inward * 1j)).real
    # Other things being equal, up and to the left.
    scores -= 0.05 * DIRECTIONS.real + 0.05 * DIRECTIONS.imag
    return complex(DIRECTIONS[scores.argmax()])


def _openness(scene: Scene, state: int, taken: list[complex], reach: float, margin: float) -> np.ndarray:
    """A score for each of the directions, which is low if `reach` pixels that way lies outside or in another node."""
    centre = scene.centres[state]
    angles = np.abs(np.angle(DIRECTIONS[:, None] * np.conj(np.array(taken, complex) - centre)))
    scores = angles.min(axis=1, initial=WIDE_ENOUGH)
    ends = centre + DIRECTIONS * reach
    clearance = np.abs(ends[:, None] - np.delete(scene.centres, state)).min(axis=1, initial=np.inf)
    scores[clearance < scene.radius + scene.loop_radius + 2] -= 3
    scores[~scene.is_inside(ends, margin)] -= 9
    return scores
