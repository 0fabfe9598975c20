"""A student's calculation in plain NumPy, with a slip and rounding to order. It shares no code with the marking."""

import numpy as np

SLIPS = ["transposed", "sum and max", "no emission", "wrong symbol", "no start", "normalised", "step first"]


def by_hand(exercise, slip="", digits=15, at=None):
    """[time, state], rounded at every operation. The slip is made everywhere, or only in the column `at`."""
    model, codes, task = exercise.model, exercise.codes, exercise.task
    rounded = np.vectorize(lambda value: float(f"{value * (1 + 1e-13):.{digits}g}"))
    table = np.ones((len(codes), len(model.states)))
    for time in range(len(codes) - 2, -1, -1) if task == "backward" else range(len(codes)):
        here = slip if at in (None, time) else ""
        steps = model.transitions.T if here == "transposed" else model.transitions
        seen = max(time + (task == "backward") - (here == "wrong symbol"), 0)
        emission = np.ones(len(steps)) if here == "no emission" else model.emissions[:, codes[seen]]
        gather = np.max if (task == "viterbi") != (here == "sum and max") else np.sum
        if task == "backward":
            column = gather(rounded(rounded(steps * emission) * table[time + 1]), axis=1)
        elif time:
            column = rounded(gather(rounded(table[time - 1][:, None] * steps), axis=0)) * emission
        else:
            stepped = gather(model.initial[:, None] * steps, axis=0)
            column = {"no start": 1, "step first": stepped}.get(here, model.initial) * emission
        table[time] = rounded(column / column.sum() if here == "normalised" else column)
    return table
