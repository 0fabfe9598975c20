"""The server's side of a tab: events go in as the browser sends them, and the screen's data comes out."""

import base64
import json

from hmmviz.examples import load_example
from hmmviz.ui.components.screen import screen_data
from hmmviz.ui.session.address import first_workspace
from hmmviz.ui.session.events import take_events
from hmmviz.ui.session.visitor import Visitor
from hmmviz.ui.session.workspace import Workspace


class Screen:
    def __init__(self, work="lunch", page="explore", settings=None):
        work = load_example(work).work if isinstance(work, str) else work
        self.visitor = Visitor(Workspace(work, settings), page=page)

    @property
    def work(self):
        return self.visitor.space.work

    @property
    def model(self):
        return self.work.model

    @property
    def data(self):
        return json.loads(json.dumps(screen_data(self.visitor, self.visitor.board()), allow_nan=False))

    def send(self, *events):
        """In one batch."""
        first = self.visitor.done + 1
        take_events(self.visitor, [{**event, "id": number} for number, event in enumerate(events, first)])
        self.visitor.page = self.visitor.next_page or self.visitor.page
        self.visitor.next_page = ""
        return self

    def use(self, key, value=None, **scope):
        return self.send(control(key, value, **scope))

    def open(self, data):
        return self.use("file", {"size": len(data), "content": base64.b64encode(data).decode()}, menu="Open")

    def reloaded(self):
        address = self.visitor.work_address()
        other = Screen()
        space = first_workspace(address.query, address.parts, self.data["keep"]["private"])
        other.visitor = Visitor(space, page=self.visitor.page)
        return other


def control(key, value=None, **scope):
    return {"type": "control", "key": key, "value": value, **scope}


def typed(grid, row, column, text, **scope):
    return {"type": "type", "grid": grid, "row": row, "column": column, "text": text, **scope}


UNDO = {"type": "undo"}
REDO = {"type": "redo"}
