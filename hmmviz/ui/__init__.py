"""The only Streamlit in the package: the session, shared panels, and the grid and chart components."""
