"""The least app with a plotly chart, for timing the start."""

import streamlit as st

st.plotly_chart({"data": [{"type": "bar", "y": [1, 3, 2]}]})
