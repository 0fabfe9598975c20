"""The mistakes that students make, each as a changed recipe for a cell."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from types import SimpleNamespace
from typing import Any

import numpy as np

from hmmviz.algorithms.terms import TOTAL, Algorithm, Cell, Factor, Recipe, Term, filling_order, parameter, recipe
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.teaching.rounding import Rounding, exact

Values = Callable[[Cell], Fraction]


@dataclass(frozen=True, eq=False)
class Problem:
    model: HMM
    rows: np.ndarray
    algorithm: Algorithm

    def recipe(self, cell: Cell) -> Recipe:
        return recipe(self.model, self.rows, self.algorithm, cell)

    @property
    def cells(self) -> list[Cell]:
        return [*filling_order(self.model, len(self.rows), self.algorithm), TOTAL]


def _without(parts: Recipe, table: str) -> Recipe:
    def keeps(factor: Factor) -> bool:
        return not isinstance(factor, Entry) or factor.table != table

    terms = tuple(Term(term.state, tuple(filter(keeps, term.factors))) for term in parts.terms)
    return Recipe(terms, None if table == "emissions" else parts.emission)


def _altered(model: HMM, **parts: Any) -> Any:
    """What `recipe` reads of a model, without having to be a valid one."""
    names = ("initial", "transitions", "is_silent", "is_final", "silent_order")
    return SimpleNamespace(**{**{name: getattr(model, name) for name in names}, **parts})


def _transposed(problem: Problem, cell: Cell) -> Recipe:
    model = problem.model
    swapped = np.outer(~model.is_silent, ~model.is_silent)
    view = _altered(model, transitions=np.where(swapped, model.transitions.T, model.transitions))

    def swap(factor: Factor) -> Factor:
        is_step = isinstance(factor, Entry) and factor.table == "transitions" and swapped[factor[1:]]
        return Entry("transitions", factor[2], factor[1]) if is_step else factor  # type: ignore[misc]

    parts = recipe(view, problem.rows, problem.algorithm, cell)
    return Recipe(tuple(Term(term.state, tuple(map(swap, term.factors))) for term in parts.terms), parts.emission)


def _no_emission(problem: Problem, cell: Cell) -> Recipe:
    return _without(problem.recipe(cell), "emissions")


def _no_first_emission(problem: Problem, cell: Cell) -> Recipe:
    is_first = cell == TOTAL if problem.algorithm == "backward" else cell.time == 1
    return _no_emission(problem, cell) if is_first else problem.recipe(cell)


def _shifted_symbol(by: int) -> Callable[[Problem, Cell], Recipe]:
    def rewrite(problem: Problem, cell: Cell) -> Recipe:
        rows = problem.rows[np.clip(np.arange(len(problem.rows)) + by, 0, len(problem.rows) - 1)]
        return recipe(problem.model, rows, problem.algorithm, cell)

    return rewrite


def _no_start(problem: Problem, cell: Cell) -> Recipe:
    view = _altered(problem.model, initial=problem.model.initial + ~problem.model.is_silent)
    return _without(recipe(view, problem.rows, problem.algorithm, cell), "initial")


def _no_end(problem: Problem, cell: Cell) -> Recipe:
    return recipe(_altered(problem.model, is_final=~problem.model.is_silent), problem.rows, problem.algorithm, cell)


def _step_first(problem: Problem, cell: Cell) -> Recipe:
    model = problem.model
    if model.initial[model.is_silent].any():
        return problem.recipe(cell)
    parts = recipe(_altered(model, initial=~model.is_silent), problem.rows, problem.algorithm, cell)
    terms = []
    for term in parts.terms:
        first = term.factors[0] if term.factors else None
        if isinstance(first, Entry) and first.table == "initial":
            steps = ((Entry("initial", 0, i), Entry("transitions", i, first.column)) for i in range(len(model.states)))
            terms += [Term(term.state, (*step, *term.factors[1:])) for step in steps]
        else:
            terms.append(term)
    return Recipe(tuple(terms), parts.emission)


@lru_cache(maxsize=2048)
def _rewritten(rewrite: Callable[[Problem, Cell], Recipe], problem: Problem, cell: Cell) -> Recipe:
    return rewrite(problem, cell)


@dataclass(frozen=True)
class Slip:
    name: str
    sentence: str
    rewrite: Callable[[Problem, Cell], Recipe] = Problem.recipe
    swaps_sum_and_max: bool = False
    normalises: bool = False

    def value(self, problem: Problem, cell: Cell, earlier: Values, rounded: Rounding = exact) -> Fraction:
        """The cell from the `earlier` ones, with this slip, and each product and sum rounded."""
        value = self._unscaled(problem, cell, earlier, rounded)
        if not self.normalises or cell == TOTAL or problem.model.is_silent[cell.state]:
            return value
        column = (Cell(cell.time, state) for state in np.flatnonzero(~problem.model.is_silent).tolist())
        return value and value / sum(self._unscaled(problem, other, earlier, rounded) for other in column)

    def _unscaled(self, problem: Problem, cell: Cell, earlier: Values, rounded: Rounding) -> Fraction:
        def number(factor: Factor) -> Fraction:
            return earlier(factor) if isinstance(factor, Cell) else rounded(parameter(problem.model, factor))

        parts = _rewritten(self.rewrite, problem, cell)
        products = [reduce(lambda a, b: rounded(a * b), map(number, t.factors), Fraction(1)) for t in parts.terms]
        takes_max = (problem.algorithm == "viterbi") != self.swaps_sum_and_max
        combined = max(products, default=Fraction(0)) if takes_max else rounded(sum(products, Fraction(0)))
        return rounded(combined * number(parts.emission)) if parts.emission else combined

    def table(self, problem: Problem, rounded: Rounding = exact, until: Cell = TOTAL) -> dict[Cell, Fraction]:
        """The cells in order, with this slip throughout."""
        cells: dict[Cell, Fraction] = {}
        for cell in problem.cells:
            cells[cell] = self.value(problem, cell, lambda other: cells.get(other, Fraction(0)), rounded)
            if cell == until:
                break
        return cells


NO_SLIP = Slip("none", "")
_STEP_FIRST = (
    "a transition was taken before the first symbol. That is a convention, not an error: MATLAB and PyDTMC step first, "
    "while here, as in Rabiner and Durbin, the start probabilities pick the state that emits the first symbol."
)


def slips_for(algorithm: Algorithm) -> list[Slip]:
    """In the order that they are suspected."""
    swap = "a sum was taken where Viterbi takes the max." if algorithm == "viterbi" else "a max was taken for the sum."
    return [
        Slip("transposed", "the transitions were transposed. Rows are “from” and columns are “to”.", _transposed),
        Slip("sum and max", swap, swaps_sum_and_max=True),
        Slip("no emission", "the emission probability is missing.", _no_emission),
        Slip("no emission", "the first symbol's emission probability is missing.", _no_first_emission),
        Slip("wrong symbol", "the emission is for the wrong time's symbol, one too early.", _shifted_symbol(-1)),
        Slip("wrong symbol", "the emission is for the wrong time's symbol, one too late.", _shifted_symbol(1)),
        Slip("no start", "the start probability is missing.", _no_start),
        Slip("no end", "the step to the end state is missing.", _no_end),
        Slip("normalised", "the column was normalised to sum to 1; this table holds unscaled values.", normalises=True),
        Slip("step first", _STEP_FIRST, _step_first),
    ]
