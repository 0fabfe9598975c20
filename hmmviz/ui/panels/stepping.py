"""Stepping through an algorithm, and its worked solution."""

from collections.abc import Callable
from functools import partial

from hmmviz.algorithms.terms import TOTAL, Cell
from hmmviz.figures.heatmap import Marks, path_cells, window
from hmmviz.model.errors import InputError
from hmmviz.model.table import Entry
from hmmviz.teaching.explain import effort_for, explain
from hmmviz.teaching.formulas import arithmetic, general_formula, in_words, lit_entries
from hmmviz.teaching.solution import ALGORITHMS, solution_obstacle, worked_solution
from hmmviz.teaching.steps import INTRODUCTIONS, Step, Walkthrough
from hmmviz.text.document import Block, Formula, Inline, paragraph, strong
from hmmviz.text.html import html_document
from hmmviz.text.latex import latex_document
from hmmviz.text.markdown import markdown_document
from hmmviz.ui import controls
from hmmviz.ui.board import Panel, Player, screen
from hmmviz.ui.panels import shared
from hmmviz.ui.workspace import Workspace

MOST_LINES = 8
FORMATS = (
    ("HTML, to read or print", "html", html_document),
    ("LaTeX", "tex", latex_document),
    ("Markdown", "md", markdown_document),
)


class Stepper:
    """With `guessing`, each step takes two presses: one asks, and one answers."""

    def __init__(self, space: Workspace, algorithm: str, by_column: bool, guessing: bool) -> None:
        self.space, self.style, self.presses = space, space.view.style, 1 + guessing
        best = shared.possible_best_path(space) if algorithm == "viterbi" else None
        self.table = best.trellis if best else shared.table_of(space, algorithm)
        self.walk = space.remember("walk", (self.table, by_column), lambda: Walkthrough(self.table, by_column, best))
        self.key = f"step.{algorithm}.{'column' if by_column else 'cell'}{'.guess' * guessing}"
        self.count = (len(self.walk) - 1) * self.presses + 1

    def player(self) -> Player:
        last = len(self.walk) - 1
        return Player(
            self.key, self.count, self.frame, lambda p: f"Step {-(-p // self.presses):,} of {last:,}", interval=1400
        )

    def lit(self) -> frozenset[Entry]:
        step, _ = self._step(self.space.view.whole(self.key, 0, self.count - 1))
        return lit_entries([factor for cell in step.cells[:MOST_LINES] for factor in explain(self.table, cell).inputs])

    def _step(self, position: int) -> tuple[Step, bool]:
        return self.walk[-(-position // self.presses)], position % self.presses != 0

    def frame(self, position: int) -> list[Panel]:
        space, walk, table = self.space, self.walk, self.table
        step, is_asked = self._step(position)
        explanations = [explain(table, cell, effort_for(self.style.scale)) for cell in step.cells[:MOST_LINES]]
        traced = step.traced - is_asked if step.traced else 0
        here = walk.traced_cell(max(traced, 1)) if step.traced else next(iter(step.cells), Cell(-1, -1))
        goes_left = table.algorithm == "backward" or bool(step.traced)
        time = here.time if here != TOTAL else len(table) * (goes_left != bool(step.cells))
        fit = len(window(table, screen(space).panel_width()))
        times = window(table, screen(space).panel_width(), time - 1 if goes_left else time - fit + 2)
        path = []
        if traced and walk.best:
            path = path_cells(table.model, walk.best.full_indices, times)
            path = path[path.index(here) :]
        cells = [cell for cell in step.cells if cell != TOTAL]
        marks = Marks(
            selected=[here] if traced else cells,
            inputs=[factor for e in explanations for factor in e.inputs if isinstance(factor, Cell)],
            path=path,
            asked=cells if is_asked else (),
            filled=lambda cell: walk.rank(cell) < step.done + len(cells),
        )
        has_total = bool(step.traced) or (step.cells == (TOTAL,) and not is_asked)
        title: list[Inline] = shared.total_text(table, self.style.scale) if has_total else []
        blocks: list[Block] = [paragraph(INTRODUCTIONS[table.algorithm], " Press Next, → or Page Down.")]
        if explanations:
            words = in_words(explanations[0], is_asked or len(cells) > 1) + " Likewise for the rest." * (len(cells) > 1)
            blocks = [
                paragraph(words),
                *(arithmetic(explanation, self.style, is_asked) for explanation in explanations),
            ]
            title = general_formula(explanations[0], self.style.notation)
            if len(cells) > MOST_LINES:
                blocks.append(
                    paragraph(f"… and {len(cells) - MOST_LINES} more. Step cell by cell to see each.", tone="muted")
                )
        elif step.traced and walk.best:
            found = walk.best.full_indices[len(walk.best.full_indices) - traced :]
            blocks = [paragraph(walk.traceback_words(step.traced, is_asked))]
            blocks.append(
                Formula(
                    [
                        strong("Path: "),
                        "… → " * (traced < len(walk.best.full_indices)),
                        *shared.path_text(table.model.states, found, 12),
                    ]
                )
            )
        choices = [shared.scale_select(space), shared.notation_select(space)]
        jump = partial(self._jump, self.key)
        trellis = shared.trellis_panel(
            space, table, title, 12, screen(space).share(0.36), times.start, marks, jump, controls=choices
        )
        return [trellis, Panel("step", blocks=blocks)]

    def _jump(self, key: str, cell: Cell) -> None:
        self.space.view[key] = self.walk.step_of(cell) * self.presses


def solution_menu(space: Workspace) -> None:
    try:
        batch = space.batch()
        obstacle = solution_obstacle(space.hmm, len(batch.rows))
    except InputError as error:
        obstacle = str(error)
    if obstacle:
        controls.say(obstacle, "warning")
        return
    scope = controls.select(space, "Algorithms", "solution", {"all": "All four", **ALGORITHMS}, width=220)
    names, model, style = ALGORITHMS if scope == "all" else [scope], space.model, space.view.style
    title = f"{space.work.title or 'Hidden Markov model'}: worked solution"

    def written(write: Callable[[str, list[Block]], str]) -> str:
        return write(title, worked_solution(model, batch, names, style))

    for label, ending, write in FORMATS:
        controls.download(label, f"solution.{ending}", partial(written, write))
