"""Lines of text into cells: CSV, TSV, and tables set out with semicolons, bars or spaces."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice, repeat

import numpy as np

from hmmviz.files.read.rows import Rows
from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_FILE_CELLS

DELIMITERS = "\t;|, "
SAMPLE_LINES = 60
SAMPLE_WIDTH = 2000

_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"[-−]?\d+,\d+(e[-+]?\d+)?%?", re.IGNORECASE)
_ONLY_A_DECIMAL = re.compile(r"0,.*|[-−].*|.*%")
_WHOLE_NUMBER = re.compile(r"[-−]?\d+")
_NUMBERED_NAME = re.compile(r"[^\W\d][\w.]*")
_COMMENT = re.compile(r"# (?![^,;\t]*[,;\t][\d.]+\b).*")
_GUARD = re.compile(r"^'(?='*[=+\-@])")


def delimiter_of(lines: list[str], names: Collection[str] = ()) -> str:
    """The first delimiter that half the lines have, if any. One that is part of a name in `names` is passed over."""
    filled = (line for line in lines if line.strip() and not _COMMENT.fullmatch(line))
    sample = [_QUOTED.sub("x", line[:SAMPLE_WIDTH]).strip(" ") for line in islice(filled, SAMPLE_LINES)]
    # Titles and notes are prose, and say nothing about the table.
    numeric = [line for line in sample if re.search(r"[\d%][\s,;|]*$", line)]
    telling = numeric if 3 * len(numeric) >= len(sample) else sample

    def is_uneven(delimiter: str) -> bool:
        return delimiter == " " or len({line.count(delimiter) for line in sample}) > 1

    # One that every line has equally often comes first, as the others may be part of a name.
    for delimiter in sorted(DELIMITERS, key=lambda delimiter: delimiter != "\t" and is_uneven(delimiter)):
        having = sum(delimiter in line.strip() for line in telling)
        if not having or 2 * having < len(telling):
            continue
        if delimiter == "," and _has_decimal_commas(sample):
            continue
        whole = [name for name in names if delimiter in name]
        if not any(name in line for name in whole[:1000] for line in sample):
            return delimiter
    return "\t" if any("\t" in line for line in sample) else ""


def _has_decimal_commas(sample: list[str]) -> bool:
    words = [word for line in sample for word in line.split() if "," in word]
    if not all(map(_DECIMAL_COMMA.fullmatch, words)):
        return False
    if any(line.count(",") > 1 for line in sample):
        return True
    first, *rest = sample
    if "," not in first and (not first[-1].isdigit() or _NUMBERED_NAME.fullmatch(first)):
        return True  # The header names one column.
    if any(map(_WHOLE_NUMBER.fullmatch, rest)) and not any(" " in line for line in rest):
        return True  # A spreadsheet writes 13,0 as 13.
    is_matrix = len(words) > 1 and {"0,0", "0,1", "1,0"}.issuperset(words)
    return not is_matrix and all(map(_ONLY_A_DECIMAL.fullmatch, words))


def split_lines(lines: list[str], delimiter: str) -> Rows:
    """A space as the delimiter means any run of blanks."""
    if delimiter == " ":
        lines = [" ".join(line.split()) for line in lines]
    mark = delimiter or "\t"
    text = mark.join(lines)
    if text.count(mark) > MAX_FILE_CELLS:
        raise InputError(f"The file is past the limit of {MAX_FILE_CELLS:,} cells.")
    rows = _with_quotes(lines, mark) if '"' in text else None
    if rows is None:
        widths = np.fromiter(map(str.count, lines, repeat(mark)), int, len(lines)) + 1
        rows = Rows.end_to_end(list(map(str.strip, text.split(mark))), widths, np.arange(1, len(lines) + 1))
        rows.widths[(widths == 1) & (rows.filled == 0)] = 0
    if "'" in text:
        # The apostrophe that keeps a name from being a spreadsheet formula.
        rows.cells[:] = [_GUARD.sub("", cell) if cell[:1] == "'" else cell for cell in rows.cells]
    return rows


def _with_quotes(lines: list[str], mark: str) -> Rows | None:
    """None if the quotation marks are not CSV's, but part of the text."""
    text = "\n".join(lines)
    if mark in "\t " and (f'\n"{mark}' in "\n" + text or f'{mark}"{mark}' in text):
        return None
    if mark != " " and '" ' in text:
        text = re.sub(rf'(?<!")" +(?=[{mark}]|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text + "\n"), delimiter=mark, skipinitialspace=True, strict=True)

    def numbered() -> Iterator[tuple[int, list[str]]]:
        for row in reader:
            yield reader.line_num, [cell.strip().replace("\n", " ") for cell in row]

    try:
        return Rows.of(numbered())
    except csv.Error:
        return None
