"""Markov chain: a plain chain, or the hidden chain of an HMM."""

from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Item, Row, number, tabs, text
from hmmviz.views.core.panels import Board, View
from hmmviz.views.core.settings import Choice, declare
from hmmviz.views.markov_chain import estimate, forecast, long_run, path

TABS = {"path": "A path", "forecast": "Forecast", "long-run": "Long run", "estimate": "Estimate"}
TAB = declare(Choice(key="chain.tab", label="Show", options=TABS, lapses_with=()))


def controls(context: Context) -> list[Item]:
    items: list[Item] = [tabs(context, TAB)]
    if context[TAB] == "forecast":
        items.append(number(context, forecast.STEPS))
    elif context[TAB] != "long-run":
        default = "Viterbi's path" if context.is_hidden else "The observations above"
        items.append(text(context, path.TYPED, placeholder=f"{default}, until you type one"))
    return [Row(items)]


def board(context: Context) -> Board:
    return {"path": path, "forecast": forecast, "long-run": long_run, "estimate": estimate}[context[TAB]].board(context)


VIEW = View(path="markov-chain", title="Markov chain", controls=controls, board=board)
