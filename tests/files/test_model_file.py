import base64
import json
import subprocess
import sys
import zlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmviz
from hmmviz.examples import load_example
from hmmviz.files.link import TooLongForLink, from_link, to_link
from hmmviz.files.model_file import load_work, work_text
from hmmviz.files.read.opening import open_file
from hmmviz.files.read.rosalind import read_rosalind
from hmmviz.model.work import Record, Work
from tests.oracle import awkward_model, random_model

FIXTURES = Path(__file__).parent / "fixtures"
LUNCH = load_example("lunch").work


def packed(text):
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


def with_keys(**keys):
    return json.dumps({**json.loads(work_text(LUNCH)), **keys})


def test_format_1_opens_whole():
    from_file = load_work(FIXTURES / "format-1.json")
    work, view = from_link((FIXTURES / "format-1.link").read_text().strip())
    assert work == from_file and view == {"scale": "log2", "cell": ["forward", 2, 1]}
    assert work.model.states == ("birth", "life", "晴れ", "death") and work.title == "Format 1"
    assert work.sequences == (Record("x ? y", "first", "life life 晴れ"), Record("y")) and work.selected == 1
    assert hmmviz.forward(work.model, "y", exact=True).probability == Fraction(2, 3) * Fraction(1, 100)


@pytest.mark.parametrize("suffix", ["json", "link"])
def test_format_2_opens_whole(suffix):
    path = FIXTURES / f"format-2.{suffix}"
    work = load_work(path) if suffix == "json" else from_link(path.read_text().strip())[0]
    steps = [["2/3", "1/3", 0], [0.2, 0.7, 0.1], [0, 0, 0]]
    assert work.model == hmmviz.GaussianHMM(["calm", "晴れ", "end"], [1, 0, 0], steps, [0, -2.5, None], [1, 1e-3, None])
    assert work.sequences == (Record("0.5 ? -2.5", "first", "calm calm 晴れ"), Record("1 ? 2e-05"))
    assert (work.title, work.extra) == ("Format 2", {"note": "kept"})


def test_only_what_format_1_cannot_hold_is_written_in_format_2():
    counts = Work(hmmviz.PoissonHMM("ab", [1, 0], [[0.9, 0.1], [0.3, 0.7]], [0, 1 / 3]), (Record("1 x"),))
    assert [json.loads(work_text(work))["format"] for work in (LUNCH, counts)] == [1, 2]
    assert load_work(work_text(counts).encode()) == counts
    assert load_work(work_text(counts).replace('"format": 2,', "").encode()) == counts


def test_keys_of_format_2_are_the_users_own_in_format_1():
    work = load_work(with_keys(family="Smith", rates=[1]).encode())
    assert work.model == LUNCH.model and (work.extra["family"], work.extra["rates"]) == ("Smith", [1])
    numbers = work.with_model(hmmviz.GaussianHMM("a", [1], [[1]], [0], [1]))
    assert load_work(work_text(numbers).encode()).model == numbers.model


def test_a_long_series_of_numbers_is_saved_exactly():
    model = load_work(FIXTURES / "format-2.json").model
    values = np.random.default_rng(0).normal(size=300_000)
    work = Work(model, (Record.of(model, values, states=(values > 0).astype(int)),))
    assert "states_hex" in work_text(work) and load_work(work_text(work).encode()) == work
    assert (work.record.codes(model) == values).all()


@given(
    st.integers(0, 999), st.lists(st.builds(Record, st.text(max_size=20), st.text(max_size=9)), min_size=1, max_size=3)
)
def test_files_and_links_round_trip_exactly(seed, records):
    model = awkward_model() if seed % 7 == 0 else random_model(seed).chain if seed % 5 == 0 else random_model(seed)
    work = Work(model, tuple(records), len(records) - 1, "Title", extra={"note": [1, 0.5]})
    assert load_work(work_text(work).encode()) == work
    assert from_link(to_link(work, {"scale": "ln"})) == (work, {"scale": "ln"})


def test_trained_values_and_long_decimals_survive(tmp_path):
    model = hmmviz.baum_welch(LUNCH.model, "B I S B", 30).model.replace(initial=["0.12345678901234567890123", "0.88"])
    hmmviz.save_model(model, tmp_path / "model.json")
    assert hmmviz.load_model(tmp_path / "model.json") == model


def test_a_million_long_names_fit_in_a_file_but_not_in_a_link():
    model = LUNCH.model.replace(symbols=[letter * 12 for letter in "abc"])
    codes = np.random.default_rng(0).integers(3, size=1_000_000)
    work = Work(model, (Record.of(model, codes, states=codes % 2),))
    assert load_work(work_text(work).encode()) == work
    with pytest.raises(TooLongForLink, match="Save it as a file"):
        to_link(work)


@pytest.mark.parametrize("count", [255, 256, 50_000])
def test_positions_in_many_names_are_saved_whole(count):
    names = [f"{number:060}" for number in range(count)]
    model = hmmviz.HMM("a", names, [1], [[1]], {"a": {names[-1]: 1}})
    codes = np.arange(count - 100_000, count) % (count + 1)
    codes[0] = count
    text = work_text(Work(model, (Record.of(model, codes),)))
    assert "symbols_hex" in text and (load_work(text.encode()).record.codes(model) == codes).all()


def test_a_fraction_too_long_to_read_is_saved_as_its_float():
    tiny = Fraction(1, 10**200)
    model = LUNCH.model.with_rows("initial", {0: [tiny, 1 - tiny]})
    assert load_work(work_text(Work(model)).encode()).model.initial.tolist() == [1e-200, 1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_model_file_as_windows_saves_it(encoding):
    work = Work(awkward_model())
    assert load_work(work_text(work).replace("\n", "\r\n\r\n").encode(encoding)) == work


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (with_keys(format=3), "Upgrade hmmviz"),
        (with_keys(states=list(range(501))), "limit of 500 states"),
        (with_keys(states=["a" * 61, "b"]), "limit of 60 characters"),
        (with_keys(initial=[0.125, 1]).replace("0.125", "1e999999999"), "exponent"),
        (with_keys(sequences=["B" * 5_000_001]), "limit of 5,000,000"),
        (with_keys(format=2, family="cauchy"), "“cauchy” is none of"),
        (with_keys(format=2, family="poisson", rates=[1, 2]), "poisson model has no “emissions”"),
        ("[" * 100_000, "nested"),
        (with_keys(note=json.loads("[" * 30 + "]" * 30)), "nested"),
        ('{"states": ["a"], "states": ["b"]}', "twice"),
        ('{"states": ["a"]}', "no “initial”"),
        ('{"states":\n["a";"b"]}', "line 2"),
        (" " * 53_000_000, "limit of 50 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_files_and_links_are_refused_alike(text, cause):
    with pytest.raises(ValueError, match=cause):
        load_work(text.encode())
    with pytest.raises(ValueError, match=cause):
        from_link(packed(text))


CAPPED = """
import resource, sys
from hmmviz.files.link import from_link
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 150_000_000,) * 2)
for link in sys.stdin:
    try:
        from_link(link.strip())
    except ValueError as error:
        print("limit" in str(error))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap reads /proc")
def test_refusals_fit_under_a_memory_cap():
    packer = zlib.compressobj(1)
    swollen = b"".join(packer.compress(bytes(10**7)) for _ in range(40)) + packer.flush()
    texts = [
        with_keys(initial=["1e999999999", 0]),
        "[" * 5_000_000,
        *(with_keys(states=list(range(n))) for n in (501, 10**5)),
    ]
    links = "\n".join([base64.urlsafe_b64encode(swollen).decode(), *map(packed, texts)])
    assert subprocess.check_output([sys.executable, "-c", CAPPED], input=links, text=True).split() == ["True"] * 5


def test_a_cut_link_is_noticed():
    with pytest.raises(ValueError, match="incomplete"):
        from_link(to_link(LUNCH)[:-6])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.just("Soda"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["Hungry", "observations", "states"]), inner)
    ),
)
PIECES = [*'01,;">-{é\x00 \t\n\n', "0.5", "1/0", "Soda", "Hungry", "symbol", "state", "sequence", "----", "PK\x03\x04"]


def gives_a_result_or_our_own_message(read):
    try:
        assert read() is not None
    except ValueError as error:
        assert str(error).endswith((".", "?")) and str(error)[0] in "“123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", error


@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map(lambda parts: "".join(parts).encode()))
def test_any_bytes_into_any_reader(data):
    text = data.decode(errors="replace")
    gives_a_result_or_our_own_message(lambda: load_work(data))
    gives_a_result_or_our_own_message(lambda: hmmviz.read_matrix(data))
    gives_a_result_or_our_own_message(lambda: hmmviz.read_sequences(data, LUNCH.model))
    gives_a_result_or_our_own_message(lambda: open_file(data, load_example("casino").work))
    gives_a_result_or_our_own_message(lambda: read_rosalind(text))
    gives_a_result_or_our_own_message(lambda: from_link(text))


@given(st.sampled_from([*json.loads(work_text(LUNCH)), "selected"]), JSON)
def test_any_value_under_any_key(key, value):
    gives_a_result_or_our_own_message(lambda: load_work(with_keys(**{key: value}).encode()))


@given(st.sampled_from(["format", "family", "means", "sds", "symbols", "sequences"]), JSON)
def test_any_value_under_any_key_of_format_2(key, value):
    document = {**json.loads((FIXTURES / "format-2.json").read_text(encoding="utf-8")), key: value}
    gives_a_result_or_our_own_message(lambda: load_work(json.dumps(document).encode()))
