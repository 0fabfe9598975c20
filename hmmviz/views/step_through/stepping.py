"""An algorithm, a cell or a column at a time."""

from dataclasses import dataclass

from hmmviz.algorithms.terms import TOTAL, Cell
from hmmviz.figures.cells import Marks
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM
from hmmviz.teaching.arithmetic import arithmetic
from hmmviz.teaching.explain import Explanation, effort_for, explain
from hmmviz.teaching.formulas import general_formula
from hmmviz.teaching.sentences import in_words, introduction
from hmmviz.teaching.solution import ALGORITHMS
from hmmviz.teaching.steps import Step, Walkthrough
from hmmviz.text.document import Block, Formula, Inline, paragraph, strong
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.panels import Board, Panel, Player
from hmmviz.views.core.settings import Flag, Whole, declare
from hmmviz.views.shared.paths import path_text
from hmmviz.views.shared.results import best_path, table_of
from hmmviz.views.shared.settings import scale_of, style_of
from hmmviz.views.shared.trellis import total_text
from hmmviz.views.step_through.step_panel import STEP_START, lines_of_arithmetic, step_panel

BY_COLUMN = declare(Flag(key="step.by_column", label="By column", lapses_with=()))
GUESSING = declare(Flag(key="step.guess", label="Hide results", lapses_with=()))
SKIPPING = declare(Flag(key="step.skip", label="Skip zeros", lapses_with=()))
# The place is counted in cells however one steps, so that a change of pace keeps it.
CELL_STEPS = {algorithm: declare(Whole(key=f"step.{algorithm}.cell")) for algorithm in ALGORITHMS}
IS_ASKED = declare(Flag(key="step.asked", lapses_with=(GUESSING, *CELL_STEPS["forward"].lapses_with)))


def may_have_zeros(model: HMM) -> bool:
    return not all(table.values.all() for table in model.tables.values())


def board(context: Context, algorithm: str) -> Board:
    stepper = Stepper(context, algorithm)
    player = Player(
        key=f"step {algorithm} {context[BY_COLUMN]} {context[GUESSING]} {context[SKIPPING]}",
        count=(len(stepper.walk) - 1) * stepper.presses + 1,
        position=stepper.position,
        move=stepper.move,
        frame=stepper.frame,
        label=lambda position: f"Step {stepper.step_number(position):,} of {len(stepper.walk) - 1:,}",
        interval=1400,
    )
    explanations = stepper.explanations(stepper.walk[stepper.step_number(stepper.position)])
    return Board(player, {entry for explanation in explanations for entry in explanation.parameters})


@dataclass(frozen=True, eq=False)
class Stepper:
    """When results are hidden, each step takes two presses: one asks, and one answers."""

    context: Context
    algorithm: str

    @lazy
    def walk(self) -> Walkthrough:
        return self._walk(self.context[BY_COLUMN], self.context[SKIPPING])

    def _walk(self, by_column: bool, skips_zeros: bool = False) -> Walkthrough:
        # Of impossible observations there is neither a posterior nor a path, and `best_path` says why.
        path = best_path(self.context) if self.algorithm in ("posterior", "viterbi") else None
        best = path if self.algorithm == "viterbi" else None
        table = table_of(self.context, self.algorithm)
        return self.context.memory.result(
            Walkthrough, table, by_column, best, skips_zeros, slot=f"{by_column} {skips_zeros}"
        )

    @property
    def presses(self) -> int:
        return 2 if self.context[GUESSING] else 1

    @property
    def lines(self) -> int:
        """Of arithmetic, at most."""
        return lines_of_arithmetic(self.context) if self.context[BY_COLUMN] else 1

    def step_number(self, position: int) -> int:
        return -(-position // self.presses)

    @lazy
    def position(self) -> int:
        by_cell = self._walk(by_column=False)
        number = self.context[CELL_STEPS[self.algorithm].narrowed(high=len(by_cell) - 1)]
        presses = _same_step(number, by_cell, self.walk) * self.presses
        is_asked = presses > 0 and self.context[GUESSING] and self.context[IS_ASKED]
        return presses - 1 if is_asked else presses

    def move(self, position: int) -> Change:
        number = min(self.step_number(position), len(self.walk) - 1)
        cell_step = _same_step(number, self.walk, self._walk(by_column=False))
        is_asked = position % self.presses != 0
        return Change({CELL_STEPS[self.algorithm]: cell_step, IS_ASKED: is_asked or None, STEP_START: None})

    def explanations(self, step: Step) -> list[Explanation]:
        effort = effort_for(scale_of(self.context))
        return [explain(self.walk.table, cell, effort) for cell in step.cells[: self.lines]]

    def frame(self, position: int) -> list[Panel]:
        step = self.walk[self.step_number(position)]
        is_asked = position % self.presses != 0
        explanations = self.explanations(step)
        if explanations:
            blocks = self._filling_blocks(step, explanations, is_asked)
        elif step.traced:
            blocks = self._traceback_blocks(step, is_asked)
        else:
            blocks = [paragraph(introduction(self.walk.table), " Press Next, → or Page Down.")]
        return [self._trellis(position, explanations, is_asked), Panel(key="step", blocks=blocks, explains=True)]

    def _trellis(self, position: int, explanations: list[Explanation], is_asked: bool) -> Panel:
        context = self.context
        walk = self.walk
        step = walk[self.step_number(position)]
        traced = _found(step, is_asked)
        here = walk.traced_cell(max(traced, 1)) if step.traced else next(iter(step.cells), TOTAL)
        cells = [cell for cell in step.cells if cell != TOTAL]
        path = walk.best.full_indices if walk.best and traced else None
        marks = Marks(
            selected=[here] if traced else cells,
            inputs=[cell for part in explanations for cell in part.input_cells],
            path=path,
            untraced=0 if path is None else len(path) - traced,
            asked=cells if is_asked else (),
            filled=lambda cell: walk.rank(cell) < step.done + len(cells),
        )
        title: list[Inline] = []
        if explanations:
            title = general_formula(explanations[0], style_of(context).notation)
        elif step.traced:
            title = total_text(walk.table, scale_of(context))
        is_complete = path is not None and traced == len(path)
        return step_panel(
            context,
            walk.table,
            title=title,
            marks=marks,
            lines=self.lines,
            time=None if is_complete else self._time_of(step, here),
            goes_left=self.algorithm == "backward" or step.traced > 0,
            is_present=position == self.position,
            on_cell=lambda cell: self.move(walk.step_of(cell) * self.presses),
        )

    def _time_of(self, step: Step, here: Cell) -> int | None:
        """None before the first step."""
        if here != TOTAL:
            return here.time
        if not step.cells:
            return None
        return 1 if self.algorithm == "backward" else len(self.walk.table)

    def _filling_blocks(self, step: Step, explanations: list[Explanation], is_asked: bool) -> list[Block]:
        is_column = len(step.cells) > 1
        words = in_words(explanations[0], hide_result=is_asked or is_column)
        blocks: list[Block] = [paragraph(f"{words} Likewise for the rest." if is_column else words)]
        blocks += [arithmetic(explanation, style_of(self.context), is_asked) for explanation in explanations]
        if unshown := len(step.cells) - len(explanations):
            blocks.append(paragraph(f"… and {unshown} more. Step cell by cell to see each.", tone="muted"))
        return blocks

    def _traceback_blocks(self, step: Step, is_asked: bool) -> list[Block]:
        visits = best_path(self.context).full_indices
        unknown = len(visits) - _found(step, is_asked)
        found = path_text(self.context.model.states, visits[unknown:], most=12)
        return [
            paragraph(self.walk.traceback_words(step.traced, is_asked)),
            Formula([strong("Path: "), "… → " if unknown else "", *found]),
        ]


def _found(step: Step, is_asked: bool) -> int:
    """How many of the path's states are on show."""
    return step.traced - 1 if step.traced and is_asked else step.traced


def _same_step(number: int, source: Walkthrough, target: Walkthrough) -> int:
    """The step of `target` that fills the last cell that this step of `source` does."""
    cells = source[number].cells
    if cells and cells[-1] != TOTAL:
        return target.step_of(cells[-1])
    # The total and the traceback are the same steps at either pace.
    return number + len(target) - len(source) if number else 0
