"""A learned model in short decimals, fit for the grids."""

from fractions import Fraction

import numpy as np

from hmmviz.model.models import HMM
from hmmviz.model.rows import shared_out
from hmmviz.model.table import Table


def rounded(model: HMM, original: HMM) -> HMM:
    """In short decimals, but for rows that are the original's own. Nothing possible becomes impossible."""
    return model.replace(**{str(name): _rounded(table, original.tables[name]) for name, table in model.tables.items()})


def _rounded(table: Table, original: Table) -> Table:
    has_same_shape = table.values.shape == original.values.shape
    rows = {}
    for row in np.flatnonzero(table.values.any(axis=1)).tolist():
        if has_same_shape and (table.values[row] == original.values[row]).all():
            rows[row] = original.row(row)
        else:
            rows[row] = shared_out(Fraction(1), table.row(row), places=4)
    return table.with_rows(rows)
