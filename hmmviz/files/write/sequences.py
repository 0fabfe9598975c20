"""Sampled sequences as CSV rows or FASTA."""

import re
from collections.abc import Iterable, Sequence

from hmmviz.algorithms.sampling import Sample
from hmmviz.model.observations import as_text, decode


def sample_rows(drawn: Sample) -> Iterable[Sequence[object]]:
    yield ("sequence", "position", "symbol" if drawn.model.has_symbols else "value", "state")
    for n in range(len(drawn)):
        seen = drawn.model.family.decode(drawn.values[drawn.span(n)])
        states = decode(drawn.model.states, drawn.state_indices[drawn.span(n)])
        yield from ((n + 1, position, *pair) for position, pair in enumerate(zip(seen, states), 1))


def sample_fasta(drawn: Sample) -> str:
    lines = []
    for n in range(len(drawn)):
        text = as_text(drawn.model.symbols, drawn.symbol_indices[drawn.span(n)], run_from=0)
        is_run = len(text) == drawn.lengths[n]
        lines += [f">sequence_{n + 1}", *(re.findall(".{1,60}", text) if is_run else [text])]
    return "\n".join(lines) + "\n"
