"""Reads Consul's ACL rules, in HCL or JSON, and decides what they allow."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from meshbot.facts.core.values import Unknown

NAMED_RESOURCES = ("agent", "event", "key", "node", "query", "service", "session")
UNNAMED_RESOURCES = ("acl", "keyring", "mesh", "operator", "peering")

# When policies disagree about one name, the later of these wins.
_PRECEDENCE = ("read", "list", "write", "deny")
_SCOPES = ("namespace", "namespace_prefix", "partition", "partition_prefix")
_IN_A_NAMESPACE = ("acl", "key", "service", "session")
_TOKEN = re.compile(r'\s+|,|#[^\n]*|//[^\n]*|/\*.*?\*/|("(?:[^"\\]|\\.)*"|[\w-]+|.)', re.DOTALL)
_UNREADABLE = "a Consul policy has rules that meshbot cannot read"


class Tenancy(NamedTuple):
    partition: str = "default"
    namespace: str = "default"


_DEFAULT = Tenancy()
# How closely a block names a partition or namespace: a prefix by its length, and the name itself best of all.
_EXACT = 1000


@dataclass(frozen=True)
class AclRule:
    resource: str
    name: str
    is_prefix: bool
    access: str
    closeness: tuple[int, ...] = field(default=(_EXACT, _EXACT), compare=False)


def identity_rules(kind: str, name: str) -> list[AclRule]:
    """What Consul's templated policy `builtin/KIND` grants. Service and node identities grant the same as theirs."""

    def every(access: str, *resources: str) -> list[AclRule]:
        return [AclRule(resource, "", True, access) for resource in resources]

    def own(resource: str, suffix: str = "") -> AclRule:
        return AclRule(resource, name + suffix, False, "write")

    templates = {
        "service": [own("service"), own("service", "-sidecar-proxy"), *every("read", "service", "node")],
        "node": [own("node"), *every("read", "service")],
        "dns": every("read", "node", "service", "query"),
        "api-gateway": [own("service"), *every("read", "mesh", "node", "service")],
        "nomad-server": every("read", "agent", "node") + every("write", "acl", "service"),
        "nomad-client": every("read", "agent", "node", "key") + every("write", "service"),
    }
    if kind not in templates:
        raise Unknown(f"the token has the templated policy {kind}, whose rules meshbot does not know")
    if kind in ("service", "node", "api-gateway") and not name:
        raise Unknown(f"the token has the templated policy {kind}, but Consul did not say for which name")
    return templates[kind]


def allows(rules: Iterable[AclRule], access: str, resource: str, name: str) -> bool | None:
    """An exact name beats any prefix, and a longer prefix a shorter one. None when no rule speaks of it."""
    matching = [
        rule
        for rule in rules
        if rule.resource == resource and (name.startswith(rule.name) if rule.is_prefix else name == rule.name)
    ]
    if not matching:
        return None
    closest = max(rule.closeness for rule in matching)
    granted = _best_allows(matching, access)
    # How Consul Enterprise ranks a block against a wider one is not published, so both ways must agree.
    if granted != _best_allows([rule for rule in matching if rule.closeness == closest], access):
        raise Unknown(f"the token's {resource} rules for this namespace and for a prefix of namespaces disagree")
    return granted


def _best_allows(matching: list[AclRule], access: str) -> bool:
    best = max(matching, key=lambda rule: (not rule.is_prefix, len(rule.name), _PRECEDENCE.index(rule.access)))
    return best.access != "deny" and access in _PRECEDENCE[: _PRECEDENCE.index(best.access) + 1]


def parse_rules(text: str, here: Tenancy = _DEFAULT, home: Tenancy | None = None) -> list[AclRule]:
    """The rules that count `here`, of a policy that is kept in `home`.

    Policies are HCL 1 of a tiny grammar. A full HCL parser takes seconds to start, and refuses some of them."""
    try:
        settings = _json_settings(json.loads(text), ()) if text.lstrip().startswith("{") else _hcl_settings(text)
        return [rule for path, value in settings if (rule := _rule(path, value, here, home or here))]
    except (ValueError, IndexError, RecursionError) as error:
        raise Unknown(_UNREADABLE) from error


def _rule(path: tuple[str, ...], access: str, here: Tenancy, home: Tenancy) -> AclRule | None:
    if access not in _PRECEDENCE:
        raise ValueError(access)
    blocks = {scope: (name, False) for scope, name in home._asdict().items()}
    while path[0] in _SCOPES and len(path) > 2:
        blocks[path[0].removesuffix("_prefix")] = (path[1], path[0].endswith("_prefix"))
        path = path[2:]
    resource = path[0].removesuffix("_prefix")
    # What belongs to no namespace, such as a node, is granted in the default one.
    namespaces = (here.namespace,) if resource in _IN_A_NAMESPACE else (here.namespace, "default")
    closeness = (_closeness(*blocks["partition"], here.partition), _closeness(*blocks["namespace"], *namespaces))
    if min(closeness) < 0:
        return None
    if len(path) == 1:
        return AclRule(path[0], "", True, access, closeness)
    if len(path) == 3 and path[2] == "policy":
        return AclRule(resource, path[1], path[0].endswith("_prefix"), access, closeness)
    return None


def _closeness(label: str, is_prefix: bool, *names: str) -> int:
    """Below zero for a block that is about none of `names`."""
    if is_prefix:
        return len(label) if any(name.startswith(label) for name in names) else -1
    return _EXACT if label in names else -1


def _json_settings(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _json_settings(inner, (*path, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _json_settings(inner, path)
    else:
        yield path, str(value)


def _hcl_settings(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    blocks: list[tuple[str, ...]] = [()]
    words: list[str] = []
    assigning = False
    for token in filter(None, _TOKEN.findall(text)):
        if token == "{":
            blocks.append((*blocks[-1], *words))
            words, assigning = [], False
        elif token == "}":
            blocks.pop()
        elif token == "=":
            assigning = True
        elif assigning:
            yield (*blocks[-1], *words), token.strip('"')
            words, assigning = [], False
        else:
            words.append(token.strip('"'))
    if words or len(blocks) != 1:
        raise ValueError("unbalanced")
