"""The optional `groups` and `places` of a model file.

A file may use either key for its author's own notes. A value that does not read as described here is left to them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from hmmviz.model.arrangement import checked_groups, is_place
from hmmviz.model.errors import ModelError
from hmmviz.model.limits import check_names
from hmmviz.model.models import Model


def arrangement_document(model: Model) -> dict[str, Any]:
    members: dict[str, list[str]] = {}
    for state, group in model.groups.items():
        members.setdefault(group, []).append(state)
    places = {state: list(place) for state, place in model.places.items()}
    return {key: value for key, value in (("groups", members), ("places", places)) if value}


def arranged(model: Model, extra: Mapping[str, Any]) -> tuple[Model, dict[str, Any]]:
    """The model with its groups and places, and the keys that are left.

    Names that are no state's are dropped: a version that does not know the keys keeps them through a rename.
    """
    left = dict(extra)
    if groups := _groups_from(extra.get("groups"), model.states):
        model = model.with_groups(groups)
        del left["groups"]
    if places := _places_from(extra.get("places"), model.states):
        model = model.with_places(places)
        del left["places"]
    return model, left


def _places_from(stored: Any, states: Sequence[str]) -> dict[str, Any]:
    if not isinstance(stored, dict) or not all(map(is_place, stored.values())):
        return {}
    return {state: stored[state] for state in states if state in stored}


def _groups_from(stored: Any, states: Sequence[str]) -> dict[str, str]:
    if not isinstance(stored, dict) or not all(isinstance(members, list) for members in stored.values()):
        return {}
    known = set(states)
    pairs = [(str(state), group) for group, members in stored.items() for state in members if str(state) in known]
    groups = dict(pairs)
    try:
        check_names([*set(groups.values())])
        checked_groups(states, groups)
    except ModelError:
        return {}
    is_in_two_groups = len(set(pairs)) > len(groups)
    return {} if is_in_two_groups else groups
