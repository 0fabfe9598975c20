"""Which tables and rows training leaves as they are."""

from collections.abc import Iterable

import numpy as np

from hmmviz.model.errors import InputError, quoted
from hmmviz.model.models import HMM
from hmmviz.model.table import TITLES, Tables

Hold = Iterable[str | tuple[str, str]] | None


def held_rows(model: HMM, hold: Hold) -> Tables:
    """For each table, whether each of its rows is held."""
    held = Tables(*(np.zeros(len(table), bool) for table in model.numbers))
    for item in _items(model, hold):
        table, *row = item if isinstance(item, tuple | list) and item else [item]
        if not isinstance(table, str) or table not in TITLES:
            raise InputError(f"Cannot hold {quoted(table)}: the tables are initial, transitions and emissions.")
        if not row:
            getattr(held, table)[:] = True
        elif table == "initial" or len(row) > 1 or str(row[0]) not in model.states:
            raise InputError(f"Cannot hold {quoted(', '.join(map(str, row)))}: {table} has no such row.")
        else:
            getattr(held, table)[model.states.index(str(row[0]))] = True
    return held


def _items(model: HMM, hold: Hold) -> Iterable[object]:
    """A table or a row may be given by itself."""
    if hold is None:
        return []
    is_row = isinstance(hold, tuple) and len(hold) == 2 and str(hold[1]) in model.states and hold[1] not in TITLES
    return [hold] if is_row or isinstance(hold, str) or not isinstance(hold, Iterable) else hold
