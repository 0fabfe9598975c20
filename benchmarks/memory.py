"""The server's resident memory under long sequences, in Chromium."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from benchmarks.timing import report_growth, report_memory
from benchmarks.works import random_work
from hmmviz.files.model_file import work_text
from tests.browser.driver import Visitor, chromium, serve

REPEATS = 20
LINE = 70


def megabytes(server: psutil.Process) -> float:
    return server.memory_info().rss / 1e6


@contextmanager
def watching(server: psutil.Process) -> Iterator[list[float]]:
    """Yields a list that gains a reading every few milliseconds."""
    readings = [megabytes(server)]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.005):
            readings.append(megabytes(server))

    threading.Thread(target=watch).start()
    try:
        yield readings
    finally:
        done.set()


def million_bases(browser: Any, address: str, server: psutil.Process) -> None:
    bases = "".join(random.Random(1).choices("ACGT", k=1_000_000))
    fasta = ">one million\n" + "\n".join(bases[n : n + LINE] for n in range(0, len(bases), LINE))
    user = Visitor(browser, address).open("gc-content")
    with watching(server) as readings:
        user.upload(fasta.encode()).press("Use it")
    assert user.cell("Observations").get_attribute("placeholder").startswith("1,000,000")
    report_memory("A 1,000,000-base FASTA file, decoded and drawn", max(readings) - readings[0], 500)
    user.context.close()


def reloads_and_samples(browser: Any, address: str, server: psutil.Process) -> None:
    work = random_work(20, 1_000_000)
    user = Visitor(browser, address).open().upload(work_text(work).encode())
    once = megabytes(server)
    for _ in range(REPEATS):
        assert user.reload().cell("Observations").get_attribute("placeholder").startswith("1,000,000")
    report_growth(f"{REPEATS} reloads at 20 states × 1,000,000", megabytes(server), once, 1.5)
    for _ in range(REPEATS):
        user.press("Sample")
    report_growth(f"Then {REPEATS} presses of Sample", megabytes(server), once, 1.5)
    assert not user.problems
    user.context.close()


def main() -> None:
    with chromium() as browser:
        for measure in (million_bases, reloads_and_samples):
            with serve() as (address, process):
                measure(browser, address, psutil.Process(process.pid))
