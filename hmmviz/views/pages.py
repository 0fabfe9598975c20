"""Every page's view, by its path. Importing this declares all their settings."""

from hmmviz.views import explore, learn, markov_chain, practice, simulate, step_through, what_if

VIEWS = {
    module.VIEW.path: module.VIEW
    for module in (explore, step_through, simulate, markov_chain, learn, what_if, practice)
}
HOME = explore.VIEW.path
