"""A job file's variables and locals. `-var` wins over `-var-file`, that over NOMAD_VAR_*, and that over the default."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from meshbot.errors import FileError
from meshbot.jobfiles.expressions.evaluation import MAX_STEPS, Scope, TooMuchWork
from meshbot.jobfiles.expressions.values import (
    Failed,
    Undeclared,
    Unevaluated,
    element,
    to_bool,
    to_list,
    to_map,
    to_number,
    to_set,
    to_string,
)
from meshbot.jobfiles.syntax.hcl2 import Expression, name_of, parse_expression, parse_hcl
from meshbot.jobfiles.syntax.json_tree import parse_json
from meshbot.jobfiles.syntax.scanner import Malformed
from meshbot.jobfiles.syntax.tree import Item, Node
from meshbot.textfile import read_text

ENV_PREFIX = "NOMAD_VAR_"
_PRIMITIVES: dict[str, Callable[[Any], Any]] = {"string": to_string, "number": to_number, "bool": to_bool}


@dataclass(frozen=True)
class Inputs:
    flags: Mapping[str, str] = field(default_factory=dict)
    files: Sequence[Path] = ()
    from_files: Mapping[str, Any] = field(default_factory=dict)
    environ: Mapping[str, str] = field(default_factory=lambda: os.environ)


def read_inputs(flags: Mapping[str, str], files: Sequence[Path]) -> Inputs:
    values = {}
    for path in files:
        text = read_text(path)
        is_json = text.lstrip().startswith("{")
        for item in (parse_json if is_json else parse_hcl)(path, text).items:
            if item.is_block:
                raise FileError(path, item.line, "a variable file holds only lines of the form name = value")
            values[item.name] = _json_value(item.value) if is_json else evaluate(path, item, Scope())
    return Inputs(flags, files, values)


def _json_value(node: Node) -> Any:
    if node.kind == "object":
        return {item.name: _json_value(item.value) for item in node.items}
    return [_json_value(item.value) for item in node.items] if node.kind == "list" else node.content


@contextmanager
def errors_at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except (Undeclared, Malformed) as error:
        raise FileError(path, line, str(error)) from None
    except TooMuchWork:
        raise FileError(path, line, f"takes more than the limit of {MAX_STEPS:,} steps to evaluate") from None
    except RecursionError:
        raise FileError(path, line, "this expression is nested too deeply") from None


def evaluate(path: Path, attribute: Item, scope: Scope) -> Any:
    """The attribute's value, or the Unevaluated that stands for it."""
    with errors_at(path, attribute.line):
        try:
            return scope.value(attribute.value.content)
        except Undeclared:
            raise
        except Unevaluated as gap:
            return gap


def declarations(root: Node) -> dict[str, Item]:
    """Each variable's `variable` block, or its line in a `variables` block."""
    found = {item.name: item for block in root.named("variables") for item in block.value.items if not item.is_block}
    return found | {block.labels[0]: block for block in root.named("variable") if block.labels}


def scope_for(path: Path, root: Node, inputs: Inputs) -> Scope:
    variables: dict[str, Callable[[], Any]] = {}
    local_values: dict[str, Callable[[], Any]] = {}
    scope = Scope({"var": variables, "local": local_values})
    under_way: set[str] = set()

    def local_value(item: Item) -> Any:
        if item.name in under_way:
            raise FileError(path, item.line, f'"local.{item.name}" depends on itself')
        under_way.add(item.name)
        return evaluate(path, item, scope)

    values = {}
    for name, declaration in declarations(root).items():
        with errors_at(path, declaration.line):
            values[name] = _variable(path, name, declaration, inputs, Scope(budget=scope.budget))
        variables[name] = partial(values.__getitem__, name)
    for item in (item for block in root.named("locals") for item in block.value.items if not item.is_block):
        if item.name in local_values:
            raise FileError(path, item.line, f'"local.{item.name}" is set twice')
        local_values[item.name] = cache(partial(local_value, item))
    return scope


def _variable(path: Path, name: str, declaration: Item, inputs: Inputs, scope: Scope) -> Any:
    settings = {item.name: item for item in declaration.value.items if not item.is_block}
    default = settings.get("default") if declaration.is_block else declaration
    value = Unevaluated(f'variable "{name}" has no value: give it with -var or -var-file')
    if default:
        value = evaluate(path, default, scope)
    if declaration.is_block and "type" in settings:
        wanted = settings["type"].value.content
    else:
        # With no type, a variable has that of its default.
        implied = {str: "string", int: "number", float: "number", bool: "bool", list: "list", dict: "map"}
        wanted = parse_expression(implied.get(type(value), "untyped")).parts[0]

    typed_in = inputs.flags.get(name, None if name in inputs.from_files else inputs.environ.get(ENV_PREFIX + name))
    try:
        if typed_in is None:
            return _conform(inputs.from_files.get(name, value), wanted)
        is_text = wanted.source in ("string", "number", "untyped")
        return _conform(typed_in if is_text else scope.value(parse_expression(typed_in)), wanted)
    except (Failed, Malformed):
        raise FileError(path, declaration.line, f'the value of variable "{name}" does not fit its type') from None
    except Unevaluated as gap:
        return gap


def _conform(value: Any, wanted: Expression) -> Any:
    if value is None or isinstance(value, Unevaluated):
        return value
    if wanted.source in _PRIMITIVES:
        return _PRIMITIVES[wanted.source](value)
    if wanted.rule != "function_call" or len(wanted.parts) != 2:
        return value
    inner = wanted.parts[1].parts[0]
    match wanted.parts[0].source, inner.rule:
        case "list", _:
            return [_conform(item, inner) for item in to_list(value)]
        case "set", _:
            return to_set([_conform(item, inner) for item in to_list(value)])
        case "map", _:
            return {key: _conform(item, inner) for key, item in to_map(value).items()}
        case "tuple", "tuple":
            return [_conform(element(value, index), part) for index, part in enumerate(inner.parts)]
        case "object", "object":
            members = (member.parts for member in inner.parts)
            return {name_of(key): _conform(element(value, name_of(key)), part) for key, part in members}
    return value
