"""Documents as Markdown, with formulas as plain text so that any viewer shows them."""

import re
from collections.abc import Iterable, Sequence

from hmmviz.text.document import Block, Braced, Formula, Grid, Heading, Inline, Link, in_chunks

_PUNCTUATION = re.compile(r"([\\`*_\[\]<>|$~&#!{}^])")
# Viewers turn these into links or emoji even when their punctuation is escaped; a word joiner stops that.
_AUTOMATIC = re.compile(r"(?<=www)(?=\.)|(?<=[:@])(?=[^\s])", re.IGNORECASE)


def _escaped(text: str) -> str:
    return _AUTOMATIC.sub("\u2060", _PUNCTUATION.sub(r"\\\1", " ".join(text.splitlines())))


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
        text = f"**{text.rstrip()}**" + " " * text.endswith(" ")
    return text + (f"<sub>{_escaped(part.sub)}</sub>" if part.sub else "")


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escaped(block.text)}"
    if isinstance(block, Grid):
        return "\n\n".join(map(_grid, in_chunks(block, 12)))
    return ("> " if isinstance(block, Formula) else "") + _line(block.parts)


def _grid(grid: Grid) -> str:
    header, *rows = ("| " + " | ".join(map(_inline, row)) + " |" for row in (grid.header, *grid.rows))
    return "\n".join([header, "|---" + "|--:" * (len(grid.header) - 1) + "|", *rows])


def markdown_document(title: str, blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, [Heading(title, 1), *blocks])) + "\n"
