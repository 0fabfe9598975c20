"""Large tables as windows, folded grids, and a panel that fills the window."""

import base64
import json

import numpy as np
import pytest

from hmmviz import HMM
from hmmviz.model.edits import new_model
from hmmviz.model.work import Record, Work
from tests.ui.screen import Screen, typed


def ring(count):
    """State n stays, or goes 7 further on. Only it emits symbol n."""
    steps = 0.25 * np.eye(count) + 0.75 * np.roll(np.eye(count), 7, axis=1)
    states = [f"state {n}" for n in range(count)]
    model = HMM(states, [f"w{n}" for n in range(count)], np.full(count, 1 / count), steps, np.eye(count))
    return Work(model, (Record("w20 w27 w34"),))


def grid(screen, key):
    (found,) = (grid for grid in screen.data["grids"] if grid["key"] == key)
    return found


def on_show(screen, key):
    """{(row, column): (text, mark)}."""
    data = grid(screen, key)
    top, left = np.subtract(data["window"]["corner"], data["window"]["first"])
    height, width = data["window"]["size"]
    return {
        (data["rows"][i]["name"], data["columns"][j]["name"]): (data["texts"][i][j], data["marks"].get(f"{i},{j}"))
        for i in range(top, top + height)
        for j in range(left, left + width)
    }


def panels(screen):
    return {panel["key"]: panel for panel in screen.data["board"]["frames"]["0"]}


def test_ten_states_fit_and_more_get_a_window():
    assert "window" not in grid(Screen(Work(new_model(10, 4))), "transitions")
    assert "window" in grid(Screen(Work(new_model(11, 4))), "transitions")


def test_what_the_grids_send_does_not_grow_with_the_table():
    assert len(json.dumps(Screen(ring(50)).data["grids"])) < 20_000


def test_the_picture_of_the_whole_table_is_blank_only_at_zeros():
    screen = Screen(ring(40))
    overview = grid(screen, "transitions")["window"]["overview"]
    shades = np.frombuffer(base64.b64decode(overview["shades"]), np.uint8).reshape(overview["shape"])
    assert ((shades > 0) == (screen.model.transitions > 0)).all()
    assert shades[0, 7] > shades[0, 0]


@pytest.mark.parametrize(
    ("query", "table", "place", "text"),
    [
        ("STATE 30", "transitions", ("state 30", "state 37"), "0.75"),
        ("w33", "emissions", ("state 33", "w33"), "1"),
        ("state 12 -> state 31", "transitions", ("state 12", "state 31"), "0"),
    ],
)
def test_a_search_brings_its_cell_into_view(query, table, place, text):
    assert on_show(Screen(ring(40)).use("find", query), table)[place] == (text, "found")


def test_a_search_that_finds_nothing_says_so():
    (box,) = (item for item in Screen(ring(40)).use("find", "stat 39").data["structure"] if item.get("key") == "find")
    assert "Did you mean “state 39”?" in box["problem"]


def test_the_window_follows_the_selection_but_not_an_edit():
    screen = Screen(ring(40), settings={"cell": ["forward", 2, "state 27"]})
    assert on_show(screen, "transitions")["state 20", "state 27"] == ("0.75", "lit")
    assert on_show(screen, "emissions")["state 27", "w27"] == ("1", "lit")
    screen.send(
        {"type": "window", "grid": "transitions", "corner": [2, 25]}, typed("transitions", "state 3", "state 27", "0.5")
    )
    assert on_show(screen, "transitions")["state 3", "state 27"][0] == "0.5"


def test_folding_the_grids_gives_the_figures_their_room():
    screen = Screen()
    before = panels(screen)["diagram"]["size"][0]
    assert panels(screen.use("Fold the grids away"))["diagram"]["size"][0] > before + 150
    assert screen.data["grids"] == []
    assert len(screen.use("Show the grids").data["grids"]) == 3


def test_a_panel_fills_the_window_until_it_is_left_or_is_gone():
    screen = Screen()
    usual = list(panels(screen))
    width, height = panels(screen.use("fill diagram", panel="diagram"))["diagram"]["size"]
    assert width > 1200
    assert height > 400
    assert "histogram" not in panels(screen)
    assert list(panels(screen.use("unfill", panel="diagram"))) == usual
    screen.use("fill forward", panel="forward").use("observations", "nonsense")
    assert "message" in panels(screen)
    assert not screen.data["folded"]


def test_a_group_gives_its_states_one_hue_in_the_grids_and_the_text():
    screen = Screen(Work(new_model(3, 2)))
    for state in ("S1", "S3"):
        screen.use(f"group of {state}", "Island", menu="States")
    assert screen.model.groups == {"S1": "Island", "S3": "Island"}
    assert [row["colour"] for row in grid(screen, "transitions")["rows"]] == screen.data["colours"]


def test_a_window_tells_its_names_from_those_outside_it():
    states = ["Intermediate high", *(f"S{n}" for n in range(38)), "Intermediate low"]
    steps = np.roll(np.eye(40), 1, axis=1)
    screen = Screen(Work(HMM(states, "ab", steps[0], steps, np.tile([0.3, 0.7], (40, 1)))))
    data = grid(screen.use("find", "Intermediate high -> Intermediate low"), "transitions")
    assert data["rows"][0]["label"].endswith("high")
    assert data["columns"][-1]["label"].endswith("low")


def test_a_window_stays_through_a_new_state_but_not_for_another_model():
    screen = Screen(ring(40)).use("find", "state 30")
    corner = grid(screen, "transitions")["window"]["corner"]
    screen.visitor.space.edit(ring(41))
    assert grid(screen, "transitions")["window"]["corner"] == corner != [0, 0]
    screen.visitor.space.open(Work(new_model(20, 4)))
    assert grid(screen, "transitions")["window"]["corner"] == [0, 0]
