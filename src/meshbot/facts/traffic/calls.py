"""One service's declared way to another: an upstream of its sidecar, or a route of an ingress or API gateway."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from meshbot.facts.core.fields import given
from meshbot.facts.core.values import Fact, Listing, NameIndex, Origin, fact
from meshbot.facts.gateways.links import GatewayLink, links_declared_by, links_in
from meshbot.facts.traffic.intentions import Access
from meshbot.facts.traffic.observed import Sighting, refusals

if TYPE_CHECKING:
    from meshbot.facts.mesh import Mesh
    from meshbot.facts.services.service import Service


class Call(Fact):
    """An upstream, or an ingress or API gateway's route, to a service of this datacenter."""

    caller: Service = given("The service or gateway that calls.")
    name: str = given("The name that it asks for.")
    from_gateway: bool = given("Whether it is a gateway's route.")

    def __init__(self, caller: Service, name: str, origin: Origin | None, *, from_gateway: bool = False) -> None:
        self.caller = caller
        self.name = name
        self.from_gateway = from_gateway
        self.origin = origin

    @fact
    def service(self) -> Service:
        """The service of that name."""
        return self.caller.mesh.service(self.name)

    @fact
    def accesses(self) -> Listing[CallAccess]:
        """What intentions say of each service that it ends at. They never apply to a name on the way."""
        targets = self.service.routing.listed_targets
        return targets.unique(lambda target: target.name).map(lambda target: CallAccess(self, target.service))


class CallAccess(Access):
    """What intentions say about one end of a call."""

    call: Call = given("The upstream or route that leads there.")

    def __init__(self, call: Call, destination: Service) -> None:
        super().__init__(call.caller, destination)
        self.call = call

    @fact
    def blocked(self) -> bool:
        """Whether it is denied, and the destination is there to be called. With files alone, which show neither the
        default policy nor other entries, whether the destination's own entry denies it."""
        if self._mesh.files_only:
            rule = self.intention if self.written else None
            return rule is not None and rule.action == "deny" and rule.destination != "*"
        return self.denied and bool(self.destination.endpoints)

    @fact
    def in_doubt(self) -> bool:
        """Whether some intention denies it, or a file holds the destination's intentions and none covers the pair."""
        return self.intention.action == "deny" if self.intention else self.written

    @fact
    def refusals(self) -> Sighting | None:
        """The caller's requests that the destination's sidecar is answering with 403 now, by both access logs."""
        return refusals(self.call.caller, self.call.service, self.destination)

    @fact
    def destination_name(self) -> str:
        """The destination's `intention_name`."""
        return self.destination.intention_name


def _local_name(link: GatewayLink) -> list[str]:
    return [link.name] if link.is_local else []


class CallGraph:
    """Who calls whom across the mesh, indexed once so that each service's share costs no scan."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh

    def routes_to(self, name: str) -> Listing[GatewayLink]:
        wildcards = self._links["*"]
        protocol = self._mesh.service(name).protocol

        def fits(link: GatewayLink) -> bool:
            return link.listener_protocol == protocol.listed

        return Listing.joined(lambda: self._links[name], lambda: wildcards.where(fits))

    def routed_by(self, gateway: str) -> Listing[Call]:
        caller = self._mesh.service(gateway)
        links = Listing.joined(lambda: self.links_of(gateway), lambda: self._api_links(gateway))
        named = links.where(lambda link: not link.wildcard and link.is_local)
        return named.map(lambda link: Call(caller, link.name, link.origin, from_gateway=True))

    def links_of(self, gateway: str) -> Listing[GatewayLink]:
        return self._links_by_gateway[gateway]

    def callers_of(self, name: str) -> Listing[str]:
        return self._callers[name].map(lambda pair: pair[0]).unique()

    def ending_at(self, name: str) -> Listing[Call]:
        return self._calls[name]

    def terminating(self, name: str) -> Listing[str]:
        links = Listing([name, "*"]).flat(lambda linked: self._terminating_links[linked])
        return links.map(lambda link: link.gateway_name).unique()

    def _api_links(self, gateway: str) -> Listing[GatewayLink]:
        """The backends of the routes that an API gateway serves."""
        if self._mesh.inventory.entry("api-gateway", gateway) is None:
            return Listing()
        served = self._mesh.gateways.bound_to(gateway).where(lambda each: not (each.has_no_listener or each.failure))
        return served.flat(lambda each: each.links)

    @cached_property
    def _terminating_links(self) -> NameIndex[GatewayLink]:
        mesh, kind = self._mesh, "terminating-gateway"
        links = Listing.joined(
            lambda: mesh.file_services.where(lambda each: each.gateway_kind == kind).flat(links_declared_by),
            lambda: mesh.consul.entries(kind).flat(lambda entry: links_in(mesh, entry.name, entry.doc)),
        )
        return NameIndex(links, _local_name)

    @cached_property
    def _links(self) -> NameIndex[GatewayLink]:
        return NameIndex(self._mesh.ingress_links, _local_name)

    @cached_property
    def _links_by_gateway(self) -> NameIndex[GatewayLink]:
        return NameIndex(self._mesh.ingress_links, lambda link: [link.gateway_name])

    @cached_property
    def _callers(self) -> NameIndex[tuple[str, Listing[str]]]:
        pairs = self._mesh.inventory.listed.map(lambda listed: (listed.name, listed.upstream_names))
        return NameIndex(pairs, lambda pair: pair[1])

    @cached_property
    def _calls(self) -> NameIndex[Call]:
        def ends(call: Call) -> Listing[str]:
            return self._mesh.service(call.name).routing.listed_targets.map(lambda target: target.name)

        return NameIndex(self._mesh.inventory.listed.flat(lambda listed: listed.calls), ends)
