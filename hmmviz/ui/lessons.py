"""An example's hint and guided lesson."""

from typing import Any

from hmmviz.examples import EXAMPLES, load_example
from hmmviz.text.document import Block, paragraph, strong
from hmmviz.text.html import blocks_html
from hmmviz.ui.workspace import Workspace

STEP = "lesson"
LEAVE, RESTORE = -1, -2


def lesson_data(space: Workspace) -> dict[str, Any]:
    """Text, and buttons as (label, step)."""
    work = space.work
    source = [paragraph(f"Source: {work.source}.", tone="muted")] if work.source else []
    if work.example not in EXAMPLES:
        return {"text": blocks_html(source), "buttons": [], "active": False}
    example = load_example(work.example)
    steps, number = example.lesson, space.view.whole(STEP, LEAVE, len(example.lesson) - 1)
    blocks: list[Block]
    if number == LEAVE:
        buttons = [(f"Lesson: {steps[0].question}", 0)] if steps else []
        if work.model != example.work.model:
            return {"text": "", "buttons": [*buttons, ("Restore the example", RESTORE)], "active": False}
        blocks = [paragraph(strong("Try this. "), example.hint, tone="info"), *source]
        return {"text": blocks_html(blocks), "buttons": buttons, "active": False}
    step = steps[number]
    heading = strong(f"{number + 1} of {len(steps)}. {step.question} ")
    buttons = [(f"Next: {steps[number + 1].question}", number + 1)] if number + 1 < len(steps) else []
    # The answer's numbers are the lesson's own, so it shows only beside the lesson's own model.
    if (work.model, work.record) == (step.work.model, step.work.record):
        blocks = [paragraph(heading, step.answer, tone="info")]
    else:
        blocks = [paragraph(heading, "The model or the observations now differ from the lesson's.", tone="info")]
        buttons.insert(0, ("Show the lesson's again (Undo brings yours back)", number))
    buttons += [("Back", number - 1)] * (number > 0) + [("Finish" if number + 1 == len(steps) else "Leave", LEAVE)]
    return {"text": blocks_html(blocks), "buttons": buttons, "active": True}


def go_to(space: Workspace, number: int) -> None:
    example = load_example(space.work.example)
    steps = example.lesson
    if number == RESTORE:
        space.open(example.work)
    if not 0 <= number < len(steps):
        space.view.pop(STEP, None)
        return
    step = steps[number]
    space.open(step.work)
    space.view.pop("scale", None)
    space.view.update({**step.view, STEP: number})
    space.next_page = step.page
