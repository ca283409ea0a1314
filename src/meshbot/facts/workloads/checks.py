"""What a workload's health checks say."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshbot.facts.core.values import Fact, lookup
from meshbot.facts.nomad.allocation import Allocation

if TYPE_CHECKING:
    from meshbot.facts.workloads.workload import Workload


class Checks(Fact):
    """The health checks of a workload's service, in each of its allocations."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload

    @lookup
    def pass_in(self, allocation: Allocation) -> bool:
        """Whether the service, and its sidecar if it has one, is registered and healthy in this allocation."""
        service = self._workload.service
        blocks = allocation.group.services.where(lambda each: service and each.name == service.name)
        if service is None or (block := blocks.first) is None:
            return True
        lists = [service.registrations, *([service.sidecars] if block.sidecar else [])]
        return all(any(each.allocation_id == allocation.id and each.healthy for each in own) for own in lists)
