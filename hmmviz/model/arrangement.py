"""The groups and places of a model's states. They change no probability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmmviz.model.errors import ModelError, quoted
from hmmviz.model.limits import MAX_MAGNITUDE
from hmmviz.model.names import checked_names
from hmmviz.model.table import read_only
from hmmviz.text.palette import member_colour, state_colour

# x to the right, and y downwards.
Place = tuple[float, float]


@dataclass(frozen=True)
class Arrangement:
    """Pairs of a state's name and what it has, in the order of the states."""

    groups: tuple[tuple[str, str], ...] = ()
    places: tuple[tuple[str, Place], ...] = ()

    def for_states(self, states: Sequence[str], formerly: Sequence[str]) -> "Arrangement":
        """Each state takes what belonged to the name at its position in `formerly`."""

        def moved(pairs: tuple[tuple[str, Any], ...]) -> tuple[tuple[str, Any], ...]:
            known = dict(pairs)
            return tuple((new, known[old]) for new, old in zip(states, formerly) if old in known)

        return Arrangement(moved(self.groups), moved(self.places))


def checked_groups(states: Sequence[str], groups: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """A state with a blank group has none."""
    named = [(state, group) for state, group in _in_order(states, groups, "group") if str(group).strip()]
    return tuple((state, checked_names([group], "group")[0]) for state, group in named)


def checked_places(states: Sequence[str], places: Mapping[str, Any]) -> tuple[tuple[str, Place], ...]:
    pairs = _in_order(states, places, "place")
    for state, place in pairs:
        if not is_place(place):
            raise ModelError(f"The place of {quoted(state)} must be two numbers, x and y, not {quoted(place)}.")
    return tuple((state, (float(x), float(y))) for state, (x, y) in pairs)


def is_place(value: Any) -> bool:
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != 2:
        return False
    return all(
        isinstance(part, int | float | np.integer | np.floating) and -MAX_MAGNITUDE < part < MAX_MAGNITUDE
        for part in value
    )


def _in_order(states: Sequence[str], by_state: Mapping[str, Any], kind: str) -> list[tuple[str, Any]]:
    if not isinstance(by_state, Mapping):
        raise ModelError(f"The {kind}s must be a dict from a state's name to its {kind}.")
    known = set(states)
    for name in by_state:
        if name not in known:
            raise ModelError(f"{quoted(name)} is given a {kind}, but it is not a state.")
    return [(state, by_state[state]) for state in states if state in by_state]


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups in the order of their first states. A state without one is in the group of its own name."""

    names: tuple[str, ...]
    of_state: np.ndarray

    @staticmethod
    def of(states: Sequence[str], groups: Mapping[str, str]) -> "Grouping":
        numbers: dict[str, int] = {}
        of_state = [numbers.setdefault(groups.get(state, state), len(numbers)) for state in states]
        return Grouping(tuple(numbers), read_only(np.array(of_state)))

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(state_colour(group) for group in range(len(self.names)))

    @property
    def state_colours(self) -> tuple[str, ...]:
        """Shades of each group's colour."""
        members = [0] * len(self.names)
        colours = []
        for group in self.of_state.tolist():
            colours.append(member_colour(group, members[group]))
            members[group] += 1
        return tuple(colours)

    def summed(self, by_state: np.ndarray) -> np.ndarray:
        """With a last axis of groups in place of states."""
        return by_state @ np.eye(len(self.names))[self.of_state]
