"""Markov chain: a plain chain, or the hidden chain of an HMM."""

from hmmviz.ui.shell import show
from hmmviz.views import markov_chain

show(markov_chain.VIEW)
