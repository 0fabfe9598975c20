"""The sizes that the app, its files and its links accept."""

from collections.abc import Sequence

from hmmviz.model.errors import InputError, ModelError, quoted

MAX_STATES = 50
MAX_SYMBOLS = 200
MAX_NAME_LENGTH = 60
MAX_OBSERVATIONS = 1_000_000
MAX_CELLS = 20_000_000
MAX_BYTES = 10 * 2**20


def check_names(states: Sequence[object], symbols: Sequence[object] = ()) -> None:
    for kind, names, limit in (("states", states, MAX_STATES), ("symbols", symbols, MAX_SYMBOLS)):
        if len(names) > limit:
            raise ModelError(f"{len(names):,} {kind} are past the limit of {limit} {kind}.")
        for name in names:
            if len(str(name)) > MAX_NAME_LENGTH:
                raise ModelError(f"The name {quoted(name)} is past the limit of {MAX_NAME_LENGTH} characters.")


def check_length(observations: int, states: int = 1) -> None:
    if observations > MAX_OBSERVATIONS:
        raise InputError(f"{observations:,} observations are past the limit of {MAX_OBSERVATIONS:,}.")
    if observations * states > MAX_CELLS:
        raise InputError(
            f"{observations:,} observations × {states} states are past the limit of {MAX_CELLS:,} trellis cells."
        )


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is past the limit of {MAX_BYTES >> 20} MB.")
