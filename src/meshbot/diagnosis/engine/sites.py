"""The services, jobs and nodes that an investigation has met, and who calls whom among them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from meshbot.facts.core.values import Listing
from meshbot.facts.nomad.node import Node
from meshbot.facts.services.service import Service
from meshbot.facts.workloads.state import State
from meshbot.facts.workloads.workload import Workload


@dataclass(eq=False)
class Site:
    name: str
    # One for each part of Consul that it runs in.
    services: list[Service] = field(default_factory=list)
    # The groups of a job of this name that have no service.
    bare: list[Workload] = field(default_factory=list)
    node: Node | None = None
    # For a node, what runs there.
    upstreams: list[str] = field(default_factory=list)
    # Why some of those could not be listed.
    gap: str | None = None
    examined: bool = False

    @property
    def states(self) -> list[State]:
        return [*(each.state for each in self.services), *([State(Listing(self.bare))] if self.bare else ())]

    @property
    def workloads(self) -> Listing[Workload]:
        return Listing.joined(lambda: Listing(self.services).flat(lambda each: each.workloads), lambda: self.bare)

    def calls(self, names: Iterable[str]) -> None:
        self.upstreams = list(dict.fromkeys((*self.upstreams, *(name for name in names if name != self.name))))


class Sites(dict[str, Site]):
    def __missing__(self, name: str) -> Site:
        return self.setdefault(name, Site(name))

    def below(self, names: Iterable[str]) -> list[str]:
        """These and all that they call, at any depth, nearest first."""
        found = list(dict.fromkeys(names))
        seen = set(found)
        for name in found:
            fresh = [each for each in (self[name].upstreams if name in self else ()) if each not in seen]
            seen.update(fresh)
            found += fresh
        return found

    def callers_of(self, name: str) -> list[str]:
        return [site.name for site in self.values() if name in site.upstreams and not site.node]


@dataclass(frozen=True)
class Incident:
    """What a question is about. With no `subjects` it names nothing, and any fault may be its cause."""

    sites: Sites = field(default_factory=Sites)
    subjects: tuple[str, ...] = ()
    # Those of the subjects that the question names only as the ones whose calls fail.
    callers: tuple[str, ...] = ()
    # The terminating gateways among the sites.
    egress: tuple[str, ...] = ()
    # Whether the report gives the state of every service, and not only of the sites.
    whole_mesh: bool = False
    # The pasted text's own lines, to look for in what a failing task said.
    lines: tuple[str, ...] = ()
    outside_hosts: tuple[str, ...] = ()
    # Whether it says that a subject cannot reach something of which the cluster knows nothing.
    blames_a_stranger: bool = False
    troubled: bool = False

    @cached_property
    def path(self) -> list[str]:
        """Where a fault can be the cause: at or below what was called, and on the way there from its caller."""
        called = [name for name in self.subjects if name not in self.callers]
        others = (name for name in self.sites.below(self.callers) if name not in self.callers)
        between = [name for name in others if not set(called).isdisjoint(self.sites.below([name]))]
        return [*self.sites.below(called or self.subjects), *between]
