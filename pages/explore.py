"""Explore: the diagram, a histogram and both trellises, following every edit."""

from hmmviz.ui.shell import show
from hmmviz.views import explore

show(explore.VIEW)
