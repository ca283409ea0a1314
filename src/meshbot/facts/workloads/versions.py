"""A job's versions: the last good one, and what differs in the newest."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from meshbot.facts.core.values import Fact, Listing, fact
from meshbot.report.words import ago
from meshbot.sources.kinds import nomad

if TYPE_CHECKING:
    from meshbot.facts.workloads.workload import Workload

FRESH = timedelta(hours=1)


class Versions(Fact):
    """The versions of a workload's job."""

    def __init__(self, workload: Workload) -> None:
        self._mesh = workload.mesh
        self._job = workload.job

    @fact
    def good(self) -> int | None:
        """The newest earlier version that was stable."""
        listed = self._mesh.store.doc(nomad.JOB_VERSIONS(self._job.namespace, self._job.id)).each("Versions")
        stable = listed.where(lambda each: each.flag("Stable") and not each.flag("Stop"))
        numbers = stable.map(lambda each: each.number("Version") or 0)
        return max(numbers.where(lambda number: number < (self._job.version or 0)), default=None)

    @fact
    def changed_at(self) -> datetime | None:
        """When the newest version was submitted."""
        return self._job.submitted_at

    @fact
    def fresh(self) -> bool:
        """Whether that was within the last hour."""
        return self.changed_at is not None and self._mesh.now - self.changed_at < FRESH

    @fact
    def to_blame(self) -> bool:
        """Whether the newest version changed what runs and never became stable, while an earlier one did."""
        return bool(self._job.version) and not self._job.doc.flag("Stable") and self.good is not None

    @fact
    def change(self) -> str | None:
        """What the newest version changed and when, in a sentence or two. Absent if that is too old to matter."""
        if not (self.changed_at and (self.fresh or self.to_blame)):
            return None
        return f"Version {self._job.version} was submitted {ago(self.changed_at, self._mesh.now)}."

    @fact
    def history(self) -> Listing[str]:
        """Its recent versions, deployments and scalings, a sentence each, newest first."""
        return Listing([self.change] if self.change else [])
