"""Filtered and smoothed probabilities, decoded paths side by side, and the forecast."""

import numpy as np

from hmmviz.algorithms.posterior import Posterior, posterior
from hmmviz.figures.curves import state_probabilities
from hmmviz.figures.strips import Strip, strips_figure, strips_height
from hmmviz.teaching.explain import log_shares
from hmmviz.text.document import Block, Grid, Inline, Span, paragraph, state_spans, strong
from hmmviz.text.numbers import show, show_from_log, show_percent
from hmmviz.ui.board import Panel, Slider, screen
from hmmviz.ui.panels import shared
from hmmviz.ui.workspace import Workspace

WINDOW = 1000
FORECAST_STEPS = 5


def which_state_panels(space: Workspace) -> list[Panel]:
    model, batch = space.hmm, space.batch()
    result = space.remember("posterior", (model, batch), lambda: posterior(model, batch))
    length = len(batch.rows)
    first = space.view.whole("window", 1, max(1, length - WINDOW + 1))
    shown, height = slice(first - 1, first - 1 + WINDOW), screen(space).share(0.24, 130)

    def curves(name: str, note: str, table: np.ndarray) -> Panel:
        return Panel(
            name.lower(),
            [strong(name), Span(note, "muted")],
            6,
            lambda size: state_probabilities(model.states, table[shown], size, first),
            height,
            f"{name} probability of each state at each position.",
            table=shared.columns_table(("position", *model.states), range(1, length + 1), table),
            on_click=lambda time: space.view.update(position=int(time)),
        )

    return [
        _paths_panel(space, result, shown),
        curves("Filtered", " given the symbols so far", result.filtered),
        curves("Smoothed", " given all the symbols", result.smoothed),
        _position_panel(space, result),
        _forecast_panel(result),
    ]


def _paths_panel(space: Workspace, result: Posterior, shown: slice) -> Panel:
    model, rows = result.model, result.batch.rows
    paths = {"Viterbi": shared.possible_best_path(space).indices, "Posterior": result.indices}
    truth = space.work.record.true_states(space.model)
    strips = [Strip("Symbols", rows[shown], model.symbols, is_states=False)]
    strips += [
        Strip(name, path[shown], model.states) for name, path in {"True": truth, **paths}.items() if path is not None
    ]
    apart = int((paths["Viterbi"] != paths["Posterior"]).sum())
    words = f"The two paths differ at {apart:,} of {len(rows):,} positions." if apart else "The two paths agree."
    for name, path in paths.items() if truth is not None else ():
        right = int((path == truth).sum())
        words += f" {name}: {right:,} right ({show_percent(right / len(rows))})."
    blocks: list[Block] = [paragraph(words)]
    if (step := result.first_impossible_step) is not None:
        names = [model.states[state] for state in result.indices[max(step - 2, 0) : step]]
        move = " → ".join(["start"] * (step == 1) + names + ["the end"] * (step > len(rows)))
        place = f"{move}, at position {min(step, len(rows)):,}"
        text = f"The model cannot take the posterior's path: {place}, has probability 0."
        blocks.append(
            paragraph(text, " Each position's state is chosen without regard to its neighbours.", tone="warning")
        )
    slider = Slider("window", "First position shown", 1, len(rows) - WINDOW + 1, shown.start + 1)
    return Panel(
        "paths",
        [
            strong("Paths"),
            Span(" Viterbi's is the best whole path; the posterior's takes the best state at each position", "muted"),
        ],
        figure=lambda size: strips_figure(strips, size, shown.start + 1),
        height=strips_height(strips, 19),
        alt=words,
        blocks=blocks,
        controls=[slider] if len(rows) > WINDOW else [],
        table=lambda: [
            ("position", *paths),
            *((n, *(model.states[s] for s in pair)) for n, pair in enumerate(zip(*paths.values()), 1)),
        ],
        on_click=lambda time: space.view.update(position=int(time)),
    )


def _position_panel(space: Workspace, result: Posterior) -> Panel:
    model, length = result.model, len(result.smoothed)
    time = space.view.whole("position", 1, length, length)
    logs = shared.table_of(space, "forward").log_columns(time, time + 1)
    filtered, smoothed = log_shares(model, logs)[0], shared.table_of(space, "posterior").log_columns(time, time + 1)[0]
    rows: list[list[Inline]] = [
        [name, show_from_log(filtered[state]), show_from_log(smoothed[state])]
        for state, name in enumerate(state_spans(model.states))
        if not model.is_silent[state]
    ]
    title: list[Inline] = [strong(f"At position {time:,}"), Span(" click a curve to move", "muted")]
    return Panel("position", title, 5, blocks=[Grid(["", "Filtered", "Smoothed"], rows)])


def _forecast_panel(result: Posterior) -> Panel:
    model, ahead = result.model, result.forecast(FORECAST_STEPS)
    named: list[tuple[Inline, np.ndarray]] = [
        *((name, ahead.states[:, n]) for n, name in enumerate(state_spans(model.states)) if not model.is_silent[n]),
        *((f"emits {name}", ahead.symbols[:, n]) for n, name in enumerate(model.symbols)),
        *([("has ended", ahead.ended)] if model.has_end else []),
    ]
    grid = Grid(
        ["Steps ahead", *map(str, range(1, FORECAST_STEPS + 1))],
        [[name, *(show(v, 4) for v in row)] for name, row in named],
    )
    note = " had the sequence not stopped there" if model.has_end else " from the last filtered probabilities"
    return Panel("forecast", [strong("Forecast"), Span(note, "muted")], 7, blocks=[grid])
