import json
import pickle

import numpy as np
import pytest

from hmmviz import GaussianHMM, ModelError, baum_welch, example
from hmmviz.files.link import from_link, to_link
from hmmviz.files.model_file import model_document, work_from, work_text
from hmmviz.model import edits
from hmmviz.model.entering import Draft
from hmmviz.model.table import Entry
from hmmviz.model.work import Work
from hmmviz.text.palette import state_colour

GROUPS = {"S1": "Island", "S3": "Island"}
PLACES = {"S1": (0.1, 0.25), "S2": (0.9, 0.5)}
PLAIN = edits.new_model(3, 2, seed=1)
MODEL = PLAIN.with_groups(GROUPS).with_places(PLACES)
NUMERIC = GaussianHMM(PLAIN.states, PLAIN.initial, PLAIN.transitions, [0, 1, 2], [1, 1, 1])


@pytest.mark.parametrize(
    "derive",
    [
        edits.add_state,
        edits.add_symbol,
        lambda model: edits.set_kind(model, 1, "silent"),
        lambda model: edits.add_emissions(model.chain),
        lambda model: model.chain.observed,
        lambda model: baum_welch(model, ["a b b a"]).model,
        lambda model: Draft(PLAIN.with_groups(GROUPS)).with_model(model).entered({Entry("initial", 0, 0): "0"}).model,
        lambda model: pickle.loads(pickle.dumps(model)),
        lambda model: pickle.loads(pickle.dumps(model.chain)),
    ],
)
def test_groups_and_places_outlast_every_edit(derive):
    assert (derive(MODEL).groups, derive(MODEL).places) == (GROUPS, PLACES)


def test_they_follow_a_rename_and_go_with_a_removed_state():
    renamed = edits.rename(MODEL, "states", 0, "x")
    assert renamed.groups == {"x": "Island", "S3": "Island"} and renamed.places == {"x": (0.1, 0.25), "S2": (0.9, 0.5)}
    removed = edits.remove_state(MODEL, 0)
    assert removed.groups == {"S3": "Island"} and removed.places == {"S2": (0.9, 0.5)}


def test_a_move_changes_the_work_but_not_the_model():
    moved = MODEL.with_places({"S1": (0.5, 0.5)})
    assert moved == MODEL != PLAIN and Work(moved) != Work(MODEL)
    assert Work(moved).with_model(MODEL).model.places == {"S1": (0.5, 0.5)}


def test_a_group_shares_a_hue_and_a_sum():
    assert MODEL.grouping.names == ("Island", "S2")
    assert MODEL.grouping.summed(np.array([[0.5, 0.125, 0.25]])).tolist() == [[0.75, 0.125]]
    assert MODEL.colours == (state_colour(0), state_colour(1), "#3d94c4")
    assert PLAIN.colours == tuple(map(state_colour, range(3)))
    assert edits.set_group(edits.set_group(MODEL, 0, " "), 1, " Sea ").groups == {"S2": "Sea", "S3": "Island"}


@pytest.mark.parametrize(("model", "version"), [(PLAIN, 1), (PLAIN.chain, 1), (NUMERIC, 2)])
def test_files_and_links_keep_them_in_either_format(model, version):
    work = Work(model.with_groups(GROUPS).with_places(PLACES))
    document = json.loads(work_text(work))
    assert (document["format"], document["groups"]) == (version, {"Island": ["S1", "S3"]})
    assert work_from(document) == from_link(to_link(work))[0] == work


@pytest.mark.parametrize(
    "own", [{"places": ["Cairo"]}, {"places": {"Cairo": [30, 31]}}, {"groups": {"a": ["S1"], "b": ["S1"]}}]
)
def test_a_file_may_use_the_keys_for_its_own_notes(own):
    work = work_from(model_document(Work(PLAIN)) | own)
    assert work == Work(PLAIN, extra=own) and own.items() <= model_document(work).items()


def test_mistakes_are_named():
    with pytest.raises(ModelError, match=r"Sated.*not a state"):
        example("lunch").with_groups({"Sated": "x"})
    with pytest.raises(ModelError, match="two numbers"):
        example("lunch").with_places({"Hungry": (0, np.nan)})
