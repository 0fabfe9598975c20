"""A learned model's tables, in which a click on a number asks for its counts."""

from collections.abc import Callable

from hmmviz.model.models import HMM
from hmmviz.model.table import TITLES, Entry, TableName
from hmmviz.text.document import Grid, Inline, state_spans
from hmmviz.text.numbers import at_a_glance, show
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import button
from hmmviz.views.core.panels import Panel, heading
from hmmviz.views.core.settings import entry_named
from hmmviz.views.learn.plan import is_plain_chain
from hmmviz.views.learn.settings import ENTRY

MOST_COLUMNS_IN_FULL = 4


def parameters_panel(context: Context, model: HMM, title: str, adopt: Callable[[], Change]) -> Panel:
    picked = entry_named(model, context[ENTRY])
    shown = model.chain if is_plain_chain(context, model) else model
    return Panel(
        key="parameters",
        title=heading(title, "click a number for its counts"),
        span=7,
        controls=[button("Use this model", adopt)],
        blocks=[_grid(model, table, picked) for table in shown.all_tables],
        on_click=lambda name: Change({ENTRY: name}),
    )


def _grid(model: HMM, table: TableName, picked: Entry | None) -> Grid:
    row_names, column_names = model.labels(table)
    states = state_spans(model.states)
    digits = 6 if len(column_names) <= MOST_COLUMNS_IN_FULL else 3

    def shown(state: int, value: float) -> str:
        if table in model.tables:
            return at_a_glance(value, digits)
        return "" if model.is_silent[state] else show(value)

    rows: list[list[Inline]] = [
        ["" if table == "initial" else states[i], *(shown(state=i, value=value) for value in values)]
        for i, values in enumerate(model.all_tables[table].values.tolist())
    ]
    return Grid(
        [TITLES[table], *(column_names if table == "emissions" else states)],
        rows,
        actions=[[None, *([table, row, column] for column in column_names)] for row in row_names],
        marked=frozenset([(picked.row, picked.column + 1)] if picked and picked.table == table else []),
    )
