"""How often marking is right, on exercises worked by separate code. `python -m benchmarks.marking [COUNT [KIND…]]`."""

import sys
import time
from collections.abc import Sequence

from tests.teaching.trials import (
    KINDS,
    PRECISIONS,
    error_outcome,
    guess_outcome,
    honest_outcome,
    seeds_by_outcome,
    slip_outcome,
)

HEADINGS = (
    "Task",
    "Rounded to",
    "Honest work right",
    "Slips named",
    "Slips misnamed",
    "One error accepted",
    "One error blamed on a slip",
    "Guesses accepted",
    "Mean ms: right, with a slip",
)
# Wrong answers without a slip get these shares of the exercises.
ERRORS = 0.4
GUESSES = 0.1


def main(count: int = 500, kinds: Sequence[str] = ()) -> None:
    print(f"| {' | '.join(HEADINGS)} |\n|---|---|{'--:|' * (len(HEADINGS) - 2)}")
    for kind in kinds or KINDS:
        for precision in PRECISIONS:
            print(f"| {kind} | {precision} | {' | '.join(_figures(kind, precision, count))} |", flush=True)


def _figures(kind: str, precision: str, count: int) -> list[str]:
    """The times include the work by hand."""
    started = time.process_time()
    honest = seeds_by_outcome(honest_outcome, kind, precision, range(count))
    between = time.process_time()
    slips = seeds_by_outcome(slip_outcome, kind, precision, range(count))
    ended = time.process_time()
    errors = seeds_by_outcome(error_outcome, kind, precision, range(round(count * ERRORS)))
    guesses = seeds_by_outcome(guess_outcome, kind, precision, range(round(count * GUESSES)))
    return [
        _share(honest, "right"),
        _share(slips, "named"),
        _share(slips, "misnamed"),
        _share(errors, "accepted"),
        _share(errors, "blamed"),
        _share(guesses, "accepted"),
        f"{1000 * (between - started) / count:.0f}, {1000 * (ended - between) / count:.0f}",
    ]


def _share(seeds: dict[str, list[int]], outcome: str) -> str:
    return f"{len(seeds[outcome])} of {sum(map(len, seeds.values()))}"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), kinds=sys.argv[2:])
