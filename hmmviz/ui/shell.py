"""What surrounds every page: the toolbar above, and the grids beside."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

import streamlit as st

from hmmviz.model.errors import InputError
from hmmviz.model.table import Entry
from hmmviz.text.html import document_css
from hmmviz.ui import server, session
from hmmviz.ui.board import board, message
from hmmviz.ui.file_menus import file_menus
from hmmviz.ui.grids import model_grids
from hmmviz.ui.structure import structure_menus
from hmmviz.ui.toolbar import toolbar, toolbar_inputs
from hmmviz.ui.workspace import Workspace

PAGES = {
    "explore": "Explore",
    "step-through": "Step through",
    "simulate": "Simulate",
    "markov-chain": "Markov chain",
    "learn": "Learn",
    "what-if": "What if",
    "practice": "Practice",
}
# A page's body draws its side of the screen, and returns the entries to light up in the grids.
# If it raises a InputError, the message takes the place of what it has not drawn.
Body = Callable[[Workspace], Collection[Entry] | None]


@cache
def _styles(presenter: bool) -> str:
    names = ["app.css", "presenter.css"] if presenter else ["app.css"]
    return f"<style>{document_css()}{''.join((server.FRONTEND / name).read_text('utf-8') for name in names)}</style>"


def run_page(page: Any, pages: Mapping[str, Any]) -> None:
    st.set_page_config(page_title=f"{page.title} · hmmviz", page_icon="🎲", layout="wide")
    space = session.current()
    space.page = page.url_path or "explore"
    wanted, space.next_page = space.next_page, ""
    if wanted and wanted != space.page:
        st.switch_page(pages[wanted])
    st.html(_styles(space.view.flag("presenter")))
    file_menus(space)
    toolbar(space)
    if not server.kernels_ready.is_set():
        with st.spinner("Compiling the algorithms. Only the first start takes this long.", show_time=True):
            server.kernels_ready.wait()
    page.run()


def beside_grids(body: Body) -> None:
    """An edit reruns only the fragment, which holds as few elements as it can: each one costs the browser time."""
    space = session.current()
    headers = (space.model.states, space.model.alphabet)
    needed = 122 + max(len(names) * min(max(44, 8 + 7 * max(map(len, names))), 70) for names in headers)
    width = min(max(330, needed * (1.2 if space.view.flag("presenter") else 1)), 480)
    left, right = st.columns([width, 1330 - width], gap="xsmall")
    with left, st.container(key="model-panel", gap="xsmall"):
        structure_menus(space)
        grids = st.container()
    with right:
        _live(space, body, grids)


@st.fragment
def _live(space: Workspace, body: Body, grids: Any) -> None:
    if space.next_page or space.scratch["toolbar"] != toolbar_inputs(space):
        st.rerun()
    try:
        lit = body(space)
    except InputError as error:
        lit = None
        board(space, [message(error)], key="problem")
    with grids:
        model_grids(space, lit or ())
