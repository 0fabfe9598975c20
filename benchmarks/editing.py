"""From a key press to painted charts, in Chromium, beside the same screen on stock widgets."""

import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import hmmviz
from benchmarks.timing import report
from hmmviz.examples import load_example
from hmmviz.files.link import to_link
from hmmviz.model.edits import new_model
from hmmviz.model.models import Model
from hmmviz.model.work import Record, Work
from tests.browser.driver import ROOT, Visitor, chromium, serve, streamlit_command

STOCK = ROOT / "benchmarks" / "stock"
ROUNDS = 15
# Resolves, in milliseconds from the input event, once that many charts have new data and a frame has been painted.
WATCH = """([event, count]) => {
  const charts = () => [...document.querySelectorAll(".js-plotly-plot")].filter((c) => c.querySelector(".trace"));
  const before = new Set(charts().map((chart) => chart.calcdata));
  window.painted = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
    const check = () => {
      if (charts().filter((chart) => !before.has(chart.calcdata)).length < count) return requestAnimationFrame(check);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - timeStamp);
      port2.postMessage(0);
    };
    requestAnimationFrame(check);
  }, { capture: true, once: true }));
}"""


def sampled_work(model: Model, length: int) -> Work:
    return Work(model, (Record.of(model, hmmviz.sample(model, 1, length, seed=1).symbol_indices),))


def until_painted(visitor: Visitor, act: Callable[[], object], charts: int = 4, event: str = "keydown") -> float:
    visitor.page.bring_to_front()
    visitor.page.wait_for_timeout(350)
    visitor.page.evaluate(WATCH, [event, charts])
    act()
    elapsed = visitor.page.evaluate("Promise.race([window.painted, new Promise((_, no) => setTimeout(no, 15000))])")
    visitor.page.wait_for_timeout(250)
    return elapsed


def our_edit(visitor: Visitor, value: str) -> float:
    """Of a start probability, which is sure to change all four charts."""
    visitor.page.locator('input[aria-label^="Start"]').first.fill(value)
    return until_painted(visitor, lambda: visitor.page.keyboard.press("Enter"))


def stock_edit(visitor: Visitor, value: str) -> float:
    page = visitor.page
    box = page.locator("[data-testid=stDataFrame]").first.bounding_box()
    page.mouse.click(box["x"] + 115, box["y"] + 52)
    page.wait_for_timeout(200)
    if not page.locator(".gdg-input").count():
        page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(value)
    return until_painted(visitor, lambda: page.keyboard.press("Enter"))


def medians(jobs: dict[str, Callable[[str], float]]) -> dict[str, float]:
    """The jobs take turns. The first two rounds are a warm-up."""
    rounds = [{name: job(f"0.{20 + 3 * n}") for name, job in jobs.items()} for n in range(ROUNDS + 2)]
    return {name: statistics.median(times[name] for times in rounds[2:]) for name in jobs}


def drag_lag(visitor: Visitor, value: str) -> float:
    """After a fast sweep of the pointer: from its last move until the grid shows that move's value."""
    page, cell = visitor.page, visitor.page.locator('input[aria-label^="Transitions"]').first
    visitor.type_in(cell.get_attribute("aria-label"), value)
    box = cell.bounding_box()
    page.mouse.move(x := box["x"] + 10, y := box["y"] + 10)
    page.mouse.down()
    cell.evaluate("(cell) => cell.addEventListener('pointermove', (event) => (window.lastMove = event.timeStamp))")
    page.mouse.move(x + 66, y, steps=40)
    wait = """(cell, wanted) => new Promise(function check(resolve) {
      const done = () => setTimeout(() => resolve(performance.now() - window.lastMove));
      requestAnimationFrame(() => (Math.abs(cell.value - wanted) < 1e-9 ? done() : check(resolve)));
    })"""
    lag = cell.evaluate(wait, float(value) + 0.3)
    page.mouse.up()
    return lag


def step(visitor: Visitor, value: str) -> float:
    return until_painted(visitor, lambda: visitor.page.keyboard.press("PageDown"), charts=1)


def edits(browser: Any, ours: str, stock: str) -> None:
    lunch = load_example("lunch").work
    for name, work in (("lunch", lunch), ("8 states × 30 symbols", sampled_work(new_model(8, 4, seed=1), 30))):
        mine, theirs = Visitor(browser, ours).open(work), Visitor(browser, stock)
        theirs.page.goto(f"{stock}/?m={to_link(work)}")
        theirs.page.locator(".js-plotly-plot .trace").nth(3).wait_for(state="attached", timeout=90_000)
        theirs.page.wait_for_timeout(2000)
        times = medians(
            {"ours": lambda v, mine=mine: our_edit(mine, v), "stock": lambda v, theirs=theirs: stock_edit(theirs, v)}
        )
        report(f"An edit, {name}", times["ours"], "stock widgets", times["stock"], 5)
        mine.context.close()
        theirs.context.close()


def beside_our_own_edit(browser: Any, ours: str) -> None:
    short, dragged = Visitor(browser, ours).open(), Visitor(browser, ours).open()
    long = Visitor(browser, ours).open()
    long.upload(sampled_work(hmmviz.example("lunch"), 100_000).record.observations.encode())
    stepping = Visitor(browser, ours).open("ice-cream", "step-through")
    times = medians(
        {
            "lunch": lambda value: our_edit(short, value),
            "long": lambda value: our_edit(long, value),
            "drag": lambda value: drag_lag(dragged, value),
            "step": lambda value: step(stepping, value),
        }
    )
    report("An edit with 100,000 observations", times["long"], "our lunch edit", times["lunch"], 2, at_most=True)
    report(
        "A drag's last move (one edit in flight, then its own)",
        times["drag"],
        "our lunch edit",
        times["lunch"],
        2,
        at_most=True,
    )
    report("A step", times["step"], "our lunch edit", times["lunch"], 2)
    for visitor in (short, dragged, long, stepping):
        visitor.context.close()


def first_chart(browser: Any, command: list[str], folder: Any) -> float:
    visitor, start = Visitor(browser, ""), time.perf_counter()
    with serve(command, cwd=folder) as (address, _):
        visitor.page.goto(address)
        visitor.page.locator(".js-plotly-plot .trace").first.wait_for(state="attached", timeout=90_000)
        elapsed = 1000 * (time.perf_counter() - start)
    visitor.context.close()
    return elapsed


def starting(browser: Any, folder: str) -> None:
    commands = streamlit_command(), streamlit_command(STOCK / "one_chart.py")
    ours, least = map(statistics.median, zip(*([first_chart(browser, c, folder) for c in commands] for _ in range(5))))
    report("Command until first chart", ours, "an app with one chart", least, 1.5, at_most=True)


def main() -> None:
    # From an empty folder, the stock app does not pick up our settings.
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with serve() as (ours, _), serve(streamlit_command(STOCK / "explore.py"), cwd=folder) as (stock, _):
            edits(browser, ours, stock)
            beside_our_own_edit(browser, ours)
        starting(browser, folder)
