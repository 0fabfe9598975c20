"""Simulated sequences against exact theory."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hmmviz.algorithms import statistics
from hmmviz.algorithms.sampling import Sample, sample
from hmmviz.algorithms.statistics import Distribution, Measure, Measured
from hmmviz.figures.curves import binned, category_bars, histogram, running_mean
from hmmviz.model.errors import InputError
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM
from hmmviz.teaching.derivations import geometric_length
from hmmviz.text.document import Block, Grid, counted, paragraph, strong
from hmmviz.text.numbers import show, show_percent
from hmmviz.ui.board import Panel, Player, Select, screen
from hmmviz.ui.panels.shared import columns_table
from hmmviz.ui.workspace import Workspace

MEASURES = {
    "length": "Sequence length",
    "symbol": "Count of a symbol",
    "frequencies": "Symbol frequencies",
    "state": "Time in each state",
    "stay": "Length of a stay",
}
LIVE_SEQUENCES, LIVE_LENGTH, LIVE_SYMBOLS = 2000, 20, 400_000
MOST_SYMBOLS = 20_000_000
EXACT_WORK = 3e8


def longest_exact(model: HMM) -> int:
    """The length up to which a count's exact distribution is quick: its work is length^1.5 × states², or so."""
    return int(min(20_000, (EXACT_WORK / 12 / (len(model.states) ** 2 + 8)) ** (2 / 3)))


@dataclass(frozen=True, eq=False)
class Experiment:
    drawn: Sample
    measure: Measure
    which: int

    @lazy
    def exact(self) -> Distribution:
        return statistics.exact_distribution(self.drawn.model, self.measure, self.drawn.cap, self.which)

    @lazy
    def measured(self) -> Measured:
        return statistics.measured(self.drawn, self.measure, self.which)

    @property
    def title(self) -> str:
        model = self.drawn.model
        within = "in a sequence" if model.has_end else f"in {self.drawn.cap:,} symbols"
        if self.measure == "length":
            return "Length of a sequence"
        if self.measure == "symbol":
            return f"Count of {model.symbols[self.which]} {within}"
        return (
            f"Length of a stay in {model.states[self.which]}"
            if self.measure == "stay"
            else f"Time in {model.states[self.which]} {within}"
        )

    def panel(self, values: np.ndarray, **how: Any) -> Panel:
        def table() -> Any:
            starts, width, simulated, expected, _ = binned(values, self.exact)
            columns = np.column_stack([starts + width - 1, simulated, expected])
            return columns_table(("from", "to", "simulated share", "exact share"), starts.tolist(), columns)()

        alt = f"{self.title}: exact mean {show(self.exact.mean, 4)}, deviation {show(self.exact.deviation, 4)}."
        return Panel(
            "histogram",
            figure=lambda size: histogram(values, self.exact, size, self.title),
            alt=alt,
            table=table,
            **how,
        )


def live_histogram(space: Workspace, span: int, height: int) -> Panel:
    """Always the same seed, so that an edit moves the bars without shuffling them."""
    model, count, cap = space.hmm, LIVE_SEQUENCES, LIVE_LENGTH
    which = space.view.whole("counted", 0, len(model.symbols) - 1)
    if model.has_end:
        cap = statistics.length_cap(model, 4096)
        count = int(np.clip(LIVE_SYMBOLS // min(statistics.uncut_mean_length(model) + 1, cap) // 100 * 100, 100, count))
    experiment = space.remember(
        "live",
        (model, which),
        lambda: Experiment(sample(model, count, cap, seed=0), "length" if model.has_end else "symbol", which),
    )
    cut = int(experiment.drawn.cut.sum())
    title = [strong(f"{count:,} simulated sequences"), f" ({cut:,} cut at {cap:,})" if cut else ""]
    controls = [] if model.has_end else [Select("counted", "Symbol to count", dict(enumerate(model.symbols)), which)]
    return experiment.panel(experiment.measured.values, title=title, span=span, height=height, controls=controls)


def _choices(space: Workspace) -> tuple[str, int, list[Select]]:
    """What to measure, of which symbol or state, and the controls that choose these."""
    model, view = space.hmm, space.view
    measures = {key: name for key, name in MEASURES.items() if model.has_end or key != "length"}
    measure = view.choice("simulate.measure", measures)
    controls = [Select("simulate.measure", "Measure", measures, measure)]
    if measure == "length":
        return measure, 0, controls
    key, label, options = "counted", "Symbol", dict(enumerate(model.symbols))
    if measure in ("state", "stay"):
        key, label = "simulate.state", "State"
        options = {state: name for state, name in enumerate(model.states) if not model.is_silent[state]}
    which = view.choice(key, options)
    return measure, which, [*controls, Select(key, label, options, which)]


def filling_histograms(space: Workspace, drawn: Sample) -> Player:
    if drawn.cap > (longest := longest_exact(drawn.model)):
        raise InputError(f"With these states, the limit for exact distributions is a length of {longest:,}.")
    measure, which, controls = _choices(space)
    kind: Measure = "symbol" if measure == "frequencies" else measure  # type: ignore[assignment]
    experiment = space.remember("experiment", (drawn, kind, which), lambda: Experiment(drawn, kind, which))
    counts = sorted({len(drawn), *(n * 10**p for p in range(7) for n in (1, 2, 5) if n * 10**p < len(drawn))})
    height, exact = screen(space).share(0.38), experiment.exact

    def frame(position: int) -> list[Panel]:
        if not exact.probabilities.any():
            return [Panel("histogram", blocks=[paragraph("No sequence ever visits this state.")], controls=controls)]
        count = counts[position]
        seen = experiment.measured.of_first(count)
        main = experiment.panel(seen.values, title=[strong("Histogram")], span=7, height=height, controls=controls)
        settling = Panel(
            "running-mean",
            [strong("Running mean")],
            5,
            lambda size: running_mean(seen.values, exact, size, len(experiment.measured.values), kind == "stay"),
            height,
            f"The running mean, now {show(seen.mean, 4)}, beside the exact mean {show(exact.mean, 4)}.",
        )
        summary = Panel("summary", [strong(experiment.title)], 5, blocks=_summary(experiment, seen, count))
        if measure in ("frequencies", "state"):
            shares = _shares_panel(space, drawn, count, measure == "state", height)
            return [replace(shares, controls=controls), settling, replace(main, controls=(), height=170), summary]
        if kind == "length" and (q := statistics.geometric_parameter(drawn.model)) is not None:
            return [
                main,
                settling,
                Panel("derivation", [strong("Why this curve")], 7, blocks=geometric_length(q)),
                summary,
            ]
        return [main, settling, replace(summary, span=12)]

    return Player(
        "simulate.filled", len(counts), frame, lambda p: counted(counts[p], "sequence"), len(counts) - 1, 600, False
    )


def _shares_panel(space: Workspace, drawn: Sample, count: int, of_states: bool, height: int) -> Panel:
    model = drawn.model
    names, indices = (model.states, drawn.state_indices) if of_states else (model.symbols, drawn.symbol_indices)
    totals = statistics.expected_totals(model, drawn.cap)[0 if of_states else 1]
    tallies = np.histogram(indices[: drawn.bounds[count]], len(names), (-0.5, len(names) - 0.5))[0]
    shares = np.column_stack([tallies / max(tallies.sum(), 1), totals / (totals.sum() or 1)])
    title = "Share of the time in each state" if of_states else "Share of each symbol"
    return Panel(
        "shares",
        [strong(title)],
        7,
        lambda size: category_bars(names, shares[:, 0], shares[:, 1], size, "", of_states),
        height,
        f"{title}, exactly: "
        + ", ".join(f"{name} {show_percent(share)}" for name, share in zip(names[:12], shares[:, 1])),
        table=columns_table(("", "simulated share", "exact share"), names, shares),
    )


def _summary(experiment: Experiment, seen: Measured, count: int) -> list[Block]:
    exact, drawn = experiment.exact, experiment.drawn
    rows = [
        ["Mean", show(seen.mean, 5), show(exact.mean, 5)],
        ["Standard deviation", show(seen.deviation, 5), show(exact.deviation, 5)],
        ["Standard error of the mean", show(seen.standard_error, 3), ""],
    ]
    if experiment.measure != "stay":
        rows[2][2] = show(exact.deviation / math.sqrt(count), 3)
    blocks: list[Block] = [Grid(["", "Simulated", "Exact"], rows)]
    if experiment.measure == "stay":
        note = "Stays that the sequence's end cuts short count as they are, so the curve is not quite geometric. "
        blocks.append(
            paragraph(note + "One sequence's stays are not independent, so the band is a guide.", tone="muted")
        )
    return blocks + cut_notice(drawn, count)


def cut_notice(drawn: Sample, count: int) -> list[Block]:
    if not drawn.model.has_end:
        return []
    cut, whole = int(drawn.cut[:count].sum()), statistics.uncut_mean_length(drawn.model)
    capped = statistics.expected_totals(drawn.model, drawn.cap)[0].sum()
    if not cut and capped > whole * (1 - 1e-6):
        return []
    uncut = "infinite, since a sequence may never end" if math.isinf(whole) else show(whole)
    text = (
        f"{cut:,} of {counted(count, 'sequence')} were cut at {drawn.cap:,} symbols. The exact figures allow for that: "
        f"the cap lowers the mean length to {show(capped)}. Without it, the mean is {uncut}."
    )
    return [paragraph(text, tone="warning")]
