"""Whether, and when, Nomad replaces a failed allocation."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from meshbot.facts.core.doc import Doc
from meshbot.facts.core.fields import given
from meshbot.facts.core.values import Fact, Origin, fact
from meshbot.sources.kinds import nomad

if TYPE_CHECKING:
    from meshbot.facts.nomad.allocation import Allocation
    from meshbot.facts.nomad.job import Group

# Nomad's first two delays are 30 and 60 seconds by default.
_USUAL_DELAY = timedelta(seconds=90)


class Rescheduling(Fact):
    """What Nomad will do about one failed allocation."""

    allocation: Allocation = given("The allocation.")

    def __init__(self, allocation: Allocation, group: Group) -> None:
        self.allocation = allocation
        self._job = group.job
        self._policy = group.doc.child("ReschedulePolicy")

    @property
    def origin(self) -> Origin:
        return self.allocation.origin

    @fact
    def failed_at(self) -> datetime | None:
        """When Nomad's record of it last changed."""
        return self.allocation.doc.time("ModifyTime")

    @fact
    def attempts(self) -> int | None:
        """How many replacements its group's `reschedule` block allows. Absent if there is no limit."""
        if self._job.type == "system":
            return 0
        limited = self._policy.exists and not self._policy.flag("Unlimited")
        return self._policy.number("Attempts") or 0 if limited else None

    @fact
    def used_up(self) -> bool:
        """Whether those are spent, or there were none."""
        if self.attempts is None or self.allocation.doc.text("FollowupEvalID"):
            return False
        interval = timedelta(microseconds=(self._policy.number("Interval") or 0) / 1000)

        def counts(event: Doc) -> bool:
            at = event.time("RescheduleTime")
            return not (at and interval and self.failed_at) or self.failed_at - at < interval

        return len(self.allocation.doc.each("RescheduleTracker", "Events").where(counts)) >= self.attempts

    @fact
    def due_at(self) -> datetime | None:
        """When its replacement is due, if Nomad has set a time."""
        if not (followup := self.allocation.doc.text("FollowupEvalID")):
            return None
        evaluations = self._job.mesh.store.doc(nomad.JOB_EVALUATIONS(self._job.namespace, self._job.id)).each()
        own = evaluations.where(lambda each: each.text("ID") == followup and each.text("Status") == "pending")
        return own.map(lambda each: each.time("WaitUntil")).first

    @fact
    def backing_off(self) -> bool:
        """Whether that is still to come, and more than 90 seconds after it failed."""
        now = self._job.mesh.now
        return self.due_at is not None and self.due_at > max(now, (self.failed_at or now) + _USUAL_DELAY)
