"""The terms that make up a trellis cell. Explanations, marking and exact fractions all start from these.

`rows` has each observation's row in the family's lookup, which for a symbol is its code. An emission's entry has that
row as its column.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from hmmviz.model.models import HMM
from hmmviz.model.table import Entry

Algorithm = Literal["forward", "backward", "viterbi"]


class Cell(NamedTuple):
    """Time counts observations, from the column 0 before the first."""

    time: int
    state: int


TOTAL = Cell(-1, -1)
Factor = Cell | Entry


class Term(NamedTuple):
    """A product. `state` is where it comes from or, going backward, leads to; None for the start or the stop."""

    state: int | None
    factors: tuple[Factor, ...]


class Recipe(NamedTuple):
    """A cell is the sum of its terms (for Viterbi, the largest), times the emission if it has one."""

    terms: tuple[Term, ...]
    emission: Entry | None = None


def final_states(model: HMM, open_ended: bool) -> np.ndarray:
    """Where a path may stop."""
    return ~model.is_silent if open_ended else model.is_final


def recipe(model: HMM, rows: np.ndarray, algorithm: Algorithm, cell: Cell, open_ended: bool = False) -> Recipe:
    """Steps that the model does not have are left out."""
    is_final = final_states(model, open_ended)
    if algorithm == "backward":
        may_stop = cell != TOTAL and cell.time == len(rows) and is_final[cell.state]
        return Recipe((Term(None, ()),) if may_stop else tuple(_onward_terms(model, rows, cell)))
    if cell == TOTAL:
        return Recipe(tuple(Term(state, (Cell(len(rows), state),)) for state in np.flatnonzero(is_final).tolist()))
    time, state = cell
    if model.is_silent[state]:
        return Recipe(tuple(_arriving_terms(model, time, state)))
    if time == 0:
        return Recipe(())
    emission = Entry("emissions", state, int(rows[time - 1]))
    return Recipe(tuple(_arriving_terms(model, time - 1, state)), emission)


def _arriving_terms(model: HMM, column: int, state: int) -> Iterator[Term]:
    if column == 0 and (model.initial[state] or not model.silent_order):
        yield Term(None, (Entry("initial", 0, state),))
    for source in np.flatnonzero(model.transitions[:, state]).tolist():
        if column or model.is_silent[source]:
            yield Term(source, (Cell(column, source), Entry("transitions", source, state)))


def _onward_terms(model: HMM, rows: np.ndarray, cell: Cell) -> Iterator[Term]:
    time = max(cell.time, 0)
    steps = model.initial if cell == TOTAL else model.transitions[cell.state]
    for target in np.flatnonzero(steps).tolist():
        step = Entry("initial", 0, target) if cell == TOTAL else Entry("transitions", cell.state, target)
        if model.is_silent[target]:
            yield Term(target, (step, Cell(time, target)))
        elif time < len(rows):
            yield Term(target, (step, Entry("emissions", target, int(rows[time])), Cell(time + 1, target)))


def filling_order(model: HMM, length: int, algorithm: Algorithm) -> Iterator[Cell]:
    """Every cell, after those it needs."""
    emitting = np.flatnonzero(~model.is_silent).tolist()
    if algorithm == "backward":
        times = range(length, -1, -1)
        column = [*reversed(model.silent_order), *emitting]
    else:
        times = range(length + 1)
        column = [*emitting, *model.silent_order]
    for time in times:
        yield from (Cell(time, state) for state in column if time or model.is_silent[state])


def parameter(model: HMM, entry: Entry) -> Fraction:
    """An entry's exact value. Every emitting state explains a missing symbol with probability 1."""
    is_missing = entry.table == "emissions" and entry.column == len(model.symbols)
    return Fraction(1) if is_missing else model.exact(entry)


def products(terms: tuple[Term, ...], value_of: Callable[[Factor], Fraction]) -> list[Fraction]:
    return [prod(map(value_of, term.factors), start=Fraction(1)) for term in terms]


def evaluate(parts: Recipe, algorithm: Algorithm, value_of: Callable[[Factor], Fraction]) -> Fraction:
    values = products(parts.terms, value_of)
    combined = max(values, default=Fraction(0)) if algorithm == "viterbi" else sum(values, Fraction(0))
    return combined * value_of(parts.emission) if parts.emission else combined
