"""The state diagram."""

from hmmviz.figures.diagram.whole import state_diagram

__all__ = ["state_diagram"]
