"""The state diagram."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from hmmviz.figures.base import (
    DEFAULT_SIZE,
    FAINT,
    INK,
    LIT,
    MUTED,
    PAPER,
    Figure,
    Size,
    fitted,
    literal,
    text_on,
    text_width,
    tinted,
)
from hmmviz.figures.canvas import Canvas, circle, rectangle
from hmmviz.figures.geometry import Scene, arrows, curve, freest_direction, scene_for, straight
from hmmviz.figures.layout import Layout, layout_of
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.table import Entry
from hmmviz.text.palette import state_colour

MOST_ARROWS = 150
MOST_LABELS = 25
# With more arrows than this, the weak ones are drawn faintly.
CROWDED = 25
MOST_EMISSION_ARROWS = 8


def state_diagram(
    model: Model,
    size: Size = DEFAULT_SIZE,
    layout: Layout | None = None,
    lit: Collection[Entry] = (),
    token: int | None = None,
    focus: int | None = None,
    colours: Sequence[str] | None = None,
) -> Figure:
    """`lit` entries glow, `token` rings a state, and `focus` labels one state's arrows and fades the others."""
    layout = layout or layout_of(model)
    mode = _emission_mode(model, layout, size)
    scene = scene_for(layout, size, {"arrows": min(0.52 * size.height, 150), "cards": 92}.get(mode, 0))
    drawing = _Drawing(model, scene, Canvas(size), lit, colours or [state_colour(s) for s in range(len(model.states))])
    drawing.add_transitions(focus)
    drawing.add_starts(has_emissions_below=mode in ("arrows", "cards"))
    if isinstance(model, HMM) and mode:
        {"arrows": drawing.add_symbol_boxes, "cards": drawing.add_cards, "inside": drawing.add_inner_bars}[mode](model)
    drawing.draw_arrows()
    drawing.draw_nodes(token, has_bars=mode == "inside")
    return drawing.canvas.figure(hoverdistance=round(scene.radius) + 4)


def _emission_mode(model: Model, layout: Layout, size: Size) -> str:
    if not isinstance(model, HMM):
        return ""
    if layout.kind == "row" and size.height >= 190:
        if np.count_nonzero(model.emissions) <= MOST_EMISSION_ARROWS and len(model.symbols) <= 4:
            return "arrows"
        if size.width / len(model.states) / len(model.symbols) >= 16:
            return "cards"
    return "inside"


@dataclass(frozen=True)
class _Arrow:
    entry: Entry
    points: np.ndarray
    width: float
    colour: str
    label_colour: str
    label_places: Sequence[complex]


@dataclass
class _Drawing:
    model: Model
    scene: Scene
    canvas: Canvas
    lit: Collection[Entry]
    colours: Sequence[str]
    arrows: list[_Arrow] = field(default_factory=list)

    @property
    def font(self) -> float:
        return float(np.clip(self.scene.radius / 2 + 1, 10.5, 14))

    def value(self, entry: Entry, digits: int = 3) -> str:
        return self.model.tables[entry.table].text(entry.row, entry.column, digits)

    def hover(self, entry: Entry) -> str:
        return f"{literal(self.model.name_of(entry))} = {self.value(entry, 6)}"

    def add_transitions(self, focus: int | None) -> None:
        steps, scene = self.model.transitions, self.scene
        rank = steps.copy()
        for entry in self.lit:
            if entry.table == "transitions":
                rank[entry[1:]] += 2
        if focus is not None:
            rank[focus] += 1
        order = np.argsort(-(rank * (steps > 0)), axis=None, kind="stable")[: min(np.count_nonzero(steps), MOST_ARROWS)]
        for place, (i, j) in enumerate(divmod(index, len(steps)) for index in order.tolist()):
            points, entry = curve(scene, i, j, bool(steps[j, i])), Entry("transitions", i, j)
            is_weak = focus is None and len(order) > CROWDED and place >= max(CROWDED // 2, len(steps)) and i != j
            is_faded = (is_weak or focus not in (None, i)) and entry not in self.lit
            places = points[[6, 4, 8, 3, 9]].tolist()
            if i == j:
                outward = scene.loops[i]
                places = [places[0] + outward * (9 + 9 * abs(outward.real)), places[0] + 28, places[0] - 28, places[0]]
            is_labelled = i == focus or entry in self.lit or (place < MOST_LABELS and not is_faded)
            width = (0.9 + 4 * steps[i, j]) * min(1, 0.35 + scene.radius / 45)
            colour = FAINT if is_faded else self.colours[i]
            self.arrows.append(_Arrow(entry, points, width, colour, self.colours[i], places * is_labelled))

    def add_starts(self, has_emissions_below: bool) -> None:
        scene, starts = self.scene, np.flatnonzero(self.model.initial).tolist()
        if len(starts) > 12:
            return
        reach = scene.radius + min(24, scene.radius + 2)
        for state in starts:
            centre = scene.centres[state]
            taken = [
                arrow.points[0] for arrow in self.arrows if arrow.entry.row == state and arrow.entry.table != "initial"
            ]
            taken += [arrow.points[-1] for arrow in self.arrows if arrow.entry.column == state]
            taken += [centre + scene.loops[state]] * bool(self.model.transitions[state, state])
            taken += [centre + 1j + side for side in (-1, 0, 1)] * has_emissions_below
            way = freest_direction(scene, state, taken, reach + 8)
            tail = centre + way * reach
            places = [
                tail + way * (8 + 24 * abs(way.real)),
                tail + 32 * np.sign(way.real),
                tail - 9j,
                tail + 9j,
                tail + 14 - 12j,
            ]
            points, width = straight(tail, centre + way * (scene.radius + 1)), 1 + 2 * self.model.initial[state]
            self.arrows.append(_Arrow(Entry("initial", 0, state), points, width, MUTED, MUTED, places))

    def add_symbol_boxes(self, model: HMM) -> None:
        scene, count = self.scene, len(model.symbols)
        pitch = min(scene.size.width / count, 140)
        level = min(scene.size.height - 18, scene.centres[0].imag + 190)
        boxes = [complex(scene.size.width / 2 + (k - (count - 1) / 2) * pitch, level) for k in range(count)]
        for box, name in zip(boxes, model.symbols):
            self.canvas.fill(rectangle(box, pitch * 0.76, 28), FAINT)
            self.canvas.text(box, fitted(name, pitch * 0.74, 13))
            self.canvas.spot(box, literal(name))
        for i, k in np.argwhere(model.emissions).tolist():
            tip = boxes[k] - 15j + np.clip((scene.centres[i] - boxes[k]).real / 8, -pitch / 4, pitch / 4)
            way = (tip - scene.centres[i]) / abs(tip - scene.centres[i])
            points = straight(scene.centres[i] + way * (scene.radius + 2), tip)
            places = points[[5, 7, 3, 9] if abs(way.real) < 0.75 else [9, 8, 10, 3]].tolist()
            width, colour = 0.8 + 2.5 * model.emissions[i, k], tinted(self.colours[i], 0.45)
            self.arrows.append(_Arrow(Entry("emissions", i, k), points, width, colour, self.colours[i], places))

    def add_cards(self, model: HMM) -> None:
        scene = self.scene
        room = abs(scene.centres[1] - scene.centres[0]) if len(model.states) > 1 else scene.size.width
        pitch = min(40, (min(room, 2 * scene.centres.real.min() + 14) - 14) / len(model.symbols))
        for state in np.flatnonzero(~model.is_silent).tolist():
            floor = scene.centres[state] + 1j * (scene.radius + 70)
            for k, foot in enumerate(self._bars(model, state, floor, pitch, 46, tinted(self.colours[state], 0.45))):
                entry = Entry("emissions", state, k)
                self.canvas.text(foot + 10j, fitted(model.symbols[k], pitch, 12), 12)
                self.canvas.spot(foot - 14j, self.hover(entry))
                if text_width(label := self.value(entry, 2), 11) <= pitch + 1:
                    self.canvas.text(foot - 1j * (8 + 46 * model.emissions[state, k]), label, 11, MUTED)

    def add_inner_bars(self, model: HMM) -> None:
        radius = self.scene.radius
        for state in np.flatnonzero(~model.is_silent).tolist() if radius >= 14 and len(model.symbols) <= 30 else ():
            floor, tallest = self.scene.centres[state] + 0.7j * radius, 0.5 * radius / model.emissions.max()
            self._bars(model, state, floor, 1.2 * radius / len(model.symbols), tallest, "#fff", layer=3)

    def _bars(
        self, model: HMM, state: int, floor: complex, pitch: float, scale: float, colour: str, layer: int = 0
    ) -> list[complex]:
        feet = [floor + (k - (len(model.symbols) - 1) / 2) * pitch for k in range(len(model.symbols))]
        for k, (foot, value) in enumerate(zip(feet, model.emissions[state].tolist())):
            outline = rectangle(foot - 0.5j * value * scale, pitch * 0.78, max(value * scale, 0.6))
            self.canvas.fill(outline, LIT if Entry("emissions", state, k) in self.lit else colour, layer)
        return feet

    def draw_arrows(self) -> None:
        canvas, font = self.canvas, self.font
        outlines = arrows(np.array([a.points for a in self.arrows]), np.array([a.width for a in self.arrows]))
        taken = [(centre, self.scene.radius * 0.9, self.scene.radius * 0.9) for centre in self.scene.centres.tolist()]
        for arrow, outline in zip(self.arrows, outlines):
            canvas.fill(outline, arrow.colour, layer=0 if arrow.colour == FAINT else 1)
            if arrow.entry in self.lit:
                canvas.stroke(arrow.points, tinted(LIT, 0.6), 11, layer=-1)
            label = self.value(arrow.entry) if arrow.label_places else ""
            if arrow.entry.table == "initial":
                is_certain = np.count_nonzero(self.model.initial) == 1
                label = "start" if is_certain else f"{'start' if len(self.model.states) <= 4 else 'π'} {label}"
            half = text_width(label, font) / 2 + 2
            place = next((at for at in arrow.label_places if self._is_free(at, half, font / 2, taken)), None)
            canvas.spot(arrow.points[6] if place is None else place, self.hover(arrow.entry))
            if place is not None:
                taken.append((place, half, font / 2 + 1))
                canvas.fill(rectangle(place, 2 * half, font), PAPER, layer=2)
                canvas.text(place, label, font, arrow.label_colour, bold=arrow.entry in self.lit)

    def _is_free(self, at: complex, across: float, up: float, taken: list[tuple[complex, float, float]]) -> bool:
        width, height = self.scene.size
        return (across <= at.real <= width - across and up <= at.imag <= height - up) and not any(
            abs(at.real - other.real) < across + wide and abs(at.imag - other.imag) < up + high
            for other, wide, high in taken
        )

    def draw_nodes(self, token: int | None, has_bars: bool) -> None:
        canvas, radius, model = self.canvas, self.scene.radius, as_hmm(self.model)
        for state, (centre, name) in enumerate(zip(self.scene.centres.tolist(), model.states)):
            colour, is_silent = self.colours[state], model.is_silent[state]
            if is_silent:
                canvas.stroke(circle(centre, radius - 1), colour, 2, "solid" if model.is_end[state] else "4px,3px", 3)
            else:
                canvas.fill(circle(centre, radius), colour, layer=1)
            if model.is_end[state]:
                canvas.stroke(circle(centre, radius * 0.84 - 1), colour, 2, layer=3)
            if state == token:
                canvas.stroke(circle(centre, radius + 4), LIT, 7, layer=4)
            font = float(
                np.clip(1.75 * radius / text_width(name, 1), min(10, radius * 0.9), min(16, radius * 0.75 + 2))
            )
            lift = 0.22j * radius * (has_bars and radius >= 14 and not is_silent)
            label = fitted(name, 2.05 * radius, font)
            canvas.text(centre - lift, label, font, INK if is_silent else text_on(colour), bold=True)
            canvas.spot(centre, self._about(model, state), state)

    def _about(self, model: HMM, state: int) -> str:
        kind = " (the end)" if model.is_end[state] else " (silent)" if model.is_silent[state] else ""
        lines = [f"<b>{literal(model.states[state])}</b>{kind}", f"start: {self.value(Entry('initial', 0, state))}"]
        for k in np.argsort(-model.emissions[state], kind="stable")[: 8 * (model is self.model)].tolist():
            if model.emissions[state, k]:
                lines.append(f"emits {literal(model.symbols[k])}: {self.value(Entry('emissions', state, k))}")
        return "<br>".join(lines)
