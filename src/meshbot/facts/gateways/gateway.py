"""One gateway: its config, its instances and its token."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from meshbot.facts.consul.entries import Entry, without_empty
from meshbot.facts.core.doc import Doc
from meshbot.facts.core.fields import given
from meshbot.facts.core.values import Fact, Listing, Origin, fact, lookup
from meshbot.facts.gateways.api_gateway import StatusCondition, conditions_of
from meshbot.facts.gateways.links import GatewayLink, config_declared_by, links_declared_by, links_in
from meshbot.facts.gateways.listeners import GatewayListener, first_invalid, repeated_services
from meshbot.facts.gateways.token import GatewayToken, registering_token
from meshbot.facts.services.instance import Instance
from meshbot.spelling import nearest

if TYPE_CHECKING:
    from meshbot.facts.nomad.declared import DeclaredService
    from meshbot.facts.services.service import Service

GATEWAY_ENTRY_KINDS = ("ingress-gateway", "terminating-gateway", "api-gateway")
GATEWAY_KINDS = (*GATEWAY_ENTRY_KINDS, "mesh-gateway")

_MAX_ENTRIES_PROBED = 10


class Gateway(Fact):
    """An ingress, terminating, API or mesh gateway."""

    kind: str = given("ingress-gateway, terminating-gateway, api-gateway or mesh-gateway.")

    def __init__(self, service: Service, kind: str) -> None:
        self.service = service
        self.mesh = service.mesh
        self.kind = kind

    @property
    def origin(self) -> Origin | None:
        return self._config.origin if self._config else None

    @fact
    def name(self) -> str:
        """Its service's name."""
        return self.service.name

    @fact
    def entry(self) -> Entry | None:
        """Its config entry."""
        return self.mesh.consul.entry(self.kind, self.name) if self.kind in GATEWAY_ENTRY_KINDS else None

    @fact
    def unserved_entry_names(self) -> Listing[str]:
        """The other entries of its kind that no registered gateway bears the name of, the most alike first."""
        entries = self.mesh.consul.entries(self.kind)
        others = [name for name in entries.map(lambda entry: entry.name).known if name != self.name]
        alike = nearest(self.name, others)
        names = Listing(sorted(others, key=lambda name: name != alike)[:_MAX_ENTRIES_PROBED])
        return Listing(names.where(lambda name: not self.mesh.service(name).registrations).known)

    @fact
    def declared(self) -> DeclaredService | None:
        """Its `service` block, if a Nomad job runs it. Nomad rewrites the entry from it at each submission."""
        return self.service.declarations.where(lambda declared: declared.gateway_kind == self.kind).first

    @fact
    def from_file(self) -> bool:
        """Whether a file given to meshbot holds its config."""
        return self._in_job_file is not None or self.mesh.consul.entry_in_files(self.kind, self.name) is not None

    @fact
    def left_over(self) -> bool:
        """Whether only its stored entry remains, as Nomad leaves it when the job is stopped."""
        return not self.from_file and not self.service.instances

    @fact
    def links(self) -> Listing[GatewayLink]:
        """The services that it fronts: by a job file if one was given, else by its entry, or its routes."""
        if self.kind == "api-gateway":
            return self.mesh.gateways.bound_to(self.name).flat(lambda each: each.links).unique(lambda link: link.name)
        return links_in(self.mesh, self.name, self._config) if self._config else Listing()

    @fact
    def repeated_links(self) -> Listing[str]:
        """For a terminating gateway, the services that it lists more than once."""
        return repeated_services(self._config, self.mesh) if self._config else Listing()

    @fact
    def listeners(self) -> Listing[GatewayListener]:
        """Its listeners: by a job file if one was given, else by its entry."""
        return self._config.each("Listeners").map(lambda doc: GatewayListener(self, doc)) if self._config else Listing()

    @fact
    def invalid_listener(self) -> GatewayListener | None:
        """Of the listeners that Consul would refuse, the one whose `broken_rule` comes first."""
        return first_invalid(self)

    @fact
    def tls_enabled(self) -> bool:
        """For an ingress gateway, whether all its listeners serve a certificate from the mesh's CA."""
        return self._config is not None and self._config.flag("TLS", "Enabled")

    @lookup
    def link_meant_by(self, host: str) -> GatewayLink | None:
        """The link that a Host header nearly matches: but for its port, by its first label, or by its spelling."""
        bare = host.lower().rsplit(":", 1)[0]
        links = self.links.where(lambda link: link.domains and not link.wildcard)
        by_host = {name.lower().rsplit(":", 1)[0]: link for link in links for name in link.hosts}
        but_for_port = links.where(lambda link: link.answers(bare)).first or by_host.get(bare)
        by_label = links.where(lambda link: link.name == bare.partition(".")[0]).first
        # Hosts of one site share their domain, so only the first label tells them apart.
        labels = {name.partition(".")[0]: link for name, link in by_host.items()}
        return but_for_port or by_label or labels.get(nearest(bare.partition(".")[0], labels) or "")

    @fact
    def faults(self) -> Listing[StatusCondition]:
        """For an API gateway, the conditions of its entry that report a fault."""
        entry = self.entry
        return conditions_of(entry).where(lambda each: each.failing) if entry and entry.stored else Listing()

    @fact
    def declared_links(self) -> Listing[GatewayLink]:
        """The services that its job says it fronts."""
        return links_declared_by(self.declared) if self.declared else Listing()

    @fact
    def declared_entry(self) -> Any:
        """The fields of the entry that Nomad writes for it."""
        doc = config_declared_by(self.declared) if self.declared else None
        return Doc(without_empty(doc.data), lambda _: doc.origin) if doc else None

    @fact
    def token(self) -> GatewayToken | None:
        """The token that registered it, which Consul builds its config with. Absent when ACLs are off."""
        return registering_token(self) if self.mesh.consul.acl.enabled else None

    @fact
    def instances(self) -> Listing[Instance]:
        """Its instances in the cluster, leaving out those of a job file."""
        return self.service.instances.where(lambda each: each.placed or (each.job and each.job.stored))

    @fact
    def up(self) -> Listing[Instance]:
        """The instances that are registered, pass their checks and, under Nomad, have Envoy running."""
        return self.instances.where(lambda each: _state(each) == "up")

    @fact
    def down(self) -> Listing[Instance]:
        """The instances that are neither up nor starting for the first time."""
        return self.instances.where(lambda each: _state(each) == "down")

    @cached_property
    def _in_job_file(self) -> DeclaredService | None:
        in_files = self.mesh.file_services.where(lambda each: each.name == self.name and each.gateway_kind)
        return next(iter(in_files.known), None)

    @cached_property
    def _config(self) -> Doc | None:
        if self._in_job_file:
            return config_declared_by(self._in_job_file)
        return self.entry.doc if self.entry else None


def _state(instance: Instance) -> str:
    """Nomad gives a gateway no check, and keeps it registered while Envoy restarts: so the task counts too."""
    if not instance.placed:
        return "down"
    registration, allocation = instance.registration, instance.allocation
    failing = [check for check in registration.checks if check.failing] if registration else []
    # A check is critical, with no output, until its first run.
    if any(check.output or check.of_node for check in failing):
        return "starting" if allocation and allocation.status == "pending" and not _has_failed(instance) else "down"
    if allocation and (allocation.status in ("failed", "lost", "complete") or _has_failed(instance)):
        return "down"
    # An API gateway is an ordinary task, which Nomad does not mark as a proxy.
    task = instance.proxy_task
    running = allocation is None or (task.running if task else allocation.status == "running")
    return "up" if registration and running and not failing else "starting"


def _has_failed(instance: Instance) -> bool:
    task = instance.proxy_task
    if task is None or task.running:
        return False
    asked_to_restart = any(event.type == "Restart Signaled" for event in task.events)
    return task.down or (task.restarts > 0 and not asked_to_restart)
