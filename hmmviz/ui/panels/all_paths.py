"""Every path, or the best few, beside the forward and Viterbi results."""

import math

import numpy as np

from hmmviz.algorithms.paths import Path, best_paths, log_path_count, read_path
from hmmviz.figures.heatmap import Marks, path_cells, window
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM
from hmmviz.model.observations import as_text
from hmmviz.model.table import Entry
from hmmviz.teaching.derivations import multiplication_counts
from hmmviz.teaching.explain import Number, share_text
from hmmviz.teaching.formulas import path_number, path_product
from hmmviz.text.document import Block, Grid, Inline, Span, paragraph, plain_text, strong
from hmmviz.text.numbers import show_from_log, show_log
from hmmviz.ui.board import Panel, Slider, screen
from hmmviz.ui.panels import shared
from hmmviz.ui.workspace import Workspace

MOST_LISTED = 256
LISTING_BUDGET = 40_000_000


def path_count(space: Workspace) -> float:
    """The log of how many paths are possible."""
    return log_path_count(space.hmm, space.batch())


def is_short(log_count: float) -> bool:
    return log_count < math.log(MOST_LISTED + 0.5)


def all_paths_panels(space: Workspace, typed: str, wanted: int) -> tuple[list[Panel], frozenset[Entry]]:
    model, batch, log_count = space.hmm, space.batch(), path_count(space)
    shared.possible_best_path(space)
    count = min(
        MOST_LISTED if is_short(log_count) else wanted, max(2, LISTING_BUDGET // (len(batch.rows) * len(model.states)))
    )
    paths = space.remember("paths", (model, batch, count), lambda: best_paths(model, batch, count))
    rank = space.view.whole("path.rank", 0, len(paths) - 1)
    try:
        chosen = read_path(model, typed, batch) if typed.strip() else paths[rank]
        problem = []
    except InputError as error:
        chosen, problem = paths[rank], [paragraph(str(error), tone="error")]
    forward = shared.table_of(space, "forward")
    times = window(forward, screen(space).panel_width(5), space.view.whole("window", 0, len(forward)))
    slider = (
        [Slider("window", "First position shown", 0, len(forward), times.start)] if len(times) < len(forward) else []
    )
    marks = Marks(path=path_cells(model, chosen.visits, times))
    title = [Span("with this path", "muted")]
    trellis = shared.trellis_panel(
        space, forward, title, 5, screen(space).share(0.26), times.start, marks, controls=slider
    )
    product = Panel(
        "product", [strong("This path")], 5, blocks=[*problem, *_product(space, chosen, forward.log_probability)]
    )
    lit = frozenset(entry for entry, _ in zip(chosen.factors(), range(400)))
    return [_listing(space, paths, chosen, log_count, forward.log_probability), trellis, product], lit


def _product(space: Workspace, path: Path, log_total: float) -> list[Block]:
    alone = Path(path.model, path.visits).log_probability
    blocks: list[Block] = [path_product(path, space.view.style.scale)]
    if path.log_probability > -math.inf:
        given = show_from_log(path.log_probability - alone)
        parts = f"P(path) = {show_from_log(alone)}, times P(observations | path) = {given}."
        part = share_text(path.log_probability - log_total)
        share = f" Its natural log is {show_log(path.log_probability)}, and it holds {part} of the total."
        blocks.append(paragraph(parts, share, tone="muted"))
    return blocks


def _listing(space: Workspace, paths: list[Path], chosen: Path, log_count: float, log_total: float) -> Panel:
    model, scale = space.hmm, space.view.style.scale
    logs = np.array([path.log_probability for path in paths])
    sums, is_all = np.logaddexp.accumulate(logs), is_short(log_count) and len(paths) == round(math.exp(log_count))
    rows: list[list[Inline]] = [
        [
            f"{n + 1}. {plain_text(shared.path_text(model.states, path.visits, 7))}",
            (path_number(path) if scale == "fractions" else Number(logs[n])).text(scale),
            share_text(logs[n] - log_total),
            show_from_log(sums[n], 6 if sums[n] > -12 else 4),
        ]
        for n, path in enumerate(paths)
    ]
    marked = frozenset((n, 0) for n, path in enumerate(paths) if np.array_equal(path.visits, chosen.visits))
    grid = Grid(
        ["Path", "Probability", "Share", "Sum so far"], rows, [[n, None, None, None] for n in range(len(rows))], marked
    )
    ties = int((logs > logs[0] - 1e-11 * (1 + abs(logs[0]))).sum())
    peak = "The first is Viterbi's." if ties == 1 else f"The first {ties} tie for Viterbi's."
    total = "They sum to" if is_all else f"They hold {share_text(sums[-1] - log_total)} of"
    heading = (
        f"All {len(paths)} possible paths"
        if is_all
        else f"The best {len(paths)} of {_count_text(log_count)} possible paths"
    )
    return Panel(
        "all-paths",
        [strong(heading), Span(" click one to draw it", "muted")],
        7,
        blocks=[
            grid,
            paragraph(f"{total} the forward result, ", strong(show_from_log(log_total)), f". {peak}"),
            _costs(model, paths[0], log_count),
        ],
        table=lambda: [
            ("path", "natural log of probability"),
            *((as_text(model.states, p.visits), p.log_probability) for p in paths),
        ],
        on_click=lambda rank: space.view.update({"path.rank": rank, "path.typed": ""}),
        rows=2,
    )


def _count_text(log_count: float) -> str:
    return f"{round(math.exp(log_count)):,}" if log_count < 25 else show_from_log(log_count, 3)


def _costs(model: HMM, best: Path, log_count: float) -> Block:
    forward, log_listing = multiplication_counts(model, len(best.indices), log_count)
    about = "at least " if model.silent_order else ""
    return paragraph(
        f"Multiplications: {about}{_count_text(log_listing)} path by path, and {forward:,} by the forward algorithm."
    )
