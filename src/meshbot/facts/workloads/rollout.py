"""How Nomad replaces a group's allocations, and what that did to its callers."""

from __future__ import annotations

from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from meshbot.facts.core.doc import Doc, View
from meshbot.facts.core.values import Listing, fact
from meshbot.facts.envoy.log import LoggedRequest
from meshbot.facts.nomad.allocation import Allocation
from meshbot.facts.nomad.task import Task
from meshbot.facts.nomad.task_state import LATELY
from meshbot.facts.services.instance import Instance

if TYPE_CHECKING:
    from meshbot.facts.workloads.workload import Workload

MOST_CALLERS_READ = 6

_USUAL_DEADLINE = timedelta(minutes=5)
# An allocation's record last changes when its tasks have ended, and callers learn of that a little later.
_AROUND_A_STOP = timedelta(seconds=30)
_CUT_OFF = frozenset({"UF", "UC", "UR"})


class Rollout(View):
    """A group's `update` block, and the allocations that were replaced by it lately."""

    def __init__(self, workload: Workload) -> None:
        super().__init__(workload.mesh, workload.group.doc)
        self._workload = workload

    @property
    def allowed(self) -> timedelta:
        return self._span("HealthyDeadline")

    @fact
    def healthy_deadline(self) -> str:
        """Its `healthy_deadline`, such as 5m."""
        return _written(self.allowed)

    @fact
    def progress_deadline(self) -> str:
        """Its `progress_deadline`."""
        return _written(self._span("ProgressDeadline"))

    @fact
    def min_healthy_seconds(self) -> int:
        """Its `min_healthy_time`, in whole seconds."""
        return int(self._span("MinHealthyTime").total_seconds())

    @fact
    def longer_healthy_deadline(self) -> str:
        """At least twice the present one and twice the slowest start of a task, and no less than Nomad's default."""
        return _written(self._longer)

    @fact
    def longer_progress_deadline(self) -> str | None:
        """One that exceeds that, as Nomad demands. Absent if the present one does, or is off."""
        return _written(2 * self._longer) if timedelta() < self._span("ProgressDeadline") <= self._longer else None

    @fact
    def promoted_by_hand(self) -> bool:
        """Whether it has canaries and no `auto_promote`."""
        return bool(self.doc.number("Update", "Canary")) and not self.doc.flag("Update", "AutoPromote")

    @fact
    def overlaps(self) -> bool:
        """Whether some allocations go on serving while others are replaced."""
        update = self.doc.child("Update")
        return bool(update.number("Canary")) or 0 < (update.number("MaxParallel") or 0) < self._workload.wanted

    @fact
    def serving(self) -> Listing[Allocation]:
        """Its allocations, of any version, that run steadily and pass their checks."""
        return self._workload.serving

    @fact
    def serves_in_full(self) -> bool:
        """Whether those are as many as it should have."""
        return len(self.serving) >= self._workload.wanted

    @fact
    def registering_task(self) -> Task | None:
        """The task that has the service's block, and whose `shutdown_delay` counts. Absent if the group has it."""
        declared = self._workload.declared
        name = declared.address.get("task") if declared and declared.in_task else None
        return self._workload.group.tasks.where(lambda task: task.name == name).first

    @fact
    def stopped(self) -> Listing[Allocation]:
        """The sound allocations that Nomad stopped in the last 15 minutes with no `shutdown_delay`."""

        def stopped_lately(allocation: Allocation) -> bool:
            told_to = allocation.doc.text("DesiredStatus") == "stop" and allocation.status in ("complete", "running")
            was_sound = allocation.doc.flag("DeploymentStatus", "Healthy") and not allocation.unsteady
            return told_to and was_sound and self.mesh.now - _changed_at(allocation) < LATELY

        return Listing() if self._delays else self._workload.group.all_allocations.where(stopped_lately)

    @fact
    def stopped_at(self) -> datetime | None:
        """When the last of them ended."""
        return max(self.stopped.map(_changed_at), default=None)

    @fact
    def cut_off(self) -> Listing[LoggedRequest]:
        """The failed requests to it in its callers' access logs, if all came around those stops and have ended."""
        stops = list(self.stopped.map(_changed_at))
        requests = self._requests if stops else Listing()
        # Its sidecar outlives the app and answers 503 for it, which the caller logs with no flag.
        failed = requests.where(lambda each: each.flags & _CUT_OFF or each.status == 503)
        at_stops = all(any(abs(each.time - stop) < _AROUND_A_STOP for stop in stops) for each in failed.known)
        last = max(requests.known, key=lambda each: each.time + timedelta(milliseconds=each.milliseconds), default=None)
        return failed if at_stops and last not in failed.known else Listing()

    @cached_property
    def _requests(self) -> Listing[LoggedRequest]:
        service = self._workload.service
        if service is None:
            return Listing()

        def sent_by(caller: Instance) -> Listing[LoggedRequest]:
            envoy = caller.envoy
            if envoy is None or not envoy.requests:
                return Listing()
            return envoy.upstreams.where(lambda each: each.service_name == service.name).flat(envoy.requests_to)

        names = Listing.joined(lambda: service.callers, lambda: service.routes.map(lambda link: link.gateway_name))
        callers = Listing(names.unique().known[:MOST_CALLERS_READ]).flat(lambda name: self.mesh.service(name).instances)
        return Listing(callers.known[:MOST_CALLERS_READ], names.gap or callers.gap).flat(sent_by)

    @property
    def _delays(self) -> bool:
        tasks = self._workload.group.app_tasks.where(lambda task: task.main)
        # Nomad always sends a task's delay, so a snapshot that lacks it does not show the group's either.
        of_tasks = tasks.map(lambda task: task.doc.required("ShutdownDelay").number())
        return bool(self.doc.number("ShutdownDelay")) or any(of_tasks)

    @cached_property
    def _longer(self) -> timedelta:
        def starts(allocation: Allocation) -> list[timedelta]:
            times = (task.doc.time("StartedAt") for task in Allocation(self.mesh, allocation.id).tasks)
            return [time - allocation.created_at for time in times if time and allocation.created_at]

        deployment = self._workload.deployment
        slowest = max(deployment.late.flat(starts).known if deployment else (), default=timedelta())
        needed = 2 * max(self.allowed, slowest + self._span("MinHealthyTime"))
        return max(_USUAL_DEADLINE, timedelta(minutes=-(-needed // timedelta(minutes=1))))

    def _span(self, key: str) -> timedelta:
        update: Doc = self.doc.required("Update")
        return timedelta(seconds=(update.number(key) or 0) / 1e9)


def _changed_at(allocation: Allocation) -> datetime:
    return allocation.doc.required("ModifyTime").time() or allocation.mesh.now


def _written(span: timedelta) -> str:
    seconds = span.total_seconds()
    return f"{seconds / 60:g}m" if seconds and not seconds % 60 else f"{seconds:g}s"
