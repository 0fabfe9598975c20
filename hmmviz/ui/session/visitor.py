"""One browser tab: its workspace, and what it is looking at."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

from hmmviz.model.errors import InputError
from hmmviz.model.models import Model
from hmmviz.ui.session.address import Address, address_of
from hmmviz.ui.session.typing_in import Drag
from hmmviz.ui.session.workspace import Workspace
from hmmviz.views.core.actions import Action, Change, Download
from hmmviz.views.core.context import Context
from hmmviz.views.core.memory import Memory
from hmmviz.views.core.panels import Board, View
from hmmviz.views.core.screen import GAP, NARROW, Screen
from hmmviz.views.pages import HOME, VIEWS
from hmmviz.views.shared.problems import problem_panel
from hmmviz.views.shared.settings import PRESENTER

PRESENTER_ZOOM = 1.2
# The grids' width in pixels, on a page of the usual width; on another, they take the same share.
USUAL_WIDTH = 1330
NARROWEST_GRIDS = 326
WIDEST_GRIDS = 476
ROW_LABEL_WIDTH = 122


@dataclass(frozen=True)
class Opening:
    """A file that is being opened, with the answers to how it should be read."""

    data: bytes = field(repr=False)
    choices: Mapping[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Visitor:
    """`address` is where the tab reaches the app, and `done` is the number of its last event that was taken."""

    space: Workspace
    address: str = "http://localhost:8501/"
    width: int = USUAL_WIDTH
    height: int = 768
    done: int = 0
    page: str = HOME
    next_page: str = ""
    menu: str = ""
    pasted: str = ""
    opening: Opening | None = None
    drag: Drag | None = None
    # Files and parts of the work that go with every answer, until the browser shows that it has had one.
    downloads: dict[int, Download] = field(default_factory=dict)
    sent_parts: set[str] = field(default_factory=set)
    kept_parts: set[str] = field(default_factory=set)
    memory: Memory = field(default_factory=Memory)
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def view(self) -> View:
        return VIEWS[self.page]

    @property
    def zoom(self) -> float:
        return PRESENTER_ZOOM if PRESENTER.read(self.space.settings.get(PRESENTER.key)) else 1.0

    @property
    def grids_width(self) -> int:
        """0 if the page is so narrow that the grids stand above the board."""
        if self.width < NARROW:
            return 0
        wanted = _width_of_grids(self.space.model) * self.zoom
        return round(min(max(wanted, NARROWEST_GRIDS), WIDEST_GRIDS) * self.width / USUAL_WIDTH)

    def context(self) -> Context:
        board_width = self.width - self.grids_width - GAP if self.grids_width else self.width
        return Context(
            work=self.space.work,
            settings=self.space.settings,
            screen=Screen(board_width, self.height, self.zoom),
            kept_layout=self.space.now.layout,
            emptied=self.space.now.draft.emptied,
            address=self.address,
            memory=self.memory,
        )

    def board(self, view: View | None = None) -> Board:
        context = self.context()
        try:
            return (view or self.view).board(context)
        except InputError as error:
            return Board([problem_panel(context, error)])

    def work_address(self) -> Address:
        return address_of(self.space.work, self.space.settings, self.memory)

    def perform(self, action: Action, joins_last: bool = False) -> None:
        if isinstance(action, Change):
            self.space.apply(action, joins_last)
            self.next_page = action.page or self.next_page
        elif isinstance(action, Download):
            self.downloads[self.done] = action


def _width_of_grids(model: Model) -> int:
    def column_width(names: tuple[str, ...]) -> int:
        letters = max(map(len, names))
        return min(max(44, 8 + 7 * letters), 70)

    return ROW_LABEL_WIDTH + max(len(names) * column_width(names) for names in (model.states, model.alphabet))
