"""Rows that a column of times shows to be out of order."""

import re
from collections.abc import Sequence

import numpy as np

from hmmviz.files.read.choices import Choices
from hmmviz.files.read.columns import Columns
from hmmviz.files.read.rows import Rows
from hmmviz.files.read.titles import RISING_COLUMN, says

ORDERS = {"sorted": "In order of time", "written": "As written"}

_ISO_DATE = re.compile(r"\d{4}-\d\d")


def in_time_order(columns: Columns, rows: Rows, clocks: Sequence[int], choices: Choices) -> Rows:
    """Only steps, years and ISO dates are judged: hours and months start again, and `01/02/2024` has two meanings."""
    rising = [clock for clock in clocks if says(RISING_COLUMN, columns.label(clock))]
    if len(rising) != 1:
        return rows
    cells = rows.column(rising[0])
    try:
        times = np.array(cells, dtype=object if _ISO_DATE.match(cells[0]) and all(cells) else float)
    except ValueError:
        return rows
    falls = np.flatnonzero(times[1:] < times[:-1])
    if not len(falls):
        return rows
    name = columns.name(rising[0])
    doubt = f"Line {rows.lines[falls[0] + 1]} goes back in {name}. Sort the rows by time, or remove that column."
    if choices.ask("order", "Take the rows", ORDERS, doubt=doubt) == "written":
        return rows
    choices.note(f"Sorted the rows by {name}.")
    return rows[np.argsort(times, kind="stable")]
