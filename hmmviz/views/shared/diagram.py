"""The state diagram's panel."""

from collections.abc import Collection, Sequence

import numpy as np

from hmmviz.figures.base import Figure, Size
from hmmviz.figures.diagram import CROWDED, MOST_ARROWS, state_diagram
from hmmviz.figures.layout import Layout, layout_of
from hmmviz.model.models import Model
from hmmviz.model.table import Entry
from hmmviz.text.document import counted, listed
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import button
from hmmviz.views.core.panels import Panel, heading
from hmmviz.views.shared.settings import FOCUSED_STATE

FEW_STATES = 4
BASE_HEIGHT = 150
HEIGHT_A_STATE = 22
TALLEST = 520


def diagram_panel(
    context: Context,
    *,
    span: int,
    height: int,
    title: str = "State diagram",
    model: Model | None = None,
    layout: Layout | None = None,
    lit: Collection[Entry] = (),
    token: int | None = None,
    colours: Sequence[str] | None = None,
) -> Panel:
    """Of the work's model, unless another is given. Clicking a state singles out its arrows."""
    shown = model or context.model
    places = layout or context.layout
    focused = context[FOCUSED_STATE.among(shown.states)]
    steps = int(np.count_nonzero(shown.transitions))
    is_untidy = model is None and places != layout_of(shown)
    description = f"State diagram of {listed(shown.states)}, with {counted(steps, 'transition')}."

    def figure(size: Size) -> Figure:
        focus = shown.states.index(focused) if focused else None
        return state_diagram(shown, size, layout=places, lit=lit, token=token, focus=focus, colours=colours)

    def single_out(state: int) -> Change:
        name = shown.states[state] if state < len(shown.states) else None
        return Change({FOCUSED_STATE: None if name == focused else name})

    return Panel(
        key="diagram",
        title=heading(title, _aside(steps)),
        span=span,
        figure=figure,
        height=max(height, _least_height(len(shown.states))),
        alt=f"{description} The grids hold its numbers.",
        controls=[button("Tidy", lambda: Change(tidies=True))] if is_untidy else [],
        on_click=single_out,
    )


def _aside(steps: int) -> str:
    if steps > MOST_ARROWS:
        return f"the {MOST_ARROWS} strongest steps; click a state for its arrows"
    return "click a state for its arrows" if steps > CROWDED else ""


def _least_height(states: int) -> int:
    return min(BASE_HEIGHT + HEIGHT_A_STATE * states, TALLEST) if states > FEW_STATES else 0
