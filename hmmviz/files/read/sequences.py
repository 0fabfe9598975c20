"""Sequences from text, FASTA or a table, and back out as CSV or FASTA."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hmmviz.files.model_file import check_sequence_count
from hmmviz.files.read.cells import Rows, is_workbook, split_rows, workbook_rows
from hmmviz.files.source import Source, as_text, read_bytes
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.limits import MAX_OBSERVATIONS, check_length
from hmmviz.model.models import Model
from hmmviz.model.observations import decode, encode
from hmmviz.model.work import Record

SYMBOL_HEADER = re.compile(r"(symbol|obs|observation|observed|emission|output|outcome|roll|toss|base|value|data)(e?s)?")
STATE_HEADER = re.compile(r"((true|hidden)[ _.-]?)?(state|label|path|truth|hidden)s?")
GROUP_HEADER = re.compile(r"(sequence|seq|series|record|name)s?([ _.-]?(id|name|number))?")
MAX_PREAMBLE = 8
LONGEST_TITLE = 300


@dataclass(frozen=True, eq=False)
class _Found:
    name: str
    codes: np.ndarray
    states: np.ndarray | None = None


def read_sequences(path: Source, model: Model) -> list[list[str]]:
    """Each sequence in the file as a list of the model's symbols, with `?` for a missing one."""
    return [decode(model.alphabet, found.codes) for found in _read(path, model)]


def read_records(source: Source, model: Model) -> tuple[Record, ...]:
    return tuple(Record.of(model, found.codes, found.name[:200], found.states) for found in _read(source, model))


def _read(source: Source, model: Model) -> list[_Found]:
    data = read_bytes(source)
    sequences = _from_rows(workbook_rows(data), model) if is_workbook(data) else _from_text(as_text(data), model)
    found, total = [], 0
    for sequence in sequences:
        found.append(sequence)
        check_sequence_count(len(found))
        check_length(total := total + len(sequence.codes), len(model.states))
    if not total:
        raise InputError("The file holds no observations.")
    return found


def _encoded(names: tuple[str, ...], items: str | list[str], place: str, kind: str = "symbol") -> np.ndarray:
    if isinstance(items, str) and len(items) > MAX_OBSERVATIONS and all(len(name) == 1 for name in names):
        check_length(sum(map(items.count, names)))
    try:
        return encode(names, items, kind)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _from_text(text: str, model: Model) -> Iterator[_Found]:
    lines = text.splitlines()
    if (filled := sum(map(bool, lines))) > MAX_OBSERVATIONS + MAX_PREAMBLE:
        check_length(filled)
    head = [line.strip() for line in lines[:200] if line.strip()][: MAX_PREAMBLE + 3]
    if any(line.startswith(">") and line.split()[0] not in model.alphabet for line in head):
        return _from_fasta(lines, model)
    if max(map(len, lines)) > 100_000:
        return _from_rows([(n, [line]) for n, line in enumerate(lines, 1) if line.strip()], model)
    last = text.rstrip().rpartition("\n")[2]
    marks = [mark for mark in "\t;, " if mark in last.strip(" ") and not any(mark in name for name in model.alphabet)]
    return _from_rows(split_rows(text, marks[0] if marks else "\t"), model)


def _from_fasta(lines: list[str], model: Model) -> Iterator[_Found]:
    starts = [n for n, line in enumerate(lines) if line.lstrip().startswith(">")]
    check_sequence_count(len(starts))
    for n, line in enumerate(lines[: starts[0]], 1):
        if line.strip() and not _is_preamble([line], model):
            raise InputError(f"Line {n} holds symbols, but stands before the first FASTA header.")
    for start, stop in zip(starts, [*starts[1:], len(lines)]):
        name = lines[start].strip()[1:].strip()
        body = " ".join(line for line in lines[start + 1 : stop] if not line.startswith(";"))
        yield _Found(name, _encoded(model.alphabet, body, f"Record {quoted(name)} at line {start + 1}"))


def _reads(names: tuple[str, ...], items: str | list[str]) -> bool:
    try:
        encode(names, items)
    except InputError:
        return False
    return True


def _names_columns(cells: list[str]) -> bool:
    return any(header.fullmatch(cell.casefold()) for cell in cells for header in (SYMBOL_HEADER, GROUP_HEADER))


def _is_preamble(cells: list[str], model: Model, width: int = 1) -> bool:
    """Whether a line is a title or a header. One that is mostly symbols, or nearly one, is data with an error.

    So is a row as wide as the table with a cell that reads, or a decimal.
    """
    text, names = " ".join(cells).casefold(), [name.casefold() for name in model.alphabet]
    if len(text) > LONGEST_TITLE or _reads(model.alphabet, " ".join(cells)):
        return False
    if text.startswith(("#", ";", "sep=")) or _names_columns(cells):
        return True
    if len(cells) == width > 1 and any(_is_data(cell, model) for cell in cells):
        return False
    if all(len(name) == 1 for name in names):
        letters = [letter for letter in text if letter.isalnum()]
        starts_as_data = (len(cells) <= 3 and any(cell.casefold() in names for cell in cells)) or len(text) == 1
        return not starts_as_data and sum(letter in names for letter in letters) < 0.6 * len(letters)
    words = re.findall(r"[^\s,;]+", text)
    return 3 * sum(bool(difflib.get_close_matches(word, names, 1, 0.7)) for word in words) < len(words)


def _is_data(cell: str, model: Model) -> bool:
    return len(cell) > 1 and (_reads(model.alphabet, cell) or bool(re.fullmatch(r"\d*[.,/]\d+", cell)))


def _from_rows(rows: Rows, model: Model) -> Iterator[_Found]:
    skipped = 0
    while skipped < min(MAX_PREAMBLE, len(rows) - 1) and _is_preamble(rows[skipped][1], model, len(rows[-1][1])):
        skipped += 1
        if _names_columns(rows[skipped - 1][1]) and _is_header(rows, skipped):
            break
    body = rows[skipped:]
    header = [cell.casefold() for cell in rows[skipped - 1][1]] if skipped and _is_header(rows, skipped) else []
    if not body:
        return
    width = max(len(cells) for _, cells in body)
    layout = _table_layout(header, body, model) if width <= 50 else None
    if layout:
        yield from _from_columns(body, model, *layout)
        return
    check_sequence_count(len(body))
    for line, cells in body:
        while cells and not cells[-1]:
            cells.pop()
        yield _Found(f"Line {line}", _encoded(model.alphabet, "\t".join(cell or "?" for cell in cells), f"Line {line}"))


def _is_header(rows: Rows, below: int) -> bool:
    return len(rows[below - 1][1]) == len(rows[below][1])


def _column(body: Rows, position: int) -> list[str]:
    return [cells[position] if position < len(cells) else "" for _, cells in body]


def _table_layout(header: list[str], body: Rows, model: Model) -> tuple[int, int | None, int | None] | None:
    """The columns of symbols, true states and sequence names; None if each line is a sequence."""
    symbols, states, group = (
        next((n for n, cell in enumerate(header) if pattern.fullmatch(cell)), None)
        for pattern in (SYMBOL_HEADER, STATE_HEADER, GROUP_HEADER)
    )
    columns = {n: _column(body, n) for n in range(max(len(cells) for _, cells in body))}
    columns = {n: [cell for cell in cells if cell] for n, cells in columns.items() if any(cells)}
    if len(columns) == 1 and symbols is None:
        return next(iter(columns)), None, None
    counted = [[str(n + first) for n in range(len(body))] for first in (0, 1)]
    true = [n for n, cells in columns.items() if _reads(model.states, cells) and cells not in counted]

    def states_beside(column: int) -> int | None:
        others = [n for n in true if n != column and not columns[n][0].isdecimal()]
        return states if states is not None else others[0] if len(others) == 1 else None

    if symbols is not None:
        return symbols, states_beside(symbols), group
    readable = [n for n, cells in columns.items() if _reads(model.alphabet, cells)]
    if len({len(cells) for _, cells in body}) > 1 or (len(body) == 1 and not header):
        return None
    if len(readable) == len(columns) and not header and not (len(columns) == 2 < len(body) and 1 in true):
        if columns.get(0) in counted and len(body) > 2:
            raise InputError("The first column may be row numbers or symbols. Head the right column “symbol”.")
        return None
    candidates = [n for n in readable if columns[n] not in counted and n != states] or readable
    if len(candidates) == 1 and (header or all(n in (*true, *candidates) or columns[n] in counted for n in columns)):
        return candidates[0], states_beside(candidates[0]), group
    if group is not None and not candidates:
        return max(n for n, cell in enumerate(header) if GROUP_HEADER.fullmatch(cell)), states, 0
    if len(candidates) > 1 and (header or len(readable) == len(columns)):
        raise InputError("Several columns could hold the symbols. Head one “symbol”, and any true states “state”.")
    return None


def _from_columns(body: Rows, model: Model, symbols: int, states: int | None, group: int | None) -> Iterator[_Found]:
    cells = _column(body, symbols)
    names = _column(body, group) if group is not None and group != symbols else [""] * len(body)
    labels = _column(body, states) if states is not None and any(_column(body, states)) else None
    if not all(_is_one_symbol(model, cell) for cell in set(cells)):
        check_sequence_count(len(body))
        for n, (line, _) in enumerate(body):
            path = _encoded(model.states, labels[n], f"Line {line}", "state") if labels else None
            yield _checked(names[n] or f"Line {line}", _encoded(model.alphabet, cells[n], f"Line {line}"), path)
        return
    members: dict[str, list[int]] = {}
    for n, name in enumerate(names):
        members.setdefault(name, []).append(n)
    for name, rows in members.items():
        lines = [body[n][0] for n in rows]
        codes = _one_a_line(model.alphabet, [cells[n] or "?" for n in rows], lines, "symbol")
        path = _one_a_line(model.states, [labels[n] for n in rows], lines, "state") if labels else None
        yield _checked(name, codes, path)


def _is_one_symbol(model: Model, cell: str) -> bool:
    """True too of a cell that cannot be read, whose error is then reported with its line."""
    return not cell or not _reads(model.alphabet, cell) or len(encode(model.alphabet, cell)) <= 1


def _one_a_line(names: tuple[str, ...], cells: list[str], lines: list[int], kind: str) -> np.ndarray:
    known = {}
    for cell in dict.fromkeys(cells):
        whole = cell.removesuffix(".0") if cell not in names else cell
        if not _reads(names, [whole]):
            _encoded(names, whole or [whole], f"Line {lines[cells.index(cell)]}", kind)
        known[cell] = _encoded(names, [whole], f"Line {lines[cells.index(cell)]}", kind)[0]
    return np.array([known[cell] for cell in cells])


def _checked(name: str, codes: np.ndarray, states: np.ndarray | None) -> _Found:
    if states is not None and len(states) not in (0, len(codes)):
        raise InputError(f"{quoted(name)} has {len(codes):,} symbols, but {len(states):,} true states.")
    return _Found(name, codes, states)
