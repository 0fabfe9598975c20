import re

import numpy as np
import pytest

from hmmviz.figures.diagram.export import diagram_as_tikz
from hmmviz.files.link import from_link, to_link
from hmmviz.model import edits
from tests.figures.drawn import points, texts
from tests.views.tab import Tab


def centres(tab):
    return dict(zip(tab.model.states, points(tab.figure("diagram")["layout"]["meta"]["marks"][0])))


def labels(tab):
    return [control.label for control in tab.controls()]


def drag(tab, state, x, y):
    layout = tab.figure("diagram")["layout"]
    payload = {"kind": "state", "index": state, "x": x, "y": y, "size": [layout["width"], layout["height"]]}
    return tab.do(tab.panel("diagram").on_drag(payload))


def test_a_place_outlasts_edits_and_links_until_tidy():
    tab = Tab()
    automatic = centres(tab)
    drag(tab, 0, 60, 50).type_in("transitions", "Hungry", "Thirsty", "0.5").rename("states", "Hungry", "Peckish")
    placed = centres(tab)
    assert placed == pytest.approx({"Peckish": 60 + 50j, "Thirsty": automatic["Thirsty"]}, abs=1.5)
    assert centres(Tab(from_link(to_link(tab.work))[0])) == placed

    shares = tab.model.places
    tab.edit(edits.add_state(tab.model))
    assert tab.model.places == shares
    assert all(abs(centres(tab)["S3"] - centres(tab)[other]) > 40 for other in placed)
    assert centres(tab.remove_state("S3")) == placed

    tab.press("Tidy")
    assert [*centres(tab).values()] == [*automatic.values()] and "Tidy" not in labels(tab)
    tab.space.undo()
    assert centres(tab) == placed


def test_tikz_has_the_places():
    tab = drag(Tab(), 0, 500, 200)
    source = diagram_as_tikz(tab.model)
    hungry, thirsty = np.array(re.findall(r"\(s\d\) at \((.*), (.*)\)", source), float)
    assert hungry[0] > thirsty[0] and hungry[1] < thirsty[1]


@pytest.mark.parametrize("page", ["learn", "markov-chain"])
def test_other_pages_show_the_places_and_a_move_resets_nothing(page):
    tab = Tab(page=page)
    if page == "markov-chain":
        tab.show("Long run")
    settings = dict(tab.space.settings)
    assert centres(drag(tab, 1, 300, 60))["Thirsty"] == 300 + 60j
    assert tab.space.settings == settings


def test_many_symbols_have_a_chart_of_their_own():
    assert "Diagram" not in labels(Tab())
    assert {"Fair", "Loaded", "6", "0.5", "1/6"} <= set(
        texts(Tab("casino").set("Diagram", "Emissions").figure("diagram"))
    )


def test_a_chain_in_training_has_no_emissions():
    assert "Diagram" not in labels(Tab("land-of-oz", "learn"))
