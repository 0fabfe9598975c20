"""Finding room for a diagram's labels. A box is its width + its height × i."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from hmmviz.figures.base import text_width
from hmmviz.figures.diagram.scene import Scene
from hmmviz.figures.geometry import length
from hmmviz.text.names import FEWEST_CHARACTERS, told_apart

# In pixels. A label on a shorter arrow would hide too much of it.
SHORT_ARROW = 58
GAP = 2.5


class Labels:
    """They keep clear of the nodes, each other, every arrowhead and all of a short arrow."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._visible: list[complex] = []
        self._centres: list[complex] = []
        self._boxes: list[complex] = []

    def keep_visible(self, curve: np.ndarray, head: np.ndarray) -> None:
        self._visible += head.tolist()
        is_short = length(curve) < SHORT_ARROW or abs(curve[-1] - curve[0]) < length(curve) / 2
        if is_short:
            self._visible += curve.tolist()

    def reserve(self, centre: complex, box: complex) -> None:
        self._centres.append(centre)
        self._boxes.append(box)

    @staticmethod
    def beyond(anchor: complex, way: complex, box: complex) -> complex:
        """The centre of a box that lies just past a line through `anchor`, at right angles to `way`."""
        return anchor + way * (GAP + (abs(way.real) * box.real + abs(way.imag) * box.imag) / 2)

    def claim(self, options: Sequence[complex], box: complex) -> complex | None:
        """The first of these centres at which the box is free. It is then taken."""
        centres = np.array(options, complex)[:, None]
        width, height = self._scene.size
        is_free = _outside(centres - complex(width, height) / 2, complex(width, height) - box)[:, 0] == 0
        is_free &= (_outside(centres - self._scene.centres, box) >= self._scene.radius).all(axis=1)
        is_free &= (_outside(centres - np.array(self._visible), box) > 0).all(axis=1)
        is_free &= (_outside(centres - np.array(self._centres), box + np.array(self._boxes) + 1j) > 0).all(axis=1)
        if not is_free.any():
            return None
        place = complex(options[is_free.argmax()])
        self.reserve(place, box)
        return place


def _outside(offsets: np.ndarray, box: complex | np.ndarray) -> np.ndarray:
    """How far points lie outside a box, given their offsets from its centre."""
    across = np.maximum(np.abs(offsets.real) - box.real / 2, 0)
    down = np.maximum(np.abs(offsets.imag) - box.imag / 2, 0)
    return np.hypot(across, down)


@lru_cache(maxsize=32)
def short_names(names: tuple[str, ...], width: float, font: float) -> list[str]:
    """As plain text of about this width, with no two alike."""
    letter = max(text_width(name, font) / len(name) for name in names)
    return told_apart(names, max(int(width / letter), FEWEST_CHARACTERS))
