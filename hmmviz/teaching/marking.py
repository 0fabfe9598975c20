"""Checking a student's table, path or number, and naming the first slip."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from hmmviz.algorithms.paths import read_path
from hmmviz.algorithms.posterior import posterior as smoothed
from hmmviz.algorithms.terms import TOTAL, Algorithm, Cell
from hmmviz.algorithms.viterbi import viterbi as best_path
from hmmviz.model.batch import Batch, one_sequence
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import Observations
from hmmviz.teaching.rounding import Rounding, Written, exact, roundings, with_strict_zeros, written
from hmmviz.teaching.slips import NO_SLIP, Problem, Slip, slips_for

Mark = Literal["right", "wrong", "follows", "blank"]
Table = dict[Cell, Fraction]
MAX_TERMS = 3000
MAX_LENGTH = 100


@dataclass(frozen=True)
class Marking:
    """`marks` is [time][state]; "follows" is right given an earlier error. `cell` is the first wrong one.

    `slip` is a short name for what `mistake` describes, if a known slip explains it.
    """

    correct: bool
    mistake: str | None = None
    marks: tuple[tuple[Mark, ...], ...] = ()
    total: Mark = "blank"
    cell: Cell | None = None
    slip: str | None = None
    path: Mark = "blank"


def check_work(
    model: Model,
    observations: Observations | Batch,
    *,
    forward: Any = None,
    backward: Any = None,
    viterbi: Any = None,
    posterior: Any = None,
    path: Observations | None = None,
    probability: Any = None,
) -> Marking:
    """Mark one table of [time][state], a best path, a final probability, or a table with its path and probability.

    Entries are numbers or text, and None or "" for a blank. Silent states' columns may be left out. `probability`
    is the best path's beside `viterbi` or `path`, and otherwise the observations'.
    """
    hmm = as_hmm(model)
    batch = one_sequence(hmm, observations)
    tables = {"forward": forward, "backward": backward, "viterbi": viterbi, "posterior": posterior}
    given = {name: table for name, table in tables.items() if table is not None}
    if len(given) > 1 or not (given or path is not None or probability is not None):
        raise InputError("Give one of forward, backward, viterbi and posterior, or a path, or a probability.")
    if obstacle := marking_obstacle(hmm, len(batch.rows)):
        raise InputError(obstacle)
    name = next(iter(given), "forward" if path is None else "viterbi")
    entries = with_strict_zeros(
        {**_entries(hmm, len(batch.rows), given.get(name)), TOTAL: _written(probability, "The result")}
    )
    if name == "posterior":
        marking = _check_posterior(hmm, batch, entries)
    else:
        marking = _check_table(Problem(hmm, batch.rows, name), entries, whole=bool(given))  # type: ignore[arg-type]
    if path is None:
        return marking
    path_marking = _check_path(hmm, batch, path)
    marking = replace(marking, path="right" if path_marking.correct else "wrong")
    if path_marking.correct or marking.mistake:
        return marking if entries else replace(marking, correct=True)
    return replace(marking, correct=False, mistake=path_marking.mistake, slip=path_marking.slip)


def marking_obstacle(model: HMM, length: int) -> str | None:
    most = min(MAX_LENGTH, MAX_TERMS // int(np.count_nonzero(model.transitions)))
    return (
        f"Marking is for hand calculations: its limit for this model is {most} observations." if length > most else None
    )


def _written(entry: object, place: str) -> Written | None:
    try:
        return written(entry)
    except InputError as error:
        raise InputError(f"{place}: {error}.") from None


def _entries(model: HMM, length: int, table: Any) -> dict[Any, Written | None]:
    if table is None:
        return {}
    rows = list(table) if isinstance(table, Iterable) and not isinstance(table, str) else []
    emitting = np.flatnonzero(~model.is_silent).tolist()
    widths = {len(row) if isinstance(row, list | tuple | np.ndarray) else 0 for row in rows}
    if len(rows) != length or widths - {len(model.states), len(emitting)}:
        raise InputError(
            f"The table needs {length} rows, one for each observation, of {len(model.states)} states each."
        )
    return {
        Cell(time, state): _written(entry, _place(model, Cell(time, state)))
        for time, row in enumerate(rows, 1)
        for state, entry in zip(emitting if len(row) == len(emitting) else range(len(row)), row)
    }


def _place(model: HMM, cell: Cell) -> str:
    return "The result" if cell == TOTAL else f"The cell for {model.states[cell.state]} at position {cell.time}"


def _check_table(problem: Problem, entries: Mapping[Any, Written], whole: bool) -> Marking:
    ways = roundings(entries.values())
    truth, carried = NO_SLIP.table(problem), [NO_SLIP.table(problem, way) for way in ways[1:]]
    # The student's cells as written, and as a calculator holds them: unrounded, from the wrong ones on.
    own: Table = {}
    unrounded: Table = {}
    marks: dict[Cell, Mark] = {}
    spoilt: set[Cell] = set()

    def recomputed(slip: Slip, cell: Cell) -> list[Fraction]:
        return [slip.value(problem, cell, lambda other: own.get(other, Fraction(0)), way) for way in ways]

    for cell in problem.cells:
        entry, from_own = entries.get(cell), recomputed(NO_SLIP, cell)
        after_error = any(factor in spoilt for term in problem.recipe(cell).terms for factor in term.factors)
        own[cell] = entry.value if entry else from_own[0]
        unrounded[cell] = NO_SLIP.value(problem, cell, lambda other: unrounded.get(other, Fraction(0)))
        if entry is None:
            marks[cell] = "blank"
        elif entry.matches(truth[cell], *(table[cell] for table in carried), *([] if after_error else from_own)):
            marks[cell] = "right"
        else:
            marks[cell] = "follows" if entry.matches(*from_own, unrounded[cell]) else "wrong"
            unrounded[cell] = entry.value if marks[cell] == "wrong" else unrounded[cell]
        if marks[cell] in ("wrong", "follows") or (entry is None and after_error):
            spoilt.add(cell)

    def fits(slip: Slip, first: Cell) -> int:
        throughout = [slip.table(problem, way, until=first) for way in ways]
        if not entries[first].matches(*recomputed(slip, first)) and not entries[first].matches(
            *(t[first] for t in throughout)
        ):
            return 0
        return 1 + sum(entry.matches(*recomputed(slip, cell)) for cell, entry in entries.items() if cell in marks)

    return _marking(problem.model, len(problem.rows), marks, truth if whole else {}, slips_for(problem.algorithm), fits)


def _marking(
    model: HMM,
    length: int,
    marks: dict[Cell, Mark],
    required: Table,
    slips: list[Slip],
    fits: Callable[[Slip, Cell], int],
) -> Marking:
    """Of the slips that explain the first wrong cell, the one that explains most of the rest is named.

    `fits` is 0 unless the slip, made just there or all along, gives that cell; and grows with the others it gives.
    """
    grid = tuple(tuple(marks.get(Cell(t + 1, s), "blank") for s in range(len(model.states))) for t in range(length))
    first, total = next((cell for cell, mark in marks.items() if mark == "wrong"), None), marks.get(TOTAL, "blank")
    if first is None:
        needed = (
            cell for cell, value in required.items() if value and cell != TOTAL and not model.is_silent[cell.state]
        )
        return Marking("right" in marks.values() and all(marks[cell] == "right" for cell in needed), None, grid, total)
    scored = [(score, slip) for slip in slips if (score := fits(slip, first))]
    if not scored:
        return Marking(False, f"{_place(model, first)} differs from the right value.", grid, total, first)
    slip = max(scored, key=lambda pair: pair[0])[1]
    return Marking(False, f"{_place(model, first)} is what comes out if {slip.sentence}", grid, total, first, slip.name)


_FILTERED = Slip("filtered", "only the symbols so far are used. That is filtering: the backward factor is missing.")
_UNDIVIDED = Slip("undivided", "forward × backward is not divided by the probability of the observations.")


def _check_posterior(model: HMM, batch: Batch, entries: Mapping[Any, Written]) -> Marking:
    smoothed(model, batch)
    ways = roundings(entries.values())
    emitting = np.flatnonzero(~model.is_silent).tolist()

    def tables(slip: Slip, way: Rounding) -> list[Table]:
        """Divided by the total, and by each column's own sum: the same thing, but for rounding and slips."""
        ahead, behind = (slip.table(Problem(model, batch.rows, name), way) for name in _BOTH_WAYS)
        joint = {cell: way(ahead[cell] * (1 if slip is _FILTERED else behind[cell])) for cell in ahead if cell.time > 0}
        sums = {time: sum(joint[Cell(time, state)] for state in emitting) for time in range(1, len(batch.rows) + 1)}
        by_total = {cell: value / (1 if slip is _UNDIVIDED else ahead[TOTAL] or 1) for cell, value in joint.items()}
        by_column = {cell: value / (sums[cell.time] or 1) for cell, value in joint.items()}
        pair = {_FILTERED: [by_column], _UNDIVIDED: [by_total]}.get(slip, [by_total, by_column])
        return [{**table, TOTAL: ahead[TOTAL]} for table in pair]

    def fitting(slip: Slip) -> set[Cell]:
        return {
            cell
            for variants in zip(*(tables(slip, way) for way in ways))
            for cell, entry in entries.items()
            if entry.matches(*(table[cell] for table in variants))
            or (slip is NO_SLIP and cell != TOTAL and model.is_silent[cell.state] and not entry.value)
        }

    def fits(slip: Slip, first: Cell) -> int:
        return len(cells) if first in (cells := fitting(slip)) else 0

    truth, right = tables(NO_SLIP, exact)[0], fitting(NO_SLIP)
    marks: dict[Cell, Mark] = {c: "blank" if c not in entries else "right" if c in right else "wrong" for c in truth}
    return _marking(model, len(batch.rows), marks, truth, [_FILTERED, _UNDIVIDED, *slips_for("forward")], fits)


_BOTH_WAYS: tuple[Algorithm, Algorithm] = ("forward", "backward")


def _check_path(model: HMM, batch: Batch, path: Observations) -> Marking:
    best, given = best_path(model, batch, exact=True), read_path(model, path, batch)
    if given.fraction == best.probability or np.array_equal(given.indices, best.indices):
        return Marking(True)
    states, emitting = given.indices, np.flatnonzero(~model.is_silent)
    cells = best.trellis.values
    if all(column[state] == column[emitting].max() for column, state in zip(cells, states)):
        found = "takes the best cell of each column. Trace back from the last column instead, along the winners."
        return Marking(False, f"The path {found}", slip="best of each column")
    if np.array_equal(states[::-1], best.indices):
        return Marking(False, "The path is reversed: a traceback finds its last state first.", slip="reversed")
    if np.array_equal(states, smoothed(model, batch).indices):
        found = "takes each position's most probable state. That is posterior decoding, not the best whole path."
        return Marking(False, f"The path {found}", slip="posterior path")
    if not given.fraction:
        return Marking(False, "The path has probability 0: the model cannot take it and emit these symbols.")
    return Marking(False, "The path differs from the best one.")


def check_values(expected: Mapping[Any, Fraction], entered: Mapping[Any, object], slack: float = 0) -> dict[Any, Mark]:
    """Marks for answers that are not a trellis. `slack` is in last places, for rounding carried a long way."""
    entries = with_strict_zeros({key: written(entered.get(key)) for key in expected})

    def mark(key: Any, value: Fraction) -> Mark:
        if key not in entries:
            return "blank"
        entry = entries[key]
        room = Fraction(slack) / 10**entry.places if entry.places and entry.places > 2 else 0
        return "right" if entry.matches(value - room, value + room) else "wrong"

    return {key: mark(key, value) for key, value in expected.items()}
