"""The Explore screen, with the same figures, on stock widgets and default settings."""

import pandas as pd
import streamlit as st

import hmmviz
from hmmviz.figures import Size
from hmmviz.files.link import from_link
from hmmviz.model.work import Record, Work
from hmmviz.text.document import plain_text
from hmmviz.views import explore
from hmmviz.views.core.context import Context
from hmmviz.views.core.screen import COLUMNS

st.set_page_config(layout="wide")
work, _ = from_link(st.query_params["m"])

example, typed, *buttons = st.columns([3, 6, 1, 1, 1])
example.selectbox("Example", hmmviz.EXAMPLES)
observations = typed.text_input("Observations", work.record.observations)
for column, label in zip(buttons, ("Sample", "Undo", "Redo")):
    column.button(label)

left, right = st.columns([1, 3])
tables = {}
for name, table in work.model.tables.items():
    rows, columns = work.model.labels(name)
    frame = pd.DataFrame(table.values, [row or "start" for row in rows], columns)
    edited = left.data_editor(frame, key=name).to_numpy()
    tables[str(name)] = (edited / edited.sum(axis=1, keepdims=True)).squeeze()

context = Context(Work(work.model.replace(**tables), (Record(observations),)))
halves = []
for panel in explore.VIEW.board(context).panels:
    if not panel.figure:
        right.text(plain_text(panel.title))
        continue
    if panel.span < COLUMNS:
        halves = halves or right.columns(2)
    place = halves.pop(0) if halves else right
    place.plotly_chart(panel.figure(Size(context.screen.panel_width(panel.span), panel.height)), key=panel.key)
