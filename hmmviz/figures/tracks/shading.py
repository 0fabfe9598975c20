"""From shares of a column to shades and to rough numbers."""

import math
from collections.abc import Sequence

import numpy as np

from hmmviz.figures.base import GREY
from hmmviz.figures.tracks.frame import Paint

SHADE = "#2a5296"
# The browser brightens a picture of this name in the dark theme.
BRIGHTENED = "shades"
# The shades of one hue: a cell that is not filled yet, a share of 0, and then the others.
UNFILLED = 0
ZERO = 1
LEVELS = 21
# As many as a picture's palette has room for.
MOST_HUES = 12
# Among more rows than this every share is small, so each column's largest gets the strongest shade.
MOST_PLAIN_ROWS = 8
# Opacities, so that they suit both themes. Under numbers the shades are paler.
UNFILLED_OPACITY = 0.05
ZERO_OPACITY = 0.05
FAINTEST = 0.09
STRONGEST_UNDER_NUMBERS = 0.48
_PERCENTS = np.array(["<1%", *(f"{percent}%" for percent in range(1, 100)), ">99%", "100%"])


def levels_of(shares: np.ndarray) -> np.ndarray:
    """Of [row, column]. The more rows share a column, the more a small share is strengthened."""
    if len(shares) > MOST_PLAIN_ROWS:
        largest = shares.max(axis=0)
        strengths = (shares / np.where(largest > 0, largest, 1)) ** 0.75
    else:
        strengths = shares ** math.sqrt(2 / max(len(shares), 2))
    above_zero = ZERO + 1 + np.rint(strengths * (LEVELS - ZERO - 2)).astype(int)
    return np.where(shares > 0, above_zero, ZERO)


def is_strong(level: int) -> bool:
    """Whether text on it must be light."""
    return level > 0.65 * LEVELS


def palette_of(hues: Sequence[str], is_pale: bool) -> tuple[list[Paint], np.ndarray]:
    """A palette, and for each row where its levels begin. Rows without hues all share one."""
    distinct = list(dict.fromkeys(hues))
    if not 0 < len(distinct) <= MOST_HUES:
        hues = distinct = [SHADE]
    strongest = STRONGEST_UNDER_NUMBERS if is_pale else 1
    opacities = [ZERO_OPACITY, *np.linspace(FAINTEST, strongest, LEVELS - ZERO - 1).tolist()]
    palette: list[Paint] = []
    for hue in distinct:
        palette += [(GREY, UNFILLED_OPACITY), *((hue, opacity) for opacity in opacities)]
    return palette, np.array([1 + LEVELS * distinct.index(hue) for hue in hues])


def rough_percents(shares: np.ndarray) -> np.ndarray:
    """Whole ones. Only what is all of its column reads 100%."""
    return _PERCENTS[np.rint(100 * shares).astype(int) + (shares > 1 - 1e-12)]
