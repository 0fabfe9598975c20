"""An edit on every view of every page, at the usual size and at ten times that."""

import statistics

import hmmviz
from benchmarks.editing import sampled_work
from hmmviz.model.edits import new_model
from tests.browser.driver import Visitor, chromium, serve
from tests.browser.views import VIEWS

# From Enter until the grid has its answer, training has finished, and a frame has been painted.
WATCH = """() => { window.answered = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
  const check = () => document.querySelector(".hmm-waiting, [data-panel=progress]")
    ? requestAnimationFrame(check) : setTimeout(() => resolve(performance.now() - timeStamp));
  requestAnimationFrame(check);
}, { once: true })); }"""


def edit(visitor: Visitor, value: str) -> float:
    visitor.page.locator('input[aria-label^="Transitions"]').first.fill(value)
    visitor.settle().page.evaluate(WATCH)
    visitor.page.keyboard.press("Enter")
    return visitor.page.evaluate("window.answered")


def main() -> None:
    casino = hmmviz.example("casino")
    works = sampled_work(casino, 300), sampled_work(casino, 3000), sampled_work(new_model(20, 6, seed=1), 300)
    print("\n| An edit on | 2 states × 300 | 2 × 3,000 | 20 × 300 |\n|---|--:|--:|--:|")
    with chromium() as browser, serve() as (address, _):
        visitor = Visitor(browser, address)
        for path, view in VIEWS:
            times = []
            for work in works:
                visitor.open(work, path, view)
                times.append(statistics.median([edit(visitor, value) for value in ("0.9", "0.8", "0.85", "0.7")][1:]))
            name = ", ".join([path or "explore", *map(str, view.values())])
            print(f"| {name} | {' | '.join(f'{time:.0f} ms' for time in times)} |", flush=True)
