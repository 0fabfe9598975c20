"""What if: one parameter swept, two as a landscape, and two models compared."""

from functools import partial

import numpy as np

from hmmviz.model.errors import InputError
from hmmviz.model.table import Entry
from hmmviz.ui import controls
from hmmviz.ui.board import board
from hmmviz.ui.panels.comparison import comparison_panels, pin, rivals
from hmmviz.ui.panels.what_if import landscape_panels, sweep_panels
from hmmviz.ui.shell import beside_grids
from hmmviz.ui.workspace import Workspace

TABS = {"one": "One cell", "two": "Two cells", "compare": "Compare"}
MOST_LISTED = 300


def what_if(space: Workspace) -> list[Entry]:
    model, entries = space.hmm, []
    with controls.row():
        tab = controls.tabs(space, "what-if.tab", TABS)
        if tab == "compare":
            others = rivals(space)
            rival = controls.select(space, "Compare with", "what-if.other", others, width=280) if others else ""
            controls.button(space, "Pin this model", partial(pin, space))
        else:
            entries.append(pick_cell(space, "Cell (or click one in a grid)", "what-if.first"))
        if tab == "two":
            entries.append(pick_cell(space, "Second cell", "what-if.second", entries[0]))
        if tab == "one":
            states = {n: name for n, name in enumerate(model.states) if not model.is_silent[n]}
            state = controls.select(space, "Posterior of", "what-if.state", states, width=130)
            time = controls.number(space, "At position", "position", 1, len(space.batch().rows), 2, 90)
    if tab == "compare" and not rival:
        raise InputError("Pin this model, and then edit it or open another, to compare the two.")
    if tab == "compare":
        board(space, comparison_panels(space, rival))
    else:
        board(space, sweep_panels(space, entries[0], time, state) if tab == "one" else landscape_panels(space, entries))
    return entries


def pick_cell(space: Workspace, label: str, key: str, taken: Entry | None = None) -> Entry:
    """Until one is picked, a cell that can vary: a self-loop if there is one, and in another row than `taken`."""
    model = space.model
    cells = [Entry(name, i, j) for name, table in model.tables.items() for i, j in np.ndindex(table.values.shape)]

    def dullness(cell: Entry) -> tuple[bool, ...]:
        is_fixed = model.tables[cell.table].values[cell.row, cell.column] in (0, 1)
        return (
            cell == taken,
            is_fixed,
            bool(taken and cell[:2] == taken[:2]),
            cell.table != "transitions",
            cell.row != cell.column,
        )

    chosen = space.view.entry(key, model)
    chosen = min(cells, key=dullness) if chosen is None or chosen == taken else chosen
    listed = cells if len(cells) <= MOST_LISTED else [cell for cell in cells if cell[:2] == chosen[:2]]
    space.view[key] = list(chosen)
    controls.select_value(space, label, key, {cell: model.name_of(cell) for cell in listed}, chosen, width=250)
    return chosen


beside_grids(what_if)
