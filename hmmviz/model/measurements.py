"""Sequences of numbers as people type or pass them. A missing number is NaN, and keeps its place in time."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from hmmviz.model.containers import is_absent, one_column
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.names import MISSING
from hmmviz.model.observations import Observations
from hmmviz.model.probability import parse_number

_MISSING_WORDS = frozenset([MISSING, "", "na", "n/a", "<na>", "nan", "none", "null"])
# A comma, semicolon or tab ends a cell, so two in a row leave one empty. Other spaces only separate.
_CELL_END = re.compile(r"[,;\t]")
_PLAIN_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_ONE_COMMA = re.compile(r"(?<![\d.,])\d+,\d+(?![\d.]|,\d)")
_OTHER_SEPARATOR = re.compile(r"[\s;]")


def read_numbers(observations: Observations) -> np.ndarray:
    items = _words(observations) if isinstance(observations, str) else one_column(observations, "number")
    if isinstance(items, np.ndarray) and items.dtype.kind in "biuf":
        return np.array(items, float)
    if isinstance(items, list) and set(map(type, items)) <= {float}:
        return np.array(items, float)
    return np.array([_number(item, position) for position, item in enumerate(items, 1)], float)


def _words(text: str) -> list[str]:
    text = text.strip(" \r\n[]()")
    if _OTHER_SEPARATOR.search(text) and (pair := _ONE_COMMA.search(text)):
        raise InputError(
            f"{quoted(pair[0])} could be one number or two. Write decimals with a point, or put a space after a comma."
        )
    cells = _CELL_END.split(text)
    if not cells[-1]:
        cells.pop()
    return [word for cell in cells for word in cell.split() or [""]]


def _number(item: Any, position: int) -> float:
    if isinstance(item, str):
        if _PLAIN_DECIMAL.fullmatch(item):
            return float(item)
        if item.strip().lower() in _MISSING_WORDS:
            return math.nan
    elif is_absent(item):
        return math.nan
    elif isinstance(item, Iterable):
        raise InputError("Expected one sequence of numbers, not a list of lists.")
    elif isinstance(item, float | np.number | bool | np.bool_) and not isinstance(item, np.complexfloating):
        return float(item)
    try:
        return float(parse_number(item))
    except OverflowError:
        return math.inf
    except InputError:
        raise InputError(f"{quoted(item)} at position {position:,} is not a number.") from None


def refuse_first(observations: np.ndarray, is_wrong: np.ndarray, cause: str) -> None:
    if is_wrong.any():
        index = int(is_wrong.argmax())
        raise InputError(f"{quoted(number_text(observations[index]))} at position {index + 1:,} {cause}.")


def numbers_text(numbers: np.ndarray) -> str:
    """The shortest text that reads back as exactly these numbers."""
    text = " ".join(map(repr, numbers.astype(float).tolist()))
    return text.replace(".0 ", " ").removesuffix(".0").replace("nan", MISSING)


def number_text(number: float) -> str:
    return numbers_text(np.array([number]))
