"""What the Markov chain page's tabs share."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.cost import suits_exact_long_run
from hmmviz.algorithms.long_run import LongRun, long_run
from hmmviz.figures.matrix import matrix_heatmap
from hmmviz.model.models import Model, as_chain
from hmmviz.text.document import Block, Grid, Inline, Span, plain_text
from hmmviz.text.numbers import show
from hmmviz.views.core.context import Context
from hmmviz.views.core.panels import Panel, columns_table

FROM_TO = "from ↓ to →"
LARGEST_TERM = 999
MOST_COLUMNS_AS_NUMBERS = 20
HEATMAP_HEIGHT = 380


def hidden_chain(context: Context) -> Model | None:
    """What to draw in place of the model: an HMM without its emissions."""
    return as_chain(context.model) if context.is_hidden else None


def long_run_of(context: Context) -> LongRun:
    chain = as_chain(context.model)
    return context.memory.result(long_run, chain, suits_exact_long_run(chain))


def table_panel(
    key: str,
    title: Sequence[Inline],
    *,
    span: int,
    corner: str,
    rows: Sequence[Inline],
    columns: Sequence[Inline],
    values: np.ndarray,
    notes: Sequence[Block] = (),
) -> Panel:
    """As numbers or, if the table is too wide for that, as a heatmap."""
    if len(columns) <= MOST_COLUMNS_AS_NUMBERS:
        return Panel(key=key, title=title, span=span, blocks=[_number_grid(corner, rows, columns, values), *notes])
    row_names = [plain_text([row]) for row in rows]
    column_names = [plain_text([column]) for column in columns]
    return Panel(
        key=key,
        title=[*title, Span(f" {corner}; point at a cell for its value, or download them all", "muted")],
        span=span,
        figure=lambda size: matrix_heatmap(row_names, column_names, values.astype(float), size),
        height=HEATMAP_HEIGHT,
        blocks=notes,
        table=columns_table((corner, *column_names), row_names, values),
    )


def _number_grid(corner: str, rows: Sequence[Inline], columns: Sequence[Inline], values: np.ndarray) -> Grid:
    return Grid([corner, *columns], [[name, *map(_text, row)] for name, row in zip(rows, values.tolist())])


def _text(value: Fraction | float) -> str:
    """A short fraction stands beside its decimal."""
    is_short = isinstance(value, Fraction) and 1 < value.denominator <= LARGEST_TERM and value.numerator <= LARGEST_TERM
    if not is_short:
        return show(value)
    sign = "=" if Fraction(show(value)) == value else "≈"
    return f"{value} {sign} {show(value)}"
