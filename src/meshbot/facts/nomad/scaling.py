"""How a group came to have a count of 0, and the way back."""

from __future__ import annotations

from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from meshbot.facts.core.doc import Doc
from meshbot.facts.core.values import Fact, Listing, Origin, Version, fact
from meshbot.sources.kinds import nomad

if TYPE_CHECKING:
    from meshbot.facts.nomad.job import Group


class Scaling(Fact):
    """The count of a group that is scaled to 0."""

    def __init__(self, group: Group) -> None:
        self._group = group
        self._job = group.job
        self._store = group.mesh.store

    @property
    def origin(self) -> Origin:
        return (self._event or self._group.doc).origin

    @fact
    def zeroed_at(self) -> datetime | None:
        """When it was scaled to 0. Absent if the job was submitted with that count."""
        return self._event.time("Time") if self._event else None

    @fact
    def message(self) -> str | None:
        """The message that came with that."""
        return self._event.text("Message") if self._event else None

    @fact
    def previous_count(self) -> int | None:
        """Its count before, by that event or else by its last allocation."""
        if counted := Listing.attempt(lambda: [self._event.number("PreviousCount")] if self._event else []).known:
            return counted[0]
        last = max(self._group.all_allocations, key=lambda each: each.job_version, default=None)
        return last.group.count or None if last else None

    @fact
    def count_to_restore(self) -> int:
        """That count, or 1, brought within its `scaling` block's limits."""
        policy = self._group.doc.child("Scaling")
        count = max(self.previous_count or 1, policy.number("Min") or 0)
        return min(count, policy.number("Max") or count)

    @fact
    def capped_at_zero(self) -> bool:
        """Whether its `scaling` block has `max = 0`."""
        return self._group.doc.number("Scaling", "Max") == 0

    @fact
    def has_policy(self) -> bool:
        """Whether that block has a policy for an autoscaler."""
        return bool(self._group.doc.names("Scaling", "Policy"))

    @fact
    def automatic(self) -> bool:
        """Whether that policy is enabled."""
        return self.has_policy and self._group.doc.flag("Scaling", "Enabled")

    @fact
    def by_command(self) -> bool:
        """Whether `nomad job scale` would work: not during a deployment, nor on a system job before Nomad 1.9.4."""
        if self.capped_at_zero or (self._job.type == "system" and self._job.mesh.nomad.version < Version(1, 9, 4)):
            return False
        status = self._store.doc(nomad.JOB_DEPLOYMENT(self._job.namespace, self._job.id)).text("Status")
        return status in (None, "successful", "failed", "cancelled")

    @cached_property
    def _event(self) -> Doc | None:
        status = self._store.doc(nomad.JOB_SCALING(self._job.namespace, self._job.id))
        # Nomad lists the newest first. An autoscaler also records events that set no count.
        events = status.each("TaskGroups", self._group.name, "Events")
        changes = events.where(lambda each: each.number("Count") not in (None, each.number("PreviousCount")))
        latest = changes.first
        if latest is None or latest.number("Count") or not (at := latest.time("Time")):
            return None
        ran_since = any(each.created_at and each.created_at > at for each in self._group.all_allocations)
        return None if ran_since else latest
