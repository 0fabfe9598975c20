"""A panel's numbers as a CSV file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from hmmviz.files.write.csv import csv_text
from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_DOWNLOAD_CELLS
from hmmviz.text.document import Block, Grid, plain_text
from hmmviz.text.numbers import in_ascii
from hmmviz.views.core.actions import Download
from hmmviz.views.core.panels import Panel

_SHOWN_NUMBER = re.compile(r"−?[\d.]+(×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")


def has_table(panel: Panel) -> bool:
    return panel.table is not None or any(isinstance(block, Grid) for block in panel.blocks)


def table_download(panel: Panel) -> Download | None:
    if not has_table(panel):
        return None
    rows = iter(panel.table() if panel.table else shown_rows(panel.blocks))
    header = next(rows)
    text = csv_text(chain([header], islice(rows, MAX_DOWNLOAD_CELLS // len(header))))
    if next(rows, None) is not None:
        raise InputError(f"The table is past the limit of {MAX_DOWNLOAD_CELLS:,} cells in a download. Use the library.")
    return Download(f"{panel.key}.csv", text)


def shown_rows(blocks: Iterable[Block]) -> Iterator[Sequence[object]]:
    for grid in blocks:
        if isinstance(grid, Grid):
            yield from ([_as_data(plain_text([cell])) for cell in row] for row in (grid.header, *grid.rows))


def _as_data(text: str) -> str:
    """A number as we show it, in the form that a spreadsheet reads."""
    return in_ascii(text) if _SHOWN_NUMBER.fullmatch(text) else text
