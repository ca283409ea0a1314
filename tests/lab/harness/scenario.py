"""One test's share of the lab: names of its own, and removal of all that it made."""

import contextlib
import secrets
import ssl
import tempfile

from meshbot.merging import merged
from tests.lab.harness import access, configs, install, network
from tests.lab.harness.api import ApiError
from tests.lab.harness.configs import NODE_IP
from tests.lab.harness.errors import LabError
from tests.lab.harness.extra_agents import ExtraAgent
from tests.lab.harness.lab import Reply, http_get
from tests.lab.harness.waiting import wait_for


def host_port(alloc, label):
    return next(port["Value"] for port in alloc["AllocatedResources"]["Shared"]["Ports"] if port["Label"] == label)


def proxy_task(alloc):
    return next(name for name in alloc["TaskStates"] if name.startswith("connect-"))


class Scenario:
    def __init__(self, lab):
        self.lab = lab
        self.suffix = "x" + secrets.token_hex(3)
        self._undo = []

    def name(self, stem):
        return f"{stem}-{self.suffix}"

    def defer(self, undo):
        self._undo.append(undo)

    def close(self):
        """Undo in reverse order. Consul refuses to delete an entry that another needs, so refusals get more turns."""
        pending = [self._remove_acl_objects, self._remove_from_catalog, *self._undo]
        for _ in range(3):
            refused = []
            for undo in reversed(pending):
                try:
                    undo()
                except ApiError as error:
                    if error.status != 404:
                        refused.insert(0, undo)
                        reason = error
            if not (pending := refused):
                return
        raise LabError(f"Could not clean up: {reason}")

    def _remove_from_catalog(self):
        """Consul 1.8 keeps a service for ever if its token is logged out before the agent has told the servers."""
        consul = self.lab.consul
        for name in consul.get("/v1/catalog/services"):
            for row in consul.get(f"/v1/catalog/service/{name}") if self.suffix in name else ():
                consul.put("/v1/catalog/deregister", {"Node": row["Node"], "ServiceID": row["ServiceID"]})

    def _remove_acl_objects(self):
        """Those that bear this scenario's suffix, whether the test or an applied fix made them."""
        consul = self.lab.consul
        kinds = {"binding-rules": "binding-rule", "tokens": "token", "roles": "role", "policies": "policy"}
        for listing, kind in kinds.items():
            for item in consul.get(f"/v1/acl/{listing}"):
                # Nomad logs its own tokens out, after it has deregistered their services with them.
                if self.suffix in str(item) and not (kind == "token" and item.get("AuthMethod")):
                    consul.delete(f"/v1/acl/{kind}/{item.get('AccessorID') or item['ID']}")

    # Nomad

    def namespace(self, stem):
        name = self.name(stem)
        self.lab.nomad.put(f"/v1/namespace/{name}", {"Name": name})
        self.defer(lambda: wait_for(lambda: self.lab.nomad.delete(f"/v1/namespace/{name}") or True, f"{name} to empty"))
        return name

    def submit(self, job, nomad=None):
        """Register a job, without waiting. Raises ApiError with Nomad's own words if it is refused."""
        (nomad or self.lab.nomad).put("/v1/jobs", {"Job": job}, namespace=job["Namespace"])
        if nomad in (None, self.lab.nomad):
            for group in job["TaskGroups"]:
                for service in group.get("Services") or []:
                    gateway = (service.get("Connect") or {}).get("Gateway") or {}
                    for kind in ("Ingress", "Terminating"):
                        if gateway.get(kind):
                            self._defer_entry(f"{kind.lower()}-gateway", service["Name"])
            self.defer(lambda: self.lab.nomad.delete(f"/v1/job/{job['ID']}", namespace=job["Namespace"], purge="true"))

    def refusal(self, job, nomad=None):
        """What `nomad job run` prints for a job that must be refused."""
        try:
            self.submit(job, nomad)
        except ApiError as error:
            return f"Error submitting job: Unexpected response code: {error}"
        raise AssertionError(f"Nomad accepted {job['ID']}")

    def deploy(self, *jobs, healthy=True):
        """Submit jobs together; wait until they run and, if `healthy`, pass every check. Returns an alloc of each."""
        for job in jobs:
            self.submit(job)
        return [self.settled(job, healthy=healthy) for job in jobs]

    def allocs(self, job):
        """The allocations of the job's newest version that Nomad wants running, in full."""
        nomad, where = self.lab.nomad, {"namespace": job["Namespace"]}
        version = nomad.get(f"/v1/job/{job['ID']}", **where)["Version"]
        stubs = nomad.get(f"/v1/job/{job['ID']}/allocations", **where)
        current = [stub for stub in stubs if stub["JobVersion"] == version and stub["DesiredStatus"] == "run"]
        return [nomad.get(f"/v1/allocation/{stub['ID']}", **where) for stub in current]

    def settled(self, job, *, healthy=True):
        wanted = sum(group["Count"] for group in job["TaskGroups"])

        def obstacle():
            allocs = self.allocs(job)
            if len(allocs) < wanted:
                return f"{len(allocs)} of {wanted} allocations placed"
            for alloc in allocs:
                states = alloc.get("TaskStates") or {}
                events = {task: [e["DisplayMessage"] for e in state["Events"] or []] for task, state in states.items()}
                assert alloc["ClientStatus"] != "failed", f"{job['ID']} failed: {events}"
                if not states or any(state["State"] != "running" for state in states.values()):
                    return events or "no task has started"
                if healthy and (failing := [check for check in self.checks(alloc) if check["Status"] != "passing"]):
                    return failing
            return None

        wait_for(obstacle, f"job {job['ID']} to settle", timeout=150, until=lambda found: found is None)
        return self.allocs(job)[0]

    def nomad_token(self, rules):
        name = self.name(f"token-{len(self._undo)}")
        token = access.nomad_token(self.lab.nomad, name, rules)
        self.defer(lambda: self.lab.nomad.delete(f"/v1/acl/policy/{name}"))
        self.defer(lambda: self.lab.nomad.delete(f"/v1/acl/token/{token['AccessorID']}"))
        return token["SecretID"]

    # Consul

    def checks(self, alloc):
        return [check for check in self.lab.consul.get("/v1/health/state/any") if alloc["ID"] in check["ServiceID"]]

    def config_entry(self, entry):
        self.lab.consul.put("/v1/config", entry)
        self._defer_entry(entry["Kind"], entry["Name"])

    def _defer_entry(self, kind, name):
        self.defer(lambda: self.lab.consul.delete(f"/v1/config/{kind}/{name}"))

    def speaks_http(self, *services):
        for service in services:
            self.config_entry({"Kind": "service-defaults", "Name": service, "Protocol": "http"})

    def intention(self, source, destination, action="allow"):
        """Set the intention between two services, replacing any that there is."""
        self._remove_intention(source, destination)
        body = {"SourceName": source, "DestinationName": destination, "SourceType": "consul", "Action": action}
        self.lab.consul.post("/v1/connect/intentions", body)
        self.defer(lambda: self._remove_intention(source, destination))

    def _remove_intention(self, source, destination):
        for intention in self.lab.consul.get("/v1/connect/intentions"):
            if (intention["SourceName"], intention["DestinationName"]) == (source, destination):
                self.lab.consul.delete(f"/v1/connect/intentions/{intention['ID']}")

    def consul_token(self, rules):
        return access.consul_token(self.lab.consul, self.name(f"token-{secrets.token_hex(2)}"), rules)["SecretID"]

    def login_token(self, service):
        """The newest token that Nomad got for a service by workload identity: the one that registered it."""
        tokens = self.lab.consul.get("/v1/acl/tokens", authmethod=access.AUTH_METHOD)
        own = [token for token in tokens if {"ServiceName": service} in (token.get("ServiceIdentities") or [])]
        return self.lab.consul.get(f"/v1/acl/token/{max(own, key=lambda token: token['CreateIndex'])['AccessorID']}")

    # Extra agents

    def nomad_agent(self, config=None, *, version=install.NOMAD_VERSION, wait=True):
        agent = ExtraAgent(self.lab, "nomad")
        self.defer(agent.remove)
        return agent.start(config, version=version, wait=wait)

    def unused_dynamic_ports(self, blocks=range(11_000, 14_900, 25)):
        """A Nomad client's settings for ports that no other has had: a killed client leaves its ports forwarded."""
        for first in blocks:
            with contextlib.suppress(FileExistsError):
                (self.lab.folder / f"ports-{first}").touch(exist_ok=False)
                return {"min_dynamic_port": first, "max_dynamic_port": first + blocks.step - 1}
        raise LabError("This lab has no ports left for another Nomad client. Start a new lab.")

    def nomad_client(self, config=None, *, pool=None, ports=None):
        """A second node of the shared cluster. Only a job whose `NodePool` is `agent.pool` is placed on it.

        Several clients may share a `pool`. `ports` is a result of `unused_dynamic_ports`.
        """
        nomad, agent = self.lab.nomad, ExtraAgent(self.lab, "nomad")
        agent.pool = pool or self.name(f"pool-{agent.port}")
        client = {"node_pool": agent.pool, **(ports or self.unused_dynamic_ports())}
        shared = configs.shared_nomad_client(self.lab.consul.token)
        joined = {key: shared[key] for key in ("acl", "consul", "client")}
        joined = merged(joined, {"client": client, "consul": {"address": agent.shim_address}})

        def in_pool():
            return [node for node in nomad.get("/v1/nodes") if node["NodePool"] == agent.pool]

        def nodes():
            return [node for node in in_pool() if not pool or node["Name"] == (config or {}).get("name", agent.name)]

        def remove():
            if agent.is_running:
                wait_for(lambda: not any(map(self._runs_anything, nodes())), f"{agent.name} to stop its tasks")
            agent.remove()
            for node in nodes():
                self._deregister_services_of(node)
                nomad.put(f"/v1/node/{node['ID']}/purge")
            if not in_pool():
                nomad.delete(f"/v1/node/pool/{agent.pool}")

        self.defer(remove)
        agent.start(merged(joined, config or {}) | {"server": None})
        ready = wait_for(lambda: [node for node in nodes() if node["Status"] == "ready"], f"{agent.name} to join")
        agent.node_id = ready[0]["ID"]
        return agent

    def _deregister_services_of(self, node):
        """A client that is killed may not have got to it, and no other client sees them."""
        allocs = self.lab.nomad.get(f"/v1/node/{node['ID']}/allocations") or []
        for service_id in self.lab.consul.get("/v1/agent/services"):
            if any(alloc["ID"] in service_id for alloc in allocs):
                self.lab.consul.put(f"/v1/agent/service/deregister/{service_id}")

    def _runs_anything(self, node):
        allocs = self.lab.nomad.get(f"/v1/node/{node['ID']}/allocations")
        return any(alloc["ClientStatus"] in ("pending", "running") for alloc in allocs or [])

    def consul_agent(self, config=None, *, wait=True):
        agent = ExtraAgent(self.lab, "consul")
        self.defer(agent.remove)
        return agent.start(config, wait=wait)

    # Requests

    def via_ingress(self, gateway_alloc, service, path="/"):
        return self.lab.get(NODE_IP, host_port(gateway_alloc, "inbound"), path, host_header=f"{service}.example.com")

    def via_upstream(self, caller_alloc, bind_port, path="/"):
        """Have the caller's app dial its upstream's bind port, and relay what it got."""
        return self.lab.get(NODE_IP, host_port(caller_alloc, "http"), f"/upstream/{bind_port}{path}")

    def via_sidecar(self, alloc, source, path="/"):
        """Dial the allocation's public listener with a certificate of service `source`, which needs an intention."""
        leaf = self.lab.consul.get(f"/v1/agent/connect/ca/leaf/{source}")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False  # Mesh certificates name a SPIFFE id, not a host.
        context.load_verify_locations(cadata=self.lab.consul.get("/v1/connect/ca/roots")["Roots"][0]["RootCert"])
        with tempfile.NamedTemporaryFile("w") as pair:
            pair.write(leaf["CertPEM"] + leaf["PrivateKeyPEM"])
            pair.flush()
            context.load_cert_chain(pair.name)
        with contextlib.ExitStack() as stack:
            try:
                port = host_port(alloc, proxy_task(alloc))
                sock = stack.enter_context(network.connect(self.lab.namespace, NODE_IP, port))
                return http_get(context.wrap_socket(sock), path, f"{NODE_IP}:{port}")
            except OSError as error:
                return Reply(0, str(error))

    def envoy_admin(self, alloc, path):
        group = next(group for group in alloc["Job"]["TaskGroups"] if group["Name"] == alloc["TaskGroup"])
        index = [task["Name"] for task in group["Tasks"]].index(proxy_task(alloc))
        return self.lab.get("127.0.0.2", 19000 + index, path, alloc=alloc).body

    def proxy_log(self, alloc, stream="stderr"):
        """Envoy's own log; "stdout" is its access log."""
        return self.lab.logs(alloc, proxy_task(alloc), stream)


def expect(request, status, containing=""):
    """Repeat `request()` until its reply has this status and text, and return the reply."""
    what = f"a {status} reply with {containing!r}"
    return wait_for(request, what, timeout=60, until=lambda reply: reply.status == status and containing in reply.body)
