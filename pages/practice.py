"""Practice: check a hand calculation, or set exercises."""

from functools import partial

from hmmviz.model.models import HMM
from hmmviz.teaching.exercises import TASKS
from hmmviz.text.document import strong
from hmmviz.ui import controls
from hmmviz.ui.answer_sheet import answer_grids, clear_answers, marked_sheet
from hmmviz.ui.board import Button, Panel, board
from hmmviz.ui.homework import TASK_NAMES, homework_panels, recipe_controls
from hmmviz.ui.shell import beside_grids
from hmmviz.ui.workspace import Workspace

TABS = {"check": "Check my work", "exercises": "Exercises"}


def practice(space: Workspace) -> None:
    with controls.row():
        tab = controls.tabs(space, "practice.tab", TABS)
        if tab == "check":
            usual = "forward" if isinstance(space.model, HMM) else "chain"
            task = controls.select(space, "Task", "practice.task", TASK_NAMES, usual, width=210)
            controls.button(space, "Clear my answers", partial(clear_answers, space, task))
    if tab == "check":
        check(space, task)
    else:
        board(space, homework_panels(space, recipe_controls(space)))


def check(space: Workspace, task: str) -> None:
    path_key = f"answer.{task}.path"
    sheet = marked_sheet(space, task, space.view.text(path_key))
    is_hidden_path = task == "chain" and isinstance(space.model, HMM)
    controls.say(TASKS[task][1] + " The path is Viterbi's, without its emissions." * is_hidden_path, "")
    answer_grids(space, task, sheet)
    if task == "viterbi":
        controls.text(space, "Your best path", path_key, placeholder=" ".join(space.model.states[:3]) + " …", width=420)
    shown = space.view.whole("hints", 0, len(sheet.hints))
    blocks = [sheet.verdict, *(block for _, hint in sheet.hints[:shown] for block in hint)]
    next_hint = [
        Button(label, lambda: space.view.update(hints=shown + 1)) for label, _ in sheet.hints[shown : shown + 1]
    ]
    board(space, [Panel("marking", [strong("Marking")], blocks=blocks, controls=next_hint)])


beside_grids(practice)
