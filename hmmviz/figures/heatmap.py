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
from hmmviz.figures.geometry import towards
from hmmviz.model.models import HMM
from hmmviz.teaching.explain import CellTable, Number, cell_number, effort_for, log_shares, share_text
from hmmviz.teaching.steps import has_start_column
from hmmviz.text.palette import state_colour

SHADE = "#4a74ad"
MOST_POINTER_STATES = 16
# In pixels.
HEADER = 24
NARROWEST_COLUMN = 84
WIDEST_COLUMN = 230
TALLEST_ROW = 96
LABEL_SIZE = 14
# A number loses digits before its font falls below the first size, and a fraction becomes a decimal at the second.
READABLE_SIZE = 11.5
LEGIBLE_SIZE = 9


@dataclass(frozen=True)
class Marks:
    """What is picked out on a trellis. `asked` cells show a question mark; cells not `filled` show nothing."""

    selected: Collection[Cell] = ()
    inputs: Collection[Cell] = ()
    path: Sequence[Cell] = ()
    asked: Collection[Cell] = ()
    filled: Callable[[Cell], bool] = lambda cell: True


def _label_width(model: HMM, width: int) -> float:
    widest = max(text_width(name, LABEL_SIZE) for name in model.states)
    return min(widest + 14, width * 0.2)


def window(table: CellTable, width: int, start: int = 0) -> range:
    """The times whose columns fit in this width, from `start` or as near to it as the sequence allows."""
    first = 0 if has_start_column(table) else 1
    fit = max(2, int((width - _label_width(table.model, width)) // NARROWEST_COLUMN))
    start = max(first, min(start, len(table) + 1 - fit))
    return range(start, min(start + fit, len(table) + 1))


def heatmap_height(model: HMM) -> int:
    """The least height at which the values can be read."""
    row_height = 30 if len(model.states) <= 6 else 21
    return HEADER + len(model.states) * row_height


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
    if marks is None and isinstance(result, BestPath):
        marks = Marks(path=path_cells(table.model, result.full_indices, times))
    grid = _Grid(table, size, times, marks or Marks())
    grid.draw_cells(scale)
    grid.draw_labels()
    if isinstance(table, Trellis) and table.algorithm == "viterbi" and len(table.model.states) <= MOST_POINTER_STATES:
        grid.draw_pointers(table)
    grid.draw_marks()
    return grid.canvas.figure(hoverdistance=60)


class _Grid:
    """Cells of `width` × `height`, each in the middle of its column and row."""

    def __init__(self, table: CellTable, size: Size, times: range, marks: Marks) -> None:
        self.table = table
        self.model = table.model
        self.times = times
        self.marks = marks
        self.canvas = Canvas(size)
        self.left = _label_width(self.model, size.width)
        self.column_width = min((size.width - self.left - 2) / max(len(times), 1), WIDEST_COLUMN)
        self.row_height = min((size.height - HEADER - 2) / len(self.model.states), TALLEST_ROW)
        self.width = self.column_width * 0.74
        self.height = self.row_height * (0.74 if self.row_height > 34 else 0.88)
        self.font = min(self.height * 0.72, 15 + max(0, self.width - 100) / 9, 22)

    def centre(self, cell: Cell) -> complex:
        x = self.left + (cell.time - self.times.start + 0.5) * self.column_width
        return complex(x, HEADER + (cell.state + 0.5) * self.row_height)

    def is_shown(self, cell: Cell) -> bool:
        return self.marks.filled(cell) and cell not in self.marks.asked

    def cells(self) -> list[Cell]:
        """Only silent states have a cell at time 0."""
        states = range(len(self.model.states))
        return [Cell(time, state) for time in self.times for state in states if time or self.model.is_silent[state]]

    def draw_cells(self, scale: str) -> None:
        logs = self.table.log_columns(self.times.start, self.times.stop)
        if self.times.start == 0:
            logs[0, ~self.model.is_silent] = -np.inf
        shares = log_shares(self.model, logs)
        largest = logs.max(axis=1, keepdims=True)
        shades = np.exp(logs - np.where(largest > -np.inf, largest, 0))
        cells = self.cells()
        colours = []
        hovers = []
        for cell in cells:
            hover = f"{literal(self.model.states[cell.state])} at {cell.time:,}"
            opacity = 0.05
            if cell in self.marks.asked:
                self.canvas.text(self.centre(cell), "?", self.font, bold=True)
            elif self.is_shown(cell):
                place = (cell.time - self.times.start, cell.state)
                if scale == "shares":
                    full = short = share_text(shares[place])
                else:
                    full, short = self._texts(cell, float(logs[place]), scale)
                font = min(self.font, (self.width - 4) / text_width(short, 1))
                self.canvas.text(self.centre(cell), short, font, colour=INK if shades[place] else MUTED)
                hover += f": {full}"
                opacity = 0.08 + 0.42 * shades[place]
            colours.append(tinted(SHADE, opacity))
            hovers.append(hover)
        self._draw_boxes(cells, colours, hovers)

    def _texts(self, cell: Cell, log: float, scale: str) -> tuple[str, str]:
        """A cell's value in full, and with as many digits as fit."""
        number = cell_number(self.table, cell, effort_for(scale)) if scale == "fractions" else Number(log)
        full = short = number.text(scale)
        if scale == "fractions" and text_width(full, LEGIBLE_SIZE) >= self.width:
            scale = "probabilities"
        most_digits = 5 if self.width >= 66 else 3
        for digits in range(most_digits, 1, -1):
            if text_width(short, READABLE_SIZE) > self.width:
                short = number.text(scale, digits)
        return full, short

    def _draw_boxes(self, cells: list[Cell], colours: list[str], hovers: list[str]) -> None:
        # A thick dash for each cell, 1.4 times its size long: unlike bars, markers are recoloured by an animation.
        marker = {"symbol": "line-ew", "size": self.width / 1.4, "line": {"color": colours, "width": self.height}}
        trace = points_trace([self.centre(cell) for cell in cells])
        trace |= {"mode": "markers", "marker": marker, "hovertext": hovers, "hoverinfo": "text", "customdata": cells}
        self.canvas.traces.append(trace)

    def draw_labels(self) -> None:
        font = LABEL_SIZE if self.column_width < 150 else 17
        for time in self.times:
            number = f"{time:,}: "
            seen = self.model.family.label(self.table.batch.rows[time - 1]) if time else "start"
            room = self.column_width - text_width(number, font) - 4
            at = complex(self.centre(Cell(time, 0)).real, HEADER / 2 - 1)
            self.canvas.text(at, number + fitted(seen, room, font), font)
        for state, name in enumerate(self.model.states):
            self.canvas.text(
                complex(self.left - 2, self.centre(Cell(0, state)).imag),
                fitted(name, self.left - 8, LABEL_SIZE),
                size=min(LABEL_SIZE, self.height),
                colour=state_colour(state),
                side="left",
                bold=True,
            )

    def link(self, source: Cell, target: Cell) -> list[complex]:
        """From one cell's side to the other's. Within a column it swings out to the right."""
        start = self.centre(source) + self.width / 2
        if source.time != target.time:
            return [start, self.centre(target) - self.width / 2]
        stop = self.centre(target) + self.width / 2
        swing = (self.column_width - self.width) * 0.35
        return [start, start + swing, stop + swing, stop]

    def draw_pointers(self, trellis: Trellis) -> None:
        """An arrow from each cell back to its winner; any that tie with it are dashed."""
        wins = {time: winning_steps(trellis, time) for time in self.times}
        is_possible = trellis.log_columns(self.times.start, self.times.stop) > -np.inf
        for column, state in np.argwhere(is_possible).tolist():
            cell = Cell(self.times[column], state)
            time = source_time(self.model, cell)
            if time in wins and self.is_shown(cell):
                for rank, source in enumerate(np.flatnonzero(wins[time][state, :-1]).tolist()):
                    self._draw_pointer(Cell(time, source), cell, dash="3px,3px" if rank else "solid")

    def _draw_pointer(self, winner: Cell, cell: Cell, dash: str) -> None:
        tip, *shaft = self.link(winner, cell)
        head_length = 7
        back = towards(tip, shaft[0]) * head_length
        head = [tip + back * (1 + 0.45j), tip, tip + back * (1 - 0.45j), tip]
        self.canvas.stroke([*head, *shaft], MUTED, dash=dash)

    def draw_marks(self) -> None:
        marks = self.marks
        for cell in marks.path:
            self._outline(cell, INK, width=2.5, layer=1)
        for source, target in pairwise(marks.path):
            self.canvas.stroke(self.link(source, target), INK, width=2.5, layer=1)
        for cell in marks.selected:
            self._outline(cell, LIT, width=3, layer=2)
        inputs = [cell for cell in marks.inputs if cell not in marks.selected and cell.time in self.times]
        for cell in inputs:
            self._outline(cell, LIT, width=2, layer=2, dash="4px,3px")
        if len(marks.selected) == 1:
            (target,) = marks.selected
            if target.time in self.times:
                for cell in inputs:
                    self.canvas.stroke(self.link(*sorted((cell, target))), LIT, width=3, layer=2)

    def _outline(self, cell: Cell, colour: str, width: float, layer: int, dash: str = "solid") -> None:
        if cell.time in self.times:
            outline = rectangle(self.centre(cell), self.width, self.height)
            self.canvas.stroke(outline, colour, width, dash=dash, layer=layer)
