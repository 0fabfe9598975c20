"""Documents as LaTeX that pdflatex compiles with only its standard packages."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from hmmviz.text.document import Block, Braced, Formula, Grid, Heading, Inline, Link, in_chunks, plain_text

LINE_CHARACTERS = 95

_PREAMBLE = r"""\documentclass[a4paper,10pt]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,longtable}
\usepackage[colorlinks,urlcolor=blue,bookmarks=false]{hyperref}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{4pt}
\setlength{\LTpost}{2pt}
\renewcommand{\arraystretch}{1.35}
\begin{document}
\raggedright
"""
_MATH = {
    **{"×": r"\times", "−": "-", "≈": r"\approx", "→": r"\to", "∞": r"\infty", "Σ": r"\sum", "·": r"\cdot"},
    **{"α": r"\alpha", "β": r"\beta", "γ": r"\gamma", "δ": r"\delta", "π": r"\pi", "ξ": r"\xi", "′": "{}'"},
    **{"<": "<", ">": ">", "|": "|"},
}
_TEXT = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\textquotedbl{}"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", "-": "-{}", "`": r"\textasciigrave{}", "…": r"\dots{}", "–": "--"},
    **{"“": "``", "”": "''", "’": "'", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "ł": r"\l{}"},
    **{character: f"\\ensuremath{{{command}}}" for character, command in _MATH.items()},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", "`'^~=u.\"rHvck"))
_SCRIPTS = re.compile("([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+|[₀-₉]+)")


def escaped(text: str) -> str:
    """Literal in text mode. A letter that pdflatex has no font for is written as its code point."""
    pieces = _SCRIPTS.split(unicodedata.normalize("NFC", text))
    for n, piece in enumerate(pieces):
        if n % 2:
            digits = unicodedata.normalize("NFKC", piece).replace("−", "-")
            pieces[n] = f"\\ensuremath{{{{}}{'_' if '₀' <= piece[0] <= '₉' else '^'}{{{digits}}}}}"
        else:
            pieces[n] = "".join(map(_character, piece))
    return "".join(pieces)


def _character(character: str) -> str:
    if character in _TEXT:
        return _TEXT[character]
    if character.isspace() or (character.isascii() and character.isprintable()):
        return " " if character.isspace() else character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _line(parts: Sequence[Inline]) -> str:
    return "".join(map(_inline, parts))


def _inline(part: Inline) -> str:
    if isinstance(part, str):
        return escaped(part)
    if isinstance(part, Link):
        address = part.address.replace("%", r"\%").replace("#", r"\#")
        return f"\\href{{{address}}}{{{escaped(part.text)}}}"
    if isinstance(part, Braced):
        command = r"\textbf" if part.emphasised else r"\text"
        return f"$\\underbrace{{{command}{{{_line(part.parts)}}}}}_{{\\text{{{escaped(part.note)}}}}}$"
    command = {"strong": r"\textbf", "symbol": r"\textit"}.get(part.style, "")
    return f"{command}{{{escaped(part.text)}}}" + (f"$_{{\\text{{{escaped(part.sub)}}}}}$" if part.sub else "")


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        command = {1: "section", 2: "subsection"}.get(block.level, "subsubsection")
        return "\\clearpage\n" * block.new_page + f"\\{command}*{{{escaped(block.text)}}}"
    if isinstance(block, Grid):
        widths = [max(len(plain_text([cell])) for cell in column) + 4 for column in zip(block.header, *block.rows)]
        columns = max(1, (LINE_CHARACTERS - widths[0]) // max(10, *widths[1:]))
        return "\n".join(map(_grid, in_chunks(block, columns)))
    return ("\\hangindent=3em\\quad " if isinstance(block, Formula) else "") + _line(block.parts)


def _grid(grid: Grid) -> str:
    rows = (" & ".join(_inline(cell) or r"\hspace*{4em}" for cell in row) for row in (grid.header, *grid.rows))
    body = "".join(f"{row} \\\\ \\hline\n" for row in rows)
    return f"\\begin{{longtable}}{{|l|{'r|' * (len(grid.header) - 1)}}}\n\\hline\n{body}\\end{{longtable}}"


def latex_document(title: str, blocks: Iterable[Block]) -> str:
    return _PREAMBLE + "\n\n".join(map(_block, [Heading(title, 1), *blocks])) + "\n\n\\end{document}\n"
