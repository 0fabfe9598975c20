"""Tables as R, pandas, MATLAB and Markdown print them, rewritten as plain lines. Every line keeps its number."""

import re
from itertools import groupby

from hmmviz.model.errors import InputError

MOST_ALIGNED_LINES = 2000

_PREFIX = re.compile(r"(##|#>)( |$)")
_FENCE = re.compile(r"\s*```\w*\s*")
_RULE = re.compile(r"[\s|:-]*-[\s|:-]*")
_VECTOR_INDEX = re.compile(r"\s*\[(\d{1,9})\] ")
_COLUMN_INDEXES = re.compile(r"(\s*\[,\d+\])+\s*")
_ROW_INDEX = re.compile(r"^\s*\[\d+,\]")
_FOOTER = re.compile(r"(\d+ )?Levels: .*|(Name: .*)?(Length: \d+, )?dtype: \w+")
_ITEM = re.compile(r'"[^"]*"|\S+')
_NUMBER = re.compile(r"[\d.][\d.,/]*(e[-+]?\d+)?%?")


def unwrapped(lines: list[str]) -> list[str]:
    """Without code fences, knitr's `##`, R's indexes and footers, and the frame of a Markdown table."""
    head = [line for line in lines[:200] if line.strip()]
    if any(map(_FENCE.fullmatch, head)):
        lines = ["" if _FENCE.fullmatch(line) else line for line in lines]
        head = [line for line in lines[:200] if line.strip()]
    if head and all(map(_PREFIX.match, head)):
        lines = [line[3:] if _PREFIX.match(line) else line for line in lines]
        head = [line[3:] for line in head]
    if any("|" in line and _RULE.fullmatch(line) for line in head[:10]):
        return ["" if _RULE.fullmatch(line) else line.strip().removeprefix("|").removesuffix("|") for line in lines]
    if _FOOTER.fullmatch(lines[-1].strip()):
        lines = [*lines[:-1], ""]
    if any(_COLUMN_INDEXES.fullmatch(line) or _ROW_INDEX.match(line) for line in head):
        lines = _without_matrix_indexes(lines)
    if any(_VECTOR_INDEX.match(line) for line in head):
        lines = _with_vectors_joined(lines)
    return lines


def _without_matrix_indexes(lines: list[str]) -> list[str]:
    plain = []
    for number, line in enumerate(lines, 1):
        if not _COLUMN_INDEXES.fullmatch(line):
            plain.append(_ROW_INDEX.sub(lambda index: " " * len(index[0]), line))
        elif line.split()[0] == "[,1]":
            plain.append("")
        else:
            raise InputError(f"Line {number}: R has wrapped this matrix. Print it again after options(width = 1000).")
    return plain


def _with_vectors_joined(lines: list[str]) -> list[str]:
    """R starts each line of a vector with the index of its first item."""
    items: list[list[str]] = [[line] for line in lines]
    vector: list[str] = []
    for position, line in enumerate(lines):
        index = _VECTOR_INDEX.match(line)
        if _FOOTER.fullmatch(line.strip()):
            items[position] = []
        if not index:
            continue
        items[position] = []
        if index[1] == "1":
            vector = items[position]
        elif int(index[1]) != len(vector) + 1:
            raise InputError(f"Line {position + 1} starts at item {index[1]}, but {len(vector)} items come before it.")
        vector += _ITEM.findall(line, index.end())
    return [" ".join(parts) for parts in items]


def with_labels_quoted(lines: list[str]) -> list[str]:
    """Where columns are aligned on the right, their edges tell which words of a header or a row make one label."""
    if len(lines) > MOST_ALIGNED_LINES:
        return lines
    lines = list(lines)
    edges_of = [tuple(end for _, end in _trailing_numbers(line)) for line in lines]
    for edges, group in groupby(range(len(lines)), key=edges_of.__getitem__):
        run = list(group)
        if edges and run[0] and '"' not in "".join(lines[run[0] - 1 : run[-1] + 1]):
            _quote_labels(lines, run, edges)
    return lines


def _trailing_numbers(line: str) -> list[tuple[int, int]]:
    """Where the numbers at the end of a line start and end. One before two spaces and after one ends a label."""
    spans: list[tuple[int, int]] = []
    for word in reversed(list(re.finditer(r"\S+", line[:5000]))):
        ends_label = re.fullmatch(r"[^\W\d]+ ", line[: word.start()]) and line[word.end() :].startswith("  ")
        if ends_label or not _NUMBER.fullmatch(word[0]):
            break
        spans.append(word.span())
    return spans[::-1]


def _quote_labels(lines: list[str], run: list[int], edges: tuple[int, ...]) -> None:
    header = lines[run[0] - 1].rstrip()
    starts = [_trailing_numbers(lines[position])[0][0] for position in run]
    labels = [lines[position][:start].rstrip() for position, start in zip(run, starts)]
    cuts = [max(map(len, labels)), *edges]
    corner = header[: cuts[0]].split()
    word_ends = {word.end() for word in re.finditer(r"\S+", header)}
    is_aligned = len(header) == edges[-1] and word_ends.issuperset(edges) and header[cuts[0] : cuts[0] + 1] == " "
    has_row_numbers = any(label.strip()[:1].isdigit() for label in labels)
    if not is_aligned or not all(labels) or len(corner) > 1 or has_row_numbers:
        return
    names = [header[start:end] for start, end in zip([0, *cuts], cuts)]
    lines[run[0] - 1] = " ".join(f'"{name.strip()}"' for name in names)
    for position, label in zip(run, labels):
        lines[position] = f'"{label.strip()}"{lines[position][len(label) :]}'
