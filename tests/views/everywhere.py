"""Every tab of every page, as {name: (page, settings)}."""

from hmmviz.teaching.exercises import TASKS
from hmmviz.views import markov_chain, simulate, step_through, what_if

TABS = {
    "explore": ("explore", {}),
    **{f"step {tab}": ("step-through", {"step.tab": tab}) for tab in step_through.TABS},
    **{f"simulate {tab}": ("simulate", {"simulate.tab": tab, "simulate.count": 50}) for tab in simulate.TABS},
    **{f"chain {tab}": ("markov-chain", {"chain.tab": tab}) for tab in markov_chain.TABS},
    "learn": ("learn", {"learn.iterations": 3}),
    "learn random": ("learn", {"learn.start": "random", "learn.iterations": 3, "learn.restarts": 2}),
    **{f"what-if {tab}": ("what-if", {"what-if.tab": tab}) for tab in what_if.TABS},
    **{f"practice {task}": ("practice", {"practice.task": task}) for task in TASKS},
    "practice exercises": ("practice", {"practice.tab": "exercises", "set.names": "2"}),
}
