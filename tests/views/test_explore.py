import numpy as np
import pytest

from hmmviz import HMM, example
from hmmviz.model.table import Entry
from tests import oracle
from tests.figures.drawn import texts
from tests.views.tab import Tab, number_in, work_of


def caption(tab, name):
    """Of a trellis, whether it is a panel or a track."""
    if "tracks" not in tab.panels:
        return tab.text(name.lower())
    return next(text for text in texts(tab.figure("tracks")) if text.startswith(f"<b>{name}</b>"))


def test_the_trellises_hold_the_numbers_worked_by_hand():
    tab = Tab("lunch")
    assert tab.column("forward", "Hungry") == pytest.approx([0.24, 0.0288, 0.006432])
    assert tab.column("forward", "Thirsty") == pytest.approx([0.03, 0.0696, 0.018744])
    assert tab.column("viterbi", "Hungry") == pytest.approx([0.24, 0.0216, 0.005376])
    assert "P(observations) = 0.025176" in tab.text("forward")
    assert "Hungry → Hungry → Thirsty, P = 0.008316" in tab.text("viterbi")


def test_the_totals_are_those_of_all_paths():
    for model, observations in oracle.possible_cases(25):
        paths = oracle.all_paths(model, observations).values()
        tab = Tab(work_of(model, " ".join(observations)))
        assert number_in(caption(tab, "Forward")) == pytest.approx(sum(paths), rel=1e-5), (model, observations)
        assert number_in(caption(tab, "Viterbi")) == pytest.approx(max(paths), rel=1e-5), (model, observations)


def test_a_click_explains_a_cell_and_a_second_goes_back_to_the_total():
    tab = Tab("lunch").click("forward", [2, 1])
    assert "α2(Thirsty) = (0.24 × 0.7 + 0.03 × 0.2) × 0.4 = 0.0696" in tab.text("arithmetic")
    assert set(tab.board.lit) == {Entry("transitions", 0, 1), Entry("transitions", 1, 1), Entry("emissions", 1, 1)}
    assert "P(observations) = 0.006432 + 0.018744" in tab.click("forward", [2, 1]).text("arithmetic")
    assert not tab.board.lit


def test_the_selected_cell_stays_with_its_state():
    cell = {"track": "forward", "times": [2, 3], "rows": [example("profile").states.index("M2")]}
    tab = Tab("profile").click("tracks", cell)
    assert "α2(M2)" in tab.remove_state("I1").text("arithmetic")
    assert "α2(Match)" in tab.rename("states", "M2", "Match").text("arithmetic")
    assert "of the total" in tab.remove_state("Match").text("arithmetic")


def test_numbers_as_fractions_and_logs():
    tab = Tab("lunch")
    scales = tab.control("Numbers").options
    assert "3147/125000" in tab.set("Numbers", scales["fractions"]).text("forward")
    assert number_in(tab.set("Numbers", scales["ln"]).text("forward")) == pytest.approx(np.log(0.025176), rel=1e-5)


def test_the_histogram_counts_the_chosen_symbol():
    coin = HMM(["coin"], "HT", [1], [[1]], [[0.25, 0.75]])
    tab = Tab(work_of(coin, "H")).set("Symbol to count", "T")
    assert tab.panel("histogram").alt == "Count of T in 20 symbols: exact mean 15, deviation 1.936."
    shares = dict(zip(tab.column("histogram", "from"), tab.column("histogram", "exact share")))
    assert shares[19] == pytest.approx(20 * 0.25 * 0.75**19)
    assert tab.column("histogram", "simulated share") == pytest.approx(list(shares.values()), abs=0.03)


def test_a_plain_chain_shows_its_paths_probability_and_can_be_hidden():
    tab = Tab("cairo-weather")
    assert "0.9 × 0.6 × 0.1 × 0.4 × 0.3 × 0.2 = 0.001296" in tab.text("path")
    assert "P(observations) = " in caption(tab.press("Add emissions"), "Forward")


def test_impossible_observations_are_explained_beside_the_trellises():
    tab = Tab("land-of-oz").observe("Nice Nice").press("Add emissions")
    for state in tab.model.states:
        tab.type_in("emissions", state, state, "1")
    assert "no path is possible" in tab.text("viterbi")
    assert "position 2" in tab.text("arithmetic")


def test_an_unknown_symbol_can_be_added_and_the_diagram_stays_meanwhile():
    tab = Tab("lunch").observe("Burger Pizza")
    assert "“Pizza”" in tab.message
    assert "diagram" in tab.panels
    assert tab.press("Add “Pizza”").model.symbols == ("Burger", "Ice-cream", "Soda", "Pizza")
    assert tab.column("forward", "symbol").tolist() == ["Burger", "Pizza"]


def test_another_problem_offers_no_remedy_for_the_observations():
    tab = Tab("lunch", "markov-chain").observe("Pizza").set("Path of states", "Sleepy")
    assert "“Sleepy”" in tab.message
    assert not tab.panel("message").footer
