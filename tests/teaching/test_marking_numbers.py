"""Hand calculations on counts and measurements, worked here with scipy's densities and checked against hmmlearn."""

import numpy as np
import pytest
from hmmlearn import hmm
from scipy import stats

from hmmviz import GaussianHMM, PoissonHMM, check_work
from hmmviz.model.batch import one_sequence
from hmmviz.teaching.answer_sheets import marked_sheet
from hmmviz.teaching.notation import Style
from hmmviz.teaching.reestimation import reestimation_blocks
from tests.views.tab import number_in, text_of

STEPS = np.array([[0.8, 0.2], [0.4, 0.6]])
GAUSSIAN = GaussianHMM("AB", [0.7, 0.3], STEPS, [-1, 0.5], [0.3, 2])
POISSON = PoissonHMM("AB", [0.7, 0.3], STEPS, [2, 5])
MEASUREMENTS = np.array([-1.2, 3, -0.5, -0.9])
COUNTS = np.array([1, 6, 3, 1])
CASES = {
    "gaussian": (GAUSSIAN, MEASUREMENTS, stats.norm([-1, 0.5], [0.3, 2]).pdf(MEASUREMENTS[:, None])),
    "poisson": (POISSON, COUNTS, stats.poisson([2, 5]).pmf(COUNTS[:, None])),
}


def to_digits(values, digits):
    return np.vectorize(lambda value: float(f"{value:.{digits}g}"))(values)


def by_hand(emissions, digits, steps=STEPS, combine=np.sum):
    columns = [to_digits([0.7, 0.3] * emissions[0], digits)]
    for emission in emissions[1:]:
        columns.append(to_digits(combine(columns[-1][:, None] * steps, axis=0) * emission, digits))
    return np.array(columns)


@pytest.mark.parametrize("family", CASES)
@pytest.mark.parametrize(("of_emissions", "of_cells"), [(17, 17), (3, 3), (3, 6), (4, 3), (2, 2)])
def test_honest_rounding_of_the_emissions_is_right(family, of_emissions, of_cells):
    model, observations, emissions = CASES[family]
    table = by_hand(to_digits(emissions, of_emissions), of_cells)
    total = float(to_digits(table[-1].sum(), of_cells))
    assert check_work(model, observations, forward=table, probability=total).correct
    assert check_work(model, observations, probability=total).correct or of_cells == 2


@pytest.mark.parametrize("family", CASES)
def test_an_error_is_found_and_a_slip_is_named(family):
    model, observations, emissions = CASES[family]
    assert check_work(model, observations, forward=by_hand(emissions, 3, STEPS.T)).slip == "transposed"
    wrong = emissions * [[1, 1], [1, 1], [1.03, 1], [1, 1]]
    marking = check_work(model, observations, forward=by_hand(wrong, 4))
    assert (marking.cell, marking.marks[3][0]) == ((3, 0), "follows")
    mistake = check_work(model, observations, forward=by_hand(np.ones((4, 2)), 3)).mistake
    assert f"emission {'density' if family == 'gaussian' else 'probability'} is missing" in mistake


def test_a_missing_value_counts_as_1():
    emissions = CASES["gaussian"][2].copy()
    emissions[1] = 1
    assert check_work(GAUSSIAN, "-1.2 ? -0.5 -0.9", forward=by_hand(emissions, 3)).correct


def peer(**settings):
    theirs = hmm.GaussianHMM(2, init_params="", covars_prior=0, **settings)
    theirs.startprob_, theirs.transmat_ = GAUSSIAN.initial.copy(), STEPS.copy()
    theirs.means_, theirs.covars_ = GAUSSIAN.means[:, None].copy(), GAUSSIAN.sds[:, None] ** 2
    return theirs


def test_a_path_and_a_posterior():
    path = ["AB"[state] for state in peer().decode(MEASUREMENTS[:, None])[1]]
    table = by_hand(CASES["gaussian"][2], 3, combine=np.max)
    assert check_work(GAUSSIAN, MEASUREMENTS, viterbi=table, path=path).correct
    assert check_work(GAUSSIAN, MEASUREMENTS, path=list("AAAA")).path == "wrong"
    assert check_work(GAUSSIAN, MEASUREMENTS, posterior=peer().predict_proba(MEASUREMENTS[:, None]).round(3)).correct


def test_one_baum_welch_step():
    new = peer(n_iter=1).fit(MEASUREMENTS[:, None])
    tables = {
        "initial": ([""], "AB", [new.startprob_]),
        "transitions": ("AB", "AB", new.transmat_),
        "emissions": ("AB", ["Mean", "SD"], np.column_stack([new.means_, np.sqrt(new.covars_[:, 0])])),
    }
    right = {
        (name, row, column): values[i][j]
        for name, (rows, columns, values) in tables.items()
        for i, row in enumerate(rows)
        for j, column in enumerate(columns)
    }
    batch = one_sequence(GAUSSIAN, MEASUREMENTS)
    working = text_of(reestimation_blocks(GAUSSIAN, batch.rows)).splitlines()
    assert [number_in(line) for line in working if " = " in line] == pytest.approx(list(right.values()), rel=1e-5)

    def sheet(changes):
        answers = {place: f"{value:.3g}" for place, value in (right | changes).items()}
        return marked_sheet(GAUSSIAN, "baum-welch", batch, answers, Style())

    assert set(sheet({}).marks.values()) == {"right"}
    mean, sd = ("emissions", "B", "Mean"), ("emissions", "B", "SD")
    assert sheet({sd: right[sd] ** 2}).slips == ("variance",)
    assert sheet({mean: MEASUREMENTS.mean()}).slips == ("unweighted",)
    assert sheet({sd: right[sd] * 1.05}).marks[sd] == sheet({mean: -right[mean]}).marks[mean] == "wrong"
