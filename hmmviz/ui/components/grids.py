"""A table to type in, as data for the browser."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from hmmviz.model.models import Model
from hmmviz.text.names import told_apart
from hmmviz.views.core.panels import CellPlace, EntryGrid

ROW_LETTERS = 10
COLUMN_LETTERS = 12

Names = tuple[str, ...]


def grid_data(
    grid: EntryGrid, model: Model, column_letters: int = COLUMN_LETTERS, whole: tuple[Names, Names] | None = None
) -> dict[str, Any]:
    """If the grid is a part of a table, its names are told apart from the rows and columns of the `whole`."""
    colours = dict(zip(model.states, model.colours))
    column_titles = grid.column_titles or grid.columns
    all_rows, all_columns = whole or (tuple(grid.rows), tuple(column_titles))
    row_labels = _labels(all_rows, ROW_LETTERS)
    column_labels = _labels(all_columns, column_letters)
    return {
        "key": grid.key,
        "title": grid.title,
        "letter": grid.letter,
        "corner": grid.corner,
        "rows": _headers(grid.rows, grid.rows, row_labels, colours if grid.rows_are_states else {}),
        "columns": _headers(grid.columns, column_titles, column_labels, colours if grid.columns_are_states else {}),
        "texts": grid.texts,
        "brief": _by_place(grid.brief),
        "marks": _by_place(grid.marks),
        "bars": grid.bars,
        "problems": grid.problems,
        "sums": grid.sums,
        "notes": grid.notes,
    }


@lru_cache(maxsize=16)
def _labels(names: Names, letters: int) -> dict[str, str]:
    distinct = list(dict.fromkeys(names))
    return dict(zip(distinct, told_apart(distinct, letters)))


def _headers(
    names: Sequence[str], titles: Sequence[str], labels: Mapping[str, str], colours: Mapping[str, str]
) -> list[dict[str, str]]:
    return [
        {"name": name, "title": title, "label": labels[title], "colour": colours.get(name, "")}
        for name, title in zip(names, titles)
    ]


def _by_place(texts: Mapping[CellPlace, str]) -> dict[str, str]:
    return {f"{row},{column}": text for (row, column), text in texts.items()}
