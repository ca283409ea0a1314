"""A Nomad client node."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from meshbot.facts.consul.registration import HealthCheck
from meshbot.facts.core.doc import Doc
from meshbot.facts.core.fields import from_doc, text_or
from meshbot.facts.core.values import Listing, Unknown, Version, fact, lookup
from meshbot.facts.nomad.listed_object import NomadObject
from meshbot.sources.kinds import nomad

if TYPE_CHECKING:
    from meshbot.facts.mesh import Mesh
    from meshbot.facts.nomad.allocation import Allocation

_BRIDGE_PLUGINS = ("bridge", "firewall", "host-local", "loopback", "portmap")


class Node(NomadObject):
    """A Nomad client node."""

    name = from_doc(Doc.required_text, "Name", means="Its name.")
    status = from_doc(Doc.required_text, "Status", means="ready, initializing, disconnected or down.")
    pool = text_or("default", "NodePool", means="Its node pool.")
    datacenter = from_doc(Doc.required_text, "Datacenter", means="Its Nomad datacenter.")

    _kind = nomad.NODE
    _when_missing = "node {} is gone"

    @fact
    def status_since(self) -> datetime | None:
        """When that status was last set."""
        seconds = self.detail.number("StatusUpdatedAt")
        return datetime.fromtimestamp(seconds, UTC) if seconds else None

    @fact
    def schedulable(self) -> bool:
        """Whether it is ready and eligible for new allocations."""
        return self.status == "ready" and self.doc.text("SchedulingEligibility") != "ineligible"

    @fact
    def fingerprint(self) -> Doc:
        """All its attributes, to cite as evidence."""
        return self.detail.required("Attributes")

    @fact
    def nomad_version(self) -> Version | None:
        """The version of its Nomad client."""
        return self._version("nomad.version")

    @fact
    def consul_version(self) -> Version | None:
        """The version of its Consul agent. Absent if Nomad has not reached one."""
        return self._version("consul.version")

    @fact
    def consul_cni_version(self) -> Version | None:
        """The version of its consul-cni plugin."""
        return self._version("plugins.cni.version.consul-cni")

    @fact
    def missing_bridge_plugins(self) -> Listing[str]:
        """The CNI plugins of bridge mode that Nomad did not find there in version 0.4.0 or later."""
        found = {name: self._version(f"plugins.cni.version.{name}") for name in _BRIDGE_PLUGINS}
        return Listing(name for name, version in found.items() if version is None or version < Version(0, 4))

    @fact
    def network_modes(self) -> Listing[str]:
        """The network modes that it offers: host, bridge, cni/NAME."""
        networks = self.detail.required("NodeResources").each("Networks")
        return networks.map(lambda network: network.text("Mode") or "host").unique()

    @fact
    def consul_dns_address(self) -> str | None:
        """Where its allocations can reach Consul's DNS. Absent when that listens only on loopback."""
        return self.attribute("unique.consul.dns.addr") or self.attribute("consul.dns.addr")

    @fact
    def offers_consul_dns(self) -> bool:
        """Whether Nomad knows both an address and a port for it."""
        return self.consul_dns_address is not None and self.attribute("consul.dns.port") not in (None, "0", "-1")

    @fact
    def consul_agent_check(self) -> HealthCheck | None:
        """Consul's `serfHealth` check of its agent. Absent when the catalog holds no such agent."""
        check = self._agent_check_in(self.mesh)
        if check is None and self.mesh_services:
            return self._agent_check_in(self.mesh.whereabouts.mesh_of(self))
        return check

    def _agent_check_in(self, mesh: Mesh) -> HealthCheck | None:
        checks, gap = mesh.nomad.clients.agent_checks
        # The two names are the same on most nodes, which spares reading the node.
        check = checks.get(self.name) or checks.get(self.attribute("unique.consul.name") or "")
        if check is None and gap:
            raise Unknown(gap)
        return HealthCheck(mesh, check) if check else None

    @fact
    def allocations(self) -> Listing[Allocation]:
        """Every allocation that Nomad remembers on it. This reads the whole cluster's listing."""
        return self.mesh.nomad.all_allocations.where(lambda each: each.doc.text("NodeID") == self.id)

    @fact
    def mesh_services(self) -> Listing[str]:
        """The services whose sidecar or gateway runs on it."""
        running = self.allocations.where(lambda each: each.current and each.status == "running")
        return running.flat(lambda each: each.proxies).unique()

    @fact
    def stranded(self) -> Listing[Allocation]:
        """Its lost or cut-off allocations whose job still runs too few elsewhere."""
        lost = self.allocations.where(lambda each: each.status in ("lost", "unknown"))
        cluster = self.mesh.nomad

        def missed(allocation: Allocation) -> bool:
            stub = cluster.stubs_by_name.get(allocation.group_key[:2])
            if stub is None and cluster.job_stubs.gap:
                raise Unknown(cluster.job_stubs.gap)
            if stub is None or stub.flag("Stop") or stub.text("Type") != "service":
                return False
            # Nomad 1.5 lists no NextAllocation, but a replacement bears the same name.
            others = cluster.current_by_group[allocation.group_key]
            filled = {each.doc.text("Name") for each in others if _may_replace(each, allocation)}
            if allocation.doc.text("Name") in filled:
                return False
            if stub.number("JobSummary", "Summary", allocation.group_name, "Queued"):
                return True
            wanted = None if allocation.doc.text("NextAllocation") else cluster.wanted_group(*allocation.group_key)
            return wanted is not None and len(filled) < wanted.count

        return lost.where(missed)

    @fact
    def stranded_services(self) -> Listing[str]:
        """The mesh services of those allocations."""
        return self.stranded.flat(lambda each: each.proxies).unique()

    def _version(self, attribute: str) -> Version | None:
        text = self.attribute(attribute)
        return Version.parse(text) if text else None

    @lookup
    def attribute(self, name: str) -> str | None:
        """One of its fingerprinted attributes, such as `consul.grpc`."""
        return self.detail.required("Attributes").text(name)

    @lookup
    def meta(self, key: str) -> str | None:
        """One of its meta values, such as `connect.sidecar_image`."""
        return self.detail.text("Meta", key)


def _may_replace(other: Allocation, lost: Allocation) -> bool:
    """A replacement that then failed has a fault of its own."""
    later = other.created_at is not None and lost.created_at is not None and other.created_at > lost.created_at
    return other.status in ("pending", "running") or (other.status == "failed" and later)
