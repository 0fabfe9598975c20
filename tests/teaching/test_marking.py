import random

import numpy as np
import pytest

from hmmviz import backward, check_work, example, forward, posterior, viterbi
from hmmviz.model.edits import new_model
from hmmviz.teaching.exercises import Recipe, make_exercise
from tests.oracle import possible_cases
from tests.teaching.hand import SLIPS, by_hand

LUNCH = example("lunch"), "Burger Ice-cream Soda"


@pytest.mark.parametrize(
    ("answer", "slip"),
    [
        ({"probability": 0.027369}, "transposed"),
        ({"probability": "0,034894"}, "step first"),
        ({"probability": 0.008316}, "sum and max"),
        ({"path": "Hungry, Thirsty, Thirsty"}, "best of each column"),
        ({"path": "Thirsty Hungry Hungry"}, "reversed"),
        ({"posterior": posterior(*LUNCH).filtered.round(3)}, "filtered"),
        ({"probability": 0.5}, None),
        ({"probability": 0}, None),
    ],
)
def test_slips_are_named(answer, slip):
    marking = check_work(*LUNCH, **answer)
    assert (marking.correct, marking.slip) == (False, slip)
    assert ("differs" in marking.mistake) == (slip is None)


def test_a_missing_end_step_and_whose_convention():
    assert check_work(example("birth-life-death"), "xxx", probability=0.9801).slip == "no end"
    assert "MATLAB" in check_work(*LUNCH, probability=0.034894).mistake


def test_an_error_is_charged_once():
    marking = check_work(*LUNCH, forward=[[0.24, 0.03], [0.0288, 0.08], [0.007264, 0.019888]], probability=0.027152)
    assert (
        marking.marks == (("right", "right"), ("right", "wrong"), ("follows", "follows")) and marking.total == "follows"
    )


def test_an_error_carried_at_full_precision_is_charged_once():
    marking = check_work(*LUNCH, forward=[[0.24, 0.03], [0.0288, 0.0833], [0.00753, 0.0203]], probability=0.027779)
    assert (marking.marks[2], marking.total) == (("follows", "follows"), "follows")


def test_rounding_blanks_fractions_and_ties():
    assert check_work(*LUNCH, forward=[[0.24, 0.03], [0.0288, 0.0696], [0.00643, 0.0188]], probability=0.0252).correct
    assert check_work(*LUNCH, probability="3147/125000").correct
    partial = check_work(*LUNCH, forward=[[0.24, 0.03], [None, ""], [None, None]])
    assert (partial.correct, partial.mistake) == (False, None)
    assert not check_work(*LUNCH, forward=[[0.24, 0.03], [0.0288, 0.0699], [0.006456, 0.018777]]).correct
    assert all(check_work(new_model(2, 2), "a b", path=path).correct for path in ("S1 S2", "S2 S1"))


def test_bad_answers_name_the_cause():
    with pytest.raises(ValueError, match="needs 3 rows"):
        check_work(*LUNCH, forward=[[1, 2, 3], [1, 2, 3]])
    with pytest.raises(ValueError, match=r"Thirsty at position 1.*not a number"):
        check_work(*LUNCH, forward=[[0.24, "x"], [1, 1], [1, 1]])


def test_the_librarys_own_tables_are_right_on_any_model():
    for case in possible_cases(60):
        best = viterbi(*case)
        assert check_work(*case, forward=forward(*case).values).correct
        assert check_work(*case, backward=backward(*case).values, probability=backward(*case).probability).correct
        assert check_work(*case, viterbi=best.trellis.values, path=best.path).correct
        assert check_work(*case, posterior=posterior(*case).smoothed.round(4)).correct


def test_a_thousand_exercises():
    injected = named = 0
    for seed in range(1000):
        rng = random.Random(seed)
        task, digits = rng.choice(["forward", "backward", "viterbi"]), rng.choice([3, 4, 15])
        exercise = make_exercise(Recipe(task, rng.randint(2, 3), rng.randint(2, 3), rng.randint(3, 4)), seed)
        right = by_hand(exercise, digits=digits)
        assert check_work(exercise.model, exercise.batch, **{task: right}).correct
        slip = rng.choice(SLIPS)
        slipped = by_hand(exercise, slip, digits, rng.choice([None, 0, 1]))
        if not np.array_equal(slipped, right):
            injected += 1
            named += check_work(exercise.model, exercise.batch, **{task: slipped}).slip == slip
    print(f"{named} of {injected} injected slips were named")
    assert injected > 500 and named >= 0.95 * injected
