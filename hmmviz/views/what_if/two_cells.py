"""The log-likelihood over two parameters, with Baum-Welch's climb."""

from collections.abc import Sequence

from hmmviz.algorithms.scans import Landscape, landscape_scan
from hmmviz.figures.curves import landscape
from hmmviz.model.ranges import Range
from hmmviz.text.document import counted, paragraph
from hmmviz.text.numbers import show_log
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Item
from hmmviz.views.core.panels import Board, Panel, columns_table, heading
from hmmviz.views.what_if.picking import FIRST, SECOND, adopting, cell_picker, dials_for, picked_pair


def controls(context: Context) -> list[Item]:
    first, second = picked_pair(context)
    return [cell_picker(context, FIRST, first), cell_picker(context, SECOND, second)]


def board(context: Context) -> Board:
    entries = picked_pair(context)
    dials = dials_for(context, entries)
    scan = context.memory.result(landscape_scan, dials, context.batch())
    across, up = (context.model.name_of(entry) for entry in entries)
    words = scan.obstacle or _climb_in_words(scan, dials.ranges)
    columns = map(dials.ranges[0].shown, scan.across)
    rows = map(dials.ranges[1].shown, scan.up)
    panel = Panel(
        key="landscape",
        title=heading("Log-likelihood", "click to set both values"),
        figure=lambda size: landscape((scan.across, scan.up), scan.logs, (across, up), scan.climb, size),
        height=context.screen.share(0.66),
        alt=f"Log-likelihood over {across} and {up}. {words}",
        blocks=[paragraph(words)],
        table=columns_table((f"{up} \\ {across}", *columns), [*rows], scan.logs),
        on_click=lambda point: adopting(context, dials, point),
    )
    return Board([panel], entries)


def _climb_in_words(scan: Landscape, ranges: Sequence[Range]) -> str:
    across, up = (reach.shown(value, 4) for reach, value in zip(ranges, scan.climb[-1]))
    rise = f"from {show_log(scan.climb_logs[0])} to {show_log(scan.climb_logs[-1])}"
    iterations = counted(len(scan.climb) - 1, "iteration")
    return f"With all else held, Baum-Welch climbs {rise}, reaching ({across}, {up}) in {iterations}."
