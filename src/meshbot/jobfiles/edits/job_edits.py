"""Applies an `edit_job` action to a job in the API's shape, and shows it as HCL.

An action names a `group`, `task`, `service` or `check`, and has `set` and `to`, or `remove`. Its path is in HCL's
names, relative to the innermost block that it names: `network.port[http].to`, `connect.sidecar_service`.
Blocks to remove can also be chosen by an attribute: `check[type=tcp]`.
"""

import copy
from collections.abc import Mapping
from typing import Any

from meshbot.jobfiles.document import Pointer, at
from meshbot.jobfiles.edits.actions import Change, EditError, PathStep, changes_of, members, scope_name, scope_of
from meshbot.jobfiles.edits.hcl_text import render
from meshbot.jobfiles.readers.normal_form import expand_constraint, file_identities, file_ports
from meshbot.jobfiles.spec import Field, convert


def apply_to_job(job: dict[str, Any], action: Mapping[str, Any]) -> dict[str, Any]:
    """An edited copy. Blocks on the way to a value that is set are created; removing what is absent changes nothing."""
    edited = copy.deepcopy(job)
    scope = at(edited, scope_of(edited, action))
    for change in changes_of(action):
        apply_change(scope, change, scope_name(action))
    return edited


def snippet(action: Mapping[str, Any]) -> str:
    """The HCL that a person adds or changes, inside the innermost block that the action names."""
    return render(changes_of(action))


def apply_change(parent: dict[str, Any], change: Change, holder: str = "") -> None:
    step, *rest = change.steps
    found = members(parent, step)
    if change.remove and not rest:
        for place in reversed(found):
            del at(parent, place[:-1])[place[-1]]
            if len(place) > 1 and not at(parent, place[:1]):
                del parent[str(place[0])]
    elif step.field.shape == "value":
        parent[step.field.key] = _converted(step.field, change.value)
    elif found or not change.remove:
        block = at(parent, only(found, step)) if found else _create(parent, step)
        if rest:
            apply_change(block, Change(tuple(rest), change.value, change.remove), step.field.type)
        if step.field.type == "port":
            file_ports(parent)
        elif step.field.type == "constraint":
            expand_constraint(block)
        elif step.field.key == "Identities" and holder == "task":
            file_identities(parent)


def only(found: list[Pointer], step: PathStep) -> Pointer:
    if len(found) > 1:
        raise EditError(f'The job has several "{step.field.name}" blocks that the edit could mean.')
    return found[0]


def _converted(field: Field, value: Any) -> Any:
    try:
        return convert(copy.deepcopy(value), field.type)
    except ValueError as error:
        raise EditError(f'In a job edit, "{field.name}" {error}.') from error


def _create(parent: dict[str, Any], step: PathStep) -> dict[str, Any]:
    field = step.field
    block: dict[str, Any] = {}
    if field.shape in ("map", "block"):
        parent[field.key] = block
        return block
    if field.block.label:
        if step.selector is None:
            raise EditError(f'A job edit must name the "{field.name}" to add, as in {field.name}[name].')
        block[field.block.label] = step.selector
    elif step.selector and field.block.named_by:
        naming = field.block.fields[field.block.named_by]
        block[naming.key] = _converted(naming, step.selector)
    if field.shape == "keyed":
        parent[field.key] = {**(parent.get(field.key) or {}), step.selector: block}
    else:
        parent[field.key] = [*(parent.get(field.key) or []), block]
    return block
