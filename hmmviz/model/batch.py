"""Observations encoded and laid end to end, as every algorithm takes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM
from hmmviz.model.observations import CODE, Observations, encode


@dataclass(frozen=True, eq=False)
class Batch:
    """Encoded sequences, end to end. Every function that takes observations takes one of these too."""

    rows: np.ndarray
    bounds: np.ndarray

    @staticmethod
    def of(*sequences: np.ndarray) -> "Batch":
        if len(sequences) == 1:
            return Batch(np.ascontiguousarray(sequences[0], CODE), np.array((0, len(sequences[0]))))
        return Batch(np.concatenate(sequences, dtype=CODE), np.cumsum([0, *map(len, sequences)]))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, n: int) -> np.ndarray:
        return self.rows[self.bounds[n] : self.bounds[n + 1]]


def split(values: np.ndarray, bounds: np.ndarray, skip: int = 0) -> list[np.ndarray]:
    """A view of each sequence's part, without its first `skip` entries."""
    if not np.diff(bounds, 2).any():
        return list(values.reshape(len(bounds) - 1, bounds[1], *values.shape[1:])[:, skip:])
    return [values[start + skip : stop] for start, stop in pairwise(bounds.tolist())]


def one_sequence(model: HMM, observations: Observations | Batch) -> Batch:
    batch = observations if isinstance(observations, Batch) else Batch.of(encode(model.symbols, observations))
    if not len(batch.rows) and not model.has_end:
        raise InputError("There are no observations. Give at least one symbol.")
    return batch


def many_sequences(model: HMM, sequences: Iterable[Observations] | Batch) -> Batch:
    """Sequences from a list of them or the rows of an array. Text or a flat list of symbols is one sequence."""
    if isinstance(sequences, Batch):
        batch = sequences
    elif isinstance(sequences, np.ndarray) and sequences.ndim == 2 and sequences.shape[1] > 1:
        batch = Batch(encode(model.symbols, sequences.ravel()), np.arange(len(sequences) + 1) * sequences.shape[1])
    elif isinstance(sequences, str) or not isinstance(sequences, Iterable) or _is_flat_array(sequences):
        batch = one_sequence(model, sequences)
    else:
        batch = _encoded_list(model, list(sequences))
    if not model.has_end and (len(batch) > 1 or not len(batch.rows)) and not (lengths := np.diff(batch.bounds)).all():
        raise InputError(f"Sequence {lengths.argmin() + 1} has no observations.")
    return batch


def _is_flat_array(sequences: object) -> bool:
    return isinstance(sequences, np.ndarray) and sequences.dtype != object


def _encoded_list(model: HMM, items: list[Observations]) -> Batch:
    if not items:
        raise InputError("There are no sequences. Give at least one.")
    encoded = []
    if all(isinstance(item, Iterable) for item in items):
        for number, item in enumerate(items, 1):
            try:
                encoded.append(encode(model.symbols, item))
            except InputError as error:
                raise InputError(f"Sequence {number}: {error}") from None
    if all(isinstance(item, str) and len(codes) == 1 for item, codes in zip(items, encoded)):
        return one_sequence(model, items)
    return Batch.of(*encoded)
