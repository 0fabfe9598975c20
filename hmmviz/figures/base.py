"""What every figure shares. Figures are plain dicts: plotly's validation would cost more than drawing them."""

import html
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

INK, MUTED, FAINT, PAPER, BARS, LIT = "#1f2937", "#66707f", "#dde1e7", "#ffffff", "#a7b6cc", "#e0a800"
DARK_COLOURS = {INK: "#eceff4", MUTED: "#9aa4b2", FAINT: "#2c323d", PAPER: "#0e1117", BARS: "#55688a"}
FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'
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
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(character) == "W" for character in text)
    return size * (0.52 * len(text) + 0.5 * wide)


def fitted(text: str, width: float, size: float) -> str:
    """Literal, and cut short if it is too wide."""
    kept = len(text)
    while kept > 1 and text_width(text[:kept], size) > width - (kept < len(text)) * size * 0.6:
        kept -= 1
    return literal(text if kept == len(text) else text[:kept].rstrip() + "…")


def tinted(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"


def text_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#111" if 0.299 * red + 0.587 * green + 0.114 * blue > 145 else "#fff"


def numbers(values: Any) -> list[Any]:
    """As JSON has them: what is not finite is a gap."""
    array = np.asarray(values, dtype=float)
    return array.tolist() if np.isfinite(array).all() else np.where(np.isfinite(array), array, np.array(None)).tolist()


def figure(traces: Iterable[Trace], size: Size, **layout: Any) -> Figure:
    common = {
        "width": size.width,
        "height": size.height,
        "font": {"family": FONT, "size": 13, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": INK, "family": FONT}},
        "hovermode": "closest",
        "dragmode": False,
        "showlegend": False,
    }
    return Figure(data=list(traces), layout={**common, **layout})


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    common = {"fixedrange": True, "gridcolor": FAINT, "zeroline": False, "tickfont": {"size": 12, "color": MUTED}}
    return {"title": {"text": literal(title), "standoff": 6, "font": {"size": 13}}, **common, **settings}


def plot(traces: Sequence[Trace], size: Size, x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Figure:
    """A figure with axes, and a legend above them if several traces have names."""
    names = [trace["name"] for trace in traces if "name" in trace and trace.get("showlegend", True)]
    rows = -(-sum(text_width(name, 12) + 52 for name in names) // (size.width - 60)) if 1 < len(names) <= 14 else 0
    margin = {"l": 58 if y["title"]["text"] else 44, "r": 12, "t": 8 + 19 * rows, "b": 42, "autoexpand": False}
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom", "font": {"size": 12}}
    shown = [trace if "name" in trace else {**trace, "showlegend": False} for trace in traces]
    settings = {"margin": margin, "legend": legend, "showlegend": bool(rows), **layout}
    return figure(shown, size, xaxis={"showgrid": False, **x}, yaxis=y, **settings)
