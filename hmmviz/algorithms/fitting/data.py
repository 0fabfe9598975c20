"""From bare observations to a family that reads them, and what cannot be fitted."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from hmmviz.model.batch import Batch, Sequences, many_sequences
from hmmviz.model.containers import is_absent, unwrapped
from hmmviz.model.errors import InputError, all_quoted, quoted
from hmmviz.model.measurements import read_numbers
from hmmviz.model.models import HMM
from hmmviz.model.names import MISSING
from hmmviz.model.numeric_models import GaussianHMM, PoissonHMM
from hmmviz.text.document import counted

_ONE_STATE: dict[str, Any] = {"states": ["S1"], "initial": [1], "transitions": [[1]]}
# Only their families matter.
_OF_NUMBERS = {
    "poisson": PoissonHMM(**_ONE_STATE, rates=[1]),
    "gaussian": GaussianHMM(**_ONE_STATE, means=[0], sds=[1]),
}
LONGEST_USUAL_JUMP = 2.5
_OF_SYMBOLS = "categorical"
_WORD = re.compile(r"[^\s,;]+")


def suitable_families(sequences: Sequences) -> list[str]:
    """Those to offer, the likeliest first. Whole numbers may be counts, or measurements in whole units."""
    model, batch = read_for_fitting(sequences, None)
    if model is not _OF_NUMBERS["poisson"]:
        return [model.family.name]
    return ["gaussian", "poisson"] if _jump_too_far_for_counts(batch.rows) else ["poisson", "gaussian"]


def _jump_too_far_for_counts(counts: np.ndarray) -> bool:
    """Twice the root of a Poisson count has an sd of 1 at any rate, so within a state half the jumps are below 0.95."""
    roots = 2 * np.sqrt(counts[~np.isnan(counts)])
    # States may take turns, and then a longer lag stays within one.
    jumps = [np.median(np.abs(roots[lag:] - roots[:-lag])) for lag in (1, 2, 3) if lag < len(roots)]
    return bool(min(jumps, default=0) > LONGEST_USUAL_JUMP)


def read_for_fitting(sequences: Sequences, family: str | None) -> tuple[HMM, Batch]:
    """Some model of the family that reads the sequences, and its reading."""
    known = [_OF_SYMBOLS, *sorted(_OF_NUMBERS)]
    if family is not None and (not isinstance(family, str) or family not in known):
        raise InputError(f"There is no family {quoted(family)}. The families are {all_quoted(known)}.")
    sequences = _rereadable(sequences)
    if family is None:
        return _read_as_suggested(sequences)
    model = _OF_NUMBERS[family] if family in _OF_NUMBERS else _of_symbols(_symbols_in(sequences))
    return model, many_sequences(model, sequences)


def _read_as_suggested(sequences: Sequences) -> tuple[HMM, Batch]:
    try:
        model, batch = read_for_fitting(sequences, "gaussian")
    except InputError:
        # Among numbers, a word is a slip, and no reason to take each number for a symbol.
        symbols = _symbols_in(sequences)
        if 2 * sum(map(_is_number, symbols)) >= len(symbols):
            raise
        return read_for_fitting(sequences, _OF_SYMBOLS)
    try:
        return read_for_fitting(batch, "poisson")
    except InputError:
        return model, batch


def _rereadable(source: Any) -> Any:
    """An iterator could be read only once."""
    source = unwrapped(source)
    if isinstance(source, str | np.ndarray) or not isinstance(source, Iterable):
        return source
    items = list(source)
    return [list(item) if isinstance(item, Iterator) else item for item in items]


def _of_symbols(symbols: list[str]) -> HMM:
    if not symbols:
        raise InputError("There are no observations to fit.")
    return HMM(**_ONE_STATE, symbols=symbols, emissions=np.full((1, len(symbols)), 1 / len(symbols)))


def _symbols_in(sequences: Any) -> list[str]:
    """In the order of the alphabet, or of size if they are numbers."""
    symbols = set(_names_in(sequences)) - {MISSING, ""}
    return sorted(symbols, key=lambda name: (read_numbers([name])[0] if _is_number(name) else np.inf, name))


def _names_in(source: Any) -> Iterator[str]:
    if isinstance(source, str):
        words = _WORD.findall(source)
        yield from "".join(words) if len(words) == 1 or _are_runs_of_letters(words) else words
        return
    if not isinstance(source, Iterable):
        return
    source = unwrapped(source)
    items = source.tolist() if isinstance(source, np.ndarray) else list(source)
    if _are_texts(items):
        yield from (name for text in items for name in _names_in(text))
        return
    for item in items:
        if isinstance(item, str):
            yield item.strip()
        elif is_absent(item):
            continue
        elif isinstance(item, Iterable):
            yield from _names_in(item)
        else:
            yield str(item).removesuffix(".0")


def _are_texts(items: list[Any]) -> bool:
    """Whether each is a sequence of its own, and not one symbol. Symbols repeat, and have a word or two."""
    if not all(isinstance(item, str) for item in items):
        return False
    distinct = set(items)
    most_words = max((len(_WORD.findall(item)) for item in distinct), default=0)
    return most_words > 2 or (most_words == 2 and len(distinct) == len(items)) or _are_runs_of_letters(items)


def _are_runs_of_letters(words: list[str]) -> bool:
    """Such as HHTH and THHT, which between them use few letters."""
    letters = "".join(words)
    return letters.isupper() and 2 * len(set(words)) > len(words) and 2 * len(set(letters)) <= len(letters)


def _is_number(name: str) -> bool:
    try:
        return bool(np.isfinite(read_numbers([name])[0]))
    except InputError:
        return False


def known_observations(model: HMM, batch: Batch) -> np.ndarray:
    """Those that are not missing, end to end."""
    values, rows = model.family.lookup(batch.rows)
    return batch.rows[rows < len(values)]


def check_fittable(model: HMM, batch: Batch, states: int) -> None:
    known = known_observations(model, batch)
    if not len(known):
        raise InputError("Every value is missing, so there is nothing to fit.")
    if len(known) == 1:
        raise InputError("There is only one value. A fit needs a series of values that differ.")
    if (known == known[0]).all():
        raise InputError(
            f"The series is constant: every value is {model.label(known[0])}. A fit needs values that differ."
        )
    if states > len(known):
        raise InputError(f"There are more states than values: {states:,} states for {counted(len(known), 'value')}.")
