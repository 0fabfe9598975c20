"""Learn: training starts by itself, and can then be scrubbed through."""

from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Item, Menu, Row, number, select, text, toggle
from hmmviz.views.core.panels import Board, View
from hmmviz.views.learn import counting, holding, replay, settings
from hmmviz.views.learn.plan import before_adopting


def controls(context: Context) -> list[Item]:
    context = before_adopting(context)
    source = settings.source(context)
    items: list[Item] = [select(context, source, width=172)]
    if context[source] == "sampled":
        items += [
            number(context, settings.count(context), width=72),
            number(context, settings.length(context), width=80),
        ]
    items.append(select(context, settings.METHOD))
    if context[settings.METHOD] != "counting":
        items.append(select(context, settings.START))
    if settings.starts_at_random(context):
        items += [number(context, settings.RESTARTS, width=60), number(context, settings.states(context), width=60)]
    return [Row([*items, Menu("Options", lambda: _options(context))])]


def _options(context: Context) -> list[Item]:
    numbers = [
        number(context, settings.ITERATIONS),
        number(context, settings.SEED),
        text(context, settings.PSEUDOCOUNT, width=100),
    ]
    return [Row(numbers), toggle(context, settings.CONVERGE), *holding.controls(context)]


def board(context: Context) -> Board:
    return counting.board(context) if context[settings.METHOD] == "counting" else replay.board(context)


VIEW = View(path="learn", title="Learn", controls=controls, board=board)
