"""A state diagram under way: what its parts share, and its arrows with their labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hmmviz.figures.base import FAINT, LIT, PAPER, clamped, literal, text_width, tinted
from hmmviz.figures.canvas import Canvas, rectangle
from hmmviz.figures.geometry import CURVE_POINTS, Scene, arrows
from hmmviz.model.models import Model
from hmmviz.model.table import Entry
from hmmviz.text.numbers import MOST_DIGITS, shortened

MIDDLE = CURVE_POINTS // 2
# From the bottom.
GLOW_LAYER, FADED_LAYER, MAIN_LAYER, LABEL_LAYER, DETAIL_LAYER, TOKEN_LAYER = range(-1, 5)


@dataclass(frozen=True, eq=False)
class Arrow:
    """The label goes to the first of `label_places` that is free, if any is."""

    entry: Entry
    points: np.ndarray
    width: float
    colour: str
    label: str
    label_colour: str
    label_places: Sequence[complex]


class _Box(NamedTuple):
    centre: complex
    half_width: float
    half_height: float

    def overlaps(self, other: "_Box") -> bool:
        offset = self.centre - other.centre
        meets_across = abs(offset.real) < self.half_width + other.half_width
        return meets_across and abs(offset.imag) < self.half_height + other.half_height


@dataclass
class Drawing:
    model: Model
    scene: Scene
    canvas: Canvas
    lit: Collection[Entry]
    colours: Sequence[str]
    arrows: list[Arrow] = field(default_factory=list)

    def value(self, entry: Entry, digits: int = 3) -> str:
        text = self.model.tables[entry.table].text(entry.row, entry.column, digits)
        if text == "1":
            # A state that stays with 0.9999 must not look absorbing.
            return shortened(self.model.exact(entry), characters=len("0.") + MOST_DIGITS)
        return text

    def hover(self, entry: Entry) -> str:
        return f"{literal(self.model.name_of(entry))} = {self.value(entry, MOST_DIGITS)}"

    def draw_arrows(self) -> None:
        curves = np.array([arrow.points for arrow in self.arrows])
        widths = np.array([arrow.width for arrow in self.arrows])
        reach = self.scene.radius * 0.9
        taken = [_Box(centre, reach, reach) for centre in self.scene.centres.tolist()]
        for arrow, outline in zip(self.arrows, arrows(curves, widths)):
            self.canvas.fill(outline, arrow.colour, layer=FADED_LAYER if arrow.colour == FAINT else MAIN_LAYER)
            if arrow.entry in self.lit:
                self.canvas.stroke(arrow.points, tinted(LIT, 0.6), width=11, layer=GLOW_LAYER)
            place = self._draw_label(arrow, taken)
            self.canvas.spot(arrow.points[MIDDLE] if place is None else place, self.hover(arrow.entry))

    def _draw_label(self, arrow: Arrow, taken: list[_Box]) -> complex | None:
        """Where it went, which is then taken."""
        font = clamped(self.scene.radius / 2 + 1, least=10.5, most=14)
        width = text_width(arrow.label, font) + 4
        for place in arrow.label_places:
            box = _Box(place, width / 2, font / 2)
            if self._is_inside(box) and not any(map(box.overlaps, taken)):
                taken.append(box._replace(half_height=box.half_height + 1))
                self.canvas.fill(rectangle(place, width, font), PAPER, layer=LABEL_LAYER)
                self.canvas.text(place, arrow.label, font, arrow.label_colour, bold=arrow.entry in self.lit)
                return place
        return None

    def _is_inside(self, box: _Box) -> bool:
        width, height = self.scene.size
        fits_across = box.half_width <= box.centre.real <= width - box.half_width
        return fits_across and box.half_height <= box.centre.imag <= height - box.half_height
