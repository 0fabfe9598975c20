"""The state's distribution, step by step."""

from functools import partial

import numpy as np

from hmmviz.algorithms.comparison import distribution_after
from hmmviz.algorithms.long_run import n_step_matrix, state_forecast
from hmmviz.figures.base import Figure, Size
from hmmviz.figures.curves import state_probabilities
from hmmviz.figures.matrix import matrix_heatmap
from hmmviz.model.models import Model, as_chain
from hmmviz.teaching.derivations import limit_in_words
from hmmviz.text.document import counted, paragraph, state_spans
from hmmviz.views.core.context import Context
from hmmviz.views.core.panels import Board, Panel, columns_table, heading
from hmmviz.views.core.settings import Whole, declare
from hmmviz.views.markov_chain.parts import FROM_TO, long_run_of, table_panel

MOST_PLOTTED_STEPS = 500
MOST_CURVES = 12

STEPS = declare(Whole(key="chain.steps", label="Steps", low=1, high=10**9, default=10))


def board(context: Context) -> Board:
    chain = as_chain(context.model)
    names = state_spans(chain.states)
    steps = context[STEPS]
    course = state_forecast(chain, min(steps, MOST_PLOTTED_STEPS))
    curves = Panel(
        key="forecast",
        title=heading("Forecast", f"the first {MOST_PLOTTED_STEPS} steps" if steps > MOST_PLOTTED_STEPS else ""),
        figure=partial(_course_figure, chain, course),
        height=context.screen.share(0.4),
        alt="The probability of each state, step by step. The last is in the table below.",
        blocks=[paragraph(limit_in_words(long_run_of(context)))],
        table=columns_table(("steps", *chain.states), range(len(course)), course),
    )
    last = table_panel(
        "after",
        heading(f"After {counted(steps, 'step')}"),
        span=4,
        corner="",
        rows=names,
        columns=["Probability"],
        values=distribution_after(chain, steps)[:, np.newaxis],
    )
    matrix = table_panel(
        "n-step",
        heading(f"The {steps:,}-step matrix"),
        span=8,
        corner=FROM_TO,
        rows=names,
        columns=names,
        values=n_step_matrix(chain, steps),
    )
    return Board([curves, last, matrix])


def _course_figure(chain: Model, course: np.ndarray, size: Size) -> Figure:
    states = chain.states
    if len(states) > MOST_CURVES:
        return matrix_heatmap(states, [f"step {step}" for step in range(len(course))], course.T, size)
    return state_probabilities(
        states, course, size, first=0, title="Steps after the first state", colours=chain.colours
    )
