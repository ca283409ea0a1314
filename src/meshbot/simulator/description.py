"""The `given` of a playbook's example: how its mesh differs from the healthy one."""

import copy
import re
import time
from datetime import UTC, datetime
from functools import cache, reduce
from pathlib import Path
from typing import Any

from pydantic import Field

from meshbot.jobfiles.edits.job_edits import apply_to_job
from meshbot.merging import merged
from meshbot.yamlfile import StrictModel, YamlFile

_RELATIVE_TIME = re.compile(r"(nanos|time):now([+-]\d+)")

Changes = dict[str, Any]


class GivenJob(StrictModel):
    """A job of the healthy mesh, changed; or a new one. Paths are HCL names, and a null removes."""

    like: str | None = Field(
        default=None, description="The healthy job to copy: api, web, edge or egress. By default api."
    )
    namespace: str = Field(default="default", description="Its Nomad namespace.")
    placed: bool = Field(default=True, description="Whether it has allocations.")
    waiting: int = Field(default=0, description="How many of its `count` have no allocation yet.")
    job: Changes = Field(default_factory=dict, description="Edits to the job.")
    group: Changes = Field(default_factory=dict, description="Edits to its group.")
    service: Changes = Field(default_factory=dict, description="Edits to its service.")
    task: Changes = Field(default_factory=dict, description="Edits to its task, `app`.")
    extra_tasks: Changes = Field(default_factory=dict, description="By name: JSON for a further task of its group.")
    raw: Changes = Field(default_factory=dict, description="JSON to merge into the job.")


class Given(StrictModel):
    """Raw JSON here is merged into what the healthy mesh gives, and a null removes. The text `nanos:now-60` or
    `time:now-60` stands for a time that many seconds from now, in nanoseconds or RFC 3339."""

    jobs: dict[str, GivenJob | None] = Field(
        default_factory=dict, description="By name; also its group's and service's."
    )
    allocations: Changes = Field(default_factory=dict, description="By job: JSON for each of its allocations.")
    extra_allocations: dict[str, list[Changes]] = Field(
        default_factory=dict, description="By job: JSON for each further allocation. `NodeName` picks its node."
    )
    not_in_listings: tuple[str, ...] = Field(
        default=(), description="The fields that Nomad's listings of allocations lack, as in an older version."
    )
    registrations: Changes = Field(default_factory=dict, description="By service: JSON for its instances in Consul.")
    sidecars: Changes = Field(default_factory=dict, description="By service: JSON for its sidecars in Consul.")
    checks: Changes = Field(default_factory=dict, description="By service or node, then by the check's name: JSON.")
    catalog: Changes = Field(default_factory=dict, description="By name: services that Nomad does not run.")
    nodes: Changes = Field(default_factory=dict, description="By name: JSON for a Nomad node.")
    entries: Changes = Field(default_factory=dict, description="By `kind/name`: JSON for a config entry.")
    logs: dict[str, str] = Field(default_factory=dict, description="By `job/task/stderr`, or `job/FILE` in alloc/logs.")
    replies: Changes = Field(
        default_factory=dict,
        description="By `nomad PATH` or `consul PATH`: the JSON, or `status`, `body` and `headers`. "
        "By `envoy JOB /PAGE` or `exec JOB …`: what a proxy's admin page, or an exec into its task, gives.",
    )
    merge: Changes = Field(default_factory=dict, description="By `nomad PATH` or `consul PATH`: JSON to merge in.")


@cache
def healthy() -> dict[str, Any]:
    files = sorted(Path(__file__).with_name("healthy").glob("*.yaml"))
    return reduce(merged, (YamlFile(file).data for file in files), {})


def with_times(value: Any) -> Any:
    """A copy, with relative times worked out."""
    if isinstance(value, dict):
        return {key: with_times(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [with_times(inner) for inner in value]
    if isinstance(value, str) and (found := _RELATIVE_TIME.fullmatch(value)):
        seconds = time.time() + int(found[2])
        return int(seconds * 1e9) if found[1] == "nanos" else datetime.fromtimestamp(seconds, UTC).isoformat()
    return value


def job_from(name: str, given: GivenJob) -> dict[str, Any]:
    """The job as its author would submit it."""
    templates = healthy()["jobs"]
    job = copy.deepcopy(templates[given.like or (name if name in templates else "api")])
    job |= {"ID": name, "Name": name, "Namespace": given.namespace}
    group = job["TaskGroups"][0]
    group["Name"] = group["Services"][0]["Name"] = name
    if given.extra_tasks:
        extra = ({"Name": task, "Driver": "docker", **fields} for task, fields in given.extra_tasks.items())
        group["Tasks"] = [*group.get("Tasks", ()), *extra]
    places: tuple[tuple[Changes, dict[str, str]], ...] = (
        (given.task, {"group": name, "task": "app"}),
        (given.service, {"group": name, "service": name}),
        (given.group, {"group": name}),
        (given.job, {}),
    )
    for edits, place in places:
        for path, value in edits.items():
            change = {"remove": path} if value is None else {"set": path, "to": value}
            job = apply_to_job(job, {"kind": "edit_job", "job": name, **place, **change})
    return dict(merged(job, with_times(given.raw)))
