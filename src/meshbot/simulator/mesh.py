"""The state of a made-up mesh. Listings and details come from the same state, so they always agree."""

import itertools
from collections import defaultdict
from typing import Any

from meshbot.merging import merged
from meshbot.simulator import placement
from meshbot.simulator.description import Given, GivenJob, healthy, job_from, with_times
from meshbot.simulator.placement import Json, Registered

EXTERNAL_NODE = "external"


class ExampleMesh:
    def __init__(self, given: Given) -> None:
        base = healthy()
        self.given = given
        self.nodes = {
            name: {"ID": placement.stable_id(name), "Name": name, "Address": f"192.0.2.{11 + index % 240}", **node}
            for index, (name, node) in enumerate(merged(base["nodes"], with_times(given.nodes)).items())
        }
        for name, node in self.nodes.items():
            node["Attributes"] = {"unique.consul.name": name, **node.get("Attributes", {})}
        self.jobs: dict[tuple[str, str], Json] = {}
        self.allocations: dict[str, Json] = {}
        self.on_node: dict[str, list[Registered]] = defaultdict(list)
        self.by_service: dict[str, list[Registered]] = defaultdict(list)
        self.own_services: list[Json] = []
        self.own_checks: dict[str, Json] = defaultdict(dict)
        self._free_ports = (20_000 + number % 12_000 for number in itertools.count())
        self._next_node = itertools.cycle(self.nodes.values())

        written = dict(base["entries"])
        jobs: dict[str, GivenJob | None] = {name: GivenJob() for name in base["jobs"]}
        for name, wanted in (jobs | given.jobs).items():
            if wanted:
                job = self.jobs[wanted.namespace, name] = placement.admit(job_from(name, wanted))
                written |= dict(placement.gateway_entries(job))
                self._place(job, wanted)
        for name, fields in merged(base["catalog"], given.catalog).items():
            self._add(Registered(EXTERNAL_NODE, {"ID": name, "Service": name, "Tags": [], **fields}, []), name)
        self.entries: dict[str, Json] = {}
        for key, entry in merged(written, with_times(given.entries)).items():
            kind, _, name = key.partition("/")
            self.entries[key] = {"Kind": kind, "Name": name, **entry, "CreateIndex": 10, "ModifyIndex": 10}
        self.replies: dict[str, Any] = with_times({**base["replies"], **given.replies})
        self.merges: dict[str, Any] = with_times(given.merge)

    def node_check(self, node: str) -> list[Json]:
        if node == EXTERNAL_NODE:
            return []
        own = placement.check("Serf Health Status", {"ID": "", "Service": ""}, "serfHealth")
        return [{"Node": node, **merged(own, self.given.checks.get(node, {}).get(own["Name"], {}))}]

    def _place(self, job: Json, wanted: GivenJob) -> None:
        for group in job["TaskGroups"] if wanted.placed else ():
            for index in range(group.get("Count", 1) - wanted.waiting):
                self._allocate(job, group, index, next(self._next_node), self.given.allocations.get(job["ID"], {}))
        group = job["TaskGroups"][0]
        for index, changes in enumerate(self.given.extra_allocations.get(job["ID"], ()), group.get("Count", 1)):
            self._allocate(job, group, index, self.nodes[changes.get("NodeName") or next(iter(self.nodes))], changes)

    def _allocate(self, job: Json, group: Json, index: int, node: Json, changes: Json) -> None:
        allocation = merged(placement.allocate(job, group, index, node, self._free_ports), with_times(changes))
        self.allocations[allocation["ID"]] = allocation
        # Nomad deregisters the services of an allocation that has ended.
        if allocation["ClientStatus"] not in ("failed", "complete"):
            virtual_ip = f"240.0.{len(self.jobs) // 250}.{len(self.jobs) % 250}"
            for registered in placement.register(allocation, group, node["Address"], virtual_ip):
                self._add(registered, registered.service["Service"].removesuffix("-sidecar-proxy"))
            for declared in filter(placement.is_nomads_own, group.get("Services") or ()):
                self._add_own(allocation, declared)

    def _add_own(self, allocation: Json, declared: Json) -> None:
        """A service with `provider = "nomad"`, whose checks its client runs."""
        name = declared["Name"]
        owner = {"Namespace": allocation["Namespace"], "JobID": allocation["JobID"], "AllocID": allocation["ID"]}
        self.own_services.append({"ServiceName": name, **owner})
        for check in declared.get("Checks") or ():
            result = {"Check": check["Name"], "Service": name, "Status": "success", "Mode": "healthiness"}
            changes = with_times(self.given.checks.get(name, {}).get(check["Name"], {}))
            self.own_checks[allocation["ID"]][placement.stable_id(name, check["Name"])] = merged(result, changes)

    def _add(self, registered: Registered, name: str) -> None:
        is_sidecar = registered.service.get("Kind") == "connect-proxy"
        changes = (self.given.sidecars if is_sidecar else self.given.registrations).get(name, {})
        if changes is None:
            return
        registered.service = merged(registered.service, changes)
        changed_checks = self.given.checks.get(name, {})
        registered.checks = [
            {"Node": registered.node, **merged(check, changed_checks.get(check["Name"].partition(" _nomad")[0], {}))}
            for check in registered.checks
        ]
        self.on_node[registered.node].append(registered)
        self.by_service[registered.service["Service"]].append(registered)
