"""Adds, replaces and removes items of a syntax tree in its text, in the layout that the text has."""

import re
from collections import Counter

from meshbot.jobfiles.syntax.tree import Item, Node


def indent_unit(text: str) -> str:
    """The commonest step of indentation after an opening bracket."""
    steps = re.findall(r"^([ \t]*+)[^\n]*[{\[]\n(?=\1([ \t]+)\S)", text, re.MULTILINE)
    return Counter(step for _, step in steps).most_common(1)[0][0] if steps else "  "


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _indent_at(text: str, offset: int) -> str:
    line = text[_line_start(text, offset) : _line_end(text, offset)]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _starts_line(text: str, offset: int) -> bool:
    return not text[_line_start(text, offset) : offset].strip()


def _indented(piece: str, indent: str) -> str:
    return piece.replace("\n", "\n" + indent)


def _is_file(text: str, node: Node) -> bool:
    return node.kind == "body" and node.end - node.start == len(text)


def replace_value(text: str, node: Node, value: str) -> str:
    return text[: node.start] + _indented(value, _indent_at(text, node.start)) + text[node.end :]


def is_folded(text: str, node: Node) -> bool:
    """Whether the closing bracket shares its line, as in `sidecar_service {}`."""
    return not _is_file(text, node) and not _starts_line(text, node.end - 1)


def unfold(text: str, node: Node) -> str:
    indent = _indent_at(text, node.start)
    inside = text[node.start + 1 : node.end - 1].strip()
    rows = f"\n{indent}{indent_unit(text)}{inside}" if inside else ""
    return f"{text[: node.start + 1]}{rows}\n{indent}{text[node.end - 1 :]}"


def insert_hcl(text: str, parent: Node, piece: str, *, is_block: bool) -> str:
    """Into a parent that is not folded: a block goes last, and an attribute after those that open the parent."""
    if _is_file(text, parent):
        return text + ("" if text.endswith("\n") else "\n") + piece + "\n"
    on_own_line = [item for item in parent.items if _starts_line(text, item.start)]
    indent = _indent_at(text, on_own_line[0].start) if on_own_line else _indent_at(text, parent.end - 1)
    indent += "" if on_own_line else indent_unit(text)
    first_block = next((index for index, item in enumerate(parent.items) if item.is_block), None)
    if is_block or first_block is None:
        position = _line_start(text, parent.end - 1) - 1
    else:
        position = _line_end(text, parent.items[first_block - 1].value.end if first_block else parent.start)
    gap = "\n" if is_block and parent.items and text[position - 1] != "\n" else ""
    return f"{text[:position]}{gap}\n{indent}{_indented(piece, indent)}{text[position:]}"


def insert_with_comma(text: str, parent: Node, piece: str) -> str:
    """Into a JSON object or any list."""
    if not parent.items:
        indent = _indent_at(text, parent.start)
        inside = _indented("\n" + piece, indent + indent_unit(text)) + "\n" + indent
        return text[: parent.start + 1] + inside + text[parent.end - 1 :]
    last = parent.items[-1]
    if _starts_line(text, last.start):
        added = _indented(",\n" + piece, _indent_at(text, last.start))
    else:
        added = ", " + re.sub(r"\n[ \t]*", " ", piece)
    return text[: last.value.end] + added + text[last.value.end :]


def remove_item(text: str, parent: Node, item: Item, *, is_json: bool = False) -> str:
    start, end = item.start, item.value.end
    if is_json and item is parent.items[-1] and len(parent.items) > 1:
        # The comma before it has to go too.
        return text[: parent.items[-2].value.end] + text[end:]
    if comma := re.compile(r"\s*,[ \t]*").match(text, end):
        end = comma.end()
    if _starts_line(text, start) and re.fullmatch(r"\s*((#|//).*)?", text[end : _line_end(text, end)]):
        start, end = _line_start(text, start), _line_end(text, end) + 1
        if text[:start].endswith("\n\n") and re.match(r"[ \t]*[\n}]", text[end:]):
            start -= 1
    return text[:start] + text[end:]
