"""Tables to type in: the model's own, and any as data for the browser."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hmmviz.model.probability import parse_number
from hmmviz.model.table import TITLES, Entry, Table, TableName
from hmmviz.text.numbers import shortened, show
from hmmviz.text.palette import state_colour
from hmmviz.ui.session.workspace import Workspace
from hmmviz.views.core.panels import CELL_CHARACTERS, CellPlace, EntryGrid

# A sum this close to 1 would be shown as 1.
AS_GOOD_AS_ONE = 5e-7
EMPTY_ROW_NOTES = {"transitions": "the end", "emissions": "silent"}


def model_grid(space: Workspace, name: TableName, lit: Collection[Entry], letter: str) -> EntryGrid:
    model = space.model
    table = model.tables[name]
    rows, columns = model.labels(name)
    known_texts, known_brief = _texts(table)
    texts = [list(row) for row in known_texts]
    brief = dict(known_brief)
    for entry, text in space.now.draft.typed.items():
        if entry.table == name and text and parse_number(text) == model.exact(entry):
            texts[entry.row][entry.column] = text
            brief.pop((entry.row, entry.column), None)
            if len(text) > CELL_CHARACTERS:
                brief[entry.row, entry.column] = shortened(model.exact(entry), CELL_CHARACTERS)
    marks = {(entry.row, entry.column): "lit" for entry in lit if entry.table == name}
    problems = []
    for where, refusal in space.refused.items():
        if isinstance(where, Entry) and where.table == name:
            texts[where.row][where.column] = refusal.text
            brief.pop((where.row, where.column), None)
            marks[where.row, where.column] = "refused"
            problems.append(f"{model.name_of(where)}: {refusal.reason}")
    sums = table.values.sum(axis=1).tolist()
    return EntryGrid(
        key=name,
        title=TITLES[name],
        letter=letter,
        corner="from ↓ to →" if name == "transitions" else "",
        rows=rows,
        columns=columns,
        rows_are_states=name != "initial",
        columns_are_states=name != "emissions",
        texts=texts,
        brief=brief,
        bars=table.values.round(2).tolist(),
        marks=marks,
        problems=problems,
        sums=["1" if abs(total - 1) < AS_GOOD_AS_ONE else show(total) for total in sums],
        notes=["" if total else EMPTY_ROW_NOTES[name] for total in sums],
    )


@lru_cache(maxsize=16)
def _texts(table: Table) -> tuple[list[list[str]], dict[CellPlace, str]]:
    """Each cell's text, and a briefer one where that would not fit."""
    height, width = table.values.shape
    texts = [[table.text(i, j) for j in range(width)] for i in range(height)]
    long = [(i, j) for i, j in np.ndindex(height, width) if len(texts[i][j]) > CELL_CHARACTERS]
    return texts, {(i, j): shortened(table.values.item(i, j), CELL_CHARACTERS) for i, j in long}


def grid_data(grid: EntryGrid, states: Sequence[str]) -> dict[str, Any]:
    def headers(names: Sequence[str], titles: Sequence[str], are_states: bool) -> list[dict[str, str]]:
        colours = [state_colour(states.index(name)) if are_states else "" for name in names]
        return [{"name": name, "title": title, "colour": colour} for name, title, colour in zip(names, titles, colours)]

    return {
        "key": grid.key,
        "title": grid.title,
        "letter": grid.letter,
        "corner": grid.corner,
        "rows": headers(grid.rows, grid.rows, grid.rows_are_states),
        "columns": headers(grid.columns, grid.column_titles or grid.columns, grid.columns_are_states),
        "texts": grid.texts,
        "brief": _by_place(grid.brief),
        "marks": _by_place(grid.marks),
        "bars": grid.bars,
        "problems": grid.problems,
        "sums": grid.sums,
        "notes": grid.notes,
    }


def _by_place(texts: Mapping[CellPlace, str]) -> dict[str, str]:
    return {f"{row},{column}": text for (row, column), text in texts.items()}
