"""Facts as a playbook reaches them. A type is named `<by the shortest path to it>`, never by its class."""

import inspect
import typing
from collections import deque
from datetime import datetime

from tests.released.internals import ROOT_NAMES, Fact, Listing, fact, members_of, result_of

_PLAIN = {str: "text", int: "number", float: "number", bool: "boolean", datetime: "time"}


def fact_graph():
    """By scope, the root names; and by type, its members. A lookup is `name(required, optional=)`."""
    paths, pending = {}, deque()

    def name_of(kind, path):
        if typing.get_origin(kind) is Listing:
            return f"list of {name_of(typing.get_args(kind)[0], f'{path}[]')}"
        if not (isinstance(kind, type) and issubclass(kind, Fact)):
            return _PLAIN.get(kind) or ("version" if hasattr(kind, "parse") else "JSON")
        if kind not in paths:
            paths[kind] = path
            pending.append(kind)
        return f"<{paths[kind]}>"

    graph = {scope: {name: name_of(kind, name) for name, kind in own.items()} for scope, own in ROOT_NAMES.items()}
    while pending:
        owner = pending.popleft()
        graph[f"<{paths[owner]}>"] = {
            name + _arguments(owner, name, function): name_of(result_of(function), f"{paths[owner]}.{name}")
            for name, function in members_of(owner).items()
        }
    return graph


def _arguments(owner, name, function):
    if isinstance(getattr(owner, name), fact):
        return ""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    return f"({', '.join(each.name + '=' * (each.default is not each.empty) for each in parameters)})"


def lost_facts(released, today):
    """Walks both graphs in step, so that every path is covered even where a class has been split or merged."""
    pending = deque((scope, scope, f"[{scope}] ") for scope in released if not scope.startswith("<"))
    seen = set()
    while pending:
        old, new, path = pending.popleft()
        offered = {form: kind for member, kind in today.get(new, {}).items() for form in _ways_to_write(member)}
        for member, was in released[old].items():
            now = offered.get(member, "gone")
            if was.partition("<")[:2] != now.partition("<")[:2]:
                yield f"{path}{member} was {was}, and is {now}"
            elif "<" in was and (pair := (was[was.index("<") :], now[now.index("<") :])) not in seen:
                seen.add(pair)
                pending.append((*pair, f"{path}{member}."))


def _ways_to_write(member):
    yield member
    name, _, arguments = member.rstrip(")").partition("(")
    arguments = arguments.split(", ")
    for count in range(len(arguments) + 1):
        if "(" in member and all(each.endswith("=") for each in arguments[count:]):
            yield f"{name}({', '.join(each.rstrip('=') for each in arguments[:count])})"
