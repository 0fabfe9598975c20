"""Explore: the diagram, a histogram and both trellises, following every edit."""

from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.ui.board import board, message, screen
from hmmviz.ui.panels.explore import chain_panels, trellis_panels
from hmmviz.ui.panels.histograms import live_histogram
from hmmviz.ui.panels.shared import diagram_panel
from hmmviz.ui.shell import beside_grids
from hmmviz.ui.workspace import Workspace


def explore(space: Workspace) -> frozenset[Entry]:
    display, is_hidden = screen(space), isinstance(space.model, HMM)
    try:
        results, lit = trellis_panels(space, display.share(0.225, 90)) if is_hidden else chain_panels(space)
    except InputError as error:
        results, lit = [message(error)], frozenset()
    has_overview = results[0].key == "overview"
    height = display.share(0.6 if not is_hidden else 0.32 if has_overview else 0.4, 200)
    diagram = diagram_panel(space, 7, height, lit)
    board(space, [diagram, live_histogram(space, 5, diagram.height), *results])
    return lit


beside_grids(explore)
