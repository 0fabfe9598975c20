from fractions import Fraction

import pytest

from hmmviz import HMM
from tests import oracle
from tests.figures.drawn import texts
from tests.views.tab import Tab, number_in, work_of


def stepping(example="lunch", tab="Forward"):
    return Tab(example, "step-through").show(tab)


def test_twenty_presses_move_twenty_steps():
    tab = stepping("ice-cream")
    for _ in range(20):
        tab.step()
    assert tab.place == "Step 20 of 100"
    assert "α7(Hot)" in tab.text("step")
    assert tab.step(-1).place == "Step 19 of 100"


def test_a_result_can_be_hidden_until_the_next_press():
    tab = stepping().set("Hide results", True).step()
    assert "0.4 × 0.6 = ?" in tab.text("step")
    assert "0.24" not in texts(tab.figure("forward"))
    assert "0.24" in texts(tab.step().figure("forward"))
    assert "0.03" not in texts(tab.figure("forward"))


@pytest.mark.parametrize(
    ("algorithm", "step", "arithmetic"),
    [
        ("Backward", 3, "β2(Hungry) = 0.3 × 0.1 × 1 + 0.7 × 0.55 × 1 = 0.415"),
        ("Posterior", 4, "0.0696 × 0.19 / 0.025176 = 551/1049 ≈ 0.525262"),
        ("Viterbi", 10, "Path: Hungry → Hungry → Thirsty"),
    ],
)
def test_a_step_shows_the_arithmetic_worked_by_hand(algorithm, step, arithmetic):
    assert arithmetic in stepping(tab=algorithm).move(step).text("step")


@pytest.mark.parametrize("algorithm", ["Forward", "Backward", "Posterior", "Viterbi"])
@pytest.mark.parametrize("example", ["lunch", "profile"])
def test_a_change_of_pace_keeps_the_place(example, algorithm):
    tab = stepping(example, algorithm)
    for step in range(0, tab.player.count, 3 if example == "profile" else 1):
        words = tab.move(step).text("step")
        assert tab.set("Hide results", True).text("step") == words
        column = tab.set("By column", True).text("step")
        assert words.splitlines()[-1] in column or "more. Step cell by cell" in column, step
        assert tab.set("By column", False).set("Hide results", False).text("step") == words


def test_a_column_that_was_stepped_to_opens_at_its_last_cell():
    tab = stepping().set("By column", True).move(2).set("By column", False)
    assert "α2(Thirsty)" in tab.text("step")


def test_a_click_on_a_cell_jumps_to_it():
    assert "β1(Thirsty)" in stepping(tab="Backward").click("backward", [1, 1]).text("step")


def test_a_long_sequence_keeps_its_step_in_the_window():
    tab = stepping("casino").move(400)
    assert "α200(Loaded)" in tab.text("step")
    assert "200" in " ".join(texts(tab.figure("forward")))


def test_filtered_and_smoothed_probabilities_are_russell_and_norvigs():
    tab = stepping("umbrella", "Which state?")
    assert tab.column("filtered", "Rain") == pytest.approx([0.8182, 0.8834, 0.1907, 0.7308, 0.8673], abs=5e-5)
    assert tab.column("smoothed", "Rain") == pytest.approx([0.8673, 0.8204, 0.3075, 0.8204, 0.8673], abs=5e-5)
    for moved in (tab.click("smoothed", 3), stepping("umbrella", "Which state?").set("At position", "3")):
        assert number_in(moved.grid("position")["Rain"]["Smoothed"]) == pytest.approx(0.3075, abs=5e-5)
    assert number_in(tab.grid("forecast")["Rain"]["1"]) == pytest.approx(0.3 + 0.4 * 0.8673, abs=1e-4)


def test_a_posterior_path_that_cannot_be_taken_is_pointed_out():
    steps = [[1, 0, 0], [0, 0, 1], [0, 0, 1]]
    model = HMM("ABC", "x", [0.4, 0.3, 0.3], steps, [[1]] * 3)
    assert "A → C, at position 2, has probability 0" in stepping(work_of(model, "x x"), "Which state?").text("paths")


def test_all_paths_are_those_of_the_enumeration():
    for model, observations in oracle.possible_cases(25):
        expected = sorted(oracle.all_paths(model, observations).values(), reverse=True)
        tab = stepping(work_of(model, " ".join(observations)), "All paths")
        rows = list(tab.grid("all-paths").values())
        shown = expected if len(expected) <= 256 else expected[:10]
        assert [number_in(row["Probability"]) for row in rows] == pytest.approx(shown, rel=1e-5), (model, observations)
        assert number_in(rows[-1]["Sum so far"]) == pytest.approx(sum(shown, Fraction(0)), rel=1e-3)


def test_eddys_splice_site_has_fourteen_paths():
    tab = stepping("splice-site", "All paths")
    assert "All 14 possible paths" in tab.text("all-paths")
    assert "−41.2197, and it holds 46.2%" in tab.text("product")


def test_a_path_can_be_typed_or_clicked():
    tab = stepping(tab="All paths").set("Type a path", "H T T")
    assert "= 0.007392" in tab.text("product")
    assert "= 0.005376" in tab.click("all-paths", 2).text("product")
    assert "2 emitting states, but there are 3" in tab.set("Type a path", "H T").text("product")


def test_a_long_sequence_lists_the_best_few():
    tab = stepping("casino", "All paths").set("List the best", "3")
    assert "The best 3 of 2.04×10⁹⁰ possible paths" in tab.text("all-paths")


def test_a_worked_solution_in_each_format():
    tab = stepping()
    assert "3147/125000" in tab.press("Markdown")
    assert "0.025176" in tab.press("HTML")
    assert "0.025176" not in tab.set("Algorithms", "Viterbi").press("LaTeX")
