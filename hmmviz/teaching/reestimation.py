"""One Baum-Welch step in exact fractions, for hand calculation."""

import math
from collections import defaultdict
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.terms import TOTAL, filling_order
from hmmviz.model.batch import Batch
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.teaching.arithmetic import result
from hmmviz.teaching.explain import Number, PosteriorTable
from hmmviz.text.document import Block, Braced, Formula, Inline, paragraph
from hmmviz.text.numbers import log_of, show


def exact_uses(model: HMM, rows: np.ndarray) -> dict[Entry, list[Fraction]]:
    """For each entry, the probability of its use at each place where it can be used, given the observations."""
    tables = PosteriorTable(model, Batch.of(rows))
    ahead = tables.forward.fraction
    behind = tables.backward.fraction
    uses = defaultdict(list)
    for cell in (TOTAL, *filling_order(model, len(rows), "forward")):
        # Backward's total is made of the ways to start, which nothing comes before.
        weight = (1 if cell == TOTAL else ahead(cell)) / ahead(TOTAL)
        for term in tables.backward.recipe(cell).terms:
            if term.factors and isinstance(step := term.factors[0], Entry):
                uses[step].append(math.prod(map(behind, term.factors), start=weight))
        emission = tables.forward.recipe(cell).emission
        if emission and emission.column < len(model.symbols):
            uses[emission].append(weight * behind(cell))
    return uses


def _row_totals(uses: dict[Entry, list[Fraction]]) -> dict[tuple[str, int], Fraction]:
    totals: dict[tuple[str, int], Fraction] = defaultdict(Fraction)
    for entry, shares in uses.items():
        totals[entry[:2]] += sum(shares)
    return totals


def _entries(model: HMM) -> list[Entry]:
    return [Entry(name, i, j) for name, table in model.tables.items() for i, j in np.ndindex(table.values.shape)]


def reestimated(model: HMM, rows: np.ndarray) -> dict[Entry, Fraction]:
    """A row with no counts stays."""
    uses = exact_uses(model, rows)
    totals = _row_totals(uses)
    return {
        entry: sum(uses[entry]) / totals[entry[:2]] if totals[entry[:2]] else model.exact(entry)
        for entry in _entries(model)
    }


def reestimation_blocks(model: HMM, rows: np.ndarray) -> list[Block]:
    uses = exact_uses(model, rows)
    totals = _row_totals(uses)
    blocks: list[Block] = [
        paragraph(
            "Each new parameter is its expected count over its row's total. A start or an emission counts the "
            "posterior where it is used. A transition counts forward × transition × next emission × next backward, "
            "over P(observations), at each position."
        )
    ]
    for entry in _entries(model):
        if total := totals[entry[:2]]:
            terms = " + ".join(map(show, uses[entry])) or "0"
            share: list[Inline] = [Braced([f"({terms})"], "expected count"), " / ", Braced([show(total)], "row total")]
            new = Number(log_of(sum(uses[entry]) / total))
            blocks.append(Formula([f"{model.name_of(entry)} = ", *share, *result(new)]))
    return blocks
