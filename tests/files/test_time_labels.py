"""The years or dates of a sequence stay with it, in edits, files and links."""

import json

import numpy as np
import pytest

from hmmviz import GaussianHMM, InputError, example
from hmmviz.files.link import from_link, to_link
from hmmviz.files.model_file import load_work, work_text
from hmmviz.model.work import Record, Work

MODEL = GaussianHMM(["high"], [1], [[1]], [1100], [100])
TIMES = ("1871", "1872 Q1", 'the "next"')
FLOWS = Work(MODEL, (Record.of(MODEL, np.array([1120, np.nan, 963]), "flow", times=TIMES),))


def test_the_labels_apply_while_there_is_one_for_each_value():
    assert FLOWS.record.retyped("1120 1160 963").time_labels(MODEL) == TIMES
    shorter = FLOWS.record.retyped("1120 963")
    assert shorter.time_labels(MODEL) is None
    assert shorter.retyped("1 2 3").time_labels(MODEL) == TIMES
    assert Record("1120").time_labels(MODEL) is None


def test_they_survive_a_file_a_link_and_a_change_of_names():
    assert load_work(work_text(FLOWS).encode()) == from_link(to_link(FLOWS))[0] == FLOWS
    assert FLOWS.with_model(MODEL.replace(states=["wet"])).record.time_labels(MODEL) == TIMES


def test_format_1_cannot_hold_them():
    work = Work(example("land-of-oz"), (Record("Rain Snow", times="Mon\nTue"),))
    assert json.loads(work_text(work))["format"] == 2
    assert load_work(work_text(work).encode()) == work


def with_times(times):
    return json.dumps({**json.loads(work_text(FLOWS)), "sequences": [{"observations": "1 2", "times": times}]}).encode()


def test_a_file_may_give_them_as_numbers():
    assert load_work(with_times([1871, 1871.5])).record.time_labels(MODEL) == ("1871", "1871.5")
    with pytest.raises(InputError, match="Sequence 1: The times must be a list"):
        load_work(with_times("1871"))
