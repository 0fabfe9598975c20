"""Rosalind's BA10 problems (rosalind.info), whose parts are separated by lines of dashes."""

import re
from fractions import Fraction

from hmmviz.algorithms.counting import count_labelled
from hmmviz.files.read.matrix import matrix_from_text, with_matrix
from hmmviz.model.errors import InputError
from hmmviz.model.limits import check_names
from hmmviz.model.models import HMM, MarkovChain, Model
from hmmviz.model.observations import encode
from hmmviz.model.work import Record, Work

_DIVIDER = re.compile(r"^[ \t]*-{4,}[ \t;,]*$", re.MULTILINE)
_UNKNOWN = "This is none of the Rosalind problems BA10A to D and H to K. The profile problems E to G are not read."


def is_rosalind(text: str) -> bool:
    return len(_DIVIDER.findall("\n".join(text.splitlines()))) >= 2


def read_rosalind(text: str) -> tuple[Work, int | None]:
    """The problem's model, with an even start, and its sequence; and the iterations that it asks for, if any."""
    parts = [part.strip("\n") for part in _DIVIDER.split("\n".join(text.splitlines())) if part.strip()]
    if len(parts) < 3:
        raise InputError(_UNKNOWN)
    first = parts[0].split("\n")[-1].strip()
    if len(parts) == 6 and first.isdecimal() and len(first) < 7:
        return _work(parts[1], parts[2], parts[3], transitions=parts[4], emissions=parts[5]), int(first)
    if re.fullmatch(r"0?\.\d+(\s+0?\.\d+)?", first) or len(parts) > 5:
        raise InputError(_UNKNOWN)
    if len(parts) == 3:
        return _work(first, "", parts[1], transitions=parts[2]), None
    if len(parts) == 5 and "\n" in parts[3].strip():
        return _work(first, parts[1], parts[2], transitions=parts[3], emissions=parts[4]), None
    return _work(first, parts[1], parts[3], path=parts[2], emissions="".join(parts[4:])), None


def _work(sequence: str, alphabet: str, names: str, transitions: str = "", emissions: str = "", path: str = "") -> Work:
    states, symbols = names.split(), alphabet.split()
    check_names(states, symbols)
    even = [Fraction(1, len(states))] * len(states)
    model: Model = MarkovChain(states, even, [even] * len(states))
    if symbols:
        model = HMM(
            states, symbols, even, [even] * len(states), [[Fraction(1, len(symbols))] * len(symbols)] * len(states)
        )
    if transitions:
        model = with_matrix(model, "transitions", matrix_from_text(transitions))
    if emissions:
        model = with_matrix(model, "emissions", matrix_from_text(emissions))
    elif path:
        model = count_labelled(model, [sequence], [path], hold=["initial"])
    record = Record.of(model, encode(model.alphabet, sequence), states=encode(model.states, path, "state"))
    return Work(model, (record,), title="Rosalind problem").within_limits()
