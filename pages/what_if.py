"""What if: one parameter swept, two as a landscape, and two models compared."""

from hmmviz.ui.shell import show
from hmmviz.views import what_if

show(what_if.VIEW)
