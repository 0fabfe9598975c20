"""Timing, in Chromium, from an input event until its result has been painted."""

import statistics
from collections.abc import Callable, Mapping

from tests.browser.driver import Visitor

ROUNDS = 15
WARM_UP_ROUNDS = 2
# Resolves, in milliseconds from the event, once that many charts have new data, none is still to be drawn, and a frame
# has been painted.
WATCH = """([event, count, needsAnswer]) => {
  const charts = () => [...document.querySelectorAll(".js-plotly-plot")].filter((chart) => chart.calcdata);
  const before = new Set(charts().map((chart) => chart.calcdata));
  const isDrawn = () => charts().filter((chart) => !before.has(chart.calcdata)).length >= count
    && !charts().some((chart) => chart._transitionData?._frameQueue?.length)
    && !(needsAnswer && document.querySelector(".hmm-waiting, [data-panel=progress]"));
  window.painted = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
    const check = () => {
      if (!isDrawn()) return requestAnimationFrame(check);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - timeStamp);
      port2.postMessage(0);
    };
    requestAnimationFrame(check);
  }, { capture: true, once: true }));
}"""


def until_key_is_painted(visitor: Visitor, key: str, charts: int = 1, needs_answer: bool = True) -> float:
    page = visitor.page
    page.bring_to_front()
    page.wait_for_timeout(350)
    page.evaluate(WATCH, ["keydown", charts, needs_answer])
    page.keyboard.press(key)
    elapsed = page.evaluate("Promise.race([window.painted, new Promise((_, no) => setTimeout(no, 30000))])")
    page.wait_for_timeout(250)
    return elapsed


def edit(visitor: Visitor, value: str, table: str = "Start", charts: int = 1) -> float:
    visitor.page.locator(f'input[aria-label^="{table}"]:visible').first.fill(value)
    return until_key_is_painted(visitor, "Enter", charts)


def medians(jobs: Mapping[str, Callable[[str], float]]) -> dict[str, float]:
    """The jobs take turns, and each gets a new value to type."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for number in range(WARM_UP_ROUNDS + ROUNDS):
        for name, job in jobs.items():
            times[name].append(job(f"0.{20 + 3 * number}"))
    return {name: statistics.median(values[WARM_UP_ROUNDS:]) for name, values in times.items()}


def watch_traffic(visitor: Visitor) -> list[int]:
    """A list that gains the size of each message that the tab receives. Call it before the tab opens the app."""
    sizes: list[int] = []
    visitor.page.on("websocket", lambda socket: socket.on("framereceived", lambda data: sizes.append(len(data))))
    return sizes
