"""Reads a job in the JSON of Nomad's API."""

from pathlib import Path
from typing import Any

from meshbot.errors import FileError
from meshbot.jobfiles.document import Document, Pointer
from meshbot.jobfiles.spec import BLOCKS, BlockSpec, Field, convert
from meshbot.jobfiles.syntax.json_tree import parse_json
from meshbot.jobfiles.syntax.tree import Node


def job_node(root: Node) -> Node | None:
    """The job, with or without the `Job` wrapper. As in Nomad, the case of a key does not matter."""
    keys = {item.name.lower(): item.value for item in root.items}
    if "job" in keys and keys["job"].kind == "object":
        return keys["job"]
    return root if "taskgroups" in keys else None


def read_json_job(path: Path, text: str, root: Node) -> Document:
    node = job_node(root) or root
    reader = _Reader(path)
    data = reader.block(node, BLOCKS["job"], ())
    if not data.get("TaskGroups"):
        raise FileError(path, node.line, 'the job has no "TaskGroups": `nomad job run -output` writes JSON that has')
    if not data.get("ID") and not data.get("Name"):
        raise FileError(path, node.line, 'the job has no "ID"')
    data["ID"], data["Name"] = data.get("ID") or data["Name"], data.get("Name") or data["ID"]

    def reread(edited: str) -> Document:
        return read_json_job(path, edited, parse_json(path, edited))

    return Document(path, data, {(): node.line, **reader.lines}, text, reader.syntax, reread)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[Pointer, int] = {}
        self.syntax: dict[Pointer, Node] = {}

    def block(self, node: Node, spec: BlockSpec, pointer: Pointer) -> dict[str, Any]:
        self.syntax[pointer] = node
        known = {key.lower(): (key, field) for field in spec.fields.values() for key in field.keys if key}
        if spec.label:
            known[spec.label.lower()] = (spec.label, Field("", spec.label, "value", "string"))
        data = {}
        for item in node.items:
            key, field = known.get(item.name.lower(), (item.name, None))
            self.lines[*pointer, key] = item.line
            data[key] = self._field(item.value, field, (*pointer, key))
        if spec in (BLOCKS["group"], BLOCKS["task"], BLOCKS["port"]) and not data.get(spec.label or ""):
            raise FileError(self.path, node.line, f'this element of "{pointer[-2]}" has no "{spec.label}"')
        return data

    def _field(self, node: Node, field: Field | None, pointer: Pointer) -> Any:
        self.syntax[pointer] = node
        if field is None or (node.kind == "leaf" and node.content is None):
            return self._plain(node, pointer)
        if field.shape == "value":
            try:
                return convert(self._plain(node, pointer), field.type)
            except ValueError as error:
                raise FileError(self.path, node.line, f'"{pointer[-1]}" {error}') from None
        if field.shape == "block" or pointer[-1] == "Identity":
            return self.block(self._expect(node, "object", pointer), field.block, pointer)
        self._expect(node, "list" if field.shape == "list" else "object", pointer)
        if field.shape == "map":
            return self._plain(node, pointer)
        blocks = {}
        for index, item in enumerate(node.items):
            part = index if field.shape == "list" else item.name
            self.lines[*pointer, part] = item.line
            blocks[part] = self.block(self._expect(item.value, "object", pointer), field.block, (*pointer, part))
        return list(blocks.values()) if field.shape == "list" else blocks

    def _expect(self, node: Node, kind: str, pointer: Pointer) -> Node:
        if node.kind != kind:
            raise FileError(self.path, node.line, f'"{pointer[-1]}" needs a JSON {kind} here')
        return node

    def _plain(self, node: Node, pointer: Pointer) -> Any:
        self.syntax[pointer] = node
        if node.kind == "leaf":
            return node.content
        parts = {}
        for index, item in enumerate(node.items):
            part = index if node.kind == "list" else item.name
            self.lines[*pointer, part] = item.line
            parts[part] = self._plain(item.value, (*pointer, part))
        return list(parts.values()) if node.kind == "list" else parts
