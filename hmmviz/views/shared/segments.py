"""The runs of the best path, by state or by group: to jump to, and to export."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from hmmviz.algorithms.binning import Runs
from hmmviz.algorithms.viterbi import BestPath
from hmmviz.figures.base import Size
from hmmviz.files.write.bed import bed_text, is_biological
from hmmviz.model.errors import InputError
from hmmviz.model.lazy import lazy
from hmmviz.model.limits import MAX_DOWNLOAD_CELLS
from hmmviz.text.document import Grid, Inline, Span, counted
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Control, download, number, select
from hmmviz.views.core.panels import Panel, Rows, heading
from hmmviz.views.core.screen import COLUMNS
from hmmviz.views.core.settings import Cause, Choice, Whole, declare
from hmmviz.views.shared.settings import FILLED
from hmmviz.views.shared.zoom import Zoom, readable_length

HEADER = ("start", "end", "length")
ROWS_A_TABLE = 8
MOST_ROWS_A_TABLE = 15
# In pixels.
LETTER = 7.5
TABLE_PADDING = 90
ROW_HEIGHT = 27

OF = declare(Choice(key="segments.of", label="Segments of", options={"groups": "Groups", "states": "States"}))
ORDERS = {"position": "In order", "longest": "Longest first", "shortest": "Shortest first"}
ORDER = declare(Choice(key="segments.order", label="Order of segments", options=ORDERS))
PAGE = declare(
    Whole(key="segments.page", label="Page", low=1, lapses_with=(Cause.OTHER_WORK, Cause.SEQUENCES, OF, ORDER))
)


@dataclass(frozen=True, eq=False)
class _Segments:
    best: BestPath
    by_group: bool

    @lazy
    def runs(self) -> Runs:
        return self.best.runs(self.by_group)

    @property
    def names(self) -> tuple[str, ...]:
        model = self.best.trellis.model
        return model.grouping.names if self.by_group else model.states

    @property
    def kind(self) -> str:
        return "group" if self.by_group else "state"

    def label(self, value: int) -> Span:
        """A group has the colour of its first state."""
        groups = self.best.trellis.model.grouping.of_state
        return Span(self.names[value], "strong", state=int(np.argmax(groups == value)) if self.by_group else value)

    def rows(self, labels: Sequence[str]) -> Rows:
        yield *HEADER, self.kind, *(("from", "to") if labels else ())
        for value, start, stop in self.runs.each():
            when = (labels[start], labels[stop - 1]) if labels else ()
            yield start + 1, stop, stop - start, self.names[value], *when

    def bed(self, sequence: str) -> str:
        if len(self.runs.values) * (len(HEADER) + 1) > MAX_DOWNLOAD_CELLS:
            raise InputError(f"The segments are past the limit of {MAX_DOWNLOAD_CELLS:,} cells in a download.")
        return bed_text(sequence, self.runs, self.names)


def _ordered(segments: _Segments, order: str) -> Runs:
    runs = segments.runs
    if order == "position":
        return runs
    return runs.only(np.argsort(-runs.lengths if order == "longest" else runs.lengths, kind="stable"))


def segments_panel(
    context: Context, best: BestPath, zoom: Zoom, span: int = COLUMNS, size: Size | None = None
) -> Panel:
    """With a `size`, its tables fill that."""
    model = context.hmm
    segments = context.memory.result(_Segments, best, bool(model.groups) and context[OF] == "groups")
    runs = context.memory.result(_ordered, segments, context[ORDER])
    count = len(runs.values)
    width, height = size or (context.screen.panel_width(span), 0)
    rows = min(max(height // ROW_HEIGHT - 1, ROWS_A_TABLE), MOST_ROWS_A_TABLE)
    page_length = rows * max(width // _table_width(segments, zoom), 1)
    page = PAGE.narrowed(high=math.ceil(count / page_length))
    first = (context[page] - 1) * page_length
    starts = range(first, min(first + page_length, count), rows)

    def jump(segment: list[int]) -> Change:
        """With some of what lies on either side. If the list fills the window, the tracks come back."""
        start, end = segment
        length = max(3 * (end - start + 1) // 2 + 2, readable_length(context))
        return Change({**zoom.about((start + end + 1) // 2, length).settings, FILLED: None})

    controls: list[Control] = [select(context, OF)] if model.groups else []
    if count > ROWS_A_TABLE:
        controls.append(select(context, ORDER))
    if page.high > 1:
        controls.append(number(context, page, width=64))
    if model.has_symbols and is_biological(model.symbols):
        controls.append(download("BED", "segments.bed", lambda: segments.bed(context.work.record.name)))
    pages = f", page {context[page]:,} of {page.high:,}" if page.high > 1 else ""
    return Panel(
        key="segments",
        title=heading("Segments", f"{counted(count, 'run')} of the best path{pages}; click one to go there"),
        span=span,
        at_size=partial(segments_panel, context, best, zoom, span),
        controls=controls,
        blocks=[_grid(segments, runs.only(slice(start, start + rows)), zoom) for start in starts],
        table=lambda: segments.rows(zoom.labels),
        on_click=jump,
    )


def _table_width(segments: _Segments, zoom: Zoom) -> int:
    last = zoom.whole[-1]
    widest = (zoom.label(last), zoom.label(last), f"{last:,}", max(segments.names, key=len))
    letters = sum(max(len(text), len(title)) for text, title in zip(widest, (*HEADER, segments.kind)))
    return round(LETTER * letters) + TABLE_PADDING


def _grid(segments: _Segments, runs: Runs, zoom: Zoom) -> Grid:
    rows: list[list[Inline]] = []
    actions = []
    for value, start, stop in runs.each():
        rows.append([zoom.label(start + 1), zoom.label(stop), f"{stop - start:,}", segments.label(value)])
        actions.append([[start + 1, stop]] * len(rows[-1]))
    return Grid([name.capitalize() for name in (*HEADER, segments.kind)], rows, actions)
