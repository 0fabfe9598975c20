"""A visitor who does anything at all, at random."""

import random

from hmmviz.model import edits
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.text.document import Grid
from hmmviz.ui.session import typing_in
from hmmviz.views.core.panels import Player
from hmmviz.views.pages import VIEWS
from tests.oracle import AWKWARD_NAMES
from tests.views.tab import Tab

EXAMPLES = ["lunch", "birth-life-death", "profile", "drunkards-walk", "land-of-oz", "healthy-fever", "splice-site"]
SERIES = ["earthquakes", "nile", "old-faithful", "us-growth"]
NUMBERS = ["0", "3", "41", "1000", "1e9", "2.5", "-7"]
PROBABILITIES = ["0", "1", "0.5", "1/3", "30%", "0,9", "1e-9", "1e-320", "2", "x", ""]
SMALL = {
    "fit.states": 2,
    "simulate.count": 20,
    "learn.iterations": 3,
    "learn.restarts": 2,
    "learn.length": 30,
    "learn.count": 3,
}


class Walk:
    def __init__(self, seed, first=EXAMPLES):
        self.rng = random.Random(seed)
        self.tab = Tab(self.rng.choice(first), self.rng.choice(list(VIEWS)), {"set.names": "2"})
        self.tab.visitor.width = self.rng.choice([390, 1330, 1330])

    def step(self):
        """Returns what was done. Only an action may be refused: drawing the page must never be."""
        self.tab.space.settings = SMALL | self.tab.space.settings
        weights = {
            self.use_control: 12,
            self.click: 5,
            self.move: 3,
            self.drag: 2 if self.tab.model.numeric else 0,
            self.go_to: 2,
            self.type_in: 3,
            self.answer: 2,
            self.focus: 1,
            self.observe: 1,
            self.reshape: 3,
            self.travel: 1,
            self.open: 0.5,
        }
        [action] = self.rng.choices(list(weights), list(weights.values()))
        try:
            action()
        except InputError as error:
            assert str(error)
        self.tab.draw()
        return action.__name__

    def names(self, among):
        words = [*among, *among, *among, "?", "nonsense"]
        return ", ".join(self.rng.choices(words, k=self.rng.randrange(5)))

    def use_control(self):
        controls = self.tab.controls()
        if not controls:
            return
        control = self.rng.choice(controls)
        if control.key.startswith("lesson") and self.rng.random() < 0.8:
            return
        if control.options:
            value = self.rng.choice(list(control.options))
        elif control.kind == "number":
            value = self.rng.choice([control.look["low"], 2, 3, 5, "x"])
        elif control.kind == "toggle":
            value = not control.value
        else:
            value = self.rng.choice([self.names(self.tab.model.states), self.rng.choice(PROBABILITIES)])
        self.tab.do(control.act(value))

    def click(self):
        panel = self.rng.choice(list(self.tab.panels.values()))
        if panel.on_arrow and self.rng.random() < 0.5:
            self.tab.do(panel.on_arrow(self.rng.randint(-1, 1), self.rng.randint(-1, 1)))
        elif panel.on_zoom and self.rng.random() < 0.5:
            self.tab.do(panel.on_zoom([self.rng.randint(-2, 30), self.rng.randint(-2, 30)]))
        elif panel.on_click and (payloads := [item for item in self.payloads(panel) if item is not None]):
            self.tab.click(panel.key, self.rng.choice(payloads))

    def payloads(self, panel):
        for grid in panel.blocks:
            if isinstance(grid, Grid):
                yield from (action for row in grid.actions for action in row)
        figure = self.tab.figure(panel.key) if panel.figure else {"data": []}
        if panel.on_zoom:
            guide = figure["layout"]["meta"]["timeline"]
            time = self.rng.randrange(*guide["times"])
            for track in guide["tracks"]:
                rows = self.rng.sample(track["rows"], min(len(track["rows"]), 1))
                yield {"track": track["key"], "times": [time, time + 1], "rows": rows}
        for trace in figure["data"]:
            if trace["type"] == "heatmap":
                yield [self.rng.choice(trace["x"]), self.rng.choice(trace["y"])]
            elif trace.get("hoverinfo") != "skip":
                yield from trace.get("customdata", ())

    def drag(self):
        if (panel := self.tab.panels.get("values")) and panel.on_drag:
            layout = self.tab.figure("values")["layout"]
            marks = self.rng.choice(layout["meta"]["marks"])
            x = self.rng.choice([*layout["xaxis"]["range"], *marks["x"], self.rng.uniform(*layout["xaxis"]["range"])])
            self.tab.do(panel.on_drag({"kind": marks["kind"], "index": self.rng.randrange(len(marks["x"])), "x": x}))

    def move(self):
        if isinstance(player := self.tab.board.content, Player):
            self.tab.move(self.rng.choice([self.rng.randrange(player.count), player.count - 1]))

    def go_to(self):
        self.tab.go_to(self.rng.choice(list(VIEWS)))

    def entry(self):
        name, table = self.rng.choice(list(self.tab.model.all_tables.items()))
        return Entry(name, *map(self.rng.randrange, table.values.shape))

    def type_in(self):
        texts = PROBABILITIES + NUMBERS if self.tab.model.numeric else PROBABILITIES
        typing_in.type_in(self.tab.space, self.entry(), self.rng.choice(texts))

    def answer(self):
        if grids := [grid for panel in self.tab.panels.values() for grid in panel.grids]:
            grid = self.rng.choice(grids)
            cell = self.rng.randrange(len(grid.rows)), self.rng.randrange(len(grid.columns))
            self.tab.do(grid.on_type(cell, self.rng.choice(PROBABILITIES)))

    def focus(self):
        if on_focus := self.tab.visitor.view.on_focus:
            self.tab.do(on_focus(self.tab.visitor.context(), self.entry()))

    def observe(self):
        self.tab.observe(self.names(self.tab.model.alphabet or NUMBERS))

    def reshape(self):
        tab = self.tab
        model = tab.model
        state = self.rng.randrange(len(model.states))
        name = self.rng.choice([*AWKWARD_NAMES, "S3", "S4"])
        changes = [
            lambda: tab.edit(edits.add_state(model)),
            lambda: tab.edit(edits.remove_state(model, state)),
            lambda: tab.rename("states", model.states[state], name),
        ]
        if isinstance(model, HMM):
            changes.append(lambda: tab.edit(edits.set_kind(model, state, self.rng.choice(edits.KINDS))))
        if isinstance(model, HMM) and model.has_symbols:
            symbol = self.rng.randrange(len(model.symbols))
            changes += [
                lambda: tab.edit(edits.add_symbol(model)),
                lambda: tab.edit(edits.remove_symbol(model, symbol)),
                lambda: tab.rename("symbols", model.symbols[symbol], name),
            ]
        self.rng.choice(changes)()

    def travel(self):
        self.rng.choice([self.tab.space.undo, self.tab.space.undo, self.tab.space.redo])()

    def open(self):
        self.tab.open(self.rng.choice([*EXAMPLES, *SERIES]))
