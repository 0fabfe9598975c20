"""A trellis's panel."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from hmmviz.algorithms.terms import TOTAL, Cell
from hmmviz.figures.heatmap import Marks, heatmap_height, trellis_heatmap, window
from hmmviz.model.observations import name_at
from hmmviz.teaching.explain import CellTable, cell_number, effort_for
from hmmviz.teaching.notation import LOG_NAMES
from hmmviz.teaching.solution import ALGORITHMS
from hmmviz.teaching.steps import has_start_column
from hmmviz.text.document import Inline, counted, strong
from hmmviz.views.core.actions import Action
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Control, slider
from hmmviz.views.core.panels import Panel
from hmmviz.views.shared.settings import SCALE, WINDOW

HEADER_HEIGHT = 30
TALLEST_ROW = 96
CSV_CHUNK = 10_000
# The natural logs of the smallest and the largest number that a spreadsheet holds.
SMALLEST_LOG = -700
LARGEST_LOG = 709


def shown_times(context: Context, table: CellTable, span: int) -> range:
    return window(table, context.screen.panel_width(span), context[WINDOW])


def window_slider(context: Context, table: CellTable, times: range) -> list[Control]:
    """None if every column is on show."""
    first = 0 if has_start_column(table) else 1
    last = len(table) + 1 - len(times)
    return [slider(context, WINDOW.narrowed(low=first, high=last))] if last > first else []


def total_text(table: CellTable, scale: str) -> list[Inline]:
    """`P(observations) = 0.025176`, on the chosen scale."""
    if table.algorithm == "viterbi":
        name = "P"
    else:
        name = "P(observations, then stop)" if table.model.has_end else "P(observations)"
    if scale in LOG_NAMES:
        name = f"{LOG_NAMES[scale]} {name}"
    return [f"{name} = ", strong(cell_number(table, TOTAL, effort_for(scale)).text(scale))]


def trellis_panel(
    context: Context,
    table: CellTable,
    *,
    title: Sequence[Inline],
    span: int,
    height: int,
    times: range,
    marks: Marks,
    controls: Sequence[Control] = (),
    on_cell: Callable[[Cell], Action] | None = None,
    on_arrow: Callable[[int, int], Action] | None = None,
) -> Panel:
    name = ALGORITHMS[table.algorithm]
    states = len(table.model.states)
    alt = f"{name} table of {counted(states, 'state')} by {counted(len(table), 'observation')}."
    if on_arrow:
        alt += " Arrow keys pick a cell, whose arithmetic is written out below."

    def on_click(payload: list[int]) -> Action:
        cell = Cell(*payload)
        return on_cell(cell) if on_cell and has_cell(table, cell) else None

    return Panel(
        key=table.algorithm,
        title=[strong(name), " ", *title],
        span=span,
        controls=controls,
        figure=lambda size: trellis_heatmap(table, size, scale=context[SCALE], start=times.start, marks=marks),
        height=max(min(height, HEADER_HEIGHT + TALLEST_ROW * states), heatmap_height(table.model)),
        alt=alt,
        table=lambda: trellis_rows(table),
        on_click=on_click if on_cell else None,
        on_arrow=on_arrow,
    )


def has_cell(table: CellTable, cell: Cell) -> bool:
    if not (0 <= cell.time <= len(table) and 0 <= cell.state < len(table.model.states)):
        return False
    return cell.time > 0 or bool(table.model.is_silent[cell.state])


def trellis_rows(table: CellTable) -> Iterator[Sequence[object]]:
    """As natural logs if any value is too small for a spreadsheet."""
    model = table.model
    starts = range(1, len(table) + 1, CSV_CHUNK)
    smallest = (np.nan_to_num(table.log_columns(start, start + CSV_CHUNK), neginf=0).min() for start in starts)
    in_logs = any(value < SMALLEST_LOG for value in smallest)
    yield ("position", "symbol", *(f"ln {name}" if in_logs else name for name in model.states))
    for start in starts:
        for time, logs in enumerate(table.log_columns(start, start + CSV_CHUNK).tolist(), start):
            values = logs if in_logs else [float(f"{math.exp(min(log, LARGEST_LOG)):.13g}") for log in logs]
            yield (time, name_at(model.alphabet, table.batch.rows[time - 1]), *values)
