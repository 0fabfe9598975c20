"""An edit on every view of every page, at the usual size and at ten times that."""

import statistics

import hmmviz
from benchmarks.painting import edit
from benchmarks.works import random_work, sampled_work
from tests.browser.driver import Visitor, chromium, serve
from tests.browser.views import VIEWS

VALUES = ("0.9", "0.8", "0.85", "0.7")


def main() -> None:
    casino = hmmviz.example("casino")
    works = sampled_work(casino, 300), sampled_work(casino, 3000), random_work(20, 300)
    print("\n| An edit on | 2 states × 300 | 2 × 3,000 | 20 × 300 |\n|---|--:|--:|--:|")
    with chromium() as browser, serve() as (address, _):
        visitor = Visitor(browser, address).open()
        for path, view in VIEWS:
            cells = [", ".join([path or "explore", *map(str, view.values())])]
            for work in works:
                visitor.follow(work, path, view)
                _, *times = (edit(visitor, value, "Transitions", charts=0) for value in VALUES)
                cells.append(f"{statistics.median(times):.0f} ms")
            print("|", " | ".join(cells), "|", flush=True)
