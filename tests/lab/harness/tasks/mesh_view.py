"""Works out a proxy's clusters and listeners from what its token can read in Consul."""

import http.client
import json
import socket
from urllib.parse import urlencode

import envoy_config as envoy


class ConsulError(Exception):
    pass


class Consul:
    def __init__(self, token):
        self._token = token

    def get(self, path, **params):
        connection = http.client.HTTPConnection("consul")
        connection.sock = socket.socket(socket.AF_UNIX)
        try:
            connection.sock.connect("/run/lab/consul.sock")
            connection.request("GET", f"{path}?{urlencode(params)}", headers={"X-Consul-Token": self._token})
            reply = connection.getresponse()
            body = reply.read()
        finally:
            connection.close()
        if reply.status != 200:
            raise ConsulError(f"{path}: {reply.status} {body.decode()}")
        return json.loads(body)


def resources(consul, registration):
    view = _View(consul, registration)
    build = {"connect-proxy": view.sidecar, "ingress-gateway": view.ingress, "terminating-gateway": view.terminating}
    listeners = list(build.get(registration["Kind"], list)())
    return list(view.clusters.values()), listeners


def _endpoints(instances):
    return [
        (
            instance["Service"]["Address"] or instance["Node"]["Address"],
            instance["Service"]["Port"],
            all(check["Status"] != "critical" for check in instance["Checks"]),
        )
        for instance in instances
    ]


def _seconds(duration):
    """Consul writes a duration as nanoseconds, or as text such as `1m30s`."""
    if isinstance(duration, int):
        return f"{duration / 1e9}s"
    if duration.endswith("ms"):
        return f"{float(duration[:-2]) / 1e3}s"
    minutes, _, seconds = duration.removesuffix("s").rpartition("m")
    return f"{int(minutes or 0) * 60 + float(seconds)}s"


def _outlier_detection(passive_check):
    """Only an upstream with a `passive_health_check` may lose every host: by default Envoy ejects a tenth at most."""
    if not passive_check:
        return {}
    return {"consecutive_5xx": passive_check["max_failures"], "max_ejection_percent": 100}


class _View:
    def __init__(self, consul, registration):
        self.consul = consul
        self.registration = registration
        self.proxy = registration.get("Proxy") or {}
        self.settings = self.proxy.get("Config") or {}
        self.name = self.proxy.get("DestinationServiceName") or registration["Service"]
        self.roots = consul.get("/v1/agent/connect/ca/roots")
        self.clusters = {}

    def sidecar(self):
        protocol = self.settings.get("protocol", "tcp")
        app = (self.proxy.get("LocalServiceAddress") or "127.0.0.1", self.proxy.get("LocalServicePort", 0), True)
        self.clusters["local_app"] = envoy.cluster("local_app", [app], protocol=protocol)
        chain = self._inbound("public_listener", self.name, protocol, "local_app")
        port = self.settings.get("bind_port") or self.registration["Port"]
        yield envoy.listener("public_listener", self.settings.get("bind_address", "0.0.0.0"), port, [chain])
        for upstream in self.proxy.get("Upstreams") or []:
            name, settings = upstream["DestinationName"], upstream.get("Config") or {}
            protocol, routes = self._outbound(name, settings)
            filters = self._filters(f"upstream.{name}.default.dc1", protocol, [envoy.virtual_host(name, routes)])
            host = upstream.get("LocalBindAddress") or "127.0.0.1"
            yield envoy.listener(name, host, upstream["LocalBindPort"], [{"filters": filters}])
        yield from self._exposed_paths()
        if self.settings.get("transparent") and (chains := list(self._virtual_ip_chains())):
            yield envoy.listener("outbound_listener", "127.0.0.1", 15001, chains, inspector="original_dst")

    def ingress(self):
        hosts = {}
        for link in self._linked_services():
            name = link["Service"]["Name"]
            domains = [domain for host in link.get("Hosts") or [] for domain in (host, f"{host}:{link['Port']}")]
            host = envoy.virtual_host(name, self._outbound(name, {})[1], domains or [f"{name}.ingress.*"])
            hosts.setdefault((link.get("Protocol") or "tcp", link["Port"]), []).append(host)
        for (protocol, port), virtual_hosts in hosts.items():
            filters = self._filters(f"ingress_upstream_{port}", protocol, virtual_hosts)
            yield envoy.listener(protocol, "0.0.0.0", port, [{"filters": filters}])

    def terminating(self):
        """A readable, registered service gets a cluster; only a writable one gets a certificate and a filter chain."""
        chains = []
        for link in self._linked_services():
            name = link["Service"]["Name"]
            if not (instances := self.consul.get(f"/v1/health/service/{name}")):
                continue
            sni = f"{name}.default.dc1.internal.{self.roots['TrustDomain']}"
            self.clusters[sni] = envoy.cluster(sni, _endpoints(instances))
            try:
                chain = self._inbound(f"terminating_gateway.{name}", name, self._chain(name)["Protocol"], sni)
            except ConsulError:
                continue
            chains.append({**chain, "filter_chain_match": {"server_names": [sni]}})
        catch_all = {"filters": envoy.tcp_filters("terminating_gateway", "unlinked")}
        bound = (self.settings.get("envoy_gateway_bind_addresses") or {}).get("default") or {}
        port = bound["Port"] if bound.get("Port", 0) > 0 else self.registration["Port"]
        yield envoy.listener("default", "0.0.0.0", port, [*chains, catch_all], inspector="tls_inspector")

    def _virtual_ip_chains(self):
        """Under transparent proxy, the upstreams are the services that intentions allow."""
        for intention in self.consul.get("/v1/connect/intentions/match", by="source", name=self.name)[self.name] or []:
            name = intention["DestinationName"]
            for instance in self.consul.get(f"/v1/health/connect/{name}")[:1]:
                virtual = (instance["Service"].get("TaggedAddresses") or {}).get("consul-virtual")
                if virtual and intention["Action"] == "allow":
                    protocol, routes = self._outbound(name, {})
                    hosts = [envoy.virtual_host(name, routes)]
                    match = {"prefix_ranges": [{"address_prefix": virtual["Address"], "prefix_len": 32}]}
                    yield {"filter_chain_match": match, "filters": self._filters(f"upstream.{name}", protocol, hosts)}

    def _exposed_paths(self):
        for exposed in (self.proxy.get("Expose") or {}).get("Paths") or []:
            name = f"exposed_cluster_{exposed['LocalPathPort']}"
            self.clusters[name] = envoy.cluster(name, [("127.0.0.1", exposed["LocalPathPort"], True)])
            host = envoy.virtual_host(name, [envoy.route_to(name, {"path": exposed["Path"]})])
            chain = {"filters": envoy.http_filters(name, [host], access_log=[])}
            label = "exposed_path_" + exposed["Path"].replace("/", "")
            yield envoy.listener(label, "0.0.0.0", exposed["ListenerPort"], [chain])

    def _linked_services(self):
        return self.consul.get(f"/v1/catalog/gateway-services/{self.name}") or []

    def _chain(self, service):
        return self.consul.get(f"/v1/discovery-chain/{service}")["Chain"]

    def _leaf(self, service):
        return self.consul.get(f"/v1/agent/connect/ca/leaf/{service}")

    def _filters(self, label, protocol, virtual_hosts, rules=None):
        if protocol in envoy.HTTP_PROTOCOLS:
            return envoy.http_filters(label, virtual_hosts, rules)
        return envoy.tcp_filters(label, virtual_hosts[0]["routes"][-1]["route"]["cluster"], rules)

    def _inbound(self, label, service, protocol, cluster):
        tls = envoy.downstream_tls(self._leaf(service), self.roots)
        intentions = self.consul.get("/v1/connect/intentions/match", by="destination", name=service)[service]
        hosts = [envoy.virtual_host(label, [envoy.route_to(cluster)])]
        return {
            "transport_socket": tls,
            "filters": self._filters(label, protocol, hosts, envoy.rbac_rules(intentions or [])),
        }

    def _outbound(self, service, settings):
        """Add the clusters of a service's discovery chain; return its protocol and routes."""
        chain = self._chain(service)
        protocol = settings.get("protocol") or chain["Protocol"]
        limits = settings.get("limits")
        limits = limits[0] if isinstance(limits, list) else limits  # an HCL block arrives as a list
        leaf = self._leaf(self.name)
        for target in chain["Targets"].values():
            subset = (target.get("Subset") or {}).get("Filter") or ""
            instances = self.consul.get(f"/v1/health/connect/{target['Service']}", filter=subset)
            self.clusters[target["Name"]] = envoy.cluster(
                target["Name"],
                _endpoints(instances),
                protocol=protocol,
                limits=limits,
                outlier_detection=_outlier_detection(settings.get("passive_health_check")),
                transport_socket=envoy.upstream_tls(leaf, self.roots, target["SNI"]),
            )
        start = chain["Nodes"][chain["StartNode"]]
        steps = start.get("Routes") or [{"Definition": {}, "NextNode": chain["StartNode"]}]
        return protocol, [_route(chain, step) for step in steps]


def _route(chain, step):
    def cluster_of(node_name):
        return chain["Targets"][chain["Nodes"][node_name]["Resolver"]["Target"]]["Name"]

    wanted = (step["Definition"].get("Match") or {}).get("HTTP") or {}
    match = {"path": wanted["PathExact"]} if wanted.get("PathExact") else {"prefix": wanted.get("PathPrefix") or "/"}
    if splits := chain["Nodes"][step["NextNode"]].get("Splits"):
        shares = [{"name": cluster_of(split["NextNode"]), "weight": round(split["Weight"] * 100)} for split in splits]
        action = {"weighted_clusters": {"clusters": shares}}
    else:
        action = {"cluster": cluster_of(step["NextNode"])}
    if timeout := (step["Definition"].get("Destination") or {}).get("RequestTimeout"):
        action["timeout"] = _seconds(timeout)
    return {"match": match, "route": action}
