"""The state diagram as a TikZ picture, in a document of its own."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.table import Entry
from hmmviz.text.latex import escaped
from hmmviz.text.numbers import show_parameter
from hmmviz.text.palette import state_colour

MOST_EMISSIONS = 6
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
    hmm, lines = as_hmm(model), [_OPENING]
    width = min(22, 2 + 3 * len(places))
    points = [complex(place.real * width, -place.imag * min(13, width * 0.7)) for place in places]
    middle = sum(points) / len(points)

    def value(entry: Entry) -> str:
        return escaped(show_parameter(model.exact(entry), 4))

    for i, (name, point) in enumerate(zip(model.states, points)):
        style = ", double" if hmm.is_end[i] else ", dashed" if hmm.is_silent[i] else f", fill=c{i}!20"
        emitted = np.flatnonzero(hmm.emissions[i]).tolist() if isinstance(model, HMM) else []
        notes = [f"{escaped(hmm.symbols[k])}: {value(Entry('emissions', i, k))}" for k in emitted[:MOST_EMISSIONS]]
        notes += [r"\dots"] * (len(emitted) > MOST_EMISSIONS)
        way = 1j if abs((point - middle).imag) < 0.01 else point - middle
        angle = round(math.degrees(cmath.phase(way)))
        lines.append(f"\\definecolor{{c{i}}}{{HTML}}{{{state_colour(i)[1:].upper()}}}")
        lines.append(
            f"\\node[state, draw=c{i}{style}] (s{i}) at ({point.real:.2f}, {point.imag:.2f}) {{{escaped(name)}}};"
        )
        if notes:
            side = "below=2mm" if way.imag > 0 else "above=2mm"
            anchor = "south" if way.imag > 0 else "north"
            text = " \\\\ ".join(notes)
            lines.append(f"\\node[{side}, align=left, font=\\footnotesize, text=c{i}] at (s{i}.{anchor}) {{{text}}};")
        if model.initial[i]:
            start = f"++({angle + 60}:14mm) node[value] {{start {value(Entry('initial', 0, i))}}}"
            lines.append(f"\\draw[<-, gray] (s{i}.{angle + 60}) -- {start};")
        if model.transitions[i, i]:
            loop = f"out={angle + 20}, in={angle - 20}, loop, min distance=12mm"
            lines.append(
                f"\\draw[->, c{i}] (s{i}) to[{loop}] node[value] {{{value(Entry('transitions', i, i))}}} (s{i});"
            )
    for i, j in np.argwhere(model.transitions).tolist():
        if i != j:
            label = f"node[value, pos=0.4] {{{value(Entry('transitions', i, j))}}}"
            thickness = f"line width={0.4 + 1.6 * model.transitions[i, j]:.2f}pt"
            lines.append(f"\\draw[->, c{i}, {thickness}] (s{i}) to[bend left=18] {label} (s{j});")
    return "\n".join([*lines, r"\end{tikzpicture}", r"\end{document}", ""])
