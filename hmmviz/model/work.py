"""A model with its sequences: what a file, a link and a step of undo hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hmmviz.model.errors import InputError
from hmmviz.model.lazy import lazy
from hmmviz.model.limits import check_bytes, check_length, check_names
from hmmviz.model.models import Model
from hmmviz.model.observations import as_text, encode


@dataclass(frozen=True)
class Record:
    """A sequence as text, so that a typing error is kept and can be mended. `states` are the true ones, if known."""

    observations: str
    name: str = ""
    states: str = ""

    @staticmethod
    def of(model: Model, codes: np.ndarray, name: str = "", states: np.ndarray | None = None) -> "Record":
        return Record(as_text(model.alphabet, codes), name, "" if states is None else as_text(model.states, states))

    @lazy
    def _read(self) -> dict[tuple[tuple[str, ...], str], np.ndarray | str]:
        return {}

    def _codes(self, names: tuple[str, ...], kind: str) -> np.ndarray:
        if (names, kind) not in self._read:
            try:
                self._read[names, kind] = encode(
                    names, self.states if kind == "true state" else self.observations, kind
                )
            except InputError as error:
                self._read[names, kind] = str(error)
        result = self._read[names, kind]
        if isinstance(result, str):
            raise InputError(result)
        return result

    def codes(self, model: Model) -> np.ndarray:
        return self._codes(model.alphabet, "symbol" if "emissions" in model.tables else "state")

    def readable_codes(self, model: Model) -> np.ndarray | None:
        try:
            return self.codes(model)
        except InputError:
            return None

    def true_states(self, model: Model) -> np.ndarray | None:
        """None unless they still name this model's states, one for each observation."""
        try:
            states = self._codes(model.states, "true state")
            return states if len(states) == len(self.codes(model)) > 0 and states.max() < len(model.states) else None
        except InputError:
            return None


@dataclass(frozen=True)
class Work:
    """`example` names the example that it began as. `extra` keeps a file's keys that mean nothing here."""

    model: Model
    sequences: tuple[Record, ...] = (Record(""),)
    selected: int = 0
    title: str = ""
    source: str = ""
    example: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def record(self) -> Record:
        return self.sequences[self.selected]

    def with_record(self, record: Record) -> "Work":
        return replace(self, sequences=(*self.sequences[: self.selected], record, *self.sequences[self.selected + 1 :]))

    def renamed(self, model: Model) -> "Work":
        """With a model that differs in its names only; the sequences follow."""

        def follow(record: Record) -> Record:
            codes = record.readable_codes(self.model)
            if codes is None:
                return record
            new = Record.of(model, codes, record.name, record.true_states(self.model))
            return replace(new, observations=record.observations) if model.alphabet == self.model.alphabet else new

        return replace(self, model=model, sequences=tuple(map(follow, self.sequences)))

    def within_limits(self) -> "Work":
        check_names(self.model.states, self.model.alphabet)
        total = 0
        for record in self.sequences:
            codes = record.readable_codes(self.model)
            if codes is None:
                check_bytes(len(record.observations), "The text of the observations")
            total += 0 if codes is None else len(codes)
            check_length(total, len(self.model.states))
        return self
