"""Runs causes on services, concurrently, and keeps their verdicts."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from meshbot.diagnosis.engine.cases import Case, cases_in, group_case, node_case, unseen_case
from meshbot.diagnosis.engine.loader import Loader
from meshbot.diagnosis.engine.screening import suspects_for
from meshbot.diagnosis.engine.verdicts import Lead, Verdict, judge, ruled_out_in_bulk
from meshbot.diagnosis.findings.context import context_of
from meshbot.facts.core.values import Listing
from meshbot.facts.mesh import Mesh
from meshbot.facts.services.listed import Listed
from meshbot.facts.services.service import Service
from meshbot.matching.matcher import Match
from meshbot.report.model import Coverage, Link, Subject

Progress = Callable[[int, int], None]


@dataclass
class Tally:
    """What an examination has covered."""

    searched: bool = False
    known: set[str] = field(default_factory=set)
    skipped: set[str] = field(default_factory=set)
    begun: int = 0
    done: int = 0
    meshes: dict[Mesh, None] = field(default_factory=dict)


@dataclass
class Examination:
    mesh: Mesh
    loader: Loader
    # A mesh of up to this many services is read in full: that costs little, and finds what no listing shows.
    screen_above: int
    # How many services a search reads in detail for one cause.
    most_per_cause: int | None = None
    progress: Progress | None = None
    verdicts: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # For a fault whose logs were followed, the deepest error that they showed.
    said_in_logs: dict[tuple[str, Subject], Match] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        # Every report names the versions, and no list from Consul can be trusted before its version is known.
        self.loader.prefetch(lambda: self.mesh.nomad.version, lambda: self.mesh.consul.version)

    def at(self, mesh: Mesh) -> "Examination":
        """The same examination, with the same verdicts, in another part of Consul."""
        return self if mesh is self.mesh else replace(self, mesh=mesh)

    @property
    def coverage(self) -> Coverage:
        return Coverage(len(self.tally.known - self.tally.skipped), len(self.tally.known))

    @property
    def found_fault(self) -> bool:
        return any(verdict.is_fault for verdict in self.verdicts)

    async def examine(
        self, lead: Lead, service: Service, link: Link, *, searching: bool = False, fronting: Collection[str] = ()
    ) -> None:
        """For a gateway that is examined only as it is `fronting` some services, its other links are left alone."""
        self.tally.known.add(service.name)
        self.tally.begun += 1
        for_each = lead.cause.for_each
        cases = await self.loader.resolve(lambda: cases_in(service, for_each), searching=searching)
        if fronting and for_each == "link":
            cases = cases.where(lambda case: case.label in (*fronting, "*"))
        verdicts = await self.judge_all(lead, cases, link, service, searching=searching)
        if any(verdict.reason in self.loader.cut_short for verdict in verdicts):
            self.tally.skipped.add(service.name)
        self.tally.done += 1
        if self.progress:
            self.progress(self.tally.done, self.tally.begun)

    async def judge_all(
        self, lead: Lead, cases: Listing[Case], link: Link, service: Service | None = None, *, searching: bool = False
    ) -> list[Verdict]:
        mesh = service.mesh if service else self.mesh
        self.tally.meshes[mesh] = None
        unseen = [unseen_case(mesh, lead.cause.for_each, cases.gap, service)] if cases.gap else []
        every = Listing([*cases.known, *unseen])
        judged = await self.loader.resolve(
            lambda: every.map(lambda case: judge(lead, case, mesh, link)), searching=searching
        )
        self.verdicts += judged.known
        if not searching:
            self.loader.prefetch(*(partial(context_of, each.case, mesh) for each in judged.known if each.is_fault))
        return list(judged.known)

    async def in_each_home(
        self, names: Sequence[str], work: Callable[["Examination", list[str]], Awaitable[None]]
    ) -> list[Mesh]:
        """Does `work` in each part of Consul where one of these services runs, on those that run there.

        It starts at once on those that are registered here, as finding their other instances takes a while."""
        services, resolve = Listing(map(self.mesh.service, names)), self.loader.resolve
        registered = await resolve(lambda: services.where(lambda each: each.registrations.known).known)

        async def others() -> list[Mesh]:
            homes = await resolve(lambda: services.flat(self.mesh.whereabouts.homes_of))
            by_mesh = defaultdict(list)
            for service in homes.known:
                if service not in registered:
                    by_mesh[service.mesh].append(service.name)
            await asyncio.gather(*(work(self.at(mesh), own) for mesh, own in by_mesh.items()))
            return list(by_mesh)

        if not registered:
            return await others()
        _, meshes = await asyncio.gather(work(self, [each.name for each in registered]), others())
        return [self.mesh, *meshes]

    async def examine_cluster(self, lead: Lead, link: Link) -> None:
        await self.judge_all(lead, Listing([Case(self.mesh)]), link)

    async def examine_file_groups(self, lead: Lead) -> None:
        groups = self.mesh.file_jobs.flat(lambda job: job.groups)
        await self.judge_all(lead, groups.map(group_case), Link.NAMED)

    async def search(self, lead: Lead, link: Link, only: Callable[[Listed], bool] | None = None) -> None:
        """Checks a cause across the mesh: on what its screen lets through, and what `only` does."""
        if lead.cause.for_each == "cluster":
            return await self.examine_cluster(lead, link)
        self.tally.searched = True
        meshes = await self.loader.resolve(lambda: self.mesh.whereabouts.everywhere, searching=True)
        await asyncio.gather(*(self.at(mesh).search_here(lead, link, only) for mesh in meshes.known))
        if meshes.gap:
            await self.judge_all(lead, Listing((), meshes.gap), link)
        return None

    async def search_here(self, lead: Lead, link: Link, only: Callable[[Listed], bool] | None = None) -> None:
        """The same in one part of Consul."""
        self.tally.searched = True
        if lead.cause.for_each == "cluster":
            return await self.examine_cluster(lead, link)
        if lead.cause.for_each == "node":
            if self.mesh.home:
                return None  # Nodes are Nomad's, and each reads its own Consul.
            nodes = await self.loader.resolve(lambda: Listing.attempt(lambda: self.mesh.nomad.nodes), searching=True)
            await self.judge_all(lead, nodes.map(node_case), link, searching=True)
            return None
        listed = await self.loader.resolve(lambda: self.mesh.inventory.listed, searching=True)
        names = (await self.loader.resolve(lambda: self.mesh.inventory.names, searching=True)).known
        self.tally.known.update(names)
        suspects = await suspects_for(lead, self.mesh, self.loader, screened=len(names) > self.screen_above, only=only)
        chosen = suspects[: self.most_per_cause]
        self.tally.skipped.update(suspects[len(chosen) :])
        await asyncio.gather(*(self._examine_listed(lead, name, link) for name in chosen))
        gap = listed.gap or (
            f"only {len(chosen)} of {len(suspects)} suspects were read" if chosen != suspects else None
        )
        if gap:
            await self.judge_all(lead, Listing((), gap), link)
        elif len(names) > len(suspects) and not only and not lead.submission:
            # The listings showed evidence against the cause in every service that its screen turned away.
            self.verdicts.append(ruled_out_in_bulk(lead, self.mesh, link, len(names) - len(suspects)))
        return None

    async def _examine_listed(self, lead: Lead, name: str, link: Link) -> None:
        """A listing may name a service that runs elsewhere: datacenters share their config entries."""
        homes = partial(self.mesh.whereabouts.listed_homes_of, self.mesh.service(name))
        services = await self.loader.once(
            ("homes", self.mesh, name), partial(self.loader.resolve, homes, searching=True)
        )
        await asyncio.gather(*(self.examine(lead, service, link, searching=True) for service in services))
