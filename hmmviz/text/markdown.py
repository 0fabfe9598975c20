"""Documents as Markdown, with formulas as plain text so that any viewer shows them."""

import re
from collections.abc import Iterable, Sequence

from hmmviz.text.document import Block, Braced, Formula, Grid, Heading, Inline, Link, in_chunks

MOST_COLUMNS = 12

_PUNCTUATION = re.compile(r"([\\`*_\[\]<>|$~&#!{}^])")
# Viewers turn these into links or emoji even when their punctuation is escaped; a word joiner stops that.
_AUTOMATIC = re.compile(r"(?<=www)(?=\.)|(?<=[:@])(?=[^\s])", re.IGNORECASE)


def _escaped(text: str) -> str:
    text = " ".join(text.splitlines())
    text = _PUNCTUATION.sub(r"\\\1", text)
    return _AUTOMATIC.sub("\N{WORD JOINER}", text)


def _line(parts: Sequence[Inline]) -> str:
    return "".join(map(_inline, parts))


def _inline(part: Inline) -> str:
    if isinstance(part, str):
        return _escaped(part)
    if isinstance(part, Link):
        return f"[{_escaped(part.text)}](<{part.address}>)"
    if isinstance(part, Braced):
        return f"**{_line(part.parts)}**" if part.emphasised else _line(part.parts)
    text = _escaped(part.text)
    if part.style == "strong":
        # Markdown's bold cannot end on a space.
        space = " " if text.endswith(" ") else ""
        text = f"**{text.rstrip()}**{space}"
    if part.sub:
        text += f"<sub>{_escaped(part.sub)}</sub>"
    return text


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escaped(block.text)}"
    if isinstance(block, Grid):
        return "\n\n".join(map(_grid, in_chunks(block, MOST_COLUMNS)))
    if isinstance(block, Formula):
        return "> " + _line(block.parts)
    return _line(block.parts)


def _grid(grid: Grid) -> str:
    header, *rows = ("| " + " | ".join(map(_inline, row)) + " |" for row in (grid.header, *grid.rows))
    alignments = "|---" + "|--:" * (len(grid.header) - 1) + "|"
    return "\n".join([header, alignments, *rows])


def markdown_document(title: str, blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, [Heading(title, 1), *blocks])) + "\n"
