"""Makes a job edit in the text of an HCL job."""

from collections.abc import Mapping
from typing import Any

from meshbot.jobfiles.document import Document, Pointer, at
from meshbot.jobfiles.edits.actions import Change, EditError, PathStep, changes_of, members, scope_of
from meshbot.jobfiles.edits.hcl_text import IDENTIFIER, render, value_text
from meshbot.jobfiles.edits.job_edits import apply_change, only
from meshbot.jobfiles.edits.text_edits import indent_unit, insert_hcl, is_folded, remove_item, replace_value, unfold
from meshbot.jobfiles.syntax.tree import Node


def edit_hcl_job(document: Document, action: Mapping[str, Any]) -> Document:
    """One small edit at a time, reading the text again after each, until the job is as the action wants it."""
    scope = scope_of(document.data, action)
    for change in changes_of(action):
        # A block or a value takes one edit; the blocks around it may each need unfolding first.
        for _ in range(len(document.syntax) + 2):
            text = _next_text(document, scope, change)
            if text == document.text:
                break
            document = document.edited(text)
    return document


def _next_text(document: Document, pointer: Pointer, change: Change) -> str:
    text = document.text
    for depth, step in enumerate(change.steps):
        found = members(at(document.data, pointer), step)
        is_last = depth == len(change.steps) - 1
        if change.remove and not found:
            return text
        if step.field.shape == "value":
            return _edit_value(document, pointer, step, change)
        if change.remove and is_last:
            parent, node = _node(document, pointer), _node(document, (*pointer, *found[-1]))
            return remove_item(text, parent, next(item for item in parent.items if item.value is node))
        if not found:
            return _insert(document, pointer, Change(change.steps[depth:], change.value))
        pointer = (*pointer, *only(found, step))
    return text


def _edit_value(document: Document, pointer: Pointer, step: PathStep, change: Change) -> str:
    text, block = document.text, at(document.data, pointer)
    wanted = dict(block)
    apply_change(wanted, Change((step,), change.value, change.remove))
    if wanted == block:
        return text
    parent = _node(document, pointer)
    written = parent.named(step.field.name)
    if change.remove:
        if not written:
            raise EditError(f'"{step.field.name}" is not written where the edit expects it.')
        return remove_item(text, parent, written[-1])
    if written:
        return replace_value(text, written[-1].value, value_text(step.field, change.value, indent_unit(text)))
    if parent.kind == "body" and not IDENTIFIER.fullmatch(step.field.name):
        # Only the attribute form, `meta = { … }`, takes keys in quotes.
        return f"{text[: parent.start]}= {text[parent.start :]}"
    return _insert(document, pointer, Change((step,), change.value))


def _insert(document: Document, pointer: Pointer, change: Change) -> str:
    text, parent = document.text, _node(document, pointer)
    for length in range(len(pointer) + 1):
        enclosing = document.syntax.get(pointer[:length])
        if enclosing and is_folded(text, enclosing):
            return unfold(text, enclosing)
    piece = render([change], indent_unit(text))
    return insert_hcl(text, parent, piece, is_block=change.steps[0].field.shape != "value")


def _node(document: Document, pointer: Pointer) -> Node:
    node = document.syntax.get(pointer)
    if node is None or node.kind == "leaf":
        raise EditError("The edit is in a part of the job that an expression or a dynamic block makes.")
    return node
