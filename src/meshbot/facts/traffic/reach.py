"""Which services a service's calls lead to, and which they no longer do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshbot.facts.core.fields import given
from meshbot.facts.core.values import Fact, Listing, Origin, Unknown

if TYPE_CHECKING:
    from meshbot.facts.services.service import Service
    from meshbot.facts.workloads.workload import Workload

MAX_FOLLOWED = 200


class DroppedUpstream(Fact):
    """An upstream that a job's last good version had, and its newest lacks."""

    name: str = given("The destination's name.")
    port: int = given("The local port that it bound.")

    def __init__(self, name: str, port: int, origin: Origin) -> None:
        self.name = name
        self.port = port
        self.origin = origin


def onward_from(start: Service) -> Listing[Service]:
    found, frontier = {start.name: start}, [start]
    while frontier:
        if len(found) > MAX_FOLLOWED:
            return Listing(list(found.values())[1:], f"only {MAX_FOLLOWED} services were followed")
        names = [name for name in Listing(frontier).flat(_called_by).unique() if name not in found]
        frontier = [start.mesh.service(name) for name in names]
        found.update(zip(names, frontier, strict=True))
    return Listing(list(found.values())[1:])


def leads_to(start: Service, name: str) -> bool:
    """A wildcard listener or a transparent proxy on the way needs no list of what it calls."""

    def is_or_calls(hop: Service) -> bool:
        unlisted = hop.calls_to(Listing([name])).flat(lambda call: call.accesses)
        return hop.name == name or any(not access.denied for access in unlisted)

    return bool(onward_from(start).where(is_or_calls))


def _called_by(service: Service) -> Listing[str]:
    sidecars = service.instances.map(lambda each: each.declared.sidecar if each.declared else each.sidecar)
    allowed = service.may_call if any(each.transparent for each in sidecars) else Listing()
    return Listing.joined(lambda: service.destinations, lambda: allowed).where(lambda name: name != "*")


def dropped_by(service: Service) -> Listing[DroppedUpstream]:
    def of(workload: Workload) -> list[DroppedUpstream]:
        versions = workload.versions
        if not (workload.job.version and versions.fresh) or versions.good is None:
            return []
        good = next(each for each in versions.listed if each.number == versions.good)
        if (changes := versions.listed[0].changes_since(good)) is None:
            raise Unknown("the job's versions were not compared")
        own = (each for each in changes if each.group == workload.group.name and each.service == service.name)
        return [
            DroppedUpstream(each.name, int(port), versions.origin)
            for each in own
            if (each.kind, each.verb) == ("upstream", "removed")
            and (port := (each.before or "").removeprefix("port ")).isdecimal()
        ]

    return service.workloads.flat(of)
