"""For each page, its settings and its panels, as functions of the work. There is no Streamlit here."""
