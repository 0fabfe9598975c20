"""From a key press to painted charts, in Chromium, beside the same screen on stock widgets."""

import statistics
import tempfile
import time
from functools import partial
from typing import Any

from benchmarks.painting import edit, medians, until_key_is_painted
from benchmarks.timing import report
from benchmarks.works import random_work
from hmmviz.examples import load_example
from hmmviz.files.link import to_link
from hmmviz.model.work import Work
from tests.browser.driver import ROOT, Visitor, chromium, serve, streamlit_command

STOCK = ROOT / "benchmarks" / "stock"
STARTS = 5
DRAG_LAG = """(cell, wanted) => new Promise(function check(resolve) {
  const done = () => setTimeout(() => resolve(performance.now() - window.lastMove));
  requestAnimationFrame(() => (Math.abs(cell.value - wanted) < 1e-9 ? done() : check(resolve)));
})"""


def stock_edit(visitor: Visitor, value: str, charts: int) -> float:
    page = visitor.page
    box = page.locator("[data-testid=stDataFrame]").first.bounding_box()
    page.mouse.click(box["x"] + 115, box["y"] + 52)
    page.wait_for_timeout(200)
    if not page.locator(".gdg-input").count():
        page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(value)
    return until_key_is_painted(visitor, "Enter", charts)


def drag_lag(visitor: Visitor, value: str) -> float:
    """After a fast sweep of the pointer: from its last move until the grid shows that move's value."""
    page = visitor.page
    cell = page.locator('input[aria-label^="Transitions"]').first
    visitor.type_in(cell.get_attribute("aria-label"), value)
    box = cell.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    page.mouse.down()
    cell.evaluate("(cell) => cell.addEventListener('pointermove', (event) => (window.lastMove = event.timeStamp))")
    page.mouse.move(box["x"] + 76, box["y"] + 10, steps=40)
    lag = cell.evaluate(DRAG_LAG, float(value) + 0.3)
    page.mouse.up()
    return lag


def beside_stock(browser: Any, ours: str, stock: str, name: str, work: Work, height: int = 768) -> None:
    """An edit of a start probability is sure to change every chart. Only those in view are drawn, so all must be."""
    mine = Visitor(browser, ours, height=height).open(work)
    charts = mine.page.locator(".js-plotly-plot").count()
    theirs = Visitor(browser, stock)
    theirs.page.goto(f"{stock}/?m={to_link(work)}")
    theirs.page.locator(".js-plotly-plot").nth(charts - 1).wait_for(state="attached", timeout=90_000)
    theirs.page.wait_for_timeout(2000)
    times = medians({"ours": partial(edit, mine, charts=charts), "stock": partial(stock_edit, theirs, charts=charts)})
    report(f"An edit, {name}", times["ours"], "stock widgets", times["stock"], 5)
    mine.context.close()
    theirs.context.close()


def beside_our_own_edit(browser: Any, ours: str) -> None:
    typed = Visitor(browser, ours).open()
    dragged = Visitor(browser, ours).open()
    stepping = Visitor(browser, ours).open("ice-cream", "step-through")
    times = medians(
        {
            "lunch": partial(edit, typed),
            "drag": partial(drag_lag, dragged),
            "step": lambda _: until_key_is_painted(stepping, "PageDown", needs_answer=False),
        }
    )
    report("A drag's last move", times["drag"], "a lunch edit", times["lunch"], 2, at_most=True)
    report("A step", times["step"], "a lunch edit", times["lunch"], 2)
    for visitor in (typed, dragged, stepping):
        visitor.context.close()


def first_chart(browser: Any, command: list[str], folder: str) -> float:
    visitor = Visitor(browser, "")
    start = time.perf_counter()
    with serve(command, cwd=folder) as (address, _):
        visitor.page.goto(address)
        visitor.page.locator(".js-plotly-plot .trace").first.wait_for(state="attached", timeout=90_000)
        elapsed = 1000 * (time.perf_counter() - start)
    visitor.context.close()
    return elapsed


def starting(browser: Any, folder: str) -> None:
    ours = []
    least = []
    for _ in range(STARTS):
        ours.append(first_chart(browser, streamlit_command(), folder))
        least.append(first_chart(browser, streamlit_command(STOCK / "one_chart.py"), folder))
    work = "Command until first chart"
    report(work, statistics.median(ours), "an app with one chart", statistics.median(least), 1.5, at_most=True)


def main() -> None:
    # From an empty folder, the stock app does not pick up our settings.
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with serve() as (ours, _), serve(streamlit_command(STOCK / "explore.py"), cwd=folder) as (stock, _):
            beside_stock(browser, ours, stock, "lunch", load_example("lunch").work)
            beside_stock(browser, ours, stock, "8 states × 30", random_work(8, 30, symbols=4), height=1000)
            beside_our_own_edit(browser, ours)
        starting(browser, folder)
