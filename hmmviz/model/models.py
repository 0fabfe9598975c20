"""Markov chains and hidden Markov models, always valid and never changed."""

import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import Any, Self

import numpy as np

from hmmviz.model.errors import ModelError, quoted
from hmmviz.model.lazy import lazy
from hmmviz.model.names import MISSING as MISSING
from hmmviz.model.names import checked_names
from hmmviz.model.table import TITLES, Entry, Table, TableName, check_sums, place_name, read_table, sums_to_one
from hmmviz.text.numbers import show_parameter


@dataclass(frozen=True, eq=False, init=False)
class Model:
    """What chains and HMMs share. The arrays are read-only floats; `tables` also holds the exact values."""

    states: tuple[str, ...]
    initial: np.ndarray
    transitions: np.ndarray
    tables: Mapping[TableName, Table] = field(repr=False)

    def _fill(self, states: Iterable[object], initial: Any, transitions: Any) -> None:
        names = checked_names(states, "state")
        start = read_table("initial", initial if isinstance(initial, Table) else [initial], ("",), names)
        check_sums("initial", start, ("",))
        vars(self).update(states=names, initial=start.values[0], tables={"initial": start})
        self._set_table("transitions", read_table("transitions", transitions, names, names))

    def _set_table(self, name: TableName, table: Table) -> None:
        vars(self).update({name: table.values, "tables": {**self.tables, name: table}})

    @property
    def alphabet(self) -> tuple[str, ...]:
        """What is observed: an HMM's symbols, or a chain's own states."""
        return self.states

    def labels(self, table: TableName) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The names of a table's rows and columns."""
        return ("",) if table == "initial" else self.states, self.alphabet if table == "emissions" else self.states

    def name_of(self, entry: Entry) -> str:
        rows, columns = self.labels(entry.table)
        return place_name(entry.table, rows[entry.row], columns[entry.column])

    def exact(self, entry: Entry) -> Fraction:
        return self.tables[entry.table].exact(entry.row, entry.column)

    def replace(self, **parts: Any) -> Self:
        """A copy with other names or tables, given as to the constructor."""
        current: dict[Any, Any] = {"states": self.states, **self._extra_names(), **self.tables}
        return type(self)(**{**current, **parts})

    def with_rows(self, table: TableName, rows: Mapping[int, Sequence[Fraction]]) -> Self:
        return self.replace(**{str(table): self.tables[table].with_rows(rows)})

    def _extra_names(self) -> dict[str, tuple[str, ...]]:
        return {}

    @lazy
    def _identity(self) -> tuple[object, ...]:
        tables = ((table.values.tobytes(), frozenset(table.fractions.items())) for table in self.tables.values())
        return (self.states, self.alphabet, *tables)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._identity == other._identity

    def __hash__(self) -> int:
        return self._hash

    @lazy
    def _hash(self) -> int:
        return hash(self._identity)

    def __getstate__(self) -> dict[str, Any]:
        # Another process hashes text differently.
        return {name: value for name, value in vars(self).items() if name != "_hash"}

    def _repr_html_(self) -> str:
        parts = []
        for name, table in self.tables.items():
            rows, columns = ([html.escape(label) for label in labels] for labels in self.labels(name))
            body = "".join(
                f"<tr><th>{row}</th>{''.join(f'<td>{show_parameter(value)}</td>' for value in values)}</tr>"
                for row, values in zip(rows, table.rows())
            )
            header = "".join(f"<th>{label}</th>" for label in (TITLES[name], *columns))
            parts.append(f'<table class="tex2jax_ignore mathjax_ignore"><tr>{header}</tr>{body}</table>')
        return "".join(parts)


@dataclass(frozen=True, eq=False, init=False)
class MarkovChain(Model):
    def __init__(self, states: Iterable[object], initial: Any, transitions: Any) -> None:
        self._fill(states, initial, transitions)
        check_sums("transitions", self.tables["transitions"], self.states)

    @lazy
    def observed(self) -> "HMM":
        """The HMM in which each state emits its own name, so that every algorithm serves a chain too."""
        start, moves = self.tables["initial"], self.tables["transitions"]
        return HMM(self.states, self.states, start, moves, np.eye(len(self.states)))


@dataclass(frozen=True, eq=False, init=False)
class HMM(Model):
    """A state without emissions is silent, and a silent state with no way out ends the sequence."""

    symbols: tuple[str, ...]
    emissions: np.ndarray
    is_silent: np.ndarray = field(repr=False)
    is_end: np.ndarray = field(repr=False)
    silent_order: tuple[int, ...] = field(repr=False)

    def __init__(
        self, states: Iterable[object], symbols: Iterable[object], initial: Any, transitions: Any, emissions: Any
    ) -> None:
        self._fill(states, initial, transitions)
        vars(self).update(symbols=checked_names(symbols, "symbol"))
        self._set_table("emissions", read_table("emissions", emissions, self.states, self.symbols))
        check_sums("emissions", self.tables["emissions"], self.states, may_be_empty=True)
        is_silent = self.emissions.sum(axis=1) == 0
        if is_silent.all():
            raise ModelError("No state emits anything. Give at least one state emissions.")
        only_loops = sums_to_one(self.transitions.diagonal()) & (np.count_nonzero(self.transitions, axis=1) == 1)
        if (ends := np.flatnonzero(is_silent & only_loops)).size:
            no_way_out = {int(end): [Fraction(0)] * len(self.states) for end in ends}
            self._set_table("transitions", self.tables["transitions"].with_rows(no_way_out))
        check_sums("transitions", self.tables["transitions"], self.states, may_be_empty=is_silent)
        vars(self).update(is_silent=is_silent, is_end=~self.transitions.any(axis=1))
        vars(self).update(silent_order=self._sorted_silent_states())

    def _sorted_silent_states(self) -> tuple[int, ...]:
        silent = np.flatnonzero(self.is_silent).tolist()
        try:
            sources = {j: [i for i in silent if self.transitions[i, j]] for j in silent}
            return tuple(TopologicalSorter(sources).static_order())
        except CycleError as error:
            cycle = " → ".join(self.states[state] for state in error.args[1])
            raise ModelError(f"The silent states {cycle} form a cycle. Remove a step, or let one emit.") from None

    def reweighted(self, tables: Mapping[TableName, Table]) -> "HMM":
        """Unchecked, for re-estimated tables: their rows sum to 1, and no zero or empty row has been filled."""
        model = object.__new__(HMM)
        structure = ("states", "symbols", "is_silent", "is_end", "silent_order")
        vars(model).update({name: getattr(self, name) for name in structure}, tables=tables)
        vars(model).update({name: table.values for name, table in tables.items()}, initial=tables["initial"].values[0])
        return model

    def _extra_names(self) -> dict[str, tuple[str, ...]]:
        return {"symbols": self.symbols}

    @property
    def alphabet(self) -> tuple[str, ...]:
        return self.symbols

    @lazy
    def has_end(self) -> bool:
        return bool(self.is_end.any())

    @property
    def is_final(self) -> np.ndarray:
        """Where a path may stop: in an end state if there is one, else in any emitting state."""
        return self.is_end if self.has_end else ~self.is_silent

    @lazy
    def chain(self) -> MarkovChain:
        """The hidden chain. An end state absorbs."""
        count = len(self.states)
        loops = {end: [Fraction(j == end) for j in range(count)] for end in np.flatnonzero(self.is_end).tolist()}
        return MarkovChain(self.states, self.tables["initial"], self.tables["transitions"].with_rows(loops))


def as_hmm(model: Model) -> HMM:
    if isinstance(model, HMM):
        return model
    if isinstance(model, MarkovChain):
        return model.observed
    raise ModelError(f"Expected an HMM or a MarkovChain, not {quoted(model)}.")


def as_chain(model: Model) -> MarkovChain:
    return model if isinstance(model, MarkovChain) else as_hmm(model).chain
