"""Simulate: histograms against exact theory, several series, and one sequence as it is made."""

from hmmviz.files.write.csv import csv_text
from hmmviz.files.write.sequences import sample_fasta, sample_rows
from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_SIMULATED_IN_CSV
from hmmviz.teaching.notation import nouns_for
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Item, Menu, Row, download, number, say, tabs, toggle
from hmmviz.views.core.panels import Board, View
from hmmviz.views.core.settings import Choice, declare
from hmmviz.views.simulate import histograms, series, watching
from hmmviz.views.simulate.drawing import COUNT, SEED, SERIES, length_setting, sample_of

TABS = {"histograms": "Histograms", "series": "Series", "watch": "Watch it run"}
TAB = declare(Choice(key="simulate.tab", label="Show", options=TABS, lapses_with=()))


def controls(context: Context) -> list[Item]:
    tab = context[TAB]
    items: list[Item] = [
        tabs(context, TAB),
        number(context, SERIES if tab == "watch" else COUNT),
        number(context, length_setting(context)),
        number(context, SEED, width=80),
    ]
    if tab != "watch":
        items.append(Menu("Download", lambda: _download_menu(context)))
    if tab == "series":
        items.append(toggle(context, series.REVEAL))
    return [Row(items)]


def _download_menu(context: Context) -> list[Item]:
    try:
        drawn = sample_of(context)
    except InputError as error:
        return [say(error, "warning")]
    fasta = [download("FASTA", "sequences.fasta", lambda: sample_fasta(drawn))] if drawn.model.has_symbols else []
    if drawn.lengths.sum() > MAX_SIMULATED_IN_CSV:
        return [say(f"As CSV, the limit is {MAX_SIMULATED_IN_CSV:,} {nouns_for(drawn.model).seen}s."), *fasta]
    return [download("CSV, with the states", "sequences.csv", lambda: csv_text(sample_rows(drawn))), *fasta]


def board(context: Context) -> Board:
    return {"histograms": histograms, "series": series, "watch": watching}[context[TAB]].board(context)


VIEW = View(path="simulate", title="Simulate", controls=controls, board=board)
