"""One visitor's work, with its history. All pages share it."""

import uuid
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from hmmviz.figures.layout import Layout, layout_of
from hmmviz.model.batch import Batch, one_sequence
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.table import Entry
from hmmviz.model.work import Record, Work
from hmmviz.text.document import Paragraph, Tone, paragraph
from hmmviz.ui.view import View

Value = TypeVar("Value")
UNDO_STEPS = 500


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`typed` is the text typed in each cell, oldest first. `layout` stays put while only numbers change."""

    work: Work
    layout: Layout
    typed: Mapping[Entry, str] = field(default_factory=dict)
    # For a row in which a 1 was typed, the columns that were in use until then.
    emptied: Mapping[tuple[str, int], list[int]] = field(default_factory=dict)
    view: View | None = None


class Workspace:
    def __init__(self, work: Work, view: Mapping[str, Any] | None = None) -> None:
        self.identity = uuid.uuid4().hex
        self.now = Snapshot(work, layout_of(work.model))
        self.past: list[Snapshot] = []
        self.future: list[Snapshot] = []
        self.view = View(view or {})
        # For each cell whose entry was refused: its text, and why.
        self.refused: dict[Entry, tuple[str, str]] = {}
        self.notice: Paragraph | None = None
        self.page, self.next_page = "explore", ""
        # Whatever else a page or a component keeps between runs; none of it is saved.
        self.scratch: dict[str, Any] = {}
        self._remembered: dict[str, tuple[Hashable, Any]] = {}

    @property
    def work(self) -> Work:
        return self.now.work

    @property
    def model(self) -> Model:
        return self.work.model

    @property
    def hmm(self) -> HMM:
        return as_hmm(self.model)

    def batch(self) -> Batch:
        """The observations, or a InputError that says what is wrong with them."""
        codes = self.work.record.codes(self.model)
        return self.remember(
            "batch", (self.work.record, self.hmm.symbols, self.hmm.has_end), lambda: self._batch(codes)
        )

    def _batch(self, codes: np.ndarray) -> Batch:
        if not len(codes):
            raise InputError("Type some observations above, or press Sample.")
        return one_sequence(self.hmm, Batch.of(codes))

    def remember(self, name: str, inputs: Hashable, compute: Callable[[], Value]) -> Value:
        """The last result under this name, computed again only when its inputs differ."""
        if name not in self._remembered or self._remembered[name][0] != inputs:
            self._remembered.pop(name, None)
            self._remembered[name] = inputs, compute()
        return self._remembered[name][1]

    def commit(self, snapshot: Snapshot, merge: bool = False) -> None:
        """With `merge`, the change joins the last one as one step of undo."""
        if snapshot.work != self.work:
            snapshot.work.within_limits()
            if not merge:
                self.past = [*self.past[-UNDO_STEPS + 1 :], self.now]
            self.future.clear()
        self.now, self.notice = snapshot, None

    def change(self, work: Work, tidy: bool = False) -> None:
        """Any change but typing in a grid."""
        tidy |= len(work.model.states) != len(self.model.states)
        typed = self.now.typed if work.model == self.model else {}
        self.commit(Snapshot(work, layout_of(work.model) if tidy else self.now.layout, typed))
        self.refused.clear()

    def set_model(self, model: Model, tidy: bool = False) -> None:
        self.change(replace(self.work, model=model), tidy)

    def set_record(self, record: Record) -> None:
        self.change(self.work.with_record(record))

    def open(self, work: Work) -> None:
        """Other work, with a fresh view. Undo brings back the old view too, and the answers typed in it."""
        before = self.now
        self.change(work, tidy=True)
        if self.past and self.past[-1] is before:
            self.past[-1] = replace(before, view=View(self.view))
        self.view.keep_preferences()

    def undo(self) -> None:
        self._travel(self.past, self.future, "undo")

    def redo(self) -> None:
        self._travel(self.future, self.past, "redo")

    def _travel(self, source: list[Snapshot], target: list[Snapshot], verb: str) -> None:
        self.refused.clear()
        self.notice = None if source else paragraph(f"There is nothing to {verb}.", tone="muted")
        if source:
            restored = source.pop()
            target.append(self.now if restored.view is None else replace(self.now, view=self.view))
            self.now, self.view = replace(restored, view=None), self.view if restored.view is None else restored.view

    def say(self, text: str, tone: Tone = "info") -> None:
        self.notice = paragraph(text, tone=tone)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Bad input becomes a message, and the work stays as it was."""
        try:
            yield
        except InputError as error:
            self.say(str(error), "error")
