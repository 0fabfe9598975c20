"""A cell's arithmetic as data: which numbers go in, where each comes from, and what comes out."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.forward_backward import Trellis, backward, forward
from hmmviz.algorithms.impossible import require_possible
from hmmviz.algorithms.terms import TOTAL, Cell, Factor, parameter
from hmmviz.algorithms.viterbi import winners
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.teaching.notation import LOG_BASES
from hmmviz.text.numbers import is_readable, log_of, show, show_from_log, show_log, show_parameter, show_percent

# Multiplications of fractions that one explanation may cost.
QUICK_FRACTIONS = 200
PATIENT_FRACTIONS = 5000
MAX_FRACTION_DEPTH = 60


@dataclass(frozen=True)
class Number:
    """A probability by its natural log, and exactly if that is known."""

    log: float
    fraction: Fraction | None = None
    is_parameter: bool = False

    def __mul__(self, other: "Number") -> "Number":
        exact = None if self.fraction is None or other.fraction is None else self.fraction * other.fraction
        return Number(self.log + other.log, exact)

    @property
    def short_fraction(self) -> str | None:
        return str(self.fraction) if self.fraction is not None and is_readable(self.fraction) else None

    @property
    def is_rounded(self) -> bool:
        return show_from_log(self.log) != show_from_log(self.log, 10)

    def text(self, scale: str = "probabilities", digits: int = 6) -> str:
        if scale in LOG_BASES:
            return show_log(self.log, LOG_BASES[scale], digits)
        if scale == "fractions" and self.short_fraction:
            return self.short_fraction
        if self.fraction is not None:
            return (show_parameter if self.is_parameter else show)(self.fraction, digits)
        return show_from_log(self.log, digits)


ONE = Number(0.0, Fraction(1))


def exactly(value: Fraction, is_parameter: bool = False) -> Number:
    return Number(log_of(value), value, is_parameter)


def total_of(numbers: list[Number]) -> Number:
    fractions = [number.fraction for number in numbers if number.fraction is not None]
    exact = sum(fractions, Fraction(0)) if len(fractions) == len(numbers) else None
    return Number(float(np.logaddexp.reduce([number.log for number in numbers])), exact)


@dataclass(frozen=True, eq=False)
class PosteriorTable:
    """Forward × backward over the total, read like a Trellis."""

    model: HMM
    batch: Batch
    algorithm = "posterior"

    def __len__(self) -> int:
        return len(self.batch.rows)

    @lazy
    def forward(self) -> Trellis:
        trellis = forward(self.model, self.batch)
        require_possible(trellis.job, trellis.swept)
        return trellis

    @lazy
    def backward(self) -> Trellis:
        return backward(self.model, self.batch)

    @property
    def log_probability(self) -> float:
        return self.forward.log_probability

    def log_columns(self, start: int, stop: int) -> np.ndarray:
        logs = self.forward.log_columns(start, stop) + self.backward.log_columns(start, stop)
        return np.minimum(logs - self.forward.log_probability, 0)


CellTable = Trellis | PosteriorTable


def cell_number(table: CellTable, cell: Cell, effort: int = QUICK_FRACTIONS) -> Number:
    if isinstance(table, PosteriorTable):
        total = cell_number(table.forward, TOTAL, effort)
        if cell == TOTAL:
            return total
        joint = cell_number(table.forward, cell, effort) * cell_number(table.backward, cell, effort)
        exact = joint.fraction / total.fraction if joint.fraction is not None and total.fraction else None
        return Number(min(joint.log - total.log, 0), exact)
    depth = len(table) if cell == TOTAL else len(table) - cell.time if table.algorithm == "backward" else cell.time
    is_cheap = depth <= MAX_FRACTION_DEPTH and depth * np.count_nonzero(table.model.transitions) <= effort
    is_exact = is_cheap and table.model.has_symbols
    return Number(float(table.log_cell(cell)), table.fraction(cell) if is_exact else None)


def effort_for(scale: str) -> int:
    return PATIENT_FRACTIONS if scale == "fractions" else QUICK_FRACTIONS


def log_shares(model: HMM, logs: np.ndarray) -> np.ndarray:
    """Each cell over its column's emitting cells. A silent cell passes on part of those, so it adds nothing."""
    totals = np.logaddexp.reduce(logs[:, ~model.is_silent], axis=1, keepdims=True)
    return logs - np.where(totals > -np.inf, totals, 0)


def share_text(log_share: float) -> str:
    return show_percent(math.exp(log_share)) if log_share > -600 else show_from_log(log_share + math.log(100), 3) + "%"


@dataclass(frozen=True)
class ExplainedTerm:
    """`state` is where the term comes from or leads to; None for the start or the stop."""

    state: int | None
    factors: tuple[tuple[Factor, Number], ...]
    wins: bool = False

    @property
    def value(self) -> Number:
        return math.prod((number for _, number in self.factors), start=ONE)


@dataclass(frozen=True)
class Explanation:
    """`value` is the sum of the terms (for Viterbi, the largest), times `emission` or over `divisor`."""

    table: CellTable
    cell: Cell
    terms: tuple[ExplainedTerm, ...]
    value: Number
    emission: tuple[Entry, Number] | None = None
    divisor: Number | None = None

    @property
    def inputs(self) -> list[Factor]:
        factors = [factor for term in self.terms for factor, _ in term.factors]
        return [*factors, self.emission[0]] if self.emission else factors

    @property
    def winners(self) -> list[ExplainedTerm]:
        return [term for term in self.terms if term.wins]


def explain(table: CellTable, cell: Cell = TOTAL, effort: int = QUICK_FRACTIONS) -> Explanation:
    """The arithmetic of one cell, or of the total. It costs the same anywhere in a table."""
    if cell != TOTAL and not (0 <= cell.time <= len(table) and 0 <= cell.state < len(table.model.states)):
        raise InputError(f"The table has no cell at time {cell.time} and state {cell.state}.")
    if isinstance(table, PosteriorTable):
        if cell == TOTAL:
            return explain(table.forward, cell, effort)
        pair = tuple((cell, cell_number(part, cell, effort)) for part in (table.forward, table.backward))
        value, total = cell_number(table, cell, effort), cell_number(table, TOTAL, effort)
        return Explanation(table, cell, (ExplainedTerm(cell.state, pair),), value, divisor=total)

    def number(factor: Factor) -> Number:
        if isinstance(factor, Cell):
            return cell_number(table, factor, effort)
        return exactly(parameter(table.model, factor), is_parameter=True)

    parts = table.recipe(cell)
    best = winners(table, cell) if table.algorithm == "viterbi" else []
    terms = tuple(ExplainedTerm(t.state, tuple((f, number(f)) for f in t.factors), t in best) for t in parts.terms)
    return Explanation(
        table, cell, terms, number(cell), (parts.emission, number(parts.emission)) if parts.emission else None
    )
