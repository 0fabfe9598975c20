import random

import pytest

from hmmviz import GaussianHMM, ModelError, PoissonHMM, example, forward
from hmmviz.model import edits
from hmmviz.model.renaming import Renaming
from hmmviz.model.work import Record, Work
from tests.oracle import random_model


def test_a_new_state_or_symbol_changes_no_result():
    model = edits.add_symbol(edits.add_state(example("lunch")))
    assert (len(model.states), len(model.symbols)) == (3, 4)
    assert forward(model, "B I Soda").probability == pytest.approx(0.025176)


def test_removing_a_state_keeps_a_uniform_model_uniform():
    assert edits.remove_state(edits.new_model(4, 2), 3) == edits.new_model(3, 2)


def test_a_new_end_can_be_reached():
    model = edits.set_kind(edits.add_state(example("lunch")), 2, "end")
    assert forward(model, "Burger").probability == pytest.approx(0.27 * 0.1)


def test_renaming_carries_the_sequences():
    work = Work(example("lunch"), (Record("B I", states="H T"),))
    for which, position, name in (("symbols", 0, "Hot dog"), ("states", 1, "Dry")):
        renamed = edits.rename(work.model, which, position, name)
        work = work.with_model(renamed, Renaming.between(work.model, renamed, by_position=True))
    assert work.record == Record("Hot dog, Ice-cream", states="Hungry Dry")


def test_any_series_of_edits_gives_a_model_or_a_reason():
    done = 0
    for seed in range(300):
        model, rng = random_model(seed), random.Random(seed)
        state, kind = rng.randrange(len(model.states)), rng.choice(edits.KINDS)
        try:
            assert edits.kind_of(edits.set_kind(model, state, kind), state) == kind
            assert len(edits.remove_state(model, state).states) == len(model.states) - 1
            assert (edits.remove_symbol(model, 0).is_silent == model.is_silent).all()
            done += 1
        except ModelError as error:
            assert "at least one" in str(error) or "cycle" in str(error)
    assert done > 100


def test_new_models_respect_the_limits():
    assert (edits.new_model(50, 200, seed=1).emissions > 0).all()
    with pytest.raises(ModelError, match="limit of 500 states"):
        edits.add_state(edits.new_model(500, 1))
    assert (edits.new_model(2, 50_000, seed=1).emissions > 0).all()
    with pytest.raises(ModelError, match="limit of 1,000,000 for a new model"):
        edits.new_model(500, 50_000)


def test_states_of_a_model_of_numbers_are_added_removed_and_silenced():
    model = GaussianHMM("ab", [0.5, 0.5], [[0.9, 0.1], ["1/3", "2/3"]], means=[0, 3], sds=[1, 2])
    larger = edits.add_state(model)
    assert (larger.means.tolist(), larger.sds.tolist()) == ([0, 3, 1.5], [1, 2, 1.5])
    assert forward(larger, "0 2").log_probability == pytest.approx(forward(model, "0 2").log_probability)
    assert edits.remove_state(larger, 2) == model
    assert edits.remove_state(model, 0) == GaussianHMM("b", [1], [[1]], means=[3], sds=[2])
    ending = edits.set_kind(larger, 2, "end")
    assert ending.is_end.tolist() == [False, False, True] and isinstance(ending, GaussianHMM)
    assert edits.set_kind(ending, 2, "emitting").means.tolist() == [0, 3, 1.5]


def test_renaming_a_state_leaves_numbers_as_typed():
    work = Work(PoissonHMM("ab", [1, 0], [[0.9, 0.1], [0.3, 0.7]], [1, 5]), (Record("1, 7", states="a b"),))
    renamed = edits.rename(work.model, "states", 1, "busy")
    work = work.with_model(renamed, Renaming.between(work.model, renamed, by_position=True))
    assert (work.record.observations, work.record.true_states(renamed).tolist()) == ("1, 7", [0, 1])
    assert renamed.rates.tolist() == [1, 5]


def test_rolls_become_counts_when_the_model_does():
    rolls = Work(example("casino"), (Record("6 1 6"),))
    counts = PoissonHMM("a", [1], [[1]], [3])
    for work in (rolls.with_model(counts), Work(counts).or_sequences_of(rolls)):
        assert work.record.codes(counts).tolist() == [6, 1, 6]
    assert rolls.record.codes(rolls.model).tolist() == [5, 0, 5]


def test_a_parameter_is_set_from_text():
    model = GaussianHMM("ab", [1, 0], [[0.9, 0.1], [0.3, 0.7]], means=[0, 3], sds=[1, 2])
    assert edits.set_parameter(model, 1, 0, "−2,5").means.tolist() == [0, -2.5]
    with pytest.raises(ModelError, match="SD: b: “0” is not from"):
        edits.set_parameter(model, 1, 1, "0")
