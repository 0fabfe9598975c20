"""How a state diagram shows what each state emits."""

from dataclasses import dataclass

import numpy as np

from hmmviz.figures.base import (
    FAINT,
    LIT,
    MUTED,
    SMALL_TEXT,
    TEXT_SIZE,
    TINY_TEXT,
    Size,
    clamped,
    fitted,
    literal,
    text_width,
    tinted,
)
from hmmviz.figures.canvas import rectangle
from hmmviz.figures.drawing import DETAIL_LAYER, FADED_LAYER, Arrow, Drawing
from hmmviz.figures.geometry import DOWN, UP, straight, towards
from hmmviz.figures.layout import Layout
from hmmviz.model.models import HMM, Model
from hmmviz.model.table import Entry

MOST_EMISSION_ARROWS = 8
MOST_BOXES = 4
MOST_INNER_BARS = 30
MOST_LISTED = 8
OPACITY = 0.45
# In pixels.
LEAST_HEIGHT_FOR_A_ROW_BELOW = 190
LEAST_BAR_PITCH = 16
LEAST_RADIUS_FOR_BARS = 14
BOX_HEIGHT = 28
CARD_HEIGHT = 46


class Picture:
    """This one shows nothing, as for a chain."""

    def room_below(self, size: Size) -> float:
        """The pixels that it needs under a row of states."""
        return 0

    def name_lift(self, radius: float) -> float:
        """How far a state's name must move up, to make room in its node."""
        return 0

    def draw(self, drawing: Drawing) -> None:
        pass

    def about(self, drawing: Drawing, state: int) -> list[str]:
        """Lines of markup for an emitting state's hover label."""
        return []


def picture_of(model: Model, layout: Layout, size: Size) -> Picture:
    if not isinstance(model, HMM):
        return Picture()
    if layout.kind == "row" and size.height >= LEAST_HEIGHT_FOR_A_ROW_BELOW:
        if np.count_nonzero(model.emissions) <= MOST_EMISSION_ARROWS and len(model.symbols) <= MOST_BOXES:
            return _SymbolBoxes(model)
        if size.width / len(model.states) / len(model.symbols) >= LEAST_BAR_PITCH:
            return _Cards(model)
    return _InnerBars(model)


@dataclass(frozen=True)
class _Symbols(Picture):
    model: HMM

    def about(self, drawing: Drawing, state: int) -> list[str]:
        row = self.model.emissions[state]
        likeliest = np.argsort(-row, kind="stable")[:MOST_LISTED].tolist()
        return [
            f"emits {literal(self.model.symbols[symbol])}: {drawing.value(Entry('emissions', state, symbol))}"
            for symbol in likeliest
            if row[symbol]
        ]

    def emitting_states(self) -> list[int]:
        return np.flatnonzero(~self.model.is_silent).tolist()

    def side_by_side(self, middle: complex, pitch: float) -> list[complex]:
        """A place for each symbol."""
        count = len(self.model.symbols)
        return [middle + (symbol - (count - 1) / 2) * pitch for symbol in range(count)]

    def draw_bars(
        self, drawing: Drawing, state: int, *, floor: complex, pitch: float, scale: float, colour: str, layer: int
    ) -> None:
        for symbol, foot in enumerate(self.side_by_side(floor, pitch)):
            height = self.model.emissions[state, symbol] * scale
            outline = rectangle(foot + height / 2 * UP, width=pitch * 0.78, height=max(height, 0.6))
            is_lit = Entry("emissions", state, symbol) in drawing.lit
            drawing.canvas.fill(outline, LIT if is_lit else colour, layer)


class _SymbolBoxes(_Symbols):
    """A box for each symbol, with an arrow from each state that emits it."""

    def room_below(self, size: Size) -> float:
        return min(0.52 * size.height, 150)

    def draw(self, drawing: Drawing) -> None:
        scene = drawing.scene
        pitch = min(scene.size.width / len(self.model.symbols), 140)
        level = min(scene.size.height - BOX_HEIGHT / 2 - 4, scene.centres[0].imag + 190)
        boxes = self.side_by_side(complex(scene.size.width / 2, level), pitch)
        for box, name in zip(boxes, self.model.symbols):
            drawing.canvas.fill(rectangle(box, pitch * 0.76, BOX_HEIGHT), FAINT)
            drawing.canvas.text(box, fitted(name, pitch * 0.74, TEXT_SIZE))
            drawing.canvas.spot(box, literal(name))
        for state, symbol in np.argwhere(self.model.emissions).tolist():
            drawing.arrows.append(self._arrow(drawing, Entry("emissions", state, symbol), boxes[symbol], pitch))

    def _arrow(self, drawing: Drawing, entry: Entry, box: complex, pitch: float) -> Arrow:
        centre = drawing.scene.centres[entry.row]
        lean = clamped((centre - box).real / 8, least=-pitch / 4, most=pitch / 4)
        tip = box + (BOX_HEIGHT / 2 + 1) * UP + lean
        way = towards(centre, tip)
        points = straight(centre + way * (drawing.scene.radius + 2), tip)
        # Flat arrows cross in the middle, so their labels go nearer the box.
        is_steep = abs(way.real) < 0.75
        label_points = [5, 7, 3, 9] if is_steep else [9, 8, 10, 3]
        return Arrow(
            entry,
            points,
            width=0.8 + 2.5 * self.model.emissions[entry.row, entry.column],
            colour=tinted(drawing.colours[entry.row], OPACITY),
            label=drawing.value(entry),
            label_colour=drawing.colours[entry.row],
            label_places=points[label_points].tolist(),
        )


class _Cards(_Symbols):
    """A bar chart under each state."""

    def room_below(self, size: Size) -> float:
        return 2 * CARD_HEIGHT

    def draw(self, drawing: Drawing) -> None:
        scene = drawing.scene
        gutter = 14
        between = abs(scene.centres[1] - scene.centres[0]) if len(scene.centres) > 1 else scene.size.width
        width = min(between - gutter, 2 * scene.centres.real.min())
        pitch = min(40, width / len(self.model.symbols))
        for state in self.emitting_states():
            floor = scene.centres[state] + (scene.radius + 24 + CARD_HEIGHT) * DOWN
            colour = tinted(drawing.colours[state], OPACITY)
            self.draw_bars(
                drawing, state, floor=floor, pitch=pitch, scale=CARD_HEIGHT, colour=colour, layer=FADED_LAYER
            )
            for symbol, foot in enumerate(self.side_by_side(floor, pitch)):
                self._label_bar(drawing, Entry("emissions", state, symbol), foot, pitch)

    def _label_bar(self, drawing: Drawing, entry: Entry, foot: complex, pitch: float) -> None:
        name = fitted(self.model.symbols[entry.column], pitch, SMALL_TEXT)
        drawing.canvas.text(foot + 10 * DOWN, name, SMALL_TEXT)
        drawing.canvas.spot(foot + 14 * UP, drawing.hover(entry))
        value = drawing.value(entry, digits=2)
        if text_width(value, TINY_TEXT) <= pitch + 1:
            height = CARD_HEIGHT * self.model.emissions[entry.row, entry.column]
            drawing.canvas.text(foot + (height + 8) * UP, value, TINY_TEXT, MUTED)


class _InnerBars(_Symbols):
    """Small bars in each node, under its name."""

    def name_lift(self, radius: float) -> float:
        return 0.22 * radius if radius >= LEAST_RADIUS_FOR_BARS else 0

    def draw(self, drawing: Drawing) -> None:
        radius = drawing.scene.radius
        if radius < LEAST_RADIUS_FOR_BARS or len(self.model.symbols) > MOST_INNER_BARS:
            return
        for state in self.emitting_states():
            self.draw_bars(
                drawing,
                state,
                floor=drawing.scene.centres[state] + 0.7 * radius * DOWN,
                pitch=1.2 * radius / len(self.model.symbols),
                scale=0.5 * radius / self.model.emissions.max(),
                colour="#fff",
                layer=DETAIL_LAYER,
            )
