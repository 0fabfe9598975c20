"""A learned model in short decimals, fit for the grids."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from hmmviz.model.emissions.numeric import NumericFamily
from hmmviz.model.models import HMM
from hmmviz.model.rows import shared_out
from hmmviz.model.table import Table

# A mean or an sd keeps the decimals that give its state's sd to this many digits.
DIGITS_OF_A_SPREAD = 5
# In the longest data, a probability this small is expected to be used far less than once.
REMAINS = 1e-9


def rounded(model: HMM, original: HMM | None = None) -> HMM:
    """In short decimals, but for rows that are the original's own. Nothing possible becomes impossible."""
    parts: dict[str, Any] = {
        name: _rounded(table, original.tables[name] if original else None) for name, table in model.tables.items()
    }
    if model.numeric:
        parts |= _rounded_family(model.numeric, original.family.numbers if original else None).arguments
    return model.replace(**parts)


def without_remains(model: HMM) -> HMM:
    """Where the likeliest probability or rate is 0, training only ever nears it. For a model that has converged."""
    tables = {name: np.where(table.values < REMAINS, 0, table.values) for name, table in model.tables.items()}
    if model.numeric and not model.numeric.is_density:
        tables["emissions"] = np.where(model.numeric.numbers < REMAINS, 0, model.numeric.numbers)
    return model.reweighted(model.numbers._replace(**{str(name): values for name, values in tables.items()}))


def _rounded_family(family: NumericFamily, original: np.ndarray | None) -> NumericFamily:
    numbers = family.numbers.copy()
    for state in np.flatnonzero(family.spreads > 0).tolist():
        if original is None or original.shape != numbers.shape or (original[state] != numbers[state]).any():
            places = DIGITS_OF_A_SPREAD - 1 - math.floor(math.log10(family.spreads[state]))
            # A rate too small for these decimals is still not 0.
            numbers[state] = [round(number, places) or float(f"{number:.1e}") for number in numbers[state].tolist()]
    return family.with_numbers(numbers)


def _rounded(table: Table, original: Table | None) -> Table:
    has_same_shape = original is not None and table.values.shape == original.values.shape
    rows = {}
    for row in np.flatnonzero(table.values.any(axis=1)).tolist():
        if original and has_same_shape and (table.values[row] == original.values[row]).all():
            rows[row] = original.row(row)
        else:
            rows[row] = shared_out(Fraction(1), table.row(row), places=4)
    return table.with_rows(rows)
