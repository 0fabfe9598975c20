"""A matrix from CSV, TSV, xlsx or the clipboard, with or without labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hmmviz.files.read.cells import Rows, is_workbook, split_rows, without_empty_columns, workbook_rows
from hmmviz.files.source import Source, as_text, read_bytes
from hmmviz.model.errors import InputError, ModelError, all_quoted, quoted
from hmmviz.model.limits import MAX_SYMBOLS, check_names
from hmmviz.model.models import MarkovChain, Model
from hmmviz.model.probability import parse_number
from hmmviz.model.rows import normalised
from hmmviz.model.table import TITLES, TableName, sums_to_one

DELIMITERS = ("\t", ";", ",", "|", " ")
MAX_SIDE = MAX_SYMBOLS + 20
MAX_CHARACTERS = 2_000_000
Labels = tuple[str, ...] | None


@dataclass(frozen=True)
class Matrix:
    """`exact` holds the entries as written. Labels are None where the file has none."""

    exact: tuple[tuple[Fraction, ...], ...]
    row_labels: Labels = None
    column_labels: Labels = None

    @property
    def values(self) -> np.ndarray:
        return np.array(self.exact, dtype=float)

    @property
    def rows_sum_to_one(self) -> bool:
        sums = self.values.sum(axis=1)
        return bool(sums.any() and (sums_to_one(sums) | (sums == 0)).all())

    @property
    def needs_transposing(self) -> bool:
        return not self.rows_sum_to_one and self.transposed().rows_sum_to_one

    def transposed(self) -> "Matrix":
        return Matrix(tuple(zip(*self.exact)), self.column_labels, self.row_labels)

    def normalised(self) -> "Matrix":
        return Matrix(tuple(tuple(normalised(row)) for row in self.exact), self.row_labels, self.column_labels)


def read_matrix(path: Source) -> Matrix:
    """If rows and columns have the same labels in another order, the columns are put in the rows' order."""
    data = read_bytes(path)
    return matrix_from_rows(workbook_rows(data)) if is_workbook(data) else matrix_from_text(as_text(data))


def matrix_from_text(text: str) -> Matrix:
    if len(text) > MAX_CHARACTERS or len(re.findall(r"^.*\d", text, re.MULTILINE)) > MAX_SIDE:
        raise InputError(f"The table is past the limit of {MAX_SYMBOLS} rows and columns.")

    def numbers_found(rows: Rows) -> int:
        cells = [cell for _, row in rows[-3:] for cell in row[:MAX_SIDE] if cell and any(map(_is_number, row[:9]))]
        return sum(2 if _is_number(cell) else -1 for cell in cells) - 2 * _splits_decimals(rows)

    return matrix_from_rows(max((split_rows(text, delimiter) for delimiter in DELIMITERS), key=numbers_found))


def _splits_decimals(rows: Rows) -> int:
    """How many cells look like the middle of `0,5;0,5` split at its commas."""
    return sum(bool(re.fullmatch(r"\d+%?[;\t| ]+\d+", cell)) for _, row in rows[-3:] for cell in row[:MAX_SIDE])


def _is_number(cell: str) -> bool:
    try:
        parse_number(cell)
    except InputError:
        return False
    return True


def matrix_from_rows(rows: Rows) -> Matrix:
    if len(rows) > 2 * MAX_SIDE or any(len(cells) > 2 * MAX_SIDE for _, cells in rows):
        raise InputError(f"The table is past the limit of {MAX_SYMBOLS} rows and columns.")
    numeric = [n for n, (_, cells) in enumerate(rows) if _is_data(cells)]
    if not numeric:
        raise InputError("The file holds no table of numbers.")
    width = len(rows[numeric[-1]][1])
    first = next(n for n in numeric if len(rows[n][1]) >= width - 1 or all(map(_is_number, rows[n][1][1:])))
    for line, cells in rows[numeric[-1] + 1 :]:
        if sum(map(bool, cells)) > 1 and len(cells) == width:
            raise InputError(f"Line {line} has no numbers: {quoted(' '.join(cells))}.")
    above = [
        row for row in rows[max(first - 1, 0) : first] if _could_be_header(row[1], [cells for _, cells in rows[first:]])
    ]
    table = without_empty_columns(above + rows[first : numeric[-1] + 1])
    has_header = bool(above) or (len(table) > 1 and _is_numeric_header(table[0][1], [cells for _, cells in table[1:]]))
    return _labelled(table[0] if has_header else None, table[has_header:])


def _is_data(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return any(map(_is_number, filled[1:] or filled)) and sum(map(_is_number, filled)) * 2 >= len(filled) - 1


def _could_be_header(cells: list[str], below: list[list[str]]) -> bool:
    """Otherwise it is a title."""
    filled, numbers = [cell for cell in cells if cell], sum(map(_is_number, below[0]))
    if len(filled) == 1:
        return numbers == 1 and len(cells) <= len(below[0])
    return len(filled) in range(numbers - 1, len(below[0]) + 1) or any(row[0] in filled for row in below)


def _is_numeric_header(cells: list[str], body: list[list[str]]) -> bool:
    """Whether a first row with numbers in it names the columns, as with a die's 1 to 6."""
    names = [row[0] for row in body]
    if len(cells) == len(body[0]) - 1 or (not cells[0] and all(names) and all(cells[1:])):
        return True
    if len(names) > 1 and sorted(cells[1:]) == sorted(set(names)) and not _is_number(cells[0]):
        return True
    labels = cells if _is_number(cells[0]) else cells[1:]
    if not all(label.isdecimal() and len(label) < 9 for label in labels) or len(labels) < 2:
        return False
    counts_up = (np.diff([int(label) for label in labels]) == 1).all()
    below_one = any(_is_number(cell) and 0 < parse_number(cell) < 1 for row in body for cell in row)
    return bool(counts_up and below_one and (labels != ["0", "1"] or (len(body) == 2 and labels is cells)))


def _labelled(header: tuple[int, list[str]] | None, body: Rows) -> Matrix:
    width = max(len(cells) for _, cells in body)
    names = [cells[0] for _, cells in body]
    has_labels = width > 1 and sum(not _is_number(name) for name in names if name) * 2 > len(names)
    if header and width > 1:
        top = header[1]
        has_labels |= len(top) == width - 1 or not top[0] or sorted(top[1:]) == sorted(names)
        if len(top) not in (width, width - has_labels):
            raise InputError(f"Line {header[0]} has {len(top)} labels, but the rows below have {width} cells.")
    for line, cells in body:
        if len(cells) != width:
            raise InputError(f"Line {line} has {len(cells)} cells, but another row has {width}.")
    _refuse_thousands([(line, cells[has_labels:]) for line, cells in body])
    exact = tuple(tuple(_entry(cell, line) for cell in cells[has_labels:]) for line, cells in body)
    matrix = _without_totals(
        Matrix(exact, tuple(names) if has_labels else None, tuple(header[1][has_labels - width :]) if header else None)
    )
    exact = matrix.exact
    rows, columns = matrix.row_labels, matrix.column_labels
    for labels in (rows or (), columns or ()):
        if len(set(labels)) < len(labels):
            raise InputError(f"The label {quoted(max(labels, key=labels.count))} stands twice.")
    if rows and columns and len(rows) == len(columns) and None not in (order := _positions(rows, columns)):
        return Matrix(tuple(tuple(row[j or 0] for j in order) for row in exact), rows, rows)
    return matrix


def _without_totals(matrix: Matrix) -> Matrix:
    """Without a last row or column of sums, as a spreadsheet often has."""
    for _ in range(2):
        *rows, last = matrix.exact
        is_sum = rows and np.allclose(np.array(rows, float).sum(axis=0), np.array(last, float), rtol=0.02)
        if is_sum and matrix.row_labels and matrix.row_labels[-1].casefold().rstrip("s:") in ("total", "sum", "σ"):
            matrix = Matrix(tuple(rows), matrix.row_labels[:-1], matrix.column_labels)
        matrix = matrix.transposed()
    return matrix


def _refuse_thousands(body: Rows) -> None:
    grouped = [
        (line, cell) for line, row in body for cell in row if re.fullmatch(r"[1-9]\d{0,2}[.,](?!000)\d{3}", cell)
    ]
    if grouped and any(cell.isdecimal() and cell not in "01" for _, row in body for cell in row):
        line, cell = grouped[0]
        raise InputError(f"Line {line}: {quoted(cell)} may be a decimal or thousands. Write counts without separators.")


def _entry(cell: str, line: int) -> Fraction:
    try:
        value = parse_number(cell or 0)
    except InputError as error:
        raise InputError(f"Line {line}: {error}.") from None
    if not 0 <= value < 1e300:
        raise InputError(f"Line {line}: {quoted(cell)} is neither a probability nor a count.")
    return value


def _positions(names: Sequence[str], labels: Sequence[str]) -> list[int | None]:
    """Where each name stands among the labels. Letter case, and the way R rewrites column names, do not matter."""

    def loose(name: str) -> str:
        return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", name.casefold()))

    similar = {loose(label): position for position, label in enumerate(labels)}
    found = [labels.index(name) if name in labels else similar.get(loose(name)) for name in names]
    return [position if found.count(position) == 1 else None for position in found]


def with_matrix(model: Model, table: TableName, matrix: Matrix) -> Model:
    """The model with one table replaced. Labels are matched by name; an entry that they leave out is 0."""
    rows, columns = model.labels(table)
    if table == "initial":
        matrix = matrix.transposed() if len(matrix.exact) > 1 and len(matrix.exact[0]) == 1 else matrix
        matrix = Matrix(matrix.exact, None, matrix.column_labels)
    row_order = _order(rows, matrix.row_labels, len(matrix.exact), table, "rows")
    column_order = _order(columns, matrix.column_labels, len(matrix.exact[0]), table, "columns")
    values = [[0 if i is None or j is None else matrix.exact[i][j] for j in column_order] for i in row_order]
    return model.replace(**{str(table): values[0] if table == "initial" else values})


def _order(names: Sequence[str], labels: Labels, size: int, table: TableName, side: str) -> list[int | None]:
    if labels and not (_is_numbering(labels) and set(labels) != set(names)):
        order = _positions(names, labels)
        if stray := [label for position, label in enumerate(labels) if position not in order]:
            raise ModelError(f"{TITLES[table]} has no {side[:-1]} {quoted(stray[0])}, only {all_quoted(names)}.")
        return order
    if size != len(names):
        raise ModelError(f"The matrix has {size} {side}, but {TITLES[table]} needs {len(names)}.")
    return list(range(size))


def _is_numbering(labels: Sequence[str]) -> bool:
    """Whether these are the labels that pandas and R give a table that has none."""
    return any(list(labels) == [f"{stem}{n + first}" for n in range(len(labels))] for stem, first in _NUMBERINGS)


_NUMBERINGS = (("", 0), ("", 1), ("V", 1), ("X", 1))


def chain_from(matrix: Matrix) -> MarkovChain:
    """A new chain with these transitions and an even start."""
    size = len(matrix.exact)
    if size != len(matrix.exact[0]):
        raise ModelError(f"Transitions need a square table; this has {size} rows and {len(matrix.exact[0])} columns.")
    named = [labels for labels in (matrix.row_labels, matrix.column_labels) if labels]
    states = min(named, key=_is_numbering) if named else [f"S{n + 1}" for n in range(size)]
    check_names(states)
    return with_matrix(MarkovChain(states, [Fraction(1, size)] * size, np.eye(size)), "transitions", matrix)  # type: ignore[return-value]
