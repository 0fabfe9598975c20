"""Events are taken once and in order, and lose nothing."""

import pytest

from hmmviz import HMM
from hmmviz.examples import load_example
from hmmviz.files.link import to_link
from hmmviz.files.model_file import load_work, work_text
from hmmviz.model.edits import new_model
from hmmviz.model.work import Record, Work
from hmmviz.ui.menus import toolbar
from hmmviz.ui.session.events import take_events
from hmmviz.views.practice.answers import answers_in
from tests.ui.screen import REDO, UNDO, Screen, control, typed

ANSWER = typed("forward table", "Hungry", "1", "0.24", panel="answers")


def test_an_event_that_is_sent_again_is_taken_once():
    screen = Screen()
    batch = [{**control("Add a state", menu="States"), "id": 1}]
    take_events(screen.visitor, batch)
    take_events(screen.visitor, batch)
    assert len(screen.model.states) == 3


def test_a_download_sees_the_entry_before_it_and_not_the_one_after():
    screen = Screen().send(
        typed("initial", "", "Hungry", "0.9"), control("download lunch.json"), typed("initial", "", "Hungry", "0.2")
    )
    (file,) = screen.data["downloads"]
    assert load_work(file["text"].encode()).model.initial.tolist() == [0.9, 0.1]
    assert screen.send({"type": "poll"}).data["downloads"] == []


def test_a_late_event_for_a_removed_state_hits_nothing():
    remove = control("remove state S1", menu="States")
    screen = Screen(Work(new_model(3, 2))).send(remove, remove, typed("initial", "", "S1", "1"))
    assert screen.model.states == ("S2", "S3")
    assert screen.model.initial.tolist() == [0.5, 0.5]


def test_a_drag_from_0_is_one_step_of_undo():
    screen = Screen("birth-life-death")
    before = screen.work
    place = {"type": "drag", "gesture": "one", "grid": "transitions", "row": "life", "column": "birth"}
    screen.send(*({**place, "travel": hundredths / 100} for hundredths in range(-5, 30)))
    assert screen.model.transitions[1, 0] == 0.29
    assert screen.send(UNDO).work == before
    assert screen.send(REDO).model.transitions[1, 0] == 0.29


def test_undo_leaves_presenter_on():
    screen = Screen().use("example", "casino").use("presenter", True).send(UNDO)
    assert screen.work.example == "lunch"
    assert screen.data["presenter"]


def test_practice_answers_outlast_a_lesson_a_clearing_and_a_save():
    screen = Screen(page="practice").send(ANSWER)
    given = {("table", "Hungry", "1"): "0.24"}
    assert answers_in(screen.use("Clear my answers").work, "forward") == {}
    assert answers_in(screen.send(UNDO).work, "forward") == given
    assert answers_in(screen.use("lesson step 0").work, "forward") == given
    (file,) = screen.use("download lunch.json").data["downloads"]
    assert answers_in(Screen("casino").open(file["text"].encode()).work, "forward") == given


def test_adding_a_symbol_keeps_the_casinos_rolls():
    screen = Screen("casino")
    rolls = screen.work.record.codes(screen.model).tolist()
    screen.use("Add a symbol", menu="Symbols")
    assert screen.work.record.codes(screen.model).tolist() == rolls


def test_removing_a_symbol_does_not_turn_it_into_another():
    model = HMM(["s"], ["Rain", "Rainbow", "Sun"], [1], [[1]], [[0.5, 0.25, 0.25]])
    screen = Screen(Work(model, (Record("Rain Sun Rainbow"),))).use("remove symbol Rain", menu="Symbols")
    assert screen.work.record.observations.split() == ["?", "Sun", "Rainbow"]
    assert "1 observation of Rain became ?" in screen.data["notice"]
    assert screen.send(UNDO).work.record.observations == "Rain Sun Rainbow"


def test_opening_a_model_keeps_the_sequences_that_it_can_read():
    screen = Screen().use("observations", "Soda Soda")
    other = screen.model.replace(initial=[1, 0])
    screen.open(work_text(Work(other)).encode())
    assert screen.model == other
    assert screen.work.record.observations == "Soda Soda"


def test_a_homework_link_under_open_leads_to_practice_not_to_the_answer():
    teacher = Screen(page="practice", settings={"practice.tab": "exercises"})
    (links,) = (panel for panel in teacher.visitor.board().panels if panel.key == "links")
    _, (_, link), *_ = links.table()
    student = Screen().use("pasted", link, menu="Open").use("Read it", menu="Open")
    assert [panel["key"] for panel in student.data["board"]["frames"]["0"]] == ["answers", "marking"]


def test_a_refused_number_stays_on_show_with_its_reason():
    screen = Screen(page="simulate").use("simulate.seed", "-3")
    (seed,) = (item for item in screen.data["controls"][0]["items"] if item.get("label") == "Seed")
    assert seed["value"] == "-3"
    assert "whole number" in seed["problem"]


def test_a_fault_of_ours_is_not_shown_as_advice(monkeypatch):
    def broken(*arguments):
        raise ValueError("operands could not be broadcast together")

    monkeypatch.setattr(toolbar, "sample", broken)
    with pytest.raises(ValueError, match="broadcast"):
        Screen().use("Sample")


def test_a_file_past_the_limit_names_it_and_loses_nothing():
    screen = Screen().use("file", {"size": 10**9, "content": ""}, menu="Open")
    assert "past the limit" in screen.data["notice"]
    assert screen.work == load_example("lunch").work


def test_a_tiny_value_keeps_its_exponent_in_the_grid():
    model = HMM("ab", "x", [2.061153622438558e-09, 1 - 2.061153622438558e-09], [[1, 0], [0, 1]], [[1], [1]])
    start = Screen(Work(model)).data["grids"][0]
    assert start["brief"]["0,0"] == "2.06×10⁻⁹"


def test_events_that_left_before_a_renaming_was_answered_follow_the_name():
    screen = Screen(Work(new_model(3, 2))).send(
        control("rename states S1", "First", menu="States"),
        typed("initial", "", "S1", "0.5"),
        control("group of S1", "Early", menu="States"),
    )
    assert screen.model.initial.tolist() == [0.5, 0.25, 0.25]
    assert screen.model.groups == {"First": "Early"}


def test_a_menu_may_open_before_the_last_has_closed_and_shows_no_old_error():
    screen = Screen().open(bytes(range(256)))
    assert "error" in screen.data["notice"]
    screen.send({"type": "menu", "menu": "Share", "open": True}, {"type": "menu", "menu": "Open", "open": False})
    assert screen.visitor.menu == "Share"
    assert screen.data["notice"] == ""


def test_a_button_waits_for_a_refused_setting_beside_it():
    screen = Screen().use("set.new_states", "6000", menu="New").use("Uniform", menu="New")
    assert screen.work.example == "lunch"
    assert "Mend States first" in screen.data["notice"]
    assert len(screen.use("set.new_states", "6", menu="New").use("Uniform", menu="New").model.states) == 6


def test_a_refusal_in_a_closed_menu_is_said_and_costs_no_undo():
    screen = Screen().send(typed("initial", "", "Hungry", "0.9"), control("set.new_states", "0", menu="New"))
    assert "whole number" in screen.send({"type": "menu", "menu": "New", "open": False}).data["notice"]
    assert screen.send(UNDO).model.initial.tolist() == [0.4, 0.6]


def test_undoing_a_renaming_keeps_what_was_typed_since():
    screen = Screen(page="markov-chain").use("rename states Hungry", "Starving", menu="States")
    screen.use("chain.path", "Starving Thirsty")
    assert screen.send(UNDO).visitor.space.settings["chain.path"] == "Hungry Thirsty"
    assert screen.send(REDO).visitor.space.settings["chain.path"] == "Starving Thirsty"


def test_undoing_a_removal_brings_back_a_path_through_that_state():
    screen = Screen(Work(new_model(3, 0)), "markov-chain").use("chain.path", "S1 S3 S2")
    screen.use("remove state S3", menu="States").send(UNDO)
    assert screen.visitor.space.settings["chain.path"] == "S1 S3 S2"


def test_text_that_a_lesson_takes_away_comes_back_on_undo():
    screen = Screen(page="markov-chain").use("chain.path", "sun sun rain").use("lesson step 0")
    assert screen.send(UNDO).visitor.space.settings["chain.path"] == "sun sun rain"


def test_a_link_under_open_shows_the_senders_view():
    screen = Screen(page="step-through", settings={"step.tab": "paths", "scale": "ln", "presenter": True})
    screen.open(f"http://localhost/step-through?m={to_link(screen.work, {'step.forward.cell': 3})}".encode())
    assert screen.visitor.space.settings == {"presenter": True, "step.forward.cell": 3}


def test_sample_keeps_a_named_sequence():
    screen = Screen(Work(new_model(2, 2), (Record("a b", "mine"),))).use("Sample").use("Sample")
    assert [record.name for record in screen.work.sequences] == ["mine", ""]


def test_steps_taken_before_a_new_tab_was_answered_move_its_player():
    step = {"type": "move", "by": 1}
    screen = Screen(page="step-through").send(control("step.tab", "viterbi"), step, step, step)
    assert screen.data["board"]["player"]["position"] == 3
