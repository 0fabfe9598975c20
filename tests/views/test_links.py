"""Links made by version 0.1.0, beside what its pages showed for them. `view` spells out what each link holds."""

import json
import re
from pathlib import Path

import pytest

from hmmviz.examples import load_example
from hmmviz.files.link import from_link, to_link
from hmmviz.views.core.settings import DECLARED, Kept, kept
from hmmviz.views.links import work_and_settings
from hmmviz.views.pages import VIEWS
from tests.views.tab import Tab

CASES = json.loads((Path(__file__).parent / "fixtures" / "format-1-links.json").read_text("utf-8"))
NONSENSE = [None, True, -1, 10**30, 1.5, "x", "transitions.²", [], {}, ["viterbi", 99, -4], [[], {}, None], [["a"]]]


def opened(link, page):
    work, settings = work_and_settings(*from_link(link))
    return Tab(work, page, settings)


def old_link(key):
    return next(opened(case["link"], case["page"]) for case in CASES if key in case["view"])


def numbers_in(text):
    return re.findall(r"\d[\d.]*\d|\d", text)


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["view"]))
def test_an_old_link_shows_the_numbers_that_it_did(case):
    tab = opened(case["link"], case["page"])
    again = opened(to_link(tab.work, kept(tab.space.settings, Kept.IN_LINK)), case["page"])
    for each in (tab, again):
        assert not each.message
        if case["place"]:
            assert each.place == case["place"]
        for key, text in case["shown"].items():
            assert numbers_in(each.text(key)) == numbers_in(text)


def test_positions_become_names():
    assert old_link("focus").space.settings == {
        "cell": ("viterbi", 2, "Thirsty"),
        "counted": "Ice-cream",
        "focus": "Thirsty",
        "scale": "fractions",
    }
    assert old_link("learn.hold").space.settings["learn.hold"] == ("initial", ("transitions", "Loaded"))


@pytest.mark.parametrize(
    ("key", "texts"),
    [
        ("answer.forward.result.0.0", [[["0.24", "0.0288", ""], ["0.03", "", ""]], [["0.025176"]]]),
        ("answer.viterbi.path", [[["", "", ""], ["", "", "0.008316"]], [[""]]]),
        ("answer.stationary.stationary.0.1", [[["", "0.467"]]]),
        ("answer.chain.result.0.0", [[["0.001296"]]]),
        ("answer.baum-welch.transitions.0.1", [[["", ""]], [["", "0.708"], ["", ""]], [[""] * 3] * 2]),
    ],
)
def test_answers_come_back_in_their_cells(key, texts):
    assert [grid.texts for grid in old_link(key).panel("answers").grids] == texts


def test_a_typed_best_path_comes_back():
    assert old_link("answer.viterbi.path").control("Your best path").value == "H H T"


@pytest.mark.parametrize("value", NONSENSE, ids=repr)
def test_a_setting_that_makes_no_sense_breaks_no_page(value):
    sizes = {"simulate.count": 5, "simulate.length": 5, "learn.iterations": 2}
    keys = [*DECLARED, "unknown", "answer.forward.table.9.9", "answer.other.path", "step.forward.column.guess"]
    link = to_link(load_example("lunch").work, dict.fromkeys(keys, value) | sizes)
    for page in VIEWS:
        tab = opened(link, page)
        tab.draw()
        assert not tab.message or tab.message.startswith("Pseudocount") or "“" in tab.message, page
        assert tab.rename("states", "Hungry", "Starving").draw()
