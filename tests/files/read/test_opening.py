"""What Open offers: its questions, the models that it makes for data, and its refusals."""

import contextlib
import gzip
import io
import random
import zipfile
from pathlib import Path

import pytest

from hmmviz import (
    GaussianHMM,
    InputError,
    PoissonHMM,
    example,
    forward,
    load_model,
    read_matrix,
    read_sequences,
    read_series,
)
from hmmviz.files.read.opening import open_file, remedies
from hmmviz.model import limits
from hmmviz.model.work import Record, Work

LUNCH = Work(example("lunch"), (Record("Burger Soda"),))
CASINO = Work(example("casino"))
COUNTS = Work(PoissonHMM(["s"], [1], [[1]], [3]))
SAVED = sorted(
    path for path in (Path(__file__).parent / "saved").glob("[a-z]*") if path.suffix not in (".xlsx", ".json")
)


def opened(text, current=LUNCH, **answers):
    return open_file(text.encode(), current, answers)


def observations(offer):
    return [record.observations for record in offer.work.sequences]


def test_other_readings_are_one_answer_away():
    assert observations(opened("3 1\n6 2", CASINO, join="joined")) == ["3 1 6 2"]
    assert opened("3 1\n6 2", CASINO, kind="tables").work.model.transitions.tolist() == [[0.75, 0.25]] * 2
    assert observations(opened("red,green\n3,1\n6,2\n5,5", CASINO, kind="sequences", column="1")) == ["1 2 5"]
    assert observations(opened("player,roll\nann,3\nbob,1\nann,6", CASINO, split="0")) == ["3 6", "1"]
    assert observations(opened("My lunch\nSoda Burger Soda", header="title")) == ["Soda Burger Soda"]
    turned = opened(",a,b\na,9,3\nb,1,7", **{"transpose.transitions": "columns"})
    assert turned.work.model.transitions.tolist() == [[0.9, 0.1], [0.3, 0.7]]


def test_a_table_that_names_the_states_goes_into_the_model_and_keeps_the_sequences():
    offer = opened(",Soda,Burger\nThirsty,0.75,0.25")
    assert not offer.is_new_model and offer.work.sequences == LUNCH.sequences
    assert offer.work.model.emissions.tolist() == [LUNCH.model.emissions[0].tolist(), [0.25, 0, 0.75]]


def test_data_with_other_symbols_offers_a_new_model():
    text = "city,date,sky\nA,2020-01-01,sun\nA,2020-01-02,fog\nA,2020-01-03,fog\nA,2020-01-04,sun"
    offer = opened(text)
    assert offer.is_new_model and offer.work.model.symbols == ("sun", "fog")
    assert observations(offer) == ["sun fog fog sun"]
    assert opened(text, model="chain").work.model.transitions.tolist() == [[0, 1], [0.5, 0.5]]


def test_true_states_make_a_model_by_counting_within_each_sequence():
    model = opened("sun\tH\nsun\tH\nfog\tC\n\nfog\tC\nsun\tC").work.model
    assert (model.states, model.transitions.tolist()) == (("C", "H"), [[1, 0], [0.5, 0.5]])


def test_a_stranger_among_known_symbols_is_a_slip_until_it_is_added():
    assert "Pizza" in opened("Burger Soda Pizza Soda").problem
    work = opened("Burger Soda Pizza Soda", model="add").work
    assert work.model.symbols == (*LUNCH.model.symbols, "Pizza")
    assert forward(work.model, work.record.observations).probability > 0


def test_the_observations_box_has_the_same_remedies():
    assert remedies("Burger Soda", LUNCH) == []
    (label, added), (_, new) = remedies("Burger Pizza", LUNCH)
    assert label == "Add “Pizza” to the model" and added.model.states == LUNCH.model.states
    assert added.record.observations == new.record.observations == "Burger Pizza"
    assert new.model.symbols == ("Burger", "Pizza")
    assert remedies("XYYXZ", LUNCH)[1][1].model.symbols == ("X", "Y", "Z")


def test_wrapped_records_of_other_letters_are_letters():
    offer = opened(">one\nMVLSPADKTNVKAAWGKVGA\nHAG\n>two\nMVHLTPEEKSAVTALWGKVN\nVD")
    assert observations(offer) == ["MVLSPADKTNVKAAWGKVGAHAG", "MVHLTPEEKSAVTALWGKVNVD"]


@pytest.mark.parametrize(
    ("text", "kind", "values", "times"),
    [
        ("Floods;\nyear;count\n1871;3\n1872;\n1873;6", PoissonHMM, "3 ? 6", ("1871", "1872", "1873")),
        ("quarter,growth\n1984Q2,1.5\n1984Q3,-0.25", GaussianHMM, "1.5 -0.25", ("1984Q2", "1984Q3")),
    ],
)
def test_a_series_is_offered_a_fit_with_its_times(text, kind, values, times):
    offer = opened(text, CASINO)
    assert offer.is_to_fit and type(offer.work.model) is kind
    assert (observations(offer), offer.work.record.time_labels(offer.work.model)) == ([values], times)
    assert type(opened(text, CASINO, family="gaussian").work.model) is GaussianHMM


def test_a_series_can_go_to_the_present_model_of_numbers():
    offer = opened("id,calls\na,3\na,1\nb,6\nb,2", COUNTS, family="current")
    assert not offer.is_to_fit and offer.work.model == COUNTS.model
    assert [(record.name, record.observations) for record in offer.work.sequences] == [("a", "3 1"), ("b", "6 2")]
    assert "2.5" in opened("calls\n1\n2.5", COUNTS, family="current").problem


def test_words_leave_a_model_of_numbers_for_a_new_one():
    assert opened("sun fog sun", COUNTS).work.model.symbols == ("sun", "fog")
    assert [label for label, _ in remedies("sun fog sun", COUNTS)] == ["Make a new model for this data"]
    assert remedies("3 l 6", COUNTS) == []


def test_a_constant_series_is_shown_with_the_reason_that_it_cannot_be_fitted():
    offer = opened("flow\n2.5\n2.5\n2.5")
    assert offer.work is None and "2.5" in offer.problem and offer.preview


def test_running_text_is_letters_or_words():
    text = "The cat sat on the mat, and then it ran off to look for a bird."
    assert observations(opened(text))[0].startswith("t h e _ c a t _")
    assert observations(opened(text, pieces="words"))[0].startswith("the cat sat on the mat and")


def archive(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr(name, "")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"\.xls.*Save it as xlsx"),
        (gzip.compress(b">a\nACGT"), r"\.gz.*Unpack"),
        (archive("word/document.xml"), "Word"),
        (archive("data.csv"), "zip archive"),
        (b"%PDF-1.7", "PDF"),
        (b"\\begin{pmatrix} 1 & 0 \\\\ 0 & 1 \\end{pmatrix}", "LaTeX"),
        (b"2 2 0.9 0.1 0.3 0.7\n2 3 0.5 0.4 0.1 0.1 0.3 0.6\n1 2 0.6 0.4\n", "a course's own format.*as rows"),
    ],
    ids=range(7),
)
def test_what_is_not_read_is_named_with_a_remedy(data, message):
    with pytest.raises(InputError, match=message):
        open_file(data, LUNCH)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (lambda: "roll" + "\n" * (limits.MAX_EMPTY_LINES + 5) + "6", f"{limits.MAX_EMPTY_LINES:,} empty"),
        (lambda: "6" * (limits.MAX_BYTES + 1), f"{limits.MAX_BYTES >> 20} MB"),
        (lambda: ">a\n" + "6" * (limits.MAX_OBSERVATIONS + 1), f"{limits.MAX_OBSERVATIONS:,}"),
        (lambda: ">a\n6\n" * (limits.MAX_SEQUENCES + 1), f"{limits.MAX_SEQUENCES:,} sequences"),
        (lambda: "from,to\n" + "".join(f"{n},{n + 1}\n" for n in range(600)), f"{limits.MAX_STATES} states"),
        (lambda: "[" * 30 + "1" + "]" * 30, f"{limits.MAX_JSON_DEPTH} levels"),
    ],
    ids=range(6),
)
def test_a_file_past_a_limit_names_it(text, limit):
    try:
        problem = opened(text(), CASINO).problem
    except InputError as error:
        problem = str(error)
    assert f"limit of {limit}" in problem


def damaged(seed):
    """One of the saved files, with a few pieces cut out or put in."""
    chance = random.Random(seed)
    text = chance.choice(SAVED).read_bytes().decode("cp1252")[:300]
    for _ in range(chance.randint(1, 4)):
        place = chance.randrange(len(text) + 1)
        piece = chance.choice([*'\n\n,,\t "#>[]()=01-?', "", "NA", "\n\n", "Total", "<s>", "٣", "²"])
        text = text[:place] + piece + text[place + chance.choice([0, 1, 5, 40]) :]
    return text.encode()


def try_every_reading(data):
    for read in (load_model, read_matrix, read_series, lambda data: read_sequences(data, CASINO.model)):
        with contextlib.suppress(InputError):
            read(data)
    with contextlib.suppress(InputError):
        for question in open_file(data, LUNCH).questions:
            for answer in question.options:
                offer = open_file(data, LUNCH, {question.key: answer})
                assert bool(offer.work) != bool(offer.problem)


@pytest.mark.parametrize("seed", range(60))
def test_a_damaged_file_gives_a_reading_or_our_own_message(seed):
    try_every_reading(damaged(seed))
