"""What was done to a workload lately: its versions, deployments, scalings and drains."""

from __future__ import annotations

from datetime import datetime, timedelta
from itertools import zip_longest
from typing import TYPE_CHECKING

from meshbot.facts.core.doc import Doc
from meshbot.facts.core.values import Listing, grouped_by
from meshbot.report.words import ago, counted
from meshbot.sources.kinds import nomad

if TYPE_CHECKING:
    from meshbot.facts.workloads.workload import Workload

RECENT = timedelta(days=7)
MOST_SENTENCES = 5

_AT_ONCE = timedelta(seconds=2)
_OUTCOMES = {
    "failed": " Its deployment failed.",
    "paused": " Its deployment is paused.",
    "running": " Its deployment is running.",
}

Event = tuple[datetime, str]


def history_of(workload: Workload) -> Listing[str]:
    """The newest event is told however old it is."""
    events = Listing.joined(lambda: _versions(workload), lambda: _scalings(workload), lambda: _drains(workload))
    ordered = sorted(events.known, key=lambda event: event[0], reverse=True)[:MOST_SENTENCES]
    recent = [text for time, text in ordered if workload.mesh.now - time < RECENT]
    return Listing(recent or [text for _, text in ordered[:1]], events.gap)


def _versions(workload: Workload) -> list[Event]:
    mesh, job, versions = workload.mesh, workload.job, workload.versions
    listed = Listing.attempt(lambda: mesh.store.doc(nomad.JOB_DEPLOYMENTS(job.namespace, job.id)).each()).known
    deployments = {
        each.number("JobVersion"): each for each in sorted(listed, key=lambda d: d.number("CreateIndex") or 0)
    }
    scaled = [time for time, _ in Listing.attempt(lambda: _scalings(workload)).known]
    events = []
    for version, before in zip_longest(versions.listed, versions.listed[1:]):
        deployment = deployments.get(version.number)
        time = versions.changed_at if version.number == job.version else version.submitted_at
        # The copy that auto_revert makes keeps the time of its original.
        time = max(time, before.submitted_at) if time and before and before.submitted_at else time
        outcome = _OUTCOMES.get(deployment.text("Status") or "", "") if deployment else ""
        # A scaling makes a version, and is told in its own words.
        if time is None or (not outcome and any(abs(time - each) < _AT_ONCE for each in scaled)):
            continue
        when, deed = ago(time, mesh.now), versions.deed_of(version.number)
        told = (
            f"Version {version.number}, {when}, {deed}." if deed else f"Version {version.number} was submitted {when}."
        )
        events.append((time, told + outcome))
    return events


def _scalings(workload: Workload) -> Listing[Event]:
    def told(event: Doc) -> Event | None:
        time, count = event.time("Time"), event.number("Count")
        if time is None or count is None or event.flag("Error"):
            return None
        sizes = f"from {event.number('PreviousCount') or 0} to {count}"
        return time, f"It was scaled {sizes}, {ago(time, workload.mesh.now)}{_saying(event.text('Message'))}."

    status = workload.mesh.store.doc(nomad.JOB_SCALING(workload.job.namespace, workload.job.id))
    return status.each("TaskGroups", workload.group.name, "Events").map(told)


def _drains(workload: Workload) -> Listing[Event]:
    """`nomad alloc stop` marks an allocation for migration too, so the node's own record must agree."""
    moved = workload.group.all_allocations.where(lambda each: each.doc.flag("DesiredTransition", "Migrate"))

    def told(node_id: str) -> Event | None:
        node = workload.mesh.nomad.node(node_id)
        drain = node.doc.child("LastDrain")
        if (time := drain.time("StartedAt")) is None:
            return None
        there = (each for each in by_node[node_id] if (each.created_at or time) <= time + _AT_ONCE)
        taken = [each for each in there if (each.doc.time("ModifyTime") or time) >= time]
        what = f"took {counted(len(taken), 'allocation')} off it{_saying(drain.text('Meta', 'message'))}"
        return (time, f"A drain of node {node.name}, {ago(time, workload.mesh.now)}, {what}.") if taken else None

    by_node = grouped_by(moved, lambda each: each.doc.required_text("NodeID"))
    return Listing(by_node).map(told)


def _saying(message: str | None) -> str:
    return f' ("{" ".join(message.split())[:120]}")' if message else ""
