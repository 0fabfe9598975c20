"""Timing side by side, and reporting ratios against their targets."""

import statistics
import time
from collections.abc import Callable, Mapping


def side_by_side(jobs: Mapping[str, Callable[[], object]], seconds: float = 1.0) -> dict[str, float]:
    """Each job's median time in milliseconds. After a warm-up they take turns, so that noise falls on all alike."""
    for job in jobs.values():
        job()
    times: dict[str, list[float]] = {name: [] for name in jobs}
    deadline = time.perf_counter() + seconds
    rounds = 0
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
    is_met = ratio <= target if at_most else ratio >= target
    goal = f"{'≤' if at_most else '≥'} {target:g}×"
    _row(work, f"{ours:.4g} ms", f"{beside}: {theirs:.4g} ms", f"{ratio:.2f}×", goal, is_met=is_met)


def report_memory(work: str, megabytes: float, limit: float) -> None:
    _row(work, f"{megabytes:.0f} MB more", "", "", f"< {limit:g} MB", is_met=megabytes < limit)


def report_growth(work: str, megabytes: float, at_first: float, limit: float) -> None:
    ratio = megabytes / at_first
    beside = f"after opening it: {at_first:.0f} MB"
    _row(work, f"{megabytes:.0f} MB", beside, f"{ratio:.2f}×", f"≤ {limit:g}×", is_met=ratio <= limit)


def report_size(work: str, kilobytes: float, limit: float) -> None:
    _row(work, f"{kilobytes:.0f} kB", "", "", f"≤ {limit:g} kB", is_met=kilobytes <= limit)


def _row(*cells: str, is_met: bool) -> None:
    print("|", " | ".join([*cells, "met" if is_met else "MISSED"]), "|", flush=True)
