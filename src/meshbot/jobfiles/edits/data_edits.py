"""Edits the text of a file that holds plain data: a JSON job, or a config entry."""

import json
from collections.abc import Iterator
from typing import Any

from meshbot.jobfiles.document import Document, Pointer, at
from meshbot.jobfiles.edits.actions import EditError
from meshbot.jobfiles.edits.hcl_text import key_text, literal
from meshbot.jobfiles.edits.text_edits import (
    indent_unit,
    insert_hcl,
    insert_with_comma,
    is_folded,
    remove_item,
    replace_value,
    unfold,
)

_MAX_EDITS = 100
_REMOVED = object()


def edit_data(document: Document, wanted: dict[str, Any]) -> Document:
    """One small edit at a time, reading the text again after each, until its data is what is wanted."""
    for _ in range(_MAX_EDITS):
        difference = next(_differences(document.data, wanted, ()), None)
        if difference is None:
            return document
        document = document.edited(_next_text(document, *difference))
    raise EditError("The file does not read back as the edit wants it.")


def _differences(old: Any, new: Any, pointer: Pointer) -> Iterator[tuple[Pointer, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            yield from _differences(old.get(key), value, (*pointer, key))
        yield from (((*pointer, key), _REMOVED) for key in old if key not in new and old[key] is not None)
    elif isinstance(old, list) and isinstance(new, list) and len(new) < len(old):
        gone = next((index for index, item in enumerate(new) if item != old[index]), len(new))
        yield (*pointer, gone), _REMOVED
    elif isinstance(old, list) and isinstance(new, list):
        for index, item in enumerate(new):
            yield from _differences(old[index] if index < len(old) else None, item, (*pointer, index))
    elif old != new:
        yield pointer, new


def _next_text(document: Document, pointer: Pointer, value: Any) -> str:
    text, key = document.text, pointer[-1]
    is_json = document.is_json
    parent, node = document.syntax.get(pointer[:-1]), document.syntax.get(pointer)
    if parent is None or (parent.kind == "list") != isinstance(at(document.data, pointer[:-1]), list):
        raise EditError("The edit is in a list that is written as repeated blocks.")
    item = next((item for item in parent.items if item.value is node), None)
    if not item and (node or value is _REMOVED):
        raise EditError("The edit is in a part of the file that is written in more than one place.")
    if item and value is _REMOVED:
        return remove_item(text, parent, item, is_json=is_json)

    unit = indent_unit(text)
    piece = json.dumps(value, indent=unit, ensure_ascii=False) if is_json else literal(value, unit, templates=False)
    if node:
        return replace_value(text, node, piece)
    if isinstance(key, int):
        return insert_with_comma(text, parent, piece)
    if is_json:
        return insert_with_comma(text, parent, f"{json.dumps(key)}: {piece}")
    if is_folded(text, parent):
        return unfold(text, parent)
    in_snake_case = len(pointer) == 1 and parent.named("kind") and key.istitle()
    return insert_hcl(text, parent, f"{key.lower() if in_snake_case else key_text(key)} = {piece}", is_block=False)
