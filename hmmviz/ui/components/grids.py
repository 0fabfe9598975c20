"""A table to type in, as data for the browser."""

from collections.abc import Mapping, Sequence
from typing import Any

from hmmviz.model.models import Model
from hmmviz.text.names import told_apart
from hmmviz.views.core.panels import CellPlace, EntryGrid

ROW_LETTERS = 10
COLUMN_LETTERS = 12


def grid_data(grid: EntryGrid, model: Model, column_letters: int = COLUMN_LETTERS) -> dict[str, Any]:
    colours = dict(zip(model.states, model.colours))
    column_titles = grid.column_titles or grid.columns
    return {
        "key": grid.key,
        "title": grid.title,
        "letter": grid.letter,
        "corner": grid.corner,
        "rows": _headers(grid.rows, grid.rows, ROW_LETTERS, colours if grid.rows_are_states else {}),
        "columns": _headers(grid.columns, column_titles, column_letters, colours if grid.columns_are_states else {}),
        "texts": grid.texts,
        "brief": _by_place(grid.brief),
        "marks": _by_place(grid.marks),
        "bars": grid.bars,
        "problems": grid.problems,
        "sums": grid.sums,
        "notes": grid.notes,
    }


def _headers(
    names: Sequence[str], titles: Sequence[str], letters: int, colours: Mapping[str, str]
) -> list[dict[str, str]]:
    return [
        {"name": name, "title": title, "label": label, "colour": colours.get(name, "")}
        for name, title, label in zip(names, titles, told_apart(titles, letters))
    ]


def _by_place(texts: Mapping[CellPlace, str]) -> dict[str, str]:
    return {f"{row},{column}": text for (row, column), text in texts.items()}
