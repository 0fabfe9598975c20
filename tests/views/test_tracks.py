import json
from dataclasses import replace

import numpy as np
import pytest

from hmmviz import HMM, example, forward, posterior, viterbi
from hmmviz.model.work import Record, Work
from hmmviz.text.document import plain_text
from hmmviz.ui.components.board import board_data
from hmmviz.views.core.screen import PANEL_FRAME, TOOLBAR_HEIGHT
from hmmviz.views.core.tables import table_download
from tests.figures.drawn import texts
from tests.figures.test_tracks import RARE, Reader
from tests.views.tab import Tab, number_in, work_of


def random_work(states, length):
    random = np.random.default_rng(states)
    tables = [random.dirichlet(np.ones(columns), states) for columns in (states, 4)]
    model = HMM([f"S{n}" for n in range(states)], "ACGT", tables[0][0], *tables)
    return work_of(model, "".join(random.choice(list("ACGT"), length)))


def shown(tab, key="tracks"):
    return Reader(tab.figure(key)).guide["times"]


def zoom(tab, start, stop, key="tracks"):
    return tab.do(tab.panel(key).on_zoom([start, stop]))


def click(tab, track, start, stop, rows=(), key="tracks"):
    return tab.click(key, {"track": track, "times": [start, stop], "rows": list(rows)})


@pytest.mark.parametrize("window", [(1366, 768), (1280, 720)])
@pytest.mark.parametrize("size", [(5, 14), (9, 7), (20, 60), (150, 40), (2, 100_000)])
def test_both_trellises_are_in_view_over_the_whole_sequence(size, window):
    tab = Tab(random_work(*size))
    tab.visitor.width, tab.visitor.height = window[0] - 36, window[1]
    first, *_ = tab.panels.values()
    above = 0 if first.key == "tracks" else first.height + PANEL_FRAME
    assert TOOLBAR_HEIGHT + above + tab.panel("tracks").height + PANEL_FRAME < window[1] - 100
    reader = Reader(tab.figure("tracks"))
    assert reader.guide["times"] == [1, size[1] + 1]
    assert reader.guide["bottom"] < tab.panel("tracks").height
    assert reader.tracks["forward"]["rows"] == reader.tracks["viterbi"]["rows"] == list(range(size[0]))
    assert len(json.dumps(board_data(tab.board, tab.visitor))) < 200_000


@pytest.mark.parametrize("name", ["lunch", "umbrella", "healthy-fever"])
def test_what_fits_as_numbers_has_no_tracks(name):
    assert list(Tab(name).panels) == ["diagram", "histogram", "forward", "viterbi", "arithmetic"]


def test_eddys_candidate_splice_sites_show_without_a_click():
    """The paper gives 46% for the fifth G, and 28% for the sixth."""
    reader = Reader(Tab("splice-site").figure("tracks"))
    written = {time: text for time in range(1, 27) if (text := reader.text("posterior", time, 1))}
    assert {time: written[time] for time in (7, 9, 13, 16, 19, 23)} == dict(
        zip((7, 9, 13, 16, 19, 23), ("3%", "5%", "3%", "12%", "46%", "28%"))
    )


def test_zooming_panning_and_returning():
    tab = Tab("casino")
    assert shown(zoom(tab, 50, 80)) == [50, 80]
    assert shown(zoom(tab, 290, 320)) == [271, 301]
    assert shown(tab.press("Zoom out")) == [211, 301]
    assert shown(click(tab, "forward", 250, 251, [1]).press("Zoom in")) == [235, 265]
    assert shown(tab.type_in("transitions", "Fair", "Fair", "0.9")) == [235, 265]
    assert shown(tab.press("Whole")) == [1, 301]
    assert shown(zoom(tab, 50, 80).observe("6" * 200)) == [1, 201]


def test_an_old_links_window_shows_the_numbers_from_there():
    reader = Reader(Tab("casino", settings={"window": 48, "scale": "ln"}).figure("tracks"))
    expected = viterbi(example("casino"), Tab("casino").work.record.observations).trellis.log_values[47, 1]
    assert reader.guide["times"][0] == 48
    assert number_in(reader.text("viterbi", 48, 1)) == pytest.approx(expected, rel=1e-5)


def test_arrow_keys_take_the_window_along_and_cross_to_the_next_track():
    tab = zoom(Tab("casino"), 1, 9)
    for _ in range(12):
        tab.do(tab.panel("tracks").on_arrow(1, 0))
    assert "α12(Fair)" in tab.text("arithmetic")
    assert shown(tab) == [5, 13]
    for _ in range(2):
        tab.do(tab.panel("tracks").on_arrow(0, 1))
    assert "δ12(Fair)" in tab.text("arithmetic")


def test_a_click_on_a_pixel_explains_the_cell_that_shows_there():
    tab = Tab(work_of(RARE, "x" * 5000 + "y" + "x" * 4999))
    assert "α5,001(rare)" in click(tab, "forward", 4980, 5040, [1]).text("arithmetic")
    assert "γ5,001(rare)" in click(tab, "posterior", 4980, 5040, [1]).text("arithmetic")
    assert "δ20(usual)" in click(tab, "observed", 20, 21).text("arithmetic")
    assert "at 20" in tab.text("diagram")


def test_impossible_observations_still_have_their_tracks():
    tab = Tab("splice-site").observe("C" * 40)
    assert set(Reader(tab.figure("tracks")).tracks) == {"observed", "forward", "viterbi"}
    assert "<b>Viterbi</b> no path is possible" in texts(tab.figure("tracks"))
    assert "segments" not in tab.panels


def test_digits_are_a_setting_and_the_arithmetic_keeps_them_all():
    tab = Tab("lunch").set("Digits", "2 digits").click("forward", [3, 1])
    assert {"0.019", "0.0064"} <= set(texts(tab.figure("forward")))
    assert "0.018744" in tab.text("arithmetic")


def test_the_posterior_can_be_switched_on_and_off():
    assert "posterior" not in Reader(Tab("casino").set("Posterior", False).figure("tracks")).tracks
    tab = Tab("earthquakes")
    assert list(Reader(tab.figure("tracks")).tracks) == ["observed", "forward", "viterbi"]
    assert "posterior" in Reader(tab.set("Posterior", True).figure("tracks")).tracks


def test_the_download_has_every_table():
    tab = Tab("two-coins")
    smoothed = posterior(tab.model, tab.work.record.observations).smoothed
    assert tab.column("tracks", f"Posterior: {tab.model.states[1]}") == pytest.approx(smoothed[:, 1])


def test_segments_are_listed_exported_and_jumped_to():
    work = Tab("splice-site").work
    tab = Tab(replace(work, sequences=(replace(work.record, name="chr7 a toy gene"),)))
    assert table_download(tab.panel("segments")).text.split()[1:] == [
        "1,18,18,Exon",
        "19,19,1,Splice",
        "20,26,7,Intron",
    ]
    assert tab.press("BED") == "chr7\t0\t18\tExon\nchr7\t18\t19\tSplice\nchr7\t19\t26\tIntron\n"
    assert tab.grid("segments")["20"] == {"End": "26", "Length": "7", "State": "Intron"}
    start, stop = shown(tab.click("segments", tab.panel("segments").blocks[0].actions[1][0]))
    assert start < 19 < stop - 1 < start + 12
    assert "BED" not in [control.label for control in Tab("casino").controls()]


def test_many_segments_come_in_pages_and_in_order_of_length():
    tab = Tab(work_of(RARE, "".join("x" * 30 + "y" * length for length in range(5, 45))))
    assert "80 runs" in tab.text("segments")
    assert next(iter(tab.set("Order of segments", "Longest first").grid("segments").values()))["Length"] == "44"
    last_page = tab.control("Page").look["high"]
    assert tab.set("Page", last_page).panel("segments").blocks[-1].rows[-1][2] == "5"


def test_groups_have_a_summed_posterior_and_their_own_segments():
    work = Tab("splice-site").work
    tab = Tab(work.with_model(work.model.with_groups({"Splice": "Cut out", "Intron": "Cut out"})))
    reader = Reader(tab.figure("tracks"))
    assert [reader.text("groups", 19, row) for row in (0, 1)] == ["30%", "70%"]
    assert tab.press("BED").splitlines()[1] == "sequence\t18\t26\tCut_out"
    assert "γ19(Splice)" in click(tab, "groups", 19, 20, [1]).text("arithmetic")
    assert tab.set("Segments of", "States").column("segments", "state").tolist() == ["Exon", "Splice", "Intron"]


def test_time_labels_stand_in_for_positions():
    codes = RARE.read("x" * 30 + "y" * 10)
    tab = Tab(Work(RARE, (Record.of(RARE, codes, times=list(map(str, range(1871, 1911)))),)))
    assert "1900" in texts(tab.figure("tracks"))
    assert tab.grid("segments")["1901"]["End"] == "1910"
    assert (tab.column("segments", "start")[1], tab.column("segments", "from")[1]) == (31, "1901")
    assert "1901" in click(tab, "forward", 31, 32, [1]).text("arithmetic")


def test_which_state_of_a_long_sequence():
    tab = click(Tab("casino", "step-through").show("Which state?"), "filtered", 57, 58, [1], key="paths")
    result = posterior(tab.model, tab.work.record.observations)
    assert number_in(tab.grid("position")["Loaded"]["Smoothed"]) == pytest.approx(result.smoothed[56, 1], rel=1e-5)
    reader = Reader(zoom(tab, 55, 62, "paths").figure("paths"))
    assert number_in(reader.text("filtered", 57, 1)) == pytest.approx(100 * result.filtered[56, 1], abs=0.05)
    assert number_in(reader.text("posterior", 57, 1)) == pytest.approx(100 * result.smoothed[56, 1], abs=0.05)
    assert tab.column("paths", "smoothed: Loaded") == pytest.approx(result.smoothed[:, 1])


def test_all_paths_draws_the_chosen_path():
    tab = Tab("splice-site", "step-through").show("All paths").click("all-paths", 1)
    tracks = Reader(tab.figure("forward")).tracks
    assert [tracks[key]["readings"][0].index("Splice") + 1 for key in ("best", "path")] == [19, 23]


def test_learn_shows_the_posterior_of_the_whole_sequence():
    tab = Tab(random_work(3, 2000), "learn", {"learn.iterations": 2})
    assert shown(tab, "posterior") == [1, 2001]


def test_stepping_follows_the_step_at_the_visitors_zoom():
    tab = Tab("casino", "step-through")
    assert shown(tab, "forward") == [1, 301]
    expected = forward(tab.model, tab.work.record.observations).values[199, 1]
    written = Reader(tab.move(400).figure("forward")).text("forward", 200, 1)
    assert number_in(written) == pytest.approx(expected, rel=1e-3, abs=0)
    assert shown(zoom(tab, 20, 60, "forward"), "forward") == [20, 60]
    assert shown(tab.step(), "forward") == [167, 207]
    assert "α30(Fair)" in click(tab, "forward", 30, 31, [0], key="forward").text("step")


@pytest.mark.parametrize("algorithm", ["Forward", "Backward", "Posterior", "Viterbi"])
@pytest.mark.parametrize("name", ["profile", "birth-life-death"])
def test_stepping_can_skip_the_cells_that_are_zero(name, algorithm):
    def steps(tab):
        return [tab.move(position).panel("step").blocks[-1] for position in range(1, tab.player.count)]

    def is_zero(formula):
        return plain_text(formula.parts).endswith("= 0")

    tab = Tab(name, "step-through").show(algorithm)
    every = steps(tab)
    assert steps(tab.set("Skip zeros", True)) == [formula for formula in every if not is_zero(formula)]
    assert not any(map(is_zero, tab.set("By column", True).move(2).panel("step").blocks))


@pytest.mark.parametrize("algorithm", ["forward", "viterbi"])
def test_the_leading_states_hold_the_largest_terms_of_the_selected_cell(algorithm):
    tab = zoom(Tab(random_work(40, 60)), 25, 31)
    table = forward(tab.model, tab.work.record.observations)
    if algorithm == "viterbi":
        table = viterbi(tab.model, tab.work.record.observations).trellis
    for state in range(0, 40, 8):
        terms = table.log_columns(27, 28)[0] + np.log(tab.model.transitions[:, state])
        rows = Reader(click(tab, algorithm, 28, 29, [state]).figure("tracks")).tracks[algorithm]["rows"]
        assert len(rows) < 40
        assert {state, *np.argsort(-terms)[:2].tolist()} <= set(rows)


def test_segments_that_fill_the_window_list_more_and_lead_back_to_the_tracks():
    tab = Tab(random_work(5, 400))
    usual = tab.text("segments").count("\n")
    tab.do(tab.panel("segments").controls[-1].act(None))
    assert tab.text("segments").count("\n") > 2 * usual
    start, stop = shown(tab.click("segments", [200, 202]))
    assert start <= 200 < 202 < stop < 220


def test_a_table_that_nearly_fits_is_stepped_through_whole():
    assert shown(Tab(random_work(20, 11), "step-through").step(30), "forward") == [1, 12]


def test_a_presenter_keeps_only_two_rows_for_the_arithmetic():
    tab = Tab(random_work(9, 7), "step-through", {"presenter": True, "step.forward.cell": 20})
    tab.visitor.width, tab.visitor.height = 1244, 720
    assert tab.panel("forward").height > 200


def test_another_algorithm_opens_at_its_own_step():
    tab = Tab("casino", "step-through").show("Backward").step().show("Forward").step()
    assert shown(zoom(tab, 100, 110, "forward").show("Backward"), "backward") == [291, 301]


def test_long_paths_are_listed_by_where_they_leave_the_best():
    tab = Tab("casino", "step-through").show("All paths")
    best, *others = (np.array(path.split()) for path in tab.column("all-paths", "path"))
    labels = list(tab.grid("all-paths"))[1:]
    assert len({label.partition(" ")[2] for label in labels}) == len(others) == 9
    apart = np.flatnonzero(others[0] != best)
    assert labels[0].startswith(f"2. As 1, but {others[0][apart[0]]} at {apart[0] + 1}")
    assert labels[0].endswith(f" {apart[-1] + 1}")


def test_which_state_names_the_year():
    tab = Tab("nile", "step-through").show("Which state?").set("At position", "29")
    assert "At position 29 (1899)" in tab.text("position")
