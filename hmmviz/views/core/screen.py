"""The room that a page's panels have."""

from dataclasses import dataclass

COLUMNS = 12
GAP = 10
PANEL_PADDING = 22
# What a panel takes of the height beside its figure: its title, its border and the gap below.
PANEL_FRAME = 51
TOOLBAR_HEIGHT = 125
NARROW = 640
TALLEST = 1200
TALLEST_WHEN_NARROW = 800
NARROWEST_FIGURE = 200


@dataclass(frozen=True)
class Screen:
    """The board's width and the window's height in pixels. Figures are laid out smaller by `zoom`, then enlarged."""

    width: int = 990
    height: int = 768
    zoom: float = 1.0

    @property
    def is_narrow(self) -> bool:
        """Whether the panels stand one below the other."""
        return self.width < NARROW * self.zoom

    def panel_width(self, span: int = COLUMNS) -> int:
        share = 1 if self.is_narrow else span / COLUMNS
        inside = (self.width + GAP) * share - GAP - PANEL_PADDING
        return max(NARROWEST_FIGURE, int(inside / self.zoom))

    def share(self, fraction: float, least: int = 150) -> int:
        """Of the height that the window has below the toolbar."""
        height = min(self.height, TALLEST if self.width >= NARROW else TALLEST_WHEN_NARROW)
        return max(least, int((height / self.zoom - TOOLBAR_HEIGHT) * fraction))
