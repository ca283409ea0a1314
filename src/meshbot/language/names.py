"""The names that a cause can read, with their types."""

from meshbot.facts.consul.datacenter import Consul
from meshbot.facts.consul.registration import Upstream
from meshbot.facts.gateways.gateway import Gateway
from meshbot.facts.gateways.links import GatewayLink
from meshbot.facts.mesh import Mesh
from meshbot.facts.nomad.cluster import Nomad
from meshbot.facts.nomad.job import Group
from meshbot.facts.nomad.node import Node
from meshbot.facts.pasted import Pasted
from meshbot.facts.services.instance import Instance
from meshbot.facts.services.service import Service
from meshbot.facts.workloads.workload import Workload

EVERYWHERE: dict[str, type] = {"mesh": Mesh, "nomad": Nomad, "consul": Consul, "paste": Pasted}

BY_FOR_EACH: dict[str, dict[str, type]] = {
    "instance": {"instance": Instance, "service": Service},
    "service": {"service": Service},
    "upstream": {"upstream": Upstream, "instance": Instance, "service": Service},
    "gateway": {"gateway": Gateway, "service": Service},
    "link": {"link": GatewayLink, "gateway": Gateway, "service": Service},
    "workload": {"workload": Workload},
    "group": {"group": Group},
    "node": {"node": Node},
    "cluster": {},
}
