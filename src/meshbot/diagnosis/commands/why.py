"""Diagnoses a matched error: on the services that it names and those around them, else across the mesh."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from meshbot.diagnosis.commands import targets
from meshbot.diagnosis.commands.question import Question
from meshbot.diagnosis.commands.targets import Target
from meshbot.diagnosis.engine.cases import group_case, node_case
from meshbot.diagnosis.engine.examination import Examination
from meshbot.diagnosis.engine.verdicts import Lead, Verdict, guarded
from meshbot.facts.core.values import Listing
from meshbot.facts.pasted import Pasted
from meshbot.facts.services.listed import Listed
from meshbot.matching.matcher import Match
from meshbot.paste.clues import Clues
from meshbot.playbooks.library import Playbooks
from meshbot.report.model import Link, Status
from meshbot.report.words import series

MAX_FAULTS_FOLLOWED = 5

_NEVER_STORED = "the error names no service, and a refused job or entry is never stored: name it with --service"
_OTHER_END = {"caller": "destination", "destination": "caller"}


def leads_from(matches: Sequence[Match], playbooks: Playbooks, clues: Clues, flagged: Sequence[str] = ()) -> list[Lead]:
    in_paste = [match.values["service"] for match in matches if "service" in match.values]
    named = (*flagged, *in_paste, *(clue.name for clue in clues.services))
    by_cause = defaultdict(list)
    for match in matches:
        for cause in playbooks.causes_of(match.symptom):
            by_cause[cause.id].append(match)
    return [
        Lead(
            playbooks.causes[cause_id],
            Pasted(
                tuple(match.symptom.id for match in own),
                {name: value for match in reversed(own) for name, value in match.values.items()},
                own[0].line,
                clues,
                named,
            ),
            submission=all(match.symptom.submission for match in own),
            position=position,
        )
        for position, (cause_id, own) in enumerate(by_cause.items())
    ]


class Why:
    def __init__(
        self, examination: Examination, playbooks: Playbooks, question: Question, matches: Sequence[Match], clues: Clues
    ) -> None:
        self._examination = examination
        self._mesh = examination.mesh
        self._resolve = examination.loader.resolve
        self._playbooks = playbooks
        self._question = question
        self._matches = matches
        self._clues = clues
        self._leads = leads_from(matches, playbooks, clues, [question.service] if question.service else [])

    async def run(self) -> list[str]:
        """Gives the names of the services that the question named."""
        standalone = [lead for lead in self._leads if self._needs_no_service(lead)]
        leads = [lead for lead in self._leads if lead not in standalone]
        named, _ = await asyncio.gather(self._on_services(leads), asyncio.gather(*map(self._standalone, standalone)))
        await self._follow_logs()
        return [target.name for target in named]

    def _needs_no_service(self, lead: Lead) -> bool:
        for_each = lead.cause.for_each
        in_hand = for_each == "group" and (lead.submission or bool(self._mesh.job_files))
        return for_each == "cluster" or in_hand or (for_each == "node" and bool(self._clues.nodes) and self._unflagged)

    @property
    def _unflagged(self) -> bool:
        return not (self._question.service or self._question.job or self._question.alloc or self._mesh.job_files)

    async def _standalone(self, lead: Lead) -> None:
        if lead.cause.for_each == "cluster":
            await self._examination.examine_cluster(lead, Link.CANDIDATE)
        elif lead.cause.for_each == "node":
            await self._on_pasted_nodes(lead)
        elif self._mesh.job_files:
            await self._examination.examine_file_groups(lead)
        else:
            job = lead.paste.refused_job(self._mesh, self._question.job)
            await self._examination.judge_all(lead, job.groups.map(group_case), Link.NAMED)

    async def _on_pasted_nodes(self, lead: Lead) -> None:
        nodes = await self._resolve(lambda: Listing.attempt(lambda: self._mesh.nomad.nodes))
        named = nodes.where(lambda node: {node.name, node.id, node.short_id} & set(self._clues.nodes)).known
        if named:
            await self._examination.judge_all(lead, Listing(named).map(node_case), Link.NAMED)
        else:
            await self._examination.search(lead, Link.CANDIDATE)

    async def _on_services(self, leads: list[Lead]) -> list[Target]:
        if not leads:
            return []
        named, certain = await self._targets(all(lead.submission for lead in leads))
        if named:
            leads = self._knowing(leads, named) if certain else leads

            async def around(there: Examination, names: list[str]) -> None:
                own = [target for target in named if target.name in names]
                await asyncio.gather(_on_named(there, leads, own), _behind(there, leads, names))

            meshes = await self._examination.in_each_home([target.name for target in named], around)
        if not named or not (certain or self._is_explained):
            await asyncio.gather(*map(self._search, leads))
            return []
        if not self._is_explained and not self._mesh.files_only:
            of_callers = [lead for lead in leads if lead.cause.side == "caller"]
            await asyncio.gather(*(_on_callers(self._examination.at(each), of_callers, named) for each in set(meshes)))
        return named

    @property
    def _is_explained(self) -> bool:
        """Whether a service has a fault that gives the error. One in a node or the cluster ends no search."""
        own = (each for each in self._examination.verdicts if each.is_fault and each.case.service)
        return any(
            each.lead.cause.explained.get(symptom) is None for each in own for symptom in each.lead.paste.symptoms
        )

    def _knowing(self, leads: list[Lead], named: list[Target]) -> list[Lead]:
        """Tells causes which services were named. A refused job accuses none of its own."""
        told = leads_from(self._matches, self._playbooks, self._clues, [target.name for target in named])
        by_cause = {lead.cause.id: lead for lead in told}
        return [lead if lead.submission else by_cause[lead.cause.id] for lead in leads]

    async def _targets(self, submission: bool) -> tuple[list[Target], bool]:
        """The targets, and whether they are so surely the ones that the rest of the mesh is beside the point."""
        question, mesh = self._question, self._mesh
        pasted_name = any(match.values.get("service") for match in self._matches)
        if not self._unflagged and not (submission and pasted_name and not question.service):
            if question.service and not submission:
                self._examination.loader.prefetch(lambda: targets.want_the_path(mesh))
                await self._resolve(lambda: targets.require_service(mesh, question.service or ""))
            flagged = await self._resolve(
                lambda: targets.flagged_targets(mesh, question.service, question.job, question.alloc)
            )
            if flagged.gap and not flagged.known:
                self._examination.notes.append(f"Could not tell which services you named: {flagged.gap}.")
            if flagged.known or flagged.gap:
                return list(flagged.known), True
        if pasted := await self._resolve(lambda: targets.pasted_targets(mesh, self._matches, self._clues)):
            return pasted, submission or await self._any_exists(pasted)
        return await self._resolve(lambda: targets.hinted_targets(mesh, self._clues), searching=True), False

    async def _any_exists(self, named: list[Target]) -> bool:
        instances = await self._resolve(
            lambda: Listing(named).flat(lambda each: targets.instances_anywhere(self._mesh.service(each.name)))
        )
        if not instances.known and not instances.gap:
            self._examination.notes.append(f"Nothing in this cluster runs {series([each.name for each in named])}.")
        return bool(instances.known or instances.gap)

    async def _search(self, lead: Lead) -> None:
        await self._examination.search(lead, Link.CANDIDATE)
        verdicts = self._examination.verdicts
        if lead.submission:
            verdicts[:] = [each for each in verdicts if each.lead is not lead or each.status is not Status.RULED_OUT]
            if not any(each.lead is lead for each in verdicts):
                await self._examination.judge_all(lead, Listing((), _NEVER_STORED), Link.CANDIDATE)

    async def _follow_logs(self) -> None:
        """The one further pass: errors in a failing task's events and logs are matched like a paste."""
        faults = {(each.lead.cause.id, each.subject): each for each in self._examination.verdicts if each.is_fault}
        followed = [verdict for verdict in faults.values() if verdict.lead.cause.follow]
        await asyncio.gather(*map(self._follow, followed[:MAX_FAULTS_FOLLOWED]))

    async def _follow(self, verdict: Verdict) -> None:
        cause = verdict.lead.cause

        def lines(expression: str) -> Listing[object]:
            value = guarded(cause, lambda: verdict.scope.value(expression))
            return value if isinstance(value, Listing) else Listing([value] if value else [])

        texts = await self._resolve(lambda: Listing(cause.follow).flat(lines))
        found = self._playbooks.matcher.match("\n".join(map(str, texts.known)), asked=False).matches
        deeper = [match for match in found if match.symptom.id not in {each.symptom.id for each in self._matches}]
        if deeper:
            self._examination.said_in_logs[cause.id, verdict.subject] = deeper[0]
        link = Link.CANDIDATE if verdict.link is Link.CANDIDATE else Link.EVIDENCE
        via = f"the logs of {verdict.subject.name}"
        leads = [
            replace(lead, via=via) for lead in leads_from(deeper, self._playbooks, Clues()) if lead.cause is not cause
        ]
        service = verdict.case.service
        await asyncio.gather(
            *(
                self._examination.examine_cluster(lead, link)
                if lead.cause.for_each == "cluster" or service is None
                else self._examination.examine(lead, service, link)
                for lead in leads
                if service or lead.cause.for_each == "cluster"
            )
        )


async def _on_named(examination: Examination, leads: list[Lead], named: list[Target]) -> None:
    await asyncio.gather(
        *(
            examination.examine(lead, examination.mesh.service(target.name), Link.NAMED)
            for lead in leads
            for target in named
            if _OTHER_END.get(lead.cause.side) != target.role
        )
    )


async def _behind(examination: Examination, leads: list[Lead], named: list[str]) -> None:
    names = await examination.loader.resolve(lambda: targets.services_behind(examination.mesh, named))
    on_path = [*named, *names]
    await asyncio.gather(
        *(
            examination.examine(lead, examination.mesh.service(name), Link.CANDIDATE)
            for lead in leads
            for name in names
        ),
        _in_front(examination, [lead for lead in leads if lead.cause.for_each in ("gateway", "link")], on_path),
    )


async def _in_front(examination: Examination, leads: list[Lead], names: list[str]) -> None:
    gateways = (
        await examination.loader.resolve(lambda: targets.gateways_in_front(examination.mesh, names)) if leads else []
    )
    await asyncio.gather(
        *(
            examination.examine(lead, examination.mesh.service(gateway), Link.CANDIDATE, fronting=names)
            for lead in leads
            for gateway in gateways
        )
    )


async def _on_callers(examination: Examination, leads: list[Lead], named: list[Target]) -> None:
    names = {target.name for target in named if target.role != "caller"}
    small = examination.screen_above

    def may_call(listed: Listed) -> bool:
        if listed.transparent or any(name in names for name in listed.upstream_names):
            return True
        if listed.gateway_kind:
            return any(name in names or name == "*" for name in listed.service.destinations)
        # Consul before 1.10 keeps no proxy mode, so a small mesh's jobs are asked as well.
        in_jobs = listed.service.declarations if len(examination.mesh.inventory.names.known) <= small else ()
        return any(declared.sidecar and declared.sidecar.transparent for declared in in_jobs)

    if names:
        await asyncio.gather(*(examination.search_here(lead, Link.CANDIDATE, may_call) for lead in leads))
