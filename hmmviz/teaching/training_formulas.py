"""The arithmetic by which one iteration of training made a parameter."""

from dataclasses import dataclass

from hmmviz.model.batch import Batch
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry, Tables
from hmmviz.text.document import Block, Braced, Formula, paragraph, strong
from hmmviz.text.numbers import show


@dataclass(frozen=True, eq=False)
class Reestimate:
    """`counts` are those that the model `before` found in the data."""

    before: HMM
    after: HMM
    data: Batch
    counts: Tables
    pseudocount: float

    def formula(self, entry: Entry, is_held: bool) -> Block:
        name = self.before.name_of(entry)
        row = getattr(self.counts, entry.table)[entry.row]
        probabilities = self.before.tables.get(entry.table)
        extras = self.pseudocount * (probabilities.values[entry.row] > 0) if probabilities else 0 * row
        if is_held:
            return paragraph(f"{name} stays as it was: its row is held.")
        if not (row + extras).sum():
            return paragraph(f"{name} stays as it was: its row got no counts.")
        if not probabilities:
            return self._weighted(entry)
        count = _count(float(row[entry.column]), extras[entry.column], "count")
        total = _count(float(row.sum()), extras.sum(), "row total")
        return Formula([f"{name} = ", count, " / ", total, " = ", strong(show(self.after.exact(entry)))])

    def _weighted(self, entry: Entry) -> Block:
        """A mean, an sd or a rate. Each value weighs as much as the state's probability at its position."""
        family = self.after.require_numbers()
        parameter = family.parameters[entry.column]
        name = f"{self.before.name_of(entry)} = "
        values = family.lookup(self.data.rows).values
        weights = self.counts.emissions[entry.row]
        digits = family.digits_of(entry.row, entry.column)
        total = Braced([show(weights.sum(), digits)], "Σ weight")
        number = family.numbers[entry.row, entry.column]
        result = strong(show(number, digits))
        if number == family.floors(values).get(parameter.name):
            return Formula([name, Braced([result], "the floor: a thousandth of the data's sd")])
        if not parameter.is_spread:
            weighted = Braced([show(weights @ values, digits)], "Σ weight × value")
            return Formula([name, weighted, " / ", total, " = ", result])
        squares = weights @ (values - family.centres[entry.row]) ** 2
        spread = Braced([show(squares)], "Σ weight × (value − mean)²")
        if not squares:
            return paragraph(f"{self.before.name_of(entry)} stays as it was: all its values are equal.")
        return Formula([name, "√(", spread, " / ", total, ") = ", result])


def _count(count: float, extra: float, note: str) -> Braced:
    if extra:
        return Braced([f"({show(count)} + {show(extra)})"], f"{note} + pseudocounts")
    return Braced([show(count)], note)
