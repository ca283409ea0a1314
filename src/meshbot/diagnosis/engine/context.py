"""What surrounds a fault: which gateways route to its service, and what changed there lately."""

import shlex
from dataclasses import dataclass
from datetime import datetime, timedelta

from meshbot.diagnosis.engine.cases import Case
from meshbot.facts.core.values import Listing
from meshbot.facts.mesh import Mesh
from meshbot.facts.nomad.job import Job
from meshbot.facts.services.instance import Instance
from meshbot.language.aim import Aim, Part
from meshbot.report.model import Step
from meshbot.report.words import ago, counted, series
from meshbot.sources.kinds import nomad

WITHIN_A_DAY = timedelta(hours=24)
JUST_NOW = timedelta(hours=1)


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
    jobs = sample.map(lambda instance: instance.job)
    gateways = Listing.attempt(lambda: service.routes).map(lambda link: link.gateway_name).unique().known
    job = next((job for job in jobs.known if job.stored), None)
    changed_at = job.submitted_at if job else None

    sentences = []
    if gateways:
        subject, verb = ("Gateway", "routes") if len(gateways) == 1 else ("Gateways", "route")
        sentences.append(f"{subject} {series(gateways)} {verb} to it.")
    if job and changed_at and mesh.now - changed_at < WITHIN_A_DAY:
        verb = "changed" if job.version else "was first submitted"
        sentences.append(f"Its job {verb} {ago(changed_at, mesh.now)} (version {job.version}).")
    sentences += Listing.joined(
        lambda: _deployment(job) if job else (), lambda: sample.flat(lambda instance: _restarts(instance, mesh))
    ).known
    just_changed = job and changed_at and mesh.now - changed_at < JUST_NOW
    return Context(
        tuple(sentences),
        len(gateways),
        any(instance.placed for instance in sample.known),
        changed_at,
        _revert(job) if job and just_changed else None,
    )


def _deployment(job: Job) -> list[str]:
    deployment = job.mesh.store.doc(nomad.JOB_DEPLOYMENT(job.namespace, job.id))
    status = deployment.text("Status")
    if status in (None, "successful", "cancelled") or deployment.number("JobVersion") != job.version:
        return []
    return ["Its deployment failed." if status == "failed" else f"Its deployment is still {status}."]


def _restarts(instance: Instance, mesh: Mesh) -> list[str]:
    tasks = instance.allocation.tasks if instance.allocation else Listing()
    return [
        f'Task "{task.name}" restarted {ago(task.restarted_at, mesh.now)} ({counted(task.restarts, "restart")} in all).'
        for task in tasks
        if task.restarts and task.restarted_at and mesh.now - task.restarted_at < WITHIN_A_DAY
    ]


def _revert(job: Job) -> Step | None:
    """Stopping a job makes a version too, and going back to that one would stop it again."""
    if not job.version:
        return None
    listed = Listing.attempt(lambda: job.mesh.store.doc(nomad.JOB_VERSIONS(job.namespace, job.id)).each("Versions"))
    versions = listed.map(lambda each: (each.number("Version") or 0, each.flag("Stable"), each.flag("Stop"))).known
    if any(number > job.version for number, _, _ in versions):
        return None
    earlier = [(stable, number) for number, stable, stopped in versions if number < job.version and not stopped]
    if versions and not earlier:
        return None
    _, number = max(earlier, default=(False, job.version - 1))
    caution = "" if versions else f", if `{_job_command('history', job)}` shows that it ran"
    text = f"Or: if the errors began with version {job.version}, go back to version {number}{caution}."
    return Step(f"{text} That undoes every change since:", f"{_job_command('revert', job)} {number}")


def _job_command(verb: str, job: Job) -> str:
    namespace, name = (Part(shlex.quote(each), "word") for each in (job.namespace, job.id))
    return Aim.of(job.mesh).joined([Part(f"nomad job {verb} -namespace "), namespace, Part(" "), name])
