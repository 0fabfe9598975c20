"""The chart component: a board of panels, each with a figure, text and a few small controls."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from hmmviz.figures.base import DARK_COLOURS, Figure, Size
from hmmviz.files.write.csv import csv_text
from hmmviz.model.errors import InputError
from hmmviz.text.document import Block, Grid, Inline, paragraph, plain_text
from hmmviz.text.html import blocks_html, inline_html
from hmmviz.text.numbers import in_ascii
from hmmviz.ui.component import Event, mount
from hmmviz.ui.workspace import Workspace

COLUMNS, GAP, PADDING, NARROW = 12, 10, 22, 640
PRESENTER_ZOOM = 1.2
MOST_CSV_CELLS = 4_000_000
Rows = Iterable[Sequence[object]]


@dataclass(frozen=True)
class Select:
    """Sets `key` in the view."""

    key: str
    label: str
    options: Mapping[Any, str]
    value: object


@dataclass(frozen=True)
class Slider:
    """Sets `key` in the view, during a drag too."""

    key: str
    label: str
    low: int
    high: int
    value: int


@dataclass(frozen=True)
class Button:
    label: str
    press: Callable[[], object]


@dataclass(frozen=True)
class Panel:
    """`alt` describes the figure, and `table` gives its numbers for download. `span` is in twelfths.

    `on_click` gets the payload of what was clicked, in the figure or the text; `on_arrow` gets (across, down).
    """

    key: str
    title: Sequence[Inline] = ()
    span: int = COLUMNS
    figure: Callable[[Size], Figure] | None = None
    height: int = 260
    alt: str = ""
    blocks: Sequence[Block] = ()
    controls: Sequence[Select | Slider | Button] = ()
    table: Callable[[], Rows] | None = None
    on_click: Callable[[Any], object] | None = None
    on_arrow: Callable[[int, int], object] | None = None
    rows: int = 1


@dataclass(frozen=True)
class Player:
    """Back, play, next and a scrubber over the positions 0 to `count` − 1, kept under `key` in the view.

    With `prefetch`, the neighbouring frames go to the browser too, which then steps without waiting.
    """

    key: str
    count: int
    frame: Callable[[int], Sequence[Panel]]
    label: Callable[[int], str]
    default: int = 0
    interval: int = 900
    prefetch: bool = True


def message(text: object, span: int = COLUMNS, key: str = "message") -> Panel:
    return Panel(key, span=span, blocks=[paragraph(str(text), tone="warning")])


@dataclass
class Screen:
    """The board's width and the window's height, as the browser last reported them."""

    width: int = 990
    height: int = 768
    zoom: float = 1.0

    def panel_width(self, span: int = COLUMNS) -> int:
        span = COLUMNS if self.width < NARROW * self.zoom else span
        return max(200, int(((self.width + GAP) * span / COLUMNS - GAP - PADDING) / self.zoom))

    def share(self, fraction: float, least: int = 150) -> int:
        """Of the height that the window has below the toolbar."""
        return max(least, int((min(self.height, 1200 if self.width >= NARROW else 800) / self.zoom - 125) * fraction))


def screen(space: Workspace) -> Screen:
    found = space.scratch.setdefault("screen", Screen())
    found.zoom = PRESENTER_ZOOM if space.view.flag("presenter") else 1.0
    return found


def board(space: Workspace, content: Sequence[Panel] | Player, poll: bool = False, key: str = "board") -> None:
    """With `poll`, the browser asks for a new board a few times a second."""
    display = screen(space)
    data: dict[str, Any] = {"screen": vars(display), "dark": DARK_COLOURS, "narrow": NARROW, "poll": poll}
    if isinstance(content, Player):
        position = space.view.whole(content.key, 0, content.count - 1, content.default)
        near = [p for p in (position + 1, position - 1) if 0 <= p < content.count and content.prefetch]
        frames = {p: content.frame(p) for p in (position, *near)}
        labels = {p: content.label(p) for p in frames}
        data["player"] = {"key": content.key, "count": content.count, "interval": content.interval, "labels": labels}
    else:
        position, frames = 0, {0: content}
    data["position"], data["download"] = position, space.scratch.pop("download", None)
    data["frames"] = {str(p): [_panel_data(panel, display) for panel in panels] for p, panels in frames.items()}
    panels = {panel.key: panel for panel in frames[position]}
    mount(space, "board", key, data, lambda event: _handle(space, panels, event))


def _panel_data(panel: Panel, display: Screen) -> dict[str, Any]:
    size = Size(display.panel_width(panel.span), panel.height)
    return {
        "key": panel.key,
        "span": panel.span,
        "rows": panel.rows,
        "title": inline_html(panel.title),
        "figure": json.dumps(panel.figure(size), separators=(",", ":"), allow_nan=False) if panel.figure else "",
        "size": size,
        "alt": panel.alt or plain_text(panel.title),
        "text": blocks_html(panel.blocks),
        "controls": [_control_data(control) for control in panel.controls],
        "table": _table_of(panel) is not None,
        "clicks": panel.on_click is not None,
        "arrows": panel.on_arrow is not None,
    }


def _control_data(control: Select | Slider | Button) -> dict[str, Any]:
    if isinstance(control, Button):
        return {"kind": "button", "label": control.label}
    if isinstance(control, Slider):
        return {"kind": "slider", **vars(control)}
    return {"kind": "select", **vars(control), "options": list(control.options.items())}


def _table_of(panel: Panel) -> Callable[[], Rows] | None:
    grids = [block for block in panel.blocks if isinstance(block, Grid)]

    def shown_rows() -> Rows:
        return ([_as_data(plain_text([cell])) for cell in row] for grid in grids for row in (grid.header, *grid.rows))

    return panel.table or (shown_rows if grids else None)


def _as_data(text: str) -> str:
    """A number as we show it, in the form that a spreadsheet reads."""
    return in_ascii(text) if re.fullmatch(r"−?[\d.]+(×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?", text) else text


def _handle(space: Workspace, panels: Mapping[str, Panel], event: Event) -> None:
    kind, panel = event["type"], panels.get(event.get("panel", ""))
    if kind == "screen":
        space.scratch["screen"] = Screen(min(int(event["width"]), 5000), int(event["height"]))
    elif kind == "set":
        space.view[event["key"]] = event["value"]
    elif panel is None:
        return
    elif kind == "click" and panel.on_click:
        panel.on_click(event["payload"])
    elif kind == "arrow" and panel.on_arrow:
        panel.on_arrow(event["across"], event["down"])
    elif kind == "press":
        for control in panel.controls:
            if isinstance(control, Button) and control.label == event["label"]:
                control.press()
    elif kind == "table" and (table := _table_of(panel)):
        space.scratch["download"] = {"name": f"{panel.key}.csv", "text": _bounded_csv(table()), "id": event["id"]}


def _bounded_csv(table: Rows) -> str:
    rows = iter(table)
    header = next(rows)
    text = csv_text(row for part in ([header], islice(rows, MOST_CSV_CELLS // len(header))) for row in part)
    if next(rows, None) is not None:
        raise InputError(f"The table is past the limit of {MOST_CSV_CELLS:,} cells in a download. Use the library.")
    return text
