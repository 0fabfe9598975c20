"""Filtered and smoothed probabilities, decoded paths side by side, and the forecast."""

import numpy as np

from hmmviz.algorithms.comparison import agreements
from hmmviz.algorithms.posterior import Posterior, posterior
from hmmviz.figures.curves import state_probabilities
from hmmviz.figures.strips import Strip, strips_figure, strips_height
from hmmviz.model.observations import decode
from hmmviz.teaching.explain import log_shares
from hmmviz.text.document import Block, Grid, Inline, paragraph, state_spans
from hmmviz.text.numbers import show, show_from_log, show_percent
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import number, slider
from hmmviz.views.core.panels import Board, Panel, Rows, columns_table, heading
from hmmviz.views.shared.results import best_path, table_of
from hmmviz.views.shared.settings import POSITION, WINDOW

SHOWN_POSITIONS = 1000
FORECAST_STEPS = 5


def board(context: Context) -> Board:
    result = context.memory.result(posterior, context.hmm, context.batch())
    first = context[WINDOW.narrowed(low=1, high=_last_start(context))]
    shown = slice(first - 1, first - 1 + SHOWN_POSITIONS)
    panels = [
        _paths(context, result, shown),
        _curves(context, "Filtered", "given the symbols so far", result.filtered, shown),
        _curves(context, "Smoothed", "given all the symbols", result.smoothed, shown),
        _position(context),
        _forecast(result),
    ]
    return Board(panels)


def _last_start(context: Context) -> int:
    return max(1, context.length - SHOWN_POSITIONS + 1)


def _go_to(time: float) -> Change:
    return Change({POSITION: int(time)})


def _curves(context: Context, name: str, aside: str, table: np.ndarray, shown: slice) -> Panel:
    states = context.model.states
    return Panel(
        key=name.lower(),
        title=heading(name, aside),
        span=6,
        figure=lambda size: state_probabilities(states, table[shown], size, first=shown.start + 1),
        height=context.screen.share(0.24, least=130),
        alt=f"{name} probability of each state at each position.",
        table=columns_table(("position", *states), range(1, len(table) + 1), table),
        on_click=_go_to,
    )


def _paths(context: Context, result: Posterior, shown: slice) -> Panel:
    model = result.model
    paths = {"Viterbi": best_path(context).indices, "Posterior": result.indices}
    truth = context.work.record.true_states(context.model)
    strips = [Strip("Symbols", context.batch().rows[shown], model.alphabet, is_states=False)]
    if truth is not None:
        strips.append(Strip("True", truth[shown], model.states))
    strips += [Strip(name, path[shown], model.states) for name, path in paths.items()]
    words = _agreement_in_words(paths, truth)
    window = WINDOW.narrowed(low=1, high=_last_start(context))

    def table() -> Rows:
        yield "position", *paths
        yield from zip(range(1, context.length + 1), *(decode(model.states, path) for path in paths.values()))

    return Panel(
        key="paths",
        title=heading(
            "Paths", "Viterbi's is the best whole path; the posterior's takes the best state at each position"
        ),
        controls=[slider(context, window)] if window.high > 1 else [],
        figure=lambda size: strips_figure(strips, size, first=shown.start + 1),
        height=strips_height(strips, 19),
        alt=words,
        blocks=[paragraph(words), *_impossible_step(result)],
        table=table,
        on_click=_go_to,
    )


def _agreement_in_words(paths: dict[str, np.ndarray], truth: np.ndarray | None) -> str:
    length = len(paths["Viterbi"])
    apart = length - agreements(*paths.values())
    sentences = [f"The two paths differ at {apart:,} of {length:,} positions." if apart else "The two paths agree."]
    if truth is not None:
        for name, path in paths.items():
            right = agreements(path, truth)
            sentences.append(f"{name}: {right:,} right ({show_percent(right / length)}).")
    return " ".join(sentences)


def _impossible_step(result: Posterior) -> list[Block]:
    step = result.first_impossible_step
    if step is None:
        return []
    stops = ["start", *decode(result.model.states, result.indices[max(step - 2, 0) : step]), "the end"]
    move = " → ".join(stops[:2] if step == 1 else stops[1:3])
    place = f"{move}, at position {min(step, len(result.indices)):,}"
    reason = " Each position's state is chosen without regard to its neighbours."
    return [
        paragraph(f"The model cannot take the posterior's path: {place}, has probability 0.", reason, tone="warning")
    ]


def _position(context: Context) -> Panel:
    model = context.hmm
    position = POSITION.narrowed(high=context.length, default=context.length)
    time = context[position]
    filtered = log_shares(model, table_of(context, "forward").log_columns(time, time + 1))[0]
    smoothed = table_of(context, "posterior").log_columns(time, time + 1)[0]
    rows: list[list[Inline]] = [
        [name, show_from_log(filtered[state]), show_from_log(smoothed[state])]
        for state, name in enumerate(state_spans(model.states))
        if not model.is_silent[state]
    ]
    title = heading(f"At position {time:,}", "click a curve to move")
    grid = Grid(["", "Filtered", "Smoothed"], rows)
    return Panel(key="position", title=title, span=5, controls=[number(context, position)], blocks=[grid])


def _forecast(result: Posterior) -> Panel:
    model = result.model
    ahead = result.forecast(FORECAST_STEPS)
    courses: list[tuple[Inline, np.ndarray]] = [
        (name, ahead.states[:, state])
        for state, name in enumerate(state_spans(model.states))
        if not model.is_silent[state]
    ]
    courses += [(f"emits {name}", ahead.symbols[:, symbol]) for symbol, name in enumerate(model.alphabet)]
    if model.has_end:
        courses.append(("has ended", ahead.ended))
    grid = Grid(
        ["Steps ahead", *map(str, range(1, FORECAST_STEPS + 1))],
        [[name, *(show(value, 4) for value in course)] for name, course in courses],
    )
    aside = "had the sequence not stopped there" if model.has_end else "from the last filtered probabilities"
    return Panel(key="forecast", title=heading("Forecast", aside), span=7, blocks=[grid])
