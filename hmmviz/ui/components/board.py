"""A board of panels as data for the browser."""

import json
from typing import Any

from hmmviz.figures.base import DARK_COLOURS, Size
from hmmviz.text.document import plain_text
from hmmviz.text.html import blocks_html, inline_html
from hmmviz.ui.components.grids import grid_data
from hmmviz.ui.components.items import items_data
from hmmviz.ui.session.visitor import Visitor
from hmmviz.views.core.panels import Board, Panel, Player
from hmmviz.views.core.screen import Screen
from hmmviz.views.core.tables import has_table


def board_data(board: Board, visitor: Visitor) -> dict[str, Any]:
    screen = visitor.screen(visitor.is_folded)
    content = board.content
    data: dict[str, Any] = {
        "narrow": screen.is_narrow,
        "zoom": screen.zoom,
        "dark": DARK_COLOURS,
        "busy": board.is_busy,
    }
    if isinstance(content, Player):
        positions = _positions_to_send(content)
        frames = {position: content.frame(position) for position in positions}
        data["player"] = {
            "key": content.key,
            "count": content.count,
            "position": content.position,
            "interval": content.interval,
            "labels": {position: content.label(position) for position in positions},
        }
    else:
        frames = {0: content}
    data["frames"] = {
        position: [_panel_data(panel, screen, visitor) for panel in panels] for position, panels in frames.items()
    }
    return data


def _positions_to_send(player: Player) -> list[int]:
    near = (player.position + 1, player.position - 1) if player.prefetch else ()
    return [player.position, *(position for position in near if 0 <= position < player.count)]


def _panel_data(panel: Panel, screen: Screen, visitor: Visitor) -> dict[str, Any]:
    size = Size(screen.panel_width(panel.span), panel.height)
    return {
        "key": panel.key,
        "span": panel.span,
        "rowSpan": panel.row_span,
        "title": inline_html(panel.title),
        "controls": items_data(panel.controls, visitor),
        "figure": json.dumps(panel.figure(size), separators=(",", ":"), allow_nan=False) if panel.figure else "",
        "size": size,
        "alt": panel.alt or plain_text(panel.title),
        "text": blocks_html(panel.blocks),
        "grids": [grid_data(grid, visitor.space.model) for grid in panel.grids],
        "footer": items_data(panel.footer, visitor),
        "table": has_table(panel),
        "clicks": panel.on_click is not None,
        "arrows": panel.on_arrow is not None,
        "zooms": panel.on_zoom is not None,
        "drags": panel.on_drag is not None,
    }
