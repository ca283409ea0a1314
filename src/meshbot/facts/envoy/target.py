"""What a cluster's name says of where it leads, as seen from the proxy's own datacenter, namespace and partition."""

from __future__ import annotations

from collections.abc import Mapping
from urllib.parse import urlencode

from meshbot.facts.consul.registration import Upstream
from meshbot.facts.core.values import Fact, fact
from meshbot.paste.cluster_names import ClusterName
from meshbot.sources.envoy.names import PLACES

_PARAMETERS = {"datacenter": "dc", "namespace": "ns"}


class ClusterTarget(Fact):
    """Where a cluster leads."""

    def __init__(self, name: ClusterName, label: str, home: Mapping[str, str | None]) -> None:
        self._name = name
        self._label = label
        self._home = home

    @fact
    def kind(self) -> str:
        """service, query, destination, gateway (another datacenter's or partition's), servers, outside or other."""
        return self._name.kind

    @fact
    def title(self) -> str:
        """Its name in a sentence, with its subset, and its place if that is not the proxy's own."""
        name = self._name
        what = {
            "query": f"the prepared query {self._label}",
            "destination": f"{self._label} at {name.address}",
            "gateway": "the mesh gateways",
            "servers": "the Consul servers",
            "outside": "addresses outside the mesh",
        }.get(name.kind, f"subset {name.subset} of {self._label}" if name.subset else self._label)
        if name.failover_index:
            what = f"failover target {name.failover_index} of {what}"
        return f"{what} in {self.place}" if self.place else what

    @fact
    def place(self) -> str | None:
        """Its namespace, partition, datacenter and peer, such as `datacenter south`. Absent if it is the proxy's."""
        words = (
            f"{place} {value}" if value else "the peer that exports it" for place, value in self._elsewhere.items()
        )
        return " of ".join(words) or None

    @fact
    def parameters(self) -> str:
        """That place as parameters of a request to Consul, such as `&dc=south`."""
        named = {_PARAMETERS.get(place, place): value for place, value in self._elsewhere.items() if value}
        return f"&{urlencode(named)}" if named else ""

    @fact
    def in_catalog(self) -> bool:
        """Whether it is a service that its name and those parameters find in Consul."""
        return self._name.kind == "service" and self._name.peer != "" and not self._name.failover_index

    def has_name_of(self, upstream: Upstream) -> bool:
        """A service with a dot in its name looks like a subset."""
        name, is_query = self._name, upstream.doc.text("DestinationType") == "prepared_query"
        return upstream.name in (name.name, f"{name.subset}.{name.name}") and is_query == (name.kind == "query")

    def is_exactly(self, upstream: Upstream) -> bool:
        """What an upstream leaves out is the proxy's own."""
        asked = (upstream.datacenter, *(upstream.doc.text(f"Destination{key}") for key in ("Namespace", "Partition")))
        same = (
            getattr(self._name, place) in (None, value or self._home[place])
            for place, value in zip(PLACES, asked, strict=True)
        )
        return self.has_name_of(upstream) and upstream.peer == self._name.peer and all(same)

    @property
    def _elsewhere(self) -> dict[str, str]:
        own = {place: getattr(self._name, place) for place in ("namespace", "partition", "datacenter", "peer")}
        return {place: value for place, value in own.items() if value not in (None, self._home.get(place))}
