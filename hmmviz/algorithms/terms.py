"""The terms that make up a trellis cell. Explanations, marking and exact fractions all start from these."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import chain
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_EXACT_WORK
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry

Algorithm = Literal["forward", "backward", "viterbi"]


class Cell(NamedTuple):
    """Time counts symbols, from the column 0 before the first."""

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


def recipe(model: HMM, rows: np.ndarray, algorithm: Algorithm, cell: Cell) -> Recipe:
    """Steps that the model does not have are left out."""
    if algorithm == "backward":
        return Recipe(tuple(_onward_terms(model, rows, cell)))
    if cell == TOTAL:
        return Recipe(tuple(Term(i, (Cell(len(rows), i),)) for i in np.flatnonzero(model.is_final).tolist()))
    time, state = cell
    if model.is_silent[state]:
        return Recipe(tuple(_arriving_terms(model, time, state)))
    if time == 0:
        return Recipe(())
    return Recipe(tuple(_arriving_terms(model, time - 1, state)), Entry("emissions", state, int(rows[time - 1])))


def _arriving_terms(model: HMM, column: int, state: int) -> Iterator[Term]:
    if column == 0 and (model.initial[state] or not model.silent_order):
        yield Term(None, (Entry("initial", 0, state),))
    for source in np.flatnonzero(model.transitions[:, state]).tolist():
        if column or model.is_silent[source]:
            yield Term(source, (Cell(column, source), Entry("transitions", source, state)))


def _onward_terms(model: HMM, rows: np.ndarray, cell: Cell) -> Iterator[Term]:
    time = max(cell.time, 0)
    if cell != TOTAL and time == len(rows) and model.is_final[cell.state]:
        yield Term(None, ())
    for target in np.flatnonzero(model.initial if cell == TOTAL else model.transitions[cell.state]).tolist():
        step = Entry("initial", 0, target) if cell == TOTAL else Entry("transitions", cell.state, target)
        if model.is_silent[target]:
            yield Term(target, (step, Cell(time, target)))
        elif time < len(rows):
            yield Term(target, (step, Entry("emissions", target, int(rows[time])), Cell(time + 1, target)))


def filling_order(model: HMM, length: int, algorithm: Algorithm) -> Iterator[Cell]:
    """Every cell, after those it needs."""
    column = [*np.flatnonzero(~model.is_silent).tolist(), *model.silent_order]
    if algorithm == "backward":
        column = [*model.silent_order[::-1], *np.flatnonzero(~model.is_silent).tolist()]
    for time in range(length, -1, -1) if algorithm == "backward" else range(length + 1):
        yield from (Cell(time, state) for state in column if time or model.is_silent[state])


def parameter(model: HMM, entry: Entry) -> Fraction:
    """An entry's exact value. Every emitting state explains a missing observation with probability 1."""
    return Fraction(1) if is_missing(model, entry) else model.exact(entry)


def is_missing(model: HMM, entry: Entry) -> bool:
    return entry.table == "emissions" and entry.column == len(model.symbols)


def products(terms: tuple[Term, ...], value_of: Callable[[Factor], Fraction]) -> list[Fraction]:
    return [prod(map(value_of, term.factors), start=Fraction(1)) for term in terms]


def evaluate(parts: Recipe, algorithm: Algorithm, value_of: Callable[[Factor], Fraction]) -> Fraction:
    values = products(parts.terms, value_of)
    combined = max(values, default=Fraction(0)) if algorithm == "viterbi" else sum(values, Fraction(0))
    return combined * value_of(parts.emission) if parts.emission else combined


def exact_cells(model: HMM, rows: np.ndarray, algorithm: Algorithm) -> Callable[[Factor], Fraction]:
    """The exact value of any cell, the total or an entry. The table is filled only as far as it is read."""
    cells: dict[Factor, Fraction] = {}
    entry_value = cache(partial(parameter, model))
    unfilled = chain(filling_order(model, len(rows), algorithm), [TOTAL])

    def value_of(factor: Factor) -> Fraction:
        if isinstance(factor, Entry):
            return entry_value(factor)
        if factor.time == 0 and not model.is_silent[factor.state]:
            return Fraction(0)
        while factor not in cells:
            cell = next(unfilled)
            cells[cell] = evaluate(recipe(model, rows, algorithm, cell), algorithm, value_of)
        return cells[factor]

    return value_of


def check_exact_size(model: HMM, length: int) -> None:
    """Digits grow with the length, so exact work grows with its square."""
    if length**2 * np.count_nonzero(model.transitions) > MAX_EXACT_WORK:
        raise InputError(f"{length:,} observations are too many for exact fractions. Leave out exact=True.")
