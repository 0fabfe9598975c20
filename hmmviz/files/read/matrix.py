"""A table of probabilities or counts, with its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hmmviz.model.lazy import lazy
from hmmviz.model.rows import normalised
from hmmviz.model.table import sums_to_one

Labels = tuple[str, ...] | None


def _are_ones(sums: np.ndarray) -> bool:
    return bool(sums.any() and (sums_to_one(sums) | (sums == 0)).all())


@dataclass(frozen=True)
class Matrix:
    """`exact` holds the entries as written. Labels are None where the file has none."""

    exact: tuple[tuple[Fraction, ...], ...]
    row_labels: Labels = None
    column_labels: Labels = None

    @lazy
    def values(self) -> np.ndarray:
        values = np.array(self.exact, dtype=float)
        values.flags.writeable = False
        return values

    @property
    def height(self) -> int:
        return len(self.exact)

    @property
    def width(self) -> int:
        return len(self.exact[0])

    @property
    def rows_sum_to_one(self) -> bool:
        """Rows of zeros aside."""
        return _are_ones(self.values.sum(axis=1))

    @property
    def columns_sum_to_one(self) -> bool:
        return _are_ones(self.values.sum(axis=0))

    @property
    def needs_transposing(self) -> bool:
        return not self.rows_sum_to_one and self.columns_sum_to_one

    @property
    def holds_counts(self) -> bool:
        return all(value.denominator == 1 for row in self.exact for value in row)

    def transposed(self) -> "Matrix":
        return Matrix(tuple(zip(*self.exact)), self.column_labels, self.row_labels)

    def normalised(self) -> "Matrix":
        return Matrix(tuple(tuple(normalised(row)) for row in self.exact), self.row_labels, self.column_labels)

    def only_rows(self, rows: Sequence[int]) -> "Matrix":
        labels = self.row_labels and tuple(self.row_labels[row] for row in rows)
        return Matrix(tuple(self.exact[row] for row in rows), labels, self.column_labels)

    def arranged(self, rows: Sequence[int | None], columns: Sequence[int | None]) -> list[list[Fraction]]:
        """The entries of these rows and columns, with zeros for None."""
        return [[Fraction(0) if i is None or j is None else self.exact[i][j] for j in columns] for i in rows]
