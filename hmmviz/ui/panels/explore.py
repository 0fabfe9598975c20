"""The Explore page's panels."""

from functools import partial

import numpy as np

from hmmviz.algorithms.paths import Path
from hmmviz.algorithms.terms import TOTAL, Cell
from hmmviz.algorithms.viterbi import BestPath
from hmmviz.figures.heatmap import Marks, path_cells, window
from hmmviz.figures.strips import Strip, strips_figure
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.teaching.explain import CellTable, Explanation, effort_for, explain
from hmmviz.teaching.formulas import cell_blocks, lit_entries, path_product
from hmmviz.teaching.steps import has_start_column
from hmmviz.text.document import Block, Inline, Span, paragraph, strong
from hmmviz.ui.board import Button, Panel, Slider, screen
from hmmviz.ui.panels import shared
from hmmviz.ui.structure import add_emissions
from hmmviz.ui.workspace import Workspace

SPAN = 6


def selected_cell(space: Workspace, tables: dict[str, CellTable]) -> Explanation:
    """The cell that was clicked or, until one is, the forward total."""
    algorithm, time, state = space.view.place("cell") or ("forward", *TOTAL)
    table = tables.get(algorithm, tables["forward"])
    exists = 0 <= time <= len(table) and 0 <= state < len(table.model.states) and (time or table.model.is_silent[state])
    return explain(table, Cell(time, state) if exists else TOTAL, effort_for(space.view.style.scale))


def trellis_panels(space: Workspace, height: int) -> tuple[list[Panel], frozenset[Entry]]:
    """Both trellises, an overview if they do not fit, and the selected cell's arithmetic; and what that uses."""
    style, forward, best = space.view.style, shared.table_of(space, "forward"), shared.best_path_of(space)
    tables = {
        "forward": forward,
        "viterbi": best.trellis if isinstance(best, BestPath) else shared.table_of(space, "viterbi"),
    }
    explanation = selected_cell(space, tables)
    times = window(forward, screen(space).panel_width(SPAN), space.view.whole("window", 0, len(forward)))
    panels = [_overview(space, forward, best, times)] if len(times) < len(forward) + has_start_column(forward) else []
    titles = {"forward": shared.total_text(forward, style.scale), "viterbi": _viterbi_title(best, style.scale)}
    for name, table in tables.items():
        is_explained = explanation.table is table and (explanation.cell != TOTAL or "cell" in space.view)
        marks = Marks(
            selected=[explanation.cell] if is_explained and explanation.cell != TOTAL else (),
            inputs=[factor for factor in explanation.inputs if isinstance(factor, Cell)] if is_explained else (),
            path=path_cells(table.model, best.full_indices, times)
            if name == "viterbi" and isinstance(best, BestPath)
            else (),
        )
        on_cell, on_arrow = partial(_select, space, name), partial(_move, space, table, explanation, times)
        panel = shared.trellis_panel(
            space, table, titles[name], SPAN, height, times.start, marks, on_cell, on_arrow=on_arrow
        )
        panels.append(panel)
    blocks: list[Block] = [] if isinstance(best, BestPath) else [paragraph(str(best), tone="warning")]
    hint = Span(
        "" if explanation.cell != TOTAL else " of the total; click a trellis cell to see how it is made", "muted"
    )
    controls = [shared.scale_select(space), shared.notation_select(space)]
    panels.append(
        Panel(
            "arithmetic",
            [strong("Arithmetic"), hint],
            blocks=blocks + cell_blocks(explanation, style),
            controls=controls,
        )
    )
    return panels, lit_entries(explanation.inputs) if "cell" in space.view else frozenset()


def _viterbi_title(best: object, scale: str) -> list[Inline]:
    if not isinstance(best, BestPath):
        return ["no path is possible"]
    names, visits = best.trellis.model.states, best.full_indices
    path = [*shared.path_text(names, visits, 4), ", "] if len(visits) <= 60 else ["best path, "]
    return [*path, *shared.total_text(best.trellis, scale), " (tied)" * best.tied]


def _select(space: Workspace, algorithm: str, cell: Cell) -> None:
    """A second click on a cell goes back to the total."""
    space.view["cell"] = [algorithm, *(TOTAL if space.view.place("cell") == (algorithm, *cell) else cell)]


def _move(space: Workspace, table: CellTable, shown: Explanation, times: range, across: int, down: int) -> None:
    _, time, state = space.view.place("cell") or ("", *TOTAL)
    if shown.cell == TOTAL and time < 0:
        time, state, across, down = times.start, 0, 0, 0
    state = int(np.clip(state + down, 0, len(table.model.states) - 1))
    time = int(np.clip(time + across, 0 if table.model.is_silent[state] and has_start_column(table) else 1, len(table)))
    space.view.update(
        cell=[table.algorithm, time, state], window=int(np.clip(times.start, time - len(times) + 1, time))
    )


def _overview(space: Workspace, table: CellTable, best: object, times: range) -> Panel:
    model = table.model
    strip = Strip("Symbols", table.batch.rows, model.symbols, is_states=False)
    if isinstance(best, BestPath):
        strip = Strip("Best path", best.indices, model.states)
    return Panel(
        "overview",
        [strong("Overview"), f" showing {max(times.start, 1):,} to {times[-1]:,} of {len(table):,}"],
        figure=lambda size: strips_figure([strip], size, window=times),
        height=40,
        alt=f"{strip.label} over the whole sequence. The slider moves the window.",
        controls=[
            Slider(
                "window", "First position shown", 1 - has_start_column(table), len(table) + 1 - len(times), times.start
            )
        ],
        table=lambda: [
            ("position", strip.label),
            *((n, (*strip.names, "?")[v]) for n, v in enumerate(strip.values.tolist(), 1)),
        ],
        on_click=lambda time: space.view.update(window=int(time) - len(times) // 2),
    )


def typed_path(space: Workspace) -> Path:
    rows = space.batch().rows
    if rows.max() == len(space.model.states):
        raise InputError("A path names every state. With ? in it, the Step through page sums over what is missing.")
    return Path(space.hmm, rows)


def chain_panels(space: Workspace) -> tuple[list[Panel], frozenset[Entry]]:
    """A plain chain has no trellis: its sequence is its path."""
    path = typed_path(space)
    blocks: list[Block] = [
        path_product(path, space.view.style.scale),
        paragraph(
            "This is a plain chain: its states are seen. With emissions they are hidden, and it has trellises.",
            tone="muted",
        ),
    ]
    controls = [] if isinstance(space.model, HMM) else [Button("Add emissions", partial(add_emissions, space))]
    title = [strong("Probability of the path"), " ", *shared.path_text(space.model.states, path.visits, 8)]
    return [Panel("path", title, blocks=blocks, controls=controls)], frozenset()
