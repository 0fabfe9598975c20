"""Choosing among runs from several starts."""

from collections.abc import Sequence

from hmmviz.algorithms.training import Training


def best_run(runs: Sequence[Training]) -> Training:
    """A collapsed run owes its score to the floor, so it never beats one that has not collapsed."""
    return max(runs, key=lambda run: (not run.collapsed, run.objectives[-1]))
