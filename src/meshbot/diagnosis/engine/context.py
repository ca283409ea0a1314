"""What surrounds a fault: which gateways route to its service, and what changed there lately."""

import shlex
from dataclasses import dataclass
from datetime import datetime

from meshbot.diagnosis.engine.cases import Case
from meshbot.facts.core.values import Listing, Unknown, or_else
from meshbot.facts.mesh import Mesh
from meshbot.facts.nomad.job import Group, Job
from meshbot.facts.services.instance import Instance
from meshbot.facts.workloads.versions import A_DAY
from meshbot.facts.workloads.workload import Workload
from meshbot.language.aim import Aim, Part
from meshbot.report.model import Step
from meshbot.report.words import ago, counted, series


@dataclass(frozen=True)
class Context:
    sentences: tuple[str, ...] = ()
    routes: int = 0
    running: bool = False
    changed_at: datetime | None = None
    revert: Step | None = None


def context_of(case: Case, mesh: Mesh) -> Context:
    service = case.service
    if service is None or mesh.files_only:
        return Context()
    own = case.bindings.get("instance")
    instances = Listing([own]) if isinstance(own, Instance) else Listing.attempt(lambda: service.instances)
    sample = Listing(instances.known[:1])
    groups = sample.map(lambda instance: instance.group).where(lambda group: group.job.stored)
    gateways = Listing.attempt(lambda: service.routes).map(lambda link: link.gateway_name).unique().known
    workload = next((Workload(_newest(group), service) for group in groups.known), None)
    changed_at = workload.versions.changed_at if workload else None

    sentences = []
    if gateways:
        subject, verb = ("Gateway", "routes") if len(gateways) == 1 else ("Gateways", "route")
        sentences.append(f"{subject} {series(gateways)} {verb} to it.")
    # A later version has its own line, from `Versions.change`, for as long as it is fresh.
    if workload and changed_at and mesh.now - changed_at < A_DAY and not workload.versions.change:
        version = workload.job.version
        verb = "changed" if version else "was first submitted"
        sentences.append(f"Its job {verb} {ago(changed_at, mesh.now)} (version {version}).")
    sentences += Listing.joined(
        lambda: _deployment(workload) if workload else (), lambda: sample.flat(lambda each: _restarts(each, mesh))
    ).known
    # A workload's cause says for itself, with a `revert` step, whether going back can help.
    offers_revert = "workload" not in case.bindings
    return Context(
        tuple(sentences),
        len(gateways),
        any(instance.placed for instance in sample.known),
        changed_at,
        _revert(workload) if offers_revert and workload and workload.job.version and workload.versions.fresh else None,
    )


def _newest(group: Group) -> Group:
    return or_else(lambda: group.newest, None) or group


def _deployment(workload: Workload) -> list[str]:
    deployment = workload.deployment
    if not deployment or deployment.status in ("successful", "cancelled"):
        return []
    status = deployment.status
    return ["Its deployment failed." if status == "failed" else f"Its deployment is still {status}."]


def _restarts(instance: Instance, mesh: Mesh) -> list[str]:
    tasks = instance.allocation.tasks if instance.allocation else Listing()
    return [
        f'Task "{task.name}" restarted {ago(task.restarted_at, mesh.now)} ({counted(task.restarts, "restart")} in all).'
        for task in tasks
        if task.restarts and task.restarted_at and mesh.now - task.restarted_at < A_DAY
    ]


def _revert(workload: Workload) -> Step | None:
    job = workload.job
    try:
        number, caution = workload.versions.way_back, ""
    except Unknown:
        number, caution = (job.version or 0) - 1, f", if `{_job_command('history', job)}` shows that it ran"
    if number is None:
        return None
    text = f"Or: if the errors began with version {job.version}, go back to version {number}{caution}."
    return Step(f"{text} That undoes every change since:", f"{_job_command('revert', job)} {number}")


def _job_command(verb: str, job: Job) -> str:
    namespace, name = (Part(shlex.quote(each), "word") for each in (job.namespace, job.id))
    return Aim.of(job.mesh).joined([Part(f"nomad job {verb} -namespace "), namespace, Part(" "), name])
