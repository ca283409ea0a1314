"""Gathers the rules that a Consul token has in the datacenter, partition and namespace that are read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from meshbot.facts.acl.rules import AclRule, Tenancy, identity_rules, parse_rules
from meshbot.facts.core.doc import Doc
from meshbot.facts.core.values import Listing, Unknown
from meshbot.sources.kinds.consul import POLICY, ROLE
from meshbot.sources.resources import Kind

if TYPE_CHECKING:
    from meshbot.facts.mesh import Mesh


class Identity(NamedTuple):
    """A service identity, a node identity or a templated policy. With no datacenters, it counts in all."""

    template: str
    name: str
    datacenters: tuple[str, ...]
    is_templated: bool = False

    def __str__(self) -> str:
        what = f"templated policy builtin/{self.template}" if self.is_templated else f"{self.template} identity"
        where = f"(only in {' and '.join(self.datacenters)})" if self.datacenters else ""
        return " ".join(filter(None, (what, self.name, where)))


def identities_of(holder: Doc) -> Iterator[Identity]:
    """Of a token or a role."""
    for doc in holder.each("ServiceIdentities"):
        yield Identity("service", doc.required_text("ServiceName"), tuple(doc.strings("Datacenters")))
    for doc in holder.each("NodeIdentities"):
        yield Identity("node", doc.required_text("NodeName"), tuple(filter(None, [doc.text("Datacenter")])))
    for doc in holder.each("TemplatedPolicies"):
        template = doc.required_text("TemplateName").removeprefix("builtin/")
        # Consul's replies spell it in lower case, and its documentation does not.
        name = doc.text("TemplateVariables", "name") or doc.text("TemplateVariables", "Name") or ""
        yield Identity(template, name, tuple(doc.strings("Datacenters")), is_templated=True)


def rules_of(mesh: Mesh, token: Doc) -> list[AclRule]:
    if token.flag("Legacy"):
        raise Unknown("it is a legacy token, whose rules Consul does not list")
    here = Tenancy(mesh.consul.partition, mesh.consul.namespace)

    def linked(holder: Doc, key: str, kind: Kind) -> Listing[Doc]:
        return holder.each(key).map(lambda link: mesh.store.doc(kind(link.required_text("ID"))).required())

    def counts_here(datacenters: tuple[str, ...]) -> bool:
        return not datacenters or mesh.consul.datacenter in datacenters

    def policy_rules(policy: Doc) -> list[AclRule]:
        home = Tenancy(policy.text("Partition") or here.partition, policy.text("Namespace") or here.namespace)
        counts = counts_here(tuple(policy.strings("Datacenters")))
        return parse_rules(policy.text("Rules") or "", here, home) if counts else []

    holders = Listing.joined(lambda: [token], lambda: linked(token, "Roles", ROLE))
    rules = list(holders.flat(lambda holder: linked(holder, "Policies", POLICY)).flat(policy_rules))
    for identity in _without_repeats(holders.flat(identities_of)):
        if counts_here(identity.datacenters):
            rules += identity_rules(identity.template, identity.name)
    return rules


def _without_repeats(identities: Listing[Identity]) -> list[Identity]:
    """Consul keeps the first of two like templated policies. It joins the datacenters of like service identities,
    so one that names some narrows one that names none."""
    kept: dict[Identity, Identity] = {}
    for identity in identities:
        key = identity._replace(datacenters=())
        first = kept.setdefault(key, identity)
        if not identity.is_templated:
            kept[key] = first._replace(datacenters=first.datacenters + identity.datacenters)
    return list(kept.values())
