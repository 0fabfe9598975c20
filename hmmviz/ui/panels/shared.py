"""Panels that several pages show."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hmmviz.algorithms.terms import TOTAL, Cell
from hmmviz.algorithms.viterbi import BestPath, viterbi
from hmmviz.figures.diagram import CROWDED, MOST_ARROWS, state_diagram
from hmmviz.figures.heatmap import Marks, heatmap_height, trellis_heatmap
from hmmviz.figures.layout import Layout, layout_of
from hmmviz.model.errors import ImpossibleSequence, InputError
from hmmviz.model.models import MISSING, Model
from hmmviz.model.table import Entry
from hmmviz.teaching.explain import CellTable, cell_number, effort_for
from hmmviz.teaching.notation import LOG_NAMES, NOTATIONS, SCALES
from hmmviz.teaching.solution import ALGORITHMS, table_for
from hmmviz.text.document import Inline, Span, counted, joined, listed, strong
from hmmviz.ui.board import Button, Panel, Select
from hmmviz.ui.workspace import Workspace

CSV_CHUNK = 10_000


def diagram_panel(
    space: Workspace,
    span: int,
    height: int,
    lit: Collection[Entry] = (),
    title: str = "State diagram",
    model: Model | None = None,
    layout: Layout | None = None,
    **how: Any,
) -> Panel:
    """Of the workspace's model, unless another is given. Clicking a state singles out its arrows."""
    own, model = model is None, model or space.model
    layout, focus = layout or space.now.layout, space.view.whole("focus", -1, len(model.states) - 1)
    steps = int(np.count_nonzero(model.transitions))

    def tidy() -> None:
        space.now = replace(space.now, layout=layout_of(model))

    note = f" the {MOST_ARROWS} strongest steps;" if steps > MOST_ARROWS else ""
    note += " click a state for its arrows" if steps > CROWDED else ""
    return Panel(
        "diagram",
        [strong(title), Span(note, "muted")],
        span,
        lambda size: state_diagram(model, size, layout, lit, focus=focus if focus >= 0 else None, **how),
        max(height, min(150 + 22 * len(model.states), 520) if len(model.states) > 4 else 0),
        f"State diagram of {listed(model.states)}, with {counted(steps, 'transition')}. The grids hold its numbers.",
        controls=[Button("Tidy", tidy)] if own and layout != layout_of(model) else [],
        on_click=lambda state: space.view.update(focus=-1 if state == focus else state),
    )


def table_of(space: Workspace, algorithm: str) -> CellTable:
    model, batch = space.hmm, space.batch()
    return space.remember(f"table.{algorithm}", (model, batch), lambda: table_for(model, batch, algorithm))


def best_path_of(space: Workspace) -> BestPath | ImpossibleSequence:
    def decode() -> BestPath | ImpossibleSequence:
        try:
            return viterbi(space.hmm, space.batch())
        except ImpossibleSequence as error:
            return error

    return space.remember("viterbi", (space.hmm, space.batch()), decode)


def possible_best_path(space: Workspace) -> BestPath:
    if isinstance(best := best_path_of(space), ImpossibleSequence):
        raise InputError(str(best))
    return best


def total_text(table: CellTable, scale: str) -> list[Inline]:
    """`P(observations) = 0.025176`, on the chosen scale."""
    name = "P" if table.algorithm == "viterbi" else f"P(observations{', then stop' * table.model.has_end})"
    number = cell_number(table, TOTAL, effort_for(scale))
    return [f"{LOG_NAMES[scale] + ' ' if scale in LOG_NAMES else ''}{name} = ", strong(number.text(scale))]


def path_text(names: Sequence[str], visits: np.ndarray, most: int = 6) -> list[Inline]:
    """State by state if it is short, and otherwise as runs."""
    starts = np.flatnonzero(np.diff(visits[:100_000], prepend=-1)) if len(visits) > most else np.arange(len(visits))
    lengths = np.diff(starts[: most + 1], append=len(visits))
    runs = zip(visits[starts[:most]].tolist(), lengths.tolist())
    parts: list[list[Inline]] = [
        [Span(names[state], state=state), *([f" ×{length:,}"] if length > 1 else [])] for state, length in runs
    ]
    return joined([*parts, ["…"]] if len(starts) > most else parts, " → ")


def scale_select(space: Workspace) -> Select:
    return Select("scale", "Numbers", SCALES, space.view.style.scale)


def notation_select(space: Workspace) -> Select:
    return Select("notation", "Notation", {name: name for name in NOTATIONS}, space.view.choice("notation", NOTATIONS))


def trellis_panel(
    space: Workspace,
    table: CellTable,
    title: Sequence[Inline],
    span: int,
    height: int,
    start: int,
    marks: Marks,
    on_cell: Callable[[Cell], object] | None = None,
    **more: Any,
) -> Panel:
    scale, name = space.view.style.scale, ALGORITHMS[table.algorithm]
    return Panel(
        table.algorithm,
        [strong(name), " ", *title],
        span,
        lambda size: trellis_heatmap(table, size, scale, start, marks),
        max(min(height, 30 + 96 * len(table.model.states)), heatmap_height(table.model)),
        f"{name} table of {counted(len(table.model.states), 'state')} by {counted(len(table), 'observation')}."
        + " Arrow keys pick a cell, whose arithmetic is written out below." * ("on_arrow" in more),
        table=lambda: trellis_rows(table),
        on_click=(lambda payload: on_cell(Cell(*payload))) if on_cell else None,
        **more,
    )


def trellis_rows(table: CellTable) -> Iterator[Sequence[object]]:
    """As natural logs if any value is too small for a spreadsheet."""
    symbols, chunks = (*table.model.symbols, MISSING), range(1, len(table) + 1, CSV_CHUNK)
    smallest = (np.nan_to_num(table.log_columns(t, t + CSV_CHUNK), neginf=0).min() for t in chunks)
    in_logs = any(value < -700 for value in smallest)
    yield ("position", "symbol", *(f"ln {name}" if in_logs else name for name in table.model.states))
    for start in chunks:
        for time, logs in enumerate(table.log_columns(start, start + CSV_CHUNK).tolist(), start):
            values = logs if in_logs else (float(f"{math.exp(min(log, 709)):.13g}") for log in logs)
            yield (time, symbols[table.batch.rows[time - 1]], *values)


def columns_table(header: Sequence[str], first: Sequence[object], values: np.ndarray) -> Callable[[], Iterator[Any]]:
    """For a panel's download: one labelled row for each row of `values`."""

    def rows() -> Iterator[Sequence[object]]:
        yield header
        yield from ((label, *row.tolist()) for label, row in zip(first, values))

    return rows
