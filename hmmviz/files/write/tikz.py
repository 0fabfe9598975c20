"""The state diagram as a TikZ picture, in a document of its own."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.table import Entry
from hmmviz.text.latex import escaped
from hmmviz.text.numbers import show, show_parameter
from hmmviz.text.palette import state_colour

DIGITS = 4
MOST_EMISSIONS = 6
# In centimetres.
PAGE_WIDTH = 22
PAGE_HEIGHT = 13
_OPENING = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[landscape,margin=1cm]{geometry}
\usepackage{tikz}
\pagestyle{empty}
\begin{document}
\begin{tikzpicture}[>=latex, state/.style={circle, draw, thick, minimum size=12mm, align=center},
  value/.style={fill=white, inner sep=1pt, font=\small}]"""


def tikz_document(model: Model, places: Sequence[complex]) -> str:
    """`places` are x + yi in the unit square, with y downwards."""
    width = min(PAGE_WIDTH, 2 + 3 * len(places))
    height = min(PAGE_HEIGHT, width * 0.7)
    points = [complex(place.real * width, -place.imag * height) for place in places]
    middle = sum(points) / len(points)
    lines = [_OPENING]
    for state, point in enumerate(points):
        is_level = abs((point - middle).imag) < 0.01
        outward = 1j if is_level else point - middle
        angle = round(math.degrees(cmath.phase(outward)))
        lines += _node(model, state, point)
        if isinstance(model, HMM) and not model.is_silent[state]:
            lines.append(_emissions(model, state, is_below=outward.imag > 0))
        if model.initial[state]:
            lines.append(_start(model, state, angle=angle + 60))
        if model.transitions[state, state]:
            lines.append(_loop(model, state, angle))
    for source, target in np.argwhere(model.transitions).tolist():
        if source != target:
            lines.append(_step(model, source, target))
    return "\n".join([*lines, r"\end{tikzpicture}", r"\end{document}", ""])


def _value(model: Model, entry: Entry) -> str:
    return escaped(show_parameter(model.exact(entry), DIGITS))


def _node(model: Model, state: int, point: complex) -> list[str]:
    """State n is the node `sn`, in the colour `cn`."""
    hmm = as_hmm(model)
    if hmm.is_end[state]:
        style = "double"
    elif hmm.is_silent[state]:
        style = "dashed"
    else:
        style = f"fill=c{state}!20"
    colour = state_colour(state).removeprefix("#").upper()
    place = f"({point.real:.2f}, {point.imag:.2f})"
    return [
        f"\\definecolor{{c{state}}}{{HTML}}{{{colour}}}",
        f"\\node[state, draw=c{state}, {style}] (s{state}) at {place} {{{escaped(model.states[state])}}};",
    ]


def _emission_notes(model: HMM, state: int) -> list[str]:
    if not model.has_symbols:
        parameters = zip(model.family.columns, model.family.numbers[state])
        return [escaped(f"{title}: {show(number, DIGITS)}") for title, number in parameters]
    emitted = np.flatnonzero(model.emissions[state]).tolist()
    notes = [
        f"{escaped(model.symbols[symbol])}: {_value(model, Entry('emissions', state, symbol))}"
        for symbol in emitted[:MOST_EMISSIONS]
    ]
    if len(emitted) > MOST_EMISSIONS:
        notes.append(r"\dots")
    return notes


def _emissions(model: HMM, state: int, is_below: bool) -> str:
    side, anchor = ("below", "south") if is_below else ("above", "north")
    text = r" \\ ".join(_emission_notes(model, state))
    return f"\\node[{side}=2mm, align=left, font=\\footnotesize, text=c{state}] at (s{state}.{anchor}) {{{text}}};"


def _start(model: Model, state: int, angle: int) -> str:
    value = _value(model, Entry("initial", 0, state))
    return f"\\draw[<-, gray] (s{state}.{angle}) -- ++({angle}:14mm) node[value] {{start {value}}};"


def _loop(model: Model, state: int, angle: int) -> str:
    value = _value(model, Entry("transitions", state, state))
    shape = f"out={angle + 20}, in={angle - 20}, loop, min distance=12mm"
    return f"\\draw[->, c{state}] (s{state}) to[{shape}] node[value] {{{value}}} (s{state});"


def _step(model: Model, source: int, target: int) -> str:
    value = _value(model, Entry("transitions", source, target))
    style = f"->, c{source}, line width={0.4 + 1.6 * model.transitions[source, target]:.2f}pt"
    return f"\\draw[{style}] (s{source}) to[bend left=18] node[value, pos=0.4] {{{value}}} (s{target});"
