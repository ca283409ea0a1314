"""Runs every cause with no error to go by: on one service, on the whole mesh, or on files."""

import asyncio
from collections.abc import Collection, Iterable

from meshbot.diagnosis.commands import targets
from meshbot.diagnosis.engine.examination import Examination
from meshbot.diagnosis.engine.verdicts import Lead
from meshbot.facts.core.values import Listing
from meshbot.facts.services.service import Service
from meshbot.playbooks.cause import Cause
from meshbot.report.model import Link


async def check_service(examination: Examination, causes: Collection[Cause], name: str) -> Service:
    """Gives the service in the first part of Consul in which it runs."""
    mesh, resolve = examination.mesh, examination.loader.resolve
    examination.loader.prefetch(lambda: targets.want_the_path(mesh))
    await resolve(lambda: targets.require_service(mesh, name))
    leads = [Lead(cause) for cause in causes if cause.for_each != "cluster"]
    whole = (
        examination.examine_cluster(Lead(cause), Link.CANDIDATE) for cause in causes if cause.for_each == "cluster"
    )
    checked, _ = await asyncio.gather(
        examination.in_each_home([name], lambda there, _: _check_here(there, leads, name)), asyncio.gather(*whole)
    )
    return checked[0].service(name)


async def _check_here(examination: Examination, leads: list[Lead], name: str) -> None:
    """The service itself, what lies behind it, and the gateways in front of it."""
    mesh, resolve = examination.mesh, examination.loader.resolve

    async def examine(names: Iterable[str], link: Link, fronting: Collection[str] = ()) -> None:
        services = map(mesh.service, names)
        await asyncio.gather(
            *(examination.examine(lead, each, link, fronting=fronting) for each in services for lead in leads)
        )

    async def neighbours() -> None:
        destinations = await resolve(lambda: Listing.attempt(lambda: mesh.service(name).destinations))
        behind = [each for each in destinations.known if each not in (name, "*")][: targets.MAX_FOLLOWED]
        on_path = [name, *behind]
        gateways = await resolve(lambda: targets.gateways_in_front(mesh, on_path))
        await asyncio.gather(examine(behind, Link.CANDIDATE), examine(gateways, Link.CANDIDATE, on_path))

    await asyncio.gather(examine([name], Link.NAMED), neighbours())


async def scan_mesh(examination: Examination, causes: Iterable[Cause]) -> None:
    await asyncio.gather(*(examination.search(Lead(cause), Link.CANDIDATE) for cause in causes))


async def lint_files(examination: Examination, causes: Iterable[Cause]) -> None:
    await asyncio.gather(
        *(
            examination.examine_file_groups(Lead(cause))
            if cause.for_each == "group"
            else examination.search(Lead(cause), Link.NAMED)
            for cause in causes
            if cause.for_each not in ("node", "cluster")
        )
    )
