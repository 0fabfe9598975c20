"""A diagram's nodes, with their names and what hovering over them tells."""

import numpy as np

from hmmviz.figures.base import INK, Trace, clamped, literal, text_on, text_width, tinted
from hmmviz.figures.canvas import circle, points_trace
from hmmviz.figures.diagram.drawing import MAIN_LAYER, NODE_LAYER, TOKEN_LAYER, Drawing
from hmmviz.figures.diagram.emissions import LEAST_RADIUS_FOR_DETAILS, Picture, lift_for_details
from hmmviz.figures.diagram.labels import short_names
from hmmviz.figures.geometry import DOWN, UP
from hmmviz.model.models import HMM, Model
from hmmviz.model.table import Entry
from hmmviz.text.numbers import NEGLIGIBLE, at_a_glance, show

# Among more states no probability need be large, so the likeliest gets the full colour.
MOST_SHADED_ABSOLUTELY = 12
PALEST = 0.06
# From this shade up, a name is written as on the full colour.
DARK_ENOUGH = 0.65
SMALLEST_NAME = 7.5
RING_WIDTH = 2
DASHES = 12


def draw_nodes(drawing: Drawing, emissions: Picture, shares: np.ndarray | None) -> None:
    """A disc, or a dashed ring if it is silent, or a double ring if it is an end. `shares` shade the discs."""
    is_silent, is_end = _kinds(drawing.model)
    shades = _shades(shares, len(is_silent))
    if drawing.scene.is_sketch:
        drawing.canvas.add(_dots(drawing, shades, shares), NODE_LAYER)
        return
    if shares is not None:
        drawing.canvas.add(_discs(drawing, np.flatnonzero(~is_silent), shades), NODE_LAYER)
    radius = drawing.scene.radius
    for state, centre in enumerate(drawing.scene.centres.tolist()):
        if is_end[state]:
            outlines = [_band(circle(0, 1), centre, outer) for outer in (radius, min(radius * 0.84, radius - 3.5))]
        elif is_silent[state]:
            dashes = np.exp(2j * np.pi * (np.arange(DASHES)[:, None] + [0, 0.6]) / DASHES)
            outlines = [_band(dash, centre, radius) for dash in dashes]
        else:
            outlines = [circle(centre, radius)] if shares is None else []
        # As fills, these share the trace of the state's arrows.
        for outline in outlines:
            drawing.canvas.fill(outline, drawing.colours[state], MAIN_LAYER)
        share = None if shares is None or is_silent[state] else shares[state]
        _write_in(drawing, state, emissions, shades[state] * (not is_silent[state]), share)
        drawing.canvas.spot(centre, "<br>".join(_about(drawing, state, emissions, share)), payload=state)


def draw_ring(drawing: Drawing, state: int, colour: str, width: float) -> None:
    radius = drawing.scene.radius
    width = clamped(radius / 2, least=2, most=width)
    drawing.canvas.stroke(circle(drawing.scene.centres[state], radius + width / 2), colour, width, layer=TOKEN_LAYER)


def _kinds(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Which states are silent, and which are ends."""
    none = np.zeros(len(model.states), bool)
    return (model.is_silent, model.is_end) if isinstance(model, HMM) else (none, none)


def _shades(shares: np.ndarray | None, count: int) -> np.ndarray:
    if shares is None:
        return np.ones(count)
    full = shares.max() if count > MOST_SHADED_ABSOLUTELY and shares.any() else 1
    return PALEST + (1 - PALEST) * shares / full


def _band(arc: np.ndarray, centre: complex, outer: float) -> np.ndarray:
    return centre + np.concatenate([arc * outer, arc[::-1] * (outer - RING_WIDTH)])


def _discs(drawing: Drawing, states: np.ndarray, shades: np.ndarray) -> Trace:
    """Markers, since one trace of them holds any number of colours."""
    colours = [drawing.colours[state] for state in states]
    rim = 0.5 if drawing.scene.is_sketch else 1.5
    marker = {
        "size": round(2 * drawing.scene.radius - rim, 1),
        "color": [colour if shade == 1 else tinted(colour, shade) for colour, shade in zip(colours, shades[states])],
        "line": {"color": colours if len(set(colours)) > 1 else colours[0], "width": rim},
    }
    return {**points_trace(drawing.scene.centres[states]), "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def _dots(drawing: Drawing, shades: np.ndarray, shares: np.ndarray | None) -> Trace:
    """All of a sketch's nodes. Silent ones are hollow, and names are written if all fit whole."""
    model = drawing.model
    shades = np.where(_kinds(model)[0], 0, shades)
    names = [literal(name) for name in model.states]
    trace = _discs(drawing, np.arange(len(names)), shades)
    trace["hoverinfo"] = "text"
    trace["hovertext"] = names if shares is None else [f"{a}: {at_a_glance(b, 3)}" for a, b in zip(names, shares)]
    trace["customdata"] = list(range(len(names)))
    font = min(1.8 * drawing.scene.radius / max(text_width(name, 1) for name in model.states), 12)
    if font >= SMALLEST_NAME:
        inks = [_ink(colour, shade) for colour, shade in zip(drawing.colours, shades)]
        trace |= {"mode": "markers+text", "text": names, "textfont": {"size": round(font, 1), "color": inks}}
    return trace


def _ink(colour: str, shade: float) -> str:
    return text_on(colour) if shade >= DARK_ENOUGH else INK


def _write_in(drawing: Drawing, state: int, emissions: Picture, shade: float, share: float | None) -> None:
    centre = drawing.scene.centres[state]
    radius = drawing.scene.radius
    smallest = min(10, radius * 0.8)
    name = short_names(drawing.model.states, 2.05 * radius, smallest)[state]
    ink = _ink(drawing.colours[state], shade)
    filling = 1.75 * radius / text_width(name, 1)
    font = clamped(filling, least=smallest, most=min(16, radius * 0.75 + 2))
    lift = emissions.name_lift(radius) if shade else 0
    if share is not None:
        lift = lift_for_details(radius)
        if radius >= LEAST_RADIUS_FOR_DETAILS:
            drawing.canvas.text(
                centre + 0.45 * radius * DOWN, literal(_in_two_places(share)), min(0.55 * radius, 13), ink
            )
    drawing.canvas.text(centre + lift * UP, literal(name), font, ink, bold=True)


def _in_two_places(share: float) -> str:
    """Only what is certain reads 0 or 1."""
    if 0 < share < 0.005:
        return "<0.01"
    return ">0.99" if 0.995 <= share < 1 - NEGLIGIBLE else show(round(share, 2))


def _about(drawing: Drawing, state: int, emissions: Picture, share: float | None) -> list[str]:
    model = drawing.model
    name = model.states[state]
    is_silent, is_end = _kinds(model)
    title = f"<b>{literal(name)}</b>"
    if is_silent[state]:
        title += " (the end)" if is_end[state] else " (silent)"
    lines = [title]
    if group := model.groups.get(name):
        lines.append(f"group: {literal(group)}")
    if share is not None:
        lines.append(f"probability: {at_a_glance(share)}")
    lines.append(f"start: {drawing.value(Entry('initial', 0, state))}")
    return lines if is_silent[state] else lines + emissions.about(drawing, state)
