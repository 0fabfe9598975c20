"""Documents as HTML: for the app's own panels, and as one file that opens offline and prints."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from hmmviz.text.document import Block, Braced, Formula, Grid, Heading, Inline, Link, in_chunks
from hmmviz.text.palette import state_colour

PRINTED_COLUMNS = 8


def document_css() -> str:
    return files("hmmviz.text").joinpath("document.css").read_text(encoding="utf-8")


def inline_html(parts: Sequence[Inline]) -> str:
    return "".join(map(_inline, parts))


def _inline(part: Inline) -> str:
    if isinstance(part, str):
        return escape(part)
    if isinstance(part, Link):
        return f'<a href="{escape(part.address)}">{escape(part.text)}</a>'
    if isinstance(part, Braced):
        kind = "braced wins" if part.emphasised else "braced"
        return f'<span class="{kind}" data-note="{escape(part.note)}"><span>{inline_html(part.parts)}</span></span>'
    colour = "" if part.state is None else f' style="--state:{state_colour(part.state)}"'
    sub = f"<sub>{escape(part.sub)}</sub>" if part.sub else ""
    return f'<span class="{part.style}{" state" if colour else ""}"{colour}>{escape(part.text)}</span>{sub}'


def blocks_html(blocks: Iterable[Block]) -> str:
    return "".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f'<h{block.level} class="{"new-page" * block.new_page}">{escape(block.text)}</h{block.level}>'
    if isinstance(block, Formula):
        return f'<div class="formula">{inline_html(block.parts)}</div>'
    if isinstance(block, Grid):
        return _grid(block)
    return (
        f'<p class="{block.tone}"{" role=alert" * (block.tone in ("error", "warning"))}>{inline_html(block.parts)}</p>'
    )


def _grid(grid: Grid) -> str:
    def cell(i: int, j: int, part: Inline) -> str:
        content, tag = _inline(part), "td" if j else "th"
        if grid.actions and (action := grid.actions[i][j]) is not None:
            content = f'<button type="button" data-action="{escape(json.dumps(action))}">{content}</button>'
        return f"<{tag}{' class=marked' * ((i, j) in grid.marked)}>{content}</{tag}>"

    header = "".join(f"<th>{_inline(part)}</th>" for part in grid.header)
    rows = ("".join(cell(i, j, part) for j, part in enumerate(row)) for i, row in enumerate(grid.rows))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="table"><table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table></div>'


def html_document(title: str, blocks: Iterable[Block]) -> str:
    parts = [part for b in blocks for part in (in_chunks(b, PRINTED_COLUMNS) if isinstance(b, Grid) else [b])]
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{document_css()}</style></head>"
        f'<body class="hmm-text hmm-paper"><h1>{escape(title)}</h1>{blocks_html(parts)}</body></html>\n'
    )
