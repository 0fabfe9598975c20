"""What if: one parameter swept, two as a landscape, and two models compared."""

from hmmviz.model.table import Entry
from hmmviz.views.core.actions import Action
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Item, Row, tabs
from hmmviz.views.core.panels import Board, View
from hmmviz.views.core.settings import Choice, declare
from hmmviz.views.what_if import comparison, one_cell, picking, two_cells

TABS = {"one": "One cell", "two": "Two cells", "compare": "Compare"}
TAB = declare(Choice(key="what-if.tab", label="Show", options=TABS, lapses_with=()))
_MODULES = {"one": one_cell, "two": two_cells, "compare": comparison}


def controls(context: Context) -> list[Item]:
    return [Row([tabs(context, TAB), *_MODULES[context[TAB]].controls(context)])]


def board(context: Context) -> Board:
    return _MODULES[context[TAB]].board(context)


def on_focus(context: Context, entry: Entry) -> Action:
    if context[TAB] == "two" and entry in picking.picked_pair(context):
        return None
    return picking.pick_first(context, entry)


VIEW = View(path="what-if", title="What if", controls=controls, board=board, on_focus=on_focus)
