"""This model against a pinned one or an example: what differs, and which explains the observations better."""

import math

import numpy as np

from hmmviz.algorithms.what_if import running_log_likelihood
from hmmviz.examples import EXAMPLES, load_example
from hmmviz.figures.base import axis
from hmmviz.figures.curves import Line, lines, whole_ticks
from hmmviz.files.link import from_link, to_link
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.models import Model, as_hmm
from hmmviz.model.observations import CODE
from hmmviz.model.table import Entry
from hmmviz.model.work import Work
from hmmviz.text.document import Block, Grid, Span, listed, paragraph, strong
from hmmviz.text.numbers import log_of, show, show_from_log, show_log, show_parameter
from hmmviz.ui.board import Panel, screen
from hmmviz.ui.panels import shared
from hmmviz.ui.workspace import Workspace

MOST_DIFFERENCES = 100


def pin(space: Workspace) -> None:
    """It is kept in the view, as a link's text, so that a reload keeps it too."""
    space.view.update({"pinned": to_link(Work(space.model)), "what-if.other": "pinned"})


def rivals(space: Workspace) -> dict[str, str]:
    """The pinned model, and the examples with the same symbols; the likeliest choice first."""
    alike = [name for name in EXAMPLES if set(load_example(name).work.model.alphabet) == set(space.model.alphabet)]
    alike.sort(
        key=lambda name: (
            load_example(name).work.model == space.model,
            load_example(name).work.model.states != space.model.states,
        )
    )
    return {
        **({"pinned": "The pinned model"} if space.view.text("pinned") else {}),
        **{name: load_example(name).work.title for name in alike},
    }


def comparison_panels(space: Workspace, rival: str) -> list[Panel]:
    other = from_link(space.view.text("pinned"))[0].model if rival == "pinned" else load_example(rival).work.model
    model, batch = space.hmm, space.batch()
    if stray := [name for name in model.symbols if name not in other.alphabet]:
        raise InputError(f"The other model has no symbol {quoted(stray[0])}, so it cannot read these observations.")
    translated = np.array([*map(other.alphabet.index, model.symbols), len(other.alphabet)], CODE)[batch.rows]
    ours, theirs = running_log_likelihood(model, batch), running_log_likelihood(as_hmm(other), Batch.of(translated))
    with np.errstate(invalid="ignore"):
        bits = (ours - theirs) / math.log(2)
    verdict = _verdict(float(ours[-1]), float(theirs[-1]))
    note = "Only one of the two has an end, so only it pays for stopping here." * (
        model.has_end != as_hmm(other).has_end
    )
    times, x = np.arange(1, len(bits) + 1), axis("Position", **whole_ticks(len(bits)))
    return [
        Panel(
            "log-odds",
            [strong("Log-odds along the sequence"), Span(" rising favours this model, and falling the other", "muted")],
            figure=lambda size: lines([Line(times, bits)], size, x, axis("Bits", zeroline=True, zerolinecolor="#888")),
            height=screen(space).share(0.36),
            alt=verdict,
            blocks=[paragraph(strong(verdict), f" {note}")],
            table=shared.columns_table(("position", "log-odds in bits"), times.tolist(), bits[:, None]),
        ),
        Panel("differences", [strong("What differs")], blocks=_differences(space.model, other)),
    ]


def _verdict(ours: float, theirs: float) -> str:
    if min(ours, theirs) == -math.inf:
        which = "both models" if ours == theirs else "this model" if ours < theirs else "the other model"
        return f"The observations are impossible under {which}."
    if abs(ours - theirs) < 1e-12 * (1 + abs(ours)):
        return f"Both explain the observations equally well, with probability {show_from_log(ours)}."
    margin = (
        f"{show_from_log(abs(ours - theirs), 4)} times as likely ({show(abs(ours - theirs) / math.log(2), 4)} bits)"
    )
    better = "This model" if ours > theirs else "The other model"
    both = f"{show_from_log(max(ours, theirs))} against {show_from_log(min(ours, theirs))}"
    return f"{better} makes the observations {margin}: {both}."


def _differences(model: Model, other: Model) -> list[Block]:
    def by_name(source: Model) -> dict[tuple[str, ...], Entry]:
        labels = {name: source.labels(name) for name in source.tables}
        return {
            (t, rows[i], columns[j]): Entry(t, i, j)
            for t, (rows, columns) in labels.items()
            for i, j in np.ndindex(len(rows), len(columns))
        }

    ours, theirs, blocks, rows = by_name(model), by_name(other), [], []
    for name, first, second in (("this", model, other), ("the other", other, model)):
        if only := [state for state in first.states if state not in second.states]:
            blocks.append(paragraph(f"States of {name} model only: {listed(only)}."))
    for place in (place for place in ours if place in theirs):
        if (here := model.exact(ours[place])) != (there := other.exact(theirs[place])):
            rows.append(
                [
                    model.name_of(ours[place]),
                    show_parameter(here),
                    show_parameter(there),
                    show_log(log_of(here) - log_of(there), 2, 4),
                ]
            )
    grid = [Grid(["", "This model", "The other", "log₂ of the ratio"], rows[:MOST_DIFFERENCES])] if rows else []
    more = [paragraph(f"… and {len(rows) - MOST_DIFFERENCES:,} more.")] if len(rows) > MOST_DIFFERENCES else []
    return [*blocks, *grid, *more] or [paragraph("Nothing yet. Edit the grids, and the differences appear here.")]
