"""Timing side by side, and reporting ratios against their targets."""

import statistics
import time
from collections.abc import Callable, Mapping


def side_by_side(jobs: Mapping[str, Callable[[], object]], seconds: float = 1.0) -> dict[str, float]:
    """Each job's median time in milliseconds. After a warm-up they take turns, so that noise falls on all alike."""
    for job in jobs.values():
        job()
    times: dict[str, list[float]] = {name: [] for name in jobs}
    deadline, rounds = time.perf_counter() + seconds, 0
    while rounds < 5 or time.perf_counter() < deadline:
        rounds += 1
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(values) for name, values in times.items()}


def report(work: str, ours: float, beside: str, theirs: float, target: float, at_most: bool = False) -> None:
    """The ratio is how many times faster we are or, with `at_most`, how many times as long we take."""
    ratio = ours / theirs if at_most else theirs / ours
    verdict = "met" if (ratio <= target if at_most else ratio >= target) else "MISSED"
    goal = f"{'≤' if at_most else '≥'} {target:g}×"
    print(f"| {work} | {ours:.4g} ms | {beside}: {theirs:.4g} ms | {ratio:.2f}× | {goal} | {verdict} |", flush=True)


def report_memory(work: str, megabytes: float, limit: float) -> None:
    print(
        f"| {work} | {megabytes:.0f} MB more | | | < {limit:g} MB | {'met' if megabytes < limit else 'MISSED'} |",
        flush=True,
    )
