"""Reads Consul's ACL rules, in HCL or JSON, and decides what they allow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from meshbot.errors import FileError
from meshbot.facts.core.values import Unknown
from meshbot.jobfiles.syntax.tree import Node

NAMED_RESOURCES = ("agent", "event", "key", "node", "query", "service", "session")
UNNAMED_RESOURCES = ("acl", "keyring", "mesh", "operator", "peering")

# When policies disagree about one name, the later of these wins.
_PRECEDENCE = ("read", "list", "write", "deny")
_SCOPES = ("namespace", "namespace_prefix", "partition", "partition_prefix")
_IN_A_NAMESPACE = ("acl", "key", "service", "session")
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
    """The rules that count `here`, of a policy that is kept in `home`."""
    # Imported here, as most questions read no rules.
    from meshbot.jobfiles.syntax.hcl1 import parse_hcl1
    from meshbot.jobfiles.syntax.json_tree import parse_json

    parse = parse_json if text.lstrip().startswith("{") else parse_hcl1
    try:
        settings = _settings(parse(Path("policy"), text), ())
        return [rule for path, value in settings if (rule := _rule(path, value, here, home or here))]
    except (FileError, ValueError) as error:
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


def _settings(node: Node, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if node.kind == "leaf":
        yield path, str(node.content)
    for item in node.items:
        yield from _settings(item.value, path if node.kind == "list" else (*path, item.name, *item.labels))
