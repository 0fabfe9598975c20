"""One visitor's work and settings, with their history. All pages share it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from hmmviz.figures.layout import layout_of
from hmmviz.model.entering import Draft
from hmmviz.model.errors import InputError
from hmmviz.model.models import Model
from hmmviz.model.renaming import Renaming
from hmmviz.model.table import Entry
from hmmviz.model.work import Work
from hmmviz.text.document import Paragraph, Tone, paragraph
from hmmviz.ui.session.history import History, Snapshot, Step
from hmmviz.views.core.actions import Change
from hmmviz.views.core.settings import Cause, Stored, causes_between, renamed, updated, with_preferences
from hmmviz.views.practice.answers import with_answers_renamed


@dataclass(frozen=True)
class Refusal:
    text: str
    reason: str


class Workspace:
    def __init__(self, work: Work, settings: Stored | None = None) -> None:
        self.now = Snapshot(work.within_limits(), layout_of(work.model), Draft(work.model))
        self.settings: dict[str, Any] = dict(settings or {})
        self.history = History()
        # What was entered and refused, by its cell or by its control's key. It stays on show beside its reason.
        self.refused: dict[Entry | str, Refusal] = {}
        self.notice: Paragraph | None = None
        # An event may have left the browser before it heard of a new name.
        self.last_renaming: Renaming | None = None
        self._last_refused: Entry | str | None = None

    @property
    def work(self) -> Work:
        return self.now.work

    @property
    def model(self) -> Model:
        return self.work.model

    def apply(self, change: Change, joins_last: bool = False) -> None:
        if change.opened:
            self.open(change.opened)
        elif change.work or change.model or change.tidies:
            work = change.work or self.work.with_model(change.model or self.model)
            self.edit(work, tidies=change.tidies, joins_last=joins_last)
        self.settings = updated(self.settings, change.settings)
        if change.notice:
            self.notice = change.notice

    def edit(
        self, work: Work, tidies: bool = False, renaming: Renaming | None = None, joins_last: bool = False
    ) -> None:
        """Any change to the present work but typing in a grid. Settings and answers follow their names."""
        renaming = renaming or Renaming.between(self.model, work.model)
        if renaming.changes_nothing:
            self.commit(self._snapshot_of(work, tidies), joins_last=joins_last)
        else:
            self.commit(self._snapshot_of(with_answers_renamed(work, renaming), tidies), keeps_settings=True)
            self.settings = renamed(self.settings, renaming)
            self.last_renaming = renaming
        self.refused.clear()

    def open(self, work: Work, settings: Mapping[str, Any] | None = None) -> None:
        """Other work, with fresh settings. Undo brings back the old ones too."""
        self.commit(self._snapshot_of(work, tidies=True), keeps_settings=True)
        self.settings = updated(self.settings, {}, [Cause.OTHER_WORK]) | dict(settings or {})
        self.refused.clear()

    def _snapshot_of(self, work: Work, tidies: bool) -> Snapshot:
        work.within_limits()
        fits = len(work.model.states) == len(self.model.states) and not tidies
        return Snapshot(work, self.now.layout if fits else layout_of(work.model), self.now.draft.with_model(work.model))

    def commit(self, snapshot: Snapshot, keeps_settings: bool = False, joins_last: bool = False) -> None:
        """With `joins_last`, the change and the one before it are one step of undo."""
        if snapshot.work != self.work and not joins_last:
            self.history.record(self.now, snapshot, self.settings if keeps_settings else None)
        self._go_to(snapshot)

    def _go_to(self, snapshot: Snapshot) -> None:
        self.settings = updated(self.settings, {}, causes_between(self.work, snapshot.work))
        self.now = snapshot
        self.notice = None
        self._last_refused = None

    def undo(self) -> None:
        """An entry that was just refused changed nothing, so undoing it only takes it away."""
        if self._last_refused in self.refused:
            del self.refused[self._last_refused]
        else:
            self._travel(self.history.past, self.history.future, "undo")

    def redo(self) -> None:
        self._travel(self.history.future, self.history.past, "redo")

    def _travel(self, source: list[Step], target: list[Step], verb: str) -> None:
        self.refused.clear()
        if not source:
            self.say(f"There is nothing to {verb}.", "muted")
            return
        step = source.pop()
        present = None if step.settings is None else self.settings
        target.append(replace(step, snapshot=self.now, settings=present, size=self.now.size_beyond(step.snapshot)))
        self._go_to(step.snapshot)
        if step.settings is not None:
            self.settings = with_preferences(step.settings, self.settings)

    def refuse(self, where: Entry | str, text: str, error: InputError) -> None:
        self.refused[where] = Refusal(text, str(error).rstrip(".") + ".")
        self._last_refused = where

    def key_since_renaming(self, key: str) -> str:
        """A control's key ends with the name that it acts on."""
        changes = (self.last_renaming.states, self.last_renaming.symbols) if self.last_renaming else ()
        for change in changes:
            for old in set(change.before) - set(change.after):
                if key.endswith(f" {old}"):
                    return key.removesuffix(old) + change.name(old)
        return key

    def forget_error(self) -> None:
        if self.notice and self.notice.tone == "error":
            self.notice = None

    def say(self, text: str, tone: Tone = "info") -> None:
        self.notice = paragraph(text, tone=tone)
