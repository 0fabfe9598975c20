"""Practice: check a hand calculation, or set exercises."""

from hmmviz.ui.shell import show
from hmmviz.views import practice

show(practice.VIEW)
