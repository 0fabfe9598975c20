"""A path of states as text."""

from collections.abc import Sequence

import numpy as np

from hmmviz.text.document import Inline, Span, joined
from hmmviz.text.names import NAME_LETTERS, told_apart


def path_text(names: Sequence[str], visits: np.ndarray, most: int = 6) -> list[Inline]:
    """State by state if it is short, and otherwise as its first runs."""
    is_short = len(visits) <= most
    starts = np.arange(len(visits)) if is_short else np.append(0, np.flatnonzero(visits[1:] != visits[:-1]) + 1)
    lengths = np.diff(starts[: most + 1], append=len(visits))
    labels = told_apart(names, NAME_LETTERS) if max(map(len, names)) > NAME_LETTERS else names
    runs: list[list[Inline]] = []
    for state, length in zip(visits[starts[:most]].tolist(), lengths.tolist()):
        name = Span(labels[state], state=state)
        runs.append([name, f" ×{length:,}"] if length > 1 else [name])
    if len(starts) > most:
        runs.append(["…"])
    return joined(runs, " → ")


def path_placeholder(states: Sequence[str]) -> str:
    return " ".join(states[:3]) + " …"
