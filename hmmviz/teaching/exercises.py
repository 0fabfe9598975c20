"""Problems with numbers that are kind to hand calculation, a different one for each student, and their keys."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from hmmviz.algorithms.long_run import long_run
from hmmviz.algorithms.paths import Path
from hmmviz.algorithms.terms import Cell
from hmmviz.algorithms.viterbi import viterbi, winners
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, MarkovChain, Model, as_hmm
from hmmviz.model.observations import CODE
from hmmviz.model.table import TITLES
from hmmviz.teaching.explain import exactly
from hmmviz.teaching.formulas import path_product, result
from hmmviz.teaching.notation import Style
from hmmviz.teaching.reestimation import reestimation_blocks
from hmmviz.teaching.solution import algorithm_blocks, column_labels, model_blocks, observations_block, table_for
from hmmviz.text.document import Block, Formula, Grid, Heading, Inline, Link, paragraph, state_spans
from hmmviz.text.numbers import show_parameter

TASKS = {
    "forward": ("Forward", "Fill in the forward table, and give the probability of the observations."),
    "backward": ("Backward", "Fill in the backward table, and give the probability of the observations."),
    "viterbi": ("Viterbi", "Fill in the Viterbi table, and give the most probable path and its probability."),
    "posterior": ("Posterior", "Give the probability of each state at each position, given all the observations."),
    "chain": ("A chain's path", "Give the probability of this path, including its start."),
    "stationary": ("Stationary distribution", "Give the chain's stationary distribution."),
    "baum-welch": ("One Baum-Welch step", "Give the three tables after one Baum-Welch iteration on the observations."),
}
CHAIN_TASKS = ("chain", "stationary")
MAX_STATES, MAX_SYMBOLS, MAX_LENGTH, MAX_VARIANTS = 5, 5, 8, 300
ATTEMPTS = 3000


@dataclass(frozen=True)
class Exercise:
    task: str
    model: Model
    codes: tuple[int, ...]
    student: str = ""

    @property
    def batch(self) -> Batch:
        return Batch.of(np.array(self.codes, CODE))


@dataclass(frozen=True)
class Recipe:
    """With `tricky`, the best cell of each column of a Viterbi problem is not its best path."""

    task: str
    states: int = 2
    symbols: int = 2
    length: int = 3
    tricky: bool = False

    def __post_init__(self) -> None:
        if self.task not in TASKS:
            raise InputError(f"The task must be one of {', '.join(TASKS)}.")
        for name, most in (("states", MAX_STATES), ("symbols", MAX_SYMBOLS), ("length", MAX_LENGTH)):
            if not 2 <= getattr(self, name) <= most:
                raise InputError(f"An exercise's {name} must be from 2 to {most}.")


def make_exercise(recipe: Recipe, seed: int = 0, student: str = "", taken: Sequence[Exercise] = ()) -> Exercise:
    """The same for the same recipe, seed and student, and unlike every one that is `taken`."""
    # Only `random()` is promised to give the same numbers in every version of Python.
    draw = random.Random(int.from_bytes(hashlib.sha256(f"{seed}/{student}".encode()).digest())).random
    used = {(other.model, other.codes) for other in taken}
    for attempt in range(ATTEMPTS):
        exercise = _drawn(recipe, draw, student, parts=10 if attempt < ATTEMPTS // 10 else 20)
        if (exercise.model, exercise.codes) not in used and _is_instructive(recipe, exercise):
            return exercise
    raise InputError("There are not that many different problems of this size. Choose more states or symbols.")


def variants(recipe: Recipe, students: Sequence[str], seed: int = 0) -> list[Exercise]:
    if len(students) > MAX_VARIANTS:
        raise InputError(f"{len(students):,} variants are past the limit of {MAX_VARIANTS}.")
    made: list[Exercise] = []
    for student in students:
        made.append(make_exercise(recipe, seed, student, made))
    return made


def students_from(text: str) -> list[str]:
    """A name a line, or just how many."""
    names = [" ".join(line.split())[:100] for line in text.splitlines() if line.strip()]
    if len(names) == 1 and names[0].isdecimal():
        if not 0 < int(names[0]) <= MAX_VARIANTS:
            raise InputError(f"The count must be from 1 to the limit of {MAX_VARIANTS}.")
        return [f"Variant {number + 1}" for number in range(int(names[0]))]
    return names


def _drawn(recipe: Recipe, draw: Callable[[], float], student: str, parts: int) -> Exercise:
    def rows(height: int, width: int) -> list[list[Fraction]]:
        cuts = (sorted(sorted(range(1, parts), key=lambda _: draw())[: width - 1]) for _ in range(height))
        return [[Fraction(b - a, parts) for a, b in pairwise([0, *row, parts])] for row in cuts]

    states, size = "ABCDE"[: recipe.states], recipe.states
    model: Model = MarkovChain(states, rows(1, size)[0], rows(size, size))
    if recipe.task not in CHAIN_TASKS:
        symbols = "xyzuv"[: recipe.symbols]
        model = HMM(states, symbols, model.tables["initial"], model.tables["transitions"], rows(size, len(symbols)))
    codes = tuple(int(draw() * len(model.alphabet)) for _ in range(recipe.length))
    if recipe.task == "stationary":
        model, codes = model.replace(initial=[Fraction(1, size)] * size), ()
    return Exercise(recipe.task, model, codes, student)


def _is_instructive(recipe: Recipe, exercise: Exercise) -> bool:
    """Symmetric transitions, or states that are alike, would hide a student's slips."""
    model, hmm = exercise.model, as_hmm(exercise.model)
    if (model.transitions == model.transitions.T).all() or len(set(exercise.codes)) == 1:
        return False
    if any(len(np.unique(table, axis=0)) < len(table) for table in (hmm.transitions, hmm.emissions)):
        return False
    if recipe.task != "viterbi":
        return True
    best = viterbi(model, exercise.batch)
    ranked = np.sort(best.trellis.log_values, axis=1)
    if recipe.tricky and (best.trellis.log_values.argmax(axis=1) == best.indices).all():
        return False
    cells = (Cell(time + 1, state) for time, state in np.ndindex(ranked.shape))
    return bool((ranked[:, -1] - ranked[:, -2] > 0.02).all()) and all(len(winners(best.trellis, c)) == 1 for c in cells)


def sheet(exercise: Exercise, address: str = "") -> list[Block]:
    """The problem, with room for the answer."""
    model, task, states = exercise.model, exercise.task, state_spans(exercise.model.states)
    blocks = [*_statement(exercise), paragraph(TASKS[task][1])]
    if task == "baum-welch":
        for table in model.tables:
            rows, columns = model.labels(table)
            blocks.append(
                Grid([f"New {TITLES[table].lower()}", *columns], [[row, *[""] * len(columns)] for row in rows])
            )
    elif task == "stationary":
        blocks.append(Grid(["", *states], [["Probability", *[""] * len(states)]]))
    elif task != "chain":
        blanks = [""] * len(exercise.codes)
        rows_of_cells: list[list[Inline]] = [[state, *blanks] for state in states]
        rows_of_cells += [["Best path", *blanks]] if task == "viterbi" else []
        blocks.append(Grid(["", *column_labels(as_hmm(model), exercise.batch.rows)], rows_of_cells))
    if task in ("forward", "backward", "viterbi", "chain"):
        blocks.append(paragraph("Probability: " + "_" * 24))
    return [*blocks, paragraph(Link("Check your work in hmmviz", address))] if address else blocks


def _statement(exercise: Exercise) -> list[Block]:
    tables = model_blocks(exercise.model)
    return [*tables, observations_block(exercise.model, exercise.batch.rows)] if exercise.codes else tables[1:]


def key(exercise: Exercise, style: Style | None = None) -> list[Block]:
    """The worked answer."""
    model, task, style = as_hmm(exercise.model), exercise.task, style or Style()
    if task == "chain":
        return [path_product(Path(model, exercise.batch.rows))]
    if task == "stationary":
        return stationary_blocks(model.chain)
    needed = ["forward", "backward", "posterior"] if task in ("posterior", "baum-welch") else [task]
    blocks = [block for name in needed for block in algorithm_blocks(table_for(model, exercise.batch, name), style)]
    return blocks + (reestimation_blocks(model, exercise.batch.rows) if task == "baum-welch" else [])


def stationary_blocks(chain: Model) -> list[Block]:
    states, steps = chain.states, chain.tables["transitions"]
    blocks: list[Block] = [paragraph("As much flows into each state as it holds, and the probabilities sum to 1:")]
    for j, name in enumerate(states):
        inflow = (
            f"{show_parameter(steps.exact(i, j))} P({states[i]})" for i in range(len(states)) if steps.values[i, j]
        )
        blocks.append(Formula([f"P({name}) = {' + '.join(inflow) or '0'}"]))
    blocks.append(paragraph("Solving these gives:"))
    solved = long_run(chain, exact=True).stationary[0]
    return blocks + [
        Formula([f"P({name})", *result(exactly(value), "fractions")]) for name, value in zip(states, solved)
    ]


def handout(exercises: Sequence[Exercise], address_of: Callable[[Exercise], str]) -> list[Block]:
    return _page_each(exercises, lambda exercise: sheet(exercise, address_of(exercise)))


def answer_key(exercises: Sequence[Exercise], style: Style | None = None) -> list[Block]:
    return _page_each(exercises, lambda exercise: [*_statement(exercise), *key(exercise, style)])


def _page_each(exercises: Sequence[Exercise], page: Callable[[Exercise], list[Block]]) -> list[Block]:
    return [
        block
        for number, exercise in enumerate(exercises)
        for block in (Heading(f"{exercise.student}: {TASKS[exercise.task][0]}", new_page=number > 0), *page(exercise))
    ]
