"""Inference, paths, sampling, exact statistics and learning."""
