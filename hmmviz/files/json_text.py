"""JSON as a model file needs it: decimals kept as written, faults named by place, and a row to a line."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from hmmviz.model.errors import ModelError, quoted
from hmmviz.model.limits import MAX_JSON_DEPTH, MAX_NUMBER_LENGTH

_TOO_DEEP = f"The file is nested past the limit of {MAX_JSON_DEPTH} levels."
# Characters shown on each side of a fault.
_CONTEXT = 12


class _Decimal(str):
    """A JSON decimal as it was written, so that no float rounds it."""


def parse_json(text: str) -> Any:
    try:
        document = json.loads(text, parse_float=_Decimal, parse_int=_integer, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        near = quoted(text[max(error.pos - _CONTEXT, 0) : error.pos + _CONTEXT].strip())
        place = f"line {error.lineno}, column {error.colno}, near {near}"
        raise ModelError(f"This is not a model file in JSON: {error.msg.lower()} at {place}.") from None
    except RecursionError:
        raise ModelError(_TOO_DEEP) from None
    _check_levels(document)
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ModelError(f"The key {quoted(key)} stands twice in one object.")
        found[key] = value
    return found


def _integer(digits: str) -> int:
    if len(digits) > MAX_NUMBER_LENGTH:
        raise ModelError(f"{quoted(digits)} is past the limit of {MAX_NUMBER_LENGTH} characters in a number.")
    return int(digits)


def _check_levels(document: Any) -> None:
    level = [document]
    for _ in range(MAX_JSON_DEPTH):
        inner = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [value for values in inner for value in values]
        if any(isinstance(value, str) and is_broken(value) for value in level):
            raise ModelError("The file holds half of a Unicode surrogate pair, which is not text.")
    if level:
        raise ModelError(_TOO_DEEP)


def is_broken(text: str) -> bool:
    return not text.isascii() and text.encode(errors="ignore").decode() != text


def with_floats(value: Any) -> Any:
    """Parsed JSON with its decimals as floats."""
    if isinstance(value, dict):
        return {key: with_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_floats(item) for item in value]
    return float(value) if isinstance(value, _Decimal) else value


def laid_out(document: Mapping[str, Any]) -> str:
    """One key a line, and one row or sequence a line inside it."""
    members = (f"{_inline(key)}: {_member(value)}" for key, value in document.items())
    return "{\n" + _lines(members, indent=2) + "\n}\n"


def _member(value: Any) -> str:
    if isinstance(value, dict) and any(isinstance(row, dict) for row in value.values()):
        rows = (f"{_inline(key)}: {_inline(row)}" for key, row in value.items())
        return "{\n" + _lines(rows, indent=4) + "\n  }"
    if isinstance(value, list) and any(isinstance(row, dict) for row in value):
        return "[\n" + _lines(map(_inline, value), indent=4) + "\n  ]"
    return _inline(value)


def _lines(items: Iterable[str], indent: int) -> str:
    return ",\n".join(" " * indent + item for item in items)


def _inline(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
