"""Opening large files: how the time grows, and how soon a hopeless file is refused."""

import contextlib
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.timing import report, side_by_side
from hmmviz import InputError, example
from hmmviz.files.read.opening import open_file
from hmmviz.model.work import Work

MILLION = 1_000_000
CASINO = Work(example("casino"))


def rolls(count: int) -> list[int]:
    return np.random.default_rng(2027).integers(1, 7, count).tolist()


def one_column(count: int) -> str:
    return "roll\n" + "".join(f"{roll}\n" for roll in rolls(count))


def with_ids_and_states(count: int) -> str:
    return "id,roll,state\n" + "".join(f"{n // 500},{roll},{'FL'[roll > 4]}\n" for n, roll in enumerate(rolls(count)))


def with_times(count: int) -> str:
    return "t,roll\n" + "".join(f"{time},{roll}\n" for time, roll in enumerate(rolls(count)))


def quoted(count: int) -> str:
    return '"roll","state"\n' + "".join(f'{roll},"{"FL"[roll > 4]}"\n' for roll in rolls(count))


def new_symbols(count: int) -> str:
    return "sky\n" + "".join(f"{('sun', 'rain', 'fog')[roll % 3]}\n" for roll in rolls(count))


def measurements(count: int) -> str:
    return "flow\n" + "".join(f"{value:.4f}\n" for value in np.random.default_rng(2027).normal(50, 9, count))


def timed_measurements(count: int) -> str:
    return "t,flow\n" + "".join(f"{time},{line}\n" for time, line in enumerate(measurements(count).split()[1:]))


def fasta(count: int) -> str:
    text = "".join(map(str, rolls(count)))
    return ">rolls\n" + "".join(f"{text[start : start + 60]}\n" for start in range(0, count, 60))


LAYOUTS = {
    "one column": one_column,
    "ids and true states": with_ids_and_states,
    "a column of times": with_times,
    "quoted, as R writes": quoted,
    "symbols for a new model": new_symbols,
    "a series of numbers": measurements,
    "a series with its times": timed_measurements,
    "FASTA": fasta,
}


def opening(write: Callable[[int], str], count: int) -> Callable[[], object]:
    job = partial(open_file, write(count).encode(), CASINO)
    assert f"{count:,}" in job().summary
    return job


def refuse(data: bytes) -> None:
    with contextlib.suppress(InputError):
        open_file(data, CASINO)
        raise AssertionError("The file was not refused.")


def main() -> None:
    for name, write in LAYOUTS.items():
        times = side_by_side({"tenth": opening(write, MILLION // 10), "whole": opening(write, MILLION)})
        report(f"Open a million rows, {name}", times["whole"], "a tenth of them", times["tenth"], 12, at_most=True)
        report(f"Open a million rows, {name}", times["whole"], "allowed", 2000, 1, at_most=True)
    for name, line in (("blank lines", b"\n"), ("blank lines from Windows", b"\r\n"), ("empty cells", b",,\n")):
        data = b"roll\n" + line * (10 * MILLION // len(line)) + b"6\n"
        milliseconds = side_by_side({"refusal": partial(refuse, data)})["refusal"]
        report(f"Refuse 10 MB of {name}", milliseconds, "allowed", 1000, 1, at_most=True)
