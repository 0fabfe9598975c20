"""Practice: check a hand calculation, or set exercises."""

from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Item, Row, tabs
from hmmviz.views.core.panels import Board, View
from hmmviz.views.practice import checking, homework
from hmmviz.views.practice.settings import TAB


def controls(context: Context) -> list[Item]:
    if context[TAB] == "check":
        return [Row([tabs(context, TAB), *checking.controls(context)])]
    return [Row([tabs(context, TAB)]), *homework.controls(context)]


def board(context: Context) -> Board:
    return checking.board(context) if context[TAB] == "check" else homework.board(context)


VIEW = View(path="practice", title="Practice", controls=controls, board=board)
