import pytest

from hmmviz import example
from hmmviz.model.batch import one_sequence
from hmmviz.model.errors import InputError
from hmmviz.model.models import as_hmm
from hmmviz.teaching.answer_sheets import marked_sheet
from hmmviz.teaching.answer_tables import PATH, RESULT, answer_tables
from hmmviz.teaching.exercises import TASKS
from hmmviz.teaching.notation import Style
from hmmviz.text.document import plain_text
from hmmviz.text.markdown import markdown_document

LUNCH = example("lunch")


def marked(task, answers, model=LUNCH, observations="Burger Ice-cream Soda"):
    batch = one_sequence(as_hmm(model), observations) if observations else None
    return marked_sheet(model, task, batch, answers, Style())


def verdict(sheet):
    return plain_text(sheet.verdict.parts)


def lunch_table(hungry, thirsty):
    rows = {"Hungry": hungry.split(), "Thirsty": thirsty.split()}
    return {("table", state, str(time)): text for state, row in rows.items() for time, text in enumerate(row, 1)}


def test_tables_are_named_by_state_and_position():
    table, result = answer_tables(LUNCH, "forward", one_sequence(LUNCH, "B I S"))
    assert (table.key, table.rows, table.columns) == ("table", ("Hungry", "Thirsty"), ("1", "2", "3"))
    assert table.column_titles == ("1: Burger", "2: Ice-cream", "3: Soda")
    assert result.places == [RESULT]
    assert [table.key for table in answer_tables(LUNCH, "baum-welch", None)] == ["initial", "transitions", "emissions"]


@pytest.mark.parametrize("task", TASKS)
def test_an_empty_sheet_asks_for_answers(task):
    sheet = marked(task, {("table", "Removed", "1"): "0.5"})
    assert verdict(sheet).startswith("Type your answers")
    assert set(sheet.marks.values()) == {"blank"}
    assert sheet.asks_path == (task == "viterbi")


def test_right_is_said_only_when_everything_is_answered():
    answers = lunch_table("0.24 0.0216 0.005376", "0.03 0.0672 0.008316")
    answers |= {RESULT: "0.008316", PATH: "Hungry Hungry Thirsty"}
    assert verdict(marked("viterbi", answers)) == "Right."
    for left_out in answers:
        assert verdict(marked("viterbi", {**answers, left_out: " "})).startswith("Right so far."), left_out
    assert verdict(marked("viterbi", {**answers, PATH: ""})) == "Right so far. The path is still missing."
    assert verdict(marked("forward", {RESULT: "0.025176"})) == "Right so far. Some cells are still empty."


def test_an_unreadable_answer_is_a_problem_and_the_rest_is_marked():
    sheet = marked("viterbi", {("table", "Hungry", "1"): "0.24", RESULT: "much", PATH: "Hungry Sleepy Hungry"})
    assert sheet.marks["table", "Hungry", "1"] == "right"
    assert "not a number" in sheet.problems[RESULT]
    assert "Sleepy" in sheet.problems[PATH]
    assert verdict(sheet).startswith("Right so far")


def test_a_wrong_path_has_a_mark_and_hints():
    sheet = marked("viterbi", {PATH: "Thirsty Hungry Hungry"})
    assert sheet.marks[PATH] == "wrong"
    assert "reversed" in verdict(sheet)
    assert [label for label, _ in sheet.hints] == ["Show the formula", "Show the numbers"]
    assert "Traced back" in markdown_document("", sheet.hints[1][1])


@pytest.mark.parametrize(
    ("task", "model", "observations", "cause"),
    [
        ("forward", LUNCH, "", "no observations"),
        ("forward", LUNCH, "Soda " * 101, "limit for this model is 100"),
        ("stationary", example("drunkards-walk"), "", "several stationary"),
    ],
)
def test_what_cannot_be_marked_says_why(task, model, observations, cause):
    with pytest.raises(InputError, match=cause):
        marked(task, {}, model, observations)
