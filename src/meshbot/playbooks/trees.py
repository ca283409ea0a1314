"""The syntax tree of a whole cause, for finding out what it reads without running it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jinja2 import nodes

from meshbot.language.syntax import ExpressionError, is_template, parse_expression, parse_template
from meshbot.playbooks.cause import Cause


def tree_of(cause: Cause) -> nodes.Template:
    return nodes.Template(list(_parsed(cause.model_dump(exclude={"tests"}))))


def _parsed(part: Any) -> Iterator[nodes.Node]:
    """Every expression and template in a part of a playbook. Plain sentences do not parse."""
    if isinstance(part, dict | list | tuple):
        for child in part.values() if isinstance(part, dict) else part:
            yield from _parsed(child)
    elif isinstance(part, str):
        with suppress(ExpressionError):
            yield from parse_template(part) if is_template(part) else [parse_expression(part)]
