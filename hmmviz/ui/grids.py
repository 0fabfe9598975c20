"""The grid component, showing the model's tables with the lesson or hint beneath."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from hmmviz.model.probability import parse_number
from hmmviz.model.table import TITLES, Entry, Table, TableName
from hmmviz.text.document import paragraph
from hmmviz.text.html import blocks_html
from hmmviz.text.numbers import show
from hmmviz.text.palette import state_colour
from hmmviz.ui import lessons, typing_in
from hmmviz.ui.component import Event, mount
from hmmviz.ui.session import address_query
from hmmviz.ui.view import entry_in
from hmmviz.ui.workspace import Workspace

HOW_TO = (
    "Type 0.3, 1/6 or 30%. Drag a cell sideways, or paste from a spreadsheet. The rest of the row keeps the sum at 1."
)


def labels(names: tuple[str, ...], are_states: bool) -> list[dict[str, str]]:
    return [{"name": name, "colour": state_colour(n) if are_states else ""} for n, name in enumerate(names)]


def model_grids(space: Workspace, lit: Collection[Entry]) -> None:
    query, warning = address_query(space)
    above = [block for block in (space.notice, warning and paragraph(warning, tone="warning")) if block]
    data = {
        "tables": [_table_data(space, name, lit) for name in space.model.tables],
        "above": blocks_html(above),
        "help": HOW_TO,
        "lesson": lessons.lesson_data(space),
        "query": query,
        "session": space.identity,
        "draggable": True,
        "reportsFocus": space.page == "what-if",
    }
    mount(space, "grid", "model-grids", data, lambda event: _handle(space, event))


@lru_cache(maxsize=16)
def _texts(table: Table) -> list[list[str]]:
    height, width = table.values.shape
    return [[table.text(i, j) for j in range(width)] for i in range(height)]


def _table_data(space: Workspace, name: TableName, lit: Collection[Entry]) -> dict[str, Any]:
    model, table = space.model, space.model.tables[name]
    rows, columns = model.labels(name)
    texts = [list(row) for row in _texts(table)]
    for entry, text in space.now.typed.items():
        if entry.table == name and text and parse_number(text) == model.exact(entry):
            texts[entry.row][entry.column] = text
    marks = {f"{e.row},{e.column}": "lit" for e in lit if e.table == name}
    problems = []
    for entry, (text, reason) in space.refused.items():
        if entry.table == name:
            texts[entry.row][entry.column], marks[f"{entry.row},{entry.column}"] = text, "refused"
            problems.append(f"{model.name_of(entry)}: {reason}")
    sums = table.values.sum(axis=1).tolist()
    return {
        "key": name,
        "title": TITLES[name],
        "letter": space.view.style.notation.table_letter(name),
        "corner": "from ↓ to →" if name == "transitions" else "",
        "rows": labels(rows, name != "initial"),
        "columns": labels(columns, name != "emissions"),
        "texts": texts,
        "bars": table.values.round(2).tolist(),
        "marks": marks,
        "problems": problems,
        "sums": ["1" if abs(total - 1) < 5e-7 else show(total) for total in sums],
        "notes": ["" if total else "silent" if name == "emissions" else "the end" for total in sums],
    }


def _handle(space: Workspace, event: Event) -> None:
    kind = event["type"]
    if kind in ("undo", "redo"):
        return space.undo() if kind == "undo" else space.redo()
    if kind == "lesson":
        return lessons.go_to(space, event["step"])
    entry = entry_in(space.model, (event["table"], event["row"], event["column"]))
    if entry is None:
        return None
    if kind == "type":
        typing_in.type_in(space, entry, event["text"])
    elif kind == "drag":
        typing_in.drag(space, entry, event["gesture"], event["travel"])
    elif kind == "paste":
        typing_in.paste(space, entry, event["text"])
    elif kind == "normalise":
        typing_in.normalise_row(space, entry)
    elif kind == "focus" and list(entry) not in (space.view.get("what-if.first"), space.view.get("what-if.second")):
        space.view.update({"what-if.second": space.view.get("what-if.first"), "what-if.first": list(entry)})
    elif kind == "dismiss":
        space.refused.pop(entry, None)
    return None
