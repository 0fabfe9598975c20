"""Explore: the diagram, a histogram and both trellises, following every edit."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from hmmviz.algorithms.cost import live_sample_size
from hmmviz.algorithms.paths import Path
from hmmviz.algorithms.sampling import sample
from hmmviz.algorithms.terms import TOTAL, Cell
from hmmviz.algorithms.viterbi import BestPath
from hmmviz.figures.heatmap import Marks, path_cells
from hmmviz.figures.strips import Strip, strips_figure
from hmmviz.model import edits
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, Model
from hmmviz.model.observations import decode
from hmmviz.model.renaming import Renaming
from hmmviz.teaching.arithmetic import cell_blocks
from hmmviz.teaching.explain import CellTable, Explanation, effort_for, explain
from hmmviz.teaching.path_products import path_product
from hmmviz.teaching.steps import has_start_column
from hmmviz.text.document import Block, Inline, paragraph, strong
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Control, button, select
from hmmviz.views.core.panels import Board, Panel, View, heading
from hmmviz.views.core.settings import Setting, declare, name_from, surviving
from hmmviz.views.shared.diagram import diagram_panel
from hmmviz.views.shared.histogram import Experiment, histogram_panel
from hmmviz.views.shared.paths import path_text
from hmmviz.views.shared.problems import problem_panel
from hmmviz.views.shared.results import best_path_or_reason, table_of
from hmmviz.views.shared.settings import COUNTED_SYMBOL, SCALE, WINDOW, style_controls, style_of
from hmmviz.views.shared.trellis import has_cell, shown_times, total_text, trellis_panel, window_slider

TRELLIS_SPAN = 6
LONGEST_PATH_IN_TITLE = 60
# Shares of the screen's height.
TRELLIS_HEIGHT = 0.225
DIAGRAM_HEIGHT = 0.4
DIAGRAM_HEIGHT_OVER_OVERVIEW = 0.32
DIAGRAM_HEIGHT_OF_CHAIN = 0.6


@dataclass(frozen=True, eq=False, kw_only=True)
class TrellisCell(Setting[tuple[str, int, str] | None]):
    """An algorithm, a time and a state. The total is at time −1."""

    def read(self, stored: Any) -> tuple[str, int, str] | None:
        match stored:
            case ["forward" | "viterbi" as algorithm, int(time), str(state)]:
                return algorithm, time, state
        return None

    def renamed(self, stored: Any, renaming: Renaming) -> Any:
        cell = self.read(stored)
        return self.read((*cell[:2], surviving(renaming.states, cell[2]))) if cell else None

    def by_name(self, stored: Any, model: Model) -> Any:
        match stored:
            case [algorithm, time, state]:
                return algorithm, time, name_from(state, model.states) or ""
        return None


CELL = declare(TrellisCell(key="cell"))


def board(context: Context) -> Board:
    try:
        results = _trellises(context) if context.is_hidden else _chain_path(context)
    except InputError as error:
        results = Board([problem_panel(context, error)])
    if not context.is_hidden:
        share = DIAGRAM_HEIGHT_OF_CHAIN
    elif results.panels[0].key == "overview":
        share = DIAGRAM_HEIGHT_OVER_OVERVIEW
    else:
        share = DIAGRAM_HEIGHT
    diagram = diagram_panel(context, span=7, height=context.screen.share(share, least=200), lit=results.lit)
    return Board([diagram, _live_histogram(context, diagram.height), *results.panels], results.lit)


def _live_histogram(context: Context, height: int) -> Panel:
    model = context.hmm
    symbol = COUNTED_SYMBOL.among(model.alphabet)
    experiment = context.memory.result(_live_experiment, model, model.alphabet.index(context[symbol]))
    drawn = experiment.drawn
    title: list[Inline] = [strong(f"{len(drawn):,} simulated sequences")]
    if drawn.cut.any():
        title.append(f" ({drawn.cut.sum():,} cut at {drawn.cap:,})")
    controls = [] if model.has_end else [select(context, symbol)]
    return histogram_panel(
        experiment, experiment.measured.values, title=title, span=5, height=height, controls=controls
    )


def _live_experiment(model: HMM, symbol: int) -> Experiment:
    """Always the same seed, so that an edit moves the bars without shuffling them."""
    count, length = live_sample_size(model)
    return Experiment(sample(model, count, length, seed=0), "length" if model.has_end else "symbol", symbol)


def _trellises(context: Context) -> Board:
    """Both trellises, an overview if they do not fit, and the selected cell's arithmetic."""
    best = best_path_or_reason(context)
    forward = table_of(context, "forward")
    times = shown_times(context, forward, TRELLIS_SPAN)
    explanation = _explained(context)
    panels = []
    if slider := window_slider(context, forward, times):
        panels.append(_overview(forward, best, times, slider))
    panels += [_trellis(context, algorithm, explanation, times) for algorithm in ("forward", "viterbi")]
    warning: list[Block] = [paragraph(best, tone="warning")] if isinstance(best, str) else []
    aside = "of the total; click a trellis cell to see how it is made" if explanation.cell == TOTAL else ""
    arithmetic = Panel(
        key="arithmetic",
        title=heading("Arithmetic", aside),
        controls=style_controls(context),
        blocks=warning + cell_blocks(explanation, style_of(context)),
    )
    return Board([*panels, arithmetic], explanation.parameters if context[CELL] else ())


def _explained(context: Context) -> Explanation:
    """The cell that was clicked or, until one is, the forward total."""
    algorithm, time, state = context[CELL] or ("forward", TOTAL.time, "")
    table = table_of(context, algorithm)
    states = table.model.states
    cell = Cell(time, states.index(state)) if state in states else TOTAL
    return explain(table, cell if has_cell(table, cell) else TOTAL, effort_for(context[SCALE]))


def _trellis(context: Context, algorithm: str, explanation: Explanation, times: range) -> Panel:
    table = table_of(context, algorithm)
    best = best_path_or_reason(context)
    is_explained = explanation.table is table and context[CELL] is not None
    marks = Marks(
        selected=[explanation.cell] if is_explained and explanation.cell != TOTAL else (),
        inputs=[factor for factor in explanation.inputs if isinstance(factor, Cell)] if is_explained else (),
        path=path_cells(table.model, best.full_indices, times)
        if algorithm == "viterbi" and isinstance(best, BestPath)
        else (),
    )
    return trellis_panel(
        context,
        table,
        title=_viterbi_title(best, context[SCALE]) if algorithm == "viterbi" else total_text(table, context[SCALE]),
        span=TRELLIS_SPAN,
        height=context.screen.share(TRELLIS_HEIGHT, least=90),
        times=times,
        marks=marks,
        on_cell=partial(_select, table, explanation),
        on_arrow=partial(_move, table, explanation.cell, times),
    )


def _viterbi_title(best: BestPath | str, scale: str) -> list[Inline]:
    if isinstance(best, str):
        return ["no path is possible"]
    is_short = len(best.full_indices) <= LONGEST_PATH_IN_TITLE
    path = path_text(best.trellis.model.states, best.full_indices, most=4) if is_short else ["best path"]
    return [*path, ", ", *total_text(best.trellis, scale), " (tied)" if best.tied else ""]


def _select(table: CellTable, shown: Explanation, cell: Cell) -> Change:
    """A second click on a cell goes back to the total."""
    if shown.table is table and shown.cell == cell:
        return Change({CELL: (table.algorithm, TOTAL.time, "")})
    return Change({CELL: (table.algorithm, cell.time, table.model.states[cell.state])})


def _move(table: CellTable, shown: Cell, times: range, across: int, down: int) -> Change:
    model = table.model
    wanted = Cell(times.start, 0) if shown == TOTAL else Cell(shown.time + across, shown.state + down)
    state = int(np.clip(wanted.state, 0, len(model.states) - 1))
    earliest = 0 if model.is_silent[state] and has_start_column(table) else 1
    time = int(np.clip(wanted.time, earliest, len(table)))
    start = int(np.clip(times.start, time - len(times) + 1, time))
    return Change({CELL: (table.algorithm, time, model.states[state]), WINDOW: start})


def _overview(table: CellTable, best: BestPath | str, times: range, slider: list[Control]) -> Panel:
    if isinstance(best, BestPath):
        strip = Strip("Best path", best.indices, table.model.states)
    else:
        strip = Strip("Symbols", table.batch.rows, table.model.alphabet, is_states=False)
    return Panel(
        key="overview",
        title=[strong("Overview"), f" showing {max(times.start, 1):,} to {times[-1]:,} of {len(table):,}"],
        controls=slider,
        figure=lambda size: strips_figure([strip], size, window=times),
        height=40,
        alt=f"{strip.label} over the whole sequence. The slider moves the window.",
        table=lambda: [("position", strip.label), *enumerate(decode(strip.names, strip.values), 1)],
        on_click=lambda time: Change({WINDOW: int(time) - len(times) // 2}),
    )


def _chain_path(context: Context) -> Board:
    """A plain chain has no trellis: its sequence is its path."""
    model = context.model
    visits = context.batch().rows
    if visits.max() == len(model.states):
        raise InputError("A path names every state. With ? in it, the Step through page sums over what is missing.")
    note = "This is a plain chain: its states are seen. With emissions they are hidden, and it has trellises."
    panel = Panel(
        key="path",
        title=[strong("Probability of the path"), " ", *path_text(model.states, visits, most=8)],
        controls=[button("Add emissions", lambda: Change(model=edits.add_emissions(model)))],
        blocks=[path_product(Path(context.hmm, visits), context[SCALE]), paragraph(note, tone="muted")],
    )
    return Board([panel])


VIEW = View(path="explore", title="Explore", board=board)
