"""A path typed in words that may be new, read as states."""

import re

import numpy as np

from hmmviz.model.errors import InputError
from hmmviz.model.limits import check_names
from hmmviz.model.models import MISSING
from hmmviz.model.observations import CODE, decode
from hmmviz.model.renaming import readable

_BETWEEN_WORDS = re.compile(r"(?:[\s,;|→–—]|[-=]*>)+")
_PUNCTUATION = "[](){}'\"“”‘’.:!"


def states_and_path(text: str, known: tuple[str, ...]) -> tuple[tuple[str, ...], np.ndarray]:
    """The `known` states if the text names them in full, and otherwise its own words, in order of first appearance."""
    codes = readable(known, text)
    if codes is not None and len(codes) and _letters("".join(decode(known, codes))) == _letters(text):
        return known, codes
    words = _words(text)
    spellings: dict[str, str] = {}
    for word in words:
        if word != MISSING:
            spellings.setdefault(word.casefold(), word)
    if not spellings:
        raise InputError("The path names no state. Type some, such as: sun sun rain sun.")
    check_names(list(spellings.values()))
    positions = {folded: position for position, folded in enumerate([*spellings, MISSING])}
    return tuple(spellings.values()), np.array([positions[word.casefold()] for word in words], CODE)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _words(text: str) -> list[str]:
    """A lone word is a run, such as `HTTH` or `sun-rain-sun`."""
    stripped = (word.strip(_PUNCTUATION) for word in _BETWEEN_WORDS.split(text))
    words = [word for word in stripped if word]
    if len(words) > 1:
        # A dash between words is a link, unless it is one of two signs, as in `+ - - +`.
        return words if "+" in words else [word for word in words if word != "-"]
    run = "".join(words)
    return run.split("-") if re.fullmatch(r"[\w?]+(-[\w?]+)+", run) else list(run)
