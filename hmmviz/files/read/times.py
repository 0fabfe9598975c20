"""Rows that a column of times shows to be out of order."""

import re
from collections.abc import Sequence

import numpy as np

from hmmviz.files.read.choices import Choices
from hmmviz.files.read.columns import SAMPLE, Columns
from hmmviz.files.read.labels import are_years
from hmmviz.files.read.rows import Rows
from hmmviz.files.read.titles import RISING_COLUMN, ROW_NUMBER_COLUMN, says

ORDERS = {"sorted": "In order of time", "written": "As written"}

_ISO_DATE = re.compile(r"\d{4}-\d\d(?!.*[AP]M)")
_LONE_DIGIT = re.compile(r"(?<=[- T])\d\b")
_LOCAL_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")


def in_time_order(columns: Columns, rows: Rows, clocks: Sequence[int], choices: Choices) -> Rows:
    clock = _telling_clock(columns, clocks)
    times = None if clock is None else _times(columns, clock, rows.column(clock))
    if clock is None or times is None:
        return rows
    falls = np.flatnonzero(times[1:] < times[:-1])
    if not len(falls):
        return rows
    name = columns.name(clock)
    doubt = f"Line {rows.lines[falls[0] + 1]} goes back in {name}. Sort the rows by time, or remove that column."
    if choices.ask("order", "Take the rows", ORDERS, doubt=doubt) == "written":
        return rows
    choices.note(f"Sorted the rows by {name}.")
    return rows[np.argsort(times, kind="stable")]


def _telling_clock(columns: Columns, clocks: Sequence[int]) -> int | None:
    """The only column of dates, or else of steps or years, or else of any times. Row numbers say nothing."""
    firsts = {clock: columns.samples[clock][0] for clock in clocks}
    dated = [clock for clock, first in firsts.items() if _ISO_DATE.match(first) or _LOCAL_DATE.fullmatch(first)]
    rising = [clock for clock in clocks if _must_rise(columns, clock)]
    candidates = dated or rising or [clock for clock in clocks if not says(ROW_NUMBER_COLUMN, columns.label(clock))]
    return candidates[0] if len(candidates) == 1 else None


def _must_rise(columns: Columns, clock: int) -> bool:
    return says(RISING_COLUMN, columns.label(clock)) or are_years(columns.samples[clock])


def _times(columns: Columns, clock: int, cells: list[str]) -> np.ndarray | None:
    """Values that sort as the times do, or None if their order is not to be judged."""
    if _ISO_DATE.match(cells[0]) and all(cells):
        is_padded = len(set(map(len, cells))) == 1
        return np.array(cells if is_padded else [_LONE_DIGIT.sub(r"0\g<0>", cell) for cell in cells], dtype=object)
    if _LOCAL_DATE.fullmatch(cells[0]):
        head = _local_dates(cells[:SAMPLE])
        return _local_dates(cells) if head is not None and (np.diff(head) < 0).any() else None
    try:
        times = np.array(cells, dtype=float)
    except ValueError:
        return None
    # Hours, days and months start again, so only a fall at every step tells.
    is_newest_first = len(times) > 2 and (np.diff(times) < 0).all()
    return times if is_newest_first or _must_rise(columns, clock) else None


def _local_dates(cells: list[str]) -> np.ndarray | None:
    """`01/02/2024` has two meanings. Of those that all the dates can have, the one that changes direction least."""
    dates = [match.groups() for match in map(_LOCAL_DATE.fullmatch, cells) if match]
    if len(dates) < len(cells):
        return None
    first, second, year = np.array(dates, dtype=int).T
    days_and_months = ((first, second), (second, first))
    meanings = [(year * 12 + month) * 31 + day for day, month in days_and_months if month.max() <= 12]

    def disorder(times: np.ndarray) -> tuple[int, int]:
        steps = np.diff(times)
        falls = int((steps < 0).sum())
        return min(falls, int((steps > 0).sum())), falls

    return min(meanings, key=disorder, default=None)
