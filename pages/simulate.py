"""Simulate: histograms against exact theory, several series, and one sequence as it is made."""

from functools import partial

from hmmviz.algorithms.sampling import Sample, sample
from hmmviz.algorithms.statistics import expected_totals, length_cap
from hmmviz.files.write.csv import csv_text
from hmmviz.files.write.sequences import sample_fasta, sample_rows
from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_OBSERVATIONS
from hmmviz.model.table import Entry
from hmmviz.ui import controls
from hmmviz.ui.board import board
from hmmviz.ui.panels.histograms import MOST_SYMBOLS, filling_histograms, longest_exact
from hmmviz.ui.panels.series import series_panel, walk_player
from hmmviz.ui.shell import beside_grids
from hmmviz.ui.workspace import Workspace

TABS = {"histograms": "Histograms", "series": "Series", "watch": "Watch it run"}
MOST_IN_CSV = 2_000_000


def simulate(space: Workspace) -> list[Entry]:
    model = space.hmm
    with controls.row():
        tab = controls.tabs(space, "simulate.tab", TABS)
        count = 1 if tab == "watch" else controls.number(space, "Sequences", "simulate.count", 1, 1_000_000, 1000, 90)
        usual = length_cap(model, min(longest_exact(model), MOST_SYMBOLS // count * 10)) if model.has_end else 100
        label = "Cut at" if model.has_end else "Length"
        length = controls.number(space, label, "simulate.length", 1, MAX_OBSERVATIONS, usual, 90)
        seed = controls.number(space, "Seed", "simulate.seed", 0, 10**9, 1, 70)
        if tab != "watch":
            drawn = space.remember("sample", (model, count, length, seed), lambda: draw(space, count, length, seed))
            controls.popover("Download", "sequences-menu", partial(download_menu, drawn))
        reveal = tab == "series" and controls.toggle(space, "Reveal the states", "simulate.reveal", True)
    if tab == "watch":
        player, lit = walk_player(space, length, seed)
        board(space, player)
        return lit
    board(
        space,
        [series_panel(space, drawn, reveal)] if tab == "series" else filling_histograms(space, drawn),
    )
    return []


def draw(space: Workspace, count: int, length: int, seed: int) -> Sample:
    model = space.hmm
    mean = expected_totals(model, min(length, longest_exact(model)))[0].sum() if model.has_end else length
    if (
        count * (length if mean > longest_exact(model) / 10 and length > longest_exact(model) else mean)
        > MOST_SYMBOLS * 1.001
    ):
        raise InputError(
            f"That is past this page's limit of {MOST_SYMBOLS:,} symbols. Ask for fewer or shorter sequences."
        )
    return sample(model, count, length, seed)


def download_menu(drawn: Sample) -> None:
    if len(drawn.symbol_indices) > MOST_IN_CSV:
        controls.say(f"As CSV, the limit is {MOST_IN_CSV:,} symbols.")
    else:
        controls.download("CSV, with the states", "sequences.csv", lambda: csv_text(sample_rows(drawn)))
    controls.download("FASTA", "sequences.fasta", lambda: sample_fasta(drawn))


beside_grids(simulate)
