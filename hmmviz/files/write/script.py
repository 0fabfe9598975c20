"""Python scripts that rebuild a model and print the same numbers. Names go in as literals only."""

import inspect
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from hmmviz.algorithms import textbook
from hmmviz.files.model_file import table_by_name
from hmmviz.files.write.book_model import BookModel
from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_TEXTBOOK_OBSERVATIONS, MAX_TEXTBOOK_TERMS
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.text.numbers import exact_text

_CODES_IN_A_LINE = 25
_NEEDS_SYMBOLS = "This script is for models that emit symbols, and this one emits numbers."

_IN_DECIMALS = """
# Floats would underflow on these observations. Decimals reach much further, and the functions take them as they are.
import decimal

decimal.getcontext().Emin = decimal.MIN_EMIN
as_decimals = np.frompyfunc(lambda value: decimal.Decimal(str(value)), 1, 1)"""

_REPORT = """

def show(title, rows, columns, table):
    print(f"\\n{title}")
    print(" " * 12, *(f"{name:>13}" for name in columns))
    for name, values in zip(rows, table):
        print(f"{name:12}", *(f"{value or 0:13.6g}" for value in values))


times = [f"{t + 1}: {symbols[k]}" for t, k in enumerate(O)]
alpha = forward(pi, A, B, O)
beta = backward(A, B, O)
P = np.sum(alpha[-1])
show("Forward: alpha", times, states, alpha)
show("Backward: beta", times, states, beta)
print(f"\\nP(O) = {P or 0:.6g}")
if P == 0:
    print("No path explains the observations, so there is nothing to decode or to learn from.")
    raise SystemExit

show("Posterior: gamma", times, states, alpha * beta / P)

q, delta = viterbi(VITERBI_TABLES, O)
show("Viterbi: delta", times, states, delta)
print("\\nA best path:", [states[i] for i in q])
print(f"Its probability = {np.max(delta[-1]):.6g}")

new_pi, new_A, new_B = baum_welch_step(pi, A, B, O)"""

_FORGET_MISSING = """
# A missing observation is no emission, so its column does not count.
new_B = row_shares(new_B[:, :-1], B[:, :-1])
symbols = symbols[:-1]"""

_REPORT_STEP = """
show("After one Baum-Welch step: pi", ["start"], states, [new_pi])
show("After one Baum-Welch step: A", states, states, new_A)
show("After one Baum-Welch step: B", states, symbols, new_B)"""


def hmmviz_script(model: Model, codes: np.ndarray) -> str:
    lines = [
        "import hmmviz",
        "",
        f"model = hmmviz.{type(model).__name__}(",
        f"    states={list(model.states)!r},",
    ]
    if isinstance(model, HMM):
        lines += _family_arguments(model)
    for name in model.tables:
        rows = table_by_name(model, name)
        if name == "initial":
            lines.append(f"    initial={rows['']!r},")
        else:
            lines.append(f"    {name}={{")
            lines += [f"        {state!r}: {row!r}," for state, row in rows.items()]
            lines.append("    },")
    lines.append(")")
    if len(codes):
        lines.append(f"observations = {model.write(codes)!r}")
        lines.append('print("log-likelihood:", hmmviz.forward(model, observations).log_probability)')
    return _script(lines)


def _family_arguments(model: HMM) -> list[str]:
    """All but a table of probabilities."""
    if model.has_symbols:
        return [f"    symbols={list(model.symbols)!r},"]
    emitting = np.flatnonzero(~model.is_silent)
    lines = []
    for name, numbers in model.family.arguments.items():
        by_state = {model.states[state]: float(numbers[state]) for state in emitting}
        lines.append(f"    {name}={by_state!r},")
    return lines


def hmmlearn_obstacle(model: Model, codes: np.ndarray) -> str | None:
    """Why hmmlearn cannot give the same likelihood, if it cannot."""
    hmm = as_hmm(model)
    if not hmm.has_symbols:
        return _NEEDS_SYMBOLS
    if hmm.silent_order:
        return "hmmlearn has no silent or end states, so it cannot express this model."
    if not all(np.allclose(table.values.sum(axis=1), 1) for table in hmm.tables.values()):
        return "hmmlearn needs every row to sum to exactly 1. Normalise the rounded rows first."
    if (codes == len(hmm.symbols)).any():
        return "hmmlearn has no missing observations, so it cannot score this sequence."
    return None


def hmmlearn_script(model: Model, codes: np.ndarray) -> str:
    if obstacle := hmmlearn_obstacle(model, codes):
        raise InputError(obstacle)
    hmm = as_hmm(model)
    lines = [
        "import numpy as np",
        "from hmmlearn.hmm import CategoricalHMM",
        "",
        f"states = {list(hmm.states)!r}",
        f"symbols = {list(hmm.symbols)!r}",
        'model = CategoricalHMM(n_components=len(states), n_features=len(symbols), init_params="")',
        f"model.startprob_ = np.array({hmm.initial.tolist()!r})",
        _array("model.transmat_", np.array(hmm.tables["transitions"].rows())),
        _array("model.emissionprob_", np.array(hmm.tables["emissions"].rows())),
    ]
    if len(codes):
        lines.append(f"observations = np.array({codes.tolist()!r}).reshape(-1, 1)  # positions in symbols")
        lines.append('print("log-likelihood:", model.score(observations))')
    return _script(lines)


def textbook_obstacle(model: Model, codes: np.ndarray) -> str | None:
    """Why there is no script for this model and these observations, if there is none."""
    hmm = as_hmm(model)
    longest = min(MAX_TEXTBOOK_OBSERVATIONS, MAX_TEXTBOOK_TERMS // len(hmm.states) ** 2)
    if not hmm.has_symbols:
        return _NEEDS_SYMBOLS
    if not len(codes):
        return "The script works through a sequence. Type some observations first."
    if len(codes) > longest:
        return f"The script prints every cell, so it takes at most {longest:,} observations with this many states."
    return None


def textbook_script(model: Model, codes: np.ndarray) -> str:
    """The source of `algorithms.textbook`, run on this model and these observations. It needs only NumPy."""
    if obstacle := textbook_obstacle(model, codes):
        raise InputError(obstacle)
    book = BookModel(as_hmm(model), codes)
    tables = {"pi": book.summed.initial, "A": book.summed.transitions, "B": book.emissions}
    viterbi_tables = "pi, A, B"
    if book.has_parallel_routes:
        tables |= {"best_pi": book.best.initial, "best_A": book.best.transitions}
        viterbi_tables = "best_pi, best_A, B"
    parts = [
        inspect.getsource(textbook),
        "",
        *(f"# {note}" for note in _notes(book)),
        f"states = {book.states!r}",
        f"symbols = {book.symbols!r}",
        *(_array(name, table) for name, table in tables.items()),
        _observations(book.codes),
    ]
    if book.underflows():
        parts.append(_IN_DECIMALS)
        parts += [f"{name} = as_decimals({name})" for name in tables]
    parts.append(_REPORT.replace("VITERBI_TABLES", viterbi_tables))
    if book.has_missing:
        parts.append(_FORGET_MISSING)
    parts.append(_REPORT_STEP)
    return _script(parts)


def _notes(book: BookModel) -> Iterator[str]:
    yield "The model and the observations. Change them, or compare the tables with your own."
    if book.has_folded_states:
        yield "Silent states are folded into pi and A: a route through them is one step."
        yield "So Baum-Welch re-estimates whole routes here, and not each of their steps."
    if book.has_end:
        yield "The end is one more state, which emits one more symbol after the last observation."
    if book.has_parallel_routes:
        yield "Where several routes join two states, pi and A add them. best_pi and best_A keep the best, for Viterbi."
    if book.has_missing:
        yield "A missing observation is one more symbol, which each emitting state explains surely."


def _observations(codes: list[int]) -> str:
    lines = ["O = np.array([  # positions in symbols"]
    for start in range(0, len(codes), _CODES_IN_A_LINE):
        lines.append("    " + " ".join(f"{code}," for code in codes[start : start + _CODES_IN_A_LINE]))
    return "\n".join([*lines, "])"])


def _array(name: str, table: np.ndarray) -> str:
    """An assignment of a vector or a matrix of Fractions, as they were typed."""
    if table.ndim == 1:
        return f"{name} = np.array({_row(table)}, float)"
    return "\n".join([f"{name} = np.array([", *(f"    {_row(row)}," for row in table), "], float)"])


def _row(values: Iterable[Fraction]) -> str:
    return f"[{', '.join(map(exact_text, values))}]"


def _script(parts: list[str]) -> str:
    return "\n".join(parts) + "\n"
