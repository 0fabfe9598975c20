"""The sheets of an xlsx workbook."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

from hmmviz.files.read.rows import Rows, Sheet
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS

_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA = re.compile(rb"<(\w+:)?f[ >]")


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def workbook_sheets(data: bytes) -> tuple[list[Sheet], list[str]]:
    """The visible sheets that hold anything, and notes on the others."""
    has_formulas = _survey(data)
    worksheets = _loaded(data, values=True)
    formulas = _loaded(data, values=False) if has_formulas else worksheets
    sheets = []
    notes = []
    for worksheet, with_formulas in zip(worksheets, formulas):
        if worksheet.sheet_state != "visible":
            notes.append(f"Skipped the hidden sheet {quoted(worksheet.title)}.")
            continue
        _check_size(worksheet.max_row * worksheet.max_column)
        if has_formulas:
            _check_formulas(worksheet, with_formulas)
        rows = _rows_of(worksheet)
        if rows.filled.any():
            sheets.append(Sheet(rows, worksheet.title, is_worksheet=True))
    if not sheets:
        raise InputError("The workbook has no visible sheet with anything in it.")
    return sheets, notes


def _unreadable(cause: Exception) -> InputError:
    return InputError(f"The file cannot be read as an xlsx workbook: {quoted(cause, 100)}. Save it again, or as CSV.")


def _survey(data: bytes) -> bool:
    """Checks the limits before anything is built, and says whether there are formulas."""
    from openpyxl.utils import range_boundaries  # Slow to import, and seldom needed.

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        is_too_large = sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES
        content = b"" if is_too_large else b"".join(archive.read(name) for name in archive.namelist())
        merged = [range_boundaries(place.decode()) for place in _MERGED.findall(content)]
    except Exception as error:  # Each way to compress has errors of its own.
        raise _unreadable(error) from None
    if is_too_large:
        raise InputError(f"Unpacked, the workbook is past the limit of {MAX_WORKBOOK_BYTES >> 20} MB. Save it as CSV.")
    _check_size(sum((right - left + 1) * (bottom - top + 1) for left, top, right, bottom in merged))
    _check_size(content.count(b"<c "))
    return bool(_FORMULA.search(content))


def _check_size(cells: int) -> None:
    if cells > MAX_WORKBOOK_CELLS:
        raise InputError(f"The workbook is past the limit of {MAX_WORKBOOK_CELLS:,} cells. Save the data as CSV.")


def _loaded(data: bytes, values: bool) -> list[Any]:
    import openpyxl

    try:
        # openpyxl warns about styles and extensions that it leaves out, none of which is a cell.
        with warnings.catch_warnings(action="ignore"):
            return openpyxl.load_workbook(io.BytesIO(data), data_only=values).worksheets
    except Exception as error:  # openpyxl raises whatever its zip and XML readers do.
        raise _unreadable(error) from None


def _check_formulas(worksheet: Any, with_formulas: Any) -> None:
    for row in with_formulas.iter_rows():
        for cell in row:
            stored = worksheet.cell(cell.row, cell.column)
            # A formula that gave empty text has the type of text.
            if cell.data_type == "f" and stored.value is None and stored.data_type == "n":
                raise InputError(
                    f"Cell {cell.coordinate} of {quoted(worksheet.title)} holds a formula with no stored value. "
                    "Open the workbook in a spreadsheet, and save it again."
                )


def _rows_of(worksheet: Any) -> Rows:
    rows = [list(map(_text_of, values)) for values in worksheet.iter_rows(values_only=True)]
    for merged in worksheet.merged_cells.ranges:
        # A cell merged downwards belongs to each of its rows.
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return Rows.of(enumerate(rows, 1))


def _text_of(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).strip()
