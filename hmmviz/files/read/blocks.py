"""Finding the blocks of numbers in a sheet, each with the title and the header above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from hmmviz.files.read.choices import Choices
from hmmviz.files.read.labels import is_date, is_number
from hmmviz.files.read.printouts import refuse_cut_short
from hmmviz.files.read.rows import Sheet
from hmmviz.files.read.titles import SOURCE_COLUMN, STATE_LIST, SYMBOL_LIST, TARGET_COLUMN, role_of, says
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.limits import MAX_MATRIX_CELLS, MAX_MATRIX_ROWS, MAX_STATES, MAX_SYMBOLS
from hmmviz.text.document import listed

_START_IN_WORDS = re.compile(r"(?i)(start\w*|initial)( state| probabilities| distribution)?( ?[:=]| in) +[^\W\d]")
_SETTING = re.compile(r"\w+ ?[=:] \d+")


class Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return " ".join(self.filled)

    @property
    def is_remark(self) -> bool:
        """A comment, or a setting such as `N= 2`. A row's label may start with `#` too."""
        first, *rest = self.cells or [""]
        is_row = len(rest) > 1 and all(is_number(cell) for cell in rest if cell) and any(rest)
        is_comment = first.partition(" ")[0] == "#" and not is_row
        return is_comment or bool(_SETTING.fullmatch(self.text))


@dataclass
class Block:
    """`above` is the text between the last block and this one."""

    above: list[Line]
    body: list[Line]
    header: Line | None = None


@dataclass
class Found:
    """`names` holds the lists of "states" and of "symbols", where the sheet has them."""

    blocks: list[Block] = field(default_factory=list)
    names: dict[str, list[str]] = field(default_factory=dict)


def blocks_of(sheet: Sheet, choices: Choices) -> Found:
    if (sheet.rows.filled > 0).sum() > MAX_MATRIX_ROWS or len(sheet.rows) * sheet.rows.width > MAX_MATRIX_CELLS:
        raise InputError(f"The table is past the limit of {MAX_MATRIX_ROWS:,} rows, or of {MAX_MATRIX_CELLS:,} cells.")
    if sheet.rows.width > MAX_SYMBOLS + MAX_STATES:
        raise InputError(f"The table is past the limit of {MAX_SYMBOLS:,} symbols.")
    refuse_cut_short(sheet)
    lines = [Line(number, cells) for number, cells in zip(sheet.rows.lines.tolist(), sheet.rows)]
    if not any(first.cells and second.cells for first, second in pairwise(lines)):
        lines = [line for line in lines if line.filled]
    found = Found()
    for part in _side_by_side(lines):
        part = _without_name_lists(part, sheet.name, found.names)
        found.blocks += _stacked(_without_axis_names(part), sheet.delimiter == " ", choices)
    return found


def _side_by_side(lines: list[Line]) -> Iterator[list[Line]]:
    """An empty column parts two tables only if a title or row labels follow it. Otherwise it may be zeros."""
    width = max(len(line.cells) for line in lines)
    used = {column for line in lines for column, cell in enumerate(line.cells) if cell}

    numeric = (next((column for column, cell in enumerate(line.cells) if is_number(cell)), width) for line in lines)
    first_number = min(numeric)
    last_filled = [max((column for column, cell in enumerate(line.cells) if cell), default=-1) for line in lines]

    def starts_table(column: int) -> bool:
        for line, last in zip(lines, last_filled):
            first, second, *_ = [*line.cells[column : column + 2], "", ""]
            is_title = column == last < len(line.cells) - 1
            if first and not is_number(first) and (is_title or is_number(second)):
                return column + 1 in used
        return False

    after_gaps = [column for column in sorted(used) if column > first_number and column - 1 not in used]
    cuts = list(filter(starts_table, after_gaps))
    for start, stop in pairwise([0, *cuts, width]):
        yield [Line(line.number, line.cells[start:stop]) for line in lines]


def _without_name_lists(lines: list[Line], sheet_name: str, names: dict[str, list[str]]) -> list[Line]:
    """Moves lists such as `states: hot cold` into `names`."""
    lines = list(lines)
    for key, pattern in (("states", STATE_LIST), ("symbols", SYMBOL_LIST)):
        if says(pattern, sheet_name) and len(lines) == 1:
            names[key] = lines.pop().filled
        for position, line in enumerate(lines):
            first, *rest = line.filled or [""]
            below = [other.filled for other in lines[position + 1 : position + 3]]
            if not says(pattern, first):
                continue
            if first.endswith(":") and len(rest) > 1:
                names[key] = rest
                lines[position] = Line(line.number, [])
            elif not rest and below and below[0] and not any(below[1:]):
                names[key] = below[0]
                lines[position : position + 2] = [Line(line.number, [])] * 2
    return lines


def _without_axis_names(lines: list[Line]) -> list[Line]:
    """pandas puts the name of the rows on a line of its own under the header. It moves to the corner."""
    kept: list[Line] = []
    for line, following in pairwise([*lines, Line(0, [])]):
        under_header = kept and len(kept[-1].filled) > 1 and (len(kept) == 1 or not _holds_numbers(kept[-2]))
        is_alone = line.filled and line.filled == line.cells[:1]
        if under_header and is_alone and _names_rows(line.text, kept[-1], following):
            header = kept[-1]
            has_corner = len(header.cells) == len(lines[-1].cells)
            kept[-1] = Line(header.number, [line.text, *(header.cells[1:] if has_corner else header.cells)])
        else:
            kept.append(line)
    return kept


def _names_rows(label: str, header: Line, following: Line) -> bool:
    """A state with an empty row stands alone too, but then the header has it."""
    is_over_state = len(following.cells) > 1 and following.cells[0] in header.cells[1:] and label not in header.cells
    return says(SOURCE_COLUMN, label) or says(TARGET_COLUMN, label) or (is_over_state and not role_of(label))


def _holds_numbers(line: Line) -> bool:
    """True too of a row with a slip in it, which must be reported, and not taken for a title."""
    if line.is_remark:
        return False
    numbers = [cell for cell in line.filled if is_number(cell) or is_date(cell)]
    words = len(line.filled) - len(numbers)
    has_fraction = not all(cell.isdecimal() for cell in numbers)
    return bool(numbers) and words <= len(numbers) + (2 if has_fraction else 0)


def _stacked(lines: list[Line], is_spaced: bool, choices: Choices) -> list[Block]:
    blocks: list[Block] = []
    above: list[Line] = []
    is_open = False
    for line, following in pairwise([*lines, Line(0, [])]):
        if not line.filled:
            is_open = False
        elif is_open and _continues(blocks[-1], line, following):
            blocks[-1].body.append(line)
        elif _holds_numbers(line) and not _is_title(line, following, is_spaced):
            blocks.append(_begun(above, line, is_spaced))
            above = []
            is_open = True
        else:
            above.append(line)
            is_open = False
    if blocks and above:
        last = blocks[-1].body[-1]
        if len(above[0].filled) == len(last.filled) > 1 and not is_spaced:
            raise InputError(f"Line {above[0].number} has no numbers: {quoted(above[0].text)}.")
        skip_lines(above, "below", choices)
    return _rejoined(blocks, {line.number: line for line in lines if line.cells})


def skip_lines(lines: list[Line], side: str, choices: Choices) -> None:
    for line in lines:
        if _START_IN_WORDS.match(line.text):
            choices.doubt(f"Line {line.number} gives the start in words. Write it as a row of numbers, labelled Start.")
    if lines:
        choices.note(f"Skipped {listed([quoted(line.text) for line in lines], 3)}, {side} the table.")


def _is_title(line: Line, following: Line, is_spaced: bool) -> bool:
    """Such as `Table 2` where spaces part the cells, or a line that gives the size of a square table of decimals."""
    is_size = len(line.filled) <= 2 and set(line.filled) == {str(len(following.filled))} != {"1"}
    if is_size and any("." in cell or "," in cell for cell in following.cells):
        return True
    is_like_next = len(following.cells) == len(line.cells) and _holds_numbers(following)
    is_numbered = sum(map(is_number, line.cells)) == 1 and not is_number(line.cells[0])
    return is_spaced and is_numbered and not is_like_next


def _continues(block: Block, line: Line, following: Line) -> bool:
    if _holds_numbers(line):
        return True
    label = line.filled[0]
    is_labelled_like_rows = any(row.cells[line.cells.index(label) :][:1] == [row.filled[0]] for row in block.body[-1:])
    if block.header and label in block.header.cells[1:] and is_labelled_like_rows and len(line.filled) > 1:
        return not _holds_numbers(following) or len(line.cells) == len(block.body[-1].cells)
    return _is_empty_row(line, block.body[-1]) and (_holds_numbers(following) or not following.filled)


def _is_empty_row(line: Line, neighbour: Line) -> bool:
    """A label with nothing but empty cells after it, as a silent state has."""
    label = line.text
    is_name = len(label.split()) <= 2 and ":" not in label and role_of(label) not in ("transitions", "emissions")
    has_labels = not is_number(neighbour.filled[0])
    return len(line.filled) == 1 and len(line.cells) == len(neighbour.cells) > 1 and is_name and has_labels


def _begun(above: list[Line], first: Line, is_spaced: bool) -> Block:
    """The block that starts with this line of numbers. It takes its header, and any empty rows, from `above`."""
    top = len(above)
    while top > 1 and _is_empty_row(above[top - 1], first):
        top -= 1
    if top and _is_header(above[top - 1], first, is_spaced):
        return Block(above[: top - 1], [*above[top:], first], above[top - 1])
    return Block(above, [first])


def _is_header(line: Line, first: Line, is_spaced: bool) -> bool:
    """Otherwise it is a title."""
    numbers = sum(map(is_number, first.cells))
    if line.is_remark or all(map(is_number, line.filled)):
        return False
    if len(line.filled) == 1:
        column = line.cells.index(line.text)
        return len(first.filled) <= 2 and numbers == 1 and is_number("".join(first.cells[column : column + 1]))
    if first.filled[0] in line.filled:
        return True
    if is_spaced and (line.text.endswith(":") or re.search(r"(?i)\b(matrix|probabilities|table)\b", line.text)):
        return False
    return len(first.cells) - len(line.cells) in (0, 1) or len(line.filled) in (numbers, numbers + 1)


def _rejoined(blocks: list[Block], with_cells: dict[int, Line]) -> list[Block]:
    """Mends a table that has an empty line in it. A line of empty cells that makes it square is a row of zeros."""
    groups: list[list[Block]] = []
    for block in blocks:
        is_bare = not block.above and not block.header
        if groups and is_bare and len(block.body[0].cells) == len(groups[-1][-1].body[-1].cells):
            groups[-1].append(block)
        else:
            groups.append([block])
    mended = []
    for group in groups:
        body = [line for block in group for line in block.body]
        labels = [line.filled[0] for line in body]
        has_own_labels = len(set(labels)) == len(labels) and not any(map(is_number, labels))
        has_own_labels |= bool(group[0].header and set(labels) <= set(group[0].header.cells))
        width = len(body[0].cells)
        span = [with_cells[number] for number in range(body[0].number, body[-1].number + 1) if number in with_cells]
        if has_own_labels or len(body) in (width, len(group)):
            mended.append(Block(group[0].above, body, group[0].header))
        elif not group[0].header and len(span) == width:
            mended.append(Block(group[0].above, span))
        else:
            mended += group
    return mended
