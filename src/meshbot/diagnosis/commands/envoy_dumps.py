"""Judges Envoy's admin pages that someone handed over, with or without a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from meshbot.diagnosis.engine.cases import instance_case
from meshbot.diagnosis.engine.examination import Examination, Verdicts, together
from meshbot.diagnosis.engine.verdicts import Lead, judge, leads_from
from meshbot.diagnosis.findings.wording import finding_for
from meshbot.facts.core.values import Listing, Need, or_else
from meshbot.facts.mesh import Mesh
from meshbot.facts.services.instance import DumpedInstance, Instance
from meshbot.matching.matcher import Match, Matching
from meshbot.paste.clues import Clues, ServiceClue, find_clues
from meshbot.playbooks.cause import Cause
from meshbot.playbooks.library import Playbooks
from meshbot.playbooks.reads import rests_on_envoy
from meshbot.report.model import Finding, Link, Status
from meshbot.report.words import counted
from meshbot.sources.envoy.dumps import Dump
from meshbot.sources.resources import Reading

# A rank among the matcher's own: below a program's exact words, above a guess.
_SCORE_OF_A_DUMP = 0.9


def _causes_of_a_proxy(playbooks: Playbooks) -> list[Cause]:
    return [cause for cause in playbooks.causes.values() if cause.for_each == "instance" and rests_on_envoy(cause)]


@dataclass(frozen=True)
class Understood:
    matching: Matching
    clues: Clues


def understand(text: str, dumps: Sequence[Dump], playbooks: Playbooks, *, asked: bool) -> Understood:
    """A dump names every counter, healthy or not. So it is not matched: its faults stand for their first symptom."""
    matching = playbooks.matcher.match(text, asked=asked) if text.strip() else Matching()
    if not dumps:
        return Understood(matching, find_clues(text) if matching.matches else Clues())
    faults = [each for each in _faults_in(dumps, playbooks) if asked or each.status is Status.CONFIRMED]
    matches = {match.symptom.id: match for match in matching.matches}
    for fault in (each for each in faults if each.explains and not set(each.explains) & set(matches)):
        matches[fault.explains[0]] = Match(playbooks.symptoms[fault.explains[0]], _SCORE_OF_A_DUMP, {}, fault.summary)
    clues = find_clues("\n".join((text, *(line.detail for fault in faults for line in fault.evidence))))
    own = tuple(ServiceClue(dump.service) for dump in dumps if dump.service)
    return Understood(
        Matching(tuple(matches.values())) if matches else matching, replace(clues, services=own + clues.services)
    )


def _faults_in(dumps: Sequence[Dump], playbooks: Playbooks) -> list[Finding]:
    mesh = Mesh("dump", datetime.now(UTC), dumps=tuple(dumps), files_only=True)
    causes = sorted(_causes_of_a_proxy(playbooks), key=lambda cause: cause.priority)
    cases = [instance_case(each, each.service) for each in (DumpedInstance(mesh, dump) for dump in dumps)]
    while True:
        try:
            verdicts = (judge(Lead(cause), case, mesh, Link.NAMED) for cause in causes for case in cases)
            return [finding_for(verdict) for verdict in verdicts if verdict and verdict.is_fault]
        except Need as need:
            mesh.store.readings.update(dict.fromkeys(need.keys, Reading(failure="only the dump was read")))


async def with_dumps_judged(
    examination: Examination, verdicts: Verdicts, playbooks: Playbooks, understood: Understood
) -> Verdicts:
    """Judges each dump as its running instance's, where the diagnosis met that; otherwise on its own."""
    mesh = examination.mesh
    if not mesh.dumps:
        return verdicts
    asked = {lead.cause.id: lead for lead in leads_from(understood.matching.matches, playbooks, understood.clues)}
    leads = [asked.get(cause.id) or Lead(cause) for cause in _causes_of_a_proxy(playbooks)]
    met = Listing(dict.fromkeys(each.case.about for each in verdicts))
    running = await examination.loader.resolve(
        lambda: met.map(lambda about: (about, _dump_of(about)) if isinstance(about, Instance) else None).known
    )
    instances = [
        instance
        for dump in mesh.dumps
        for instance in [each for each, own in running if own is dump] or [DumpedInstance(mesh, dump)]
    ]
    cases = await examination.loader.resolve(lambda: Listing(instance_case(each, each.service) for each in instances))
    judged = await together(examination.judge_all(lead, cases, Link.NAMED) for lead in leads)
    # With no cluster to read, the dump's answer replaces "not checked".
    answered = {verdict.lead.cause.id for verdict in judged}
    verdicts = [each for each in verdicts + judged if not (each.case.unseen and each.lead.cause.id in answered)]
    if any(verdict.is_fault for verdict in verdicts):
        return verdicts
    if cleared := {each.lead.cause.id for each in judged if each.status is Status.RULED_OUT}:
        examination.notes.append(f"The Envoy dump shows no current fault ({counted(len(cleared), 'cause')} checked).")
    elif not answered:
        examination.notes.append(
            "The Envoy dump holds nothing that a cause reads. Give the whole page, not a part of it."
        )
    return verdicts


def _dump_of(instance: Instance) -> Dump | None:
    envoy = or_else(lambda: instance.envoy, None)
    return envoy.admin.dump if envoy else None
