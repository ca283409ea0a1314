"""Turns a cause's typed fix steps into words, code and machine-readable actions."""

import contextlib
import json
import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from meshbot.diagnosis.edited_files import file_of, place_of_edit
from meshbot.facts.mesh import Mesh
from meshbot.facts.values import Listing, Unknown, or_else
from meshbot.jobfiles.actions import EditError, changes_of
from meshbot.jobfiles.edits import snippet
from meshbot.jobfiles.hcl_text import key_text, literal
from meshbot.knowledge.cause import Cause, EntryEdit, FixStep, JobEdit, in_range
from meshbot.knowledge.evaluation import Scope, Unseen
from meshbot.knowledge.operators import listing
from meshbot.knowledge.templates import MAX_LOOP_ITEMS, Filler
from meshbot.merging import merged, without_nulls
from meshbot.paste.redact import REDACTED
from meshbot.report.model import Step

_PARTS_OF_A_JOB = ("job", "group", "task", "service", "check")


def steps_for(cause: Cause, scope: Scope, mesh: Mesh, *, applicable: bool) -> tuple[Step, ...]:
    """Only a fix for a fault that was found is `applicable`, and carries actions."""
    # Where rival files are judged apart, the scope has the mesh with just one of them.
    mesh = scope.value("mesh")
    every = [step for written in cause.fix for each in _scopes(written, scope) if (step := _step(written, each, mesh))]
    steps = [step for index, step in enumerate(every) if step not in every[:index]]
    return tuple(steps if applicable else (replace(step, action=None) for step in steps))


def _scopes(step: FixStep, scope: Scope) -> Iterator[Scope]:
    if (each := step.each) is None:
        yield scope
        return
    items = Listing.attempt(lambda: listing(scope.value(each)))
    for item in items.known[:MAX_LOOP_ITEMS] or ([Unseen(items.gap)] if items.gap else []):
        yield scope.with_names(item=item)


def _step(written: FixStep, scope: Scope, mesh: Mesh) -> Step | None:
    wanted = or_else(lambda: not written.when or scope.holds(written.when), None)
    if wanted is False:
        return None
    provisos = []
    for label, versions, product in (("Nomad", written.nomad, mesh.nomad), ("Consul", written.consul, mesh.consul)):
        try:
            if versions and not in_range(product.version, versions):
                return None
        except Unknown:
            provisos.append(f"{label} {versions}")
    filler = Filler(scope, for_fix=True)
    step = _typed_step(written, scope, filler, mesh)
    say = Filler(scope, for_fix=True).text(written.say or "")
    text = " ".join(filter(None, (say, step.text)))
    if provisos:
        text = f"({', '.join(provisos)}) {text}".strip()
    if written.alternative:
        text = f"Or: {text}".strip()
    certain = wanted and filler.complete and not provisos and not written.alternative
    return Step(text, step.code, step.action if certain else None)


def _typed_step(written: FixStep, scope: Scope, filler: Filler, mesh: Mesh) -> Step:
    if written.edit_job:
        return _job_edit(written.edit_job, scope, filler, mesh)
    if written.config_entry:
        return _entry_edit(written.config_entry, filler, mesh)
    if written.command:
        command = filler.command(written.command)
        return Step("", command, {"kind": "command", "command": command})
    text = filler.text(written.manual or "")
    return Step(text, filler.text(written.code) if written.code else None, {"kind": "manual", "text": text})


def _job_edit(edit: JobEdit, scope: Scope, filler: Filler, mesh: Mesh) -> Step:
    address = or_else(lambda: getattr(scope.value(edit.part), "address", None), None) or {}
    action: dict[str, Any] = {"kind": "edit_job", **dict.fromkeys(("namespace", *_PARTS_OF_A_JOB)), **address}
    if edit.remove:
        action["remove"] = filler.text(edit.remove)
    else:
        action |= {"set": filler.text(edit.set or ""), "to": filler.data(edit.to)}
    action["in"] = next(reversed([part for part in _PARTS_OF_A_JOB if part in address]), None) or _block_that_has(
        action
    )
    named = [f'{part} "{action[part]}"' for part in _PARTS_OF_A_JOB if action[part]]
    if action["job"] and action["namespace"] not in (None, "default"):
        named[0] += f' (namespace "{action["namespace"]}")'
    place = ", ".join(named) or f"the {action['in']} block"
    if address:
        edited = scope.value(edit.part)
        action |= place_of_edit(edited, address, mesh)
        place += f" ({edited.origin.where})" if file_of(edited) else ""
    if edit.remove:
        return Step(f"In {place}, remove {action['remove']}.", None, action if address else None)
    return Step(f"In {place}, set:", snippet(action), action if address else None)


def _block_that_has(action: dict[str, Any]) -> str:
    """With no cluster the part to edit is unknown, but the path still shows which sort of block it is."""
    for part in ("service", "task", "group", "check"):
        with contextlib.suppress(EditError):
            changes_of({**action, "in": part})
            return part
    return "job"


def _entry_edit(edit: EntryEdit, filler: Filler, mesh: Mesh) -> Step:
    kind, name = filler.text(edit.kind), filler.text(edit.name)
    identity = {"Kind": kind, "Name": name}
    named = filler.complete
    changes, upserts = filler.data(edit.set), filler.data(edit.upsert)
    if not isinstance(changes, dict):
        return Step(f"Write the {kind} entry of {name}.")
    try:
        if not named:
            raise Unknown
        existing = mesh.consul.entry(kind, name)
        previous = existing.content if existing else None
        if REDACTED in json.dumps(previous) or "$unknown" in json.dumps(previous):
            raise Unknown
    except Unknown:
        read = f"consul config read -kind {shlex.quote(kind)} -name {shlex.quote(name) if named else name}"
        text = f"Write this entry. A write replaces the whole entry, so first add to it whatever `{read}` shows:"
        return Step(text, _write_command(_edited(identity, changes, upserts)))
    entry = _edited({**identity, **(previous or {})}, changes, upserts)
    text = "Write this entry, which keeps the fields that it has now:" if previous else "Write this entry:"
    action = {"kind": "config_entry", "entry": entry, "previous": previous}
    if existing and (file := file_of(existing)):
        action["file"] = file
    return Step(text, _write_command(entry), action)


def _edited(entry: dict[str, Any], changes: dict[str, Any], upserts: dict[str, Any]) -> dict[str, Any]:
    entry = dict(merged(entry, changes))
    for field, item in upserts.items():
        items = entry.get(field) or []
        updated = [merged(old, item) if old.get("Name") == item.get("Name") else old for old in items]
        entry[field] = updated if any(old.get("Name") == item.get("Name") for old in items) else [*items, item]
    return entry


def _write_command(entry: dict[str, Any]) -> str:
    # Every string is quoted on one line, so no value can end the here-document.
    rows = (f"{key_text(key)} = {literal(value, templates=False)}" for key, value in without_nulls(entry).items())
    return "\n".join(("consul config write - <<'EOF'", *rows, "EOF"))
