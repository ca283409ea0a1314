"""Reads the commonest filters of a resolver's subsets, for when Consul cannot be asked to apply them."""

import re

from meshbot.facts.core.doc import Doc
from meshbot.facts.core.values import Unknown

_VALUE = r"""(?:"(?P<quoted>[^"\\]*)"|(?P<bare>[\w.-]+))"""
_META = re.compile(rf"Service\.Meta\.(?P<key>[\w-]+)\s*==\s*{_VALUE}")
_TAG = (re.compile(rf"{_VALUE}\s+in\s+Service\.Tags"), re.compile(rf"Service\.Tags\s+contains\s+{_VALUE}"))


def selects(expression: str, meta: Doc, tags: Doc) -> bool:
    """Whether a filter on one meta value or one tag selects a sidecar. Any other filter is unknown."""
    expression = expression.strip()
    if found := _META.fullmatch(expression):
        values = [meta.text(found["key"]) or ""]
    elif found := _TAG[0].fullmatch(expression) or _TAG[1].fullmatch(expression):
        values = list(tags.strings())
    else:
        raise Unknown(f"only Consul can apply the filter {expression}")
    if (found["bare"] or found["quoted"]) in values:
        return True
    if any("${" in value for value in values):
        raise Unknown("a tag or meta value depends on the node")
    return False
