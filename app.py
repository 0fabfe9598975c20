"""Navigation. Start it with `streamlit run app.py`, or with the `hmmviz` command."""

import streamlit as st

from hmmviz.ui import server
from hmmviz.ui.shell import run_page
from hmmviz.views.pages import HOME, VIEWS


def main() -> None:
    pages = {
        path: st.Page(f"pages/{path.replace('-', '_')}.py", title=view.title, url_path=path, default=path == HOME)
        for path, view in VIEWS.items()
    }
    run_page(st.navigation(list(pages.values()), position="top"), pages)


app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
