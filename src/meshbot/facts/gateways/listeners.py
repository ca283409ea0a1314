"""The listeners of ingress and API gateways."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from meshbot.facts.core.doc import Doc, View
from meshbot.facts.core.values import Listing, Unknown, fact
from meshbot.facts.gateways.api_gateway import CertificateReference

if TYPE_CHECKING:
    from meshbot.facts.gateways.gateway import Gateway


class GatewayListener(View):
    """A listener in a gateway's config."""

    def __init__(self, gateway: Gateway, doc: Doc) -> None:
        super().__init__(gateway.mesh, doc)
        self._gateway = gateway

    @fact
    def name(self) -> str | None:
        """For an API gateway, its name."""
        return self.doc.text("Name")

    @fact
    def port(self) -> int:
        """Its port, or 0 if the config gives none."""
        return self.doc.number("Port") or 0

    @fact
    def protocol(self) -> str | None:
        """Its protocol. An ingress gateway's default is tcp; an API gateway has no default."""
        written = self.doc.text("Protocol")
        return written.lower() if written else "tcp" if self._gateway.kind == "ingress-gateway" else None

    @fact
    def service_names(self) -> Listing[str]:
        """For an ingress gateway, the names of its services. One without a name gives empty text."""
        return self.doc.each("Services").map(lambda doc: doc.text("Name") or "")

    @fact
    def service_count(self) -> int:
        """How many services it has."""
        return len(self.doc.each("Services"))

    @fact
    def hosts(self) -> Listing[str]:
        """The hosts of all its services, or an API gateway's Hostname."""
        own = self.doc.text("Hostname")
        return Listing([own]) if own else self.doc.each("Services").flat(lambda doc: doc.strings("Hosts"))

    @fact
    def repeated_hosts(self) -> Listing[str]:
        """The hosts that it lists more than once."""
        return repeated(self.hosts)

    @fact
    def repeated_services(self) -> Listing[str]:
        """The services that it lists more than once."""
        return repeated(self.doc.each("Services").map(lambda link: qualified_name(link, self.mesh.consul.namespace)))

    @fact
    def clashes(self) -> bool:
        """Whether another listener has its port (ingress), or its name, or its port but not its protocol and
        hostname (API)."""

        def clash(other: GatewayListener) -> bool:
            if self._gateway.kind == "ingress-gateway":
                return other.port == self.port
            differs = (other.protocol, list(other.hosts)) != (self.protocol, list(self.hosts))
            return other.name == self.name or (other.port == self.port and differs)

        return any(other is not self and clash(other) for other in self._gateway.listeners)

    @fact
    def mapped(self) -> bool:
        """Whether a port of the gateway's group leads from the host to it."""
        declared = self._gateway.declared
        if declared is None or declared.group.network is None:
            raise Unknown("the gateway has no Nomad network")
        return any((port.to or port.host) == self.port for port in declared.group.network.ports)

    @fact
    def certificates(self) -> Listing[CertificateReference]:
        """For an API gateway, the certificates that it serves."""
        return self.doc.each("TLS", "Certificates").map(lambda doc: CertificateReference(self.mesh, doc))


def qualified_name(link: Doc, own_namespace: str = "default") -> str | None:
    namespace, name = link.text("Namespace"), link.text("Name")
    return f"{namespace}/{name}" if name and namespace not in (None, own_namespace) else name


def repeated(names: Iterable[str]) -> Listing[str]:
    return Listing(name for name, count in Counter(iter(names)).items() if count > 1)
