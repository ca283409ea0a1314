"""Pieces of Envoy v3 configuration, under the names that Consul gives them."""

import re

TYPES = "type.googleapis.com/envoy."
HTTP_PROTOCOLS = ("http", "http2", "grpc")
ACCESS_LOG = [
    {"name": "stdout", "typed_config": {"@type": TYPES + "extensions.access_loggers.stream.v3.StdoutAccessLog"}}
]


def _typed(name, kind, **fields):
    return {"name": f"envoy.{name}", "typed_config": {"@type": f"{TYPES}extensions.{kind}", **fields}}


def _address(host, port):
    return {"socket_address": {"address": host, "port_value": int(port)}}


def _tls(leaf, roots):
    pair = {
        "certificate_chain": {"inline_string": leaf["CertPEM"]},
        "private_key": {"inline_string": leaf["PrivateKeyPEM"]},
    }
    trusted = "".join(root["RootCert"] for root in roots["Roots"])
    return {"tls_certificates": [pair], "validation_context": {"trusted_ca": {"inline_string": trusted}}}


def upstream_tls(leaf, roots, sni):
    kind = "transport_sockets.tls.v3.UpstreamTlsContext"
    return _typed("transport_sockets.tls", kind, common_tls_context=_tls(leaf, roots), sni=sni)


def downstream_tls(leaf, roots):
    kind = "transport_sockets.tls.v3.DownstreamTlsContext"
    return _typed("transport_sockets.tls", kind, common_tls_context=_tls(leaf, roots), require_client_certificate=True)


def cluster(name, endpoints, *, protocol="tcp", limits=None, **more):
    """`endpoints` holds (host, port, healthy)."""
    members = [
        {"endpoint": {"address": _address(host, port)}, "health_status": "HEALTHY" if healthy else "UNHEALTHY"}
        for host, port, healthy in endpoints
    ]
    result = {
        "@type": TYPES + "config.cluster.v3.Cluster",
        "name": name,
        "connect_timeout": "5s",
        "load_assignment": {"cluster_name": name, "endpoints": [{"lb_endpoints": members}]},
        "common_lb_config": {"healthy_panic_threshold": {"value": 0}},
        **more,
    }
    if protocol in ("http2", "grpc"):
        options = "extensions.upstreams.http.v3.HttpProtocolOptions"
        http2 = {"@type": TYPES + options, "explicit_http_config": {"http2_protocol_options": {}}}
        result["typed_extension_protocol_options"] = {f"envoy.{options}": http2}
    if limits:
        renamed = {"max_concurrent_requests": "max_requests"}
        result["circuit_breakers"] = {"thresholds": [{renamed.get(key, key): n for key, n in limits.items()}]}
    return result


def rbac_rules(intentions):
    """Default deny. `intentions` are those of one destination, highest precedence first."""
    allowed, denied = [], []
    for intention in intentions:
        source = intention["SourceName"]
        pattern = "spiffe://.+/svc/" + (".+" if source == "*" else re.escape(source))
        principal = {"authenticated": {"principal_name": {"safe_regex": {"regex": pattern}}}}
        if intention["Action"] == "allow":
            allowed.append({"and_ids": {"ids": [principal, *denied]}})
        else:
            denied.append({"not_id": principal})
    policy = {"permissions": [{"any": True}], "principals": allowed}
    return {"policies": {"consul-intentions-layer4": policy} if allowed else {}}


def virtual_host(name, routes, domains=("*",)):
    return {"name": name, "domains": list(domains), "routes": routes}


def route_to(cluster_name, match=None, **action):
    return {"match": match or {"prefix": "/"}, "route": {"cluster": cluster_name, **action}}


def http_filters(name, virtual_hosts, rules=None, access_log=ACCESS_LOG):
    rbac = [_typed("filters.http.rbac", "filters.http.rbac.v3.RBAC", rules=rules)] if rules else []
    manager = _typed(
        "filters.network.http_connection_manager",
        "filters.network.http_connection_manager.v3.HttpConnectionManager",
        stat_prefix=name,
        route_config={"name": name, "virtual_hosts": virtual_hosts, "validate_clusters": False},
        http_filters=[*rbac, _typed("filters.http.router", "filters.http.router.v3.Router")],
        access_log=access_log,
    )
    return [manager]


def tcp_filters(name, cluster_name, rules=None):
    rbac = _typed("filters.network.rbac", "filters.network.rbac.v3.RBAC", stat_prefix="connect_authz", rules=rules)
    kind = "filters.network.tcp_proxy.v3.TcpProxy"
    proxy = _typed("filters.network.tcp_proxy", kind, stat_prefix=name, cluster=cluster_name, access_log=ACCESS_LOG)
    return [rbac, proxy] if rules else [proxy]


def listener(name, host, port, chains, *, inspector=None):
    kinds = {"tls_inspector": "TlsInspector", "original_dst": "OriginalDst"}
    family = f"filters.listener.{inspector}"
    return {
        "@type": TYPES + "config.listener.v3.Listener",
        "name": f"{name}:{host}:{port}",
        "address": _address(host, port),
        "enable_reuse_port": False,
        "filter_chains": chains,
        "listener_filters": [_typed(family, f"{family}.v3.{kinds[inspector]}")] if inspector else [],
    }


def static(resource, **changes):
    return {key: value for key, value in {**resource, **changes}.items() if key != "@type"}


def bootstrap(given, settings, cds_file, lds_file):
    """Keeps the node and admin address of the bootstrap that Consul wrote."""
    admin = given["admin"]["address"]["socket_address"]
    exposed = {
        "envoy_prometheus_bind_addr": ("envoy_prometheus_metrics", {"path": "/metrics"}, "/stats/prometheus"),
        "envoy_stats_bind_addr": ("envoy_metrics", {"prefix": "/stats"}, "/stats"),
    }
    listeners = []
    for setting, (name, match, rewrite) in exposed.items():
        if setting in settings:
            routes = [route_to("self_admin", match, prefix_rewrite=rewrite)]
            chain = {"filters": http_filters(name, [virtual_host("self_admin", routes)], access_log=[])}
            listeners.append(
                static(listener(name, *settings[setting].rsplit(":", 1), [chain]), name=f"{name}_listener")
            )
    self_admin = static(cluster("self_admin", [(admin["address"], admin["port_value"], True)]))
    config = {
        "node": given["node"],
        "stats_config": given["stats_config"],
        "admin": {"address": given["admin"]["address"]},
        "static_resources": {"listeners": listeners, "clusters": [self_admin] if listeners else []},
        "dynamic_resources": {
            "cds_config": {"path_config_source": {"path": str(cds_file)}},
            "lds_config": {"path_config_source": {"path": str(lds_file)}},
        },
    }
    return _with_dead_stream(config) if settings.get("lab_dead_stream") else config


def _with_dead_stream(config):
    """Makes Envoy retry a real xDS stream to a closed port of its allocation, as when its Consul agent is down."""
    agent = static(cluster("local_agent", [("127.0.0.1", 1, True)], protocol="grpc"))
    config["static_resources"]["clusters"].append(agent)
    backoff = {"retry_back_off": {"base_interval": "0.5s", "max_interval": "1s"}}
    service = {"envoy_grpc": {"cluster_name": "local_agent", "retry_policy": backoff}}
    config["dynamic_resources"]["ads_config"] = {"api_type": "DELTA_GRPC", "grpc_services": [service]}
    return config
