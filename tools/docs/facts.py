"""The page of facts: those that a playbook can reach from its names."""

import inspect
import typing
from itertools import groupby

from meshbot.facts.core.values import Fact, Listing, fact
from meshbot.facts.services.listed import Listed
from meshbot.language import names
from meshbot.language.typecheck import Checker, members_of, name_of, result_of
from meshbot.playbooks.library import load_playbooks
from tools.docs.common_facts import COMMON_FACTS
from tools.docs.fact_usage import facts_checked, sole_readers
from tools.docs.markdown import link, prose, summary, table
from tools.docs.playbooks import source_link

_COLUMNS = ("Field", "Type", "Meaning")


def page():
    playbooks = load_playbooks()
    common = _common_facts()
    helpers = {member: cause for member, cause in sole_readers(playbooks).items() if member not in common}
    members = [(owner, name) for owner in sorted(_reachable(), key=name_of) for name in members_of(owner)]
    yield "# Facts"
    yield (
        "A fact is something that a cause can read. Any fact may be absent or unknown: see "
        f"[the language](../playbooks.md#the-language). Most playbooks need only the {link('Common facts')}. The rest "
        f"are listed under {link('Facts by type')} and {link('Helpers for one cause')}."
    )
    yield from _opening()
    yield from _by_type(members, helpers)
    yield from _by_cause([member for member in members if member in helpers], helpers, playbooks)


def _opening():
    yield "## Common facts"
    yield "Each example is true of the healthy mesh that a playbook's own tests start from."
    yield table(
        ("`for_each`", "Fact", "Meaning", "Example of a condition"),
        ((each.for_each, f"`{each.fact}`", each.meaning, f"`{each.condition}`") for each in COMMON_FACTS),
    )
    yield "## Names"
    yield "An expression starts from one of these names."
    yield table(
        ("Where", "Names"),
        [
            ("Every cause", _names(names.EVERYWHERE)),
            *((f"`for_each: {each}`", _names(own) or "No others") for each, own in names.BY_FOR_EACH.items()),
            ("`screen`, instead of the names of `for_each`", _names({"listed": Listed})),
        ],
    )


def _by_type(members, helpers):
    yield "## Facts by type"
    for owner, group in groupby(members, key=lambda member: member[0]):
        own = list(group)
        yield f"### {owner.__name__}"
        yield summary(owner)
        if general := [_row(*member) for member in own if member not in helpers]:
            yield table(_COLUMNS, general)
        if apart := [f"[{name}](#{helpers[owner, name]})" for _, name in own if (owner, name) in helpers]:
            yield f"Helpers: {', '.join(apart)}."


def _by_cause(members, helpers, playbooks):
    yield "## Helpers for one cause"
    yield "Only one built-in cause reads each of these facts. Your playbooks can read them like any other."
    for cause_id, own in groupby(sorted(members, key=helpers.get), key=helpers.get):
        yield f"### {cause_id}"
        yield f"{source_link(playbooks, cause_id)}: {prose(playbooks.causes[cause_id].title)}."
        yield table(("Of", *_COLUMNS), ((link(owner.__name__), *_row(owner, name)) for owner, name in own))


def _common_facts():
    with facts_checked() as met:
        for each in COMMON_FACTS:
            Checker({**names.EVERYWHERE, **names.BY_FOR_EACH[each.for_each]}, ()).condition(each.condition)
    return met


def _row(owner, name):
    function = members_of(owner)[name]
    return f"`{_signature(owner, name, function)}`", _type(result_of(function)), summary(function)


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
