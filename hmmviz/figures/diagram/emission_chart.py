"""What each state emits, as a chart of its own: a row of labelled bars for each state."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from hmmviz.figures.base import (
    DEFAULT_SIZE,
    GREY,
    LIT,
    MUTED,
    SMALL_TEXT,
    TINY_TEXT,
    Figure,
    Size,
    clamped,
    literal,
    text_width,
    tinted,
)
from hmmviz.figures.canvas import Canvas, rectangle
from hmmviz.figures.diagram.drawing import entry_hover, entry_text
from hmmviz.figures.diagram.emissions import likeliest_symbols
from hmmviz.figures.diagram.labels import short_names
from hmmviz.figures.names import fitted_names
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.text.palette import STATE_COLOURS

MOST_BARS = 300
# In pixels.
LINE = 18
LEAST_ROW = 19
TALLEST_ROW = 90
NARROWEST_COLUMN = 14
ROOMY_COLUMN = 34
WIDEST_COLUMN = 90
RANKED_COLUMN = 104
VALUE_ROOM = 46


@dataclass(frozen=True)
class _Chart:
    model: HMM
    canvas: Canvas
    lit: Collection[Entry]
    left: float
    row_height: float

    @property
    def width(self) -> float:
        return self.canvas.size.width - self.left

    def colour(self, entry: Entry) -> str:
        is_plain = len(self.model.states) > len(STATE_COLOURS) and not self.model.groups
        own = tinted(GREY if is_plain else self.model.colours[entry.row], 0.4)
        return LIT if entry in self.lit else own


def emission_chart(
    model: HMM, size: Size = DEFAULT_SIZE, lit: Collection[Entry] = (), focus: int | None = None
) -> Figure:
    """With a column for each symbol if they fit, and otherwise with each state's likeliest symbols in order.

    If not all states fit, it shows the page of them that holds `focus`. A click gives a state, of another page too.
    """
    states = np.flatnonzero(~model.is_silent).tolist()
    left = clamped(max(text_width(model.states[state], SMALL_TEXT) for state in states) + 14, 30, size.width / 4)
    column = min((size.width - left) / len(model.symbols), WIDEST_COLUMN)
    has_columns = column >= NARROWEST_COLUMN and all(
        text_width(symbol, TINY_TEXT) <= column or column >= 1.5 * ROOMY_COLUMN for symbol in model.symbols
    )
    columns = len(model.symbols) if has_columns else max(int((size.width - left) // RANKED_COLUMN), 1)
    rows = max(min((size.height - LINE) // LEAST_ROW, MOST_BARS // columns), 1)
    is_paged = len(states) > rows
    if is_paged:
        rows = max(min(rows, (size.height - 2 * LINE) // LEAST_ROW), 1)
    first = int(np.searchsorted(states[:-1], focus or 0)) // rows * rows
    page = states[first : first + rows]
    row_height = min((size.height - LINE * (1 + is_paged)) / min(rows, len(states)), TALLEST_ROW)
    chart = _Chart(model, Canvas(size), lit, left, row_height)

    if has_columns:
        for symbol, name in enumerate(short_names(model.symbols, column, TINY_TEXT)):
            at = complex(left + (symbol + 0.5) * column, LINE / 2)
            chart.canvas.text(at, literal(name), SMALL_TEXT)
    else:
        heading = f"the likeliest of {len(model.symbols):,} symbols"
        chart.canvas.text(complex(left, LINE / 2), heading, TINY_TEXT, MUTED, side="right")
    largest = model.emissions[page].max()
    ranked = {} if has_columns else {state: likeliest_symbols(model, state, columns) for state in page}
    listed = (model.symbols[symbol] for symbols in ranked.values() for symbol in symbols)
    labels = fitted_names(listed, chart.width / columns - VALUE_ROOM, SMALL_TEXT)
    for row, state in enumerate(page):
        middle = LINE + (row + 0.5) * row_height
        name = literal(short_names(model.states, left - 8, SMALL_TEXT)[state])
        chart.canvas.text(complex(left - 6, middle), name, SMALL_TEXT, model.colours[state], side="left", bold=True)
        if has_columns:
            _draw_columns(chart, state, middle, column, largest)
        else:
            entries = [Entry("emissions", state, symbol) for symbol in ranked[state]]
            _draw_ranked(chart, entries, labels, middle=middle, pitch=chart.width / columns, largest=largest)
    if is_paged:
        _draw_pager(chart.canvas, states, first, rows)
    return chart.canvas.figure(hoverdistance=30)


def _draw_columns(chart: _Chart, state: int, middle: float, column: float, largest: float) -> None:
    tallest = chart.row_height - 3
    for symbol, value in enumerate(chart.model.emissions[state].tolist()):
        entry = Entry("emissions", state, symbol)
        centre = complex(chart.left + (symbol + 0.5) * column, middle)
        height = max(tallest * value / largest, 0.6)
        chart.canvas.fill(rectangle(centre + 0.5j * (tallest - height), column * 0.84, height), chart.colour(entry))
        text = entry_text(chart.model, entry, digits=2)
        is_worth_a_label = value > (0 if column >= ROOMY_COLUMN else largest / 2)
        if is_worth_a_label and text_width(text, TINY_TEXT) < column:
            chart.canvas.text(centre, text, TINY_TEXT)
        chart.canvas.spot(centre, entry_hover(chart.model, entry), payload=state)


def _draw_ranked(
    chart: _Chart, entries: list[Entry], labels: dict[str, str], *, middle: float, pitch: float, largest: float
) -> None:
    room = pitch - 8
    for rank, entry in enumerate(entries):
        value = entry_text(chart.model, entry, digits=2)
        start = complex(chart.left + rank * pitch, middle)
        width = max(room * chart.model.emissions[entry.row, entry.column] / largest, 1)
        chart.canvas.fill(rectangle(start + width / 2, width, min(chart.row_height - 3, 24)), chart.colour(entry))
        chart.canvas.text(start + 2, labels[chart.model.symbols[entry.column]], SMALL_TEXT, side="right")
        chart.canvas.text(start + room, value, TINY_TEXT, side="left")
        chart.canvas.spot(start + room / 2, entry_hover(chart.model, entry), payload=entry.row)


def _draw_pager(canvas: Canvas, states: list[int], first: int, rows: int) -> None:
    middle = complex(canvas.size.width / 2, canvas.size.height - LINE / 2)
    last = min(first + rows, len(states))
    canvas.text(middle, f"{first + 1} to {last} of {len(states)}", TINY_TEXT, MUTED)
    for text, offset, position in (("‹ earlier", -90, first - rows), ("later ›", 90, last)):
        if 0 <= position < len(states):
            canvas.text(middle + offset, text, SMALL_TEXT, bold=True)
            canvas.spot(middle + offset, "More states", payload=states[position])
