"""Probabilities, models, observations and pure edits of a model."""
