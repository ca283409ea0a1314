"""Checks an expression without running it, from the types that facts declare, so a misspelled field is caught."""

import inspect
import types
import typing
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote

from jinja2 import nodes

from meshbot.facts.core.values import Fact, Listing, Version, fact, is_visible
from meshbot.facts.mesh import Mesh
from meshbot.facts.pasted import Pasted
from meshbot.language.evaluation import ARITHMETIC, ASSUMPTIONS
from meshbot.language.operators import FILTERS, TESTS, compiled
from meshbot.language.syntax import ExpressionError, parse_expression, parse_template
from meshbot.report.words import counted
from meshbot.spelling import did_you_mean

MAX_NESTED_LOOPS = 3

_KEEP_THE_LIST = ("selectattr", "rejectattr", "select", "reject", "unique", "sort", "list")
_GIVE = {
    **dict.fromkeys(("any", "all"), bool),
    **dict.fromkeys(("length", "int"), int),
    "version": Version,
}
# These pass their arguments on, so their signatures do not show how many they take.
_TEXT_FILTER_ARGUMENTS = {
    **dict.fromkeys(("string", "lower", "upper", "json", "quote"), (0,)),
    "replace": (2,),
    "truncate": (0, 1),
}


def fact_classes() -> dict[str, type]:
    """By name. Importing Mesh has imported them all."""
    classes: dict[str, type] = {"Mesh": Mesh}
    pending = [Fact]
    while pending:
        subclasses = pending.pop().__subclasses__()
        classes |= {subclass.__name__: subclass for subclass in subclasses}
        pending += subclasses
    return classes


@cache
def members_of(owner: type) -> dict[str, Any]:
    """The function behind each member that playbooks can see."""
    members = {name: member for base in reversed(owner.__mro__) for name, member in vars(base).items()}
    return {name: getattr(member, "func", member) for name, member in members.items() if is_visible(member)}


@cache
def result_of(function: Any) -> Any:
    """Any fact may be absent, so `X | None` counts as X."""
    result = typing.get_type_hints(function, localns={**fact_classes(), "Listing": Listing, "datetime": datetime})[
        "return"
    ]
    if typing.get_origin(result) in (types.UnionType, typing.Union):
        options = [option for option in typing.get_args(result) if option is not type(None)]
        return options[0] if len(options) == 1 else Any
    return result


def item_of(kind: Any) -> Any:
    if kind is not Any and typing.get_origin(kind) is not Listing:
        raise ExpressionError(f"a list is wanted, not {name_of(kind)}")
    return Any if kind is Any else typing.get_args(kind)[0]


def name_of(kind: Any) -> str:
    if typing.get_origin(kind) is Listing:
        return f"list of {name_of(item_of(kind))}"
    return {str: "text", int: "number", float: "number", bool: "boolean", datetime: "time", Any: "JSON"}.get(
        kind, getattr(kind, "__name__", "value")
    )


def _is_fact(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Fact)


def _list_of(kind: Any) -> Any:
    return Listing[kind]


class Checker:
    """Each method raises ExpressionError for the first mistake."""

    def __init__(self, names: Mapping[str, Any], paste_values: Collection[str]) -> None:
        self.names = dict(names)
        self._paste_values = paste_values

    def with_names(self, **names: Any) -> "Checker":
        return Checker({**self.names, **names}, self._paste_values)

    def expression(self, source: str) -> Any:
        return self._type(parse_expression(source))

    def condition(self, source: str) -> None:
        self._boolean(parse_expression(source))

    def template(self, source: str) -> None:
        self._body(parse_template(source))

    def _boolean(self, node: nodes.Node) -> None:
        """Strict, because a list or a name that merely exists is the commonest way to a wrong verdict."""
        if isinstance(node, nodes.And | nodes.Or | nodes.Not):
            for operand in node.iter_child_nodes():
                self._boolean(operand)
        elif (kind := self._type(node)) not in (bool, Any):
            hint = "`| any` or `is empty`" if typing.get_origin(kind) is Listing else "`is present` or a comparison"
            raise ExpressionError(f"a condition must be true or false, not {name_of(kind)}: add {hint}")

    def _body(self, body: list[nodes.Node], loops: int = 0) -> None:
        for node in body:
            match node:
                case nodes.Output():
                    for part in node.nodes:
                        kind = str if isinstance(part, nodes.TemplateData) else self._type(part)
                        if _is_fact(kind):
                            raise ExpressionError(f"a {kind.__name__} cannot be shown: name one of its fields")
                case nodes.If():
                    self._type(node.test)
                    self._body([*node.body, *node.elif_, *node.else_], loops)
                case nodes.For(target=nodes.Name() as target, else_=[], test=None):
                    if loops == MAX_NESTED_LOOPS:
                        raise ExpressionError(f"loops may be nested only {MAX_NESTED_LOOPS} deep")
                    self.with_names(**{target.name: item_of(self._type(node.iter))})._body(node.body, loops + 1)
                case _:
                    raise ExpressionError("a template may hold only {{ values }}, {% if %} and a plain {% for %}")

    def _type(self, node: nodes.Node) -> Any:
        if getattr(node, "dyn_args", None) or getattr(node, "dyn_kwargs", None):
            raise ExpressionError("* and ** are not part of the playbook language")
        match node:
            case nodes.Const(value=None):
                raise ExpressionError("nothing equals none: write `is absent` or `is present`")
            case nodes.Const():
                return type(node.value)
            case nodes.Name():
                if node.name not in self.names:
                    raise ExpressionError(f'there is no "{node.name}" here.{did_you_mean(node.name, self.names)}')
                return self.names[node.name]
            case nodes.Getattr():
                return self._member(self._type(node.node), node.attr)
            case nodes.Getitem(arg=nodes.Const(value=str() as name)) if _is_fact(owner := self._type(node.node)):
                return self._member(owner, name)
            case nodes.Getitem(arg=nodes.Const(value=str())):
                return Any
            case nodes.Call(node=nodes.Getattr() as method, kwargs=[]):
                return self._call(method, node.args)
            case nodes.Call(node=nodes.Name(name=name)):
                if name not in ASSUMPTIONS or len(node.args) != 1 or node.kwargs:
                    raise ExpressionError("the only functions are surely(condition) and maybe(condition)")
                self._boolean(node.args[0])
                return bool
            case nodes.Filter() if node.node:
                return self._filter(node, self._type(node.node))
            case nodes.Test(name="known", args=[]):
                pass
            case nodes.Test():
                self._test(node.name, node.args)
            case nodes.Compare():
                self._compare(node)
        return self._combination(node, [self._type(child) for child in _operands(node)])

    def _combination(self, node: nodes.Node, operands: list[Any]) -> Any:
        match node:
            case nodes.And() | nodes.Or() | nodes.Not() | nodes.Compare() | nodes.Test():
                return bool
            case nodes.Concat():
                return str
            case nodes.CondExpr():
                return operands[1]
            case nodes.List() | nodes.Tuple():
                return _list_of(operands[0] if operands else Any)
            case nodes.Getitem():
                return item_of(operands[0]) if operands[1] is int else Any
        if type(node) in (*ARITHMETIC, nodes.Neg):
            return operands[0]
        raise ExpressionError(f"{type(node).__name__} is not part of the playbook language")

    def _member(self, owner: Any, name: str, *, called: bool = False) -> Any:
        if owner is Any:
            return Any
        members = members_of(owner) if isinstance(owner, type) else {}
        if owner is Pasted and name not in members and name in self._paste_values:
            return str
        if name not in members:
            valid = [*members, *(self._paste_values if owner is Pasted else ())]
            raise ExpressionError(f'{name_of(owner)} has no "{name}".{did_you_mean(name, valid)}')
        if called == isinstance(getattr(owner, name), fact):
            raise ExpressionError(f'"{name}" takes no arguments' if called else f'"{name}" needs arguments: {name}(…)')
        return result_of(members[name])

    def _call(self, method: nodes.Getattr, arguments: list[nodes.Expr]) -> Any:
        owner = self._type(method.node)
        if owner is Any:
            raise ExpressionError(f'JSON has no "{method.attr}" to call')
        result = self._member(owner, method.attr, called=True)
        wanted = list(inspect.signature(members_of(owner)[method.attr]).parameters)[1:]
        if len(arguments) != len(wanted):
            raise ExpressionError(f'"{method.attr}" takes {", ".join(wanted)}')
        for argument in arguments:
            self._type(argument)
        if method.attr == "get":
            _check_path(owner.__name__.lower(), arguments[0])
        return result

    def _compare(self, node: nodes.Compare) -> None:
        left = self._type(node.expr)
        for operand in node.ops:
            kinds = {left, self._type(operand.expr)}
            ordering = operand.op in ("gt", "gteq", "lt", "lteq")
            if Version in kinds and kinds & {int, float}:
                raise ExpressionError("write a version in quotes: as a number, 1.10 is 1.1")
            if ordering and str in kinds and Version not in kinds:
                raise ExpressionError("text has no order here: use the `version` or `int` filter first")
            if operand.op in ("eq", "ne") and kinds == {str, int}:
                raise ExpressionError("text never equals a number: use the `int` or `string` filter")

    def _test(self, name: str, arguments: list[nodes.Expr]) -> None:
        if name == "known":
            raise ExpressionError('"known" can only be written as `value is known`')
        if name not in TESTS:
            raise ExpressionError(f'there is no test "{name}".{did_you_mean(name, [*TESTS, "known"])}')
        _check_arguments(name, TESTS[name], len(arguments))
        if name == "matching" and isinstance(arguments[0], nodes.Const):
            compiled(_literal(arguments[0], name))

    def _filter(self, node: nodes.Filter, subject: Any) -> Any:
        name = node.name
        if name not in FILTERS:
            raise ExpressionError(f'there is no filter "{name}".{did_you_mean(name, FILTERS)}')
        if name in _TEXT_FILTER_ARGUMENTS and len(node.args) not in _TEXT_FILTER_ARGUMENTS[name]:
            raise ExpressionError(f'"{name}" cannot take {counted(len(node.args), "argument")}')
        _check_arguments(name, FILTERS[name], len(node.args), [str(keyword.key) for keyword in node.kwargs])
        arguments = [*node.args, *(keyword.value for keyword in node.kwargs if keyword.key != "reverse")]
        kinds = [self._type(argument) for argument in arguments]
        if name in ("selectattr", "rejectattr", "map") or (name == "sort" and arguments):
            field = item_of(subject)
            for part in _literal(arguments.pop(0) if arguments else None, name).split("."):
                field = self._member(field, part)
            if name == "map":
                return _list_of(field)
        if name.startswith(("select", "reject")) and arguments:
            self._test(_literal(arguments[0], name), arguments[1:])
        if name == "extract":
            self._test("matching", arguments)
        if name in _KEEP_THE_LIST:
            return _list_of(item_of(subject))
        if name in ("first", "min", "max", "flatten"):
            return item_of(subject)
        if name in ("default", "if_unknown"):
            return kinds[0] if subject is Any and kinds else subject
        return _GIVE.get(name, str)


def _operands(node: nodes.Node) -> list[nodes.Node]:
    return [child.expr if isinstance(child, nodes.Operand) else child for child in node.iter_child_nodes()]


def _literal(node: nodes.Node | None, filter_name: str) -> str:
    if not (isinstance(node, nodes.Const) and isinstance(node.value, str)):
        raise ExpressionError(f'"{filter_name}" wants text in quotes')
    return node.value


def _check_arguments(name: str, function: Any, count: int, keywords: Collection[str] = ()) -> None:
    try:
        inspect.signature(function).bind(*range(count + 1), **dict.fromkeys(keywords))
    except TypeError as error:
        raise ExpressionError(f'"{name}": {error}') from None


def _check_path(source: str, argument: nodes.Expr) -> None:
    # Imported here, because it loads httpx, which an offline answer otherwise does without.
    from meshbot.sources.http.allowlist import is_allowed

    parts = argument.nodes if isinstance(argument, nodes.Concat) else [argument]
    if not isinstance(parts[0], nodes.Const):
        raise ExpressionError(f"write the path in quotes, and join values to it: {source}.get('/v1/…/' ~ name)")
    written = "".join(str(part.value) if isinstance(part, nodes.Const) else "NAME" for part in parts)
    path, _, query = written.partition("?")
    if not is_allowed(source, "GET", unquote(path), dict(parse_qsl(query, keep_blank_values=True))):
        hint = "" if path.startswith("/v1/") else ": a path starts with /v1/"
        raise ExpressionError(f"{written} is not a GET that meshbot may send to {source.capitalize()}{hint}")
