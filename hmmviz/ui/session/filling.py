"""Any panel can fill the window."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from hmmviz.figures.base import Size
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Control, button
from hmmviz.views.core.panels import Board, Panel, Player, View
from hmmviz.views.core.screen import COLUMNS, Screen
from hmmviz.views.shared.settings import FILLED

# Pixels that a figure leaves to what stands above and below it.
TITLE_HEIGHT = 52
ROW_HEIGHT = 58
PLAYER_HEIGHT = 40
TEXT_HEIGHT = 117


def filled_key(stored: object, view: View) -> str:
    """Of the panel that fills this page, if one does."""
    path, _, key = FILLED.read(stored).partition(" ")
    return key if path == view.path else ""


def with_filling(board: Board, view: View, context: Context, screen: Screen) -> Board:
    """Each titled panel gets its button. If one fills the `screen`, only the panels that explain it stay."""
    key = filled_key(context.settings.get(FILLED.key), view)
    content = board.content
    taken = TITLE_HEIGHT + ROW_HEIGHT * len(view.controls(context)) if key else 0
    if not isinstance(content, Player):
        return replace(
            board, content=_arranged(content, view, key, Size(screen.panel_width(), screen.share(1) - taken))
        )
    size = Size(screen.panel_width(), screen.share(1) - taken - PLAYER_HEIGHT)
    player = replace(content, frame=lambda position: _arranged(content.frame(position), view, key, size))
    return replace(board, content=player)


def _arranged(panels: Sequence[Panel], view: View, key: str, size: Size) -> list[Panel]:
    chosen = next((panel for panel in panels if panel.key == key), None)
    if chosen is None:
        return [_with(panel, _filling_button(view, panel)) if _can_fill(panel) else panel for panel in panels]
    explaining = [replace(panel, span=COLUMNS, row_span=1) for panel in panels if panel.explains and panel.key != key]
    height = size.height - (TEXT_HEIGHT if explaining or chosen.blocks else 0)
    if chosen.at_size:
        chosen = chosen.at_size(Size(size.width, height))
    filled = replace(chosen, span=COLUMNS, row_span=1, height=max(height, chosen.height // 2))
    leave = button(
        "Back to all panels", partial(Change, {FILLED: None}), key="unfill", icon="close_fullscreen", bare=True
    )
    return [_with(filled, leave), *explaining]


def _can_fill(panel: Panel) -> bool:
    return bool(panel.figure or panel.title) and not panel.explains


def _filling_button(view: View, panel: Panel) -> Control:
    fill = partial(Change, {FILLED: f"{view.path} {panel.key}"})
    return button("Fill the window", fill, key=f"fill {panel.key}", icon="open_in_full", bare=True)


def _with(panel: Panel, control: Control) -> Panel:
    return replace(panel, controls=[*panel.controls, control])
