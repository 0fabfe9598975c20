"""From data, or a few numbers, to a model."""
