"""Diagnoses a matched error: on the services that it names and those around them, else across the mesh."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from meshbot.diagnosis.commands import targets
from meshbot.diagnosis.commands.envoy_dumps import with_dumps_judged
from meshbot.diagnosis.commands.intake import Intake, take_in
from meshbot.diagnosis.commands.question import Question
from meshbot.diagnosis.commands.run import Run
from meshbot.diagnosis.commands.targets import Target
from meshbot.diagnosis.engine.cases import group_case, node_case
from meshbot.diagnosis.engine.examination import Examination, Verdicts, together
from meshbot.diagnosis.engine.verdicts import Lead, Verdict, leads_from
from meshbot.facts.core.values import Listing
from meshbot.facts.services.listed import Listed
from meshbot.jobfiles.loading import load_files
from meshbot.matching.matcher import Match
from meshbot.paste.clues import Clues
from meshbot.playbooks.library import Playbooks
from meshbot.report.model import Link, Matched, Report, Status
from meshbot.report.words import series
from meshbot.sources.resources import NoReader

MAX_FAULTS_FOLLOWED = 5

_NEVER_STORED = "the error names no service, and a refused job or entry is never stored: name it with --service"
_OTHER_END = {"caller": "destination", "destination": "caller"}


async def why(run: Run, question: Question, intake: Intake | None) -> Report:
    mesh = run.mesh(question.cluster, question.namespace, question.service, question.job, question.alloc)
    intake = intake or take_in(question, run.playbooks)
    matching, problem = intake.understood.matching, intake.pasted.problem
    mesh.dumps = intake.dumps
    if question.job_files:
        files = load_files(question.job_files)
        mesh.job_files, mesh.entry_files, mesh.files_only = files.jobs, files.entries, question.offline
    notes = ["Your paste held a secret. meshbot removed it, but you should rotate it."] * intake.had_secret
    blank = replace(
        run.blank("why", mesh, offline=question.offline),
        matches=tuple(map(_matched, matching.matches)),
        suggestions=tuple(map(_matched, matching.suggestions)),
        notes=(*notes, *[f"Your paste was not read as an Envoy dump: {problem}."] * bool(problem)),
    )
    if not (matching.matches or (mesh.dumps and question.asked)):
        return blank
    reader = NoReader("offline: no cluster was read") if question.offline else None
    shared = not (question.service or question.job or question.alloc or reader or question.job_files or mesh.dumps)
    async with run.examining(mesh, run.settings.config.deadline, reader, limited=True, shared=shared) as examination:
        inquiry = _Why(examination, run.playbooks, question, matching.matches, intake.understood.clues)
        verdicts, named = await inquiry.run()
        verdicts = await with_dumps_judged(examination, verdicts, run.playbooks, intake.understood)
        return await run.report(examination, verdicts, replace(blank, targets=tuple(each.name for each in named)))


def _matched(match: Match) -> Matched:
    symptom = match.symptom
    return Matched(symptom.id, match.score, symptom.title, symptom.explanation, symptom.by_hand)


class _Why:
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

    async def run(self) -> tuple[Verdicts, list[Target]]:
        """Also gives the services that the question named."""
        standalone = [lead for lead in self._leads if self._needs_no_service(lead)]
        leads = [lead for lead in self._leads if lead not in standalone]
        (verdicts, named), others = await asyncio.gather(
            self._on_services(leads), together(map(self._standalone, standalone))
        )
        verdicts += others
        # The one further pass: errors in a failing task's events and logs are matched like a paste.
        faults = {
            (each.lead.cause.id, each.subject): each for each in verdicts if each.is_fault and each.lead.cause.follow
        }
        return verdicts + await together(map(self._follow, list(faults.values())[:MAX_FAULTS_FOLLOWED])), named

    def _needs_no_service(self, lead: Lead) -> bool:
        for_each = lead.cause.for_each
        in_hand = for_each == "group" and bool(lead.submission or self._mesh.job_files)
        return for_each == "cluster" or in_hand or (for_each == "node" and bool(self._clues.nodes) and self._unflagged)

    @property
    def _unflagged(self) -> bool:
        return not (self._question.service or self._question.job or self._question.alloc or self._mesh.job_files)

    async def _standalone(self, lead: Lead) -> Verdicts:
        examination, mesh = self._examination, self._mesh
        if lead.cause.for_each == "cluster":
            return await examination.examine_cluster(lead, Link.CANDIDATE)
        if lead.cause.for_each == "node":
            nodes = await self._resolve(lambda: Listing.attempt(lambda: mesh.nomad.nodes))
            if named := nodes.where(lambda node: {node.name, node.id, node.short_id} & set(self._clues.nodes)).known:
                return await examination.judge_all(lead, Listing(named).map(node_case), Link.NAMED)
            return await examination.search(lead, Link.CANDIDATE)
        if mesh.job_files:
            return await examination.examine_file_groups(lead)
        groups = lead.paste.refused_job(mesh, self._question.job).groups
        return await examination.judge_all(lead, groups.map(group_case), Link.NAMED)

    async def _on_services(self, leads: list[Lead]) -> tuple[Verdicts, list[Target]]:
        if not leads:
            return [], []
        question, of_groups = self._question, [lead for lead in leads if lead.cause.for_each == "group"]
        groups = await self._resolve(lambda: targets.flagged_groups(self._mesh, question) if of_groups else Listing())
        bare = Listing(groups.where(lambda group: not group.services).map(group_case).known)
        on_bare = await together(self._examination.judge_all(lead, bare, Link.NAMED) for lead in of_groups)
        if bare and len(bare) == len(groups.known):
            return on_bare, []
        named, certain = await self._targets(all(lead.submission for lead in leads))
        leads = self._knowing(leads, named) if named and certain else leads
        verdicts, meshes = await self._examination.in_each_home(
            [target.name for target in named],
            lambda there, names: _around(there, leads, [target for target in named if target.name in names]),
        )
        verdicts += on_bare
        explained = any(map(_explains_the_error, verdicts))
        if not named or not (certain or explained):
            return await together(self._search(lead, verdicts) for lead in leads), []
        if not explained and not self._mesh.files_only:
            of_callers = [lead for lead in leads if lead.cause.side == "caller"]
            verdicts += await together(_on_callers(self._examination.at(each), of_callers, named) for each in meshes)
        return verdicts, named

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

    async def _search(self, lead: Lead, earlier: Verdicts) -> Verdicts:
        """All the lead's verdicts. What the cluster holds rules nothing out for a job or entry that it refused."""
        verdicts = [each for each in earlier if each.lead is lead]
        verdicts += await self._examination.search(lead, Link.CANDIDATE)
        if not lead.submission:
            return verdicts
        verdicts = [each for each in verdicts if each.status is not Status.RULED_OUT]
        return verdicts or await self._examination.judge_all(lead, Listing((), _NEVER_STORED), Link.CANDIDATE)

    async def _follow(self, verdict: Verdict) -> Verdicts:
        cause = verdict.lead.cause
        texts = await self._resolve(lambda: verdict.followed)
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
        return await together(
            self._examination.examine_cluster(lead, link)
            if lead.cause.for_each == "cluster" or service is None
            else self._examination.examine(lead, service, link)
            for lead in leads
            if service or lead.cause.for_each == "cluster"
        )


def _explains_the_error(verdict: Verdict) -> bool:
    """Only a service's fault does. One in a node or the cluster ends no search."""
    lead, of_a_service = verdict.lead, verdict.is_fault and verdict.case.service is not None
    return of_a_service and any(lead.cause.explained.get(symptom) is None for symptom in lead.paste.symptoms)


async def _around(examination: Examination, leads: list[Lead], named: list[Target]) -> Verdicts:
    """The named services, what lies behind them, and the gateways in front."""
    mesh, resolve, examine = examination.mesh, examination.loader.resolve, examination.examine_all
    names = [target.name for target in named]
    of_gateways = [lead for lead in leads if lead.cause.for_each in ("gateway", "link")]

    async def in_front(on_path: list[str]) -> Verdicts:
        gateways = await resolve(lambda: targets.gateways_in_front(mesh, on_path)) if of_gateways else []
        return await examine(of_gateways, gateways, Link.CANDIDATE, on_path)

    async def behind() -> Verdicts:
        found = await resolve(lambda: targets.services_behind(mesh, names))
        return await together([examine(leads, found, Link.CANDIDATE), in_front([*names, *found])])

    own = (
        examination.examine(lead, mesh.service(target.name), Link.NAMED)
        for lead in leads
        for target in named
        if _OTHER_END.get(lead.cause.side) != target.role
    )
    return await together([*own, behind()])


async def _on_callers(examination: Examination, leads: list[Lead], named: list[Target]) -> Verdicts:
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

    return await together(examination.search_here(lead, Link.CANDIDATE, may_call) for lead in leads if names)
