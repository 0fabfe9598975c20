"""What the Markov chain page's tabs share."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.cost import suits_exact_long_run
from hmmviz.algorithms.long_run import LongRun, long_run
from hmmviz.model.models import Model, as_chain
from hmmviz.text.document import Grid, Inline
from hmmviz.text.numbers import show
from hmmviz.views.core.context import Context

FROM_TO = "from ↓ to →"
LARGEST_TERM = 999


def hidden_chain(context: Context) -> Model | None:
    """What to draw in place of the model: an HMM without its emissions."""
    return as_chain(context.model) if context.is_hidden else None


def long_run_of(context: Context) -> LongRun:
    chain = as_chain(context.model)
    return context.memory.result(long_run, chain, suits_exact_long_run(chain))


def number_grid(corner: str, rows: Sequence[Inline], columns: Sequence[Inline], values: np.ndarray) -> Grid:
    return Grid([corner, *columns], [[name, *map(_text, row)] for name, row in zip(rows, values.tolist())])


def _text(value: Fraction | float) -> str:
    """A short fraction stands beside its decimal."""
    is_short = isinstance(value, Fraction) and 1 < value.denominator <= LARGEST_TERM and value.numerator <= LARGEST_TERM
    if not is_short:
        return show(value)
    sign = "=" if Fraction(show(value)) == value else "≈"
    return f"{value} {sign} {show(value)}"
