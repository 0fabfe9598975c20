"""One parameter swept, and the landscape of two."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np

from hmmviz.algorithms.posterior import posterior
from hmmviz.algorithms.what_if import Band, Dials
from hmmviz.figures.bands import bands_figure
from hmmviz.figures.base import axis
from hmmviz.figures.curves import Line, dot, landscape, lines
from hmmviz.model.batch import Batch
from hmmviz.model.errors import ImpossibleSequence, InputError
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.text.document import Block, Grid, Span, counted, listed, paragraph, plain_text, strong
from hmmviz.text.numbers import show, show_from_log, show_log
from hmmviz.text.palette import state_colour
from hmmviz.ui.board import Panel, screen
from hmmviz.ui.panels import shared
from hmmviz.ui.workspace import Workspace

# Multiplications that one redraw may cost.
BUDGET = 6e8
CLICK_HINT = Span(" click to adopt a value", "muted")


def _passes(space: Workspace, least: int) -> int:
    """How many passes over the observations the budget allows."""
    cost = len(space.model.states) ** 2 + 16
    passes = int(BUDGET // (len(space.batch().rows) * cost))
    if passes < least:
        raise InputError(f"With these states, this view's limit is {int(BUDGET // least // cost):,} observations.")
    return passes


def _adopt(space: Workspace, dials: Dials, *values: float) -> None:
    model = dials.adopted(*(Fraction(f"{min(max(value, 0), 1):.6f}") for value in values))
    space.set_model(model if isinstance(space.model, HMM) else model.chain)


def _posterior_at(dials: Dials, batch: Batch, value: float, time: int, state: int) -> float:
    try:
        return float(posterior(dials.model_at(value), batch).smoothed[time - 1, state])
    except ImpossibleSequence:
        return math.nan


def sweep_panels(space: Workspace, entry: Entry, time: int, state: int) -> list[Panel]:
    model, batch, passes = space.hmm, space.batch(), _passes(space, 100)
    dials, name, now = Dials(model, [entry]), model.name_of(entry), float(model.exact(entry))
    values = np.linspace(0, 1, 101 if passes > 2000 else 21)
    logs = dials.log_likelihoods(batch, np.append(values, now)[:, None])
    if not np.isfinite(logs).any():
        raise InputError(f"The observations are impossible whatever the value of {name}.")
    bands = dials.path_bands(batch, min(51, passes // 10), min(40, passes // 300))
    flips = [] if bands and bands[0].merged else [band.low for band in bands[1:]]
    in_logs = not -25 < logs[np.isfinite(logs)].max() < 25
    heights, peak = logs if in_logs else np.exp(logs), int(logs[:-1].argmax())
    coarse = values[:: 2 if len(values) > 21 else 1]
    chances = np.array([_posterior_at(dials, batch, value, time, state) for value in (*coarse.tolist(), now)])
    x, height = axis(name, range=[0, 1]), screen(space).share(0.32)
    likelihood, chance = "Log-likelihood" if in_logs else "Likelihood", f"P({model.states[state]} at position {time:,})"

    def curve(key: str, title: str, line: Line, y_now: float, alt: str, y: dict[str, object]) -> Panel:
        return Panel(
            key,
            [strong(title), CLICK_HINT],
            6,
            lambda size: lines([line, dot(now, y_now)], size, x, y, flips if len(flips) < 12 else ()),
            height,
            alt,
            table=shared.columns_table((name, title), line.x.tolist(), line.y[:, None]),
            on_click=lambda value: _adopt(space, dials, value),
        )

    highest = show_log(logs[peak]) if in_logs else show_from_log(logs[peak])
    summary = f"{likelihood} is highest near {show(values[peak])}, where it is {highest}."
    y_style = axis() if in_logs else axis(rangemode="tozero", exponentformat="power")
    chance_line = Line(coarse, chances[:-1], colour=state_colour(state))
    return [
        curve("sweep", likelihood, Line(values, heights[:-1]), heights[-1], summary, y_style),
        curve("posterior", chance, chance_line, chances[-1], f"{chance}, as {name} varies.", axis(range=[-0.04, 1.04])),
        _bands_panel(space, dials, bands, flips, now),
        Panel(
            "flips",
            [strong("Where the path flips")],
            5,
            blocks=[*_flip_blocks(model, bands, flips), paragraph(summary)],
        ),
    ]


def _bands_panel(space: Workspace, dials: Dials, bands: list[Band], flips: list[float], now: float) -> Panel:
    model = dials.model
    return Panel(
        "bands",
        [strong("Viterbi's path"), CLICK_HINT],
        7,
        lambda size: bands_figure(bands, model.states, now, model.name_of(dials.entries[0]), size),
        screen(space).share(0.32),
        f"The best path in bands. It flips at {listed([show(flip, 4) for flip in flips]) or 'no listed value'}.",
        on_click=lambda value: _adopt(space, dials, value),
    )


def _flip_blocks(model: HMM, bands: list[Band], flips: list[float]) -> list[Block]:
    if not bands or bands[0].merged:
        return [paragraph("The path flips too often to find each value, so the bands' edges are approximate.")]
    if not flips:
        return [paragraph("Nowhere: one path is the best for every value between 0 and 1.")]
    if len(bands[0].indices) <= 5:
        rows = [
            [f"{show(b.low, 4)} to {show(b.high, 4)}", plain_text(shared.path_text(model.states, b.indices))]
            for b in bands
        ]
        return [Grid(["Values", "Best path"], rows)]
    changes = [np.flatnonzero(before.indices != after.indices) + 1 for before, after in pairwise(bands)]
    return [
        Grid(
            ["At", "Changes"],
            [[show(flip, 4), f"{counted(len(at), 'position')} from {at[0]:,}"] for flip, at in zip(flips, changes)],
        )
    ]


def landscape_panels(space: Workspace, entries: list[Entry]) -> list[Panel]:
    model, batch = space.hmm, space.batch()
    dials, names = Dials(model, entries), [model.name_of(entry) for entry in entries]
    passes = _passes(space, 200)
    values = np.linspace(0, 1, next(side for side in (101, 51, 21, 11) if side**2 <= passes))
    logs = dials.landscape(batch, values)
    try:
        run = dials.climb(batch, min(100, passes // 10))
        track = np.array([[tables.at(entry) for entry in entries] for tables in run.models.tables])
        reached = f"({show(track[-1, 0], 4)}, {show(track[-1, 1], 4)}) in {counted(run.iterations, 'iteration')}"
        rise = f"from {show_log(run.log_likelihoods[0])} to {show_log(run.log_likelihoods[-1])}"
        words = f"With all else held, Baum-Welch climbs {rise}, reaching {reached}."
    except ImpossibleSequence as error:
        track, words = np.array([[float(model.exact(entry)) for entry in entries]]), str(error)
    return [
        Panel(
            "landscape",
            [strong("Log-likelihood"), Span(" click to set both values", "muted")],
            figure=lambda size: landscape(values, logs, names, track, size),
            height=screen(space).share(0.66),
            alt=f"Log-likelihood over {names[0]} and {names[1]}. {words}",
            blocks=[paragraph(words)],
            table=shared.columns_table(
                (f"{names[1]} \\ {names[0]}", *map(show, values)), list(map(show, values)), logs
            ),
            on_click=lambda point: _adopt(space, dials, *point),
        )
    ]
