"""Evaluates expressions over facts, in three-valued logic.

Jinja2's own runtime is not used, because it has no third value: two nulls are equal, `default` hides a gap, and
`unknown or true` cannot be told from `unknown`. Walking the tree also reaches nothing but facts, so it is the sandbox.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from jinja2 import nodes

from meshbot.facts.core.values import Listing, Unknown, is_visible, or_else
from meshbot.language.operators import COMPARISONS, FILTERS, TESTS, attribute, bounded, listing, plain, shown
from meshbot.language.syntax import ExpressionError, parse_expression

ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    nodes.Add: operator.add,
    nodes.Sub: operator.sub,
    nodes.Mul: operator.mul,
    nodes.FloorDiv: operator.floordiv,
}
# What each makes of a condition that is unknown.
ASSUMPTIONS = {"surely": False, "maybe": True}


@dataclass(frozen=True)
class Unseen:
    """Stands for a subject that could not be read. At most its name is known."""

    reason: str
    name: str | None = None


class Scope:
    """The names that one cause can read about one subject. Its `let` names are worked out on first use."""

    def __init__(self, bindings: Mapping[str, Any], lets: Mapping[str, str] | None = None) -> None:
        self._values = dict(bindings)
        self._lets = lets or {}

    def with_names(self, **bindings: Any) -> "Scope":
        return Scope({**self._values, **bindings}, self._lets)

    def holds(self, condition: str) -> bool:
        """Raises Unknown when the answer depends on something unknown."""
        value = self.value(condition)
        if value is not None and not isinstance(value, bool):
            raise ExpressionError(f"a condition must give true or false: {condition}")
        return bool(value)

    def value(self, expression: str) -> Any:
        return self.evaluate(parse_expression(expression))

    def evaluate(self, node: nodes.Node) -> Any:
        match node:
            case nodes.Getattr():
                return self._attribute(node.node, node.attr)
            case nodes.Name():
                return self._name(node.name)
            case nodes.Const():
                return node.value
            case nodes.And():
                return self._either(node, decisive=False)
            case nodes.Or():
                return self._either(node, decisive=True)
            case nodes.Not():
                return not self.evaluate(node.node)
            case nodes.Compare():
                return self._compare(node)
            case nodes.Test(name="known"):
                return self._is_known(node.node)
            case nodes.Test():
                return self._apply(TESTS, node)
            case nodes.Filter(name="if_unknown", node=nodes.Expr() as value, args=[fallback]):
                return self.evaluate(value if self._is_known(value) else fallback)
            case nodes.Call(node=nodes.Name(name=name), args=[condition]) if name in ASSUMPTIONS:
                return or_else(lambda: bool(self.evaluate(condition)), ASSUMPTIONS[name])
            case nodes.Filter():
                return self._apply(FILTERS, node)
            case nodes.Call(node=nodes.Getattr() as method):
                return self._call(method, node.args)
            case nodes.CondExpr():
                chosen = node.expr1 if self.evaluate(node.test) else node.expr2
                return self.evaluate(chosen) if chosen else None
            case nodes.List() | nodes.Tuple():
                return Listing(node.items).flat(lambda item: [self.evaluate(item)])
            case nodes.Getitem():
                return self._item(node)
            case nodes.Concat():
                parts = [self.evaluate(part) for part in node.nodes]
                return None if any(part is None for part in parts) else bounded("".join(map(shown, parts)))
            case nodes.Neg():
                return None if (number := self.evaluate(node.node)) is None else -number
            case nodes.BinExpr() if type(node) in ARITHMETIC:
                return self._arithmetic(node)
        raise ExpressionError(f"{type(node).__name__} is not part of the playbook language")

    def _name(self, name: str) -> Any:
        if name not in self._values:
            if name not in self._lets:
                raise ExpressionError(f'there is no "{name}"')
            try:
                self._values[name] = self.value(self._lets[name])
            except Unknown as unknown:
                self._values[name] = Unseen(unknown.reason)
        value = self._values[name]
        if isinstance(value, Unseen):
            raise Unknown(value.reason)
        return value

    def _attribute(self, owner: nodes.Node, name: str) -> Any:
        if name == "name" and isinstance(owner, nodes.Name):
            unseen = self._values.get(owner.name)
            if isinstance(unseen, Unseen) and unseen.name:
                return unseen.name
        return attribute(self.evaluate(owner), name)

    def _either(self, node: nodes.BinExpr, *, decisive: bool) -> bool:
        """One decisive side settles it, even when the other is unknown."""
        unknown = None
        for side in (node.left, node.right):
            try:
                if bool(self.evaluate(side)) is decisive:
                    return decisive
            except Unknown as error:
                unknown = unknown or error
        if unknown:
            raise unknown
        return not decisive

    def _compare(self, node: nodes.Compare) -> bool:
        left = self.evaluate(node.expr)
        for operand in node.ops:
            right = self.evaluate(operand.expr)
            if not COMPARISONS[operand.op](left, right):
                return False
            left = right
        return True

    def _is_known(self, node: nodes.Node) -> bool:
        try:
            value = self.evaluate(node)
        except Unknown:
            return False
        return not (isinstance(value, Listing) and value.gap and not value.known)

    def _apply(self, table: Mapping[str, Callable[..., Any]], node: nodes.Filter | nodes.Test) -> Any:
        if node.name not in table or node.node is None:
            raise ExpressionError(f'there is no filter or test "{node.name}"')
        value = self.evaluate(node.node)
        keywords = {str(keyword.key): self.evaluate(keyword.value) for keyword in node.kwargs}
        return table[node.name](value, *map(self.evaluate, node.args), **keywords)

    def _call(self, method: nodes.Getattr, arguments: list[nodes.Expr]) -> Any:
        owner = self.evaluate(method.node)
        if owner is not None and not is_visible(getattr(type(owner), method.attr, None)):
            raise ExpressionError(f'{type(owner).__name__} has no "{method.attr}" to call')
        values = [self._path(each) if method.attr == "get" else self.evaluate(each) for each in arguments]
        if owner is None or any(value is None for value in values):
            return None
        return plain(getattr(owner, method.attr)(*values))

    def _path(self, node: nodes.Expr) -> str | None:
        """Only the playbook's own text shapes a request: each value stays within one segment or parameter."""
        path = ""
        for part in node.nodes if isinstance(node, nodes.Concat) else [node]:
            if (value := self.evaluate(part)) is None:
                return None
            text = shown(value)
            if not isinstance(part, nodes.Const):
                # Agents decode a path before they route it, so escaping a slash would not be enough.
                if "?" not in path and (not text.strip(".") or "/" in text or "%" in text):
                    raise Unknown(f'"{text}" cannot be one part of a request\'s path')
                text = quote(text, safe="", errors="replace")
            path += text
        return path

    def _item(self, node: nodes.Getitem) -> Any:
        owner, key = self.evaluate(node.node), self.evaluate(node.arg)
        if isinstance(key, int):
            key += len(listing(owner)) if key < 0 else 0
            return next((item for index, item in enumerate(listing(owner)) if index == key), None)
        return None if key is None else attribute(owner, key)

    def _arithmetic(self, node: nodes.BinExpr) -> Any:
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        if isinstance(node, nodes.Add) and (isinstance(left, Listing) or isinstance(right, Listing)):
            return bounded(Listing([left, right]).flat(listing))
        if left is None or right is None:
            return None
        if not (isinstance(left, int | float) and isinstance(right, int | float)):
            raise ExpressionError("arithmetic is for numbers: join text with ~")
        return bounded(ARITHMETIC[type(node)](left, right))
