"""A model being typed into: its rows are kept at a sum of 1, by what was typed before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from hmmviz.model.models import Model, as_hmm
from hmmviz.model.probability import parse_probability
from hmmviz.model.rows import rebalanced
from hmmviz.model.table import Entry, TableName

# For a row in which one cell took everything, the columns that were in use until then.
Emptied = Mapping[tuple[TableName, int], Sequence[int]]


@dataclass(frozen=True, eq=False)
class Draft:
    """`typed` is the text typed in each cell, oldest first."""

    model: Model
    typed: Mapping[Entry, str] = field(default_factory=dict)
    emptied: Emptied = field(default_factory=dict)

    def with_model(self, model: Model) -> "Draft":
        """After any change but typing."""
        if model == self.model:
            # Its states may have other places.
            return replace(self, model=model)
        if _shape(model) != _shape(self.model):
            return Draft(model)
        return Draft(model, emptied={**self.emptied, **_newly_emptied(self.model, model)})

    def entered(self, texts: Mapping[Entry, str]) -> "Draft":
        """With these cells of one table typed in. An empty text is 0."""
        table = next(iter(texts)).table
        rows = {}
        for row in dict.fromkeys(entry.row for entry in texts):
            new = _values_in_row(texts, table, row)
            current = self.model.tables[table].row(row)
            if len(new) == len(current) and len(texts) > 1:
                # A whole row leaves nothing to rebalance, and the model says best what is wrong with it.
                rows[row] = [new[column] for column in range(len(current))]
            elif any(current) or any(new.values()):
                earlier = _values_in_row(self.typed, table, row)
                rows[row] = rebalanced(current, new, earlier, self._closed_columns(table, row))
        older = {entry: text for entry, text in self.typed.items() if entry not in texts}
        return replace(self.with_model(self.model.with_rows(table, rows)), typed={**older, **texts})

    def without_typing_in_row(self, entry: Entry) -> "Draft":
        typed = {other: text for other, text in self.typed.items() if other[:2] != entry[:2]}
        return replace(self, typed=typed)

    def _closed_columns(self, table: TableName, row: int) -> list[int]:
        """The zeros of a row that must not take what is left over."""
        closed = []
        is_silent = as_hmm(self.model).is_silent
        if table == "transitions" and is_silent[row]:
            # A step between silent states could close a cycle, so none is ever opened unasked.
            closed += np.flatnonzero(is_silent).tolist()
        values = self.model.tables[table].values[row]
        gave = self.emptied.get((table, row), ())
        if np.count_nonzero(values) == 1 and any(not values[column] for column in gave):
            # After a 1, the rest goes back to the cells that gave it, and opens no new step.
            closed += [column for column in range(len(values)) if column not in gave]
        return closed


def _shape(model: Model) -> object:
    return model.states, model.alphabet, list(model.tables)


def _values_in_row(texts: Mapping[Entry, str], table: TableName, row: int) -> dict[int, Fraction]:
    return {entry.column: parse_probability(text or "0") for entry, text in texts.items() if entry[:2] == (table, row)}


def _newly_emptied(before: Model, after: Model) -> Emptied:
    emptied = {}
    for name, table in before.tables.items():
        was_shared = np.count_nonzero(table.values, axis=1) > 1
        is_certain = np.count_nonzero(after.tables[name].values, axis=1) == 1
        for row in np.flatnonzero(was_shared & is_certain).tolist():
            emptied[name, row] = np.flatnonzero(table.values[row]).tolist()
    return emptied
