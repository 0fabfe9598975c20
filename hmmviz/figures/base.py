"""What every figure shares. Figures are plain dicts: plotly's validation would cost more than drawing them."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

INK = "#1f2937"
MUTED = "#66707f"
FAINT = "#dde1e7"
PAPER = "#ffffff"
BARS = "#a7b6cc"
LIT = "#e0a800"
# For tints, which suit both themes.
GREY = "#7d8ba1"
DARK_COLOURS = {INK: "#eceff4", MUTED: "#9aa4b2", FAINT: "#2c323d", PAPER: "#0e1117", BARS: "#55688a"}

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'
TEXT_SIZE = 13
SMALL_TEXT = 12
TINY_TEXT = 11

MARGIN = {"l": 58, "r": 12, "t": 8, "b": 42, "autoexpand": False}
SIDE_MARGINS = 60
MOST_LEGEND_ENTRIES = 14

# Widths, in units of the font's size.
_LETTER = 0.52
_WIDE_LETTER_EXTRA = 0.5
_ELLIPSIS = 0.6
_NUMBER = re.compile(r"[-−]?\d(?:[.,/]?\d|e[-+]?\d|×10|[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])*")

Trace = dict[str, Any]


class Size(NamedTuple):
    width: int = 720
    height: int = 340


DEFAULT_SIZE = Size()


class Figure(dict[str, Any]):
    """A figure in plotly's dict form, which `plotly.io` and `plotly.graph_objects.Figure` take as it is."""

    def to_plotly(self) -> Any:
        from plotly import graph_objects

        return graph_objects.Figure(dict(self)).update_layout(template="none", paper_bgcolor=PAPER)

    def show(self) -> None:
        self.to_plotly().show()

    def _ipython_display_(self) -> None:
        self.show()


def literal(text: str) -> str:
    """Somebody's text, safe from plotly's markup and from MathJax."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def text_width(text: str, size: float) -> float:
    wide = (
        0 if text.isascii() else text.count("…") + sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
    )
    return size * (_LETTER * len(text) + _WIDE_LETTER_EXTRA * wide)


def fitted(text: str, width: float, size: float) -> str:
    """Literal, and cut short if it is too wide."""
    if len(text) <= 1 or text_width(text, size) <= width:
        return literal(text)
    kept = len(text) - 1
    while kept > 1 and text_width(text[:kept], size) > width - size * _ELLIPSIS:
        kept -= 1
    return literal(beginning(text, kept).rstrip() + "…")


def beginning(text: str, characters: int) -> str:
    """At most so many characters. A number is kept whole or left out, since a part of it is another number."""
    for number in _NUMBER.finditer(text):
        if number.start() < characters < number.end():
            return text[: number.start()]
    return text[:characters]


def tinted(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"


def text_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    return "#111" if luma > 145 else "#fff"


def clamped(value: float, least: float, most: float) -> float:
    return float(min(max(value, least), most))


def round_numbers() -> Iterator[int]:
    """1, 2, 5, 10, 20, 50, …"""
    return (digit * 10**power for power in count() for digit in (1, 2, 5))


def numbers(values: Any) -> list[Any]:
    """As JSON has them: what is not finite is a gap."""
    array = np.asarray(values, dtype=float)
    is_finite = np.isfinite(array)
    if is_finite.all():
        return array.tolist()
    return np.where(is_finite, array, np.array(None)).tolist()


def figure(traces: Iterable[Trace], size: Size, **layout: Any) -> Figure:
    common = {
        "width": size.width,
        "height": size.height,
        "font": {"family": FONT, "size": TEXT_SIZE, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": INK, "family": FONT}},
        "hovermode": "closest",
        "dragmode": False,
        "showlegend": False,
    }
    return Figure(data=list(traces), layout={**common, **layout})


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": literal(title), "standoff": 6, "font": {"size": TEXT_SIZE}},
        "fixedrange": True,
        "gridcolor": FAINT,
        "zeroline": False,
        "tickfont": {"size": SMALL_TEXT, "color": MUTED},
        **settings,
    }


def plot(traces: Sequence[Trace], size: Size, x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Figure:
    """A figure with axes, and a legend above them if several traces have names."""
    line_height = 19
    title_width = 14
    legend_lines = _legend_lines(traces, size)
    margin = {**MARGIN, "t": MARGIN["t"] + line_height * legend_lines}
    if not y["title"]["text"]:
        margin["l"] -= title_width
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom", "font": {"size": SMALL_TEXT}}
    settings = {"margin": margin, "legend": legend, "showlegend": legend_lines > 0, **layout}
    shown = [trace if "name" in trace else {**trace, "showlegend": False} for trace in traces]
    return figure(shown, size, xaxis={"showgrid": False, **x}, yaxis=y, **settings)


def _legend_lines(traces: Sequence[Trace], size: Size) -> int:
    names = [trace["name"] for trace in traces if "name" in trace and trace.get("showlegend", True)]
    if not 1 < len(names) <= MOST_LEGEND_ENTRIES:
        return 0
    swatch_width = 52
    width = sum(text_width(name, SMALL_TEXT) + swatch_width for name in names)
    return math.ceil(width / (size.width - SIDE_MARGINS))
