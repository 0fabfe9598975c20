"""A student's answers to a Practice task, marked: a mark for each, a verdict, and hints."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from hmmviz.algorithms.long_run import long_run
from hmmviz.algorithms.paths import Path, read_path
from hmmviz.algorithms.terms import TOTAL
from hmmviz.algorithms.viterbi import viterbi
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, Model, as_chain, as_hmm
from hmmviz.model.observations import decode
from hmmviz.teaching.answer_tables import PATH, RESULT, AnswerTable, Place, answer_tables
from hmmviz.teaching.exercises import TASKS, stationary_blocks
from hmmviz.teaching.explain import explain
from hmmviz.teaching.formulas import arithmetic, general_formula, in_words, path_product
from hmmviz.teaching.marking import Mark, Marking, check_values, check_work, marking_obstacle
from hmmviz.teaching.notation import Style
from hmmviz.teaching.reestimation import reestimated, reestimation_blocks
from hmmviz.teaching.rounding import written
from hmmviz.teaching.solution import table_for
from hmmviz.text.document import Block, Formula, joined, paragraph, state_spans, strong

Hint = tuple[str, list[Block]]
MAX_STATIONARY_STATES = 12


@dataclass(frozen=True)
class Sheet:
    """Every place that is asked for has a mark. An answer that cannot be read is blank, and has a problem.

    Each hint is a button's label and what it reveals; they come one at a time.
    """

    prompt: str
    tables: tuple[AnswerTable, ...]
    asks_path: bool
    marks: Mapping[Place, Mark]
    problems: Mapping[Place, str]
    verdict: Block
    hints: tuple[Hint, ...]


@dataclass(frozen=True)
class _Findings:
    marks: Mapping[Place, Mark] = field(default_factory=dict)
    mistake: Block | None = None
    hints: tuple[Hint, ...] = ()


def marked_sheet(model: Model, task: str, batch: Batch | None, answers: Mapping[Place, str], style: Style) -> Sheet:
    """Answers at places that the task does not ask for are ignored. Raises InputError if it cannot be marked."""
    if task != "stationary":
        _check_length(model, batch)
    tables = answer_tables(model, task, batch)
    asks_path = task == "viterbi"
    asked = [place for table in tables for place in table.places]
    if asks_path:
        asked.append(PATH)
    typed = {place: text for place in asked if (text := answers.get(place, "").strip())}
    problems = {place: problem for place, text in typed.items() if (problem := _problem(model, batch, place, text))}
    readable = {place: text for place, text in typed.items() if place not in problems}
    findings = _findings(model, task, batch, readable, style)
    marks = {place: findings.marks.get(place, "blank") for place in asked}
    return Sheet(
        prompt=_prompt(model, task),
        tables=tables,
        asks_path=asks_path,
        marks=marks,
        problems=problems,
        verdict=findings.mistake or _progress(marks),
        hints=findings.hints,
    )


def _check_length(model: Model, batch: Batch | None) -> None:
    if batch is None:
        raise InputError("There are no observations. Type some above, or take a problem from Exercises.")
    if obstacle := marking_obstacle(as_hmm(model), len(batch.rows)):
        raise InputError(f"{obstacle} Shorten the observations above, or take a problem from Exercises.")


def _prompt(model: Model, task: str) -> str:
    _, prompt = TASKS[task]
    if task == "chain" and isinstance(model, HMM):
        return f"{prompt} The path is Viterbi's, without its emissions."
    return prompt


def _problem(model: Model, batch: Batch | None, place: Place, text: str) -> str | None:
    """Why an answer cannot be read."""
    try:
        if place == PATH:
            read_path(model, text, batch)
        else:
            written(text)
    except InputError as error:
        return str(error) if place == PATH else f"{error}."
    return None


def _progress(marks: Mapping[Place, Mark]) -> Block:
    """The verdict when nothing is wrong."""
    blanks = {place for place, mark in marks.items() if mark == "blank"}
    if not blanks:
        return paragraph(strong("Right."), tone="good")
    if len(blanks) == len(marks):
        return paragraph("Type your answers. Each is marked as you leave its cell.", tone="muted")
    if blanks - {RESULT, PATH}:
        missing = "Some cells are still empty."
    elif blanks == {RESULT, PATH}:
        missing = "The path and its probability are still missing."
    elif blanks == {PATH}:
        missing = "The path is still missing."
    else:
        missing = "The probability is still missing."
    return paragraph(f"Right so far. {missing}", tone="good")


def _findings(model: Model, task: str, batch: Batch | None, answers: Mapping[Place, str], style: Style) -> _Findings:
    if task == "stationary":
        return _stationary_findings(model, answers)
    assert batch is not None
    if task == "chain":
        return _chain_findings(model, batch, answers)
    if task == "baum-welch":
        return _baum_welch_findings(as_hmm(model), batch, answers)
    return _trellis_findings(as_hmm(model), task, batch, answers, style)


def _trellis_findings(model: HMM, task: str, batch: Batch, answers: Mapping[Place, str], style: Style) -> _Findings:
    places = [[("table", state, str(time + 1)) for state in model.states] for time in range(len(batch.rows))]
    table = [[answers.get(place) for place in column] for column in places]
    marking = check_work(model, batch, **{task: table}, path=answers.get(PATH), probability=answers.get(RESULT))
    marks = {RESULT: marking.total, PATH: marking.path}
    for column, column_marks in zip(places, marking.marks):
        marks.update(zip(column, column_marks))
    if not marking.mistake:
        return _Findings(marks)
    carried = " What is marked ↳ would be right but for an earlier error." if "follows" in marks.values() else ""
    mistake = paragraph(marking.mistake, carried, tone="info" if marking.slip == "step first" else "error")
    return _Findings(marks, mistake, _trellis_hints(model, task, batch, marking, style))


def _trellis_hints(model: HMM, task: str, batch: Batch, marking: Marking, style: Style) -> tuple[Hint, ...]:
    explanation = explain(table_for(model, batch, task), marking.cell or TOTAL)
    formula: list[Block] = [
        Formula(general_formula(explanation, style.notation)),
        paragraph(in_words(explanation, hide_result=True)),
    ]
    numbers: list[Block] = [arithmetic(explanation, style)]
    if marking.cell is None:
        names = state_spans(model.states)
        visits = [[names[state]] for state in viterbi(model, batch).full_indices]
        numbers.append(paragraph(strong("Traced back: "), *joined(visits, " → ")))
    return ("Show the formula", formula), ("Show the numbers", numbers)


def _with_working(marks: Mapping[Place, Mark], working: list[Block]) -> _Findings:
    if "wrong" not in marks.values():
        return _Findings(marks)
    mistake = paragraph("What is marked ✗ differs from the right value.", tone="error")
    return _Findings(marks, mistake, (("Show the working", working),))


def _chain_findings(model: Model, batch: Batch, answers: Mapping[Place, str]) -> _Findings:
    if isinstance(model, HMM):
        path = Path(model.chain.observed, viterbi(model, batch).full_indices)
    else:
        path = read_path(model, decode(model.states, batch.rows))
    return _with_working(check_values({RESULT: path.fraction}, answers, slack=1), [path_product(path)])


def _stationary_findings(model: Model, answers: Mapping[Place, str]) -> _Findings:
    chain = as_chain(model)
    if len(chain.states) > MAX_STATIONARY_STATES:
        raise InputError(
            "Marking is for hand calculations: "
            f"its limit for a stationary distribution is {MAX_STATIONARY_STATES} states."
        )
    solved = long_run(chain, exact=True).stationary
    if len(solved) > 1:
        raise InputError("This chain has several stationary distributions. The Markov chain page shows each.")
    expected = {("stationary", "", state): Fraction(share) for state, share in zip(chain.states, solved[0])}
    return _with_working(check_values(expected, answers), stationary_blocks(chain))


def _baum_welch_findings(model: HMM, batch: Batch, answers: Mapping[Place, str]) -> _Findings:
    expected = {}
    for entry, value in reestimated(model, batch.rows).items():
        rows, columns = model.labels(entry.table)
        expected[entry.table, rows[entry.row], columns[entry.column]] = value
    return _with_working(check_values(expected, answers, slack=3), reestimation_blocks(model, batch.rows))
