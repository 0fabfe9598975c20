"""The Learn page's controls, and the data and the job that they describe."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import streamlit as st

from hmmviz.algorithms.sampling import sample
from hmmviz.model.batch import Batch, many_sequences
from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_OBSERVATIONS, MAX_STATES, check_length
from hmmviz.model.observations import CODE
from hmmviz.model.probability import parse_number
from hmmviz.model.table import TITLES, place_name
from hmmviz.ui import controls
from hmmviz.ui.training_job import Job, Plan
from hmmviz.ui.workspace import Workspace

METHODS = {"baum-welch": "Baum-Welch", "viterbi": "Viterbi training", "counting": "Counting"}
MOST_RESTARTS, MOST_ITERATIONS = 50, 2000


@dataclass(frozen=True, eq=False)
class Data:
    """`truth` holds each sequence's true states, if all are known. `is_sampled` makes the model itself the truth."""

    batch: Batch
    held_out: Batch | None = None
    truth: list[np.ndarray] | None = None
    is_sampled: bool = False
    source: object = None


def training_controls(space: Workspace) -> tuple[Data, Plan]:
    model, records = space.hmm, space.work.sequences
    sources = {"observations": "The observations", "sampled": "Samples of this model"}
    if len(records) > 1:
        sources |= {"all": f"All {len(records):,} sequences", "most": "All but every fifth"}
    count, length, states = 1, 1, int((~model.is_silent).sum())
    with controls.row():
        source = controls.select(space, "Train on", "learn.data", sources, width=180)
        if source == "sampled":
            count = controls.number(space, "Sequences", "learn.count", 1, 10_000, 100 if model.has_end else 1, 68)
            length = controls.number(
                space, "Cut at" if model.has_end else "Length", "learn.length", 1, MAX_OBSERVATIONS, 2000, 72
            )
        method = controls.select(space, "Method", "learn.method", METHODS, width=135)
        starts = {"model": "This model", "random": "Random models"}
        is_random = (
            method != "counting" and controls.select(space, "Start from", "learn.start", starts, width=150) == "random"
        )
        restarts = controls.number(space, "Restarts", "learn.restarts", 1, MOST_RESTARTS, 10, 56) if is_random else 0
        if is_random:
            states = controls.number(
                space, "Emitting" if model.silent_order else "States", "learn.states", 1, MAX_STATES - 1, states, 56
            )
        controls.popover("Options", "learn-options", lambda: _options(space))
    view, seed = space.view, space.view.whole("learn.seed", 0, 10**6, 1)
    data = space.remember(
        "learn.data",
        (source, model, count, length, seed)
        if source == "sampled"
        else (source, records, space.work.selected, model.states, model.symbols),
        lambda: _sampled(space, count, length, seed) if source == "sampled" else _recorded(space, source),
    )
    check_length(len(data.batch.rows), states)
    try:
        pseudocount = float(min(parse_number(view.text("learn.pseudocount") or 0), Fraction(10**9)))
    except InputError as error:
        raise InputError(f"Pseudocount: {error}.") from None
    iterations, tolerance = (
        view.whole("learn.iterations", 1, MOST_ITERATIONS, 100),
        1e-6 * view.flag("learn.converge", True),
    )
    hold = tuple(item for key, (_, item) in _holdable(space).items() if key in _held(space))
    described = replace(data, source=(source, count, length, records, space.work.selected))
    return described, Plan(model, data.batch, method, restarts, states, seed, iterations, tolerance, hold, pseudocount)


def _holdable(space: Workspace) -> dict[str, tuple[str, str | tuple[str, str]]]:
    """For each table and row: its label, and its name for the library."""
    found: dict[str, tuple[str, str | tuple[str, str]]] = {name: (title, name) for name, title in TITLES.items()}
    for table in ("transitions", "emissions"):
        found |= {
            f"{table}.{n}": (place_name(table, state), (table, state)) for n, state in enumerate(space.model.states)
        }
    return found


def _held(space: Workspace) -> list[str]:
    stored = space.view.get("learn.hold")
    return (
        [key for key in stored if isinstance(key, str) and key in _holdable(space)] if isinstance(stored, list) else []
    )


def _options(space: Workspace) -> None:
    with controls.row():
        controls.number(space, "Iterations", "learn.iterations", 1, MOST_ITERATIONS, 100)
        controls.number(space, "Seed", "learn.seed", 0, 10**6, 1)
        controls.text(space, "Pseudocount", "learn.pseudocount", "0", width=100)
    controls.toggle(space, "Stop early on converging", "learn.converge", True)
    options = _holdable(space)
    how = {"options": list(options), "format_func": lambda key: options[key][0], "placeholder": "Nothing"}
    key = f"hold{hash(space.model.states)}"
    controls.bound(
        st.multiselect, "Hold fixed", key, _held(space), lambda keys: space.view.update({"learn.hold": keys}), **how
    )


def _sampled(space: Workspace, count: int, length: int, seed: int) -> Data:
    """Sequences cut before their end are left out: training would take them to have ended."""
    model, parts = space.hmm, []
    if not model.has_end:
        check_length(count * length, len(model.states))
    for part in range(2):
        drawn = sample(model, count, length, 2 * seed + part)
        check_length(len(drawn.symbol_indices), len(model.states))
        if drawn.cut.all():
            raise InputError(f"No sampled sequence ended within {length:,} symbols. Allow longer ones.")
        spans = [drawn.span(n) for n in np.flatnonzero(~drawn.cut & (drawn.lengths > 0)).tolist()] or [slice(0, 0)]
        empty = [np.empty(0, CODE)] * int((drawn.lengths == 0).sum())
        parts.append(
            (
                Batch.of(*(drawn.symbol_indices[span] for span in spans), *empty),
                [drawn.state_indices[s] for s in spans] + empty,
            )
        )
    return Data(parts[0][0], parts[1][0], parts[0][1], is_sampled=True)


def _recorded(space: Workspace, source: str) -> Data:
    records, held_out = list(space.work.sequences), None
    if source == "observations":
        space.batch()
        records = [space.work.record]
    if source == "most":
        held = slice(min(4, len(records) - 1), None, 5)
        held_out = many_sequences(space.hmm, Batch.of(*(record.codes(space.model) for record in records[held])))
        del records[held]
    truth = [states for record in records if (states := record.true_states(space.model)) is not None]
    batch = many_sequences(space.hmm, Batch.of(*(record.codes(space.model) for record in records)))
    return Data(batch, held_out, truth if len(truth) == len(records) else None)


def job_for(space: Workspace, plan: Plan) -> Job:
    """The job for this plan, started if need be. One for an earlier plan is stopped."""
    job = space.scratch.get("job")
    if job is None or job.plan != plan:
        if job:
            job.stop()
            space.view.pop("learn.run", None)
        job = space.scratch["job"] = Job(plan)
    return job
