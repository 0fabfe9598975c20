"""The Learn page's panels: one training run, iteration by iteration."""

from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.baum_welch import Training
from hmmviz.algorithms.counting import count_labelled, labelled_counts
from hmmviz.algorithms.counts import Tables, best_path_counts, count_by_position, expected_counts
from hmmviz.algorithms.forward_backward import log_likelihoods
from hmmviz.algorithms.posterior import posterior
from hmmviz.figures.base import BARS, INK, axis
from hmmviz.figures.curves import Line, dot, lines, state_probabilities, whole_ticks
from hmmviz.figures.layout import layout_of
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM
from hmmviz.model.observations import as_text
from hmmviz.model.rounding import rounded
from hmmviz.model.table import TITLES, Entry, TableName
from hmmviz.teaching.training_notes import reestimate_formula, training_notes, truth_notes
from hmmviz.text.document import Block, Grid, Span, counted, paragraph, state_spans, strong
from hmmviz.text.numbers import show, show_log
from hmmviz.ui.board import Button, Panel, Player, Select, screen
from hmmviz.ui.panels import shared
from hmmviz.ui.training_job import Job, Plan
from hmmviz.ui.training_setup import Data
from hmmviz.ui.workspace import Workspace

SHOWN_POSITIONS = 300
HELD_OUT_POINTS = 25


def progress_panel(job: Job) -> Panel:
    most = (job.plan.iterations + 1) * max(job.plan.restarts, 1)
    text = (
        "Stopping…"
        if job.was_stopped
        else f"{job.iterations_done:,} of at most {most:,} iterations. Stop keeps what is done."
    )
    return Panel("progress", [strong("Training")], blocks=[paragraph(text)], controls=[Button("Stop", job.stop)])


def _is_plain_chain(space: Workspace, learned: HMM) -> bool:
    """Whether a chain was trained, and its states are still seen."""
    return not isinstance(space.model, HMM) and learned.chain.observed == learned


def _adopt(space: Workspace, model: HMM) -> None:
    space.set_model(model.chain if _is_plain_chain(space, model) else model)
    space.say("The learned model is in the grids. Undo brings back the one before.", "good")


def _parameters_panel(space: Workspace, model: HMM, title: str, use: Button) -> Panel:
    entry = space.view.entry("learn.entry", model)

    def grid(table: TableName) -> Grid:
        digits = 6 if len(model.labels(table)[1]) <= 4 else 3
        values, states = model.tables[table].values, state_spans(model.states)
        rows = [
            ["" if table == "initial" else states[i], *(show(value, digits) for value in row)]
            for i, row in enumerate(values.tolist())
        ]
        actions = [[None, *([table, i, j] for j in range(values.shape[1]))] for i in range(len(values))]
        marked = frozenset([(entry.row, entry.column + 1)] if entry and entry.table == table else [])
        return Grid([TITLES[table], *(model.symbols if table == "emissions" else states)], rows, actions, marked)

    return Panel(
        "parameters",
        [strong(title), Span(" click a number for its counts", "muted")],
        7,
        blocks=[grid(table) for table in (space.model if _is_plain_chain(space, model) else model).tables],
        controls=[use],
        on_click=lambda place: space.view.update({"learn.entry": place}),
    )


@dataclass(frozen=True, eq=False)
class Replay:
    space: Workspace
    data: Data
    job: Job

    @lazy
    def best(self) -> int:
        return int(np.argmax([run.log_likelihoods[-1] for run in self.job.runs]))

    @lazy
    def chosen(self) -> int:
        return self.space.view.whole("learn.run", 0, len(self.job.runs) - 1, self.best)

    @property
    def run(self) -> Training:
        return self.job.runs[self.chosen]

    def player(self) -> Player:
        last = self.run.iterations
        return Player(
            "learn.iteration", last + 1, self.frame, lambda k: f"Iteration {k:,} of {last:,}", last, 250, False
        )

    def _adopt(self, model: HMM) -> None:
        _adopt(self.space, rounded(model, self.job.plan.model))
        self.space.scratch["adopted"] = self.space.model, self.job.plan.settings, self.data.source

    def frame(self, k: int) -> list[Panel]:
        space, run, plan = self.space, self.run, self.job.plan
        model, height = run.models[k], screen(space).share(0.27, 170)
        use = Button("Use this model", lambda: self._adopt(model))
        layout = space.now.layout if plan.keeps_states else layout_of(run.models[0])
        notes = space.remember(
            "learn.notes", run, lambda: training_notes(self.job.runs, run, plan.data, plan.iterations, plan.method)
        )
        truth = truth_notes(model, plan.model) if self.data.is_sampled else []
        return [
            self._curve(k, height),
            shared.diagram_panel(space, 5, height, model=model, layout=layout),
            _parameters_panel(space, model, f"After {counted(k, 'iteration')}", use),
            self._counts(k, height) or self._posterior(model, height),
            Panel("notes", blocks=[*truth, *notes]),
        ]

    @lazy
    def held_out(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Some iterations, and their held-out log-likelihoods scaled to the training data's size."""
        if (batch := self.data.held_out) is None:
            return None
        at = np.unique(np.linspace(0, self.run.iterations, HELD_OUT_POINTS).round().astype(int))
        logs = self.space.remember(
            "learn.held-out", self.run, lambda: [log_likelihoods(self.run.models[k], batch).sum() for k in at]
        )
        return at, np.array(logs) * len(self.data.batch.rows) / max(len(batch.rows), 1)

    def _curve(self, k: int, height: int) -> Panel:
        runs, logs = self.job.runs, self.run.log_likelihoods
        others = [
            Line(range(len(r.log_likelihoods)), r.log_likelihoods, "", BARS, 1.2, payload=[n])
            for n, r in enumerate(runs)
        ]
        curves = [
            *others[: self.chosen],
            *others[self.chosen + 1 :],
            Line(range(len(logs)), logs, "training", INK, 2.5),
        ]
        blocks: list[Block] = []
        if self.held_out:
            at, held = self.held_out
            curves.append(Line(at, held, "held out (scaled)", "#d55e00", 2, "dash"))
            if held[-1] < held.max() - 1:
                fate = "makes some of it impossible" if held[-1] == -np.inf else "fits it worse"
                text = f"Overfitting: held-out data fits best near iteration {at[held.argmax()]}."
                text += f" Later training {fate}."
                blocks.append(paragraph(text, tone="warning"))
        name = "Log-probability of the best paths" if self.job.plan.method == "viterbi" else "Log-likelihood"
        options = {
            n: f"Restart {n + 1}: {show_log(r.log_likelihoods[-1], digits=4)}" + " (best)" * (n == self.best)
            for n, r in enumerate(runs)
        }
        x, y = axis("Iteration", **whole_ticks(max(run.iterations for run in runs))), axis(range=self._range())

        def pick(payload: list[int] | float) -> None:
            self.space.view.update(
                {"learn.run": payload[0]} if isinstance(payload, list) else {"learn.iteration": int(payload)}
            )

        return Panel(
            "likelihood",
            [strong(name), f" {show_log(logs[k])}"],
            7,
            lambda size: lines([*curves, dot(k, logs[k])], size, x, y),
            height,
            f"{name} by iteration, from {show_log(logs[0])} to {show_log(logs[-1])}.",
            blocks,
            [Select("learn.run", "Restart", options, self.chosen)] if len(runs) > 1 else [],
            lambda: [
                ("restart", "iteration", name),
                *((n + 1, i, v) for n, r in enumerate(runs) for i, v in enumerate(r.log_likelihoods.tolist())),
            ],
            pick,
        )

    def _range(self) -> list[float] | None:
        """Random starts are so poor that, drawn whole, they would flatten the differences between the optima."""
        if not self.job.plan.restarts:
            return None
        ends = [value for run in self.job.runs for value in run.log_likelihoods[[min(1, run.iterations), -1]]]
        ends += [value for value in self.held_out[1][1:] if np.isfinite(value)] if self.held_out else []
        room = 0.1 * (max(ends) - min(ends)) + 1e-3
        return [float(min(ends) - room), float(max(ends) + room)]

    def _posterior(self, model: HMM, height: int) -> Panel:
        smoothed = posterior(model, Batch.of(self.data.batch[0])).smoothed
        note = " first sequence" * (len(self.data.batch) > 1) + f" first {SHOWN_POSITIONS:,} positions" * (
            len(smoothed) > SHOWN_POSITIONS
        )
        return Panel(
            "posterior",
            [strong("Posterior"), Span(note, "muted")],
            5,
            lambda size: state_probabilities(model.states, smoothed[:SHOWN_POSITIONS], size),
            height,
            "The smoothed probability of each state at each position, under this iteration's model.",
            table=shared.columns_table(("position", *model.states), range(1, len(smoothed) + 1), smoothed),
        )

    def _counts(self, k: int, height: int) -> Panel | None:
        plan, before = self.job.plan, self.run.models[max(k - 1, 0)]
        if not (entry := self.space.view.entry("learn.entry", before)):
            return None
        close = [Button("Close", lambda: self.space.view.pop("learn.entry"))]
        if not k:
            return Panel(
                "counts",
                [strong("Counts")],
                5,
                blocks=[paragraph("This is the start: nothing has been counted yet.")],
                controls=close,
            )
        counts = (best_path_counts if plan.method == "viterbi" else expected_counts)(before, plan.data)[0]
        blocks = _count_blocks(plan, before, self.run.models[k], counts, entry)
        if plan.method == "viterbi":
            return Panel("counts", [strong("Counted along the best paths")], 5, blocks=blocks, controls=close)
        uses = count_by_position(before, plan.data[0], entry)
        if len(plan.data) > 1:
            blocks.append(
                paragraph(f"The first sequence, drawn here, gives {show(uses.sum())} of the count.", tone="muted")
            )
        x, y = axis("Position", **whole_ticks(len(uses))), axis(rangemode="tozero")
        return Panel(
            "counts",
            [strong("Where the count comes from")],
            5,
            lambda size: lines([Line(range(len(uses)), uses)], size, x, y),
            height - 60,
            f"The probability that {before.name_of(entry)} was used, by position. These sum to its expected count.",
            blocks,
            close,
            shared.columns_table(("position", "probability of use"), range(len(uses)), uses[:, None]),
        )


def _count_blocks(plan: Plan, before: HMM, after: HMM, counts: Tables, entry: Entry) -> list[Block]:
    is_held = entry.table in plan.hold or (plan.keeps_states and (entry.table, before.states[entry.row]) in plan.hold)
    return [reestimate_formula(before, after, counts, entry, plan.pseudocount, is_held)]


def counting_panels(space: Workspace, data: Data, plan: Plan) -> list[Panel]:
    if data.truth is None:
        raise InputError(
            "Counting needs the true states. Press Sample, train on samples, or open a file with a state column."
        )
    model, paths = plan.model, [as_text(plan.model.states, states) for states in data.truth]
    learned = space.remember(
        "learn.counted", plan, lambda: count_labelled(model, data.batch, paths, plan.hold, plan.pseudocount)
    )
    blocks: list[Block] = [paragraph("With the states known, each parameter is simply its count over its row's total.")]
    if entry := space.view.entry("learn.entry", model):
        blocks += _count_blocks(plan, model, learned, labelled_counts(model, data.batch, paths), entry)
    return [
        _parameters_panel(space, learned, "Counted", Button("Use this model", lambda: _adopt(space, learned))),
        shared.diagram_panel(space, 5, screen(space).share(0.4), model=learned),
        Panel("notes", blocks=blocks + (truth_notes(learned, model) if data.is_sampled else [])),
    ]
