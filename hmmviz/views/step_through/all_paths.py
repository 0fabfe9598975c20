"""Every path, or the best few, beside the forward and Viterbi results."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

from hmmviz.algorithms.best_paths import best_paths, log_path_count
from hmmviz.algorithms.binning import Runs
from hmmviz.algorithms.comparison import are_tied, log_factors, running_log_sums
from hmmviz.algorithms.cost import affordable_paths
from hmmviz.algorithms.paths import Path, read_path
from hmmviz.algorithms.viterbi import emitting_part
from hmmviz.figures.cells import Marks, all_times
from hmmviz.figures.heatmap import heatmap_height
from hmmviz.figures.tracks.figure import time_label, tracks_height
from hmmviz.figures.tracks.heat import Heat
from hmmviz.figures.tracks.observed import observed_track
from hmmviz.model.errors import InputError
from hmmviz.model.observations import as_text
from hmmviz.teaching.derivations import multiplication_counts
from hmmviz.teaching.explain import Entries, Number, share_text
from hmmviz.teaching.notation import nouns_for
from hmmviz.teaching.path_products import path_number, path_product
from hmmviz.text.document import Block, Grid, Inline, Span, paragraph, plain_text, strong
from hmmviz.text.numbers import show_from_log, show_log
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Item, number, text
from hmmviz.views.core.panels import Board, Panel, Rows, heading
from hmmviz.views.core.settings import Cause, TypedStates, Whole, declare
from hmmviz.views.shared.paths import path_placeholder, path_text
from hmmviz.views.shared.results import best_path, table_of
from hmmviz.views.shared.settings import scale_of, style_of
from hmmviz.views.shared.tracks import extent, path_track, shares_of, tracks_panel
from hmmviz.views.shared.trellis import fits_as_numbers, trellis_panel, trellis_rows
from hmmviz.views.shared.zoom import time_labels, zoom_of

MOST_LISTED = 256
MOST_LIT_FACTORS = 400
MOST_WRITTEN_RUNS = 7
MOST_DIFFERENCES = 3
SIDE_SPAN = 5
# Shares of the screen's height.
NUMBERS_HEIGHT = 0.26
TALLEST_TRELLIS = 0.45
ROW_HEIGHT = 22
# Counts whose natural log is below this are written out in full.
LONGEST_COUNT = 25
# Sums whose natural log is below this need an exponent, and so get fewer digits.
SMALL_SUM = -12

TYPED = declare(TypedStates(key="path.typed", label="Type a path"))
COUNT = declare(Whole(key="path.count", label="List the best", low=1, high=100, default=10))
RANK = declare(Whole(key="path.rank", lapses_with=(Cause.OTHER_WORK, Cause.SEQUENCES)))


def controls(context: Context) -> list[Item]:
    typed = text(context, TYPED, placeholder=path_placeholder(context.model.states))
    return [typed] if not context.length or _lists_all(context) else [typed, number(context, COUNT)]


def _log_count(context: Context) -> float:
    return context.memory.result(log_path_count, context.hmm, context.batch())


def _lists_all(context: Context) -> bool:
    return _log_count(context) < math.log(MOST_LISTED + 0.5)


def board(context: Context) -> Board:
    model = context.hmm
    best_path(context)
    wanted = MOST_LISTED if _lists_all(context) else context[COUNT]
    count = min(wanted, affordable_paths(model, context.length))
    paths = context.memory.result(best_paths, model, context.batch(), count)
    chosen = paths[context[RANK.narrowed(high=len(paths) - 1)]]
    problems: list[Block] = []
    if context[TYPED].strip():
        try:
            chosen = read_path(model, context[TYPED], context.batch())
        except InputError as error:
            problems.append(paragraph(str(error), tone="error"))
    product = Panel(
        key="product",
        title=heading("This path"),
        span=SIDE_SPAN,
        blocks=problems + _product(context, chosen),
        explains=True,
    )
    entries = Entries(chosen.model, chosen.lookup.values)
    lit = {entry for factor in islice(chosen.factors(), MOST_LIT_FACTORS) for entry in entries.parameters(factor)}
    listing = _listing(context, paths, chosen)
    if fits_as_numbers(context, table_of(context, "forward"), SIDE_SPAN, context.screen.share(TALLEST_TRELLIS)):
        return Board([replace(listing, row_span=2), _numbers(context, chosen), product], lit)
    return Board([_tracks(context, chosen), listing, product], lit)


def _numbers(context: Context, path: Path) -> Panel:
    return trellis_panel(
        context,
        table_of(context, "forward"),
        title=[Span("with this path", "muted")],
        span=SIDE_SPAN,
        height=max(context.screen.share(NUMBERS_HEIGHT), heatmap_height(context.hmm)),
        marks=Marks(path=path.visits),
    )


def _tracks(context: Context, path: Path) -> Panel:
    model = context.hmm
    forward = table_of(context, "forward")
    states = emitting_part(model, path.visits)
    shares = shares_of(context, forward)
    tracks = [
        observed_track(model, context.batch().rows, states),
        path_track("best", "Best path", model, best_path(context).indices),
        path_track("path", "This path", model, states),
        Heat(key="forward", title="Forward", shares=shares, style=style_of(context), marks=Marks(path=path.visits)),
    ]
    zoom = zoom_of(context, all_times(forward))
    return tracks_panel(
        tracks,
        zoom,
        key="forward",
        title=heading("The path on the trellis", extent(zoom)),
        height=min(tracks_height(tracks, ROW_HEIGHT), context.screen.share(TALLEST_TRELLIS)),
        table=lambda: trellis_rows(forward),
    )


def _product(context: Context, path: Path) -> list[Block]:
    product = path_product(path, scale_of(context))
    if path.log_probability == -math.inf:
        return [product]
    alone, given = log_factors(path)
    share = share_text(path.log_probability - table_of(context, "forward").log_probability)
    letter = nouns_for(path.model).letter
    parts = f"P(path) = {show_from_log(alone)}, times {letter}(observations | path) = {show_from_log(given)}."
    size = f" Its natural log is {show_log(path.log_probability)}, and it holds {share} of the total."
    return [product, paragraph(parts, size, tone="muted")]


def _listing(context: Context, paths: list[Path], chosen: Path) -> Panel:
    states = context.model.states
    log_count = _log_count(context)
    log_total = table_of(context, "forward").log_probability
    sums = running_log_sums(paths)
    rows: list[list[Inline]] = [
        [
            f"{rank}. {_description(context, path, paths[0])}",
            _probability_text(path, scale_of(context)),
            share_text(path.log_probability - log_total),
            show_from_log(log_sum, 6 if log_sum > SMALL_SUM else 4),
        ]
        for rank, (path, log_sum) in enumerate(zip(paths, sums), 1)
    ]
    grid = Grid(
        ["Path", nouns_for(context.hmm).chance.capitalize(), "Share", "Sum so far"],
        rows,
        actions=[[rank, None, None, None] for rank in range(len(rows))],
        marked=frozenset((rank, 0) for rank, path in enumerate(paths) if np.array_equal(path.visits, chosen.visits)),
    )
    if _lists_all(context) and len(paths) == round(math.exp(log_count)):
        title = f"All {len(paths)} possible paths"
        total = "They sum to"
    else:
        title = f"The best {len(paths)} of {_count_text(log_count)} possible paths"
        total = f"They hold {share_text(sums[-1] - log_total)} of"
    ties = sum(are_tied(path.log_probability, paths[0].log_probability) for path in paths)
    peak = "The first is Viterbi's." if ties == 1 else f"The first {ties} tie for Viterbi's."

    def table() -> Rows:
        yield "path", f"natural log of {nouns_for(context.hmm).chance}"
        yield from ((as_text(states, path.visits), path.log_probability) for path in paths)

    return Panel(
        key="all-paths",
        title=heading(title, "click one to draw it"),
        span=7,
        blocks=[
            grid,
            paragraph(f"{total} the forward result, ", strong(show_from_log(log_total)), f". {peak}"),
            _costs(context),
        ],
        table=table,
        on_click=lambda rank: Change({RANK: rank, TYPED: None}),
    )


def _description(context: Context, path: Path, first: Path) -> str:
    """Long paths begin alike, so if they cannot be written out, each is given by where it leaves the first."""
    model = context.hmm
    if path is first or all(len(Runs.of(one.visits).values) <= MOST_WRITTEN_RUNS for one in (first, path)):
        return plain_text(path_text(model.states, path.visits, most=MOST_WRITTEN_RUNS))
    states = emitting_part(model, path.visits).astype(int)
    runs = Runs.of(np.where(states == emitting_part(model, first.visits), -1, states))
    apart = runs.only(runs.values >= 0)
    labels = time_labels(context)
    parts = []
    for state, start, stop in apart.only(slice(MOST_DIFFERENCES)).each():
        ends = dict.fromkeys(time_label(time, labels) for time in (start + 1, stop))
        parts.append(f"{model.states[state]} at {' to '.join(ends)}")
    if len(apart.values) > MOST_DIFFERENCES:
        parts.append("…")
    return f"As 1, but {', '.join(parts) or 'through other silent states'}"


def _probability_text(path: Path, scale: str) -> str:
    return (path_number(path) if scale == "fractions" else Number(path.log_probability)).text(scale)


def _count_text(log_count: float) -> str:
    return f"{round(math.exp(log_count)):,}" if log_count < LONGEST_COUNT else show_from_log(log_count, 3)


def _costs(context: Context) -> Block:
    forward, log_listing = multiplication_counts(context.hmm, context.length, _log_count(context))
    about = "at least " if context.hmm.silent_order else ""
    return paragraph(
        f"Multiplications: {about}{_count_text(log_listing)} path by path, and {forward:,} by the forward algorithm."
    )
