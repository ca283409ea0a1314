"""Whether `check_restart` gives an app the time to start."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshbot.facts.core.values import Fact, Listing, fact
from meshbot.facts.nomad.declared import DeclaredCheck
from meshbot.facts.nomad.job import Group
from meshbot.facts.nomad.task_state import TaskState
from meshbot.facts.workloads.app_log import AppLog

if TYPE_CHECKING:
    from meshbot.facts.workloads.workload import Workload

# Nomad polls the checks, and then takes a moment to signal the task.
_SECONDS_TO_NOTICE = 5


class CheckRestart(Fact):
    """The restarts of one task for a failing check."""

    def __init__(self, workload: Workload, task: TaskState) -> None:
        self._workload = workload
        self._task = task
        self._allocation = task.allocation

    @fact
    def check(self) -> DeclaredCheck | None:
        """The check that restarts it."""
        checks = _checks_of(self._allocation.group).where(lambda each: each.doc.number("CheckRestart", "Limit"))
        said = self._task.failure.message if self._task.failure else ""
        named = checks.where(lambda each: f'"{each.name}"' in said.replace('\\"', '"')).first
        return named or (checks.first if len(checks) == 1 else None)

    @fact
    def seconds_allowed(self) -> int | None:
        """How long the app has to first pass that check: `grace`, and then `limit` runs."""
        return _seconds_allowed(self.check) if self.check else None

    @fact
    def never_passed(self) -> bool:
        """Whether each run ended as early as the check could end it, and no allocation of its version passes."""
        runs, check, allocation = self._task.run_seconds, self.check, self._allocation
        if not (runs and check) or max(runs) > _seconds_allowed(check) + check.interval_seconds + _SECONDS_TO_NOTICE:
            return False
        by_checks = allocation.group.doc.text("Update", "HealthCheck") == "checks"
        if by_checks and allocation.doc.flag("DeploymentStatus", "Healthy"):
            return False
        peers = self._workload.running.where(lambda each: each.job_version == allocation.job_version)
        return not any(self._workload.checks.pass_in(each) for each in peers if not each.unsteady)

    @fact
    def own_reason(self) -> str | None:
        """What shows that the app was up and the check failed all the same, such as `the check gets a 404`."""
        check, log = self.check, AppLog(self._allocation)
        if check is None:
            return None
        for live in self._workload.checks.live:
            own = live.name == check.name and live.allocation.job_version == self._allocation.job_version
            if own and live.http_status and live.outcome in ("rejected", "unwell"):
                return None if live.warming_up else f"the check gets a {live.http_status}"
        if answer := next((each for each in log.answers if each.path == check.path and each.status != 503), None):
            return f"the app logs a {answer.status} for {check.path}" if answer.status >= 400 else None
        declared = {port.to or port.host for port in self._allocation.ports} | {check.port_number}
        reachable = log.announced.where(lambda each: check.exposed or (each.port in declared and not each.loopback))
        if log.announced and not reachable:
            endpoint = log.announced.known[0]
            return f"the app says that it listens on {endpoint.address or ''}:{endpoint.port}"
        return None

    @fact
    def tightened(self) -> bool:
        """Whether the last good version had the same check, and allowed it more time or never restarted for it."""
        before, check = self._workload.tasks.group_before(self._allocation), self.check
        if before is None or check is None:
            return False
        same = _checks_of(before).where(
            lambda e: (e.name, e.path, e.port_label) == (check.name, check.path, check.port_label)
        )
        return any(
            not each.doc.number("CheckRestart", "Limit") or _seconds_allowed(each) > _seconds_allowed(check)
            for each in same
        )


def _checks_of(group: Group) -> Listing[DeclaredCheck]:
    return group.service_blocks.flat(lambda block: block.checks)


def _seconds_allowed(check: DeclaredCheck) -> int:
    return check.grace_seconds + check.interval_seconds * ((check.doc.number("CheckRestart", "Limit") or 1) - 1)
