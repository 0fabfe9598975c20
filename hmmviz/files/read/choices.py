"""Where a file can be read in more than one way."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hmmviz.model.errors import InputError


@dataclass(frozen=True)
class Question:
    """`options` maps each answer to its wording, and `chosen` is the answer that the reading used."""

    key: str
    label: str
    options: Mapping[str, str]
    chosen: str


@dataclass
class Choices:
    """The user's answers, and what a reader asked and noted on its way.

    The app shows a reading before it applies it, so there a reader may go on with its best guess. The library is
    `strict`: it has nobody to ask, so a doubt is an error.
    """

    answers: Mapping[str, str] = field(default_factory=dict)
    strict: bool = False
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def ask(self, key: str, label: str, options: Mapping[str, str], best: str = "", doubt: str = "") -> str:
        """The user's answer, or else `best`, or else the first option. `doubt` says why `best` is only a guess."""
        chosen = self.answers.get(key, "")
        if chosen not in options:
            chosen = best or next(iter(options))
            self.doubt(doubt)
        if len(options) > 1 and all(question.key != key for question in self.questions):
            self.questions.append(Question(key, label, options, chosen))
        return chosen

    def doubt(self, sentence: str) -> None:
        if sentence and self.strict:
            raise InputError(sentence)

    def note(self, *sentences: str) -> None:
        self.notes += [sentence for sentence in sentences if sentence not in self.notes]
