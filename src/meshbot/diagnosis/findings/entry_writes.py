"""Words a change to a config entry. A write replaces the whole entry, so it must hold all that is there now."""

import json
import shlex
from typing import Any

from meshbot.diagnosis.findings.edited_files import file_of
from meshbot.facts.consul.entries import GLOBAL_KINDS
from meshbot.facts.core.values import Unknown
from meshbot.facts.mesh import Mesh
from meshbot.jobfiles.document import UNKNOWN_KEY
from meshbot.jobfiles.edits.hcl_text import key_text, literal
from meshbot.language.aim import Aim
from meshbot.language.templates import Filler
from meshbot.merging import merged, without_nulls
from meshbot.playbooks.cause import EntryEdit
from meshbot.redact import REDACTED
from meshbot.report.model import Step

_WRITE = "consul config write"
# Consul refuses this if the entry exists.
_CREATE = f"{_WRITE} -cas -modify-index 0"


def entry_step(edit: EntryEdit, filler: Filler, mesh: Mesh) -> Step:
    kind, name = filler.text(edit.kind), filler.text(edit.name)
    named = filler.complete
    changes, upserts = filler.data(edit.set), filler.data(edit.upsert)
    if not isinstance(changes, dict):
        return Step(f"Write the {kind} entry of {name}.")
    aim = Aim.of(mesh)._replace(namespace=None) if kind in GLOBAL_KINDS else Aim.of(mesh)
    scope = {"Partition": aim.partition, "Namespace": aim.namespace}
    identity = {"Kind": kind, "Name": name, **{key: value for key, value in scope.items() if value}}
    fresh = _edited(identity, changes, upserts)
    read = f"{aim.at('consul config read')} -kind {shlex.quote(kind)} -name {shlex.quote(name) if named else name}"
    unless_there = f"Create this entry. If Consul has it already, add this to what `{read}` shows, and write that:"
    try:
        if not named:
            raise Unknown
        existing = mesh.consul.entry(kind, name)
    except Unknown:
        return Step(unless_there, _command(aim.at(_CREATE), fresh))
    action: dict[str, Any] = {"kind": "config_entry", "entry": fresh, "previous": None}
    if existing is None and mesh.files_only:
        return Step(unless_there, _command(_CREATE, fresh), action)
    if existing is None:
        return Step("Write this entry:", _command(aim.at(_WRITE), fresh), action)
    previous, file = existing.content, file_of(existing)
    fragment = _as_text(_edited({}, changes, upserts))
    # Consul may hold more than the file does, and a write of the file's entry would drop that.
    in_file = f"Merge this into the entry in {file}, keep the rest, and deploy that file as usual:"
    if any(mark in json.dumps(previous) for mark in (REDACTED, UNKNOWN_KEY)):
        text = f"The {kind} entry of {name} holds values that meshbot does not show"
        text += (
            f". {in_file}"
            if file
            else f", and a write replaces the whole entry. Add this to what `{read}` shows, and write that:"
        )
        return Step(text, fragment, {"kind": "manual", "text": text})
    action |= {"entry": _edited({**identity, **previous}, changes, upserts), "previous": previous}
    if file:
        return Step(in_file, fragment, action | {"file": file})
    return Step(
        "Write this entry, which keeps the fields that it has now:", _command(aim.at(_WRITE), action["entry"]), action
    )


def _edited(entry: dict[str, Any], changes: dict[str, Any], upserts: dict[str, Any]) -> dict[str, Any]:
    entry = dict(merged(entry, changes))
    for field, item in upserts.items():
        items = entry.get(field) or []
        updated = [merged(old, item) if old.get("Name") == item.get("Name") else old for old in items]
        entry[field] = updated if any(old.get("Name") == item.get("Name") for old in items) else [*items, item]
    return entry


def _as_text(entry: dict[str, Any]) -> str:
    # Every string is quoted on one line, so no value can end a here-document.
    fields = without_nulls(entry)
    hcl = "\n".join(f"{key_text(key)} = {literal(value, templates=False)}" for key, value in fields.items())
    # After `${`, Consul's HCL reads neither escapes nor the closing quote until it finds a `}`.
    return json.dumps(fields, indent=2) if "${" in hcl else hcl


def _command(write: str, entry: dict[str, Any]) -> str:
    return f"{write} - <<'EOF'\n{_as_text(entry)}\nEOF"
