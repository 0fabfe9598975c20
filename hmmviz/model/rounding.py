"""A learned model in short decimals, fit for the grids."""

from fractions import Fraction

import numpy as np

from hmmviz.model.models import HMM
from hmmviz.model.rows import shared_out


def rounded(model: HMM, original: HMM) -> HMM:
    """In short decimals, but for rows that are the original's own. Nothing possible becomes impossible."""
    parts = {}
    for (name, table), before in zip(model.tables.items(), original.tables.values()):
        rows = {}
        for i in np.flatnonzero(table.values.any(axis=1)).tolist():
            is_own = table.values.shape == before.values.shape and (table.values[i] == before.values[i]).all()
            rows[i] = before.row(i) if is_own else shared_out(Fraction(1), table.row(i), places=4)
        parts[str(name)] = table.with_rows(rows)
    return model.replace(**parts)
