"""The facts that open the reference. A test runs each example against the simulator's healthy mesh."""

from typing import NamedTuple


class Example(NamedTuple):
    for_each: str
    fact: str
    meaning: str
    rest: str

    @property
    def condition(self):
        return f"{self.fact} {self.rest}"


COMMON_FACTS = [
    Example("service", "service.name", "The service's name.", "== 'api'"),
    Example("service", "service.registrations", "Its instances in Consul.", "| selectattr('healthy') | length < 3"),
    Example("service", "service.reachable", "Whether the mesh has a healthy instance to send to.", "== true"),
    Example("service", "service.callers", "The services that have it as an upstream.", "is containing('web')"),
    Example(
        "service",
        "service.declarations",
        "Its `service` blocks, which a fix can edit.",
        "| selectattr('sidecar', 'present') | any",
    ),
    Example("instance", "instance.job.meta('owner')", "A value in the job's `meta` block.", "is absent"),
    Example("instance", "instance.group.count", "How many allocations the group asks for.", "< 3"),
    Example(
        "instance",
        "instance.group.tasks",
        "The group's tasks, with their driver, image and memory.",
        "| selectattr('driver', 'eq', 'docker') | any",
    ),
    Example("instance", "instance.allocation.status", "The state of its allocation.", "== 'running'"),
    Example("instance", "instance.sidecar.healthy", "Whether its sidecar has no critical check.", "== true"),
    Example("upstream", "upstream.name", "The service that an upstream leads to.", "== 'api'"),
    Example("node", "node.status", "The state of a Nomad client.", "== 'ready'"),
    Example("node", "node.meta('rack')", "A value in the client's `meta` block.", "is absent"),
    Example("service", "paste.line", "The line of the error that matched.", "is matching('no healthy')"),
    Example("service", "consul.entry('service-defaults', service.name)", "A config entry.", "is present"),
    Example("cluster", "nomad.version", "The oldest server's version. There is also `consul.version`.", ">= '1.7'"),
    Example(
        "cluster",
        "consul.get('/v1/catalog/services')",
        "The JSON reply to any allowed GET to Consul.",
        "is containing('api')",
    ),
    Example("cluster", "nomad.get('/v1/nodes')", "The same for Nomad.", "| selectattr('Status', 'eq', 'ready') | any"),
]
