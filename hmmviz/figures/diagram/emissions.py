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
from hmmviz.figures.diagram.drawing import DETAIL_LAYER, FADED_LAYER, GUTTER, Arrow, Drawing
from hmmviz.figures.diagram.labels import short_names
from hmmviz.figures.diagram.scene import Scene
from hmmviz.figures.diagram.transitions import strongest
from hmmviz.figures.geometry import DOWN, UP, straight, towards
from hmmviz.model.models import HMM, Model
from hmmviz.model.table import Entry
from hmmviz.text.numbers import MOST_DIGITS

MOST_EMISSION_ARROWS = 8
MOST_BOXES = 4
MOST_INNER_BARS = 30
MOST_LISTED = 8
PARAMETER_DIGITS = 4
OPACITY = 0.45
# In pixels.
LEAST_HEIGHT_FOR_A_ROW_BELOW = 120
LEAST_HEIGHT_FOR_BOXES = 190
LEAST_LIST_WIDTH = 80
LEAST_BAR_PITCH = 16
LEAST_RADIUS_FOR_DETAILS = 14
SMALLEST_FONT = 8
LINE_HEIGHT = 18
BOX_HEIGHT = 28
TALLEST_CARD = 46
# Above a card's bars for their values, and below for their symbols.
CARD_TOP = 17
CARD_BOTTOM = 17


class Picture:
    """This one shows nothing, as for a chain."""

    def room_below(self, size: Size) -> float:
        """The pixels that it needs under a row of states."""
        return 0

    def name_lift(self, radius: float) -> float:
        """How far a state's name must move up, to make room in its node."""
        return 0

    def suits(self, scene: Scene) -> bool:
        """Whether states that were placed by hand leave it room."""
        return True

    def draw(self, drawing: Drawing) -> None:
        pass

    def name_layers(self, drawing: Drawing) -> None:
        """Say which part is hidden and which is observed."""

    def about(self, drawing: Drawing, state: int) -> list[str]:
        """Lines of markup for an emitting state's hover label."""
        return []


def picture_below(model: Model, size: Size) -> Picture | None:
    """For under a row of states, if there is room."""
    if not isinstance(model, HMM) or size.height < LEAST_HEIGHT_FOR_A_ROW_BELOW:
        return None
    if not model.has_symbols:
        return _ParametersBelow(model) if size.width / len(model.states) >= LEAST_LIST_WIDTH else None
    is_few = len(model.symbols) <= MOST_BOXES and np.count_nonzero(model.emissions) <= MOST_EMISSION_ARROWS
    if is_few and size.height >= LEAST_HEIGHT_FOR_BOXES:
        return _SymbolBoxes(model)
    pitch = size.width / len(model.states) / len(model.symbols)
    if pitch < LEAST_BAR_PITCH:
        return None
    widest = max(text_width(symbol, SMALL_TEXT) for symbol in model.symbols)
    return _Cards(model) if pitch >= min(1.4 * widest, 40) else None


def picture_inside(model: Model) -> Picture:
    if not isinstance(model, HMM):
        return Picture()
    return _InnerBars(model) if model.has_symbols else _ParametersInside(model)


def likeliest_symbols(model: HMM, state: int, most: int) -> list[int]:
    return strongest(model.emissions[[state]], most)[:, 1].tolist()


@dataclass(frozen=True)
class _Emitted(Picture):
    model: HMM

    def emitting_states(self) -> list[int]:
        return np.flatnonzero(~self.model.is_silent).tolist()

    def name_layers(self, drawing: Drawing) -> None:
        scene = drawing.scene
        if self.room_below(scene.size):
            drawing.name_layer("hidden", scene.centres.imag.mean())
            drawing.name_layer("observed", min(self.level(scene), scene.size.height - 26))
        elif not scene.is_sketch:
            drawing.name_layer("hidden states", 38)

    def level(self, scene: Scene) -> float:
        """The height of what is drawn below the states."""
        return scene.centres.imag.max() + scene.radius + self.room_below(scene.size) / 2

    def hangs_freely(self, scene: Scene, width: float) -> bool:
        """Whether something of this width has room under each state, clear of the arrows."""
        is_level = np.ptp(scene.centres.imag) <= 2 * scene.radius
        bottom = scene.centres.imag.max() + scene.radius + self.room_below(scene.size)
        return scene.kind == "row" or (is_level and bottom <= scene.size.height + 4 and _width_below(scene) >= width)


def _parameter_texts(model: HMM, state: int, digits: int) -> list[str]:
    family = model.numeric
    return [family.shown(state, column, digits) for column in range(len(family.columns))] if family else []


class _Parameters(_Emitted):
    """For any family of numbers."""

    def lines(self, state: int, digits: int) -> list[str]:
        texts = _parameter_texts(self.model, state, digits)
        return [f"{title} {text}" for title, text in zip(self.model.family.columns, texts)]

    def about(self, drawing: Drawing, state: int) -> list[str]:
        return [literal(line) for line in self.lines(state, MOST_DIGITS)]


class _ParametersBelow(_Parameters):
    """A line for each, under the state."""

    def room_below(self, size: Size) -> float:
        return LINE_HEIGHT * (len(self.model.family.columns) + 0.5)

    def suits(self, scene: Scene) -> bool:
        return self.hangs_freely(scene, width=0.7 * LEAST_LIST_WIDTH)

    def draw(self, drawing: Drawing) -> None:
        width = _width_below(drawing.scene)
        for state in self.emitting_states():
            rim = drawing.scene.centres[state] + drawing.scene.radius * DOWN
            for number, line in enumerate(self.lines(state, PARAMETER_DIGITS), start=1):
                at = rim + number * LINE_HEIGHT * DOWN
                drawing.canvas.text(at, fitted(line, width, TEXT_SIZE), colour=drawing.colours[state])
                drawing.labels.reserve(at, complex(min(text_width(line, TEXT_SIZE), width), LINE_HEIGHT))


class _ParametersInside(_Parameters):
    """The bare numbers under the state's name, if they fit."""

    def name_lift(self, radius: float) -> float:
        return lift_for_details(radius)

    def draw(self, drawing: Drawing) -> None:
        radius = drawing.scene.radius
        for state in self.emitting_states():
            text = ", ".join(_parameter_texts(self.model, state, PARAMETER_DIGITS))
            font = min(SMALL_TEXT, 1.6 * radius / text_width(text, 1))
            if radius >= LEAST_RADIUS_FOR_DETAILS and font >= SMALLEST_FONT:
                at = drawing.scene.centres[state] + 0.36 * radius * DOWN
                drawing.canvas.text(at, text, font, text_on(drawing.colours[state]))


class _Symbols(_Emitted):
    def about(self, drawing: Drawing, state: int) -> list[str]:
        return [
            f"emits {literal(self.model.symbols[symbol])}: {drawing.value(Entry('emissions', state, symbol))}"
            for symbol in likeliest_symbols(self.model, state, MOST_LISTED)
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
            outline = rectangle(foot + height / 2 * UP, width=min(pitch * 0.78, 32), height=max(height, 0.6))
            is_lit = Entry("emissions", state, symbol) in drawing.lit
            drawing.canvas.fill(outline, LIT if is_lit else colour, layer)


class _SymbolBoxes(_Symbols):
    """A box for each symbol, with an arrow from each state that emits it."""

    def room_below(self, size: Size) -> float:
        return min(0.52 * size.height, 150)

    def suits(self, scene: Scene) -> bool:
        shortest_arrow = 30
        return scene.centres.imag.max() + scene.radius + shortest_arrow + BOX_HEIGHT / 2 <= self.level(scene)

    def level(self, scene: Scene) -> float:
        lowest = scene.size.height - BOX_HEIGHT / 2 - 4
        return min(lowest, scene.centres[0].imag + 190) if scene.kind == "row" else lowest

    def draw(self, drawing: Drawing) -> None:
        scene = drawing.scene
        pitch = min((scene.size.width - GUTTER) / len(self.model.symbols), 140)
        boxes = self.side_by_side(complex(scene.size.width / 2, self.level(scene)), pitch)
        for box, name, short in zip(
            boxes, self.model.symbols, short_names(self.model.symbols, pitch * 0.74, TEXT_SIZE)
        ):
            drawing.canvas.fill(rectangle(box, pitch * 0.76, BOX_HEIGHT), FAINT)
            drawing.canvas.text(box, literal(short))
            drawing.labels.reserve(box, complex(pitch * 0.76, BOX_HEIGHT))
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
            labels=drawing.values(entry),
            label_colour=drawing.colours[entry.row],
            label_points=label_points,
            label_anchors=[(points[point], way * side) for point in label_points[:2] for side in (1j, -1j)],
        )


class _Cards(_Symbols):
    """A bar chart under each state."""

    def room_below(self, size: Size) -> float:
        return CARD_TOP + _card_height(size) + CARD_BOTTOM

    def suits(self, scene: Scene) -> bool:
        return self.hangs_freely(scene, width=0.7 * LEAST_BAR_PITCH * len(self.model.symbols))

    def draw(self, drawing: Drawing) -> None:
        scene = drawing.scene
        symbols = self.model.symbols
        wanted = max(40, *(text_width(symbol, SMALL_TEXT) + 4 for symbol in symbols))
        pitch = min(wanted, _width_below(scene) / len(symbols))
        height = _card_height(scene.size)
        for state in self.emitting_states():
            floor = scene.centres[state] + (scene.radius + CARD_TOP + height) * DOWN
            drawing.labels.reserve(floor + height / 2 * UP, complex(pitch * len(symbols), height + 2 * CARD_BOTTOM - 8))
            colour = tinted(drawing.colours[state], OPACITY)
            self.draw_bars(drawing, state, floor=floor, pitch=pitch, scale=height, colour=colour, layer=FADED_LAYER)
            for symbol, foot in enumerate(self.side_by_side(floor, pitch)):
                self._label_bar(drawing, Entry("emissions", state, symbol), foot, pitch)

    def _label_bar(self, drawing: Drawing, entry: Entry, foot: complex, pitch: float) -> None:
        name = literal(short_names(self.model.symbols, pitch, SMALL_TEXT)[entry.column])
        drawing.canvas.text(foot + 10 * DOWN, name, SMALL_TEXT)
        drawing.canvas.spot(foot + 14 * UP, drawing.hover(entry))
        value = drawing.value(entry, digits=2)
        if text_width(value, TINY_TEXT) <= pitch + 1:
            height = _card_height(drawing.scene.size) * self.model.emissions[entry.row, entry.column]
            drawing.canvas.text(foot + (height + 8) * UP, value, TINY_TEXT, MUTED)


class _InnerBars(_Symbols):
    """Small bars in each node, under its name."""

    def name_lift(self, radius: float) -> float:
        return lift_for_details(radius)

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
    across = np.sort(scene.centres.real)
    between = np.diff(across).min(initial=scene.size.width)
    return min(between - gutter, 2 * (across[0] - GUTTER), 2 * (scene.size.width - across[-1]))


def _card_height(size: Size) -> float:
    return clamped(0.3 * size.height - 22, least=14, most=TALLEST_CARD)


def lift_for_details(radius: float) -> float:
    return 0.22 * radius if radius >= LEAST_RADIUS_FOR_DETAILS else 0
