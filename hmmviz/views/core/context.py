"""Everything that a view is a function of."""

from dataclasses import dataclass, field
from typing import TypeVar

from hmmviz.figures.layout import Layout, layout_of
from hmmviz.model.batch import Batch, one_sequence
from hmmviz.model.entering import Emptied
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.work import Record, Work
from hmmviz.views.core.memory import Memory
from hmmviz.views.core.screen import Screen
from hmmviz.views.core.settings import Setting, Stored

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Context:
    """`address` is where the visitor reaches the app, ending in a slash. `context[setting]` is a setting's value."""

    work: Work
    settings: Stored = field(default_factory=dict)
    screen: Screen = field(default_factory=Screen)
    kept_layout: Layout | None = None
    emptied: Emptied = field(default_factory=dict)
    address: str = "http://localhost:8501/"
    memory: Memory = field(default_factory=Memory)

    def __getitem__(self, setting: Setting[Value]) -> Value:
        return setting.read(self.settings.get(setting.key))

    @property
    def model(self) -> Model:
        return self.work.model

    @property
    def hmm(self) -> HMM:
        return as_hmm(self.model)

    @property
    def is_hidden(self) -> bool:
        """False for a plain chain, whose states are seen."""
        return self.hmm is self.model

    @property
    def layout(self) -> Layout:
        return self.kept_layout or layout_of(self.model)

    @property
    def length(self) -> int:
        """Of the observations; 0 if they cannot be read."""
        codes = self.work.record.readable_codes(self.model)
        return 0 if codes is None else len(codes)

    def batch(self) -> Batch:
        """The observations, or an InputError that says what is wrong with them."""
        return self.memory.result(_batch, self.work.record, _Reading(self.model, self.model.reading))


@dataclass(frozen=True)
class _Reading:
    """A model, taken as equal to any other that reads text the same way."""

    model: Model = field(compare=False)
    reading: object


def _batch(record: Record, reading: _Reading) -> Batch:
    codes = record.codes(reading.model)
    if not len(codes):
        raise InputError("Type some observations above, or press Sample.")
    return one_sequence(as_hmm(reading.model), Batch.of(codes))
