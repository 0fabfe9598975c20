"""Which parameters are varied, and adopting values for them."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.what_if import Dials
from hmmviz.model.entering import Emptied
from hmmviz.model.models import HMM, Model
from hmmviz.model.table import Entry
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import Control, picker
from hmmviz.views.core.settings import Changes, Parameter, declare, entry_named, parameter_name

MOST_LISTED = 300

FIRST = declare(Parameter(key="what-if.first", label="Cell (or click one in a grid)"))
SECOND = declare(Parameter(key="what-if.second", label="Second cell"))


def _entries(model: Model) -> list[Entry]:
    return [Entry(name, i, j) for name, table in model.tables.items() for i, j in np.ndindex(table.values.shape)]


def _likeliest_choice(model: Model, taken: Entry | None) -> Entry:
    """A cell that can vary: a self-loop if there is one, and in another row than `taken`."""

    def dullness(entry: Entry) -> tuple[bool, ...]:
        is_fixed = model.tables[entry.table].values[entry.row, entry.column] in (0, 1)
        shares_a_row = taken is not None and entry[:2] == taken[:2]
        return entry == taken, is_fixed, shares_a_row, entry.table != "transitions", entry.row != entry.column

    return min(_entries(model), key=dullness)


def picked(context: Context) -> Entry:
    return entry_named(context.model, context[FIRST]) or _likeliest_choice(context.model, None)


def picked_pair(context: Context) -> tuple[Entry, Entry]:
    first = picked(context)
    second = entry_named(context.model, context[SECOND])
    return first, second if second and second != first else _likeliest_choice(context.model, first)


def pick_first(context: Context, entry: Entry) -> Change:
    """The cell that was the first becomes the second."""
    before = picked(context)
    return Change(_naming(context.model, [entry] if entry == before else [entry, before]))


def cell_picker(context: Context, setting: Parameter, chosen: Entry) -> Control:
    model = context.model
    entries = _entries(model)
    if len(entries) > MOST_LISTED:
        entries = [entry for entry in entries if entry[:2] == chosen[:2]]
    names = {repr(parameter_name(model, entry)): entry for entry in entries}
    return picker(
        setting.key,
        setting.label,
        {key: model.name_of(entry) for key, entry in names.items()},
        repr(parameter_name(model, chosen)),
        lambda key: Change({setting: parameter_name(model, names[key])}),
        width=250,
    )


def dials_for(context: Context, entries: Sequence[Entry]) -> Dials:
    return context.memory.result(_dials, context.hmm, tuple(entries), context.emptied)


def _dials(model: HMM, entries: Sequence[Entry], emptied: Emptied) -> Dials:
    return Dials(model, entries, receivers=emptied)


def adopting(context: Context, dials: Dials, values: Sequence[float]) -> Change:
    """The cells are stored too, since a value of 0 or 1 would make others the likeliest choice."""
    model = dials.adopted(*(Fraction(f"{min(max(value, 0), 1):.6f}") for value in values))
    return Change(_naming(context.model, dials.entries), model=model if context.is_hidden else model.chain)


def _naming(model: Model, entries: Sequence[Entry]) -> Changes:
    return {setting: parameter_name(model, entry) for setting, entry in zip((FIRST, SECOND), entries)}
