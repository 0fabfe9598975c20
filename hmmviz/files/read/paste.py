"""Where the cells of a paste land in a grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hmmviz.files.read.labels import is_number, positions
from hmmviz.files.read.sheets import text_sheets, with_newlines
from hmmviz.model.errors import InputError, all_quoted, quoted
from hmmviz.model.limits import MAX_MATRIX_CELLS, check_bytes
from hmmviz.model.probability import parse_number

Cells = list[list[str]]

_NOT_A_WORD = re.compile(r"[-−–—]?(inf|infinity|∞|nan)?", re.IGNORECASE)


@dataclass(frozen=True)
class _Side:
    """The rows or the columns of a grid. Each spelling has a label for every one of them."""

    noun: str
    spellings: Sequence[Sequence[str]]
    corner: int

    @property
    def size(self) -> int:
        return len(self.spellings[0])

    def named(self, labels: Sequence[str]) -> list[int] | None:
        """The places with these labels, or None if one is unknown."""
        if list(self.spellings[0]) == [""]:
            return [0] if len(labels) == 1 else None
        for names in self.spellings:
            # Names may repeat, as the symbols above a trellis do.
            for first in (self.corner, 0):
                if list(labels) == list(names[first : first + len(labels)]):
                    return list(range(first, first + len(labels)))
            found = [place for place in positions(labels, names) if place is not None]
            if len(set(found)) == len(labels) and all(names.count(names[place]) == 1 for place in found):
                return found
        return None

    def places(self, labels: Sequence[str] | None, count: int) -> list[int]:
        if labels is None:
            if self.corner + count > self.size:
                room = self.size - self.corner
                raise InputError(f"A block of {count} {self.noun}s does not fit in the {room} from here.")
            return list(range(self.corner, self.corner + count))
        if (found := self.named(labels)) is not None:
            return found
        if list(self.spellings[0]) == [""]:
            raise InputError(f"A block of {count} {self.noun}s does not fit in one.")
        for label in labels:
            if self.named([label]) is None:
                raise InputError(f"{quoted(label)} names none of the {self.noun}s: {all_quoted(self.spellings[0])}.")
        raise InputError(f"Two labels name the same {self.noun}.")


def pasted_cells(
    text: str, rows: Sequence[str], columns: Sequence[str], corner: tuple[int, int], column_titles: Sequence[str] = ()
) -> dict[tuple[int, int], str]:
    """The text of each cell that a paste covers, by row and column. A blank cell is empty text.

    A block goes in cell for cell from `corner`, but a side with labels is matched by name. A grid of one row, such as
    the start, has the row name "".
    """
    check_bytes(len(text), "The paste")
    cells = _cells_of(with_newlines(text), [*rows, *columns])
    spellings = [columns]
    if column_titles:
        spellings += [column_titles, [title.partition(": ")[2] for title in column_titles]]
    down = _Side("row", [rows], corner[0])
    across = _Side("column", spellings, corner[1])
    try:
        return _placed(cells, down, across)
    except InputError:
        if len({len(row) for row in cells}) > 1:
            raise
        turned = [list(column) for column in zip(*cells)]
        header, labels, _ = _parts(turned, down, across)
        runs_along = list(rows) == [""]
        is_named = header and labels and across.named(header) and down.named(labels)
        if not runs_along and not is_named:
            raise
        try:
            return _placed(turned, down, across)
        except InputError:
            pass
        raise


def _cells_of(text: str, names: Sequence[str]) -> Cells:
    sheets, _ = text_sheets(text, names)
    if len(sheets) > 1:
        raise InputError("The paste holds several tables. Paste one here, or all of them under Open.")
    (sheet,) = sheets
    width = max(sheet.rows.width, 1)
    if len(sheet.rows) * width > MAX_MATRIX_CELLS:
        raise InputError(f"The paste is past the limit of {MAX_MATRIX_CELLS:,} cells.")
    cells = list(sheet.rows)
    is_typed = sheet.delimiter in (" ", "|") or not sheet.text
    if is_typed:
        # Only a spreadsheet means something by an empty line.
        return [row for row in cells if row and (row[0] != "#" or "#" in names)] or [[""]]
    return [row or [""] * width for row in cells]


def _placed(cells: Cells, down: _Side, across: _Side) -> dict[tuple[int, int], str]:
    header, labels, body = _parts(cells, down, across)
    width = max(map(len, body))
    if header is not None and len(header) != width:
        raise InputError(f"The paste has {len(header)} labels above {width} columns.")
    column_places = across.places(header, width)
    row_places = down.places(labels, len(body))
    return {(row, column): cell for row, values in zip(row_places, body) for column, cell in zip(column_places, values)}


def _is_word(cell: str) -> bool:
    return not is_number(cell) and not _NOT_A_WORD.fullmatch(cell)


def _parts(cells: Cells, down: _Side, across: _Side) -> tuple[list[str] | None, list[str] | None, Cells]:
    """The column labels, the row labels and the values. Numbers are labels only if they cannot be values."""
    first, *below = cells
    width = max(map(len, cells))
    is_too_tall = down.corner + len(cells) > down.size
    is_too_wide = across.corner + width > across.size

    def are_labels(line: list[str], side: _Side, is_too_long: bool) -> bool:
        if not line or not all(line):
            return False
        if side.spellings[0][0] and side.named(line) is not None:
            return is_too_long or any(_is_word(cell) or not is_number(cell) or parse_number(cell) > 1 for cell in line)
        return all(map(_is_word, line))

    starts = [row[0] for row in below]
    has_corner = len(first) == width > 1 and are_labels(starts, down, is_too_wide)
    if has_corner and are_labels(first[1:], across, is_too_tall):
        return first[1:], starts, [row[1:] for row in below]
    if below and len(first) == width - 1 and are_labels(starts, down, True) and are_labels(first, across, True):
        return first, starts, [row[1:] for row in below]
    if below and are_labels(first, across, is_too_tall):
        return first, None, below
    if width > 1 and are_labels([first[0], *starts], down, is_too_wide):
        return None, [first[0], *starts], [row[1:] for row in cells]
    if below and not first[0] and not any(starts) and are_labels(first[1:], across, False):
        return first[1:], None, [row[1:] for row in below]
    return None, None, cells
