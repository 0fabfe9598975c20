"""Every page's view, by its path. Importing this declares all their settings."""

from dataclasses import replace

from hmmviz.views import explore, learn, markov_chain, practice, simulate, step_through, what_if
from hmmviz.views.core.panels import Board, View, message

ONLY_SYMBOLS = "This model emits numbers, which this page does not take yet."


def _for_symbols(view: View) -> View:
    """Given a model that emits numbers, the page says so and does nothing else."""
    refusal = Board([message(ONLY_SYMBOLS)])
    return replace(
        view,
        board=lambda context: view.board(context) if context.model.has_symbols else refusal,
        controls=lambda context: view.controls(context) if context.model.has_symbols else (),
    )


_PAGES = (explore, step_through, simulate, markov_chain, learn, what_if, practice)
_TAKE_NUMBERS = (explore, step_through, simulate, markov_chain, what_if, practice)
VIEWS = {page.VIEW.path: page.VIEW if page in _TAKE_NUMBERS else _for_symbols(page.VIEW) for page in _PAGES}
HOME = explore.VIEW.path
