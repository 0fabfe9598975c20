"""A table of probabilities: floats for the kernels, and the exact values that floats cannot hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from hmmviz.model.errors import InputError, ModelError, all_quoted, quoted
from hmmviz.model.probability import ONE_WITH_FLOAT_NOISE, parse_probability
from hmmviz.text.numbers import show, show_parameter

TableName = Literal["initial", "transitions", "emissions"]
TITLES: dict[TableName, str] = {"initial": "Start", "transitions": "Transitions", "emissions": "Emissions"}
ROUNDING_ALLOWANCE = 0.01


class Entry(NamedTuple):
    """The place of one parameter. The start probabilities are row 0 of their table."""

    table: TableName
    row: int
    column: int


@lru_cache(maxsize=4096)
def _shortest_decimal(value: float) -> Fraction:
    return Fraction(repr(value))


@dataclass(frozen=True, eq=False)
class Table:
    values: np.ndarray
    fractions: Mapping[tuple[int, int], Fraction] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def exact(self, row: int, column: int) -> Fraction:
        return self.fractions.get((row, column)) or _shortest_decimal(self.values.item(row, column))

    def text(self, row: int, column: int, digits: int = 6) -> str:
        exact = self.fractions.get((row, column))
        return show_parameter(exact, digits) if exact else show(self.values.item(row, column), digits)

    def row(self, row: int) -> list[Fraction]:
        return [self.exact(row, column) for column in range(self.values.shape[1])]

    def rows(self) -> list[list[Fraction]]:
        return [self.row(row) for row in range(len(self.values))]

    def with_rows(self, rows: Mapping[int, Sequence[Fraction]]) -> "Table":
        values = self.values.copy()
        fractions = {place: value for place, value in self.fractions.items() if place[0] not in rows}
        for row, entries in rows.items():
            values[row] = floats = [float(value) for value in entries]
            for column, (value, near) in enumerate(zip(entries, floats)):
                if value and _shortest_decimal(near) != value:
                    fractions[row, column] = value
        return Table(values, fractions)


def sums_to_one(total: Any) -> Any:
    """Whether a sum, or each of an array of sums, is 1 as far as a printed table's rounding can tell."""
    return abs(total - 1) <= ROUNDING_ALLOWANCE + 1e-12


def place_name(name: TableName, row: str, column: str = "") -> str:
    parts = ", ".join(part for part in ("" if name == "initial" else row, column) if part)
    return f"{TITLES[name]}: {parts}" if parts else TITLES[name]


def read_table(name: TableName, source: Any, rows: Sequence[str], columns: Sequence[str]) -> Table:
    """A table from dicts by name, nested lists, an array or a labelled data frame."""
    shape = (len(rows), len(columns))
    if isinstance(source, Table):
        source = source if source.values.shape == shape else source.rows()
    if isinstance(source, Table):
        return source
    if _is_plain_array(source, shape):
        return Table(np.array(source, order="C") + 0.0)
    if hasattr(source, "columns") and _has_labels(source):
        source = source.to_dict("index")
    exact = {}
    for i, entries in _by_position(source, rows, TITLES[name], "rows"):
        exact[i] = [Fraction(0)] * len(columns)
        for j, value in _by_position(entries, columns, place_name(name, rows[i]), "entries"):
            try:
                exact[i][j] = parse_probability(value)
            except InputError as error:
                raise ModelError(f"{place_name(name, rows[i], columns[j])}: {error}.") from None
    return Table(np.zeros(shape)).with_rows(exact)


def _is_plain_array(source: Any, shape: tuple[int, int]) -> bool:
    return (
        isinstance(source, np.ndarray)
        and (source.shape, source.dtype) == (shape, np.float64)
        and bool(((source >= 0) & (source <= ONE_WITH_FLOAT_NOISE)).all())
    )


def _has_labels(source: Any) -> bool:
    return hasattr(source, "to_dict") and type(source.index).__name__ != "RangeIndex"


def _by_position(source: Any, names: Sequence[str], place: str, parts: str) -> Iterator[tuple[int, Any]]:
    if source is None:
        return
    if hasattr(source, "to_dict"):
        source = source.to_dict() if _has_labels(source) else source.to_numpy()
    if isinstance(source, Mapping):
        positions = {name: position for position, name in enumerate(names)}
        for key, value in source.items():
            if str(key).strip() not in positions:
                raise ModelError(f"{place} names {quoted(key)}, which is none of {all_quoted(names)}.")
            yield positions[str(key).strip()], value
    elif isinstance(source, list | tuple) or (isinstance(source, np.ndarray) and source.ndim):
        if len(source) != len(names):
            raise ModelError(f"{place} has {len(source)} {parts}, but needs {len(names)}.")
        yield from enumerate(source)
    else:
        raise ModelError(f"{place} must be a list or a dict by name, not {quoted(source)}.")


def check_sums(name: TableName, table: Table, rows: Sequence[str], may_be_empty: np.ndarray | bool = False) -> None:
    sums = table.values.sum(axis=1)
    wrong = np.flatnonzero(~(sums_to_one(sums) | ((sums == 0) & may_be_empty)))
    if not len(wrong):
        return
    message = f"{place_name(name, rows[wrong[0]])} sums to {show(sums[wrong[0]])}, not 1."
    if name != "initial" and sums_to_one(table.values.sum(axis=0)).all():
        message += " The columns sum to 1 instead: transpose the table, so that rows are “from”."
    elif name == "transitions" and not sums[wrong[0]]:
        message += " To stay in a state for ever, give it a self-loop of 1."
    raise ModelError(message)
