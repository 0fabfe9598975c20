"""Markov chain: a plain chain, or the hidden chain of an HMM."""

from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.ui import controls
from hmmviz.ui.board import board
from hmmviz.ui.panels import chains
from hmmviz.ui.shell import beside_grids
from hmmviz.ui.workspace import Workspace

TABS = {"path": "A path", "forecast": "Forecast", "long-run": "Long run", "estimate": "Estimate"}


def markov_chain(space: Workspace) -> frozenset[Entry]:
    with controls.row():
        tab = controls.tabs(space, "chain.tab", TABS)
        if tab == "forecast":
            steps = controls.number(space, "Steps", "chain.steps", 1, 10**9, 10)
        elif tab != "long-run":
            default = "Viterbi's path" if isinstance(space.model, HMM) else "The observations above"
            typed = controls.text(space, "Path of states", "chain.path", placeholder=f"{default}, until you type one")
    if tab == "path":
        panels, lit = chains.path_panels(space, chains.typed_states(space, typed))
        board(space, panels)
        return lit
    if tab == "forecast":
        board(space, chains.forecast_panels(space, steps))
    else:
        board(space, chains.long_run_panels(space) if tab == "long-run" else chains.estimate_panels(space, typed))
    return frozenset()


beside_grids(markov_chain)
