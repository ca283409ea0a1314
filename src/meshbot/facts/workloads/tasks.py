"""How the tasks of a workload's app are doing, across its allocations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshbot.facts.core.values import Fact, Listing, fact
from meshbot.facts.nomad.task_state import TaskState

if TYPE_CHECKING:
    from meshbot.facts.workloads.workload import Workload


class AppTasks(Fact):
    """The tasks of a workload that are no proxy."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload

    @fact
    def unsteady(self) -> Listing[TaskState]:
        """Those that failed or restarted lately. A poststop task runs only after the end, and is left out."""
        tasks = self._workload.allocations.flat(lambda allocation: allocation.unsteady_tasks)
        return tasks.where(lambda each: each.declared and not each.declared.proxy_for).where(
            lambda each: each.declared and each.declared.lifecycle != "poststop"
        )

    @fact
    def last_words(self) -> str | None:
        """The last error in the log of the task that is worst off."""
        task = self.unsteady.first
        return task.log("stderr").lines.first if task else None
