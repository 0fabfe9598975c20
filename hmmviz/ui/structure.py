"""The menus that add, remove and rename states and symbols, and start a new model."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

import streamlit as st

from hmmviz.algorithms.sampling import sample
from hmmviz.model import edits
from hmmviz.model.limits import MAX_NAME_LENGTH, MAX_STATES, MAX_SYMBOLS
from hmmviz.model.models import HMM, Model
from hmmviz.model.renaming import Renaming
from hmmviz.model.work import Record, Work
from hmmviz.ui import controls
from hmmviz.ui.workspace import Workspace

KIND_LABELS = {"emitting": "Emits", "silent": "Silent", "end": "The end"}


def structure_menus(space: Workspace) -> None:
    with st.container(horizontal=True, key="structure", gap="xsmall"):
        controls.popover("States", "states-menu", partial(_names_menu, space, "states"))
        controls.popover("Symbols", "symbols-menu", partial(_symbols_menu, space))
        controls.popover("New", "new-menu", partial(_new_menu, space))


def add_emissions(space: Workspace) -> None:
    space.set_model(edits.add_emissions(space.model))


def _symbols_menu(space: Workspace) -> None:
    if isinstance(space.model, HMM):
        _names_menu(space, "symbols")
    else:
        controls.say("A plain chain shows its states. With emissions, the states are hidden and symbols are seen.")
        controls.button(space, "Add emissions", partial(add_emissions, space))


def _names_menu(space: Workspace, which: Literal["states", "symbols"]) -> None:
    model, noun = space.model, which.removesuffix("s")
    if space.notice and space.notice.tone == "error":
        controls.show([space.notice])

    def edit(change: Callable[..., Model], *arguments: object) -> None:
        space.set_model(change(space.model, *arguments))

    def rename(position: int, name: str) -> None:
        renamed = edits.rename(space.model, which, position, name)
        space.change(space.work.with_model(renamed, Renaming.between(space.model, renamed, by_position=True)))

    for n, name in enumerate(getattr(model, which)):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            label, quiet = f"{noun.capitalize()} {n + 1}", {"label_visibility": "collapsed"}
            store = controls.guarded(space, partial(rename, n))
            controls.bound(
                st.text_input, label, f"{noun}-{n}", name, store, max_chars=MAX_NAME_LENGTH, width=170, **quiet
            )
            if which == "states" and isinstance(model, HMM):
                how = {"options": edits.KINDS, "format_func": KIND_LABELS.get, "width": 110, **quiet}
                store = controls.guarded(space, partial(edit, edits.set_kind, n))
                controls.bound(
                    st.selectbox, f"Kind of state {n + 1}", f"kind-{n}", edits.kind_of(model, n), store, **how
                )
            remove = partial(edit, edits.remove_state if which == "states" else edits.remove_symbol, n)
            controls.button(space, "Remove", remove, key=f"remove-{noun}-{n}", type="tertiary")
    controls.button(space, f"Add a {noun}", partial(edit, edits.add_state if which == "states" else edits.add_symbol))


def _new_menu(space: Workspace) -> None:
    with controls.row():
        states = controls.number(space, "States", "set.new_states", 1, MAX_STATES, 3)
        symbols = controls.number(space, "Symbols", "set.new_symbols", 0, MAX_SYMBOLS, 3)
    controls.say("With 0 symbols it is a plain Markov chain.")

    def start(is_random: bool) -> None:
        # Read again: a number typed just before the click arrives with it.
        size = space.view.whole("set.new_states", 1, MAX_STATES, states)
        width = space.view.whole("set.new_symbols", 0, MAX_SYMBOLS, symbols)
        model = edits.new_model(size, width, random.randrange(2**32) if is_random else None)
        record = Record.of(model, sample(model, length=4).symbol_indices)
        space.open(replace(Work(model), sequences=(record,)))
        st.session_state["new-menu"] = False

    with controls.row():
        controls.button(space, "Uniform", partial(start, False))
        controls.button(space, "Random", partial(start, True))
