"""The grids and menus, on models that emit numbers."""

import csv
import io

import numpy as np
import pytest

from hmmviz import GaussianHMM, PoissonHMM
from hmmviz.files.model_file import load_work
from hmmviz.model.ranges import parameter_range, value_range
from hmmviz.model.work import Record, Work
from tests.series import EARTHQUAKES, GROWTH, NILE, WAITING
from tests.ui.screen import UNDO, Screen, typed

SERIES = {"earthquakes": EARTHQUAKES, "nile": NILE, "old-faithful": WAITING, "us-growth": GROWTH}
WITH_AN_END = Work(
    GaussianHMM("abz", [1, 0, 0], [[0.5, 0.4, 0.1], [0.2, 0.8, 0], [0, 0, 0]], [0, 4, None], [1, 2, None])
)


def emissions(screen):
    return screen.data["grids"][2]


def dragged(row, column, travel, gesture="one"):
    return {"type": "drag", "grid": "emissions", "row": row, "column": column, "travel": travel, "gesture": gesture}


def pasted(row, column, text):
    return {**typed("emissions", row, column, text), "type": "paste"}


def downloaded(screen, name, **scope):
    return screen.use(f"download {name}", **scope).data["downloads"][-1]["text"]


@pytest.mark.parametrize("name", SERIES)
def test_an_example_holds_its_series_and_survives_a_save_and_a_reload(name):
    screen = Screen(name)
    np.testing.assert_array_equal(screen.work.record.codes(screen.model), SERIES[name])
    assert screen.reloaded().work == screen.work
    assert load_work(downloaded(screen, f"{name}.json").encode()) == screen.work
    assert "Symbols" not in str(screen.data["structure"])


def test_the_grid_holds_each_states_parameters():
    grid = emissions(Screen("nile"))
    assert grid["title"] == "Emissions: measurements (Gaussian)"
    assert [column["name"] for column in grid["columns"]] == ["Mean", "SD"]
    assert (grid["texts"], grid["sums"]) == ([["1097", "134"], ["851", "124"]], [])
    assert 0 < grid["bars"][1][0] < grid["bars"][0][0] < 1
    assert emissions(Screen("earthquakes"))["texts"] == [["13.1"], ["19.7"], ["29.7"]]


def test_typing_changes_one_number_and_rebalances_nothing():
    screen = Screen("nile").send(typed("emissions", "Low", "Mean", "−12,5"), typed("emissions", "High", "SD", "1/4"))
    assert screen.model.family.numbers.tolist() == [[1097, 0.25], [-12.5, 124]]
    assert screen.send(UNDO, UNDO).work == Screen("nile").work


@pytest.mark.parametrize(
    ("name", "row", "column", "text", "reason"),
    [
        ("nile", "Low", "SD", "0", "is not from"),
        ("nile", "Low", "Mean", "x", "is not a number"),
        ("nile", "Low", "Mean", "", "type a number"),
        ("nile", "Low", "Mean", "1,120", "could mean 1120 or 1.120"),
        ("earthquakes", "Calm", "Rate", "-1", "is not from 0"),
    ],
)
def test_a_bad_parameter_stays_on_show_beside_its_reason(name, row, column, text, reason):
    screen = Screen(name).send(typed("emissions", row, column, text))
    [problem] = emissions(screen)["problems"]
    assert problem.startswith(f"Emissions: {row}, {column}: ") and reason in problem
    assert screen.work == Screen(name).work


def test_a_paste_goes_in_by_name_or_not_at_all():
    screen = Screen("nile").send(pasted("High", "Mean", "\tSD\tMean\nLow\t2\t-3\nHigh\t4\t500.5\n"))
    assert screen.model.family.numbers.tolist() == [[500.5, 4], [-3, 2]]
    screen.send(pasted("High", "Mean", "1\t2\n3\t-4\n"))
    assert "at Emissions: Low, SD" in emissions(screen)["problems"][0]
    assert screen.model.means.tolist() == [500.5, -3]


def test_a_drag_keeps_to_the_range_of_the_data_and_is_one_step_of_undo():
    screen = Screen("nile").send(dragged("Low", "Mean", 0.05), dragged("Low", "Mean", 0.1))
    assert screen.model.means.tolist() == [1097, 960]
    assert screen.send(dragged("Low", "Mean", -5)).model.means[1] == 400
    assert screen.send(UNDO).work == Screen("nile").work
    assert screen.send(dragged("Low", "SD", -5, "two")).model.sds[1] == 1
    assert Screen("earthquakes").send(dragged("Calm", "Rate", -5)).model.rates[0] == 0


def test_a_silent_state_has_no_numbers_until_one_is_typed():
    screen = Screen(WITH_AN_END)
    assert emissions(screen)["notes"] == ["", "", "silent"]
    table = downloaded(screen, "emissions.csv", menu="Export").lstrip("\ufeff")
    assert list(csv.reader(io.StringIO(table)))[2:] == [["b", "4.0", "2.0"], ["z", "", ""]]
    assert screen.send(pasted("a", "Mean", table), dragged("z", "Mean", 0.3)).work == WITH_AN_END
    assert screen.send(typed("emissions", "z", "Mean", "9")).model.family.numbers[2].tolist() == [9, 1.5]


def test_sample_gives_short_numbers_with_their_states():
    screen = Screen("us-growth").use("Sample")
    values = screen.work.record.codes(screen.model)
    assert len(values) == len(screen.work.record.true_states(screen.model)) == len(GROWTH)
    assert (values == values.round(3)).all() and (values != values.round(2)).any()


@pytest.mark.parametrize("start", ["Uniform", "Random"])
def test_new_keeps_the_numbers_that_its_family_can_emit(start):
    def new(name, kind):
        return Screen(name).use("set.new_kind", kind, menu="New").use(start, menu="New").work

    work = new("earthquakes", "gaussian")
    assert isinstance(work.model, GaussianHMM) and work.record == Screen("earthquakes").work.record
    assert EARTHQUAKES.min() <= work.model.means.min() <= work.model.means.max() <= EARTHQUAKES.max()
    for name in ("us-growth", "lunch"):
        work = new(name, "poisson")
        assert isinstance(work.model, PoissonHMM) and len(work.record.codes(work.model)) == 30
    assert len(new("nile", "symbols").model.symbols) == 3


def test_many_states_are_a_window_that_can_be_searched():
    model = PoissonHMM([f"s{n}" for n in range(30)], [1 / 30] * 30, np.eye(30), np.arange(30))
    screen = Screen(Work(model, (Record("1 2"),))).use("find", "s20")
    assert ["20"] in emissions(screen)["texts"]


@pytest.mark.parametrize(
    ("means", "sds", "values"),
    [([0], [1e-100], [0]), ([1e100], [1e-100], []), ([-1e100], [1e100], [1e100]), ([1e-5], [1e-7], [1e-5, np.nan])],
)
def test_a_range_holds_the_parameters_at_any_scale(means, sds, values):
    family = GaussianHMM("a", [1], [[1]], means, sds).family
    for column, [number] in enumerate([means, sds]):
        reach = parameter_range(family, column, np.array(values, float))
        assert reach.low <= number <= reach.high and reach.width > 0
        assert family.parameters[column].allows(float(reach.short(-1e200)))


def test_an_outlier_does_not_stretch_the_range():
    family = Screen("nile").model.family
    assert value_range(family, np.append(NILE, 1e6)) == value_range(family, NILE) == (400, 1500)
