"""What the tracks of one figure share: the time axis, its bins, and a canvas that takes pictures."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from PIL import Image

from hmmviz.algorithms.binning import bin_edges
from hmmviz.figures.canvas import Canvas
from hmmviz.model.lazy import lazy

# In pixels. A bin is wider than one, so that a short run can be seen.
BIN_WIDTH = 2
LEAST_FOR_A_GAP = 9
# Of a picture's palette, the entry that is not drawn.
CLEAR = 0

Paint = tuple[str, float]


class Band(NamedTuple):
    """The part of the figure's height that a track has."""

    top: int
    height: int

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


@dataclass(frozen=True, eq=False)
class Frame:
    """`times` are drawn over `width` pixels from `left`. Once `is_zoomed`, a track may leave out rows to gain room."""

    canvas: Canvas
    times: range
    left: int
    width: int
    is_zoomed: bool
    pictures: list[dict[str, Any]] = field(default_factory=list)

    @property
    def pitch(self) -> float:
        """The width of one position."""
        return self.width / len(self.times)

    @property
    def is_binned(self) -> bool:
        return self.pitch < 1

    @lazy
    def edges(self) -> np.ndarray:
        return bin_edges(self.times, self.width // BIN_WIDTH if self.is_binned else self.width)

    @lazy
    def offsets(self) -> np.ndarray:
        """The edges as places in the observations. Time 0 has none, so its bin repeats the first."""
        return np.maximum(self.edges - 1, 0)

    def x_of(self, time: Any) -> Any:
        """The middle of a position."""
        return self.left + (time - self.times.start + 0.5) * self.pitch

    def paint(self, codes: np.ndarray, palette: Sequence[Paint], top: int, gap: float = 0, name: str = "") -> None:
        """`codes[y, bin]` are places in the palette, counted from 1. `gap` is left between columns."""
        bins = codes.shape[1]
        places = (np.arange(self.width) + 0.5) * bins / self.width
        pixels = codes.astype(np.uint8)[:, places.astype(int)]
        into_column = places % 1 * self.width / bins
        # One of the two sides takes the odd pixel, so that no gap is lost to rounding.
        pixels[:, (into_column + gap / 2) % (self.width / bins) < gap] = CLEAR
        placing = {"x": self.left, "y": top, "sizex": self.width, "sizey": len(pixels), "sizing": "stretch"}
        placing |= {"xref": "x", "yref": "y", "layer": "below"}
        self.pictures.append({"source": _png(pixels, palette), "name": name, **placing})


def _png(pixels: np.ndarray, palette: Sequence[Paint]) -> str:
    """A picture costs the browser far less than a heatmap does, and its size is bounded by the screen's."""
    entries = (bytes.fromhex(colour[1:]) + bytes([round(255 * opacity)]) for colour, opacity in palette)
    picture = Image.fromarray(np.ascontiguousarray(pixels))
    picture.putpalette(bytes(4) + b"".join(entries), "RGBA")
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=4)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


class Track(Protocol):
    """Its height is `fixed_height` pixels, and `rows` of the rows that share the rest."""

    @property
    def key(self) -> str: ...

    @property
    def fixed_height(self) -> int: ...

    @property
    def rows(self) -> int: ...

    @property
    def labels(self) -> Sequence[str]:
        """What it writes to the left of the axis."""

    def draw(self, frame: Frame, band: Band) -> dict[str, Any]:
        """Returns what the browser needs to say what is under the pointer: see `pointer_guide`."""


def pointer_guide(
    band: Band,
    title: str,
    readings: Sequence[Sequence[str]],
    rows: Sequence[int] = (),
    names: Sequence[str] = (),
) -> dict[str, Any]:
    """`rows` share the band equally, and a click reports them. `readings[row][column]` may be left out."""
    return {"top": band.top, "bottom": band.bottom, "title": title, "readings": readings, "rows": rows, "names": names}
