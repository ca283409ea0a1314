"""A job's versions: the last good one, and what differs in the newest."""

from __future__ import annotations

from datetime import datetime, timedelta
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from meshbot.facts.core.doc import Doc
from meshbot.facts.core.store import origin_of
from meshbot.facts.core.values import Fact, Listing, Origin, Unknown, fact, lookup, or_else
from meshbot.facts.nomad.allocation import Allocation
from meshbot.facts.nomad.task_state import LATELY
from meshbot.facts.workloads.changes import Change, Wording
from meshbot.facts.workloads.deployment import Deployment, rolled_back_before
from meshbot.facts.workloads.history import history_of
from meshbot.facts.workloads.rollout import Rollout
from meshbot.report.words import ago, series
from meshbot.sources.kinds import nomad

if TYPE_CHECKING:
    from meshbot.facts.workloads.workload import Workload

FRESH = timedelta(hours=1)
A_DAY = timedelta(hours=24)


class JobVersion:
    """One entry of a job's history."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.number = doc.number("Version") or 0
        self.stable = doc.flag("Stable")
        self.stopped = doc.flag("Stop")
        self.submitted_at = doc.time("SubmitTime")

    def changes_since(self, earlier: JobVersion) -> list[Change] | None:
        """None if the two were not compared, as in an old snapshot."""
        compared = self.doc.child("Changes", str(earlier.number))
        return list(compared.each().map(Change.read)) if compared.exists else None


class Versions(Fact):
    """The versions of a workload's job."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload
        self._mesh = workload.mesh
        self._job = workload.job
        self._key = nomad.JOB_VERSIONS(self._job.namespace, self._job.id)

    @property
    def origin(self) -> Origin:
        return origin_of(self._key)

    @fact
    def good(self) -> int | None:
        """The newest earlier version that was stable. One that only scaled or restarted a new change does not count."""
        return self._good.number if self._good else None

    @fact
    def changed_at(self) -> datetime | None:
        """When the newest version was submitted, or brought back by `auto_revert`."""
        # The copy that auto_revert makes keeps the time of its original.
        failed_at = or_else(lambda: self.rolled_back.changed_at if self.rolled_back else None, None)
        return failed_at or self._job.submitted_at

    @fact
    def fresh(self) -> bool:
        """Whether that was within the last hour."""
        return self._within(FRESH, self.changed_at)

    @fact
    def to_blame(self) -> bool:
        """Whether going back to `good` should heal it: what runs has changed since, and has failed from the start."""
        if not self._job.version or self._workload.idle or self._good is None or self._restored:
            return False
        changes = self._own_changes(self._good)
        if changes is None:
            # Without a comparison, starting a stopped job looks like a change.
            between = takewhile(lambda each: each is not self._good, self.listed)
            return self.fresh and not any(each.stable or each.stopped for each in between)
        if not any(each.alters_what_runs for each in changes) or self._is_new_group(changes) or self._good_failed_too:
            return False
        never_stable = self._job.type == "service" and not any(each.stable for each in self._line)
        suspect = (never_stable and self._rollout_matters) or self._failed_at_once
        return suspect and not or_else(lambda: self._good_fails_now, False)

    @fact
    def way_back(self) -> int | None:
        """The version to try if the errors began with a fresh one: `good`, else the last that was not stopped."""
        if not (self._job.version and self.fresh) or self._workload.idle or not self._earlier or self._restored:
            return None
        target = self._good or next((each for each in self._earlier if not each.stopped), None)
        return target.number if target and self._own_changes(target) != [] else None

    @lookup
    def changed(self, kind: str) -> bool:
        """Whether it differs from `good` in an image, env, argument, template, artifact, constraint, memory or path."""
        if self._good is None:
            return False
        if (changes := self._own_changes(self._good)) is None:
            raise Unknown("the job's versions were not compared")
        return any(each.kind == kind for each in changes)

    @fact
    def change(self) -> str | None:
        """What the newest version changed and when, in a sentence or two. Absent if that is too old to matter."""
        if not self._job.version or not (self.fresh or or_else(lambda: self.to_blame, False)):
            return None
        told = or_else(lambda: self._change_told, None)
        return told or f"Version {self._job.version} was submitted{self.when(self.changed_at)}."

    @fact
    def undone(self) -> str | None:
        """What else a revert takes back, beyond the first thing that `change` names. Absent if there is nothing."""
        number = self.good if self.to_blame else self.way_back
        target = next((each for each in self._earlier if each.number == number), None)
        if target is None:
            return None
        changes = self.listed[0].changes_since(target)
        if changes is None:
            return f"Undoes every change since version {target.number}."
        rest = series(list(dict.fromkeys(map(self.wording.undoing, self.wording.merged(changes)[1:]))))
        only = f"version {self._job.version}" if target is self._earlier[0] else f"what followed version {number}"
        return f"Undoes the rest of {only}: {rest}." if rest else None

    @fact
    def history(self) -> Listing[str]:
        """Its recent versions, deployments, scalings and drains, a sentence each, newest first."""
        return history_of(self._workload)

    @fact
    def rolled_back(self) -> Deployment | None:
        """The failed deployment whose `auto_revert` made the newest version."""
        return rolled_back_before(self._workload)

    @fact
    def rollout(self) -> Rollout:
        """How the group's allocations are replaced when the version changes."""
        return Rollout(self._workload)

    @cached_property
    def listed(self) -> list[JobVersion]:
        """Newest first."""
        docs = self._mesh.store.doc(self._key).required("Versions").each()
        return sorted(docs.map(JobVersion), key=lambda each: -each.number)

    @cached_property
    def wording(self) -> Wording:
        group = self._workload.group
        return Wording(group.name, group.app_tasks.map(lambda task: task.name).known)

    def deed_of(self, number: int, most: int = 2) -> str | None:
        """What a version did to the one before it: "stopped the job", "changed the count from 2 to 3"."""
        version = next((each for each in self.listed if each.number == number), None)
        earlier = [each for each in self.listed if each.number < number]
        if version is None or not earlier:
            return None
        if version.stopped:
            return "stopped the job"
        changes = version.changes_since(earlier[0])
        if not changes:
            return "started the job again" if earlier[0].stopped else None
        twin = next((each for each in earlier if not each.stopped and version.changes_since(each) == []), None)
        if twin and any(each.alters_what_runs for each in changes):
            return f"went back to version {twin.number}"
        return self.wording.clauses(changes, most)

    def when(self, time: datetime | None, form: str = " {}") -> str:
        return form.format(ago(time, self._mesh.now)) if time else ""

    @property
    def _change_told(self) -> str | None:
        good = self._good
        changes = self.listed[0].changes_since(good) if good and not self._restored else None
        stable = f" Version {good.number} was stable." if good and good.stable and not self._restored else ""
        lead = f"Version {self._job.version}{self.when(self.changed_at, ', {},')}"
        if good and changes and good is not self._earlier[0] and not self._workload.idle:
            told = self.wording.clauses(changes, 2)
            return f"The versions up to {self._job.version}{self.when(self.changed_at, ', {},')} {told}.{stable}"
        if deed := self.deed_of(self._job.version or 0):
            return f"{lead} {deed}.{stable * bool(changes and not self._workload.idle)}"
        return f"Version {self._job.version} was submitted{self.when(self.changed_at)}.{stable}"

    @cached_property
    def _earlier(self) -> list[JobVersion]:
        """Empty if the job has changed again since it was read, as nothing can then be said of a revert."""
        return self.listed[1:] if self.listed and self.listed[0].number == self._job.version else []

    def _own_changes(self, earlier: JobVersion) -> list[Change] | None:
        """How the newest version differs from that one, other groups aside."""
        changes = self.listed[0].changes_since(earlier)
        return changes and [each for each in changes if each.group in (None, self._workload.group.name)]

    def _runs_the_same(self, earlier: JobVersion) -> bool:
        changes = self._own_changes(earlier)
        return changes is not None and not any(each.alters_what_runs for each in changes)

    @cached_property
    def _line(self) -> list[JobVersion]:
        """The newest version, back to the one that brought in what it runs. Scaling and stopping make versions too."""
        return [*self.listed[:1], *takewhile(self._runs_the_same, self._earlier)]

    @property
    def _began_at(self) -> datetime | None:
        return self._line[-1].submitted_at or self.changed_at

    @cached_property
    def _restored(self) -> bool:
        """Whether it is a return to a stable version. Going back from there would bring back what someone fled."""
        return any(each.stable and self._runs_the_same(each) for each in self.listed[len(self._line) :])

    @cached_property
    def _good(self) -> JobVersion | None:
        if not self._job.version or not self._earlier:
            return None
        proven = any(each.stable for each in self._line) and not self._within(FRESH, self._began_at)
        candidates = self._earlier if proven else self.listed[len(self._line) :]
        # Only deployments make a version stable, and other types of job may have none.
        has_deployments = self._job.type == "service" or any(each.stable for each in self.listed)
        ran = (each for each in candidates if not each.stopped and not self._had_none(each))
        return next((each for each in ran if each.stable or not has_deployments), None)

    def _had_none(self, earlier: JobVersion) -> bool:
        return any(each.kind == "count" and each.before == "0" for each in self._own_changes(earlier) or ())

    def _is_new_group(self, changes: list[Change]) -> bool:
        return any(each.kind == "group" for each in changes)

    @property
    def _rollout_matters(self) -> bool:
        """A version that has run for long without becoming stable is not what broke today."""
        if self._within(FRESH, self._began_at):
            return True
        deployment = self._workload.deployment
        if deployment is None or deployment.status in ("successful", "cancelled"):
            return False
        older_still_run = any(each.job_version < self._line[-1].number for each in self._workload.running)
        return self._within(A_DAY, self._began_at) or older_still_run

    @property
    def _failed_at_once(self) -> bool:
        """Whether it began to crash just after it came in, and no allocation of it has been spared."""
        began = self._began_at
        if began is None or not self._within(A_DAY, began):
            return False
        own = self._workload.group.all_allocations.where(lambda each: each.job_version >= self._line[-1].number)
        spared = own.where(lambda each: each.current and each.alive and not (each.unsteady or each.rescheduled_lately))
        return any(began < time < began + LATELY for time in own.flat(_crashes)) and not spared

    @property
    def _good_failed_too(self) -> bool:
        """A version that was submitted to cure a fault did not cause it."""
        since = (self._began_at or self._mesh.now) - LATELY
        of_good = self._workload.group.all_allocations.where(lambda each: each.job_version == self.good)
        lately = of_good.where(lambda each: each.alive or (each.doc.time("ModifyTime") or since) > since)
        return bool(lately) and all(any(time > since for time in _crashes(each)) for each in lately)

    @property
    def _good_fails_now(self) -> bool:
        """Whether all its allocations that are left fail, or only they do. Going back would then not help."""
        workload, service = self._workload, self._workload.service
        of_good = {each.id for each in workload.allocations if each.job_version == self.good}
        if not of_good:
            return False
        faults = Listing.joined(
            lambda: workload.tasks.failing.map(lambda task: task.allocation),
            lambda: workload.checks.failing.map(lambda check: check.allocation),
            lambda: service.requests.of(workload).troubled.map(lambda each: each.allocation) if service else (),
        )
        failing = {each.id for each in faults.known}
        return bool(failing) and (of_good <= failing or failing <= of_good)

    def _within(self, span: timedelta, time: datetime | None) -> bool:
        return time is not None and self._mesh.now - time < span


def _crashes(allocation: Allocation) -> list[datetime]:
    """When it failed, and when each of its tasks last restarted."""
    failed_at = allocation.doc.time("ModifyTime") if allocation.status == "failed" else None
    return [time for time in (failed_at, *(task.restarted_at for task in allocation.tasks)) if time]
