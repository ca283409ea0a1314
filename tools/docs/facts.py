"""The page of facts: those that a playbook can reach from its names."""

import inspect
import typing

from meshbot.facts.core.values import Fact, Listing, fact
from meshbot.facts.services.listed import Listed
from meshbot.language import names
from meshbot.language.typecheck import members_of, name_of, result_of
from tools.docs.markdown import link, summary, table


def page():
    yield "# Facts"
    yield "What a cause can read. Any fact may be absent or unknown: see [the language](../playbooks.md#the-language)."
    yield table(
        ("Where", "Names"),
        [
            ("Every cause", _names(names.EVERYWHERE)),
            *((f"`for_each: {each}`", _names(own) or "No more") for each, own in names.BY_FOR_EACH.items()),
            ("`screen`, instead of the names of `for_each`", _names({"listed": Listed})),
        ],
    )
    for owner in sorted(_reachable(), key=lambda owner: owner.__name__):
        yield f"## {owner.__name__}"
        yield summary(owner)
        yield table(
            ("Field", "Type", "Meaning"),
            (
                (f"`{_signature(owner, name, function)}`", _type(result_of(function)), summary(function))
                for name, function in members_of(owner).items()
            ),
        )


def _names(bindings):
    return ", ".join(f"`{name}` ({_type(kind)})" for name, kind in bindings.items())


def _signature(owner, name, function):
    if isinstance(getattr(owner, name), fact):
        return name
    return f"{name}({', '.join(list(inspect.signature(function).parameters)[1:])})"


def _type(kind):
    if typing.get_origin(kind) is Listing:
        return f"list of {_type(typing.get_args(kind)[0])}"
    return link(kind.__name__) if _is_fact(kind) else name_of(kind).replace("Version", "version")


def _is_fact(kind):
    return isinstance(kind, type) and issubclass(kind, Fact)


def _reachable():
    found = set()
    pending = [Listed, *(kind for each in (names.EVERYWHERE, *names.BY_FOR_EACH.values()) for kind in each.values())]
    while pending:
        kind = pending.pop()
        pending += typing.get_args(kind)
        if _is_fact(kind) and kind not in found:
            found.add(kind)
            pending += map(result_of, members_of(kind).values())
    return found
