"""What is written reads back equal, or is refused. With ordinary names, it is never refused."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from hmmviz import InputError, load_model, read_matrix, read_sequences, read_series, sample
from hmmviz.figures.diagram.export import diagram_as_tikz
from hmmviz.files.model_file import work_text
from hmmviz.files.read.opening import open_file
from hmmviz.files.write.csv import csv_text, table_rows
from hmmviz.files.write.script import hmmlearn_script, hmmviz_script, textbook_script
from hmmviz.files.write.sequences import sample_fasta, sample_rows
from hmmviz.model.observations import decode
from hmmviz.model.work import Work
from tests.files.read import writers
from tests.files.read.writers import NAME_SETS, ORDINARY, model_of, random_hmm, random_names, random_rows

SEEDS = 16
SLOW_SEEDS = 4


def trials(layout):
    """Every other trial has odd names, and may be refused."""
    is_slow = any(word in layout for word in ("xlsx", "sheets", "merged"))
    for seed in range(SLOW_SEEDS if is_slow else SEEDS):
        is_odd = seed % 2 == 1
        yield seed, np.random.default_rng([seed, *layout.encode()]), NAME_SETS if is_odd else NAME_SETS[:ORDINARY]


def check(read, written, expected, seed, may_refuse):
    data = written.encode() if isinstance(written, str) else written
    try:
        result = read(data)
    except InputError as error:
        assert may_refuse, f"Seed {seed}: {error}\n{written!s:.400}"
    else:
        assert result == expected, f"Seed {seed}:\n{written!s:.400}"


def by_name(model):
    return {
        (table, row, column): value
        for table in model.tables
        for row, values in zip(model.labels(table)[0], model.tables[table].values.tolist())
        for column, value in zip(model.labels(table)[1], values)
    }


def transitions_by_name(model):
    return {place: value for place, value in by_name(model).items() if place[0] == "transitions"}


def random_sequence(random, symbols):
    """A gap at the very end of a row cannot be told from padding."""
    return [*random.choice(np.array([*symbols, *symbols, None]), random.integers(3, 12)), symbols[-1]]


def with_marks(sequence):
    return ["?" if symbol is None else symbol for symbol in sequence]


@pytest.mark.parametrize("layout", writers.LABELLED)
def test_a_labelled_chain(layout):
    for seed, random, names in trials(layout):
        model = random_hmm(random, names)
        written = writers.LABELLED[layout](pd.DataFrame(model.transitions, model.states, model.states))
        expected = transitions_by_name(model)
        check(lambda data: transitions_by_name(load_model(data)), written, expected, seed, names is NAME_SETS)


@pytest.mark.parametrize("layout", writers.BARE)
def test_a_bare_matrix(layout):
    for seed, random, _ in trials(layout):
        size = random.integers(2, 7)
        values = random_rows(random, size, size)
        check(
            lambda data: read_matrix(data).values.tolist(), writers.BARE[layout](values), values.tolist(), seed, False
        )


@pytest.mark.parametrize("layout", writers.WHOLE_MODELS)
def test_a_whole_hmm(layout):
    for seed, random, names in trials(layout):
        model = random_hmm(random, names)
        frames = {
            "Start": pd.DataFrame([model.initial], ["p"], model.states),
            "Transitions": pd.DataFrame(model.transitions, model.states, model.states),
            "Emissions": pd.DataFrame(model.emissions, model.states, model.symbols),
        }
        written = writers.WHOLE_MODELS[layout](frames)
        check(lambda data: by_name(load_model(data)), written, by_name(model), seed, names is NAME_SETS)


def test_a_crosstab_with_margins():
    for seed, random, names in trials("crosstab"):
        states = [name for name in random_names(random, names) if name != "All"] + ["last"]
        path = pd.Series(random.choice(states, 200))
        counts = pd.crosstab(path[:-1].to_numpy(), path[1:].to_numpy())
        written = pd.crosstab(path[:-1].to_numpy(), path[1:].to_numpy(), margins=True).to_csv()
        check(lambda data: read_matrix(data).values.tolist(), written, counts.values.tolist(), seed, names is NAME_SETS)


@pytest.mark.parametrize("layout", writers.ONE_SEQUENCE)
def test_one_sequence(layout):
    for seed, random, names in trials(layout):
        model = model_of(random_names(random, names))
        sequence = random_sequence(random, model.symbols)
        written = writers.ONE_SEQUENCE[layout](pd.Series(sequence))
        check(partial(read_sequences, model=model), written, [with_marks(sequence)], seed, names is NAME_SETS)


@pytest.mark.parametrize("layout", writers.MANY_SEQUENCES)
def test_many_sequences(layout):
    for seed, random, names in trials(layout):
        model = model_of(random_names(random, names))
        sequences = [random_sequence(random, model.symbols) for _ in range(random.integers(2, 5))]
        written = writers.MANY_SEQUENCES[layout](sequences)
        expected = list(map(with_marks, sequences))
        check(partial(read_sequences, model=model), written, expected, seed, names is NAME_SETS)


@pytest.mark.parametrize("layout", writers.NUMBERS)
def test_a_series(layout):
    for seed, random, _ in trials(layout):
        values = random.normal(0, 10.0 ** random.integers(1, 3), random.integers(3, 30)).round(seed % 3) + 0.0
        values[random.integers(len(values))] = np.nan
        written = writers.NUMBERS[layout](pd.Series(values))
        check(lambda data: str(read_series(data).values.tolist()), written, str(values.tolist()), seed, False)


def opened_sequences(data, model):
    work = open_file(data, Work(model)).work
    return work and [decode(work.model.alphabet, record.codes(work.model)) for record in work.sequences]


def test_our_samples():
    for seed in range(3 * SEEDS):
        random = np.random.default_rng(seed)
        model = random_hmm(random)
        drawn = sample(model, int(random.integers(1, 4)), int(random.choice([1, 2, 5, 70])), seed=seed)
        for written in (sample_fasta(drawn), csv_text(sample_rows(drawn))):
            for read in (read_sequences, opened_sequences):
                check(partial(read, model=model), written, drawn.symbols, seed, False)


def test_our_tables_and_model_files():
    for seed in range(3 * SEEDS):
        random = np.random.default_rng(seed)
        model = random_hmm(random)
        check(load_model, work_text(Work(model)), model, seed, False)
        for table in model.tables:
            other = random_rows(random, *model.tables[table].values.shape)
            current = Work(model.replace(**{table: other[0] if table == "initial" else other}))
            read = partial(replaced, current=current, table=table)
            check(read, csv_text(table_rows(model, table)), model, seed, False)


def replaced(data, current, table):
    offer = open_file(data, current, {"use": table})
    return offer.work.model if offer.work else offer.problem


@pytest.mark.parametrize("write", [hmmviz_script, hmmlearn_script, textbook_script])
def test_our_scripts(write):
    for seed, random, names in trials("script"):
        model = random_hmm(random, names)
        check(load_model, write(model, np.array([0, 1, 1])), model, seed, True)


def test_our_tikz_is_refused_as_latex():
    model = random_hmm(np.random.default_rng(0))
    with pytest.raises(InputError, match="LaTeX"):
        load_model(diagram_as_tikz(model).encode())
