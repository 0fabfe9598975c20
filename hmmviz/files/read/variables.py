"""Each variable that code spells out, as a sheet of cells."""

import re
from collections.abc import Iterator

from hmmviz.files.read.labels import is_number
from hmmviz.files.read.literals import Group, Statement, Value, statements
from hmmviz.files.read.rows import Rows, Sheet
from hmmviz.files.read.titles import role_of
from hmmviz.model.errors import InputError, quoted

Cells = list[list[str]]

LONGEST_CHANGE = 300

_ASSIGNMENT = re.compile(r"^ *[^\W\d][\w.$]* *(=|<-)\s*([\w.]+\(|[\[({])", re.MULTILINE)
_BARE = re.compile(r"([\w.]*(array|matrix|tensor|rbind|cbind)\(|c\(|[\[{]).*[\])}];?", re.DOTALL)
_PRINTED_TITLE = re.compile(r"^(?:# )?([^\W\d][\w ]{0,60}):?(?=\s{0,9}(array\()?\[[\[ \d.])", re.MULTILINE)
_MATLAB_ROWS = re.compile(r"[\d\s.,;/e-]+")
_NUMBER_PAIR = re.compile(r"\d +[\d.]|\.\d+, *[\d.]")
_CHANGE = re.compile(
    r"(?<![\w.])([\w.]+)(?:[\[(][^][()]*[\])])+ *(?:[-+*/]?=(?!=)|<-)|(?:fill_diagonal|copyto|shuffle)\( *([\w.]+)"
)
_GENERATORS = ("rep", "repmat", "full", "ones", "eye", "identity", "diag", "tile", "rand", "dirichlet")
# The order of the arguments in R's package HMM.
_INIT_HMM = ("States", "Symbols", "startProbs", "transProbs", "emissionProbs")
_CONTAINERS = ("", "c", "list", "tuple", "dict", "factor", "rbind")
_WRAPPERS = ("array", "asarray", "matrix", "mat", "tensor", "DataFrame", "Series", "Matrix")
_SCALARS = ("float64", "float32", "int64", "int32", "str_")
_FRACTIONS = ("Fraction", "Rational")
_NAMING_CALLS = {"rownames": "index", "row.names": "index", "colnames": "columns", "dimnames": "dimnames"}
_LABEL_KEYWORDS = ("dimnames", "index", "columns")
_KNOWN_KEYWORDS = ("data", "dtype", "nrow", "ncol", "byrow", *_LABEL_KEYWORDS)


def as_code(text: str) -> str | None:
    """The text if it is code. Titles of printed arrays become their names, and MATLAB's rows get their brackets."""
    head = text[:20_000].strip()
    if _ASSIGNMENT.search(head) or _BARE.fullmatch(head[:40] + text.rstrip()[-2:]):
        return text
    if text.rstrip().endswith(("]", "])")) and _PRINTED_TITLE.search(head):
        return _PRINTED_TITLE.sub(r'"\1" =', text)
    if ";" in head and _MATLAB_ROWS.fullmatch(head) and _NUMBER_PAIR.search(head):
        return f"[{text}]"
    return None


def code_sheets(code: str) -> tuple[list[Sheet], list[str]]:
    """A sheet for each variable, one for all values without a name, and a note on the lines that were skipped."""
    variables: dict[str, Group] = {}
    sheets: dict[str, list[tuple[int, list[str]]]] = {}
    skipped = []
    for statement in statements(code):
        if statement.targets:
            statement = _with_names_given(statement, variables)
            sheets.pop(statement.name, None)
        elif statement.first_word in variables or statement.first_word.rpartition(".")[0] in variables:
            if statement.name or statement.value is None:
                raise _may_change(statement.first_word, statement.line)
            continue
        try:
            found = list(_named_cells(statement.name, statement.value, variables))
        except InputError as error:
            raise InputError(f"Line {statement.line}: {error}") from None
        for name, cells in found:
            rows = sheets.setdefault(name, [])
            rows += [(statement.line, row) for row in ([[], *cells] if rows and len(cells) > 1 else cells)]
        if statement.name and statement.value and found:
            variables[statement.name] = statement.value
        if not found:
            skipped.append(statement.line)
    if not sheets:
        raise InputError("This seems to be code, but it spells out no table or list. Print the values, and open those.")
    _refuse_changes(code, variables)
    notes = [f"Skipped code that spells out no table, from line {skipped[0]}."] if skipped else []
    return [Sheet(Rows.of(rows), name) for name, rows in sheets.items()], notes


def _may_change(name: str, line: int) -> InputError:
    return InputError(f"Line {line} may change {quoted(name)}, and code is never run. Print the result, and open that.")


def _refuse_changes(code: str, variables: dict[str, Group]) -> None:
    """Those that do not start a statement with a variable's name alone."""
    for number, line in enumerate(code.split("\n"), 1):
        for change in _CHANGE.finditer(re.split(r"[#%]", line[:LONGEST_CHANGE])[0]):
            if (name := change[1] or change[2]) in variables:
                raise _may_change(name, number)


def _with_names_given(statement: Statement, variables: dict[str, Group]) -> Statement:
    """R's `rownames(P) <- …` as a new assignment of P. Any other change to a variable is refused."""
    name = ""
    for target in statement.targets:
        known = [item for item in target.items if isinstance(item, str) and item in variables]
        if not known or not target.function or not statement.value:
            continue
        name = known[0]
        if target.function not in _NAMING_CALLS or variables[name].function != "matrix":
            raise _may_change(name, statement.line)
        variables[name].named[_NAMING_CALLS[target.function]] = statement.value
    return Statement(statement.line, name, name, variables.get(name))


def _named_cells(name: str, value: Value | None, variables: dict[str, Group]) -> Iterator[tuple[str, Cells]]:
    if not isinstance(value, Group):
        return
    if _function(value) in (*_CONTAINERS, *_WRAPPERS, "cbind") and not _holds_tables(value):
        if value.rows or value.named:
            yield name, _cells(value, variables)
        return
    if _function(value) in _GENERATORS and role_of(name):
        raise InputError(f"The values of {quoted(name)} are not spelled out, and code is never run.")
    # A model's constructor, or a dict of its tables.
    named = value.named
    if _function(value) == "initHMM":
        named = dict(zip([key for key in _INIT_HMM if key not in named], value.items)) | named
    elif any(map(_is_list, value.items)) and any(role_of(key) and _is_list(part) for key, part in named.items()):
        raise InputError(f"Name every argument of {quoted(value.function)}.")
    for key, part in named.items():
        yield from _named_cells(key, part, variables)


def _function(group: Group) -> str:
    return group.function.rpartition(".")[2]


def _holds_tables(group: Group) -> bool:
    parts = [part for part in group.named.values() if isinstance(part, Group)]
    inner = [item for part in parts for item in (*part.items, *part.named.values())]
    return _function(group) in _CONTAINERS and any(_is_list(item) or not is_number(_scalar(item)) for item in inner)


def _is_list(value: Value) -> bool:
    return isinstance(value, Group) and _function(value) not in (*_SCALARS, *_FRACTIONS)


def _cells(group: Group, variables: dict[str, Group]) -> Cells:
    function = _function(group)
    if function in _WRAPPERS:
        return _wrapped_cells(group, variables)
    if function == "cbind":
        return _transposed(_cells(Group("rbind", group.rows, group.named), variables))
    if function not in _CONTAINERS:
        raise InputError(f"The values of {quoted(group.function)} are not spelled out, and code is never run.")
    if group.named and group.rows:
        raise InputError("Some items have names and some have none.")
    if any(map(_is_list, group.named.values())):
        return _labelled_rows(group.named)
    if len(group.named) > 2 and list(group.named.values()) == list(map(str, range(len(group.named)))):
        return [list(group.named)]  # Names with their positions.
    if group.named:
        return [["", *group.named], ["", *map(_scalar, group.named.values())]]
    if group.rows and all(map(_is_list, group.items)):
        return [row for item in group.items if isinstance(item, Group) for row in _cells(item, variables)]
    return [[_scalar(item) for item in row] for row in group.rows]


def _scalar(value: Value) -> str:
    if isinstance(value, str):
        return value.strip()
    if _function(value) in _FRACTIONS:
        return "/".join(map(_scalar, value.items))
    if _is_list(value) or len(value.items) != 1:
        raise InputError(f"{quoted(value.function or 'A list')} stands where one value should. Code is never run.")
    return _scalar(value.items[0])


def _flat(value: Value, variables: dict[str, Group]) -> list[str]:
    group = variables.get(value, value) if isinstance(value, str) else value
    if isinstance(group, str) or _function(group) not in (*_CONTAINERS, *_WRAPPERS):
        raise InputError(f"{quoted(getattr(group, 'function', group))} is not spelled out, and code is never run.")
    if len(group.items) == 1 and isinstance(name := group.items[0], str) and name in variables:
        group = variables[name]
    return [cell for row in _cells(group, {}) for cell in row]


def _labelled_rows(rows: dict[str, Value]) -> Cells:
    groups = {name: row if isinstance(row, Group) else Group(rows=[[row]]) for name, row in rows.items()}
    columns = list(dict.fromkeys(key for row in groups.values() for key in row.named))
    if not columns:
        return [[name, *_flat(row, {})] for name, row in groups.items()]
    if any(row.rows for row in groups.values()):
        raise InputError("Some rows have names for their items and some have none.")
    body = [[name, *(_scalar(row.named.get(key, "0")) for key in columns)] for name, row in groups.items()]
    return [["", *columns], *body]


def _transposed(cells: Cells) -> Cells:
    if len({len(row) for row in cells}) > 1:
        raise InputError("The columns differ in length.")
    return [list(column) for column in zip(*cells)]


def _wrapped_cells(call: Group, variables: dict[str, Group]) -> Cells:
    """`np.array(…)`, `pd.DataFrame(…)` or R's `matrix(…)`."""
    if unknown := [key for key in call.named if key not in _KNOWN_KEYWORDS]:
        raise InputError(f"The argument {quoted(unknown[0])} is not read. Print the result, and open that.")
    arguments = [call.named["data"], *call.items] if "data" in call.named else call.items
    content = arguments[0] if arguments else ""
    if isinstance(content, str):
        content = variables.get(content, content)
    if isinstance(content, str) or _function(content) not in _CONTAINERS:
        raise InputError(f"The values of {quoted(call.function)} are not spelled out, and code is never run.")
    cells = _cells(content, {})
    if content.function == "c":
        cells = _shaped(cells[-1], {**dict(zip(("nrow", "ncol", "byrow"), arguments[1:])), **call.named})
    elif len(arguments) > 1 and _function(call) in ("DataFrame", "Series"):
        raise InputError(f"Name the arguments of {quoted(call.function)}: index= and columns=.")
    elif content.named and _function(call) == "DataFrame":
        cells = _transposed(cells)

    labels = [call.named.get("index"), call.named.get("columns")]
    if isinstance(dimnames := call.named.get("dimnames"), Group):
        labels = [*dimnames.items, *dimnames.named.values(), None, None]
    rows, columns = (None if names in (None, "NULL") else _flat(names or "", variables) for names in labels[:2])
    if _function(call) == "Series":
        rows, columns = None, rows
    parts = [part for part in content.named.values() if isinstance(part, Group)]
    if rows and parts and _function(call) == "DataFrame" and not any(part.named for part in parts):
        rows = ["", *rows]  # The dict's keys are the first row.
    if rows and len(rows) != len(cells):
        raise InputError(f"There are {len(rows)} row names for {len(cells)} rows.")
    if rows:
        cells = [[name, *row] for name, row in zip(rows, cells)]
    if columns:
        cells = [["", *columns] if rows else columns, *cells]
    return cells


def _shaped(values: list[str], arguments: dict[str, Value]) -> Cells:
    """R fills a matrix column by column, unless it is told otherwise."""
    given = {key: _scalar(arguments[key]) for key in ("nrow", "ncol") if key in arguments}
    if not all(re.fullmatch(r"[1-9]\d{0,5}", size) for size in given.values()):
        raise InputError("Give nrow and ncol as numbers, since code is never run.")
    height = int(given.get("nrow", len(values) // int(given.get("ncol", 1)))) or 1
    width = int(given.get("ncol", len(values) // height))
    if height * width != len(values):
        raise InputError(f"{len(values)} values do not fill a matrix of {height} × {width}.")
    by_row = _scalar(arguments.get("byrow", "FALSE"))
    if by_row not in ("TRUE", "T", "FALSE", "F"):
        raise InputError("Give byrow as TRUE or FALSE, since code is never run.")
    if by_row.startswith("T"):
        return [values[row * width : (row + 1) * width] for row in range(height)]
    return [values[row::height] for row in range(height)]
