"""One instance of a service: its registration, its sidecar, its allocation and its part of the job, joined."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshbot.facts.consul.registration import Registration, Upstream
from meshbot.facts.core.values import Fact, Listing, Unknown, fact, or_else
from meshbot.facts.envoy.proxy import Envoy, envoy_of
from meshbot.facts.nomad.allocation import Allocation
from meshbot.facts.nomad.declared import DeclaredService
from meshbot.facts.nomad.job import Group, Job
from meshbot.facts.nomad.network import Network, Port
from meshbot.facts.nomad.node import Node
from meshbot.facts.nomad.task import ENVOY_IMAGE_UID
from meshbot.facts.nomad.task_state import TaskState
from meshbot.sources.envoy.dumps import Dump

if TYPE_CHECKING:
    from meshbot.facts.mesh import Mesh
    from meshbot.facts.services.service import Service


class Instance(Fact):
    """One instance of a service. It may be only registered (no Nomad), or only declared (a file, an unplaced job)."""

    def __init__(
        self,
        service: Service,
        *,
        registration: Registration | None = None,
        allocation: Allocation | None = None,
        declared: DeclaredService | None = None,
    ) -> None:
        self.service = service
        self.mesh = service.mesh
        self._registration = registration
        self._allocation = allocation
        self._declared = declared

    @fact
    def name(self) -> str:
        """Its service's name."""
        return self.service.name

    @fact
    def placed(self) -> bool:
        """Whether it exists beyond a declaration: it has an allocation or a registration."""
        return self._declared is None

    @fact
    def in_nomad(self) -> bool:
        """Whether a Nomad job declares it."""
        return not self.placed or self.allocation is not None

    @fact
    def namespace(self) -> str:
        """Its job's Nomad namespace."""
        owner = self.allocation or self.job
        return owner.namespace if owner else "default"

    @fact
    def allocation(self) -> Allocation | None:
        """Its allocation."""
        if self._registration and self._registration.allocation_id:
            return Allocation(self.mesh, self._registration.allocation_id)
        return self._allocation

    @fact
    def registration(self) -> Registration | None:
        """Its entry in Consul's catalog."""
        if self._allocation:
            return self.service.registrations.where(self._same_allocation).first
        return self._registration

    @fact
    def sidecar(self) -> Registration | None:
        """Its sidecar's entry in Consul's catalog."""
        if own := self._registration:
            on_node = self.service.sidecars.where(lambda sidecar: sidecar.node_name == own.node_name)
            return on_node.where(lambda sidecar: sidecar.fronted_id == own.id).first
        return self.service.sidecars.where(self._same_allocation).first if self.placed else None

    @fact
    def declared(self) -> DeclaredService | None:
        """Its `service` block, in the version of the job that it runs."""
        if self.allocation is None:
            return self._declared
        services = self.allocation.group.services.where(lambda service: service.name == self.name)
        own_id = self._registration.id if self._registration else ""
        by_port = (service for service in services.known if own_id.endswith(f"-{service.port_label or ''}"))
        if found := next(by_port, None) or services.first:
            return found
        raise Unknown(f'the job of allocation {self.allocation.short_id} declares no service "{self.name}"')

    @fact
    def group(self) -> Group | None:
        """Its task group."""
        owner = self.allocation or self._declared
        return owner.group if owner else None

    @fact
    def job(self) -> Job | None:
        """Its job."""
        return self.group.job if self.group else None

    @fact
    def network(self) -> Network | None:
        """Its group's network."""
        return self.group.network if self.group else None

    @fact
    def node(self) -> Node | None:
        """The Nomad node that it is on."""
        return self.allocation.node if self.allocation else None

    @fact
    def port(self) -> Port | None:
        """The labelled port that its service names: as allocated, else as declared. Absent for a numeric port."""
        declared = self.declared
        if declared is None or declared.port is None or self.allocation is None:
            return declared.port if declared else None
        if port := self.allocation.ports.where(lambda port: port.label == declared.port_label).first:
            return port
        raise Unknown(f'allocation {self.allocation.short_id} lists no port "{declared.port_label}"')

    @fact
    def proxy_task(self) -> TaskState | None:
        """The state of the task that runs its sidecar or gateway."""
        task = self.declared.proxy_task if self.declared else None
        return self.allocation.task(task.name) if self.allocation and task else None

    @fact
    def envoy(self) -> Envoy | None:
        """What its proxy says of itself. Absent unless one is running."""
        return envoy_of(self)

    @fact
    def upstreams(self) -> Listing[Upstream]:
        """Its explicit upstreams: as registered, else as declared."""
        sidecar = self.sidecar or (self.declared.sidecar if self.declared else None)
        return sidecar.upstreams if sidecar else Listing()

    @fact
    def exempt_uid(self) -> int:
        """The UID whose traffic transparent proxy does not redirect."""
        sidecar = self.declared.sidecar if self.declared else None
        return sidecar.transparent_uid if sidecar and sidecar.transparent_uid is not None else self._node_proxy_uid()

    @fact
    def proxy_uid(self) -> int:
        """The UID that its sidecar runs as: what the job sets, else the node's default, else the stock image's."""
        task = self.declared.proxy_task if self.declared else None
        if task and (task.user or task.envoy_uid):
            chosen = (task.envoy_uid if task.starts_as_root else task.user) or ""
            return int(chosen) if chosen.isdecimal() else task.uid
        if task and task.image and not task.runs_envoy_entrypoint:
            return self.exempt_uid
        return or_else(self._node_proxy_uid, ENVOY_IMAGE_UID)

    def _node_proxy_uid(self) -> int:
        uid = self.node.meta("connect.transparent_proxy.default_uid") if self.node else None
        return int(uid) if uid and uid.isdecimal() else ENVOY_IMAGE_UID

    def _same_allocation(self, registration: Registration) -> bool:
        return self._allocation is not None and registration.allocation_id == self._allocation.id


class DumpedInstance(Instance):
    """A proxy that is known only from its dump."""

    def __init__(self, mesh: Mesh, dump: Dump) -> None:
        super().__init__(mesh.service(dump.service or "unnamed proxy"))
        self.sidecar = None
        self.envoy = Envoy(mesh, None, dump)

    @fact
    def namespace(self) -> str:
        """Its job's Nomad namespace."""
        raise Unknown("the dump does not say which Nomad namespace its proxy is in")
