"""The names that Consul gives to clusters, in agent/xds/clusters.go and agent/connect/sni.go."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["service", "query", "destination", "gateway", "servers", "outside", "other"]

PASSTHROUGH = "passthrough~"
PLACES = ("datacenter", "namespace", "partition")

_FAILOVER = re.compile(r"failover-target~(?:(\d{1,4})~)?(.+)")
_SERVERS = re.compile(r"(?:[^.]+\.)?server\.([^.]+)(?:\..+)?")
# What Prometheus leaves in a metric's name: dots and hyphens have both become underscores.
_FLATTENED = re.compile(r"(?:(\w+)_)?(internal_v1|internal|peering)_([0-9a-f]{8}(?:_[0-9a-f]{4}){3}_[0-9a-f]{12})")


@dataclass(frozen=True)
class ClusterName:
    kind: Kind
    # Of a service, a destination or a prepared query.
    name: str | None = None
    subset: str | None = None
    # Which of a destination's addresses.
    address: str | None = None
    namespace: str | None = None
    partition: str | None = None
    datacenter: str | None = None
    # Empty on a mesh gateway, whose clusters hold the peer's name for us, not ours for the peer.
    peer: str | None = None
    trust_domain: str | None = None
    # It gets a host only while a connection to that host is wanted.
    passthrough: bool = False
    # The cluster that it is a failover target of; before Consul numbered them, the target itself.
    failover: str | None = None
    failover_index: int | None = None

    @property
    def without_subset(self) -> "ClusterName":
        return replace(self, subset=None)


def cluster_key(name: str) -> str:
    """One spelling for every page: Prometheus labels lack the last part of Consul's names, and stats any colon."""
    return name.removesuffix(".consul").replace(":", "_")


def parse(key: str) -> ClusterName:
    if key == "original-destination":
        return ClusterName("outside", passthrough=True)
    # The other prefixes are `exported~` and the hash of an upstream's own settings.
    name = replace(_from_sni(key.rpartition("~")[2]), passthrough=key.startswith(PASSTHROUGH))
    if found := _FAILOVER.fullmatch(key):
        return replace(name, failover=found[2], failover_index=int(found[1]) if found[1] else None)
    return name


def _from_sni(sni: str) -> ClusterName:
    match sni.split("."):
        case [datacenter, "internal", domain]:
            return ClusterName("gateway", datacenter=datacenter, partition="default", trust_domain=domain)
        case [partition, datacenter, "internal-v1", domain]:
            return ClusterName("gateway", datacenter=datacenter, partition=partition, trust_domain=domain)
        case [*head, namespace, datacenter, "internal", domain] if head:
            partition = "default"
        case [*head, namespace, partition, datacenter, "internal-v1", domain] if head:
            pass
        case [*head, "default", datacenter, "query", domain] if head:
            return ClusterName("query", ".".join(head), datacenter=datacenter, trust_domain=domain)
        case [name, namespace, peer, "external", domain]:
            return ClusterName("service", name, namespace=namespace, peer=peer, trust_domain=domain)
        case [*head, namespace, _, _, "external", domain] if head:
            return ClusterName("service", ".".join(head), namespace=namespace, peer="", trust_domain=domain)
        case _:
            servers = _SERVERS.fullmatch(sni)
            return ClusterName("servers", datacenter=servers[1]) if servers else ClusterName("other")
    placed = ClusterName(
        "service", head[0], namespace=namespace, partition=partition, datacenter=datacenter, trust_domain=domain
    )
    if head[0] == "destination" and len(head) > 2:
        return replace(placed, kind="destination", address=head[1], name=".".join(head[2:]))
    return replace(placed, subset=head[0], name=".".join(head[1:])) if len(head) > 1 else placed


def from_metric(labels: Mapping[str, str], left_in_name: str | None) -> str:
    """Envoy puts a cluster's first word in a label. Consul's tags take the rest, but only of a service's name."""
    first = labels.get("envoy_cluster_name", "unnamed")
    if target := labels.get("consul_full_target") or labels.get("consul_destination_full_target"):
        return PASSTHROUGH + target.removeprefix(PASSTHROUGH) if first.startswith(PASSTHROUGH) else target
    if not left_in_name:
        return first
    rest = re.sub("^server_", "server.", left_in_name.removesuffix("_consul"))
    # A destination in a partition has too many parts to tell apart.
    if first != "destination" and (found := _FLATTENED.fullmatch(rest)):
        rest = ".".join(filter(None, found.groups()))
    return f"{first}.{rest.replace('_', '-')}"


def own_place(tags: Mapping[str, str]) -> dict[str, str]:
    """The proxy's own datacenter, namespace and partition, which Consul's bootstrap makes tags of."""
    return {place: value for place in PLACES if (value := tags.get(f"consul_source_{place}"))}
