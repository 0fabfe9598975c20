"""The screen as data for the browser."""
