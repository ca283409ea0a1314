"""Turns the verdicts of an examination into a Report: grouped, suppressed, worded and ranked."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from meshbot.config.settings import Suppression
from meshbot.diagnosis.engine.context import Context, context_of
from meshbot.diagnosis.engine.examination import Examination
from meshbot.diagnosis.engine.verdicts import Verdict
from meshbot.diagnosis.findings.grouping import LINK_ORDER, STATUS_ORDER, grouped
from meshbot.diagnosis.findings.suppression import suppression_reason
from meshbot.diagnosis.findings.wording import finding_for
from meshbot.facts.core.values import Listing, or_else
from meshbot.facts.mesh import Mesh
from meshbot.language.aim import Aim
from meshbot.report.model import Finding, Mode, Report, Status, Suppressed
from meshbot.report.words import counted, series
from meshbot.sources.kinds import consul, nomad

# Without these, nothing can be said about a service.
_ESSENTIAL = {
    "nomad": (nomad.ALLOCATIONS, nomad.JOBS, nomad.ALLOCATION, nomad.JOB),
    "consul": (consul.CHECKS, consul.SERVICES, consul.INSTANCES, consul.PROXIES, consul.NODE_SERVICES, consul.CHAIN),
}


async def report_on(
    examination: Examination, judged: Sequence[Verdict], blank: Report, suppressions: Sequence[Suppression]
) -> Report:
    mesh, resolve = examination.mesh, examination.loader.resolve
    verdicts = grouped(judged, mesh)

    def reason_to_hide(verdict: Verdict) -> str | None:
        return None if verdict.status is Status.RULED_OUT else suppression_reason(verdict, suppressions)

    reasons = await resolve(lambda: Listing(verdicts).map(lambda verdict: (verdict, reason_to_hide(verdict))))
    shown = [verdict for verdict, reason in reasons.known if reason is None]
    suppressed = [
        Suppressed(verdict.lead.cause.id, verdict.subject.name, reason)
        for verdict, reason in reasons.known
        if reason and verdict.is_fault
    ]
    worded, versions = await asyncio.gather(
        asyncio.gather(*(_worded(examination, verdict) for verdict in shown)), resolve(lambda: _versions(mesh))
    )
    asked = [match.playbook for match in blank.matches]
    findings = [finding for _, finding, _ in sorted(worded, key=lambda each: _rank(asked, *each))]
    unread = {} if blank.mode is Mode.OFFLINE else await resolve(lambda: _unread(examination))
    aim = await resolve(lambda: Aim.of(mesh))
    notes = [*blank.notes, *_caveats(examination, unread)]
    if turned_away := examination.tally.proxies_unread:
        unexplained = asked and not any(verdict.is_fault for verdict in judged)
        if unexplained or await resolve(lambda: mesh.envoy.is_open):
            services = counted(min(turned_away), "service")
            notes.append(f"Envoy was not read for {services} of this large mesh. Name one to have it read.")
    return replace(
        blank,
        matches=tuple(replace(match, by_hand=tuple(map(aim.at, match.by_hand))) for match in blank.matches),
        coverage=examination.tally.coverage,
        findings=tuple(findings),
        suppressed=tuple(suppressed),
        unread=tuple(unread),
        versions=versions,
        notes=tuple(notes),
    )


async def _worded(examination: Examination, verdict: Verdict) -> tuple[Verdict, Finding, Context]:
    mesh, loader = verdict.mesh, examination.loader
    about_a_service = verdict.is_fault and verdict.subject.kind == "service"
    none = Context()
    finding, context = await asyncio.gather(
        loader.resolve(lambda: finding_for(verdict)),
        loader.resolve(lambda: or_else(lambda: context_of(verdict.case, mesh), none) if about_a_service else none),
    )
    sentences = [*finding.context, *context.sentences]
    if verdict.is_fault and mesh.home and not mesh.place.doubt:
        sentences.insert(0, f"It registers in {mesh.place}.")
    if verdict.is_fault and verdict.lead.via:
        sentences.insert(0, f"Found through {verdict.lead.via}: {verdict.lead.paste.line}")
    if said := examination.said_in_logs.get((finding.cause, finding.subject)):
        sentences.insert(0, f"Its logs say: {said.line} ({said.symptom.title}; see playbook {said.symptom.id}).")
    edits_job = any(step.edit_job for step in verdict.lead.cause.fix) or verdict.lead.cause.follow
    revert = [context.revert] if context.revert and edits_job and not verdict.lead.submission else []
    return verdict, replace(finding, context=tuple(sentences), steps=(*finding.steps, *revert)), context


def _rank(asked: list[str], verdict: Verdict, finding: Finding, context: Context) -> tuple[object, ...]:
    """Faults that give the pasted error, tied to it most firmly, nearest the root; then by traffic and recency."""
    explained = [asked.index(symptom) for symptom in finding.explains if symptom in asked]
    lead, status, nearest = verdict.lead, STATUS_ORDER[finding.status], min(explained, default=0)
    if not finding.is_fault:
        return (1, status, nearest, lead.position, lead.cause.priority, finding.cause, finding.target)
    return (
        0,
        bool(asked) and not explained and not lead.via,
        not lead.via,
        LINK_ORDER[finding.link],
        status,
        nearest,
        lead.cause.priority,
        -context.routes,
        not context.running,
        -context.changed_at.timestamp() if context.changed_at else 0,
        finding.target,
    )


def _versions(mesh: Mesh) -> tuple[tuple[str, str], ...]:
    return Listing.joined(
        lambda: [("nomad", str(mesh.nomad.version))], lambda: [("consul", str(mesh.consul.version))]
    ).known


def _unread(examination: Examination) -> dict[str, str]:
    """Each source that failed to give something essential, with the reason."""
    mesh, examined = examination.mesh, examination.tally.meshes
    closed = next(filter(None, (each.store.closed for each in examined)), None)
    unread = {"consul": closed} if closed else {}
    places = {mesh.place, *(each.place for each in examined if not each.store.closed)}
    for source, kinds in _ESSENTIAL.items():
        keys = [key for key in mesh.store.readings if key.kind in kinds and key.place in places]
        readings = [mesh.store.readings[key] for key in keys]
        if failure := next((reading.failure for reading in readings if reading.failure), None):
            unread[source] = failure
        elif source == "consul" and readings and not any(reading.data for reading in readings):
            gaps = (mesh.consul.gap_in(key) for key in keys)
            if hidden := next(filter(None, gaps), None):
                unread[source] = hidden
    return unread


def _caveats(examination: Examination, unread: dict[str, str]) -> list[str]:
    mesh, coverage = examination.mesh, examination.tally.coverage
    notes = [f"Could not read {source.capitalize()}: {reason}." for source, reason in unread.items()]
    if stale := {key.kind.source.capitalize() for key, reading in mesh.store.readings.items() if reading.stale}:
        notes.append(f"{series(sorted(stale))} had no leader, so its data was read stale and may be out of date.")
    if examination.tally.searched and (coverage.searched < coverage.total or examination.loader.cut_short):
        why = series(sorted(examination.loader.cut_short)) or "too many services were suspects"
        read = f"{coverage.searched} of {counted(coverage.total, 'service')}"
        notes.append(f"The search was cut short after {read}: {why}. Name a service to narrow it.")
    if examination.tally.searched and mesh.namespace:
        notes.append(f'Only namespace "{mesh.namespace}" was searched.')
    return [*notes, *examination.notes]
