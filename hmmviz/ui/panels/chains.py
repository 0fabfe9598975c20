"""The Markov chain page's panels."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from hmmviz.algorithms.counting import estimate_chain
from hmmviz.algorithms.long_run import LongRun, long_run, n_step_matrix, state_forecast
from hmmviz.algorithms.paths import Path, read_path
from hmmviz.figures.curves import state_probabilities
from hmmviz.figures.layout import layout_of
from hmmviz.model.errors import InputError
from hmmviz.model.limits import check_names
from hmmviz.model.models import HMM, MarkovChain, as_chain
from hmmviz.model.observations import as_text
from hmmviz.model.table import Entry
from hmmviz.model.work import Record, Work
from hmmviz.teaching.derivations import limit_in_words
from hmmviz.teaching.formulas import path_product
from hmmviz.text.document import Block, Grid, Inline, Span, counted, listed, paragraph, state_spans, strong
from hmmviz.text.numbers import show
from hmmviz.text.palette import state_colour
from hmmviz.ui.board import Button, Panel, screen
from hmmviz.ui.panels import shared
from hmmviz.ui.workspace import Workspace

MOST_EXACT_STATES = 8
MOST_PLOTTED_STEPS = 500


def _diagram(space: Workspace, span: int, share: float, lit: Any = (), **how: Any) -> Panel:
    """An HMM's diagram without its emissions."""
    model = as_chain(space.model) if isinstance(space.model, HMM) else None
    return shared.diagram_panel(space, span, screen(space).share(share), lit, model=model, **how)


def typed_states(space: Workspace, typed: str) -> Path:
    """Until something is typed: a plain chain's observations, or an HMM's best path."""
    chain = as_chain(space.model)
    if typed.strip():
        return read_path(chain, typed)
    if isinstance(space.model, HMM):
        return Path(chain.observed, shared.possible_best_path(space).full_indices)
    space.batch()
    return read_path(chain, space.work.record.observations)


def path_panels(space: Workspace, path: Path) -> tuple[list[Panel], frozenset[Entry]]:
    lit = frozenset(entry for entry, _ in zip(path.factors(), range(2000)))
    first = path.model.states[path.visits[0]]
    blocks: list[Block] = [
        paragraph("By the chain rule, one factor for each state. Each depends only on the state before it."),
        path_product(path),
        paragraph(f"Given that the first state is {first}, the start factor drops out:"),
        path_product(path, given_first=True),
    ]
    title = [strong("Probability of "), *shared.path_text(path.model.states, path.visits, 10)]
    return [_diagram(space, 12, 0.44, lit), Panel("chain-rule", title, blocks=blocks)], lit


def _text(value: Fraction | float) -> str:
    if isinstance(value, Fraction) and value.denominator > 1 and max(value.numerator, value.denominator) < 1000:
        return f"{value} {'=' if Fraction(show(value)) == value else '≈'} {show(value)}"
    return show(value)


def _grid(corner: str, rows: Sequence[Inline], columns: Sequence[Inline], values: Any) -> Grid:
    return Grid([corner, *columns], [[name, *map(_text, row)] for name, row in zip(rows, np.asarray(values).tolist())])


def forecast_panels(space: Workspace, steps: int) -> list[Panel]:
    chain, names = as_chain(space.model), state_spans(space.model.states)
    course, matrix = state_forecast(chain, min(steps, MOST_PLOTTED_STEPS)), n_step_matrix(chain, steps)
    after = counted(steps, "step")
    return [
        Panel(
            "forecast",
            [
                strong("Forecast"),
                Span(f" the first {MOST_PLOTTED_STEPS} steps" * (steps > MOST_PLOTTED_STEPS), "muted"),
            ],
            figure=lambda size: state_probabilities(chain.states, course, size, 0, "Steps after the first state"),
            height=screen(space).share(0.4),
            alt="The probability of each state, step by step. The last is in the table below.",
            blocks=[paragraph(limit_in_words(_analysis(space)))],
            table=shared.columns_table(("steps", *chain.states), range(len(course)), course),
        ),
        Panel(
            "after",
            [strong(f"After {after}")],
            4,
            blocks=[_grid("", names, ["Probability"], (course[0] @ matrix)[:, None])],
        ),
        Panel("n-step", [strong(f"The {steps:,}-step matrix")], 8, blocks=[_grid("from ↓ to →", names, names, matrix)]),
    ]


def _analysis(space: Workspace) -> LongRun:
    chain = as_chain(space.model)
    is_small = len(chain.states) <= MOST_EXACT_STATES and chain.transitions[chain.transitions > 0].min() > 1e-20
    return space.remember("long-run", chain, lambda: long_run(chain, exact=bool(is_small)))


def long_run_panels(space: Workspace) -> list[Panel]:
    run = _analysis(space)
    states, closed = run.chain.states, run.closed_classes
    names, class_of = state_spans(states), {state: n for n, group in enumerate(run.classes) for state in group.states}
    is_split = len(run.classes) > 1
    # Class colours start further along the palette, so that they are not taken for the first states'.
    colours = [state_colour(class_of[state] + 7) for state in states] if is_split else None
    rows = [
        [
            Span(f"■ {listed(group.states, 5)}", "strong", state=n + 7 if is_split else None),
            "transient" if not group.closed else "absorbing" if len(group.states) == 1 else "closed",
            str(group.period or "no return"),
        ]
        for n, group in enumerate(run.classes)
    ]
    classes: list[Block] = [Grid(["Class", "Kind", "Period"], rows), paragraph(limit_in_words(run))]
    headers = ["Stationary"] if len(closed) == 1 else [f"Stationary in {listed(group.states, 2)}" for group in closed]
    per_state = np.column_stack([*run.stationary, run.expected_stays, run.return_times])
    passage: list[Block] = [_grid("from ↓ to →", names, names, run.mean_first_passage)]
    if any(value == math.inf for value in run.mean_first_passage.flat):
        passage.append(paragraph("∞: the chain may never get there.", tone="muted"))
    half = 6 if len(states) <= 3 and len(closed) == 1 else 12
    panels = [
        _diagram(space, 7, 0.36, colours=colours, title="Coloured by class" if is_split else "State diagram"),
        Panel("classes", [strong("Communicating classes")], 5, blocks=classes),
        Panel(
            "stationary",
            [strong("In the long run")],
            half,
            blocks=[_grid("", names, [*headers, "Mean stay", "Mean return"], per_state)],
        ),
        Panel("first-passage", [strong("Mean steps to first arrival")], half, blocks=passage),
    ]
    if run.transient_states:
        passing = [names[states.index(state)] for state in run.transient_states]
        ends = [f"Ends in {listed(group.states, 2)}" for group in closed]
        table = _grid(
            "From",
            passing,
            [*ends, "Mean steps"],
            np.column_stack([run.absorption_probabilities, run.absorption_times]),
        )
        visits = _grid("from ↓ visits to →", passing, passing, run.fundamental_matrix)
        panels.insert(2, Panel("absorption", [strong("Absorption")], 6, blocks=[table]))
        panels.insert(3, Panel("visits", [strong("Mean visits before absorption")], 6, blocks=[visits]))
    return panels


def estimate_panels(space: Workspace, typed: str) -> list[Panel]:
    """Words that are not this model's states become the states of a new chain."""
    try:
        path = typed_states(space, typed)
    except InputError:
        if not typed.strip():
            raise
        path = _path_of_new_words(typed)
    states, visits = path.model.states, path.visits
    chain, names = estimate_chain(states, [as_text(states, visits)]), state_spans(states)
    counts = np.bincount(visits[:-1] * len(states) + visits[1:], minlength=len(states) ** 2).reshape(len(states), -1)
    rows: list[list[Inline]] = [
        [name, *(f"{count}/{row.sum()}" if row.any() else "–" for count in row)] for name, row in zip(names, counts)
    ]
    never = [state for state, row in zip(states, counts) if not row.any()]
    note = f" Never left, so given a uniform row: {listed(never)}." if never else ""
    blocks: list[Block] = [
        Grid(["from ↓ to →", *names], rows),
        paragraph(f"Each step's count over its row's total. The start is the first state.{note}"),
    ]
    use = Button("Use this chain", lambda: space.open(Work(chain, (Record.of(chain, visits),))))
    return [
        Panel("counts", [strong(f"Counted from {counted(len(visits) - 1, 'step')}")], 5, blocks=blocks, controls=[use]),
        shared.diagram_panel(
            space, 7, screen(space).share(0.5), title="The estimate", model=chain, layout=layout_of(chain)
        ),
    ]


def _path_of_new_words(typed: str) -> Path:
    words = typed.replace(",", " ").split()
    states = list({word.casefold(): word for word in reversed(list(words[0]) if len(words) == 1 else words)}.values())[
        ::-1
    ]
    check_names(states)
    return read_path(MarkovChain(states, np.eye(len(states))[0], np.eye(len(states))), typed)
