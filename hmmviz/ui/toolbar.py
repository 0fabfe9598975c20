"""The row above every page: the example, the observations, and undo."""

from dataclasses import replace
from functools import partial

import streamlit as st

from hmmviz.algorithms.sampling import sample
from hmmviz.examples import EXAMPLES, load_example
from hmmviz.model.limits import MAX_OBSERVATIONS
from hmmviz.model.models import HMM
from hmmviz.model.work import Record
from hmmviz.text.document import counted
from hmmviz.ui import controls
from hmmviz.ui.workspace import Workspace

# Streamlit sends a text box's content with every interaction, so a long sequence is only described.
LONGEST_SHOWN = 3000
SAMPLE_LENGTH = 10
LONGEST_SAMPLED_TO_ITS_END = 10_000


def toolbar(space: Workspace) -> None:
    space.scratch["toolbar"] = toolbar_inputs(space)
    with st.container(horizontal=True, vertical_alignment="bottom", key="toolbar"):
        _example_box(space)
        if len(space.work.sequences) > 1:
            _sequence_box(space)
        _observations_box(space)
        controls.button(space, "Sample", partial(sample_observations, space), icon=":material/casino:")
        controls.button(space, "Undo", space.undo, icon=":material/undo:")
        controls.button(space, "Redo", space.redo, icon=":material/redo:")


def toolbar_inputs(space: Workspace) -> object:
    """What is drawn outside a page's fragment depends on no more than this."""
    work, model = space.work, space.model
    names = (model.states, model.alphabet, space.hmm.is_silent.tobytes(), space.hmm.is_end.tobytes(), len(model.tables))
    return work.example, work.title, work.sequences, work.selected, names, space.view.flag("presenter")


def _example_box(space: Workspace) -> None:
    name = space.work.example if space.work.example in EXAMPLES else None
    controls.bound(
        st.selectbox,
        "Example",
        "example",
        name,
        controls.guarded(space, lambda chosen: space.open(load_example(chosen).work) if chosen else None),
        options=EXAMPLES,
        format_func=lambda option: load_example(option).work.title,
        placeholder=space.work.title or "Your own model",
    )


def _sequence_box(space: Workspace) -> None:
    names = [f"{n + 1}. {record.name}".rstrip(". ") for n, record in enumerate(space.work.sequences)]
    controls.bound(
        st.selectbox,
        f"Sequence, of {len(names):,}",
        f"sequence{hash(tuple(names))}",
        space.work.selected,
        controls.guarded(space, lambda chosen: space.change(replace(space.work, selected=chosen))),
        options=range(len(names)),
        format_func=names.__getitem__,
        width=190,
    )


def _observations_box(space: Workspace) -> None:
    record = space.work.record
    is_long = len(record.observations) > LONGEST_SHOWN
    placeholder = f"{' '.join(space.model.alphabet[:3])} … and ? for a missing one"
    if is_long:
        codes = record.readable_codes(space.model)
        size = counted(len(record.observations), "character") if codes is None else counted(len(codes), "symbol")
        placeholder = f"{size}: {record.observations[:60]}… (type to replace them)"
    controls.bound(
        st.text_input,
        "Observations",
        "observations",
        "" if is_long else record.observations,
        controls.guarded(space, lambda text: space.set_record(Record(text, record.name))),
        placeholder=placeholder,
        autocomplete="off",
    )


def sample_observations(space: Workspace) -> None:
    """As long as the present ones or, if the model ends, until it does."""
    model, codes = space.hmm, space.work.record.readable_codes(space.model)
    length = SAMPLE_LENGTH if codes is None or not len(codes) else min(len(codes), MAX_OBSERVATIONS)
    drawn = sample(model, 50 if model.has_end else 1, LONGEST_SAMPLED_TO_ITS_END if model.has_end else length)
    n = int((drawn.lengths > 0).argmax())
    states = drawn.state_indices[drawn.span(n)] if isinstance(space.model, HMM) else None
    space.set_record(Record.of(space.model, drawn.symbol_indices[drawn.span(n)], states=states))
    if drawn.cut[n]:
        space.say(f"The sequence had not ended after {drawn.cap:,} symbols, so it was cut there.", "warning")
