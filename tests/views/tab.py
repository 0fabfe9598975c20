"""A browser tab without the browser: it uses a view's controls and panels as a visitor would, and reads them back."""

import json
import re
from collections.abc import Iterator

import numpy as np

from hmmviz.examples import load_example
from hmmviz.figures.base import Size
from hmmviz.model import edits
from hmmviz.model.renaming import Renaming
from hmmviz.model.work import Record, Work
from hmmviz.text.document import Grid, Heading, plain_text
from hmmviz.ui.components.screen import screen_data
from hmmviz.ui.session import typing_in
from hmmviz.ui.session.visitor import Visitor
from hmmviz.ui.session.workspace import Workspace
from hmmviz.views.core.actions import Download
from hmmviz.views.core.controls import Control, Menu, Row, Words
from hmmviz.views.core.memory import Memory
from hmmviz.views.core.panels import Board, Player
from hmmviz.views.core.settings import entry_named
from hmmviz.views.core.tables import table_download
from hmmviz.views.lessons import lesson_of


def work_of(model, *observations):
    return Work(model, tuple(map(Record, observations or [""])))


def text_of(blocks):
    return "\n".join(map(_block_text, blocks))


def _block_text(block):
    if isinstance(block, Grid):
        return "\n".join(" | ".join(row) for row in _cells(block))
    return block.text if isinstance(block, Heading) else plain_text(block.parts)


def _cells(grid):
    return [[plain_text([cell]) for cell in row] for row in (grid.header, *grid.rows)]


def number_in(text):
    """The last number of a text, in any form that a page shows."""
    *_, (digits, power) = re.findall(r"(−?\d[\d,]*\.?\d*)(?:×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?", text)
    exponent = power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or "0"
    return float(f"{digits.replace('−', '-').replace(',', '').rstrip('.')}e{exponent}")


def leaves(items) -> Iterator[Control | Words]:
    """With every menu open."""
    for item in items:
        if isinstance(item, Row):
            yield from leaves(item.items)
        elif isinstance(item, Menu):
            yield from leaves(item.content())
        else:
            yield item


class Tab:
    """`work` may be an example's name. Whatever acts returns the tab, unless it gives a download."""

    def __init__(self, work="lunch", page="explore", settings=None):
        work = load_example(work).work if isinstance(work, str) else work
        self.visitor = Visitor(Workspace(work, settings), page=page)
        self._memory = Memory()

    @property
    def space(self):
        return self.visitor.space

    @property
    def work(self):
        return self.space.work

    @property
    def model(self):
        return self.space.model

    @property
    def page(self):
        return self.visitor.page

    @property
    def board(self):
        return self._on_show()[0]

    def _on_show(self):
        return self._memory.result(self._settled, self.space.now, dict(self.space.settings), self.page)

    def _settled(self, *what_it_depends_on):
        """The board and its panels, once any training is over."""
        while (board := self.visitor.board()).is_busy:
            pass
        return board, board.panels

    @property
    def panels(self):
        return {panel.key: panel for panel in self._on_show()[1]}

    @property
    def player(self):
        player = self.board.content
        assert isinstance(player, Player), self.message
        return player

    @property
    def place(self):
        return self.player.label(self.player.position)

    @property
    def message(self):
        """Why the page shows no results, or "" if it does."""
        panel = self.panels.get("message")
        return text_of(panel.blocks) if panel else ""

    @property
    def lesson(self):
        items = leaves(lesson_of(self.visitor.context()).items)
        return "\n".join(text_of(item.blocks) for item in items if isinstance(item, Words))

    def panel(self, key):
        panels = self.panels
        assert key in panels, self.message or list(panels)
        return panels[key]

    def text(self, key):
        panel = self.panel(key)
        return f"{plain_text(panel.title)}\n{text_of(panel.blocks)}"

    def grid(self, key, number=0):
        """A shown table, as {row's label: {column's label: text}}."""
        grids = [block for block in self.panel(key).blocks if isinstance(block, Grid)]
        header, *rows = _cells(grids[number])
        return {label: dict(zip(header[1:], row)) for label, *row in rows}

    def column(self, key, name):
        """Of the table that the panel gives for download."""
        header, *rows = self.panel(key).table()
        return np.array([row[list(header).index(name)] for row in rows])

    def figure(self, key):
        return self._drawn(self.panel(key))

    def _drawn(self, panel):
        return panel.figure(Size(self.visitor.context().screen.panel_width(panel.span), panel.height))

    def draw(self):
        """Make all that the page can send to the browser, and return its panels."""
        board, panels = self._on_show()
        for entry in board.lit:
            assert self.model.name_of(entry)
        json.dumps(screen_data(self.visitor, Board(panels, board.lit)), allow_nan=False)
        assert len({panel.key for panel in panels}) == len(panels)
        for panel in panels:
            table_download(panel)
        self.controls()
        return panels

    def controls(self):
        context = self.visitor.context()
        items = [*self.visitor.view.controls(context), *lesson_of(context).items]
        for panel in self.panels.values():
            items += [*panel.controls, *panel.footer]
        return [item for item in leaves(items) if isinstance(item, Control)]

    def control(self, label):
        """By its label or, failing that, the label's beginning."""
        controls = self.controls()
        found = [control for control in controls if control.label == label]
        found = found or [control for control in controls if control.label.startswith(label)]
        assert found, (label, [control.label for control in controls])
        return found[0]

    def do(self, action):
        if isinstance(action, Download):
            return action.text
        self.visitor.perform(action)
        self.visitor.page = self.visitor.next_page or self.page
        self.visitor.next_page = ""
        return self

    def go_to(self, page):
        self.visitor.page = page
        return self

    def press(self, label):
        return self.do(self.control(label).act(None))

    def set(self, label, value):
        """An option is chosen by its label."""
        control = self.control(label)
        if control.options:
            (value,) = (key for key, option in control.options.items() if option == value)
        return self.do(control.act(value))

    def show(self, tab):
        return self.set("Show", tab)

    def click(self, key, payload):
        return self.do(self.panel(key).on_click(payload))

    def move(self, position):
        return self.do(self.player.move(position))

    def step(self, presses=1):
        return self.move(self.player.position + presses)

    def entry(self, table, row, column):
        entry = entry_named(self.model, (table, row, column))
        assert entry, (table, row, column)
        return entry

    def value(self, table, row, column):
        return float(self.model.exact(self.entry(table, row, column)))

    def type_in(self, table, row, column, text):
        typing_in.type_in(self.space, self.entry(table, row, column), text)
        assert not self.space.refused
        return self

    def focus(self, table, row, column):
        return self.do(self.visitor.view.on_focus(self.visitor.context(), self.entry(table, row, column)))

    def answer(self, grid, row, column, text):
        """In a Practice table, which is given by its title."""
        (found,) = (table for table in self.panel("answers").grids if table.title.startswith(grid))
        return self.do(found.on_type((found.rows.index(row), found.columns.index(column)), text))

    def observe(self, text):
        self.space.edit(self.work.with_record(Record(text)))
        return self

    def edit(self, model):
        self.space.edit(self.work.with_model(model))
        return self

    def remove_state(self, name):
        return self.edit(edits.remove_state(self.model, self.model.states.index(name)))

    def rename(self, which, old, new):
        model = edits.rename(self.model, which, getattr(self.model, which).index(old), new)
        renaming = Renaming.between(self.model, model, by_position=True)
        self.space.edit(self.work.with_model(model, renaming), renaming=renaming)
        return self

    def open(self, work):
        self.space.open(load_example(work).work if isinstance(work, str) else work)
        return self

    def undo(self):
        self.space.undo()
        return self
