"""Check my work: a grid for the student's answers, marked as they are typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from hmmviz.algorithms.long_run import long_run
from hmmviz.algorithms.terms import TOTAL
from hmmviz.files.read.matrix import matrix_from_text
from hmmviz.model.errors import InputError
from hmmviz.model.models import as_chain
from hmmviz.model.table import TITLES
from hmmviz.teaching.exercises import stationary_blocks
from hmmviz.teaching.explain import explain
from hmmviz.teaching.formulas import arithmetic, general_formula, in_words, path_product
from hmmviz.teaching.marking import Mark, Marking, check_values, check_work, marking_obstacle
from hmmviz.teaching.reestimation import reestimated, reestimation_blocks
from hmmviz.teaching.rounding import written
from hmmviz.teaching.solution import column_labels
from hmmviz.text.document import Block, Formula, paragraph, strong
from hmmviz.text.numbers import exact_text
from hmmviz.ui.component import Event, mount
from hmmviz.ui.grids import labels
from hmmviz.ui.panels import shared
from hmmviz.ui.panels.chains import typed_states
from hmmviz.ui.workspace import Workspace

Place = tuple[str, int, int]
RESULT: Place = ("result", 0, 0)
Labels = list[dict[str, str]]
_NO_NAME: Labels = [{"name": "", "colour": ""}]


@dataclass
class Sheet:
    """`tables` gives each grid's title, rows and columns. `hints` come one at a time."""

    tables: dict[str, tuple[str, Labels, Labels]]
    marks: Mapping[Place, Mark] = field(default_factory=dict)
    verdict: Block = paragraph("Type your answers. Each is marked as you leave its cell.", tone="muted")  # noqa: RUF009
    hints: list[tuple[str, list[Block]]] = field(default_factory=list)


def _key(task: str, place: Place) -> str:
    return f"answer.{task}.{place[0]}.{place[1]}.{place[2]}"


def _readable(space: Workspace, task: str, place: Place) -> str:
    text = space.view.text(_key(task, place))
    return "" if _problem(text) else text


def _problem(text: str) -> str:
    try:
        written(text)
    except InputError as error:
        return f"{error}."
    return ""


def marked_sheet(space: Workspace, task: str, path: str) -> Sheet:
    if task == "stationary":
        return _stationary_sheet(space)
    if task == "chain":
        typed = typed_states(space, "")
        sheet = Sheet({"result": ("Probability", _NO_NAME, _NO_NAME)})
        _check_length(space, len(typed.visits))
        return _with_values(space, task, sheet, {RESULT: typed.fraction}, [path_product(typed)], slack=1)
    _check_length(space, len(space.batch().rows))
    if task in ("posterior", "baum-welch") or path.strip():
        shared.possible_best_path(space)
    return _baum_welch_sheet(space) if task == "baum-welch" else _trellis_sheet(space, task, path)


def _check_length(space: Workspace, length: int) -> None:
    if obstacle := marking_obstacle(space.hmm, length):
        raise InputError(f"{obstacle} Shorten the observations above, or take a problem from Exercises.")


def _trellis_sheet(space: Workspace, task: str, path: str) -> Sheet:
    model, batch = space.hmm, space.batch()
    states = [
        s for s in range(len(model.states)) if not model.is_silent[s] or (not model.is_end[s] and task != "posterior")
    ]
    columns = labels(tuple(column_labels(model, batch.rows)), False)
    sheet = Sheet({"table": ("Your table", [labels(model.states, True)[state] for state in states], columns)})
    if task != "posterior":
        sheet.tables["result"] = (
            "Probability of the best path" if task == "viterbi" else "Probability of the observations",
            _NO_NAME,
            _NO_NAME,
        )
    table = [[""] * len(model.states) for _ in columns]
    for row, time in np.ndindex(len(states), len(columns)):
        table[time][states[row]] = _readable(space, task, ("table", row, time))
    result, has_cells = _readable(space, task, RESULT), any(map(any, table))
    if not (has_cells or result or path.strip()):
        return sheet
    try:
        marking = check_work(model, batch, **{task: table}, path=path.strip() or None, probability=result or None)
    except InputError as error:
        sheet.verdict = paragraph(str(error), tone="error")
        return sheet
    sheet.marks = {
        ("table", row, time): marking.marks[time][states[row]] for row, time in np.ndindex(len(states), len(columns))
    }
    sheet.marks = {**sheet.marks, RESULT: marking.total}
    sheet.verdict = _verdict(marking, list(sheet.marks.values()), is_whole=marking.correct or not has_cells)
    if marking.mistake:
        explanation = explain(shared.table_of(space, task), marking.cell or TOTAL)
        general: list[Block] = [
            Formula(general_formula(explanation, space.view.style.notation)),
            paragraph(in_words(explanation, True)),
        ]
        sheet.hints = [("Show the formula", general), ("Show the numbers", [arithmetic(explanation, space.view.style)])]
        if marking.cell is None:
            best = shared.possible_best_path(space).full_indices
            sheet.hints[1][1].append(paragraph(strong("Traced back: "), *shared.path_text(model.states, best, 100)))
    return sheet


def _verdict(marking: Marking, marks: list[Mark], is_whole: bool) -> Block:
    if marking.mistake:
        follows = "follows" in marks
        carried = " What is marked ↳ would be right but for an earlier error." if follows else ""
        return paragraph(marking.mistake, carried, tone="info" if marking.slip == "step first" else "error")
    return paragraph(strong("Right.") if is_whole else "Right so far. Some cells are still empty.", tone="good")


def _with_values(
    space: Workspace,
    task: str,
    sheet: Sheet,
    expected: Mapping[Place, Fraction],
    working: list[Block],
    slack: float = 0,
) -> Sheet:
    sheet.marks = check_values(expected, {place: _readable(space, task, place) for place in expected}, slack)
    marks = list(sheet.marks.values())
    if "wrong" in marks:
        sheet.verdict = paragraph("What is marked ✗ differs from the right value.", tone="error")
        sheet.hints = [("Show the working", working)]
    elif "right" in marks:
        sheet.verdict = _verdict(
            Marking(True), marks, all(sheet.marks[p] == "right" for p, value in expected.items() if value)
        )
    return sheet


def _stationary_sheet(space: Workspace) -> Sheet:
    chain = as_chain(space.model)
    if len(chain.states) > 12:
        raise InputError("Marking is for hand calculations: its limit for a stationary distribution is 12 states.")
    solved = long_run(chain, exact=True).stationary
    if len(solved) > 1:
        raise InputError("This chain has several stationary distributions. The Markov chain page shows each.")
    sheet = Sheet({"stationary": ("Stationary distribution", _NO_NAME, labels(chain.states, True))})
    expected = {("stationary", 0, state): Fraction(value) for state, value in enumerate(solved[0])}
    return _with_values(space, "stationary", sheet, expected, stationary_blocks(chain))


def _baum_welch_sheet(space: Workspace) -> Sheet:
    model, rows, tables = space.hmm, space.batch().rows, {}
    for name in model.tables:
        row_names, column_names = model.labels(name)
        tables[str(name)] = (
            f"New {TITLES[name].lower()}",
            labels(row_names, name != "initial"),
            labels(column_names, name != "emissions"),
        )
    expected, working = space.remember(
        "reestimated", (model, space.batch()), lambda: (reestimated(model, rows), reestimation_blocks(model, rows))
    )
    places: dict[Any, Fraction] = dict(expected)
    return _with_values(space, "baum-welch", Sheet(tables), places, working, slack=3)


def answer_grids(space: Workspace, task: str, sheet: Sheet) -> None:
    tables = []
    for name, (title, rows, columns) in sheet.tables.items():
        texts = [[space.view.text(_key(task, (name, i, j))) for j in range(len(columns))] for i in range(len(rows))]
        problems = {
            f"{i},{j}": problem for i, j in np.ndindex(len(rows), len(columns)) if (problem := _problem(texts[i][j]))
        }
        marks = {f"{i},{j}": mark for (table, i, j), mark in sheet.marks.items() if table == name and mark != "blank"}
        data = {
            "texts": texts,
            "marks": {**marks, **dict.fromkeys(problems, "refused")},
            "problems": list(problems.values()),
        }
        tables.append({"key": name, "title": title, "rows": rows, "columns": columns, **data})
    mount(space, "grid", "answers", {"tables": tables}, lambda event: _handle(space, task, event))


def _handle(space: Workspace, task: str, event: Event) -> None:
    table, row, column = event["table"], event["row"], event["column"]
    if event["type"] == "paste":
        for i, values in enumerate(matrix_from_text(event["text"]).exact):
            space.view.update(
                {_key(task, (table, row + i, column + j)): exact_text(value) for j, value in enumerate(values)}
            )
    else:
        space.view[_key(task, (table, row, column))] = event.get("text", "").strip()[:100]
    space.view.pop("hints", None)


def clear_answers(space: Workspace, task: str) -> None:
    for key in [key for key in space.view if key.startswith(f"answer.{task}.")]:
        del space.view[key]
