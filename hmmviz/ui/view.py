"""What a visitor is looking at. It travels in links, so every value is checked when it is read."""

from collections.abc import Collection
from typing import Any, TypeVar

from hmmviz.model.models import Model
from hmmviz.model.table import Entry
from hmmviz.teaching.notation import NOTATIONS, SCALES, Style

Option = TypeVar("Option")
# These outlast a change of model.
PREFERENCES = ("scale", "notation", "presenter", "step.by_column", "step.guess", "pinned")


class View(dict[str, Any]):
    def choice(self, key: str, options: Collection[Option], default: Option | None = None) -> Option:
        """The stored option, or else the default, or else the first."""
        stored = self.get(key)
        return next(
            (option for option in options if option == stored), next(iter(options)) if default is None else default
        )

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.get(key)
        value = value if isinstance(value, int) else low if default is None else default
        return max(low, min(int(value), high))

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self.get(key, default))

    def text(self, key: str, default: str = "") -> str:
        return value if isinstance(value := self.get(key), str) else default

    def place(self, key: str) -> tuple[str, int, int] | None:
        """A name and two whole numbers, such as a table with a row and a column."""
        match self.get(key):
            case [str(name), int(first), int(second)]:
                return name, first, second
        return None

    def entry(self, key: str, model: Model) -> Entry | None:
        return entry_in(model, self.place(key))

    @property
    def style(self) -> Style:
        return Style(NOTATIONS[self.choice("notation", NOTATIONS)], self.choice("scale", SCALES))

    def keep_preferences(self) -> None:
        for key in list(self):
            if key not in PREFERENCES and not key.endswith(".tab") and not key.startswith("set."):
                del self[key]


def entry_in(model: Model, place: tuple[str, int, int] | None) -> Entry | None:
    for name, table in model.tables.items():
        if place and place[0] == name and 0 <= place[1] < len(table.values) and 0 <= place[2] < table.values.shape[1]:
            return Entry(name, place[1], place[2])
    return None
