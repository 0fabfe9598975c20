"""Matching a table's labels with names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from hmmviz.model.errors import InputError
from hmmviz.model.probability import parse_number

GAPS = frozenset(["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "np.nan", "NULL", "null", "None"])

# Nearly every number is one of these, and needs no parsing to tell.
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?(e[-+][0-9]{1,2})?")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_MONTH = r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE = re.compile(rf"\d+([-/.])\d\d?\1\d+([ T]\d.*)?|\d\d?[-.] ?{_MONTH}|{_MONTH}-\d\d", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |row |column |col )?(totals?|sums?|all|σ|∑|gesamt|summe):?", re.IGNORECASE)
_NUMBERINGS = (("", 0), ("", 1), ("V", 1), ("X", 1), ("X", 0), ("Var", 1))


def is_number(cell: str) -> bool:
    if PLAIN_NUMBER.fullmatch(cell):
        return True
    try:
        parse_number(cell)
    except InputError:
        return False
    return not cell.endswith(",")


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label))


def counts_up(cells: Sequence[str]) -> bool:
    """Whether these are whole numbers, each one more than the last."""
    first = plain_label(cells[0]) if cells else ""
    if not first.isdecimal() or len(first) > 9:
        return False
    return all(plain_label(cell) == str(number) for number, cell in enumerate(cells, int(first)))


def are_years(cells: Sequence[str]) -> bool:
    """Whether these are years, in order or newest first."""
    is_ordered = sorted(cells) in (list(cells), list(cells[::-1]))
    return len(set(cells)) > 1 and all(map(_YEAR.fullmatch, cells)) and is_ordered


def plain_label(label: str) -> str:
    """pandas writes the label 1 as 1.0 when its column has a gap."""
    whole = _WHOLE_NUMBER.fullmatch(label)
    return whole[1] if whole else label


def _loose(name: str) -> str:
    """Without letter case, and as R would rewrite it for a column's name."""
    folded = unicodedata.normalize("NFKC", plain_label(name)).casefold()
    return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", folded)) if re.search(r"\w", folded) else folded


def positions(names: Sequence[str], labels: Sequence[str]) -> list[int | None]:
    """Where each name stands among the labels. A loose match counts only where no other is possible."""
    exact = {label: position for position, label in enumerate(labels)}
    taken = set(names)
    free = [(_loose(label), position) for position, label in enumerate(labels) if label not in taken]
    similar = dict(free)
    offers = Counter(key for key, _ in free)
    wishes = Counter(_loose(name) for name in names if name not in exact)

    def position_of(name: str) -> int | None:
        if name in exact:
            return exact[name]
        key = _loose(name)
        return similar[key] if offers[key] == wishes[key] == 1 else None

    return list(map(position_of, names))


def all_among(names: Sequence[str], labels: Sequence[str]) -> bool:
    return None not in positions(names, labels)


def is_numbering(labels: Sequence[str]) -> bool:
    """Whether these are the labels that pandas, R and MATLAB give a table that has none."""
    return any(
        all(label == f"{stem}{number}" for number, label in enumerate(labels, first)) for stem, first in _NUMBERINGS
    )
