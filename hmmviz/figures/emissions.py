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
    text_on,
    text_width,
    tinted,
)
from hmmviz.figures.canvas import rectangle
from hmmviz.figures.drawing import DETAIL_LAYER, FADED_LAYER, Arrow, Drawing
from hmmviz.figures.geometry import DOWN, UP, Scene, straight, towards
from hmmviz.figures.layout import Layout
from hmmviz.model.models import HMM, Model
from hmmviz.model.table import Entry
from hmmviz.text.numbers import MOST_DIGITS, show

MOST_EMISSION_ARROWS = 8
MOST_BOXES = 4
MOST_INNER_BARS = 30
MOST_LISTED = 8
PARAMETER_DIGITS = 4
OPACITY = 0.45
# In pixels.
LEAST_HEIGHT_FOR_A_ROW_BELOW = 190
LEAST_BAR_PITCH = 16
LEAST_RADIUS_FOR_DETAILS = 14
SMALLEST_FONT = 8
LINE_HEIGHT = 18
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
    has_room_below = layout.kind == "row" and size.height >= LEAST_HEIGHT_FOR_A_ROW_BELOW
    if not model.has_symbols:
        return _ParametersBelow(model) if has_room_below else _ParametersInside(model)
    if has_room_below:
        if np.count_nonzero(model.emissions) <= MOST_EMISSION_ARROWS and len(model.symbols) <= MOST_BOXES:
            return _SymbolBoxes(model)
        if size.width / len(model.states) / len(model.symbols) >= LEAST_BAR_PITCH:
            return _Cards(model)
    return _InnerBars(model)


@dataclass(frozen=True)
class _Emitted(Picture):
    model: HMM

    def emitting_states(self) -> list[int]:
        return np.flatnonzero(~self.model.is_silent).tolist()


class _Parameters(_Emitted):
    """For any family of numbers."""

    def lines(self, state: int, digits: int) -> list[str]:
        family = self.model.family
        return [f"{title} {show(number, digits)}" for title, number in zip(family.columns, family.numbers[state])]

    def about(self, drawing: Drawing, state: int) -> list[str]:
        return [literal(line) for line in self.lines(state, MOST_DIGITS)]


class _ParametersBelow(_Parameters):
    """A line for each, under the state."""

    def room_below(self, size: Size) -> float:
        return LINE_HEIGHT * (len(self.model.family.columns) + 1)

    def draw(self, drawing: Drawing) -> None:
        width = _width_below(drawing.scene)
        for state in self.emitting_states():
            rim = drawing.scene.centres[state] + drawing.scene.radius * DOWN
            for number, line in enumerate(self.lines(state, PARAMETER_DIGITS), start=1):
                at = rim + number * LINE_HEIGHT * DOWN
                drawing.canvas.text(at, fitted(line, width, TEXT_SIZE), colour=drawing.colours[state])


class _ParametersInside(_Parameters):
    """The bare numbers under the state's name, if they fit."""

    def name_lift(self, radius: float) -> float:
        return _lift_for_details(radius)

    def draw(self, drawing: Drawing) -> None:
        radius = drawing.scene.radius
        for state in self.emitting_states():
            text = ", ".join(show(number, PARAMETER_DIGITS) for number in self.model.family.numbers[state])
            font = min(SMALL_TEXT, 1.6 * radius / text_width(text, 1))
            if radius >= LEAST_RADIUS_FOR_DETAILS and font >= SMALLEST_FONT:
                at = drawing.scene.centres[state] + 0.36 * radius * DOWN
                drawing.canvas.text(at, text, font, text_on(drawing.colours[state]))


class _Symbols(_Emitted):
    def about(self, drawing: Drawing, state: int) -> list[str]:
        row = self.model.emissions[state]
        likeliest = np.argsort(-row, kind="stable")[:MOST_LISTED].tolist()
        return [
            f"emits {literal(self.model.symbols[symbol])}: {drawing.value(Entry('emissions', state, symbol))}"
            for symbol in likeliest
            if row[symbol]
        ]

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
        pitch = min(40, _width_below(scene) / len(self.model.symbols))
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
        return _lift_for_details(radius)

    def draw(self, drawing: Drawing) -> None:
        radius = drawing.scene.radius
        if radius < LEAST_RADIUS_FOR_DETAILS or len(self.model.symbols) > MOST_INNER_BARS:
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


def _width_below(scene: Scene) -> float:
    """The width that each state of a row has to itself."""
    gutter = 14
    between = abs(scene.centres[1] - scene.centres[0]) if len(scene.centres) > 1 else scene.size.width
    return min(between - gutter, 2 * scene.centres.real.min())


def _lift_for_details(radius: float) -> float:
    return 0.22 * radius if radius >= LEAST_RADIUS_FOR_DETAILS else 0
