"""The model file: a JSON document with a model and, if wanted, its sequences."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from hmmviz.files.source import Source, as_text, read_bytes
from hmmviz.model.errors import InputError, ModelError, quoted
from hmmviz.model.limits import (
    MAX_BYTES,
    MAX_JSON_DEPTH,
    MAX_NUMBER_LENGTH,
    check_length,
    check_names,
    check_sequence_count,
)
from hmmviz.model.models import HMM, MarkovChain, Model
from hmmviz.model.observations import CODE, encode
from hmmviz.model.table import TableName
from hmmviz.model.work import Record, Work

FORMAT = 1
TEXT_KEYS = ("title", "source", "example")
KEYS = ("format", "states", "symbols", "initial", "transitions", "emissions", "sequences", "selected", *TEXT_KEYS)


class _Number(str):
    """A JSON decimal as it was written, so that no float rounds it."""


def load_model(path: Source) -> Model:
    return load_work(path).model


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    Path(path).write_text(work_text(Work(model).within_limits()), encoding="utf-8")


def load_work(source: Source) -> Work:
    return work_from(parse_json(as_text(read_bytes(source))))


def work_text(work: Work) -> str:
    """One key a line, and one row or sequence a line inside it."""

    def laid_out(value: Any) -> str:
        if isinstance(value, dict) and any(isinstance(row, dict) for row in value.values()):
            return "{\n" + ",\n".join(f"    {_json(key)}: {_json(row)}" for key, row in value.items()) + "\n  }"
        if isinstance(value, list) and any(isinstance(row, dict) for row in value):
            return "[\n" + ",\n".join(f"    {_json(row)}" for row in value) + "\n  ]"
        return _json(value)

    # By name, a million observations may not fit in a file that can be opened again.
    is_long = sum(len((record.observations + record.states).encode()) for record in work.sequences) > MAX_BYTES // 2
    sequences = sequences_document(work.sequences, work.selected, work.model if is_long else None)
    document = {**model_document(work), **sequences}
    return "{\n" + ",\n".join(f"  {_json(key)}: {laid_out(value)}" for key, value in document.items()) + "\n}\n"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def model_document(work: Work) -> dict[str, Any]:
    model = work.model
    document: dict[str, Any] = {
        "format": FORMAT,
        **{key: getattr(work, key) for key in TEXT_KEYS if getattr(work, key)},
    }
    document["states"] = list(model.states)
    if isinstance(model, HMM):
        document["symbols"] = list(model.symbols)
    for name in model.tables:
        rows = table_by_name(model, name)
        document[name] = rows[""] if name == "initial" else rows
    return {**document, **work.extra}


def table_by_name(model: Model, name: TableName) -> dict[str, dict[str, float | str]]:
    """Zeros are left out, and a value that no float holds is a fraction in a string."""
    table, (rows, columns) = model.tables[name], model.labels(name)
    return {
        rows[i]: {
            columns[j]: str(table.fractions[i, j]) if (i, j) in table.fractions else 1 if value == 1 else value
            for j, value in enumerate(values)
            if value
        }
        for i, values in enumerate(table.values.tolist())
        if any(values)
    }


def sequences_document(records: tuple[Record, ...], selected: int, by_position: Model | None = None) -> dict[str, Any]:
    """With a model in `by_position`, sequences are written as positions in its names."""
    if records == Work.sequences:
        return {}
    sequences = []
    for record in records:
        entry = {"observations": record.observations, "states": record.states}
        if by_position and (codes := record.readable_codes(by_position)) is not None:
            truth = record.true_states(by_position)
            entry = {"symbols_hex": _hex(codes), "states_hex": "" if truth is None else _hex(truth)}
        sequences.append({key: text for key, text in {"name": record.name, **entry}.items() if text})
    return {"sequences": sequences, **({"selected": selected} if selected else {})}


def _hex(codes: np.ndarray) -> str:
    return codes.astype(np.uint8).tobytes().hex()


def parse_json(text: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise ModelError(f"The key {quoted(key)} stands twice in one object.")
            found[key] = value
        return found

    def integer(digits: str) -> int:
        if len(digits) > MAX_NUMBER_LENGTH:
            raise ModelError(f"{quoted(digits)} is past the limit of {MAX_NUMBER_LENGTH} characters in a number.")
        return int(digits)

    too_deep = ModelError(f"The file is nested past the limit of {MAX_JSON_DEPTH} levels.")
    try:
        document = json.loads(text, parse_float=_Number, parse_int=integer, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        near = quoted(text[max(error.pos - 12, 0) : error.pos + 12].strip())
        place = f"line {error.lineno}, column {error.colno}, near {near}"
        raise ModelError(f"This is not a model file in JSON: {error.msg.lower()} at {place}.") from None
    except RecursionError:
        raise too_deep from None
    level = [document]
    for _ in range(MAX_JSON_DEPTH):
        inner = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [value for values in inner for value in values]
        if any(isinstance(value, str) and not value.isascii() and _is_broken(value) for value in level):
            raise ModelError("The file holds half of a Unicode surrogate pair, which is not text.")
    if level:
        raise too_deep
    return document


def _is_broken(text: str) -> bool:
    return text.encode(errors="ignore").decode() != text


def work_from(document: Any) -> Work:
    if not isinstance(document, dict):
        raise ModelError("A model file is a JSON object with states, initial and transitions.")
    document = {key.lower() if key.lower() in KEYS else key: value for key, value in document.items()}
    model = _model_from(document)
    records = _records_from(model, document.get("sequences") or [""])
    selected = document.get("selected", 0)
    texts = {key: str(document.get(key) or "")[:2000] for key in TEXT_KEYS}
    extra = {key: _plain(value) for key, value in document.items() if key not in KEYS and not _is_broken(key)}
    selected = selected if isinstance(selected, int) and 0 <= selected < len(records) else 0
    return Work(model, records, selected, **texts, extra=extra).within_limits()


def _plain(value: Any) -> Any:
    """Parsed JSON with its decimals as floats."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return float(value) if isinstance(value, _Number) else value


def _model_from(document: Mapping[str, Any]) -> Model:
    version = _plain(document.get("format", FORMAT))
    if isinstance(version, int | float) and version > FORMAT:
        raise ModelError(f"This is in format {version}, and this hmmviz reads format {FORMAT}. Upgrade hmmviz.")
    if version not in (FORMAT, str(FORMAT)):
        raise ModelError(f"The format must be {FORMAT}, not {quoted(version)}.")
    is_hidden = "symbols" in document or "emissions" in document
    keys = ["states", "initial", "transitions", *(["symbols", "emissions"] if is_hidden else [])]
    for key in keys:
        if key not in document:
            raise ModelError(f"The model has no {quoted(key)}.")
        if key in ("states", "symbols") and not isinstance(document[key], list):
            raise ModelError(f"The {key} must be a list of names.")
    check_names(document["states"], document.get("symbols", ()))
    parts = {key: document[key] for key in keys}
    return HMM(**parts) if is_hidden else MarkovChain(**parts)


def _records_from(model: Model, sequences: Any) -> tuple[Record, ...]:
    if isinstance(sequences, dict):
        sequences = [{"name": name, "observations": items} for name, items in sequences.items()]
    if not isinstance(sequences, list):
        raise ModelError("The sequences must be a list.")
    check_sequence_count(len(sequences))
    records = []
    for number, entry in enumerate(sequences, 1):
        try:
            records.append(_record_from(model, entry if isinstance(entry, dict) else {"observations": entry}))
        except InputError as error:
            raise ModelError(f"Sequence {number}: {error}") from None
    return tuple(records)


def _record_from(model: Model, entry: Mapping[str, Any]) -> Record:
    if unknown := entry.keys() - {"name", "observations", "states", "symbols_hex", "states_hex"}:
        raise InputError(f"{quoted(min(unknown))} is none of its keys: name, observations and states.")
    name, observations, states = (
        str(entry.get("name", ""))[:200],
        entry.get("observations", ""),
        entry.get("states", ""),
    )
    if "symbols_hex" in entry:
        codes, truth = (_from_hex(entry.get(key, "")) for key in ("symbols_hex", "states_hex"))
        if codes.max(initial=0) > len(model.alphabet) or truth.max(initial=0) >= len(model.states):
            raise InputError("It holds a position that the model does not have.")
        return Record.of(model, codes, name, truth)
    if isinstance(observations, str) and isinstance(states, str):
        return Record(observations, name, states)
    return Record.of(model, encode(model.alphabet, observations), name, encode(model.states, states, "state"))


def _from_hex(text: object) -> np.ndarray:
    check_length(len(str(text)) // 2)
    try:
        return np.frombuffer(bytes.fromhex(str(text)), np.uint8).astype(CODE)
    except ValueError:
        raise InputError(f"{quoted(text)} is not in hexadecimal.") from None
