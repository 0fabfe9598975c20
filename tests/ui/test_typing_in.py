from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmviz import HMM
from hmmviz.examples import load_example
from hmmviz.model.table import Entry
from hmmviz.model.work import Work
from hmmviz.ui.session import typing_in
from hmmviz.ui.session.workspace import Workspace


def space_with(row):
    return Workspace(Work(HMM("a", "uvwxyz"[: len(row)], [1], [[1]], [row])))


def after(row, *typed):
    space = space_with(row)
    for column, text in typed:
        typing_in.type_in(space, Entry("emissions", 0, column), text)
    return space.model.tables["emissions"].row(0)


@pytest.mark.parametrize(
    ("row", "typed", "result"),
    [
        ("0.6 0.3 0.1", [(0, "0.5")], "0.5 0.375 0.125"),
        ("1/3 1/3 1/3", [(0, "0.6"), (1, "0.3"), (2, "0.1"), (2, "0.11")], "0.59 0.3 0.11"),
        ("0 0.99 0.01", [(1, "0.9"), (2, "0.05")], "0 0.95 0.05"),
        ("0 0.99 0.01", [(1, "1"), (1, "0.9")], "0 0.9 0.1"),
        ("1 0 0", [(0, "0.6")], "0.6 0.2 0.2"),
        ("0.25 0.25 0.25 0.25", [(0, "0.5")], "0.5 0.166 0.167 0.167"),
        ("0.5 0.5", [(0, "1/6")], "1/6 5/6"),
        ("0.5 0.5 0", [(0, "0.333"), (1, "0.333"), (2, "0.333")], "0.333 0.333 0.333"),
        ("0.5 0.5", [(0, "0.3"), (1, "0.71")], "0.29 0.71"),
        ("0.5 0.5 1e-9", [(0, "0.75")], "0.75 0.2499999995 5e-10"),
    ],
)
def test_the_rest_of_the_row_absorbs_the_difference(row, typed, result):
    assert after(row.split(), *typed) == [F(text) for text in result.split()]


WEIGHTS = st.lists(st.integers(0, 5), min_size=4, max_size=4).filter(any)


@given(
    WEIGHTS, WEIGHTS, st.lists(st.tuples(st.integers(0, 3), st.integers(0, 100)), max_size=5), st.permutations(range(4))
)
def test_typing_a_whole_row_gives_that_row_whatever_came_before(first, second, earlier, order):
    start, wanted = ([F(weight, sum(weights)) for weight in weights] for weights in (first, second))
    typed = [(column, f"{percent}%") for column, percent in earlier] + [
        (column, str(wanted[column])) for column in order
    ]
    assert after(start, *typed) == wanted


def test_a_bad_entry_is_marked_and_loses_nothing():
    space, cell = Workspace(load_example("lunch").work), Entry("initial", 0, 0)
    typing_in.type_in(space, cell, "1.5")
    assert space.work == load_example("lunch").work and "more than 1" in space.refused[cell].reason
    typing_in.type_in(space, cell, "1")
    assert not space.refused


def test_a_drag_keeps_proportions_and_is_one_step_of_undo():
    space = space_with([0.6, 0.3, 0.1])
    going = typing_in.Drag("gesture", space.now)
    for travel in (0.1, 0.9, 0, -0.2):
        going = typing_in.drag(space, Entry("emissions", 0, 0), going, travel)
    assert space.model.emissions.tolist() == [[0.4, 0.45, 0.15]]
    space.undo()
    assert space.model.emissions.tolist() == [[0.6, 0.3, 0.1]] and not space.history.past
    space.redo()
    assert space.model.emissions[0, 0] == 0.4


@pytest.mark.parametrize(
    ("text", "outcome"),
    [("0,1\t0,9\r\n0,5\t0,5\r\n", [[0.1, 0.9], [0.5, 0.5]]), ("0.1\n0.5", [[0.1, 0.9], [0.5, 0.5]]),
     ("\tThirsty\tHungry\nHungry\t1\t0\nThirsty\t0\t1", [[0, 1], [1, 0]]), ("0.1\t0.5\n0.9\t0.5", "columns sum to 1"),
     ("0.1\t0.2\t0.7", "does not fit")],
)  # fmt: skip
def test_pasting_a_block(text, outcome):
    space, corner = Workspace(load_example("lunch").work), Entry("transitions", 0, 0)
    typing_in.paste(space, corner, text)
    assert (
        outcome in space.refused[corner].reason
        if isinstance(outcome, str)
        else space.model.transitions.tolist() == outcome
    )


def test_a_labelled_block_for_one_state_leaves_the_other_rows():
    space = Workspace(load_example("land-of-oz").work)
    before = space.model.transitions.tolist()
    typing_in.paste(space, Entry("transitions", 0, 0), "\tSnow\tRain\tNice\nNice\t0.7\t0.2\t0.1")
    assert space.model.transitions.tolist() == [before[0], [0.2, 0.1, 0.7], before[2]]


def test_a_blank_diagonal_and_a_first_row_of_0_and_1_are_numbers():
    for text in ("\t1\n1\t", "0\t1\n1\t0"):
        space = Workspace(load_example("lunch").work)
        typing_in.paste(space, Entry("transitions", 0, 0), text)
        assert space.model.transitions.tolist() == [[0, 1], [1, 0]]
