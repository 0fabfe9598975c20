"""Names that are short enough for their room, with no two alike."""

from collections.abc import Iterable

from hmmviz.figures.base import fitted, literal, text_width
from hmmviz.text.names import FEWEST_CHARACTERS, told_apart


def fitted_names(names: Iterable[str], width: float, size: float) -> dict[str, str]:
    """Each name's literal label. Where cutting would make two alike, they are left a little too wide."""
    distinct = list(dict.fromkeys(names))
    letter = max((text_width(name, size) / len(name) for name in distinct if name), default=size)
    short = told_apart(distinct, max(int(width / letter), FEWEST_CHARACTERS))
    labels = [fitted(label, width + size, size) for label in short]
    return dict(zip(distinct, labels if len(set(labels)) == len(labels) else map(literal, short)))
