"""A table that is too large to read as numbers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from hmmviz.algorithms.blocks import largest_in_blocks
from hmmviz.figures.base import DEFAULT_SIZE, MARGIN, TINY_TEXT, Figure, Size, axis, literal, numbers, plot
from hmmviz.text.names import told_apart

MOST_BLOCKS = 100
LABEL_LETTERS = 9
ROW_LABEL_PIXELS = 16
COLUMN_LABEL_PIXELS = 70
SHADES = [[0, "rgba(43,125,200,0.04)"], [0.05, "rgba(43,125,200,0.25)"], [1, "rgba(43,125,200,1)"]]


def matrix_heatmap(
    rows: Sequence[str], columns: Sequence[str], values: np.ndarray, size: Size = DEFAULT_SIZE
) -> Figure:
    """Where a patch covers several cells, it shows the largest. What is not finite is left blank."""
    blocks, row_edges, column_edges = largest_in_blocks(values, MOST_BLOCKS, MOST_BLOCKS)
    row_names = _block_names(rows, row_edges)
    column_names = _block_names(columns, column_edges)
    largest = "" if blocks.shape == values.shape else "at most "
    heatmap = {
        "type": "heatmap",
        "x": column_names,
        "y": row_names,
        "z": numbers(np.vectorize(lambda value: float(f"{value:.4g}"))(blocks)),
        "zmin": 0,
        "colorscale": SHADES,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "tickfont": {"size": TINY_TEXT}, "x": 1, "xpad": 4},
        "hoverongaps": False,
        "hovertemplate": f"%{{y}}<br>%{{x}}<br>{largest}%{{z}}<extra></extra>",
    }
    x = _names_axis(columns, column_edges, size.width // COLUMN_LABEL_PIXELS) | {"tickangle": 0}
    y = _names_axis(rows, row_edges, size.height // ROW_LABEL_PIXELS) | {"autorange": "reversed"}
    return plot([heatmap], size, x, y, margin={**MARGIN, "l": 76, "r": 64, "b": 24})


def _block_names(names: Sequence[str], edges: np.ndarray) -> list[str]:
    spans = zip(edges[:-1], edges[1:] - 1)
    return [literal(names[first] if first == last else f"{names[first]} to {names[last]}") for first, last in spans]


def _names_axis(names: Sequence[str], edges: np.ndarray, most_labels: int) -> dict[str, Any]:
    blocks = range(0, len(edges) - 1, math.ceil((len(edges) - 1) / max(most_labels - 1, 1)))
    labels = told_apart([names[edges[block]] for block in blocks], LABEL_LETTERS)
    return axis(type="category", tickvals=list(blocks), ticktext=list(map(literal, labels)), showgrid=False)
