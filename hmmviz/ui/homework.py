"""Generating exercises: one to try now, or a variant for each student with a key."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from hmmviz.files.link import PARAMETER, to_link
from hmmviz.model.errors import InputError
from hmmviz.model.work import Record, Work
from hmmviz.teaching import exercises
from hmmviz.teaching.exercises import CHAIN_TASKS, TASKS, Exercise, Recipe
from hmmviz.text.document import Block, Grid, Link, Span, counted, strong
from hmmviz.text.html import html_document
from hmmviz.text.latex import latex_document
from hmmviz.ui import controls
from hmmviz.ui.board import Panel
from hmmviz.ui.file_menus import app_address
from hmmviz.ui.workspace import Workspace

TASK_NAMES = {task: name for task, (name, _) in TASKS.items()}


def _work(exercise: Exercise) -> Work:
    return Work(
        exercise.model,
        (Record.of(exercise.model, exercise.batch.rows),),
        title=f"Exercise: {TASK_NAMES[exercise.task]}",
    )


def _view(exercise: Exercise) -> dict[str, Any]:
    return {"practice.tab": "check", "practice.task": exercise.task}


def _try_one(space: Workspace, recipe: Recipe) -> None:
    exercise = exercises.make_exercise(recipe, random.randrange(2**32))
    space.open(_work(exercise))
    space.view.update(_view(exercise))
    space.say("The exercise is in the grids. Undo brings back what was here.")


def recipe_controls(space: Workspace) -> Recipe:
    with controls.row():
        task = controls.select(space, "Problem", "set.task", TASK_NAMES, width=200)
        states = controls.number(
            space, "States", "set.states", 2, exercises.MAX_STATES, 3 if task in CHAIN_TASKS else 2, 70
        )
        symbols = (
            2
            if task in CHAIN_TASKS
            else controls.number(space, "Symbols", "set.symbols", 2, exercises.MAX_SYMBOLS, 2, 70)
        )
        length = (
            2
            if task == "stationary"
            else controls.number(space, "Length", "set.length", 2, exercises.MAX_LENGTH, 3, 70)
        )
        tricky = task == "viterbi" and controls.toggle(space, "Defeat the greedy answer", "set.tricky")
        recipe = Recipe(task, states, symbols, length, tricky)
        controls.button(space, "Try one now", partial(_try_one, space, recipe), type="primary")
    return recipe


def homework_panels(space: Workspace, recipe: Recipe) -> list[Panel]:
    with controls.row():
        names = controls.text(
            space, "For a class: a name a line, or how many", "set.names", "30", area=True, width=300, height=68
        )
        seed = controls.number(space, "Seed", "set.seed", 0, 10**6, 1, 70)
        students = exercises.students_from(names)
        if not students:
            raise InputError("Paste your students' names, or type how many variants you want.")
        made = space.remember("variants", (recipe, names, seed), lambda: exercises.variants(recipe, students, seed))
        base, style = app_address(), space.view.style

        def address(exercise: Exercise) -> str:
            return f"{base}practice?{PARAMETER}={to_link(_work(exercise), _view(exercise))}"

        documents: dict[str, Callable[[], list[Block]]] = {
            "Sheets": lambda: exercises.handout(made, address),
            "Key": lambda: exercises.answer_key(made, style),
        }
        for name, blocks in documents.items():
            for label, ending, write in (("HTML", "html", html_document), ("LaTeX", "tex", latex_document)):
                content = partial(_document, write, "Homework" if name == "Sheets" else "Answer key", blocks)
                controls.download(f"{name}, {label}", f"{name.lower()}.{ending}", content)
    links = Grid(
        ["Student", "Link"], [[exercise.student, Link("Open for checking", address(exercise))] for exercise in made]
    )
    return [
        Panel(
            "preview", [strong(made[0].student), Span(" the first sheet", "muted")], 7, blocks=exercises.sheet(made[0])
        ),
        Panel(
            "links",
            [strong(counted(len(made), "variant"))],
            5,
            blocks=[links],
            table=lambda: [("student", "link"), *((exercise.student, address(exercise)) for exercise in made)],
        ),
    ]


def _document(write: Callable[[str, list[Block]], str], title: str, blocks: Callable[[], list[Block]]) -> str:
    return write(title, blocks())
