"""What a condition reads, going by its syntax tree and through every `let` name that it uses."""

from collections.abc import Iterator

from jinja2 import nodes

from meshbot.language.syntax import parse_expression
from meshbot.playbooks.cause import Cause


def reads_name(cause: Cause, condition: str | None, name: str) -> bool:
    return any(isinstance(node, nodes.Name) and node.name == name for node in _nodes(cause, condition))


def rests_on_envoy(cause: Cause) -> bool:
    """Whether it cannot fire without what a proxy says of itself."""
    firing = [condition for condition in (cause.confirmed_when, cause.likely_when) if condition]
    return _reads_a_proxy(cause, cause.applies_when) or all(_reads_a_proxy(cause, each) for each in firing)


def _reads_a_proxy(cause: Cause, condition: str | None) -> bool:
    for node in _nodes(cause, condition):
        match node:
            case nodes.Getattr(attr="envoy") | nodes.Getitem(arg=nodes.Const(value="envoy")):
                # mesh.envoy only says which ways to a proxy are open.
                if not (isinstance(node.node, nodes.Name) and node.node.name == "mesh"):
                    return True
            case nodes.Filter(name="map" | "selectattr" | "rejectattr"):
                paths = (*node.args[:1], *(each.value for each in node.kwargs))
                if any(isinstance(each, nodes.Const) and "envoy" in str(each.value).split(".") for each in paths):
                    return True
    return False


def _nodes(cause: Cause, condition: str | None) -> Iterator[nodes.Node]:
    waiting, unread = [condition] if condition else [], dict(cause.let)
    while waiting:
        root = parse_expression(waiting.pop())
        for node in (root, *root.find_all(nodes.Expr)):
            if isinstance(node, nodes.Name) and node.name in unread:
                waiting.append(unread.pop(node.name))
            yield node
