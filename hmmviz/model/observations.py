"""Sequences of names as people type them, turned into positions and back.

A missing observation is the position just past the last name.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from hmmviz.model.errors import InputError, all_quoted, quoted
from hmmviz.model.models import MISSING

Observations = str | Iterable[Any]
CODE = np.int32

_SEPARATORS = r"\s,;"
_LINKS = re.compile(r"->|[-–→>|]")
_WRAPPING = "[]()'\"“”‘’."
_NUCLEOTIDES = frozenset("acgtu")


def encode(names: tuple[str, ...], observations: Observations, kind: str = "symbol") -> np.ndarray:
    """The position in `names` of each observation, given as text, a list or an integer array."""
    reader = _reader(names, kind)
    if isinstance(observations, str):
        return reader.text(observations)
    if isinstance(observations, np.ndarray):
        if observations.ndim == 2 and observations.shape[1] == 1:
            observations = observations[:, 0]
        if observations.ndim != 1:
            raise InputError(f"Expected one sequence of {kind}s, not an array of shape {observations.shape}.")
        return reader.integers(observations) if observations.dtype.kind in "iu" else reader.items(observations.tolist())
    if not isinstance(observations, Iterable):
        raise InputError(f"Expected a list of {kind}s or text, not {quoted(observations)}.")
    return reader.items(list(observations))


def decode(names: Sequence[str], codes: np.ndarray) -> list[str]:
    return np.array([*names, MISSING], dtype=object)[codes].tolist()


def as_text(names: Sequence[str], codes: np.ndarray, run_from: int = 21) -> str:
    """Text that `encode` reads back as exactly these codes. Many single letters are run together."""
    if len(codes) >= run_from and all(len(name) == 1 and name.isalnum() for name in names):
        return "".join(decode(names, codes))
    marks = (mark for mark in (" ", ", ", "; ") if not any(mark[0] in name for name in names))
    return next(marks, "\t").join(decode(names, codes))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


@lru_cache(maxsize=64)
def _reader(names: tuple[str, ...], kind: str) -> "_Reader":
    return _Reader(names, kind)


class _Reader:
    def __init__(self, names: tuple[str, ...], kind: str) -> None:
        self.names, self.kind = names, kind
        self.exact = {name: code for code, name in enumerate((*names, MISSING))}
        self.folded = [_folded(name) for name in names]
        self.numbered = all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", name) for name in names)
        self.first = int(names[0]) if self.numbered else 0
        self.consecutive = not self.numbered or all(int(name) == self.first + n for n, name in enumerate(names))
        self.letters = all(len(name) == 1 for name in names)
        self.is_dna = len(names) >= 4 and _NUCLEOTIDES.issuperset(self.folded)
        phrases = sorted((name for name in names if re.search(f"[{_SEPARATORS}]", name)), key=len, reverse=True)
        whole_phrases = (f"{re.escape(phrase)}(?![^{_SEPARATORS}])" for phrase in phrases)
        self.token = re.compile("|".join([*whole_phrases, f"[^{_SEPARATORS}]+"]), re.IGNORECASE)

    def integers(self, numbers: np.ndarray) -> np.ndarray:
        if self.consecutive and len(numbers):
            # Read as unsigned, a number below the first is above the last.
            codes = (
                np.subtract(numbers, self.first, dtype=np.int64) if self.first else numbers.astype(np.int64, copy=False)
            )
            if np.maximum.reduce(codes.view(np.uint64)) < len(self.names):
                return codes.astype(CODE)
        return self.items(numbers.tolist())

    def items(self, items: list[Any]) -> np.ndarray:
        try:
            distinct = dict.fromkeys(items)
        except TypeError:
            raise InputError(f"Expected one sequence of {self.kind}s, not a list of lists.") from None
        for item in distinct:
            distinct[item] = self._item(item)
            if distinct[item] is None:
                raise self._unknown(item, items.index(item) + 1)
        return np.fromiter(map(distinct.__getitem__, items), CODE, len(items))

    def _item(self, item: object) -> int | None:
        if item is None or item != item:
            return len(self.names)
        if isinstance(item, float) and item.is_integer():
            item = int(item)
        if isinstance(item, int | np.integer) and not self.numbered:
            return int(item) if 0 <= item < len(self.names) else None
        return self._name(str(item).strip())

    def text(self, text: str) -> np.ndarray:
        tokens = self.token.findall(text)
        meanings: dict[str, list[int]] = {}
        for token in dict.fromkeys(tokens):
            codes, unknown = self._word(token)
            if unknown is not None:
                before = sum(len(meanings[earlier]) for earlier in tokens[: tokens.index(token)])
                raise self._unknown(unknown, before + len(codes) + 1)
            meanings[token] = codes
        return np.fromiter(chain.from_iterable(map(meanings.__getitem__, tokens)), CODE)

    def _word(self, word: str) -> tuple[list[int], str | None]:
        """The codes of a word's parts, up to the first part that means nothing, and that part."""
        for candidate in (word, word.strip(_WRAPPING)):
            if len(candidate) < 200 and (code := self._name(candidate)) is not None:
                return [code], None
        codes: list[int] = []
        for part in self._linked_parts(word.strip(_WRAPPING)):
            if (code := self._name(part)) is not None:
                codes.append(code)
                continue
            letters = {letter: self._name(letter) for letter in set(part)}
            known = sum(code is not None for code in letters.values())
            is_run = known > 0 if self.letters else part.isupper() and known == len(letters)
            if not is_run:
                return codes, part
            for letter in part:
                if (code := letters[letter]) is None:
                    return codes, letter
                codes.append(code)
        return codes, None

    def _linked_parts(self, word: str) -> list[str]:
        """`B-I-S` in parts. The hyphen of `Ice-cream` and the sign of `-1` link nothing."""
        if re.fullmatch(r"-\d+", word):
            return [word]
        whole = sorted((re.escape(name) for name in self.names if _LINKS.search(name)), key=len, reverse=True)
        return re.findall("|".join([*whole, r"[^-–→>|]+"]), word, re.IGNORECASE)

    def _name(self, word: str) -> int | None:
        if word in self.exact:
            return self.exact[word]
        matches = self._matches(word)
        if not matches and self.is_dna and word in ("N", "n"):
            return len(self.names)
        return matches[0] if len(matches) == 1 else None

    def _matches(self, word: str) -> list[int]:
        folded = _folded(word)
        same = [code for code, name in enumerate(self.folded) if name == folded]
        # 1 is not short for 10, nor S1 for S10.
        if same or not word or word[-1].isdigit():
            return same
        return [code for code, name in enumerate(self.folded) if name.startswith(folded)]

    def _unknown(self, item: object, position: int) -> InputError:
        word, place = str(item), f"{quoted(item)} at position {position:,}"
        if isinstance(item, int | np.integer) and not self.numbered:
            return InputError(f"{place} is no {self.kind}'s number: they run from 0 to {len(self.names) - 1}.")
        if matches := self._matches(word):
            return InputError(f"{place} could be {' or '.join(quoted(self.names[code]) for code in matches[:4])}.")
        nearest = difflib.get_close_matches(_folded(word[:100]), self.folded, n=1, cutoff=0.4)
        if nearest:
            advice = f"Did you mean {quoted(self.names[self.folded.index(nearest[0])], 60)}?"
        else:
            advice = f"The {self.kind}s are {all_quoted(self.names)}."
        return InputError(f"Unknown {self.kind} {place}. {advice}")
