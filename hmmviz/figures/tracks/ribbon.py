"""A path, or a sequence of symbols, as one coloured track."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

import numpy as np

from hmmviz.algorithms.binning import Runs, binned_kinds
from hmmviz.figures.base import GREY, INK, MUTED, SMALL_TEXT, TEXT_SIZE, fitted, literal, text_on, text_width
from hmmviz.figures.names import fitted_names
from hmmviz.figures.tracks.frame import CLEAR, LEAST_FOR_A_GAP, Band, Frame, Paint, pointer_guide
from hmmviz.model.observations import name_at

# In pixels.
HEIGHT = 17
GAP_ABOVE = 2
LEAST_FOR_A_LETTER = 6.5
LEAST_FOR_A_NAME = 26
GREYS = 12
# A stack of fewer symbols than this would be only noise.
FEWEST_STACKED = 16
# A picture's palette has no more.
MOST_COLOURS = 255


@dataclass(frozen=True, eq=False)
class Ribbon:
    """`values` are places in `names`. With `colours` they are drawn as runs, and without, one by one in greys."""

    key: str
    label: str
    values: np.ndarray
    names: Sequence[str]
    colours: Sequence[str] = ()
    fixed_height: ClassVar[int] = GAP_ABOVE + HEIGHT
    rows: ClassVar[int] = 0

    @property
    def labels(self) -> Sequence[str]:
        return [self.label]

    def draw(self, frame: Frame, band: Band) -> dict[str, Any]:
        band = Band(band.top + GAP_ABOVE, HEIGHT)
        draw_label(frame, self.label, band.middle)
        is_spelled = not self.colours and frame.pitch >= self._least_pitch(frame)
        if self.colours:
            paint_kinds(frame, band, self.values, [(colour, 1) for colour in self.colours])
        else:
            gap = 1 if frame.pitch >= LEAST_FOR_A_GAP else 0
            is_sampled = len(frame.times) < FEWEST_STACKED * len(frame.edges)
            paint_kinds(frame, band, self.values, self._greys(is_pale=is_spelled), gap, is_sampled)
        if is_spelled or self.colours:
            self._write_names(frame, band)
        readings = [] if frame.is_binned else [[self._name_at(time) for time in frame.times]]
        return pointer_guide(band, self.label, readings)

    def _name_at(self, time: int) -> str:
        return name_at(self.names, self.values[time - 1]) if time else ""

    def _least_pitch(self, frame: Frame) -> float:
        if frame.pitch < LEAST_FOR_A_LETTER:
            return LEAST_FOR_A_LETTER
        letters = max(len(self._name_at(time)) for time in frame.times)
        return min(LEAST_FOR_A_LETTER * letters, LEAST_FOR_A_NAME)

    def _greys(self, is_pale: bool) -> list[Paint]:
        """The last is for a missing observation."""
        count = min(len(self.names), GREYS)
        opacities = np.linspace(0.1, 0.5 if is_pale else 0.95, count).round(2).tolist()
        return [*((GREY, opacities[symbol % count]) for symbol in range(len(self.names))), (GREY, 0)]

    def _write_names(self, frame: Frame, band: Band) -> None:
        first = max(frame.times.start, 1)
        shown = np.asarray(self.values[first - 1 : frame.times.stop - 1])
        runs = Runs.of(shown) if self.colours else Runs.singly(shown)
        has_room = runs.lengths * frame.pitch >= LEAST_FOR_A_LETTER
        named = runs.only(has_room)
        names = [name_at(self.names, value) for value in np.unique(named.values).tolist()]
        size = SMALL_TEXT if self.colours else TEXT_SIZE
        shortened = cache(lambda width: fitted_names(names, width, size))
        for value, start, stop in named.each():
            name = name_at(self.names, value)
            width = (stop - start) * frame.pitch
            font = min(size, width * 1.55)
            fits = text_width(name, font) <= width - (2 if len(name) > 1 else 0)
            if fits or width >= LEAST_FOR_A_NAME:
                at = complex(frame.x_of(first + (start + stop - 1) / 2), band.middle)
                colour = text_on(self.colours[value]) if self.colours else INK
                frame.canvas.text(at, literal(name) if fits else shortened(width - 2)[name], font, colour)


def draw_label(frame: Frame, label: str, y: float) -> None:
    edge = frame.left - 4
    frame.canvas.text(complex(edge, y), fitted(label, edge, TEXT_SIZE), colour=MUTED, side="left")


def paint_kinds(
    frame: Frame, band: Band, values: np.ndarray, paints: Sequence[Paint], gap: float = 0, is_sampled: bool = False
) -> None:
    """Each value in its paint. The values of one bin are stacked, and a rare one gets more than its share.

    If `is_sampled`, a bin shows only its first value.
    """
    places = {paint: place % MOST_COLOURS for place, paint in enumerate(dict.fromkeys(paints))}
    palette = list(places)[:MOST_COLOURS]
    place_of = np.array([places[paint] for paint in paints], np.uint8)
    offsets = frame.offsets
    if frame.is_binned and not is_sampled:
        shown = binned_kinds(place_of[values[offsets[0] : offsets[-1]]], offsets - offsets[0], len(palette)).shown
        tops = np.cumsum(shown, axis=0) / shown.sum(axis=0)
        depths = (np.arange(band.height) + 0.5) / band.height
        codes = 1 + (depths[:, None, None] > tops).sum(axis=1)
    else:
        codes = np.tile(1 + place_of[values[offsets[:-1]]], (band.height, 1))
        codes[:, frame.edges[:-1] == 0] = CLEAR
    frame.paint(codes, palette, band.top, gap)
