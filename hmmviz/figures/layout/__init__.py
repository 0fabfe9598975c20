"""Where the states of a diagram go, when nobody has placed them."""

from hmmviz.figures.layout.shapes import Layout
from hmmviz.figures.layout.structure import is_outgrown, layout_of

__all__ = ["Layout", "is_outgrown", "layout_of"]
