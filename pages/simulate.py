"""Simulate: histograms against exact theory, several series, and one sequence as it is made."""

from hmmviz.ui.shell import show
from hmmviz.views import simulate

show(simulate.VIEW)
