"""What a training run did, in plain words."""

from collections.abc import Sequence

import numpy as np

from hmmviz.algorithms.baum_welch import Training
from hmmviz.algorithms.counts import Tables, best_path_counts, expected_counts
from hmmviz.algorithms.matching import match_states, twin_states
from hmmviz.model.batch import Batch
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.text.document import Block, Braced, Formula, counted, listed, paragraph, strong
from hmmviz.text.numbers import show, show_log

SAME_OPTIMUM = 0.5


def training_notes(runs: Sequence[Training], run: Training, data: Batch, limit: int, method: str) -> list[Block]:
    start, notes = run.models[0], [_how_it_stopped(run, limit)]
    if method != "viterbi" and (twins := twin_states(start)):
        first, second = (start.states[state] for state in twins[0])
        text = f"{first} and {second} start exactly alike, so they always get the same counts and never separate."
        notes.append(paragraph(text, " Change one number, or start from random models.", tone="warning"))
    counts = (best_path_counts if method == "viterbi" else expected_counts)(run.model, data)[0]
    arrivals = counts.initial[0] + counts.transitions.sum(axis=0)
    if unused := [state for state, total in zip(start.states, arrivals) if total < 1e-9]:
        notes.append(
            paragraph(
                f"No data reaches {listed(unused)}. A row with no counts keeps the numbers it had.", tone="warning"
            )
        )
    zeros = sum(int(((table == 0) & table.any(axis=1, keepdims=True)).sum()) for table in Tables.of(start))
    if zeros:
        text = f"Zeros stay zero: what is impossible is never counted. The first model has {counted(zeros, 'zero')}."
        notes.append(paragraph(text, tone="muted"))
    ends = np.array([other.log_likelihoods[-1] for other in runs])
    if behind := int((ends < ends.max() - SAME_OPTIMUM).sum()):
        text = f"{behind} of {len(runs)} restarts ended below the best, at a local optimum or still on a slow climb."
        notes.append(paragraph(text, " Training only ever goes uphill from where it starts.", tone="muted"))
    return notes


def _how_it_stopped(run: Training, limit: int) -> Block:
    done = counted(run.iterations, "iteration")
    if run.converged:
        return paragraph(strong("Converged"), f" after {done}: the last changed the log-likelihood by less than 10⁻⁶.")
    gain = (
        f" The last still changed it by {show_log(np.diff(run.log_likelihoods)[-1], digits=3)}."
        if run.iterations
        else ""
    )
    how = "Stopped at the limit of" if run.iterations == limit else "Stopped early, after"
    return paragraph(strong(f"{how} {done}."), f" That is not the same as converging on the best log-likelihood.{gain}")


def truth_notes(learned: HMM, truth: HMM) -> list[Block]:
    match = match_states(learned, truth)
    moved = [
        f"{learned.states[i]} is the true {truth.states[j]}"
        for i, j in match.pairs.items()
        if learned.states[i] != truth.states[j]
    ]
    labels = f" Data carries no labels, so they may come back in any order: here {listed(moved)}." if moved else ""
    spare = " The numbers of states differ, so only the closest are matched." * (
        len(learned.states) != len(truth.states)
    )
    return [
        paragraph(
            strong(f"Largest error against the true model: {show(match.error, 3)}"),
            f" in a transition or an emission.{labels}{spare}",
        )
    ]


def reestimate_formula(
    before: HMM, after: HMM, counts: Tables, entry: Entry, pseudocount: float, is_held: bool
) -> Block:
    name, row = before.name_of(entry), getattr(counts, entry.table)[entry.row]
    extras = pseudocount * (before.tables[entry.table].values[entry.row] > 0)
    if is_held or not (row + extras).sum():
        return paragraph(f"{name} stays as it was: its row {'is held' if is_held else 'got no counts'}.")

    def part(count: float, extra: float, note: str) -> Braced:
        return (
            Braced([f"({show(count)} + {show(extra)})"], f"{note} + pseudocounts")
            if extra
            else Braced([show(count)], note)
        )

    top, bottom = (
        part(float(row[entry.column]), extras[entry.column], "count"),
        part(float(row.sum()), extras.sum(), "row total"),
    )
    return Formula([f"{name} = ", top, " / ", bottom, " = ", strong(show(after.exact(entry)))])
