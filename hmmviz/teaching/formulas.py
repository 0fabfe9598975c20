"""An explanation in symbols, in numbers and in words."""

from collections import Counter
from itertools import islice

from hmmviz.algorithms.paths import Path
from hmmviz.algorithms.terms import TOTAL, Cell, Factor, parameter
from hmmviz.model.models import HMM, MISSING
from hmmviz.model.table import Entry
from hmmviz.teaching.explain import (
    MAX_FRACTION_DEPTH,
    ExplainedTerm,
    Explanation,
    Number,
    exactly,
    log_shares,
    share_text,
    total_of,
)
from hmmviz.teaching.notation import LOG_NAMES, Notation, Style
from hmmviz.text.document import Block, Braced, Formula, Inline, Span, joined, listed, paragraph, strong
from hmmviz.text.numbers import superscript

MOST_TERMS = 4
MOST_FACTORS = 20
MOST_POWERS = 40


def cell_name(explanation: Explanation, notation: Notation) -> list[Inline]:
    table, cell = explanation.table, explanation.cell
    if cell == TOTAL:
        return ["P(best path, observations)" if table.algorithm == "viterbi" else "P(observations)"]
    return notation.cell(table.algorithm, f"{cell.time:,}", table.model.states[cell.state])


def general_formula(explanation: Explanation, notation: Notation) -> list[Inline]:
    """The textbook's line for this kind of cell."""
    table, cell, n = explanation.table, explanation.cell, notation
    model, algorithm, i, j, t = table.model, table.algorithm, n.source, n.target, n.time
    over = Span("max" if algorithm == "viterbi" else "Σ", sub=i)
    if algorithm == "posterior":
        product = [*n.cell("forward", t, j), " ", *n.cell("backward", t, j), " / P(observations)"]
        return [*n.cell(algorithm, t, j), " = ", *product]
    if algorithm == "backward":
        return _backward_formula(explanation, n)
    if cell == TOTAL:
        over = Span(over.text, sub=f"end states {i}") if model.has_end else over
        return [*cell_name(explanation, n), " = ", over, " ", *n.cell(algorithm, n.length, i)]
    is_silent = model.is_silent[cell.state]
    is_first = cell.time == (0 if is_silent else 1)
    now, before = (str(cell.time), "0") if is_first else (t, t if is_silent else f"{t}−1")
    arriving: list[Inline] = ["[", over, " ", *n.cell(algorithm, before, i), " ", *n.step(i, j), "]"]
    if is_first and any(term.state is not None for term in explanation.terms):
        opening, middle = ("max[", ", ") if algorithm == "viterbi" else ("[", " + ")
        arriving = [opening, *n.start(j), middle, *arriving[1:]]
    elif is_first:
        arriving = n.start(j)
    return [*n.cell(algorithm, now, j), " = ", *arriving, *([] if is_silent else [" ", *n.emission(j, now)])]


def _backward_formula(explanation: Explanation, n: Notation) -> list[Inline]:
    cell, model, i, j = explanation.cell, explanation.table.model, n.source, n.target
    if any(term.state is None for term in explanation.terms):
        return [*n.cell("backward", n.length, i), " = 1"]
    now, later = ("0", "1") if cell == TOTAL else (n.time, f"{n.time}+1")
    step, kinds = n.start(j) if cell == TOTAL else n.step(i, j), {model.is_silent[t.state] for t in explanation.terms}
    sums = []
    if False in kinds or not kinds:
        sums.append([Span("Σ", sub=j), " ", *step, " ", *n.emission(j, later), " ", *n.cell("backward", later, j)])
    if True in kinds:
        sums.append([Span("Σ", sub=f"silent {j}"), " ", *step, " ", *n.cell("backward", now, j)])
    name = cell_name(explanation, n) if cell == TOTAL else n.cell("backward", now, i)
    return [*name, " = ", *joined(sums, " + ")]


def is_missing(model: HMM, entry: Entry) -> bool:
    return entry.table == "emissions" and entry.column == len(model.symbols)


def _note(model: HMM, entry: Entry) -> str:
    if entry.table == "emissions":
        return "missing" if is_missing(model, entry) else f"emits {model.symbols[entry.column]}"
    return f"{'starts in' if entry.table == 'initial' else 'to'} {model.states[entry.column]}"


def arithmetic(explanation: Explanation, style: Style, hide_result: bool = False, most: int = MOST_TERMS) -> Formula:
    """The numbers put in, and the result. With many terms, the largest are shown and the rest are gathered."""
    algorithm, model = explanation.table.algorithm, explanation.table.model
    adds_logs = algorithm == "viterbi" and style.scale in LOG_NAMES
    scale = style.scale if adds_logs or style.scale == "fractions" else "probabilities"
    times = " + " if adds_logs else " × "

    def text(number: Number) -> str:
        return f"({shown})" if (shown := number.text(scale)).startswith("−") else shown

    def braced(term: ExplainedTerm) -> Inline:
        parts = [times.join(text(number) for _, number in term.factors) or "1"]
        if algorithm == "viterbi" and len(explanation.terms) > 1 and len(term.factors) > 1 and not hide_result:
            parts.append(f" = {term.value.text(scale)}")
        return Braced(parts, _term_note(explanation, term), term.wins and len(shown) > 1 and not hide_result)

    shown, rest = _largest(explanation.terms, most)
    groups = [[braced(term)] for term in shown]
    if rest:
        values = [term.value for term in rest]
        gathered = max(values, key=lambda value: value.log) if algorithm == "viterbi" else total_of(values)
        groups.append([Braced([text(gathered)], f"{'best of ' if algorithm == 'viterbi' else ''}{len(rest)} others")])
    body = joined(groups, ", " if algorithm == "viterbi" else " + ") or [text(Number(float("-inf")))]
    if len(groups) > 1 and (algorithm == "viterbi" or explanation.emission):
        body = ["max(" if algorithm == "viterbi" else "(", *body, ")"]
    if explanation.emission:
        body += [times, Braced([text(explanation.emission[1])], _note(model, explanation.emission[0]))]
    if explanation.divisor:
        body += [" / ", Braced([text(explanation.divisor)], "P(observations)")]
    name = [*([f"{LOG_NAMES[scale]} "] if adds_logs else []), *cell_name(explanation, style.notation)]
    if hide_result:
        return Formula([*name, " = ", *body, " = ", strong("?")])
    if len(explanation.inputs) <= 1 and len(groups) == 1:
        return Formula([*name, " = ", *body, *_on_scale(explanation, style, scale)])
    return Formula([*name, " = ", *body, *result(explanation.value, scale), *_on_scale(explanation, style, scale)])


def result(value: Number, scale: str = "probabilities") -> list[Inline]:
    """` = 0.0696 = 87/1250`, with ≈ where digits were dropped."""
    if scale in LOG_NAMES:
        return [" = ", strong(value.text(scale))]
    sign, fraction = " ≈ " if value.is_rounded else " = ", value.short_fraction
    if not fraction or "/" not in fraction or (scale != "fractions" and len(fraction) > 14):
        return [sign, strong(value.text())]
    if scale == "fractions":
        return [" = ", strong(fraction), sign + value.text()]
    return (
        [f" = {fraction}", sign, strong(value.text())]
        if value.is_rounded
        else [sign, strong(value.text()), f" = {fraction}"]
    )


def _on_scale(explanation: Explanation, style: Style, scale: str) -> list[Inline]:
    table, cell = explanation.table, explanation.cell
    if style.scale in LOG_NAMES and scale != style.scale:
        return [f", whose {LOG_NAMES[style.scale]} is ", strong(explanation.value.text(style.scale))]
    if style.scale == "shares" and cell != TOTAL:
        share = log_shares(table.model, table.log_columns(cell.time, cell.time + 1))[0, cell.state]
        return [", which is ", strong(share_text(share)), " of its column"]
    return []


def _largest(terms: tuple[ExplainedTerm, ...], most: int) -> tuple[list[ExplainedTerm], list[ExplainedTerm]]:
    if len(terms) <= most + 1:
        return list(terms), []
    ranked = sorted(range(len(terms)), key=lambda n: (not terms[n].wins, 0 if terms[n].wins else -terms[n].value.log))
    return [terms[n] for n in sorted(ranked[:most])], [terms[n] for n in ranked[most:]]


def _term_note(explanation: Explanation, term: ExplainedTerm) -> str:
    algorithm = explanation.table.algorithm
    if algorithm == "posterior":
        return "forward × backward"
    if term.state is None:
        return "nothing left to explain" if algorithm == "backward" else "start"
    word = "to" if algorithm == "backward" else "ends in" if explanation.cell == TOTAL else "from"
    return f"{word} {explanation.table.model.states[term.state]}"


def in_words(explanation: Explanation, hide_result: bool = False) -> str:
    """What is being done, and why."""
    table, cell = explanation.table, explanation.cell
    model, algorithm = table.model, table.algorithm
    if cell == TOTAL:
        sentence = _total_in_words(model, algorithm)
    elif algorithm == "posterior":
        sentence = (
            f"Forward × backward is the probability of all the paths through {model.states[cell.state]} at position "
            f"{cell.time:,}. Over the probability of all paths, it is the chance that the model was there."
        )
    else:
        sentence = (_backward_in_words if algorithm == "backward" else _arrival_in_words)(explanation)
    if any(isinstance(factor, Entry) and is_missing(model, factor) for factor in explanation.inputs):
        sentence += " That observation is missing, so every state explains it with probability 1."
    names = ["the start" if term.state is None else model.states[term.state] for term in explanation.winners]
    if len(names) > 1 and not hide_result:
        return f"{sentence} It is a tie between {listed(names)}; the earliest, {names[0]}, is kept."
    return (
        f"{sentence} The winner is {names[0]}."
        if names and len(explanation.terms) > 1 and not hide_result
        else sentence
    )


def _total_in_words(model: HMM, algorithm: str) -> str:
    stop = " With an end, this means: these symbols, then stop." if model.has_end else ""
    if algorithm == "backward":
        return f"Weigh each way of starting by its first emission and by all that follows.{stop}"
    where = "in an end state" if model.has_end else "somewhere in the last column"
    return f"Every path stops {where}, so {'take the largest' if algorithm == 'viterbi' else 'add them up'}.{stop}"


def _arrival_in_words(explanation: Explanation) -> str:
    table, (time, state) = explanation.table, explanation.cell
    model, name = table.model, table.model.states[state]
    gather = "Keep only the best way" if table.algorithm == "viterbi" else "Add up every way"
    if not explanation.terms:
        return f"No step leads into {name} here, so no path passes through this cell."
    if model.is_end[state]:
        return f"{gather} to step to the end, {name}, after position {time:,}. It is silent, so it shares the column."
    if model.is_silent[state]:
        return f"{gather} into {name}. It is silent: it uses up no symbol, so it is reached from within this column."
    symbol = (*model.symbols, MISSING)[table.batch.rows[time - 1]]
    if all(term.state is None for term in explanation.terms):
        return f"A path that begins here must start in {name}, and then emit {symbol}."
    return f"{gather} into {name} from the column before. Then {name} must emit {symbol}."


def _backward_in_words(explanation: Explanation) -> str:
    table, (time, state) = explanation.table, explanation.cell
    name = table.model.states[state]
    if not explanation.terms:
        return f"No step out of {name} can explain what remains."
    if any(term.state is None for term in explanation.terms):
        return f"Nothing remains to be explained after position {time:,}, and a path may stop in {name}."
    if time == len(table):
        return f"No symbol remains, but the path must still get from {name} to the end."
    return f"Add up every way on from {name}: a step, the next symbol, and all that follows from there."


def cell_blocks(explanation: Explanation, style: Style, hide_result: bool = False) -> list[Block]:
    general = general_formula(explanation, style.notation)
    words = Span(in_words(explanation, hide_result), "muted")
    return [arithmetic(explanation, style, hide_result), paragraph(*general, ". ", words)]


def path_product(path: Path, scale: str = "probabilities", given_first: bool = False) -> Formula:
    """A path's probability, factor by factor. In a long one, equal factors are gathered into powers."""
    model, entries = path.model, list(islice(path.factors(), MOST_FACTORS + 1))
    powers = [(entry, 1) for entry in entries] if len(entries) <= MOST_FACTORS else _powers(path)

    def factor(entry: Entry, power: int) -> list[Inline]:
        text = exactly(parameter(model, entry), True).text("fractions" if scale == "fractions" else "")
        if power > 1:
            text = (text if text.replace(".", "").isdecimal() else f"({text})") + superscript(power)
        source = f"{model.states[entry.row]} " if len(entries) > MOST_FACTORS and entry.table != "initial" else ""
        return [Braced([text], source + _note(model, entry))]

    groups = [factor(*pair) for pair in powers[given_first:MOST_POWERS]]
    if len(powers) > MOST_POWERS:
        groups.append([Braced(["…"], f"{len(powers) - MOST_POWERS:,} more")])
    if path.is_unfinished:
        groups.append([Braced(["0"], "cannot stop here")])
    return Formula([*(joined(groups, " × ") or ["1"]), *result(path_number(path, given_first))])


def _powers(path: Path) -> list[tuple[Entry, int]]:
    return [pair for pair in Counter(path.factors()).items() if not is_missing(path.model, pair[0])]


def path_number(path: Path, given_first: bool = False) -> Number:
    if given_first:
        certain = path.model.replace(initial={path.model.states[path.visits[0]]: 1})
        path = Path(certain, path.visits, path.rows)
    return Number(path.log_probability, path.fraction if len(path.visits) <= MAX_FRACTION_DEPTH else None)


def lit_entries(factors: list[Factor]) -> frozenset[Entry]:
    return frozenset(factor for factor in factors if not isinstance(factor, Cell))
