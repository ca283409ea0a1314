"""The syntax tree that HCL and JSON files are both read into. Every node knows its place in the text."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True, eq=False)
class Node:
    start: int
    end: int
    line: int
    # A `body` is an HCL file or the inside of a block. An `object` is a value in braces.
    kind: Literal["body", "object", "list", "leaf"]
    items: "list[Item]" = field(default_factory=list)
    # A JSON value, or an HCL expression that is yet to be evaluated.
    content: Any = None

    def named(self, name: str) -> "list[Item]":
        return [item for item in self.items if item.name == name]


@dataclass(frozen=True, eq=False)
class Item:
    """An attribute, a block, a member of an object, or (with no name) an element of a list."""

    name: str
    start: int
    line: int
    value: Node
    labels: tuple[str, ...] = ()

    @property
    def is_block(self) -> bool:
        return self.value.kind == "body"
