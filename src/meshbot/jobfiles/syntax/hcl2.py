"""Parses HCL 2, in which Nomad reads jobs and variable files, with python-hcl2's grammar."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from meshbot.errors import FileError
from meshbot.jobfiles.syntax.scanner import TRUNCATED, Lines, Malformed, skeleton, unescape
from meshbot.jobfiles.syntax.tree import Item, Node


@dataclass(frozen=True)
class Expression:
    """A rule of the grammar, and the text that its offsets point into."""

    tree: Any
    text: str

    @property
    def rule(self) -> str:
        return str(self.tree.data)

    @property
    def start(self) -> int:
        return int(self.tree.meta.start_pos)

    @property
    def end(self) -> int:
        return int(self.tree.meta.end_pos)

    @property
    def source(self) -> str:
        return self.text[self.start : self.end]

    @property
    def parts(self) -> "list[Expression]":
        """The rules below this one, with no punctuation, line ends or wrappers."""
        trees = (child for child in self.tree.children if not isinstance(child, str))
        return [
            _unwrapped(tree, self.text) for tree in trees if tree is not None and tree.data != "new_line_or_comment"
        ]

    def has(self, punctuation: str) -> bool:
        return any(isinstance(child, str) and child == punctuation for child in self.tree.children)


def _unwrapped(tree: Any, text: str) -> Expression:
    while tree.data in ("expr_term", "object_elem_key", "_attribute_name") and len(tree.children) == 1:
        tree = tree.children[0]
    return Expression(tree, text)


def parse_hcl(path: Path, text: str) -> Node:
    lines = Lines(text)
    try:
        return Node(0, len(text), 1, "body", _items(_parse(text), lines))
    except Malformed as error:
        raise FileError(path, lines.at(error.offset), str(error)) from None


@lru_cache(maxsize=1024)
def parse_expression(source: str) -> Expression:
    attributes = _parse(f"x = ({source}\n)").parts
    if len(attributes) != 1:
        raise Malformed(0, "is not one expression")
    return attributes[0].parts[1]


def _parse(text: str) -> Expression:
    # Loading the grammar is slow, and JSON files and config entries do without it.
    from hcl2.parser import parser
    from lark import UnexpectedInput

    outline = skeleton(text)
    try:
        return Expression(parser().parse(outline + "\n").children[0], text)
    except UnexpectedInput as error:
        offset = error.pos_in_stream or 0
        rest = outline[offset:].lstrip(" \t")
        if not rest.strip():
            raise Malformed(len(text), f"the last line is incomplete: {TRUNCATED}") from None
        if rest[0] in "'“”‘’":
            raise Malformed(offset, 'a string needs plain double quotes (")') from None
        what = {"\n": "end of line", '"': "string"}.get(rest[0], "word" if rest[0].isalnum() else ascii(rest[0]))
        raise Malformed(offset, f"is not valid HCL: unexpected {what}") from None


def name_of(expression: Expression) -> str:
    return unescape(expression.source[1:-1]) if expression.rule == "string" else expression.source


def _items(body: Expression, lines: Lines) -> list[Item]:
    items = []
    attributes = set()
    for statement in body.parts:
        name, *labels, last = statement.parts
        if statement.rule == "attribute":
            if name.source in attributes:
                raise Malformed(name.start, f'"{name.source}" is set twice')
            attributes.add(name.source)
            value = _value(last, lines)
        else:
            brace = next(child for child in statement.tree.children if isinstance(child, str) and child == "{")
            start = brace.start_pos  # type: ignore[attr-defined]
            value = Node(start, statement.end, lines.at(start), "body", _items(last, lines))
        items.append(Item(name.source, name.start, lines.at(name.start), value, tuple(map(name_of, labels))))
    return items


def _value(expression: Expression, lines: Lines) -> Node:
    start, end, line = expression.start, expression.end, lines.at(expression.start)
    if expression.rule != "object":
        return Node(start, end, line, "leaf", content=expression)
    pairs = (member.parts for member in expression.parts)
    items = [Item(name_of(key), key.start, lines.at(key.start), _value(value, lines)) for key, value in pairs]
    return Node(start, end, line, "object", items, expression)
