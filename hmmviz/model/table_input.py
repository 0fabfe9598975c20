"""Tables as a program passes them: dicts by name, nested lists, arrays or data frames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hmmviz.model.errors import InputError, ModelError, all_quoted, quoted
from hmmviz.model.probability import ONE_WITH_FLOAT_NOISE, parse_probability
from hmmviz.model.table import TITLES, Table, TableName, place_name


def read_table(name: TableName, source: Any, rows: Sequence[str], columns: Sequence[str]) -> Table:
    shape = (len(rows), len(columns))
    if isinstance(source, Table):
        if source.values.shape == shape:
            return source
        source = source.rows()
    if _is_plain_array(source, shape):
        # Adding 0 turns −0 into 0.
        return Table(np.array(source, order="C") + 0.0)
    exact = {}
    for i, entries in by_position(source, rows, TITLES[name], "rows"):
        for j, value in by_position(entries, columns, place_name(name, rows[i]), "entries"):
            try:
                exact[i, j] = parse_probability(value)
            except InputError as error:
                raise ModelError(f"{place_name(name, rows[i], columns[j])}: {error}.") from None
    return Table.of_entries(shape, exact)


def read_start(source: Any, states: Sequence[str]) -> Table:
    """The start probabilities, as a table of one row. A data frame may hold them as its one row or column."""
    if hasattr(source, "columns") and 1 in source.shape:
        source = source.iloc[0] if len(source) == 1 else source.iloc[:, 0]
    return read_table("initial", source if isinstance(source, Table) else [source], ("",), states)


def _is_plain_array(source: Any, shape: tuple[int, int]) -> bool:
    return (
        isinstance(source, np.ndarray)
        and not np.ma.is_masked(source)
        and (source.shape, source.dtype) == (shape, np.float64)
        and bool(((source >= 0) & (source <= ONE_WITH_FLOAT_NOISE)).all())
    )


def by_position(source: Any, names: Sequence[str], place: str, parts: str) -> Iterator[tuple[int, Any]]:
    """The items of a dict, list, array or series, or a data frame's rows, each with its name's position."""
    if source is None:
        return
    if hasattr(source, "iloc"):
        items = [source.iloc[position] for position in range(len(source))]
        if _has_labels(source.index, names):
            yield from _by_name(zip(source.index, items), names, place)
            return
        source = items
    if isinstance(source, Mapping):
        yield from _by_name(source.items(), names, place)
    elif isinstance(source, list | tuple) or (isinstance(source, np.ndarray) and source.ndim):
        if len(source) != len(names):
            raise ModelError(f"{place} has {len(source)} {parts}, but needs {len(names)}.")
        yield from enumerate(source)
    else:
        raise ModelError(f"{place} must be a list or a dict by name, not {quoted(source)}.")


def _has_labels(index: Any, names: Sequence[str]) -> bool:
    """pandas numbers an axis that was given no labels from 0. A range such as a die's 1 to 6 may be labels."""
    if type(index).__name__ != "RangeIndex":
        return True
    return list(index) != list(range(len(index))) and set(map(str, index)) <= set(names)


@lru_cache(maxsize=4)
def _positions(names: tuple[str, ...]) -> dict[str, int]:
    """Each row of a table asks again."""
    return {name: position for position, name in enumerate(names)}


def _by_name(pairs: Iterable[tuple[Any, Any]], names: Sequence[str], place: str) -> Iterator[tuple[int, Any]]:
    positions = _positions(tuple(names))
    seen = set()
    for key, item in pairs:
        name = str(key).strip()
        if name not in positions:
            raise ModelError(f"{place} names {quoted(key)}, which is none of {all_quoted(names)}.")
        if name in seen:
            raise ModelError(f"{place} names {quoted(key)} twice.")
        seen.add(name)
        yield positions[name], item
