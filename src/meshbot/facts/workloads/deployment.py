"""How the rollout of a job's version is going."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshbot.facts.core.doc import Doc, View
from meshbot.facts.core.fields import from_doc
from meshbot.facts.core.values import fact
from meshbot.sources.kinds import nomad

if TYPE_CHECKING:
    from meshbot.facts.workloads.workload import Workload


class Deployment(View):
    """A deployment."""

    status = from_doc(Doc.required_text, "Status", means="running, paused, failed, successful or cancelled.")

    @fact
    def summary(self) -> str:
        """Where it stands, in a few words, to follow "deployment"."""
        return self.status

    @fact
    def troubled(self) -> bool:
        """Whether it will not finish unless someone acts."""
        return self.status in ("failed", "paused")


def deployment_of(workload: Workload) -> Deployment | None:
    doc = workload.mesh.store.doc(nomad.JOB_DEPLOYMENT(workload.job.namespace, workload.job.id))
    return Deployment(workload.mesh, doc) if doc.exists else None
