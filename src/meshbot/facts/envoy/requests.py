"""Which cluster each line of a proxy's access log went to. Envoy's text format does not say."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from meshbot.facts.consul.registration import Upstream
from meshbot.facts.core.values import Listing, NameIndex, grouped_by, or_else
from meshbot.facts.envoy.cluster import LOCAL_APP, EnvoyCluster
from meshbot.facts.envoy.log import LoggedRequest
from meshbot.paste.cluster_names import ClusterName, parse
from meshbot.sources.envoy.names import cluster_key

if TYPE_CHECKING:
    from meshbot.facts.envoy.proxy import Envoy
    from meshbot.facts.services.instance import Instance

# A cluster's name or failing that a host, a service that was asked for by its name in DNS, or an explicit upstream.
Destination = str | ClusterName | Upstream

_LOOPBACK = ("127.", "[::1]:", "/")


class Traffic:
    def __init__(self, envoy: Envoy, instance: Instance | None) -> None:
        self._envoy = envoy
        self._instance = instance

    def to(self, cluster: EnvoyCluster) -> list[LoggedRequest]:
        """Newest first."""
        own = (requests for key, requests in self._by_destination.items() if _leads_to(key, cluster))
        return sorted((each for requests in own for each in requests), key=self._order.__getitem__)

    def apart_from(self, clusters: Sequence[EnvoyCluster]) -> Iterator[EnvoyCluster]:
        """The places that only the log shows."""
        for key in self._by_destination:
            if not any(_leads_to(key, each) for each in clusters):
                name = self._name_of(key) if isinstance(key, Upstream) else key
                label, parsed = (name, None) if isinstance(name, str) else (name.name or "", name)
                yield EnvoyCluster(self._envoy, label, parsed)

    def _name_of(self, upstream: Upstream) -> ClusterName:
        return ClusterName(
            "query" if upstream.doc.text("DestinationType") == "prepared_query" else "service",
            upstream.name,
            namespace=upstream.doc.text("DestinationNamespace"),
            partition=upstream.doc.text("DestinationPartition"),
            datacenter=upstream.datacenter or (None if upstream.peer else self._envoy.home["datacenter"]),
            peer=upstream.peer,
        )

    @cached_property
    def _order(self) -> dict[LoggedRequest, int]:
        return {request: index for index, request in enumerate(self._envoy.requests.known)}

    @cached_property
    def _by_destination(self) -> dict[Destination, list[LoggedRequest]]:
        return {place: own for place, own in grouped_by(self._envoy.requests.known, self._destination).items() if place}

    def _destination(self, request: LoggedRequest) -> Destination:
        host, authority = request.host, request.authority
        if request.cluster:
            return cluster_key(request.cluster)
        if host.startswith(_LOOPBACK) or (host and host == self._app_address):
            return LOCAL_APP
        # Clusters share a host when it is a gateway.
        holders: list[str] = [row["name"] for row in self._clusters_by_host[host].known]
        if len({parse(name).without_subset for name in holders}) == 1:
            return holders[-1]
        explicit = self._explicit_upstreams
        local = authority.startswith((*_LOOPBACK, "localhost"))
        bound = (each for each in explicit if local and authority.endswith(f":{each.bind_port}"))
        sole = explicit[0] if len(explicit) == 1 and not self._transparent else None
        by_dns = authority.partition(".")[0] if re.search(r"\.(virtual|ingress)\.", authority) else None
        named = (each for each in explicit if each.name == by_dns)
        service = next(named, ClusterName("service", by_dns)) if by_dns else None
        return next(bound, None) or service or sole or authority or host

    @cached_property
    def _explicit_upstreams(self) -> tuple[Upstream, ...]:
        instance = self._instance
        return Listing.attempt(lambda: instance.upstreams).known if instance else ()

    @cached_property
    def _transparent(self) -> bool:
        declared = self._envoy.declared
        return bool(declared and declared.sidecar and declared.sidecar.transparent)

    @cached_property
    def _app_address(self) -> str | None:
        instance = self._instance
        sidecar = or_else(lambda: instance.sidecar, None) if instance else None
        return f"{sidecar.local_address}:{sidecar.local_port}" if sidecar else None

    @cached_property
    def _clusters_by_host(self) -> NameIndex[dict[str, Any]]:
        page = or_else(lambda: self._envoy.admin.page("clusters"), None)
        rows = Listing(page.data["clusters"] if page else ())
        return NameIndex(rows, lambda row: [host["address"] for host in row["hosts"]])


def _leads_to(destination: Destination, cluster: EnvoyCluster) -> bool:
    if isinstance(destination, Upstream):
        return cluster.serves(destination)
    if isinstance(destination, ClusterName):
        return destination.name == cluster.service_name and cluster.target.place is None
    return destination == cluster.name
