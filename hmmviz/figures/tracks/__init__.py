"""Whole sequences as tracks on one time axis. Detail appears as the positions get room."""
