"""Tables as R, pandas, MATLAB and Markdown print them, rewritten as plain lines. Every line keeps its number."""

import re
from itertools import groupby, pairwise

from hmmviz.files.read.rows import Sheet
from hmmviz.model.errors import InputError

MOST_ALIGNED_LINES = 2000

_PREFIX = re.compile(r"(##|#>)( |$)")
_FENCE = re.compile(r"\s*```\w*\s*")
_RULE = re.compile(r"[\s|:-]*-[\s|:-]*")
_VECTOR_INDEX = re.compile(r"\s*\[(\d{1,9})\] ")
_COLUMN_INDEXES = re.compile(r"(\s*\[,\d+\])+\s*")
_ROW_INDEX = re.compile(r"^\s*\[\d+,\]")
_FOOTER = re.compile(
    r"(\d+ )?Levels: .*|((Name|Freq|Length): .*)?dtype: \w+|Categories \(\d+, \w+\): .*|\[\d+ rows x \d+ columns\]"
)
# The types under a tibble's header, and the rule under that of a MATLAB table.
_UNDER_HEADER = re.compile(r"( +<(dbl|int|chr|fct|lgl|ord|date)>)+ *|( +_{2,})+ *")
_OMISSION = re.compile(r" ?\[ ?reached (getOption|'max').*|# .{0,8}[\d,]+ more (rows?|variables?)\b.*")
_SEASONS = re.compile(r" +(Jan +Feb +Mar +Apr +May +Jun +Jul +Aug +Sep +Oct +Nov +Dec|Qtr1 +Qtr2 +Qtr3 +Qtr4) *")
_YEAR_ROW = re.compile(r"\d{4} (.*)")
_MATLAB_COLUMNS = re.compile(r" *Columns? (\d+)( (through|and) \d+)?:? *")
_PROMPT = re.compile(r"(>>>|>>|In \[\d+\]:|Out\[\d+\]:)( |$)")
_R_PROMPT = re.compile(r">( |$)")
_R_OUTPUT = re.compile(r"^> .*(<-|\w\()|^(?!>).*(\[,?\d+,?\]|\d\.\d)", re.MULTILINE)
_SPELLED_OUT = re.compile(r"(=|<-)\s*(\[|\{|(c|matrix|[\w.]*array)\()")
_MATLAB_NAME = re.compile(r"(\w+) =")
_R_HEADING = re.compile(r"\[\[\d+\]\]|Time Series:|(Start|End|Frequency) = .*")
_DOTS = {"..", "..."}
_ITEM = re.compile(r'"[^"]*"|\S+')
_NUMBER = re.compile(r"[\d.][\d.,/]*(e[-+]?\d+)?%?")


def unwrapped(lines: list[str]) -> list[str]:
    """Without code fences, prompts, knitr's `##`, R's indexes and footers, and the frame of a Markdown table."""
    head = [line for line in lines[:200] if line.strip()]
    if any(map(_FENCE.fullmatch, head)):
        lines = ["" if _FENCE.fullmatch(line) else line for line in lines]
        head = [line for line in lines[:200] if line.strip()]
    if head and all(map(_PREFIX.match, head)):
        lines = [line[3:] if _PREFIX.match(line) else line for line in lines]
        head = [line[3:] for line in head]
    if any(map(_PROMPT.match, head)) or is_r_session("\n".join(head)):
        lines = list(map(_without_prompt, lines))
    if any(map(_MATLAB_COLUMNS.fullmatch, head)) and any(map(_MATLAB_NAME.fullmatch, head)):
        lines = _with_matlab_columns_joined(lines)
        head = [line for line in lines[:200] if line.strip()]
    if any(_MATLAB_NAME.fullmatch(line) and _NUMBER.match(below.lstrip(" -")) for line, below in pairwise(head)):
        lines = _with_matlab_titles(lines)
    if any("|" in line and _RULE.fullmatch(line) for line in head[:10]):
        return ["" if _RULE.fullmatch(line) else line.strip().removeprefix("|").removesuffix("|") for line in lines]
    if any(map(_OMISSION.fullmatch, lines[-5:])):
        raise InputError("The printout leaves out values at its end. Save the whole of it as CSV.")
    lines = [*lines[:-3], *("" if _FOOTER.fullmatch(line.strip()) else line for line in lines[-3:])]
    if any(map(_UNDER_HEADER.fullmatch, head[:10])):
        lines = _with_header_lowered(lines)
    if any(map(_SEASONS.fullmatch, head[:3])):
        lines = _with_seasons_joined(lines)
    if any(_COLUMN_INDEXES.fullmatch(line) or _ROW_INDEX.match(line) for line in head):
        lines = _without_matrix_indexes(lines)
    if any(_VECTOR_INDEX.match(line) for line in head):
        lines = _with_vectors_joined(lines)
    return lines


def refuse_cut_short(sheet: Sheet) -> None:
    """NumPy and pandas print the ends of a long array, with dots between them."""
    if sheet.is_worksheet or sheet.delimiter.strip(" ") or (sheet.text and ".." not in sheet.text):
        return
    if not _DOTS.isdisjoint(sheet.rows.cells):
        raise InputError("The printout leaves out values, where it has “...”. Save the whole of it as CSV.")


def is_r_session(text: str) -> bool:
    """R's prompt is the mark that starts a FASTA header too."""
    marked = [line for line in text.split("\n") if line.startswith(">")]
    return bool(re.match(r"> [^\W\d]", text) and all(map(_R_PROMPT.match, marked)) and _R_OUTPUT.search(text))


def _without_prompt(line: str) -> str:
    """A command that spells out no values becomes a comment, and so the title of what it printed."""
    prompt = _PROMPT.match(line) or _R_PROMPT.match(line)
    if not prompt:
        return re.sub(r"^(\.\.\.|\+) ", "", line)
    command = line[prompt.end() :].strip()
    is_kept = not command or prompt[0].startswith("Out") or _SPELLED_OUT.search(command)
    return command if is_kept else f"# {command}"


def _with_matlab_titles(lines: list[str]) -> list[str]:
    for number, line in enumerate(lines, 1):
        if line.endswith(" *"):
            raise InputError(f"Line {number}: MATLAB has scaled this matrix. Print it with mat2str.")
    return [f"# {line[:-2]}" if _MATLAB_NAME.fullmatch(line) else line for line in lines]


def _with_matlab_columns_joined(lines: list[str]) -> list[str]:
    """MATLAB prints a wide matrix in parts, each under a line such as `Columns 1 through 8`."""
    pieces = [[line] for line in lines]
    first_part: list[int] = []
    is_first = True
    row = 0
    for position, line in enumerate(lines):
        if heading := _MATLAB_COLUMNS.fullmatch(line):
            is_first = heading[1] == "1"
            first_part = [] if is_first else first_part
            row = 0
            pieces[position] = []
        elif not _NUMBER.match(line.lstrip(" -")) and "NaN" not in line:
            is_first = is_first or bool(line.strip())
        elif is_first:
            first_part.append(position)
        elif row < len(first_part):
            pieces[first_part[row]].append(pieces[position].pop())
            row += 1
    return [" ".join(parts) for parts in pieces]


def _with_header_lowered(lines: list[str]) -> list[str]:
    """The header takes the place of the types or the rule under it."""
    lines = list(lines)
    for position, line in enumerate(lines[1:], 1):
        if _UNDER_HEADER.fullmatch(line):
            lines[position - 1 : position + 1] = ["", lines[position - 1]]
    return lines


def _with_seasons_joined(lines: list[str]) -> list[str]:
    """R prints a monthly or quarterly series with a year to a line."""
    top = next(position for position, line in enumerate(lines) if _SEASONS.fullmatch(line))
    below = [line for line in lines[top + 1 :] if line.strip()]
    years = [year[1] for year in map(_YEAR_ROW.fullmatch, below) if year]
    return [*lines[:top], " ".join(years)] if 0 < len(years) == len(below) else lines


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
        elif _R_HEADING.fullmatch(line.strip()):
            items[position] = [f"# {line}"]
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
    # pandas puts the name of the rows on a line of its own, under the header.
    has_axis = run[0] > 1 and len(lines[run[0] - 1].split()) == 1 and len(edges) > 1
    top = run[0] - (2 if has_axis else 1)
    header = lines[top].rstrip()
    starts = [_trailing_numbers(lines[position])[0][0] for position in run]
    labels = [lines[position][:start].rstrip() for position, start in zip(run, starts)]
    first_word = header.split(" ")[0]
    cuts = [max(map(len, [*labels, first_word])), *edges]
    corner = header[: cuts[0]].split()
    word_ends = {word.end() for word in re.finditer(r"\S+", header)}
    is_aligned = len(header) == edges[-1] and word_ends.issuperset(edges) and header[cuts[0] : cuts[0] + 1] == " "
    has_row_numbers = any(label.strip()[:1].isdigit() for label in labels)
    if not is_aligned or not all(labels) or len(corner) > 1 or has_row_numbers:
        return
    names = [header[start:end] for start, end in zip([0, *cuts], cuts)]
    lines[top] = " ".join(f'"{name.strip()}"' for name in names)
    for position, label in zip(run, labels):
        lines[position] = f'"{label.strip()}"{lines[position][len(label) :]}'
