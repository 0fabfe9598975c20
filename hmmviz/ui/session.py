"""Finding a visitor's workspace, and keeping it in the address."""

import os
from dataclasses import replace

import streamlit as st

from hmmviz.examples import load_example
from hmmviz.files.link import PARAMETER, TooLongForLink, from_link, to_link
from hmmviz.files.model_file import load_work
from hmmviz.model.errors import InputError
from hmmviz.model.work import Work
from hmmviz.ui.workspace import Workspace

START_FILE_VARIABLE = "HMMVIZ_MODEL_FILE"
LEFT_OUT = "left_out"
# A class list must not travel in a link that the teacher shares.
PRIVATE = ("set.names",)


def current() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = _first_workspace(st.query_params.get(PARAMETER), st.query_params.get(LEFT_OUT))
    return st.session_state["workspace"]


def _first_workspace(link: str | None, left_out: str | None) -> Workspace:
    try:
        if link:
            space = Workspace(*from_link(link))
        else:
            file = os.environ.get(START_FILE_VARIABLE)
            space = Workspace(load_work(file) if file else load_example("lunch").work)
    except InputError as error:
        space = Workspace(load_example("lunch").work)
        space.say(f"{error} This is the lunch example instead.", "error")
    if left_out:
        what = "observations were" if link else "model was"
        space.say(f"The {what} too long for the address. Open the saved file to bring the work back.", "warning")
    return space


def address_query(space: Workspace) -> tuple[str, str]:
    """The query string that brings this work back, and a warning if it cannot hold all of it."""
    bare = replace(space.work, sequences=Work.sequences, selected=0)
    view = {key: value for key, value in space.view.items() if key not in PRIVATE}
    for work, flag, what in ((space.work, "", ""), (bare, f"&{LEFT_OUT}=1", "The observations are")):
        try:
            return f"{PARAMETER}={to_link(work, view)}{flag}", what and _TOO_LONG.format(what)
        except TooLongForLink:
            continue
    return f"{LEFT_OUT}=1", _TOO_LONG.format("The model is")


_TOO_LONG = "{} too long for a link, so a reload would lose work. Save keeps everything in a file."
