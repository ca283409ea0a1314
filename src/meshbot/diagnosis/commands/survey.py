"""Runs every cause with no error to go by: on one service, on the whole mesh, or on files."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from meshbot.diagnosis.commands import targets
from meshbot.diagnosis.commands.run import Run
from meshbot.diagnosis.engine.examination import Examination, Progress, Verdicts, together
from meshbot.diagnosis.engine.verdicts import Lead
from meshbot.diagnosis.findings.path import path_of
from meshbot.errors import InputError
from meshbot.facts.core.values import Listing, Unknown, Version
from meshbot.facts.mesh import Mesh
from meshbot.jobfiles.loading import Declared
from meshbot.playbooks.library import Playbooks
from meshbot.report.model import Link, Report
from meshbot.report.words import counted
from meshbot.sources.reasons import Code, code_of
from meshbot.sources.resources import NoReader


async def check(run: Run, mesh: Mesh, name: str) -> Report:
    leads = [Lead(cause) for cause in run.playbooks.causes.values()]
    own = [lead for lead in leads if lead.cause.for_each != "cluster"]
    async with run.examining(mesh, run.settings.config.deadline) as examination:
        resolve = examination.loader.resolve
        examination.loader.prefetch(lambda: targets.want_the_path(mesh))
        await resolve(lambda: targets.require_service(mesh, name))
        (verdicts, homes), of_cluster = await asyncio.gather(
            examination.in_each_home([name], lambda there, _: _check_here(there, own, name)),
            together(examination.search(lead, Link.CANDIDATE) for lead in leads if lead.cause.for_each == "cluster"),
        )
        blank = replace(run.blank("check", mesh), targets=(name,))
        report = await run.report(examination, verdicts + of_cluster, blank)
        return replace(report, path=await resolve(lambda: path_of(homes[0].service(name), report, run.playbooks)))


async def _check_here(examination: Examination, leads: list[Lead], name: str) -> Verdicts:
    """The service itself, what lies behind it, and the gateways in front of it."""
    mesh, resolve, examine = examination.mesh, examination.loader.resolve, examination.examine_all

    async def neighbours() -> Verdicts:
        destinations = await resolve(lambda: Listing.attempt(lambda: mesh.service(name).destinations))
        behind = [each for each in destinations.known if each not in (name, "*")][: targets.MAX_FOLLOWED]
        on_path = [name, *behind]
        gateways = await resolve(lambda: targets.gateways_in_front(mesh, on_path))
        return await together(
            [examine(leads, behind, Link.CANDIDATE), examine(leads, gateways, Link.CANDIDATE, on_path)]
        )

    return await together([examine(leads, [name], Link.NAMED), neighbours()])


async def scan(run: Run, mesh: Mesh, progress: Progress | None) -> Report:
    async with run.examining(mesh, run.settings.config.scan_deadline, shared=True) as examination:
        examination.progress = progress
        return await run.report(examination, await search_all(examination, run.playbooks), run.blank("scan", mesh))


async def search_all(examination: Examination, playbooks: Playbooks) -> Verdicts:
    return await together(examination.search(Lead(cause), Link.CANDIDATE) for cause in playbooks.causes.values())


async def lint(run: Run, files: Declared, nomad_version: str | None) -> Report:
    mesh = Mesh("files", datetime.now(UTC), job_files=files.jobs, entry_files=files.entries, files_only=True)
    try:
        mesh.assumed_nomad_version = Version.parse(nomad_version) if nomad_version else None
    except Unknown as error:
        raise InputError(f"--nomad-version: {error.reason}; write it like 1.11.3") from error
    async with run.examining(mesh, run.settings.config.scan_deadline, NoReader("it needs a cluster")) as examination:
        examination.screen_above = len(mesh.inventory.names.known)
        verdicts = await together(
            examination.examine_file_groups(Lead(cause))
            if cause.for_each == "group"
            else examination.search(Lead(cause), Link.NAMED)
            for cause in run.playbooks.causes.values()
            if cause.for_each not in ("node", "cluster", "workload")
        )
        read = f"Read {counted(len(files.jobs), 'job')} and {counted(len(files.entries), 'config file')}."
        examination.notes.append(f"{read} Causes that only a running cluster can show were not checked.")
        on_paper = [each for each in verdicts if code_of(each.reason) is not Code.OFFLINE]
        return await run.report(examination, on_paper, run.blank("lint", mesh, offline=True))
