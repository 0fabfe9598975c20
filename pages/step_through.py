"""Step through: the algorithms cell by cell, the state at each position, and all the paths."""

from hmmviz.ui.shell import show
from hmmviz.views import step_through

show(step_through.VIEW)
