"""A column with one observation a row, split into its sequences."""

import re
from collections.abc import Hashable, Sequence
from itertools import groupby, repeat
from typing import NamedTuple

import numpy as np

from hmmviz.files.read.choices import Choices
from hmmviz.files.read.columns import Columns, without_empty_lines
from hmmviz.files.read.rows import Rows
from hmmviz.files.read.symbols import Passage
from hmmviz.files.read.times import in_time_order
from hmmviz.files.read.titles import GROUP_COLUMN, RISING_COLUMN, STATE_COLUMN, TALLY_COLUMN
from hmmviz.model.limits import check_sequence_count

WHOLE = "none"
RESTARTS = "restarts"

_DECIMAL = re.compile(r"-?\d*[.,]\d*[1-9]\d*")
_UNCLEAR_COLUMN = "It is not clear whether {} names sequences. Head it “sequence”, or remove it."
_SAME_TIMES = "Several rows have the same time. If they are of different sequences, head a column “sequence”."


class Roles(NamedTuple):
    """The columns of the observations, the true states, the sequences' names and the times."""

    observed: int
    truth: int | None
    group: int | None
    clocks: list[int]


def group_column(columns: Columns, observed: int, truth: int | None) -> int | None:
    """The column that names each row's sequence: by its header, or as one that stays the same for runs of rows."""
    others = [position for position in columns.samples if position not in (observed, truth)]
    for position in columns.headed(GROUP_COLUMN):
        # An id that no two rows share numbers the rows.
        if position in others and _repeats(columns.filled_rows.column(position)):
            return position
    clocks = [position for position in others if columns.is_time(position)]
    for position in others:
        # Alone, a column such as “trial” may number the sequences.
        is_clock = position in clocks and (len(clocks) > 1 or position in columns.headed(RISING_COLUMN))
        if position < observed and not is_clock and position not in columns.headed(STATE_COLUMN):
            cells = columns.samples[position]
            runs = [name for name, _ in groupby(filter(None, cells))]
            if len(set(runs)) == len(runs) and 3 * len(runs) <= 2 * len(cells):
                return position
    return None


def _repeats(cells: Sequence[Hashable]) -> bool:
    return len(set(cells)) < len(cells) or "" in cells


def column_passages(columns: Columns, observed: int, truth: int | None, choices: Choices) -> list[Passage]:
    group = group_column(columns, observed, truth)
    clocks = [position for position in filter(columns.is_time, columns.samples) if position not in (observed, group)]
    tallies = [position for position in columns.headed(TALLY_COLUMN) if position != observed]
    if tallies and group is None and not clocks and not _repeats(columns.samples[observed]):
        choices.doubt(f"The column {columns.name(tallies[0])} counts each symbol, which does not give their order.")
        choices.note(f"Skipped {columns.name(tallies[0])}: each row is one observation.")
    meaning = ""
    if group is not None or clocks:
        meaning = "skip"
    elif truth is not None:
        meaning = "break"
    rows, follows_break = without_empty_lines(columns, meaning, may_break=True, choices=choices)
    are_initials = not columns.header and all(len(cell) <= 1 for cell in columns.samples[observed])
    return [
        Passage(name, part.column(observed), are_initials, [] if truth is None else part.column(truth), "", part.lines)
        for name, part in split_rows(columns, rows, follows_break, Roles(observed, truth, group, clocks), choices)
    ]


def split_rows(
    columns: Columns, rows: Rows, follows_break: np.ndarray, roles: Roles, choices: Choices
) -> list[tuple[str, Rows]]:
    """Each sequence's name and rows, in order of time."""
    restarts = _restarts(rows, roles.clocks[0]) if len(roles.clocks) == 1 else np.zeros(len(rows), bool)
    options = _ways_to_split(columns, roles, bool(restarts.any()))
    best, doubt = _likeliest_split(columns, rows, roles, options, bool(follows_break.any()))
    split = choices.ask("split", "Split into sequences", options, best, doubt)

    names: list[str] = []
    if split == str(roles.group):
        follows_break = follows_break | _inner_breaks(columns, rows, roles, choices)
    numbers = np.cumsum(follows_break | restarts if split == RESTARTS else follows_break)
    if split not in (WHOLE, RESTARTS):
        names, members = _members(rows.column(int(split)))
        numbers = members * (numbers[-1] + 1) + numbers
        names = [names[member] for member in members[np.unique(numbers, return_index=True)[1]]]
    order = np.argsort(numbers, kind="stable")
    cuts = np.flatnonzero(np.diff(numbers[order])) + 1
    check_sequence_count(len(cuts) + 1)
    if split != WHOLE and len(cuts):
        choices.note(f"Split the rows into sequences {options[split][0].lower()}{options[split][1:]}.")
    parts = [in_time_order(columns, rows[members], roles.clocks, choices) for members in np.split(order, cuts)]
    return list(zip(names or repeat(""), parts))


def _ways_to_split(columns: Columns, roles: Roles, has_restarts: bool) -> dict[str, str]:
    options = {WHOLE: "Nowhere"}
    if has_restarts:
        options[RESTARTS] = f"Where {columns.name(roles.clocks[0])} starts again"
    for position, cells in columns.samples.items():
        is_free = position not in (roles.observed, roles.truth, *roles.clocks)
        could_name = 3 * len(set(cells)) <= 2 * len(cells) and not any(map(_DECIMAL.fullmatch, cells))
        if position == roles.group or (is_free and could_name):
            options[str(position)] = f"By {columns.name(position)}"
    return options


def _likeliest_split(
    columns: Columns, rows: Rows, roles: Roles, options: dict[str, str], has_breaks: bool
) -> tuple[str, str]:
    """The option, and why it is a guess, if it is."""
    if (group := roles.group) is not None:
        is_numbered = not columns.header and columns.samples[group][0].isdecimal()
        is_clear = group in columns.headed(GROUP_COLUMN) or RESTARTS in options or is_numbered
        if is_clear or len(set(rows.column(group))) == 1:
            return str(group), ""
        return str(group), _UNCLEAR_COLUMN.format(columns.name(group))
    if RESTARTS in options:
        return RESTARTS, ""
    times = list(zip(*(columns.samples[clock] for clock in roles.clocks)))
    if len(options) > 1 and _repeats(times) and not has_breaks:
        return list(options)[1], _SAME_TIMES
    return WHOLE, ""


def _inner_breaks(columns: Columns, rows: Rows, roles: Roles, choices: Choices) -> np.ndarray:
    """Where a second id changes, as the session does within a subject. One that comes and goes names no sequences."""
    breaks = np.zeros(len(rows), bool)
    for position in columns.headed(GROUP_COLUMN):
        if roles.group is None or position in (roles.observed, roles.group, *roles.clocks):
            continue
        outer = _members(rows.column(roles.group))[1]
        pairs = outer * len(rows) + _members(rows.column(position))[1]
        changes = np.diff(pairs, prepend=pairs[0]) != 0
        runs = len(np.unique(pairs))
        if changes.sum() + 1 == runs > len(np.unique(outer)) and 3 * runs <= 2 * len(rows):
            choices.note(f"Began a new sequence where {columns.name(position)} changes.")
            breaks |= changes
    return breaks


def _restarts(rows: Rows, clock: int) -> np.ndarray:
    """Where a count of the steps goes back to its beginning."""
    cells = np.array(rows.column(clock), dtype=object)
    if cells[0] not in ("0", "1"):
        return np.zeros(len(rows), bool)
    is_first = cells == cells[0]
    is_first[0] = False
    return is_first


def _members(cells: list[str]) -> tuple[list[str], np.ndarray]:
    """The names in order of appearance, and each row's. An empty cell is as the one above it, as if merged."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(cells))}
    members = np.fromiter(map(numbers.__getitem__, cells), int, len(cells))
    named_rows = np.where(members != numbers.get("", -1), np.arange(len(cells)), 0)
    return list(numbers), members[np.maximum.accumulate(named_rows)]
