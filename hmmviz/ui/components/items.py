"""Controls, rows, menus and text as data for the browser."""

from collections.abc import Iterable
from typing import Any

from hmmviz.text.html import blocks_html
from hmmviz.ui.session.visitor import Visitor
from hmmviz.views.core.controls import Control, Item, Menu, Row, Words


def items_data(items: Iterable[Item], visitor: Visitor) -> list[dict[str, Any]]:
    return [_item_data(item, visitor) for item in items]


def _item_data(item: Item, visitor: Visitor) -> dict[str, Any]:
    if isinstance(item, Row):
        return {"kind": "row", "items": items_data(item.items, visitor)}
    if isinstance(item, Words):
        return {"kind": "words", "markup": blocks_html(item.blocks)}
    if isinstance(item, Menu):
        return _menu_data(item, visitor)
    return _control_data(item, visitor)


def _menu_data(menu: Menu, visitor: Visitor) -> dict[str, Any]:
    data: dict[str, Any] = {"kind": "menu", "label": menu.label, "icon": menu.icon, "secondary": menu.secondary}
    if visitor.menu == menu.label:
        notice = visitor.space.notice
        # The menu may cover the place where an error is shown.
        error = [notice] if notice and notice.tone == "error" else []
        data["items"] = items_data([Words(error), *menu.content()], visitor)
    return data


def _control_data(control: Control, visitor: Visitor) -> dict[str, Any]:
    data = {"kind": control.kind, "key": control.key, "label": control.label, "value": control.value, **control.look}
    if control.options:
        data["options"] = list(control.options.items())
    if refusal := visitor.space.refused.get(control.key):
        data |= {"value": refusal.text, "problem": refusal.reason, "refused": True}
    return data
