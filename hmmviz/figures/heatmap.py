"""A trellis as a heatmap with its values, shaded within each column."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hmmviz.algorithms.forward_backward import Trellis
from hmmviz.algorithms.terms import Cell
from hmmviz.algorithms.viterbi import BestPath, cell_times, source_time, winning_steps
from hmmviz.figures.base import DEFAULT_SIZE, INK, LIT, MUTED, Figure, Size, fitted, literal, text_width, tinted
from hmmviz.figures.canvas import Canvas, points_trace, rectangle
from hmmviz.model.models import HMM, MISSING
from hmmviz.teaching.explain import CellTable, Number, cell_number, effort_for, log_shares, share_text
from hmmviz.teaching.steps import has_start_column
from hmmviz.text.palette import state_colour

SHADE = "#4a74ad"
HEADER = 24
NARROWEST_COLUMN = 84
MOST_POINTER_STATES = 16


@dataclass(frozen=True)
class Marks:
    """What is picked out on a trellis. `asked` cells show a question mark; cells not `filled` show nothing."""

    selected: Collection[Cell] = ()
    inputs: Collection[Cell] = ()
    path: Sequence[Cell] = ()
    asked: Collection[Cell] = ()
    filled: Callable[[Cell], bool] = lambda cell: True


def _label_width(model: HMM, width: int) -> float:
    return min(max(text_width(name, 14) for name in model.states) + 14, width * 0.2)


def window(table: CellTable, width: int, start: int = 0) -> range:
    """The times whose columns fit in this width, from `start` or as near to it as the sequence allows."""
    first = 0 if has_start_column(table) else 1
    fit = max(2, int((width - _label_width(table.model, width)) // NARROWEST_COLUMN))
    start = max(first, min(start, len(table) + 1 - fit))
    return range(start, min(start + fit, len(table) + 1))


def heatmap_height(model: HMM) -> int:
    """The least height at which the values can be read."""
    return HEADER + len(model.states) * (30 if len(model.states) <= 6 else 21)


def path_cells(model: HMM, visits: np.ndarray, times: range) -> list[Cell]:
    """The part of a full path that lies in a window."""
    if not model.silent_order:
        return [Cell(time, int(visits[time - 1])) for time in times if 0 < time <= len(visits)]
    columns = cell_times(model, visits)
    inside = slice(*np.searchsorted(columns, [times.start, times.stop]))
    return list(map(Cell, columns[inside].tolist(), visits[inside].tolist()))


def trellis_heatmap(
    result: CellTable | BestPath,
    size: Size = DEFAULT_SIZE,
    scale: str = "probabilities",
    start: int = 0,
    marks: Marks | None = None,
) -> Figure:
    """Of `forward`, `backward` or `viterbi`. A long sequence shows the window that begins at `start`."""
    table = result.trellis if isinstance(result, BestPath) else result
    times = window(table, size.width, start)
    if marks is None:
        marks = Marks(path=path_cells(table.model, result.full_indices, times) if isinstance(result, BestPath) else ())
    grid = _Grid(table, size, times)
    grid.draw_cells(scale, marks)
    if isinstance(table, Trellis) and table.algorithm == "viterbi" and len(table.model.states) <= MOST_POINTER_STATES:
        grid.draw_pointers(table, marks)
    grid.draw_marks(marks)
    return grid.canvas.figure(hoverdistance=60)


class _Grid:
    def __init__(self, table: CellTable, size: Size, times: range) -> None:
        self.table, self.model, self.times, self.canvas = table, table.model, times, Canvas(size)
        self.left = _label_width(self.model, size.width)
        self.pitch = complex(
            min((size.width - self.left - 2) / max(len(times), 1), 230),
            min((size.height - HEADER - 2) / len(self.model.states), 96),
        )
        self.width, self.height = self.pitch.real * 0.74, self.pitch.imag * (0.74 if self.pitch.imag > 34 else 0.88)

    def centre(self, cell: Cell) -> complex:
        x = self.left + (cell.time - self.times.start + 0.5) * self.pitch.real
        return complex(x, HEADER + (cell.state + 0.5) * self.pitch.imag)

    def draw_cells(self, scale: str, marks: Marks) -> None:
        table, model, canvas = self.table, self.model, self.canvas
        logs = table.log_columns(self.times.start, self.times.stop)
        if self.times.start == 0:
            logs[0, ~model.is_silent] = -np.inf
        shares = log_shares(model, logs)
        shades = np.exp(logs - np.maximum(logs.max(axis=1, keepdims=True), -1e300))
        cells = [Cell(t, s) for t in self.times for s in range(len(model.states)) if t or model.is_silent[s]]
        digits = 6 if self.width >= 66 else 4
        largest_font, colours, hovers = min(self.height * 0.72, 15 + max(0, self.width - 100) / 9, 22), [], []
        for cell in cells:
            place, is_shown = (cell.time - self.times.start, cell.state), marks.filled(cell) and cell not in marks.asked
            number = cell_number(table, cell, effort_for(scale)) if scale == "fractions" else Number(float(logs[place]))
            full = share_text(shares[place]) if scale == "shares" else number.text(scale)
            text = full
            for fewer in (digits - 1, 4, 3, 2):
                if text_width(text, 11.5) > self.width and scale != "shares":
                    text = number.text(scale if scale != "fractions" or text_width(text, 9) < self.width else "", fewer)
            if is_shown or cell in marks.asked:
                font = min(largest_font, (self.width - 4) / text_width(text, 1)) if is_shown else largest_font
                canvas.text(
                    self.centre(cell),
                    text if is_shown else "?",
                    font,
                    INK if shades[place] or not is_shown else MUTED,
                    bold=not is_shown,
                )
            colours.append(tinted(SHADE, 0.08 + 0.42 * shades[place] if is_shown else 0.05))
            hovers.append(f"{literal(model.states[cell.state])} at {cell.time:,}" + f": {full}" * is_shown)
        # A thick dash for each cell, 1.4 times its size long: unlike bars, markers are recoloured by an animation.
        marker = {"symbol": "line-ew", "size": self.width / 1.4, "line": {"color": colours, "width": self.height}}
        hover = {"hovertext": hovers, "hoverinfo": "text", "customdata": cells}
        canvas.traces.append(
            {**points_trace(list(map(self.centre, cells))), "mode": "markers", "marker": marker, **hover}
        )
        self._draw_labels()

    def _draw_labels(self) -> None:
        font, symbols = 14 if self.pitch.real < 150 else 17, (*self.model.symbols, MISSING)
        for time in self.times:
            number = f"{time:,}: "
            room = self.pitch.real - text_width(number, font) - 4
            name = fitted(symbols[self.table.batch.rows[time - 1]] if time else "start", room, font)
            self.canvas.text(self.centre(Cell(time, 0)).real + 11j, number + name, font)
        for state, name in enumerate(self.model.states):
            at = complex(self.left - 2, self.centre(Cell(0, state)).imag)
            self.canvas.text(
                at, fitted(name, self.left - 8, 14), min(14, self.height), state_colour(state), "left", bold=True
            )

    def link(self, source: Cell, target: Cell) -> list[complex]:
        """From one cell's side to the other's. Within a column it swings out to the right."""
        start, stop = self.centre(source) + self.width / 2, self.centre(target)
        if source.time != target.time:
            return [start, stop - self.width / 2]
        swing = (self.pitch.real - self.width) * 0.35
        return [start, start + swing, stop + self.width / 2 + swing, stop + self.width / 2]

    def draw_pointers(self, trellis: Trellis, marks: Marks) -> None:
        """An arrow from each cell back to its winner; any that tie with it are dashed."""
        wins = {time: winning_steps(trellis, time) for time in self.times}
        possible = trellis.log_columns(self.times.start, self.times.stop) > -np.inf
        for column, state in np.argwhere(possible).tolist():
            cell = Cell(self.times[column], state)
            time = source_time(self.model, cell)
            if time in wins and marks.filled(cell) and cell not in marks.asked:
                for rank, source in enumerate(np.flatnonzero(wins[time][state, :-1]).tolist()):
                    line = self.link(Cell(time, source), cell)
                    back = (line[0] - line[1]) / abs(line[0] - line[1]) * 7
                    head = [line[0] - back * (1 + 0.45j), line[0], line[0] - back * (1 - 0.45j), line[0]]
                    self.canvas.stroke([*head, *line[1:]], MUTED, 1, "3px,3px" if rank else "solid")

    def draw_marks(self, marks: Marks) -> None:
        def outline(cell: Cell, colour: str, width: float, dash: str = "solid", layer: int = 1) -> None:
            if cell.time in self.times:
                self.canvas.stroke(rectangle(self.centre(cell), self.width, self.height), colour, width, dash, layer)

        for cell in marks.path:
            outline(cell, INK, 2.5)
        for source, target in pairwise(marks.path):
            self.canvas.stroke(self.link(source, target), INK, 2.5, layer=1)
        for cell in marks.selected:
            outline(cell, LIT, 3, layer=2)
        for cell in marks.inputs:
            if cell not in marks.selected and cell.time in self.times:
                outline(cell, LIT, 2, "4px,3px", 2)
                if len(marks.selected) == 1 and (target := next(iter(marks.selected))).time in self.times:
                    self.canvas.stroke(self.link(*sorted((cell, target))), LIT, 3, layer=2)
