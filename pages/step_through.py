"""Step through: the algorithms cell by cell, the state at each position, and all the paths."""

from functools import partial

import streamlit as st

from hmmviz.model.table import Entry
from hmmviz.teaching.solution import ALGORITHMS
from hmmviz.ui import controls
from hmmviz.ui.board import board
from hmmviz.ui.panels import all_paths
from hmmviz.ui.panels.stepping import Stepper, solution_menu
from hmmviz.ui.panels.which_state import which_state_panels
from hmmviz.ui.shell import beside_grids
from hmmviz.ui.workspace import Workspace

TABS = {**ALGORITHMS, "states": "Which state?", "paths": "All paths"}


def step_through(space: Workspace) -> frozenset[Entry]:
    with controls.row():
        tab = controls.tabs(space, "step.tab", TABS)
        if tab in ALGORITHMS:
            by_column = controls.toggle(space, "By column", "step.by_column")
            guessing = controls.toggle(space, "Hide results", "step.guess")
        with st.container(key="secondary", width="content"):
            controls.popover("Worked solution", "solution-menu", partial(solution_menu, space))
    if tab == "states":
        board(space, which_state_panels(space))
        return frozenset()
    if tab == "paths":
        with controls.row():
            typed = controls.text(
                space, "Type a path", "path.typed", placeholder=" ".join(space.model.states[:3]) + " …"
            )
            is_short = all_paths.is_short(all_paths.path_count(space))
            count = 0 if is_short else controls.number(space, "List the best", "path.count", 1, 100, 10)
        panels, lit = all_paths.all_paths_panels(space, typed, count)
        board(space, panels)
        return lit
    stepper = Stepper(space, tab, by_column, guessing)
    board(space, stepper.player())
    return stepper.lit()


beside_grids(step_through)
