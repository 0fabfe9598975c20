"""Results in, plotly figures out. Each takes a size in pixels, and shows itself in a notebook."""

from hmmviz.figures.base import Figure, Size
from hmmviz.figures.curves import histogram, lines, state_probabilities
from hmmviz.figures.diagram import state_diagram
from hmmviz.figures.heatmap import trellis_heatmap

__all__ = ["Figure", "Size", "histogram", "lines", "state_diagram", "state_probabilities", "trellis_heatmap"]
