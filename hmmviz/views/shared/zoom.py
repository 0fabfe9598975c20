"""The stretch of a sequence that is on show, and the ways to change it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hmmviz.figures.tracks.figure import FEWEST_POSITIONS, time_label
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Control, button
from hmmviz.views.core.settings import Cause, Whole, declare

# In pixels: a column with room for its numbers.
READABLE_COLUMN = 100
FACTOR = 3

_WITH_THE_SEQUENCE = (Cause.OTHER_WORK, Cause.SEQUENCES)
WINDOW = declare(Whole(key="window", lapses_with=_WITH_THE_SEQUENCE))
WINDOW_LENGTH = declare(Whole(key="window.length", lapses_with=_WITH_THE_SEQUENCE))


def within(whole: range, start: int, length: int) -> range:
    """So many times from `start`, or as near to that as the whole allows."""
    length = min(max(length, FEWEST_POSITIONS), len(whole))
    start = min(max(start, whole.start), whole.stop - length)
    return range(start, start + length)


def readable_length(context: Context) -> int:
    return context.screen.panel_width() // READABLE_COLUMN


@dataclass(frozen=True)
class Zoom:
    """`times` of the `whole` are on show. `store` gives the change that shows others.

    `labels`, such as years, stand in for the positions if there are any.
    """

    whole: range
    times: range
    store: Callable[[range], Change]
    labels: Sequence[str] = ()

    def label(self, time: int) -> str:
        return time_label(time, self.labels)

    @property
    def is_whole(self) -> bool:
        return self.times == self.whole

    def to(self, start: int, stop: int) -> Change:
        return self.store(within(self.whole, start, stop - start))

    def about(self, time: int, length: int) -> Change:
        return self.to(time - length // 2, time - length // 2 + length)

    def including(self, time: int) -> Change:
        length = len(self.times)
        start = min(max(self.times.start, time - length + 1), time)
        return self.to(start, start + length)

    def controls(self, cursor: int | None) -> list[Control]:
        """They zoom about the cursor, if that is on show."""
        length = len(self.times)
        centre = cursor if cursor is not None and cursor in self.times else self.times[length // 2]
        return [
            button("Zoom in", lambda: self.about(centre, length // FACTOR), icon="zoom_in", bare=True),
            button("Zoom out", lambda: self.about(centre, length * FACTOR), icon="zoom_out", bare=True),
            button("Whole", lambda: self.store(self.whole)),
        ]


def time_labels(context: Context) -> Sequence[str]:
    return context.work.record.time_labels(context.model) or ()


def zoom_of(context: Context, whole: range) -> Zoom:
    """The one that the pages share. A link with a first position but no length shows the numbers from there on."""

    def store(times: range) -> Change:
        if times == whole:
            return Change({WINDOW: None, WINDOW_LENGTH: None})
        return Change({WINDOW: times.start, WINDOW_LENGTH: len(times)})

    start = context[WINDOW]
    length = context[WINDOW_LENGTH] or (readable_length(context) if start else len(whole))
    return Zoom(whole, within(whole, start, length), store, time_labels(context))
