"""Streamlit's widgets, bound to the view. Users' names appear only in selectboxes, which show them literally."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import streamlit as st

from hmmviz.text.document import Block, Tone, paragraph
from hmmviz.text.html import blocks_html
from hmmviz.ui.workspace import Workspace

Option = TypeVar("Option")


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, store: Callable[[Any], object], **how: Any
) -> None:
    """Show `value`, whoever set it, and pass the visitor's changes to `store`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(label, key=key, on_change=lambda: store(st.session_state[key]), **how)


def _in_view(space: Workspace, widget: Callable[..., Any], label: str, key: str, value: Any, **how: Any) -> Any:
    names = hash(tuple(map(how["format_func"], how["options"]))) if "options" in how else ""
    bound(widget, label, f"{key}{names}", value, lambda new: space.view.update({key: new}), **how)
    return value


def row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")


def tabs(space: Workspace, key: str, options: Mapping[str, str], label: str = "Show") -> str:
    how = {"options": list(options), "format_func": options.get, "required": True, "label_visibility": "collapsed"}
    return _in_view(space, st.segmented_control, label, key, space.view.choice(key, options), **how)


def select(
    space: Workspace,
    label: str,
    key: str,
    options: Mapping[Option, str],
    default: Option | None = None,
    width: int = 170,
) -> Option:
    return select_value(space, label, key, options, space.view.choice(key, options, default), width)


def select_value(
    space: Workspace, label: str, key: str, options: Mapping[Option, str], value: Option, width: int
) -> Option:
    return _in_view(space, st.selectbox, label, key, value, options=list(options), format_func=options.get, width=width)


def number(space: Workspace, label: str, key: str, low: int, high: int, default: int, width: int = 100) -> int:
    value = space.view.whole(key, low, high, default)
    return _in_view(space, st.number_input, label, key, value, min_value=low, max_value=high, step=1, width=width)


def toggle(space: Workspace, label: str, key: str, default: bool = False) -> bool:
    return _in_view(space, st.toggle, label, key, space.view.flag(key, default))


def text(space: Workspace, label: str, key: str, default: str = "", area: bool = False, **how: Any) -> str:
    return _in_view(space, st.text_area if area else st.text_input, label, key, space.view.text(key, default), **how)


def button(space: Workspace, label: str, action: Callable[[], object], **how: Any) -> None:
    st.button(label, on_click=guarded(space, action), **how)


def guarded(space: Workspace, action: Callable[..., object]) -> Callable[..., None]:
    def run(*values: Any) -> None:
        with space.attempt():
            action(*values)

    return run


def download(label: str, name: str, content: Callable[[], str], **how: Any) -> None:
    """The content is made when the button is pressed."""
    st.download_button(label, lambda: content().encode(), name, on_click="ignore", **how)


def popover(label: str, key: str, content: Callable[[], None], **how: Any) -> None:
    """The content is drawn only while it is open."""
    box = st.popover(label, key=key, on_change="rerun", **how)
    if box.open:
        with box:
            content()


def show(blocks: Iterable[Block]) -> None:
    st.html(f'<div class="hmm-text">{blocks_html(blocks)}</div>')


def say(message: object, tone: Tone = "muted") -> None:
    show([paragraph(str(message), tone=tone)])
