"""The panel of tracks, and the tracks that several pages have."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hmmviz.algorithms.binning import Shares
from hmmviz.algorithms.terms import Cell
from hmmviz.figures.tracks.figure import tracks_figure
from hmmviz.figures.tracks.frame import Track
from hmmviz.figures.tracks.heat import Heat
from hmmviz.figures.tracks.ribbon import Ribbon
from hmmviz.model.models import HMM
from hmmviz.teaching.explain import CellTable
from hmmviz.text.document import Block, Inline, listed
from hmmviz.views.core.actions import Action
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Control
from hmmviz.views.core.panels import Panel, Rows
from hmmviz.views.core.screen import COLUMNS
from hmmviz.views.shared.results import table_of
from hmmviz.views.shared.trellis import has_cell
from hmmviz.views.shared.zoom import Zoom

KEYS = "Plus and minus zoom, Shift with an arrow pans, and 0 shows the whole."


def shares_of(context: Context, table: CellTable, by_group: bool = False) -> Shares:
    """Kept, since summing up a long table is work that a zoom need not do again."""
    groups = tuple(table.model.grouping.of_state.tolist()) if by_group else ()
    return context.memory.result(Shares, table, groups, slot=f"{table.algorithm} {by_group}")


def path_track(key: str, label: str, model: HMM, path: np.ndarray) -> Ribbon:
    """By group, if the states have groups."""
    if model.groups:
        grouping = model.grouping
        return Ribbon(key, label, grouping.of_state[path], grouping.names, grouping.colours)
    return Ribbon(key, label, path, model.states, model.colours)


def true_track(context: Context) -> list[Track]:
    """None unless the true states are known."""
    truth = context.work.record.true_states(context.model)
    return [] if truth is None else [path_track("true", "True", context.hmm, truth)]


def posterior_track(context: Context, by_group: bool = False, **how: Any) -> Heat:
    shares = shares_of(context, table_of(context, "posterior"), by_group)
    if by_group:
        return Heat(key="groups", title="Posterior", aside="summed by group", shares=shares)
    return Heat(key="posterior", shares=shares, has_silent_rows=False, **{"title": "Posterior", **how})


def extent(zoom: Zoom) -> str:
    """For a panel's title."""
    count = zoom.whole[-1]
    if zoom.is_whole:
        return f"all {count:,} positions; drag across or scroll to zoom in"
    return f"{zoom.label(max(zoom.times.start, 1))} to {zoom.label(zoom.times[-1])}, of {count:,} positions"


def tracks_panel(
    tracks: Sequence[Track],
    zoom: Zoom,
    *,
    key: str,
    title: Sequence[Inline],
    height: int,
    span: int = COLUMNS,
    cursor: int | None = None,
    controls: Sequence[Control] = (),
    blocks: Sequence[Block] = (),
    table: Callable[[], Rows] | None = None,
    on_cell: Callable[[CellTable, Cell], Action] | None = None,
    on_time: Callable[[int], Action] | None = None,
    on_arrow: Callable[[int, int], Action] | None = None,
) -> Panel:
    """A click on a table's cell goes to `on_cell`, if there is one, and any other click to `on_time`."""

    def on_click(payload: dict[str, Any]) -> Action:
        """Gets the track, and the times and rows that lie under the pointer."""
        start, stop = payload["times"]
        times = range(max(start, zoom.whole.start), min(stop, zoom.whole.stop))
        track = next((track for track in tracks if track.key == payload["track"]), None)
        if not times or track is None:
            return None
        time = times[len(times) // 2]
        if isinstance(track, Heat) and (cell := _strongest(track, times, payload["rows"])):
            time = cell.time
            if on_cell:
                return on_cell(track.table, cell) if has_cell(track.table, cell) else None
        return on_time(max(time, 1)) if on_time else None

    names = [f"{track.title} {track.aside}" if isinstance(track, Heat) else track.labels[0] for track in tracks]
    arrows = " Arrow keys move the selection." if on_arrow else ""
    return Panel(
        key=key,
        title=title,
        span=span,
        controls=[*controls, *zoom.controls(cursor)],
        figure=lambda size: tracks_figure(tracks, size, zoom.whole, zoom.times, cursor, zoom.labels),
        height=height,
        alt=f"Tracks along the sequence: {listed([name.strip() for name in names])}. {KEYS}{arrows}",
        blocks=blocks,
        table=table,
        on_click=on_click if on_cell or on_time else None,
        on_arrow=on_arrow,
        on_zoom=lambda times: zoom.to(*times),
    )


def _strongest(track: Heat, times: range, rows: Sequence[int]) -> Cell | None:
    """Where a pixel covers many cells, a click means the one that shows."""
    row_of = track.shares.groups or range(len(track.model.states))
    states = [state for state, row in enumerate(row_of) if row in rows]
    return Cell(*Shares(track.table).largest(times, states)) if states else None
