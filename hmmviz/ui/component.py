"""Mounting our two components, and taking their events exactly once and in order."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from hmmviz.ui.server import assets_path
from hmmviz.ui.workspace import Workspace

Event = dict[str, Any]
_LOADER = "export default async (c) => (await import(new URL(c.data.module, location.origin))).default(c);"


@cache
def _component(kind: str) -> Callable[..., object]:
    return st.components.v2.component(f"hmmviz_{kind}", js=_LOADER, isolate_styles=False)


def mount(space: Workspace, kind: str, key: str, data: dict[str, Any], handle: Callable[[Event], None]) -> None:
    """The browser resends an event until `ack` covers it, since Streamlit merges reruns that queue up."""
    ack = space.scratch.setdefault(f"ack.{key}", {"client": "", "id": 0})

    def take_events() -> None:
        sent = st.session_state[key].get("events") or {"client": "", "list": []}
        if sent["client"] != ack["client"]:
            ack.update(client=sent["client"], id=0)
        for event in sent["list"]:
            if event["id"] > ack["id"]:
                ack["id"] = event["id"]
                with space.attempt():
                    handle(event)

    envelope = {"module": f"{assets_path()}/{kind}.js", "key": key, "ack": ack, **data}
    _component(kind)(key=key, data=envelope, on_events_change=take_events)
