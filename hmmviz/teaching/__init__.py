"""Explanations, worked solutions, exercises and marking, all as data for others to render."""
