"""One Baum-Welch step in exact fractions, for hand calculation."""

import math
from collections import defaultdict
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.terms import TOTAL, Cell, filling_order
from hmmviz.model.batch import Batch
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.teaching.explain import Number, PosteriorTable, exactly
from hmmviz.teaching.formulas import result
from hmmviz.text.document import Block, Braced, Formula, Inline, paragraph
from hmmviz.text.numbers import show


def exact_uses(model: HMM, rows: np.ndarray) -> dict[Entry, list[Fraction]]:
    """For each entry, the probability of its use at each place where it can be used, given the observations."""
    tables = PosteriorTable(model, Batch.of(rows))
    ahead, behind, uses = tables.forward.fraction, tables.backward.fraction, defaultdict(list)
    for cell in (TOTAL, *filling_order(model, len(rows), "forward")):
        weight = (1 if cell == TOTAL else ahead(cell)) / ahead(TOTAL)
        for term in tables.backward.recipe(cell).terms:
            if term.factors and not isinstance(step := term.factors[0], Cell):
                uses[step].append(math.prod(map(behind, term.factors), start=weight))
        if cell != TOTAL and not model.is_silent[cell.state] and rows[cell.time - 1] < len(model.symbols):
            uses[Entry("emissions", cell.state, int(rows[cell.time - 1]))].append(weight * behind(cell))
    return uses


def _row_totals(uses: dict[Entry, list[Fraction]]) -> dict[tuple[str, int], Fraction]:
    totals: dict[tuple[str, int], Fraction] = defaultdict(Fraction)
    for entry, shares in uses.items():
        totals[entry[:2]] += sum(shares)
    return totals


def _entries(model: HMM) -> list[Entry]:
    return [Entry(name, i, j) for name, table in model.tables.items() for i, j in np.ndindex(table.values.shape)]


def reestimated(model: HMM, rows: np.ndarray) -> dict[Entry, Fraction]:
    uses = exact_uses(model, rows)
    totals = _row_totals(uses)
    return {e: sum(uses[e]) / totals[e[:2]] if totals[e[:2]] else model.exact(e) for e in _entries(model)}


def reestimation_blocks(model: HMM, rows: np.ndarray) -> list[Block]:
    uses, new = exact_uses(model, rows), reestimated(model, rows)
    totals = _row_totals(uses)
    blocks: list[Block] = [
        paragraph(
            "Each new parameter is its expected count over its row's total. A start or an emission counts the "
            "posterior where it is used. A transition counts forward × transition × next emission × next backward, "
            "over P(observations), at each position."
        )
    ]
    for entry in _entries(model):
        if totals[entry[:2]]:
            count = Braced([f"({' + '.join(map(show, uses[entry])) or '0'})"], "expected count")
            share: list[Inline] = [count, " / ", Braced([show(totals[entry[:2]])], "row total")]
            blocks.append(Formula([f"{model.name_of(entry)} = ", *share, *result(Number(exactly(new[entry]).log))]))
    return blocks
