"""Every view of odd models, without a browser: none may raise, or pass off an internal error as a message."""

import logging

import pytest
from hmmviz.ui.workspace import Workspace
from streamlit.testing.v1 import AppTest

from hmmviz.model.edits import new_model
from hmmviz.model.work import Record, Work
from hmmviz.ui import server, shell
from tests.browser.driver import ROOT
from tests.browser.views import VIEWS
from tests.oracle import random_case

MORE_VIEWS = [
    *(("step-through", {"step.tab": name, f"step.{name}.cell": 99}) for name in ("backward", "posterior", "viterbi")),
    (
        "step-through",
        {"step.tab": "viterbi", "step.by_column": True, "step.guess": True, "step.viterbi.column.guess": 3},
    ),
    *(("simulate", {"simulate.measure": name, "simulate.filled": 0}) for name in ("frequencies", "state", "stay")),
    *(
        (
            "learn",
            {"learn.data": "sampled", "learn.length": 50, "learn.method": method, "learn.entry": ["initial", 0, 0]},
        )
        for method in ("baum-welch", "viterbi", "counting")
    ),
    *(
        ("practice", {"practice.task": task, f"answer.{task}.{table}.0.0": "0.123", "hints": 2})
        for task, table in (
            ("viterbi", "table"),
            ("posterior", "table"),
            ("baum-welch", "initial"),
            ("stationary", "stationary"),
        )
    ),
    ("", {"cell": ["viterbi", 99, -4], "scale": [], "window": 10**30, "focus": "x", "counted": 1.5}),
]
WORKS = [
    *(Work(model, (Record(" ".join(observations)),)) for model, observations in map(random_case, range(12))),
    Work(new_model(1, 1), (Record("a"),)),
    Work(new_model(1, 0), (Record("S1 ?"),)),
    Work(new_model(3, 2)),
]


@pytest.mark.parametrize("work", WORKS)
def test_every_view_of_an_odd_model(work, monkeypatch):
    logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True
    errors = []
    monkeypatch.setattr(shell, "message", lambda error, show=shell.message: errors.append(error) or show(error))
    monkeypatch.setattr(server, "assets_path", str)
    for path, view in (*VIEWS, *MORE_VIEWS):
        space = Workspace(work, view)
        space.scratch["toolbar"] = shell.toolbar_inputs(space)
        app = AppTest.from_file(ROOT / "pages" / f"{(path or 'explore').replace('-', '_')}.py", default_timeout=60)
        app.session_state["workspace"] = space
        assert [(error.message, error.stack_trace[-3:]) for error in app.run().exception] == [], (path, view)
        # Our messages are sentences; those of NumPy and the standard library are not.
        assert all(str(error).endswith((".", "?")) for error in errors), (path, view, errors)
