"""What typing, pasting and dragging in the model's grids do to the workspace."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

import numpy as np

from hmmviz.figures.layout import layout_of
from hmmviz.files.read.matrix import matrix_from_text, with_matrix
from hmmviz.model.errors import InputError, ModelError
from hmmviz.model.models import as_hmm
from hmmviz.model.probability import parse_probability
from hmmviz.model.rows import normalised, rebalanced
from hmmviz.model.table import TITLES, Entry, TableName
from hmmviz.text.numbers import exact_text
from hmmviz.ui.workspace import Snapshot, Workspace


def entered(before: Snapshot, texts: Mapping[Entry, str]) -> Snapshot:
    """The snapshot with these cells of one table typed in, and their rows back at a sum of 1."""
    model, rows, emptied = before.work.model, {}, dict(before.emptied)
    table, silent = next(iter(texts)).table, np.flatnonzero(as_hmm(model).is_silent).tolist()
    for row in dict.fromkeys(entry.row for entry in texts):
        new, earlier = (
            {e.column: parse_probability(text or "0") for e, text in source.items() if e[:2] == (table, row)}
            for source in (texts, before.typed)
        )
        # A step between silent states could close a cycle, so none is ever opened unasked.
        closed = silent if table == "transitions" and row in silent else []
        current = model.tables[table].row(row)
        if any(current) or any(new.values()):
            rows[row] = rebalanced(current, new, earlier, [*closed, *_unused_columns(before, table, row)])
            if sum(map(bool, rows[row])) == 1 < sum(map(bool, current)):
                emptied[table, row] = [column for column, value in enumerate(current) if value]
    typed = {**{entry: text for entry, text in before.typed.items() if entry not in texts}, **texts}
    return Snapshot(replace(before.work, model=model.with_rows(table, rows)), before.layout, typed, emptied)


def _unused_columns(before: Snapshot, table: TableName, row: int) -> list[int]:
    """After a 1 was typed, the rest goes back to the cells that gave it, and opens no new step."""
    values, gave = before.work.model.tables[table].values[row], before.emptied.get((table, row), ())
    has_room = np.count_nonzero(values) == 1 and any(not values[column] for column in gave)
    return [column for column in range(len(values)) if column not in gave] if has_room else []


def _refuse(space: Workspace, entry: Entry, text: str, error: InputError) -> None:
    space.refused[entry] = text[:400], str(error).rstrip(".") + "."


def type_in(space: Workspace, entry: Entry, text: str) -> None:
    try:
        space.commit(entered(space.now, {entry: text.strip()}))
        space.refused.pop(entry, None)
    except InputError as error:
        _refuse(space, entry, text, error)


def drag(space: Workspace, entry: Entry, gesture: object, travel: float) -> None:
    """Every move starts again from where the gesture began, so proportions keep and undo takes one step."""
    known, before = space.scratch.get("drag", (None, None))
    if known != gesture:
        before = space.now
        space.scratch["drag"] = gesture, before
    value = min(max(round(before.work.model.exact(entry) + Fraction(travel), 2), Fraction(0)), Fraction(1))
    untyped_row = replace(before, typed={e: text for e, text in before.typed.items() if e[:2] != entry[:2]})
    try:
        moved = entered(untyped_row, {entry: exact_text(value)})
        space.commit(moved, merge=bool(space.past) and space.past[-1].work is before.work)
        space.refused.pop(entry, None)
    except InputError as error:
        _refuse(space, entry, exact_text(value), error)


def paste(space: Workspace, corner: Entry, text: str) -> None:
    """A block goes in from `corner`; one with labels on both sides is matched by name."""
    model = space.model
    try:
        matrix = matrix_from_text(text)
        if matrix.row_labels and matrix.column_labels:
            return space.set_model(with_matrix(model, corner.table, matrix), tidy=True)
        if corner.table == "initial" and len(matrix.exact[0]) == 1:
            matrix = matrix.transposed()
        height, width = model.tables[corner.table].values.shape
        rows, columns = matrix.values.shape
        if corner.row + rows > height or corner.column + columns > width:
            room = f"{height - corner.row} × {width - corner.column}"
            raise ModelError(
                f"a block of {rows} × {columns} does not fit in the {room} of {TITLES[corner.table]} from here"
            )
        if (rows, columns) == (height, width):
            with_matrix(model, corner.table, replace(matrix, row_labels=None, column_labels=None))
        texts = {
            Entry(corner.table, corner.row + i, corner.column + j): exact_text(matrix.exact[i][j])
            for i, j in np.ndindex(rows, columns)
        }
        pasted = entered(space.now, texts)
        space.commit(replace(pasted, layout=layout_of(pasted.work.model)) if rows == height > 1 else pasted)
        space.refused.clear()
    except InputError as error:
        _refuse(space, corner, re.split(r"[\t\r\n]", text.strip())[0], error)


def normalise_row(space: Workspace, entry: Entry) -> None:
    row = normalised(space.model.tables[entry.table].row(entry.row))
    space.set_model(space.model.with_rows(entry.table, {entry.row: row}))
