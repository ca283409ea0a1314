"""What a group asks of a node, and whether a node has it."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from meshbot.facts.core.doc import Doc
from meshbot.facts.core.values import Fact, Listing, Unknown, fact
from meshbot.facts.nomad.constraints import Constraint

if TYPE_CHECKING:
    from meshbot.facts.nomad.job import Group
    from meshbot.facts.nomad.node import Node

MAX_NEIGHBOURS_READ = 30


class Resource(NamedTuple):
    unit: str
    in_task: str
    in_node: tuple[str, str]


# By the name that the scheduler gives each.
RESOURCES = {
    "memory": Resource("MB of memory", "MemoryMB", ("Memory", "MemoryMB")),
    "cpu": Resource("MHz of CPU", "CPU", ("Cpu", "CpuShares")),
    "cores": Resource("CPU cores", "Cores", ("Cpu", "TotalCpuCores")),
    "disk": Resource("MB of disk", "DiskMB", ("Disk", "DiskMB")),
}


def capacity_of(node: Node, resource: str) -> int:
    """What the node has for allocations when it is empty."""
    keys = RESOURCES[resource].in_node
    whole = node.detail.required("NodeResources", *keys).number() or 0
    return whole - (node.detail.number("ReservedResources", *keys) or 0)


class Needs(Fact):
    """What one allocation of a group asks of its node."""

    def __init__(self, group: Group) -> None:
        self._group = group
        self._tasks = group.doc.each("Tasks")

    @fact
    def constraints(self) -> Listing[Constraint]:
        """Those of its job, its own and its tasks', with the ones that Nomad added."""
        owners = Listing((self._group.job.doc, self._group.doc, *self._tasks))
        blocks = owners.flat(lambda doc: doc.each("Constraints")).map(lambda doc: Constraint(self._group.mesh, doc))
        return blocks.unique(lambda each: each.wording)

    @fact
    def drivers(self) -> Listing[str]:
        """The drivers of its tasks."""
        return self._tasks.map(lambda task: task.text("Driver")).unique()

    def amount(self, resource: str) -> int:
        if resource == "disk":
            return self._group.doc.number("EphemeralDisk", "SizeMB") or 0
        stages: Counter[str] = Counter()
        for task in self._tasks:
            stages[_stage_of(task)] += task.number("Resources", RESOURCES[resource].in_task) or 0
        # Tasks that never run at the same time share their room.
        return stages.pop("sidecar", 0) + max(stages.values(), default=0)

    def same_as(self, other: Needs) -> bool:
        return self._signature() == other._signature()

    def met_by(self, node: Node) -> bool:
        """Whether the scheduler would put one more allocation there, if the node were ready and eligible."""
        group = self._group
        offered = Listing.joined(
            lambda: self.constraints.map(lambda each: self._allows(each, node)),
            lambda: self.drivers.map(node.runs_driver),
            lambda: group.host_volumes.map(lambda name: name in node.detail.names("HostVolumes")),
            lambda: group.networks.map(lambda network: network.mode in (*node.network_modes, "none")),
            lambda: self._beyond_the_node(),
        )
        return all(offered.known) and all(Listing.joined(lambda: offered, lambda: self._room_on(node)))

    def refusal_of(self, node: Node) -> str | None:
        """The first constraint or lack of a driver that rules the node out, as the scheduler words it."""
        lasting = self.constraints.where(lambda each: not each.operand.startswith("distinct_"))
        unmet = lasting.where(lambda each: not each.holds_on(node)).map(lambda each: each.wording)
        lacking = self.drivers.where(lambda name: not node.runs_driver(name)).map(lambda _: "missing drivers")
        return next(iter((*unmet.known, *lacking.known)), None)

    def _allows(self, constraint: Constraint, node: Node) -> bool:
        if constraint.operand == "distinct_hosts":
            return not any(each.alive and each.node.id == node.id for each in self._group.allocations)
        if constraint.operand == "distinct_property":
            raise Unknown("meshbot cannot work out a distinct_property constraint")
        return constraint.holds_on(node)

    def _beyond_the_node(self) -> tuple[()]:
        volumes = self._group.doc.child("Volumes")
        if any(volumes.text(name, "Type") == "csi" for name in volumes.names()):
            raise Unknown("meshbot cannot work out which nodes can mount a CSI volume")
        if any(task.each("Resources", "Devices") for task in self._tasks):
            raise Unknown("meshbot cannot work out which nodes have a device free")
        return ()

    def _room_on(self, node: Node) -> Listing[bool]:
        there = node.allocations.where(lambda each: each.current and each.alive)
        there = there.capped(MAX_NEIGHBOURS_READ, f"only {MAX_NEIGHBOURS_READ} allocations of {node.name} were read")
        others = there.map(lambda each: Needs(each.group))

        def has_enough(resource: str) -> list[bool]:
            free = capacity_of(node, resource) - sum(each.amount(resource) for each in others.known)
            return [self.amount(resource) <= free]

        return Listing.joined(
            lambda: Listing(RESOURCES, others.gap).where(self.amount).flat(has_enough),
            lambda: others.map(lambda each: each._static_ports().isdisjoint(self._static_ports())),
        )

    def _static_ports(self) -> set[int]:
        ports = self._group.networks.flat(lambda network: network.ports)
        return set(ports.map(lambda port: None if port.shared else port.host))

    def _signature(self) -> tuple[object, ...]:
        group = self._group
        return (
            [self.amount(resource) for resource in RESOURCES],
            {*self.constraints.map(lambda each: each.wording), *self.drivers, *self._static_ports()},
            list(group.networks.map(lambda network: network.mode)),
            [task.child("Resources", "Devices").data for task in self._tasks],
            group.doc.child("Volumes").data,
            (group.job.pool, list(group.job.datacenters)),
        )


def _stage_of(task: Doc) -> str:
    hook = task.text("Lifecycle", "Hook")
    return "sidecar" if task.flag("Lifecycle", "Sidecar") else hook if hook in ("prestart", "poststop") else "main"
