"""The arrows of a diagram's transitions and starts."""

import numpy as np

from hmmviz.figures.base import FAINT, GREY, MUTED, Size, clamped, tinted
from hmmviz.figures.canvas import points_trace
from hmmviz.figures.diagram.drawing import FADED_LAYER, Arrow, Drawing
from hmmviz.figures.diagram.routes import bend, curve, loop, loop_centre, loop_direction, start_direction
from hmmviz.figures.diagram.scene import NOTE_HEIGHT, Scene
from hmmviz.figures.geometry import DOWN, MIDDLE, UP, straight, towards
from hmmviz.model.table import Entry
from hmmviz.text.numbers import is_negligible

# A diagram has an arrow to so many square pixels at most, within these bounds, and a label to so many.
AREA_AN_ARROW = 1000
ARROW_BOUNDS = (81, 200)
AREA_A_LABEL = 2600
MOST_LABELS = 25
MOST_START_ARROWS = 12
# With more arrows than this, the weak ones are drawn faintly.
CROWDED = 25
# The points of a curve at which to try its label: the middle, and then further out.
LABEL_POINTS = [MIDDLE + offset for offset in (0, -2, 2, -3, 3)]
MOST_THREADS = 1600
MOST_THREADS_WITH_HEADS = 700
# A sketch has at most one pixel of line to so many of area.
AREA_A_PIXEL_OF_THREAD = 5
LEAST_RADIUS_FOR_HEADS = 4.5
LEAST_RADIUS_FOR_MANY_STARTS = 24


def most_arrows(size: Size) -> int:
    return int(clamped(size.width * size.height / AREA_AN_ARROW, *ARROW_BOUNDS))


def strongest(steps: np.ndarray, most: int) -> np.ndarray:
    """The row and column of the largest entries that are not 0, from the largest down."""
    values = steps.ravel()
    used = np.flatnonzero(values)
    if len(used) > most:
        used = np.sort(used[np.argpartition(-values[used], most)[:most]])
    return np.column_stack(np.divmod(used[np.argsort(-values[used], kind="stable")], steps.shape[1]))


def add_transitions(drawing: Drawing, focus: int | None) -> str:
    """Returns what to tell the reader, if some are left out. A sketch has arrows only where they are singled out."""
    steps = drawing.model.transitions
    most = most_arrows(drawing.scene.size)
    lit = [(entry.row, entry.column) for entry in drawing.lit if entry.table == "transitions" and steps[entry[1:]]]
    focused = [] if focus is None else [(focus, to) for _, to in strongest(steps[[focus]], most).tolist()]
    total = np.count_nonzero(steps)
    if drawing.scene.is_sketch:
        _add_arrows(drawing, list(dict.fromkeys(sorted(lit) + focused))[:MOST_LABELS], focus)
        moves = total - np.count_nonzero(steps.diagonal())
        shown = _draw_threads(drawing, is_faded=focus is not None)
        return f"the {shown:,} strongest of {moves:,} steps" if shown < moves else ""
    likeliest = [(source, target) for source, target in strongest(steps, most).tolist()]
    _add_arrows(drawing, list(dict.fromkeys(sorted(lit) + focused + likeliest))[:most], focus)
    return f"{most} of {total:,} steps" if total > most else ""


def _add_arrows(drawing: Drawing, pairs: list[tuple[int, int]], focus: int | None) -> None:
    scene = drawing.scene
    steps = drawing.model.transitions
    is_crowded = len(pairs) > max(CROWDED, 0 if scene.kind == "ring" else 5 * len(steps))
    strong_count = max(CROWDED // 2, len(steps)) if is_crowded else len(pairs)
    most_labels = max(MOST_LABELS, scene.size.width * scene.size.height // AREA_A_LABEL)
    # Labels on only some of many arrows that look alike would be a puzzle.
    has_labels = is_crowded or len(pairs) <= most_labels
    thickness = min(1, 0.35 + scene.radius / 45)
    curves = {(i, j): curve(scene, i, j, two_way=bool(steps[j, i])) for i, j in pairs if i != j}
    for rank, (source, target) in enumerate(pairs):
        entry = Entry("transitions", source, target)
        if entry in drawing.lit or source == focus:
            is_faded = False
            is_labelled = rank < MOST_LABELS
        else:
            is_faded = focus is not None or (rank >= strong_count and source != target)
            is_labelled = has_labels and not is_faded and rank < most_labels
        if source == target:
            outward = loop_direction(scene, source, ends_at(curves, source))
            points = loop(scene, source, outward)
            anchors = _around_loop(scene, source, outward)
        else:
            points = curves[source, target]
            anchors = _beside(points, bend(scene, source, target, bool(steps[target, source])))
        arrow = Arrow(
            entry,
            points,
            width=(0.9 + 4 * steps[source, target]) * thickness,
            colour=FAINT if is_faded or is_negligible(steps[source, target]) else drawing.colours[source],
            labels=drawing.values(entry) if is_labelled else (),
            label_colour=drawing.colours[source],
            label_points=LABEL_POINTS if source != target else (),
            label_anchors=anchors,
        )
        drawing.arrows.append(arrow)


def ends_at(curves: dict[tuple[int, int], np.ndarray], state: int) -> list[complex]:
    """Where these curves leave and reach a node."""
    return [points[0 if pair[0] == state else -1] for pair, points in curves.items() if state in pair]


def _around_loop(scene: Scene, state: int, outward: complex) -> list[tuple[complex, complex]]:
    centre = loop_centre(scene, state, outward)
    ways = [outward * np.exp(1j * angle) for angle in (0, 0.8, -0.8, 1.57, -1.57)]
    return [(centre + way * (scene.loop_radius + 2), way) for way in ways]


def _beside(points: np.ndarray, bent_by: float) -> list[tuple[complex, complex]]:
    """On the outside of a bend, where the arrow back is not. A straight arrow's label goes above it, if it can."""
    left = -1j * towards(points[0], points[-1] + 1e-6)
    ways = [left * np.sign(bent_by)] if bent_by else sorted([left, -left], key=lambda way: way.imag)
    return [(points[point] + way * gap, way) for gap in (2, 7, 12) for point in LABEL_POINTS[:3] for way in ways]


def _draw_threads(drawing: Drawing, is_faded: bool) -> int:
    """A thin line for each of the strongest steps, with a head if it is one-way and has room. Returns how many."""
    scene = drawing.scene
    steps = drawing.model.transitions
    pairs = strongest(steps, MOST_THREADS + len(steps))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]][:MOST_THREADS]
    lengths = np.abs(np.diff(scene.centres[pairs])).ravel() - 2 * scene.radius
    ink = lengths.cumsum()
    pairs = pairs[ink <= scene.size.width * scene.size.height / AREA_A_PIXEL_OF_THREAD]
    sources, targets = pairs.T
    is_two_way = np.isin(targets * len(steps) + sources, sources * len(steps) + targets)
    is_drawn = ~is_two_way | (sources < targets)
    starts, stops = scene.centres[pairs[is_drawn]].T
    ways = np.exp(1j * np.angle(stops - starts))
    tails = starts + ways * scene.radius
    tips = stops - ways * (scene.radius + 0.5)
    barbs = [tips - ways * min(0.7 * scene.radius, 7) * np.exp(1j * angle) for angle in (0.4, -0.4)]
    lines = np.column_stack([tails, tips, *barbs, tips, np.full(len(tips), np.nan)])
    is_kept = np.ones(lines.shape, bool)
    has_heads = scene.radius >= LEAST_RADIUS_FOR_HEADS and len(lines) <= MOST_THREADS_WITH_HEADS
    is_kept[is_two_way[is_drawn] | (not has_heads), 2:5] = False
    line = {
        "color": tinted(GREY, 0.2 if is_faded else 0.55),
        "width": 1 if scene.radius >= 3 else 0.6,
        "simplify": False,
    }
    trace = {**points_trace(lines[is_kept], decimals=0), "mode": "lines", "line": line, "hoverinfo": "skip"}
    drawing.canvas.add(trace, FADED_LAYER)
    return len(pairs)


def note_left_out(drawing: Drawing, text: str) -> None:
    drawing.note(text, heights=[drawing.scene.size.height - NOTE_HEIGHT / 2, NOTE_HEIGHT / 2])


def add_starts(drawing: Drawing, has_emissions_below: bool) -> None:
    scene = drawing.scene
    initial = drawing.model.initial
    starts = [state for state in np.flatnonzero(initial).tolist() if not is_negligible(initial[state])]
    has_room = len(initial) <= 6 or scene.radius >= LEAST_RADIUS_FOR_MANY_STARTS
    if len(starts) > (MOST_START_ARROWS if has_room and not scene.is_sketch else 1):
        return
    words = ["start", "π"] if len(initial) <= 4 else ["π"]
    reach = start_reach(scene)
    for state in starts:
        entry = Entry("initial", 0, state)
        centre = scene.centres[state]
        taken = _taken_around(drawing, state)
        if has_emissions_below:
            taken += [centre + DOWN + side for side in (-1, 0, 1)]
        way = start_direction(scene, state, taken, reach=reach + 8)
        tail = centre + way * reach
        if scene.is_sketch and np.abs(scene.centres - tail).min() < scene.radius + 6:
            # It would seem to come from that state.
            continue
        sides = sorted([1, -1, UP, DOWN], key=lambda side: -(side / way).real)
        arrow = Arrow(
            entry,
            straight(tail, centre + way * (scene.radius + 1)),
            width=1 + 2 * initial[state],
            colour=MUTED,
            labels=["start"]
            if len(starts) == 1
            else [f"{word} {value}" for word in words for value in drawing.values(entry)],
            label_colour=MUTED,
            label_anchors=[(tail + slide, side) for slide in (0, 14, -14) for side in sides[:3]],
        )
        drawing.arrows.append(arrow)


def start_reach(scene: Scene) -> float:
    return scene.radius + min(24, max(scene.radius + 2, 12))


def _taken_around(drawing: Drawing, state: int) -> list[complex]:
    """Where transitions leave and reach a node, and the way of its loop."""
    curves = {
        (arrow.entry.row, arrow.entry.column): arrow.points
        for arrow in drawing.arrows
        if arrow.entry.table == "transitions"
    }
    own = curves.pop((state, state), None)
    return ends_at(curves, state) + ([] if own is None else own[[0, len(own) // 2, -1]].tolist())
