"""A file's bytes, text and cells."""

import csv
import io
import re
import zipfile

from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_BYTES

# Each row with its line number, from 1.
Rows = list[tuple[int, list[str]]]

MAX_WORKBOOK_BYTES = 8 * MAX_BYTES
MAX_WORKBOOK_CELLS = 3_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def split_rows(text: str, delimiter: str) -> Rows:
    """The rows that hold anything, comments aside. A space as the delimiter means any run of blanks."""
    lines = [line.expandtabs(1).strip() if delimiter == " " else line for line in text.splitlines()]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [_unguarded(cell.strip()) for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"Line {reader.line_num} cannot be read as part of a table: {error}.") from None
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("# ")]


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a name from being a spreadsheet formula."""
    return cell[1:] if cell[:1] == "'" and re.match(r"'+[=+\-@]", cell) else cell


def workbook_rows(data: bytes) -> Rows:
    """The rows of the first sheet that holds anything."""
    import openpyxl  # Slow to import, and seldom needed.

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError(f"unpacked, it is past the limit of {MAX_WORKBOOK_BYTES >> 20} MB")
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            rows, seen = [], 0
            sheet.reset_dimensions()
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                if (seen := seen + len(values) + 1) > MAX_WORKBOOK_CELLS:
                    raise InputError(f"it is past the limit of {MAX_WORKBOOK_CELLS:,} cells")
                if any(cells := ["" if value is None else str(value).strip() for value in values]):
                    rows.append((line, cells))
            if rows:
                width = max(len(cells) for _, cells in rows)
                if width * len(rows) > MAX_WORKBOOK_CELLS:
                    raise InputError(f"it is past the limit of {MAX_WORKBOOK_CELLS:,} cells")
                return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    except Exception as error:  # openpyxl raises whatever its zip and XML readers do.
        raise InputError(f"The file cannot be read as an xlsx workbook: {error}.") from None
    raise InputError("The workbook is empty.")


def without_empty_columns(rows: Rows) -> Rows:
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    return [(line, [cell for column, cell in enumerate(cells) if column in used]) for line, cells in rows]
