"""The Explore screen, with the same figures, on stock widgets and default settings."""

import pandas as pd
import streamlit as st

import hmmviz
from hmmviz.algorithms.statistics import exact_distribution, measured
from hmmviz.figures import Size, histogram, state_diagram, trellis_heatmap
from hmmviz.files.link import from_link
from hmmviz.model.models import as_hmm

st.set_page_config(layout="wide")
work = from_link(st.query_params["m"])[0]
model, tables = as_hmm(work.model), {}
example, typed, *buttons = st.columns([3, 6, 1, 1, 1])
example.selectbox("Example", hmmviz.EXAMPLES)
observations = typed.text_input("Observations", work.record.observations)
for column, label in zip(buttons, ("Sample", "Undo", "Redo")):
    column.button(label)
left, right = st.columns([1, 3])
for name, table in model.tables.items():
    rows, columns = model.labels(name)
    edited = left.data_editor(
        pd.DataFrame(table.values, [row or "start" for row in rows], columns), key=name
    ).to_numpy()
    tables[str(name)] = (edited / edited.sum(axis=1, keepdims=True)).squeeze()
model = model.replace(**tables)
counts = measured(hmmviz.sample(model, 2000, 20, seed=0), "symbol").values
forward, size = hmmviz.forward(model, observations), Size(470, max(150, 24 + 21 * len(model.states)))
figures = (
    state_diagram(model, Size(550, 260)),
    histogram(counts, exact_distribution(model, "symbol", 20), Size(390, 260)),
    trellis_heatmap(forward, size),
    trellis_heatmap(hmmviz.viterbi(model, observations), size),
)
for number, (place, figure) in enumerate(zip([*right.columns(2), *right.columns(2)], figures)):
    place.plotly_chart(figure, key=f"chart{number}")
right.write(f"P(observations) = {forward.probability:.6g}")
