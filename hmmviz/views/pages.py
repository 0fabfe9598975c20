"""Every page's view, by its path. Importing this declares all their settings."""

from hmmviz.views import explore, learn, markov_chain, practice, simulate, step_through, what_if

_PAGES = (explore, step_through, simulate, markov_chain, learn, what_if, practice)
VIEWS = {page.VIEW.path: page.VIEW for page in _PAGES}
HOME = explore.VIEW.path
