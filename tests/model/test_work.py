import pytest

from hmmviz import HMM, example
from hmmviz.examples import load_example
from hmmviz.model import edits
from hmmviz.model.observations import decode
from hmmviz.model.renaming import Renaming
from hmmviz.model.work import Record, Work

WEATHER = HMM(["Wet", "Wettest"], ["Rain", "Rainbow", "Sun"], [1, 0], [[0.7, 0.3], [0.4, 0.6]], [[0.5, 0.25, 0.25]] * 2)


def observed(work):
    return decode(work.model.alphabet, work.record.codes(work.model))


def test_adding_a_symbol_keeps_the_rolls_and_their_true_states():
    before = load_example("casino").work
    after = before.with_model(edits.add_symbol(before.model))
    assert observed(after) == observed(before)
    assert after.record.states == before.record.states


def test_text_that_still_means_the_same_stays_as_typed():
    work = Work(example("lunch"), (Record("b, i, s"),))
    assert work.with_model(edits.add_symbol(work.model)).record.observations == "b, i, s"


def test_a_removed_symbol_becomes_missing_and_never_another_symbol():
    work = Work(WEATHER, (Record("Rain Sun Rainbow"),))
    assert observed(work.with_model(edits.remove_symbol(WEATHER, 0))) == ["?", "Sun", "Rainbow"]


@pytest.mark.parametrize(("removed", "kept_text"), [(0, "? Wettest"), (1, "Wet Wettest")])
def test_a_removed_true_state_never_becomes_another(removed, kept_text):
    work = Work(WEATHER, (Record("Rain Sun", states="Wet Wettest"),)).with_model(edits.remove_state(WEATHER, removed))
    assert work.record.true_states(work.model) is None
    assert work.record.states == kept_text


def test_sequences_follow_names_that_trade_places():
    swapped = WEATHER.replace(symbols=["Sun", "Rainbow", "Rain"], states=["Wettest", "Wet"])
    work = Work(WEATHER, (Record("Rain Sun", "mine", "Wet Wet"),))
    after = work.with_model(swapped, Renaming.between(WEATHER, swapped, by_position=True))
    assert after.record == Record("Sun Rain", "mine", "Wettest Wettest")


def test_a_model_that_brings_no_sequences_takes_over_those_it_can_read():
    mine = Work(WEATHER, (Record("Rain Sun"), Record("Sun Rainbow"), Record("Fog")), selected=1)
    opened = Work(HMM("s", ["Fog", "Rainbow", "Sun"], [1], [[1]], [[0.5, 0.25, 0.25]])).or_sequences_of(mine)
    assert [record.observations for record in opened.sequences] == ["Sun Rainbow", "Fog"]
    assert opened.record.observations == "Sun Rainbow"
    assert load_example("lunch").work.or_sequences_of(mine) == load_example("lunch").work


def test_an_added_record_replaces_none():
    work = Work(WEATHER, (Record("Rain"),)).with_added(Record("Sun", "Series 1"))
    assert work.sequences == (Record("Rain"), Record("Sun", "Series 1"))
    assert work.selected == 1
    assert work.with_added(Record("Sun", "Series 1")) == work
