"""An algorithm as a numbered series of steps. Any step of any length of sequence is found at once."""

from dataclasses import dataclass
from itertools import takewhile

from hmmviz.algorithms.terms import TOTAL, Cell, filling_order
from hmmviz.algorithms.viterbi import BestPath, cell_times
from hmmviz.model.lazy import lazy
from hmmviz.teaching.explain import CellTable

INTRODUCTIONS = {
    "forward": "How likely are the observations? Each cell holds the probability of the symbols so far and of "
    "being in that state, summed over every path that leads there.",
    "backward": "How likely is what remains? Each cell holds the probability of the symbols after its column, "
    "given that state, so the table fills from right to left.",
    "posterior": "Which state was it, given everything? Each cell joins the forward table, which knows the past, "
    "to the backward table, which knows the future.",
    "viterbi": "Which path is the most likely? Each cell holds the probability of the best path that leads there, "
    "and remembers where it came from.",
}


@dataclass(frozen=True)
class Step:
    """`cells` are filled by this step, after `done` others. `traced` counts the path's states found, from its end."""

    cells: tuple[Cell, ...] = ()
    done: int = 0
    traced: int = 0


@dataclass(frozen=True, eq=False)
class Walkthrough:
    """Step 0 is the empty table; then come the cells or columns, the total and, for Viterbi, the traceback."""

    table: CellTable
    by_column: bool = False
    best: BestPath | None = None

    @property
    def _backwards(self) -> bool:
        return self.table.algorithm == "backward"

    @lazy
    def _column(self) -> list[int]:
        order = filling_order(self.table.model, 1, "backward" if self._backwards else "forward")
        states = [cell.state for cell in order if cell.time == 1]
        return (
            [s for s in states if not self.table.model.is_silent[s]] if self.table.algorithm == "posterior" else states
        )

    @lazy
    def _start(self) -> list[int]:
        """The column before the first symbol."""
        return (
            [state for state in self._column if self.table.model.is_silent[state]]
            if has_start_column(self.table)
            else []
        )

    @property
    def _cell_count(self) -> int:
        return len(self.table) * len(self._column) + len(self._start)

    @property
    def _filling_steps(self) -> int:
        return len(self.table) + bool(self._start) if self.by_column else self._cell_count

    def __len__(self) -> int:
        traceback = len(self.best.full_indices) if self.best else 0
        return 1 + self._filling_steps + (self.table.algorithm != "posterior") + traceback

    def rank(self, cell: Cell) -> int:
        """How many cells are filled before this one."""
        if cell.time == 0:
            place = self._start.index(cell.state) if cell.state in self._start else 0
            return place + (len(self.table) * len(self._column) if self._backwards else 0)
        if cell.state not in self._column:
            return self._cell_count + 1
        columns = len(self.table) - cell.time if self._backwards else cell.time - 1
        return (
            columns * len(self._column) + self._column.index(cell.state) + (0 if self._backwards else len(self._start))
        )

    def _cell(self, rank: int) -> Cell:
        in_start = rank - len(self.table) * len(self._column) if self._backwards else rank
        if 0 <= in_start < len(self._start):
            return Cell(0, self._start[in_start])
        column, place = divmod(rank - (0 if self._backwards else len(self._start)), len(self._column))
        return Cell(len(self.table) - column if self._backwards else column + 1, self._column[place])

    def __getitem__(self, number: int) -> Step:
        if not 0 <= number < len(self):
            raise IndexError(number)
        if number == 0:
            return Step()
        if (beyond := number - self._filling_steps) > 0:
            return Step((TOTAL,) if beyond == 1 else (), self._cell_count, beyond - 1)
        if not self.by_column:
            return Step((self._cell(number - 1),), number - 1)
        done = (number - 1) * len(self._column)
        if self._start and not self._backwards and number > 1:
            done += len(self._start) - len(self._column)
        cells = map(self._cell, range(done, self._cell_count))
        return Step(tuple(takewhile(lambda cell: cell.time == self._cell(done).time, cells)), done)

    def step_of(self, cell: Cell) -> int:
        if not self.by_column:
            return min(self.rank(cell) + 1, self._filling_steps)
        return len(self.table) - cell.time + 1 if self._backwards else cell.time + bool(self._start)

    @lazy
    def _times(self) -> list[int]:
        return cell_times(self.table.model, self.best.full_indices).tolist() if self.best else []

    def traced_cell(self, traced: int) -> Cell:
        assert self.best
        return Cell(self._times[-traced], int(self.best.full_indices[-traced]))

    def traceback_words(self, traced: int, hide_result: bool = False) -> str:
        states, here = self.table.model.states, self.traced_cell(traced)
        found = "Which state is that?" if hide_result else f"That is {states[here.state]}."
        if traced == 1:
            return f"Now trace back. The best path stops where the total came from. {found}"
        later = self.traced_cell(traced - 1)
        done = " The path is complete." if traced == len(self._times) and not hide_result else ""
        return (
            f"Follow the pointer out of {states[later.state]} at position {later.time:,}, back to the cell that won "
            f"there, which need not be the largest of its column. {found}{done}"
        )


def has_start_column(table: CellTable) -> bool:
    """Whether a path can pass through a silent state before the first symbol."""
    return table.algorithm != "posterior" and bool(table.model.initial[table.model.is_silent].any())
