"""A column with one observation a row, split into its sequences."""

from collections.abc import Hashable, Sequence
from itertools import groupby

import numpy as np

from hmmviz.files.read.choices import Choices
from hmmviz.files.read.columns import Columns, without_empty_lines
from hmmviz.files.read.rows import Rows
from hmmviz.files.read.symbols import Passage
from hmmviz.files.read.times import in_time_order
from hmmviz.files.read.titles import GROUP_COLUMN, RISING_COLUMN, STATE_COLUMN
from hmmviz.model.limits import check_sequence_count

WHOLE = "none"
RESTARTS = "restarts"


def group_column(columns: Columns, observed: int, truth: int | None) -> int | None:
    """The column that names each row's sequence: by its header, or as one that stays the same for runs of rows."""
    others = [position for position in columns.samples if position not in (observed, truth)]
    for position in columns.headed(GROUP_COLUMN):
        # An id that no two rows share numbers the rows.
        if position in others and (
            _repeats(columns.samples[position]) or _repeats(columns.filled_rows.column(position))
        ):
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
    clocks = [
        position for position in columns.samples if position not in (observed, group) and columns.is_time(position)
    ]
    meaning = ""
    if group is not None or clocks:
        meaning = "skip"
    elif truth is not None:
        meaning = "break"
    rows, follows_break = without_empty_lines(columns, meaning, may_break=True, choices=choices)

    options = {WHOLE: "Nowhere"}
    best = WHOLE
    restarts = _restarts(rows, clocks[0]) if len(clocks) == 1 else np.zeros(len(rows), bool)
    if restarts.any():
        options[RESTARTS] = f"Where {columns.name(clocks[0])} starts again"
        best = RESTARTS
    doubt = ""
    for position, cells in columns.samples.items():
        if position == group or (position not in (observed, truth, *clocks) and _repeats(cells)):
            options[str(position)] = f"By {columns.name(position)}"
    times = list(zip(*(columns.samples[clock] for clock in clocks)))
    if best == WHOLE and len(options) > 1 and _repeats(times) and not follows_break.any():
        best = list(options)[1]
        doubt = "Several rows have the same time. If they are of different sequences, head a column “sequence”."
    if group is not None:
        doubt = ""
        best = str(group)
        is_numbered = not columns.header and columns.samples[group][0].isdecimal()
        is_clear = group in columns.headed(GROUP_COLUMN) or restarts.any() or is_numbered
        if not is_clear and len(set(rows.column(group))) > 1:
            doubt = f"It is not clear whether {columns.name(group)} names sequences. Head it “sequence”, or remove it."
    split = choices.ask("split", "Split into sequences", options, best, doubt)

    names: list[str] = []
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

    are_initials = not columns.header and all(len(cell) <= 1 for cell in columns.samples[observed])
    passages = []
    for number, members in enumerate(np.split(order, cuts)):
        part = in_time_order(columns, rows[members], clocks, choices)
        states = [] if truth is None else part.column(truth)
        name = names[number] if names else ""
        passages.append(Passage(name, part.column(observed), are_initials, states, lines=part.lines))
    return passages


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
