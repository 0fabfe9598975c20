"""Long names, shortened so that no two look alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from string import digits

from hmmviz.text.numbers import superscript

ELLIPSIS = "…"
FEWEST_CHARACTERS = 2
# Of a name that stands among many others, in a path or a table.
NAME_LETTERS = 18


def told_apart(names: Sequence[str], characters: int) -> list[str]:
    """Each in about so many characters. Names that begin alike show where they differ instead."""
    short = _by_difference(names, characters)
    times = Counter(short.values())
    labels = [short[name] for name in names]
    return [label + superscript(place) if times[label] > 1 else label for place, label in enumerate(labels, 1)]


def _by_difference(names: Sequence[str], characters: int) -> dict[str, str]:
    alike = defaultdict(list)
    for name in names:
        alike[_cut(name, characters)].append(name)
    short: dict[str, str] = {}
    for label, group in alike.items():
        start = _first_difference(group)
        if len(group) == 1 or not start:
            short |= dict.fromkeys(group, label)
            continue
        lead = group[0][: max(1, characters // 3)]
        room = max(FEWEST_CHARACTERS, characters - len(lead) - 1)
        rests = _without_shared_words([name[start:] for name in group], room)
        labels = _by_difference(rests, room)
        for name, rest in zip(group, rests):
            short[name] = name if len(name) <= characters else lead + ELLIPSIS + labels[rest]
    return short


def _without_shared_words(names: list[str], characters: int) -> list[str]:
    """If they are too long, without the last words that all of them have."""
    is_too_long = max(map(len, names)) > characters
    while is_too_long:
        heads, _, lasts = zip(*(name.rpartition(" ") for name in names))
        if len(set(lasts)) > 1 or not all(heads):
            break
        names = list(heads)
    return names


def _cut(name: str, characters: int) -> str:
    """A part of a number would be another number, so none is left at the end."""
    if len(name) <= characters or name.isdecimal():
        return name
    kept = name[: characters - 1]
    if name[len(kept)].isdecimal():
        kept = kept.rstrip(digits)
    return kept.rstrip() + ELLIPSIS


def _first_difference(names: Sequence[str]) -> int:
    """Or the start of the number that it is in."""
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names))
    return len("".join(letters[0] for letters in shared).rstrip(digits))
