"""Cuts a resource down to what a rule allows. `kept.py` has the rules.

A rule is one of these. On a list, it applies to each item.
- PLAIN: a text, a number or a flag.
- A dict of the fields to keep, each with its rule. "*" stands for any name.
- A function of the value and of what is `Wanted`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from meshbot.redact import REDACTED

PLAIN = None


@dataclass(frozen=True)
class Wanted:
    """The names that are read beyond those that meshbot itself reads."""

    # The keys that playbooks look up in meta, attributes and details.
    looked_up: frozenset[str] = frozenset()
    # The meta keys and tags in the filters of subsets.
    filtered_on: frozenset[str] = frozenset()
    # The fields that playbooks read of their own GETs, or None if that may be any.
    of_replies: frozenset[str] | None = frozenset()
    # The x of each ${NOMAD_META_x} in the job at hand.
    interpolated: frozenset[str] = frozenset()


Rule = dict[str, "Rule"] | Callable[[Any, Wanted], Any] | None


def pruned(value: Any, rule: Rule, wanted: Wanted) -> Any:
    """A part of the wrong shape stays of the wrong shape, so that it is as unknown as it was, but loses its content."""
    if callable(rule):
        return rule(value, wanted)
    if isinstance(value, list):
        return [pruned(item, rule, wanted) for item in value]
    if not isinstance(value, dict):
        return value if rule is PLAIN else withheld(value, wanted)
    rules = {**(rule or {}), "$unknown": PLAIN}
    names = (name for name in value if name in rules or "*" in rules)
    return {name: pruned(value[name], rules.get(name, rules.get("*")), wanted) for name in names}


def fields(plain: str = "", **nested: Rule) -> dict[str, Rule]:
    return {**dict.fromkeys(plain.split(), PLAIN), **nested}


def whole(value: Any, _: Wanted) -> Any:
    return value


def withheld(value: Any, _: Wanted) -> Any:
    """Says only that there is a value. Facts read it as unknown."""
    return value if value in (None, "", [], {}) else REDACTED


def free_form(own: str = "", also: Callable[[str, Wanted], bool] = lambda _key, _wanted: False) -> Rule:
    """Keeps every key of a map, and the values of those that fit the pattern `own` or pass `also`."""

    def rule(value: Any, wanted: Wanted) -> Any:
        keys = value if isinstance(value, dict) else ()
        read = (key for key in keys if re.fullmatch(own, key) or also(key, wanted))
        return pruned(value, {"*": withheld, **dict.fromkeys(read, PLAIN)}, wanted)

    return rule
