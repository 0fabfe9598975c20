"""From data that was just opened to its fitted model."""

from hmmviz.model.work import Work
from hmmviz.views.core.actions import Change


def open_and_fit(work: Work) -> Change:
    """The work's model gives only the family."""
    return Change(opened=work, page="learn")
