"""FASTA: a line that starts with `>` names each sequence."""

import re

from hmmviz.files.read.choices import Choices
from hmmviz.files.read.printouts import is_r_session
from hmmviz.files.read.sheets import lines_of
from hmmviz.files.read.symbols import Names, Passage
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.limits import check_sequence_count
from hmmviz.model.names import MISSING

MOST_TITLES = 12
ALIGNMENT_GAPS = {"missing": "Missing, in their places", "removed": "Removed"}

# Of a table that has a label such as `>10` in its first column.
_TABLE_ROW = re.compile(r">[^,;\t]*[,;\t]|>=? ?[\d.]+ ?\w{0,2}( +[\d.]|$)")


def _is_header(line: str, symbols: Names) -> bool:
    """A symbol may be `>10`."""
    starts_with_name = any(line.startswith(name) for name in symbols.marked)
    return line.startswith(">") and not line.startswith(">>") and not (starts_with_name and symbols.count(line))


def is_fasta(text: str, symbols: Names) -> bool:
    head = [line.strip() for line in text[:20_000].split("\n") if line.strip()][:MOST_TITLES]
    headers = [line for line in head if _is_header(line, symbols)]
    if not headers or is_r_session("\n".join(head)):
        return False
    return headers[0] == head[0] or not _TABLE_ROW.match(headers[0])


def fasta_passages(text: str, symbols: Names, choices: Choices) -> list[Passage]:
    lines = [line.strip() for line in lines_of(text)]
    starts = [number for number, line in enumerate(lines) if line[:1] == ">" and _is_header(line, symbols)]
    check_sequence_count(len(starts))
    for number, line in enumerate(lines[: starts[0]], 1):
        if line[:1] not in ("", ";", "#", "`") and (symbols.resembles(line) or " " not in line):
            raise InputError(f"Line {number}, {quoted(line)}, stands before the first FASTA header.")
        if line:
            choices.note(f"Skipped {quoted(line)}, above the first header.")
    names = [lines[start][1:].strip() for start in starts]
    bodies = [
        " ".join(line for line in lines[start + 1 : stop] if line[:1] not in (";", "`") or symbols.count(line))
        for start, stop in zip(starts, [*starts[1:], len(lines)])
    ]
    return [
        Passage(name, [body] if body.strip() else [], typed=True, place=f"Record {quoted(name)} at line {start + 1}")
        for name, body, start in zip(names, without_gaps(bodies, symbols, choices), starts)
    ]


def without_gaps(bodies: list[str], symbols: Names, choices: Choices) -> list[str]:
    """Typed text would drop these marks, as it does in `B-I-S`."""
    marks = [mark for mark in "-." if not any(mark in name for name in symbols.names)]
    present = [mark for mark in marks if any(mark in body for body in bodies)]
    if not present:
        return bodies
    doubt = f"The sequences have gaps, {quoted(present[0])}, as in an alignment. Remove them, or write ? for each."
    meaning = choices.ask("gaps", "Gaps of the alignment are", ALIGNMENT_GAPS, doubt=doubt)
    choices.note(f"Gaps of the alignment are {ALIGNMENT_GAPS[meaning].lower()}.")
    replacements = str.maketrans(dict.fromkeys(present, MISSING if meaning == "missing" else ""))
    return [body.translate(replacements) for body in bodies]
