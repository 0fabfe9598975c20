"""Edits and zooms on large models and long sequences, in Chromium, beside an edit of the lunch model."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any, NamedTuple

import hmmviz
from benchmarks.painting import edit, medians, until_key_is_painted, watch_traffic
from benchmarks.timing import report, report_size
from benchmarks.works import random_work, sampled_work, sparse_work
from hmmviz.files.model_file import work_text
from hmmviz.model.work import Work
from tests.browser.driver import Visitor, chromium, serve

MOST_KILOBYTES = 300


class Job(NamedTuple):
    work: Work
    act: Callable[[Visitor, str], float]
    target: float


def zooming() -> Callable[[Visitor, str], float]:
    keys = cycle("+++---")

    def zoom(visitor: Visitor, _: str) -> float:
        visitor.panel("tracks").get_by_role("img").focus()
        return until_key_is_painted(visitor, next(keys))

    return zoom


def measure(browser: Any, address: str, jobs: dict[str, Job]) -> None:
    turns = {"lunch": partial(edit, Visitor(browser, address).open())}
    traffic = {}
    for name, job in jobs.items():
        visitor = Visitor(browser, address)
        traffic[name] = watch_traffic(visitor)
        visitor.open().upload(work_text(job.work).encode())
        # The first edit's answer is the first without the opened work in it.
        edit(visitor, "0.1")
        traffic[name].clear()
        turns[name] = partial(job.act, visitor)
    times = medians(turns)
    for name, job in jobs.items():
        report(name, times[name], "a lunch edit", times["lunch"], job.target, at_most=True)
    largest = max(size for sizes in traffic.values() for size in sizes)
    report_size("The largest answer to any of those", largest / 1000, MOST_KILOBYTES)


def main() -> None:
    casino = hmmviz.example("casino")
    jobs = {
        "An edit, 20 states × 300": Job(random_work(20, 300), edit, 1.5),
        "An edit, 2 states × 100,000": Job(sampled_work(casino, 100_000), edit, 2),
        "An edit, 500 sparse states × 100": Job(sparse_work(500, 100), edit, 3),
        "A zoom, 2 states × 1,000,000": Job(sampled_work(casino, 1_000_000), zooming(), 3),
    }
    with chromium() as browser, serve() as (address, _):
        measure(browser, address, jobs)
