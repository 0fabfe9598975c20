"""The state diagram."""

from collections.abc import Collection, Sequence

import numpy as np

from hmmviz.figures.base import (
    DEFAULT_SIZE,
    FAINT,
    INK,
    LIT,
    MUTED,
    Figure,
    Size,
    clamped,
    fitted,
    literal,
    text_on,
    text_width,
)
from hmmviz.figures.canvas import Canvas, circle
from hmmviz.figures.drawing import DETAIL_LAYER, MAIN_LAYER, MIDDLE, TOKEN_LAYER, Arrow, Drawing
from hmmviz.figures.emissions import Picture, picture_of
from hmmviz.figures.geometry import DOWN, UP, Scene, curve, freest_direction, scene_for, straight
from hmmviz.figures.layout import Layout, layout_of
from hmmviz.model.models import Model, as_hmm
from hmmviz.model.table import Entry
from hmmviz.text.palette import state_colour

MOST_ARROWS = 150
MOST_LABELS = 25
MOST_START_ARROWS = 12
# With more arrows than this, the weak ones are drawn faintly.
CROWDED = 25
# The points of a curve at which to try its label: the middle, and then further out.
LABEL_POINTS = [MIDDLE + offset for offset in (0, -2, 2, -3, 3)]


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
    colours = colours or [state_colour(state) for state in range(len(model.states))]
    emissions = picture_of(model, layout, size)
    scene = scene_for(layout, size, below=emissions.room_below(size))
    drawing = Drawing(model, scene, Canvas(size), lit=lit, colours=colours)
    _add_transitions(drawing, focus)
    _add_starts(drawing, has_emissions_below=emissions.room_below(size) > 0)
    emissions.draw(drawing)
    drawing.draw_arrows()
    for state in range(len(model.states)):
        _draw_node(drawing, state, has_token=state == token)
        _name_node(drawing, state, emissions)
    return drawing.canvas.figure(hoverdistance=round(scene.radius) + 4)


def _add_transitions(drawing: Drawing, focus: int | None) -> None:
    steps = drawing.model.transitions
    entries = _foremost_transitions(drawing, focus)
    strong_count = max(CROWDED // 2, len(steps)) if len(entries) > CROWDED else len(entries)
    thickness = min(1, 0.35 + drawing.scene.radius / 45)
    for rank, entry in enumerate(entries):
        _, source, target = entry
        if entry in drawing.lit or source == focus:
            is_faded = False
            is_labelled = True
        else:
            is_weak = rank >= strong_count and source != target
            is_faded = focus is not None or is_weak
            is_labelled = rank < MOST_LABELS and not is_faded
        points = curve(drawing.scene, source, target, two_way=bool(steps[target, source]))
        arrow = Arrow(
            entry,
            points,
            width=(0.9 + 4 * steps[source, target]) * thickness,
            colour=FAINT if is_faded else drawing.colours[source],
            label=drawing.value(entry) if is_labelled else "",
            label_colour=drawing.colours[source],
            label_places=_label_places(drawing.scene, entry, points) if is_labelled else (),
        )
        drawing.arrows.append(arrow)


def _foremost_transitions(drawing: Drawing, focus: int | None) -> list[Entry]:
    """The lit ones, then those out of the focus, then the likeliest."""
    steps = drawing.model.transitions
    priority = steps.copy()
    for entry in drawing.lit:
        if entry.table == "transitions":
            priority[entry.row, entry.column] += 2
    if focus is not None:
        priority[focus] += 1
    order = np.argsort(-priority[steps > 0], kind="stable")[:MOST_ARROWS]
    return [Entry("transitions", source, target) for source, target in np.argwhere(steps)[order].tolist()]


def _label_places(scene: Scene, entry: Entry, points: np.ndarray) -> list[complex]:
    if entry.row != entry.column:
        return points[LABEL_POINTS].tolist()
    apex = points[MIDDLE]
    outward = scene.loops[entry.row]
    beyond = apex + outward * (9 + 9 * abs(outward.real))
    aside = 28
    return [beyond, apex + aside, apex - aside, apex]


def _add_starts(drawing: Drawing, has_emissions_below: bool) -> None:
    scene = drawing.scene
    starts = np.flatnonzero(drawing.model.initial).tolist()
    if len(starts) > MOST_START_ARROWS:
        return
    word = "start" if len(drawing.model.states) <= 4 else "π"
    reach = scene.radius + min(24, scene.radius + 2)
    for state in starts:
        entry = Entry("initial", 0, state)
        centre = scene.centres[state]
        taken = _taken_around(drawing, state)
        if has_emissions_below:
            taken += [centre + DOWN + side for side in (-1, 0, 1)]
        way = freest_direction(scene, state, taken, reach=reach + 8)
        tail = centre + way * reach
        behind = tail + way * (8 + 24 * abs(way.real))
        beside = tail + 32 * np.sign(way.real)
        arrow = Arrow(
            entry,
            straight(tail, centre + way * (scene.radius + 1)),
            width=1 + 2 * drawing.model.initial[state],
            colour=MUTED,
            label="start" if len(starts) == 1 else f"{word} {drawing.value(entry)}",
            label_colour=MUTED,
            label_places=[behind, beside, tail + 9 * UP, tail + 9 * DOWN, tail + 14 + 12 * UP],
        )
        drawing.arrows.append(arrow)


def _taken_around(drawing: Drawing, state: int) -> list[complex]:
    """Where transitions leave and reach a node, and the way of its loop."""
    transitions = [arrow for arrow in drawing.arrows if arrow.entry.table == "transitions"]
    taken = [arrow.points[0] for arrow in transitions if arrow.entry.row == state]
    taken += [arrow.points[-1] for arrow in transitions if arrow.entry.column == state]
    if drawing.model.transitions[state, state]:
        taken.append(drawing.scene.centres[state] + drawing.scene.loops[state])
    return taken


def _draw_node(drawing: Drawing, state: int, has_token: bool) -> None:
    """A disc, or a dashed ring if it is silent, or a double ring if it is an end."""
    model = as_hmm(drawing.model)
    canvas = drawing.canvas
    centre = drawing.scene.centres[state]
    radius = drawing.scene.radius
    colour = drawing.colours[state]
    if model.is_end[state]:
        for ring in (radius, radius * 0.84):
            canvas.stroke(circle(centre, ring - 1), colour, width=2, layer=DETAIL_LAYER)
    elif model.is_silent[state]:
        canvas.stroke(circle(centre, radius - 1), colour, width=2, dash="4px,3px", layer=DETAIL_LAYER)
    else:
        canvas.fill(circle(centre, radius), colour, layer=MAIN_LAYER)
    if has_token:
        canvas.stroke(circle(centre, radius + 4), LIT, width=7, layer=TOKEN_LAYER)


def _name_node(drawing: Drawing, state: int, emissions: Picture) -> None:
    model = as_hmm(drawing.model)
    name = model.states[state]
    centre = drawing.scene.centres[state]
    radius = drawing.scene.radius
    filling = 1.75 * radius / text_width(name, 1)
    font = clamped(filling, least=min(10, radius * 0.9), most=min(16, radius * 0.75 + 2))
    label = fitted(name, 2.05 * radius, font)
    if model.is_silent[state]:
        drawing.canvas.text(centre, label, font, INK, bold=True)
    else:
        at = centre + emissions.name_lift(radius) * UP
        drawing.canvas.text(at, label, font, text_on(drawing.colours[state]), bold=True)
    drawing.canvas.spot(centre, _about(drawing, state, emissions), payload=state)


def _about(drawing: Drawing, state: int, emissions: Picture) -> str:
    model = as_hmm(drawing.model)
    title = f"<b>{literal(model.states[state])}</b>"
    start = f"start: {drawing.value(Entry('initial', 0, state))}"
    if model.is_end[state]:
        lines = [f"{title} (the end)", start]
    elif model.is_silent[state]:
        lines = [f"{title} (silent)", start]
    else:
        lines = [title, start, *emissions.about(drawing, state)]
    return "<br>".join(lines)
