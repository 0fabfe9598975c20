"""Open, Save, Export and Share."""

import re
from functools import partial
from urllib.parse import parse_qs, urlsplit

import numpy as np
import streamlit as st

from hmmviz.files.link import PARAMETER, from_link
from hmmviz.files.model_file import work_text
from hmmviz.files.read.matrix import Matrix, chain_from, with_matrix
from hmmviz.files.read.opening import open_file
from hmmviz.files.write.csv import csv_text, table_rows
from hmmviz.files.write.script import hmmlearn_obstacle, hmmlearn_script, hmmviz_script
from hmmviz.files.write.tikz import tikz_document
from hmmviz.model.observations import CODE
from hmmviz.model.table import TITLES, TableName
from hmmviz.model.work import Work
from hmmviz.text.document import Grid
from hmmviz.text.numbers import show
from hmmviz.ui import controls
from hmmviz.ui.session import address_query
from hmmviz.ui.workspace import Workspace

PREVIEW = 6


def file_menus(space: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="files", gap="xsmall", width="content"):
        if not space.view.flag("presenter"):
            controls.popover("Open", "open-menu", partial(_open_menu, space), icon=":material/folder_open:")
            _save_button(space, "Save", icon=":material/download:")
            controls.popover("Export", "export-menu", partial(_export_menu, space))
            controls.popover("Share", "share-menu", partial(_share_menu, space), icon=":material/link:")
        controls.toggle(space, "Presenter", "presenter")


def _save_button(space: Workspace, label: str, **how: object) -> None:
    stem = space.work.example or space.work.title
    name = re.sub(r"[^a-z0-9]+", "-", stem.lower()).strip("-")[:40] or "model"
    controls.download(label, f"{name}.json", lambda: work_text(space.work), **how)


def _open_menu(space: Workspace) -> None:
    turn = space.scratch.get("uploads", 0)
    if space.notice and space.notice.tone == "error":
        controls.show([space.notice])
    if matrix := space.scratch.get("matrix"):
        _place_matrix(space, matrix)
        return

    def take(key: str) -> None:
        if given := st.session_state[key]:
            _open(space, given.encode() if isinstance(given, str) else given.getvalue())
            space.scratch["uploads"] = turn + 1

    for widget, label, key in (
        (st.file_uploader, "A model file, a matrix, sequences or a Rosalind problem", f"upload{turn}"),
        (st.text_area, "Or paste one of them, or a share link", f"pasted{turn}"),
    ):
        widget(label, key=key, on_change=controls.guarded(space, take), args=(key,), width=400)


def _open(space: Workspace, data: bytes) -> None:
    if re.fullmatch(rb"\s*https?://[!-~]+\s*", data):
        work, view = from_link(parse_qs(urlsplit(data.decode().strip()).query).get(PARAMETER, [""])[0])
        space.open(work)
        space.view.update(view)
        st.session_state["open-menu"] = False
        return
    opened = open_file(data, space.work)
    if opened.matrix:
        space.scratch.update(matrix=opened.matrix, matrix_as_sequences=opened.work)
        space.notice = None
    elif opened.work:
        space.open(opened.work)
        space.say(f"{opened.summary} Undo brings back what was here.")
        if opened.iterations is not None:
            space.view.update(
                {"learn.iterations": opened.iterations, "learn.hold": ["initial"], "learn.converge": False}
            )
            space.view["learn.method"] = "baum-welch"
            space.say(
                f"{opened.summary} The Learn page is set to its {opened.iterations} iterations, with the start held."
            )
        st.session_state["open-menu"] = False


def _place_matrix(space: Workspace, matrix: Matrix) -> None:
    height, width = matrix.values.shape
    controls.say(f"A matrix of {height} × {width}" + (", which begins:" if max(height, width) > PREVIEW else ":"), "")
    names = matrix.row_labels or [""] * height
    rows = [[name, *(show(value, 4) for value in row[:PREVIEW])] for name, row in zip(names[:PREVIEW], matrix.exact)]
    controls.show([Grid(["", *(matrix.column_labels or [""] * width)[:PREVIEW]], rows)])

    def become(changed: Matrix) -> None:
        space.scratch["matrix"], space.notice = changed, None

    def finish(work: Work | None = None, table: TableName | None = None) -> None:
        if table:
            space.set_model(with_matrix(space.model, table, matrix), tidy=True)
        elif work:
            space.open(work)
        del space.scratch["matrix"]
        st.session_state["open-menu"] = False

    if matrix.needs_transposing:
        controls.say("Its columns sum to 1, not its rows. Here, rows are “from”.", "warning")
    elif not matrix.rows_sum_to_one:
        controls.say("Its rows do not sum to 1. If these are counts, divide each row by its sum.", "warning")
    with controls.row():
        if not matrix.rows_sum_to_one:
            controls.button(space, "Transpose", lambda: become(matrix.transposed()))
            controls.button(space, "Normalise", lambda: become(matrix.normalised()))
        else:
            for table in space.model.tables:
                if table != "initial" or height == 1:
                    controls.button(space, f"Use as {TITLES[table].lower()}", partial(finish, None, table))
            if height == width:
                controls.button(space, "Use as a new chain", lambda: finish(Work(chain_from(matrix))))
        if as_sequences := space.scratch.get("matrix_as_sequences"):
            controls.button(space, "Read it as sequences", partial(finish, as_sequences))
        controls.button(space, "Cancel", finish, type="tertiary")


def _export_menu(space: Workspace) -> None:
    def codes() -> np.ndarray:
        found = space.work.record.readable_codes(space.model)
        return np.empty(0, CODE) if found is None else found

    def table_text(table: TableName) -> str:
        return csv_text(table_rows(space.model, table))

    for table in space.model.tables:
        controls.download(f"{TITLES[table]} as CSV", f"{table}.csv", partial(table_text, table))
    controls.download("Diagram as TikZ", "diagram.tex", lambda: tikz_document(space.model, space.now.layout.places))
    controls.download("Script for hmmviz", "model_hmmviz.py", lambda: hmmviz_script(space.model, codes()))
    if obstacle := hmmlearn_obstacle(space.model, codes()):
        controls.say(obstacle)
    else:
        controls.download("Script for hmmlearn", "model_hmmlearn.py", lambda: hmmlearn_script(space.model, codes()))
    controls.say("Each panel's ⤓ menu has its figure and its table.")


def app_address() -> str:
    """Where this visitor reaches the app, ending in a slash."""
    parts = urlsplit(st.context.url or "http://localhost:8501")
    return f"{parts.scheme}://{parts.netloc}/" + "".join(
        f"{p}/" for p in st.get_option("server.baseUrlPath").split("/") if p
    )


def _share_menu(space: Workspace) -> None:
    query, warning = address_query(space)
    if warning:
        controls.say(warning, "warning")
        _save_button(space, "Save the file")
        return
    st.code(f"{app_address()}{space.page if space.page != 'explore' else ''}?{query}", language=None, width=400)
    st.html('<p class="hmm-copied" role="status"></p>')
    controls.say(
        "It holds the model, the observations, this page and its view. It opens for anyone who can reach this address; "
        "anyone else can paste it under Open in their own hmmviz."
    )
