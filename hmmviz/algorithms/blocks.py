"""A large table in as many blocks as a picture of it has room for."""

import numpy as np

from hmmviz.algorithms.binning import bin_edges


def largest_in_blocks(values: np.ndarray, rows: int, columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each block's largest value, so that a lone one still shows; and the edges of the blocks' rows and columns."""
    height, width = values.shape
    row_edges = bin_edges(range(height), rows)
    column_edges = bin_edges(range(width), columns)
    narrow = np.maximum.reduceat(values, column_edges[:-1], axis=1)
    return np.maximum.reduceat(narrow, row_edges[:-1], axis=0), row_edges, column_edges
