"""Results for the present model and observations, computed once for all pages."""

from hmmviz.algorithms.viterbi import BestPath, viterbi
from hmmviz.model.batch import Batch
from hmmviz.model.errors import ImpossibleSequence, InputError
from hmmviz.model.models import HMM
from hmmviz.teaching.explain import CellTable, PosteriorTable
from hmmviz.teaching.solution import table_for
from hmmviz.views.core.context import Context


def table_of(context: Context, algorithm: str) -> CellTable:
    if algorithm == "viterbi" and isinstance(best := best_path_or_reason(context), BestPath):
        return best.trellis
    if algorithm == "posterior":
        return context.memory.result(PosteriorTable, context.hmm, context.batch(), table_of(context, "forward"))
    return context.memory.result(table_for, context.hmm, context.batch(), algorithm, slot=algorithm)


def best_path_or_reason(context: Context) -> BestPath | str:
    """If the observations are impossible, why."""
    return context.memory.result(_decoded, context.hmm, context.batch())


def best_path(context: Context) -> BestPath:
    best = best_path_or_reason(context)
    if isinstance(best, str):
        raise InputError(best)
    return best


def _decoded(model: HMM, batch: Batch) -> BestPath | str:
    try:
        return viterbi(model, batch)
    except ImpossibleSequence as error:
        return str(error)
