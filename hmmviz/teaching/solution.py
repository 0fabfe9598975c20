"""A whole calculation, written out."""

from collections.abc import Iterable

import numpy as np

from hmmviz.algorithms.forward_backward import Trellis
from hmmviz.algorithms.paths import Path
from hmmviz.algorithms.terms import TOTAL, Cell
from hmmviz.algorithms.viterbi import viterbi
from hmmviz.model.batch import Batch, one_sequence
from hmmviz.model.errors import ImpossibleSequence, InputError
from hmmviz.model.limits import MAX_SOLUTION_TERMS
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import Observations, decode
from hmmviz.model.table import TITLES, TableName
from hmmviz.teaching.explain import PATIENT_FRACTIONS, CellTable, PosteriorTable, cell_number, explain
from hmmviz.teaching.formulas import arithmetic, general_formula, in_words, path_product
from hmmviz.teaching.notation import Style
from hmmviz.teaching.steps import INTRODUCTIONS, Walkthrough
from hmmviz.text.document import Block, Formula, Grid, Heading, Inline, paragraph, state_spans, strong
from hmmviz.text.numbers import show_parameter

ALGORITHMS = {"forward": "Forward", "backward": "Backward", "posterior": "Posterior", "viterbi": "Viterbi"}


def table_for(model: HMM, batch: Batch, algorithm: str) -> CellTable:
    return PosteriorTable(model, batch) if algorithm == "posterior" else Trellis(model, batch, algorithm)  # type: ignore[arg-type]


def solution_obstacle(model: HMM, length: int) -> str | None:
    if (terms := length * np.count_nonzero(model.transitions)) > MAX_SOLUTION_TERMS:
        return f"Written out, each table would have {terms:,} terms, past the limit of {MAX_SOLUTION_TERMS:,}."
    return None


def worked_solution(
    model: Model,
    observations: Observations | Batch,
    algorithms: Iterable[str] = tuple(ALGORITHMS),
    style: Style | None = None,
) -> list[Block]:
    hmm = as_hmm(model)
    batch = one_sequence(hmm, observations)
    if obstacle := solution_obstacle(hmm, len(batch.rows)):
        raise InputError(obstacle)
    blocks = [Heading("The model"), *model_blocks(model), observations_block(model, batch.rows)]
    for algorithm in algorithms:
        blocks.append(Heading(ALGORITHMS[algorithm]))
        try:
            blocks += algorithm_blocks(table_for(hmm, batch, algorithm), style or Style())
        except ImpossibleSequence as error:
            blocks.append(paragraph(str(error)))
    return blocks


def model_blocks(model: Model) -> list[Block]:
    return [parameter_grid(model, table) for table in model.tables]


def parameter_grid(model: Model, table: TableName, digits: int = 6) -> Grid:
    states = state_spans(model.states)
    columns = model.alphabet if table == "emissions" else states
    rows: list[list[Inline]] = [
        ["" if table == "initial" else states[i], *(show_parameter(value, digits) for value in row)]
        for i, row in enumerate(model.tables[table].rows())
    ]
    return Grid([TITLES[table] + (" (row → column)" if table == "transitions" else ""), *columns], rows)


def observations_block(model: Model, codes: np.ndarray) -> Block:
    label = "Observations: " if isinstance(model, HMM) else "Path: "
    return paragraph(strong(label), ", ".join(decode(model.alphabet, codes)))


def column_labels(model: HMM, codes: np.ndarray) -> list[str]:
    return [f"{time}: {symbol}" for time, symbol in enumerate(decode(model.symbols, codes), 1)]


def algorithm_blocks(table: CellTable, style: Style) -> list[Block]:
    model = table.model
    best = viterbi(model, table.batch) if table.algorithm == "viterbi" else None
    blocks: list[Block] = [paragraph(INTRODUCTIONS[table.algorithm])]
    stated = []
    for step in Walkthrough(table):  # type: ignore[attr-defined]
        for cell in step.cells:
            explanation = explain(table, cell, PATIENT_FRACTIONS)
            if (general := general_formula(explanation, style.notation)) not in stated:
                stated.append(general)
                blocks += [paragraph(in_words(explanation, hide_result=True)), Formula(general)]
            blocks.append(arithmetic(explanation, style, most=len(model.states) + 1))
    scale = "probabilities" if style.scale == "shares" else style.scale
    times = range(1, len(table) + 1)
    rows: list[list[Inline]] = [
        [name, *(cell_number(table, Cell(time, state), PATIENT_FRACTIONS).text(scale) for time in times)]
        for state, name in enumerate(state_spans(model.states))
    ]
    blocks.append(Grid(["", *column_labels(model, table.batch.rows)], rows))
    if best:
        tie = " Another path is equally likely." if best.tied else ""
        blocks.append(paragraph("Tracing the winners back gives ", strong(" → ".join(best.full_path)), f".{tie}"))
        blocks.append(path_product(Path(model, best.full_indices, table.batch.rows), style.scale))
    elif table.algorithm != "posterior":
        blocks.append(paragraph("P(observations) is ", strong(cell_number(table, TOTAL).text()), "."))
    return blocks
