"""The diagram in TikZ, with the places and routes that it has on screen."""

import numpy as np

from hmmviz.figures.base import Size
from hmmviz.figures.diagram.routes import bend, curve, loop_direction, start_direction
from hmmviz.figures.diagram.transitions import MOST_START_ARROWS, ends_at, start_reach, strongest
from hmmviz.figures.diagram.whole import bare_scene
from hmmviz.figures.layout import Layout, layout_of
from hmmviz.files.write.tikz import MOST_STEPS, Plan, tikz_document
from hmmviz.model.models import Model

PAGE = Size(960, 460)


def diagram_as_tikz(model: Model, layout: Layout | None = None) -> str:
    scene = bare_scene(model, layout or layout_of(model), PAGE)
    steps = model.transitions
    pairs = sorted((source, target) for source, target in strongest(steps, MOST_STEPS).tolist())
    moves = [(source, target, bool(steps[target, source])) for source, target in pairs if source != target]
    curves = {move[:2]: curve(scene, *move) for move in moves}
    loops = {state: loop_direction(scene, state, ends_at(curves, state)) for state, target in pairs if state == target}
    starts = {}
    if np.count_nonzero(model.initial) <= MOST_START_ARROWS:
        for state in np.flatnonzero(model.initial).tolist():
            loop = scene.centres[state] + loops[state] * np.exp([-0.4j, 0.4j]) if state in loops else []
            starts[state] = start_direction(scene, state, [*ends_at(curves, state), *loop], start_reach(scene))
    bends = {move[:2]: bend(scene, *move) for move in moves}
    return tikz_document(model, Plan(scene.centres, scene.radius, bends, loops, starts))
