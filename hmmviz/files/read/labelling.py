"""A block of cells as a matrix: which cells are labels, which are entries, and which are totals."""

import re
from collections import Counter
from fractions import Fraction
from functools import lru_cache

import numpy as np

from hmmviz.files.read.blocks import Block, Line
from hmmviz.files.read.choices import Choices
from hmmviz.files.read.labels import (
    GAPS,
    PLAIN_NUMBER,
    all_among,
    counts_up,
    is_date,
    is_number,
    is_total,
    plain_label,
    positions,
)
from hmmviz.files.read.matrix import Labels, Matrix
from hmmviz.files.read.titles import is_start
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.limits import MAX_STATES
from hmmviz.model.probability import parse_number

# Rows or columns for labels, the start and totals.
MOST_MARGINS = 4
LAST_COLUMNS = {"totals": "Totals", "entries": "Entries"}

_ZEROS = ("", "-", "–", "—")
_PIVOT_BLANK = "(blank)"
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,](?!000)\d{3}")

_plain_entry = lru_cache(maxsize=4096)(Fraction)


def matrix_of(block: Block, choices: Choices) -> tuple[Matrix, str]:
    """The matrix, and the text in its corner."""
    if min(len(block.body), len(block.body[0].filled)) > MAX_STATES + MOST_MARGINS:
        raise InputError(f"The table is past the limit of {MAX_STATES} states.")
    header, body = _header_and_body(block)
    body = [_without_empty_shares(line) for line in body]
    label_column = _label_column(header, body)
    columns = _entry_columns(header, body, label_column, choices)
    _refuse_thousands(body, columns)
    exact = tuple(tuple(entry(line.cells[column], line.number) for column in columns) for line in body)
    row_labels = None
    if label_column is not None and any(line.cells[label_column] for line in body):
        row_labels = _checked([Line(line.number, [line.cells[label_column]]) for line in body])
    if header and not header.cells[columns[-1]] and _ends_with_sums(Matrix(exact)):
        header = Line(header.number, [*header.cells[: columns[-1]], "Total"])
    column_labels = header and _checked([Line(header.number, [header.cells[column]]) for column in columns])
    corner = header.cells[label_column] if header and label_column is not None else ""
    matrix = _without_totals(_with_totals_last(Matrix(exact, row_labels, column_labels)), choices)
    return _in_row_order(_without_blanks(matrix, choices)), corner


def _without_empty_shares(line: Line) -> Line:
    """Dividing a row of zeros by its sum gives NaN throughout."""
    label, *entries = line.cells
    is_empty = len(entries) > 1 and GAPS.issuperset(entries) and "?" not in entries
    return Line(line.number, [label, *[""] * len(entries)]) if is_empty else line


def _header_and_body(block: Block) -> tuple[Line | None, list[Line]]:
    """All of one width, without the empty columns that a sheet has to the left of a table."""
    header = block.header
    body = block.body
    indent = min(line.cells.index(line.filled[0]) for line in [*body, header or body[0]] if line.filled)
    if header is None and len(body) > 1:
        top, *below = [line.cells[indent:] for line in body]
        if _names_columns_by_number(top, below):
            header, *body = body
    width = max(len(line.cells) for line in body)
    for line in body:
        if len(line.cells) != width:
            raise InputError(f"Line {line.number} has {len(line.cells)} cells, but another row has {width}.")
    if header is None:
        return None, body
    cells = header.cells
    if len(cells) == width - 1:
        cells = ["", *cells] if any(line.cells[-1] for line in body) else [*cells, ""]
    if len(cells) < width or any(cells[width:]):
        raise InputError(f"Line {header.number} has {len(cells)} labels, but the rows below have {width} cells.")
    return Line(header.number, cells[indent:width]), [Line(line.number, line.cells[indent:]) for line in body]


def _names_columns_by_number(top: list[str], below: list[list[str]]) -> bool:
    """Whether a first row with numbers in it is a header, as with a die's 1 to 6."""
    starts = [row[0] for row in below if row]
    has_corner = not is_number(top[0])
    labels = [plain_label(cell) for cell in (top[1:] if has_corner else top) if cell]
    if not labels or len(set(labels)) < len(labels) or any(map(is_date, labels)):
        return False
    if len(top) == len(below[0]) - 1:
        return True
    is_blank_diagonal = len(below) + 1 == len(top) and not any(row[n:][:1] != [""] for n, row in enumerate(below, 1))
    if not top[0] and is_blank_diagonal and not (counts_up(labels) and labels == starts):
        return False
    if has_corner and any(position is not None for position in positions(starts, labels)):
        named = [start for start in starts if not is_start(start) and not is_total(start)]
        if all_among(named, labels) or all_among(labels, starts):
            return True
    if not top[0] and all(starts):
        are_counted = counts_up(starts) and not any("." in label for label in labels)
        if are_counted or not all(map(is_number, starts)) or _follow_labels(below, 0):
            return True
    has_decimals = any(is_number(cell) and not cell.isdecimal() for row in below for cell in row)
    if not all(cell.isdecimal() for cell in top[has_corner:] if cell) or not has_decimals:
        return False
    if sorted(labels) in (["0", "1"], ["1"], ["0"]):
        # These are probabilities too. As pandas' header, they are the one row more than a square has.
        return labels == ["0", "1"] and ((len(below) == 2 and not has_corner) or counts_up(starts))
    return True


def _is_word(cell: str) -> bool:
    return cell not in _ZEROS and not is_number(cell) and not is_date(cell)


def _label_column(header: Line | None, body: list[Line]) -> int | None:
    columns = [list(column) for column in zip(*(line.cells for line in body))]
    used = [position for position, column in enumerate(columns) if any(column) or header]
    if len(used) < 2:
        return None
    first, second = used[:2]
    starts = columns[first]
    # Row numbers, or a merged “From”, may stand before the labels.
    is_margin = counts_up(starts) or all(not cell or _is_word(cell) for cell in starts)
    are_in_header = header and _is_word(header.cells[second]) and all_among(columns[second], header.cells[second:])
    if len(used) > 2 and len(body) > 1 and is_margin and (all(map(_is_word, columns[second])) or are_in_header):
        return second
    if 2 * sum(map(_is_word, starts)) > len(body) or any(is_start(cell) or is_total(cell) for cell in starts):
        return first
    is_index = len(used) > 2 and len(body) > 1 and counts_up(starts)
    if is_index and _follow_labels([line.cells for line in body], first):
        return first
    if header is None:
        return None
    if all_among(columns[used[-1]], header.cells) and all(map(_is_word, columns[used[-1]])):
        return used[-1]
    corner, *labels = header.cells
    is_numbered = counts_up(starts) and len(body) > 1 and _is_word(corner) and not all(map(_is_word, labels))
    return first if not corner or all_among(starts, labels) or is_numbered else None


def _follow_labels(rows: list[list[str]], column: int) -> bool:
    """Whether the rows are probabilities only without this column."""
    return _are_probabilities(rows, column + 1) and not _are_probabilities(rows, column)


def _are_probabilities(rows: list[list[str]], first_column: int) -> bool:
    rests = [[cell or "0" for cell in row[first_column:]] for row in rows]
    if len(set(map(len, rests))) > 1:
        return False
    if not all(is_number(cell) and abs(parse_number(cell)) <= 1 for rest in rests for cell in rest):
        return False
    return Matrix(tuple(tuple(map(parse_number, rest)) for rest in rests)).rows_sum_to_one


def _entry_columns(header: Line | None, body: list[Line], label_column: int | None, choices: Choices) -> list[int]:
    width = len(body[0].cells)
    first = 0 if label_column is None or label_column == width - 1 else label_column + 1
    columns = [column for column in range(first, width) if column != label_column]
    used = [column for column in columns if any(line.cells[column] for line in body)]
    if header is None and used:
        # Empty columns at the sides are a margin, unless they make the table square.
        spans = (columns, list(range(columns[0], used[-1] + 1)))
        return next((span for span in spans if len(span) == len(body)), list(range(used[0], used[-1] + 1)))
    labels = header.cells if header else [""] * width
    filled = set(used)
    kept = []
    for column in columns:
        is_remark = len(body) > 1 and all(re.match(r"[^\W\d]{4}", line.cells[column]) for line in body)
        if is_remark:
            choices.note(f"Skipped the column {quoted(labels[column])}, which holds no numbers.")
        elif column in filled or labels[column]:
            kept.append(column)
    if not kept:
        raise InputError(f"Line {body[0].number} has no numbers beside its label.")
    return kept


def _refuse_thousands(body: list[Line], columns: list[int]) -> None:
    cells = [(line.number, line.cells[column]) for line in body for column in columns]
    if any(cell.isdecimal() and cell not in ("0", "1") for _, cell in cells):
        for number, cell in cells:
            if _THOUSANDS.fullmatch(cell):
                raise InputError(
                    f"Line {number}: {quoted(cell)} may be a decimal or thousands. Write counts without separators."
                )


def entry(cell: str, line: int) -> Fraction:
    """A probability or a count."""
    if PLAIN_NUMBER.fullmatch(cell) and cell[0] != "-":
        return _plain_entry(cell)
    if is_date(cell):
        raise InputError(
            f"Line {line}: {quoted(cell)} is a date. A spreadsheet turns a fraction such as 1/3 into one: type =1/3."
        )
    try:
        value = parse_number(0 if cell in _ZEROS else cell)
    except InputError as error:
        raise InputError(f"Line {line}: {error}.") from None
    if not 0 <= value < 1e300:
        raise InputError(f"Line {line}: {quoted(cell)} is neither a probability nor a count.")
    return value


def _checked(labels: list[Line]) -> Labels:
    colon = ":" if all(len(line.text) > 1 and line.text.endswith(":") for line in labels) else ""
    names = tuple(plain_label(line.text.removesuffix(colon)) for line in labels)
    for line, name in zip(labels, names):
        if not name:
            raise InputError(f"Line {line.number} lacks a label that its neighbours have.")
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"The label {quoted(name)} stands twice.")
    return names


def _without_totals(matrix: Matrix, choices: Choices) -> Matrix:
    """A last row or column of totals goes. One that is only named like them may be a state."""
    has_column = _ends_with_totals(matrix.transposed()) and not matrix.rows_sum_to_one
    is_state = not has_column and (matrix.row_labels or ("",))[-1] in (matrix.column_labels or ())
    has_row = _ends_with_totals(matrix) and not is_state
    if not has_row and not has_column and _ends_with_sums(matrix):
        has_row, has_column = _unnamed_totals(matrix, choices)
    for is_present, noun in ((has_row, "row"), (has_column, "column")):
        if is_present:
            label = f", {quoted(matrix.row_labels[-1])}" if matrix.row_labels else ""
            choices.note(f"Skipped the {noun} of totals{label}.")
            matrix = matrix.only_rows(range(matrix.height - 1))
        matrix = matrix.transposed()
    return matrix


def _unnamed_totals(matrix: Matrix, choices: Choices) -> tuple[bool, bool]:
    """Whether the last row, and the last column, are totals, given that the column is the sum of the others."""
    has_both = _ends_with_sums(matrix.transposed())
    if not matrix.column_labels and not has_both:
        return False, False
    name = f"The column {quoted(matrix.column_labels[-1])}" if matrix.column_labels else "The last column"
    is_clear = has_both and matrix.column_labels
    doubt = "" if is_clear else f"{name} is the sum of the others. Head it “Total”, or move it."
    has_column = choices.ask("totals", f"{name} holds", LAST_COLUMNS, doubt=doubt) == "totals"
    return has_column and has_both, has_column


def _with_totals_last(matrix: Matrix) -> Matrix:
    for _ in ("rows", "columns"):
        if matrix.height > 2 and matrix.row_labels and is_total(matrix.row_labels[0]):
            moved = matrix.only_rows([*range(1, matrix.height), 0])
            matrix = moved if _ends_with_sums(moved.transposed()) else matrix
        matrix = matrix.transposed()
    return matrix


def _without_blanks(matrix: Matrix, choices: Choices) -> Matrix:
    """A pivot table counts the empty cells under a label of their own."""
    for _ in ("rows", "columns"):
        if matrix.height > 1 and matrix.row_labels and _PIVOT_BLANK in matrix.row_labels:
            choices.note(f"Skipped {quoted(_PIVOT_BLANK)}, which counts empty cells.")
            matrix = matrix.only_rows([row for row, label in enumerate(matrix.row_labels) if label != _PIVOT_BLANK])
        matrix = matrix.transposed()
    return matrix


def _ends_with_sums(matrix: Matrix) -> bool:
    """Whatever its label. In a row of probabilities, the last may well be the sum of the others."""
    values = matrix.values
    is_telling = min(matrix.height + 1, matrix.width) > 2 and not (matrix.rows_sum_to_one or matrix.needs_transposing)
    return is_telling and np.allclose(values[:, :-1].sum(axis=1), values[:, -1])


def _ends_with_totals(matrix: Matrix) -> bool:
    if matrix.height < 2 or not matrix.row_labels or not is_total(matrix.row_labels[-1]):
        return False
    values = matrix.values
    if np.allclose(values[:-1].sum(axis=0), values[-1], rtol=0.02):
        return True
    # With shares of each row, the margin holds the shares of all rows together.
    others = matrix.column_labels or ()
    is_chain = any(label in others for label in matrix.row_labels[:-1])
    return is_chain and not any(map(is_total, others))


def _in_row_order(matrix: Matrix) -> Matrix:
    rows = matrix.row_labels
    if not rows or not matrix.column_labels or matrix.height != matrix.width:
        return matrix
    order = positions(rows, matrix.column_labels)
    if None in order:
        return matrix
    return Matrix(tuple(map(tuple, matrix.arranged(range(matrix.height), order))), rows, rows)
