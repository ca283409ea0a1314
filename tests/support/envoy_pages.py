"""Written stand-ins for Envoy's admin pages, in the shapes that Envoy 1.40 gives in the lab."""

import json
from datetime import UTC, datetime, timedelta

API = "api.default.dc1.internal.11111111-2222-3333-4444-555555555555.consul"
ALLOCATION = "5d50fe96-0000-4000-8000-80ffef03b9a5"
TOKEN = "0b1c2d3e-aaaa-4bbb-8ccc-123456789abc"
KEY_BODY = "MHcCAQEEIOnlyForTests0000000000000000000000000000000000000000000"
TYPE = "type.googleapis.com/envoy.admin.v3."


def clusters_text(name="local_app", host="127.0.0.1:8080", failed=0, total=10, flags="healthy"):
    own = ["default_priority::max_connections::1024", "high_priority::max_connections::7", "added_via_api::true"]
    stats = [
        "cx_active::0",
        f"cx_connect_fail::{failed}",
        f"cx_total::{total}",
        "rq_timeout::0",
        f"health_flags::{flags}",
    ]
    return "".join(f"{name}::{line}\n" for line in (*own, *(f"{host}::{stat}" for stat in stats)))


def clusters_json(name="local_app", failed=0, total=10):
    counters = {"cx_active": 0, "cx_connect_fail": failed, "cx_total": total}
    host = {
        "address": {"socket_address": {"address": "127.0.0.1", "port_value": 8080}},
        "stats": [{"name": stat, **({"value": str(value)} if value else {})} for stat, value in counters.items()],
        "health_status": {"eds_health_status": "HEALTHY"},
    }
    limits = {"thresholds": [{"max_connections": 1024}, {"priority": "HIGH", "max_connections": 7}]}
    return json.dumps({"cluster_statuses": [{"name": name, "circuit_breakers": limits, "host_statuses": [host]}]})


def _stats(failed, total, connected):
    of_cluster = {"upstream_cx_connect_fail": failed, "upstream_cx_total": total, "upstream_cx_active": 0}
    of_cluster |= {"upstream_rq_pending_overflow": 0, "upstream_cx_none_healthy": 0, "upstream_rq_timeout": 0}
    return of_cluster, {"control_plane.connected_state": connected, "listener_manager.lds.update_rejected": 0}


def stats_text(name="local_app", failed=0, total=10, connected=1):
    of_cluster, of_server = _stats(failed, total, connected)
    rows = {f"cluster.{name}.{stat}": value for stat, value in of_cluster.items()} | of_server
    return "".join(f"{stat}: {value}\n" for stat, value in rows.items())


def stats_json(**options):
    rows = (line.split(": ") for line in stats_text(**options).splitlines())
    return json.dumps({"stats": [*({"name": name, "value": int(value)} for name, value in rows), {"histograms": {}}]})


def stats_prometheus(name="local_app", failed=0, total=10, connected=1):
    of_cluster, of_server = _stats(failed, total, connected)
    labels = f'local_cluster="web",envoy_cluster_name="{name.split(".")[0]}"'
    if name.endswith(".consul"):
        labels += f',consul_destination_full_target="{name.removesuffix(".consul")}"'
    lines = [f"envoy_cluster_{stat}{{{labels}}} {value}" for stat, value in of_cluster.items()]
    lines += [f'envoy_{stat.replace(".", "_")}{{local_cluster="web"}} {value}' for stat, value in of_server.items()]
    return "".join(f"# TYPE {line.partition('{')[0]} counter\n{line}\n" for line in lines)


def config_dump(error=None, service="web"):
    metadata = [{"key": "x-consul-token", "value": TOKEN}]
    bootstrap = {
        "node": {"id": f"_nomad-task-{ALLOCATION}-group-web-web-http-sidecar-proxy", "cluster": service},
        "dynamic_resources": {"ads_config": {"grpc_services": [{"initial_metadata": metadata}]}},
    }
    key = {"inline_string": f"-----BEGIN EC PRIVATE KEY-----\n{KEY_BODY}\n-----END EC PRIVATE KEY-----\n"}
    listener = {"name": "public_listener:0.0.0.0:21000", "filter_chains": [{"transport_socket": {"private_key": key}}]}
    state = {"error_state": {"details": error, "failed_configuration": listener}} if error else {}
    row = {"name": listener["name"], "active_state": {"listener": listener}, **state}
    configs = [
        {"@type": f"{TYPE}BootstrapConfigDump", "bootstrap": bootstrap},
        {"@type": f"{TYPE}ClustersConfigDump"},
        {"@type": f"{TYPE}ListenersConfigDump", "dynamic_listeners": [row]},
    ]
    return json.dumps({"configs": configs}, indent=1)


def certs(hours_left, days_said=0):
    expires = datetime.now(UTC) + timedelta(hours=hours_left)
    leaf = {
        "subject_alt_names": [{"uri": "spiffe://td.consul/ns/default/dc/dc1/svc/web"}],
        "days_until_expiration": str(days_said),
        "valid_from": (expires - timedelta(hours=72)).isoformat(),
        "expiration_time": expires.isoformat(),
    }
    return json.dumps({"certificates": [{"cert_chain": [leaf]}]})


def _as_clusters_text(health):
    empty = "{0}::default_priority::max_connections::1024\n{0}::added_via_api::true\n"
    flags = {True: "healthy", False: "/failed_eds_health"}
    rows = (empty.format(name) if up is None else clusters_text(name, flags=flags[up]) for name, up in health.items())
    return "".join(rows) + clusters_text()


def _as_clusters_json(health):
    def hosts(up):
        status = {"eds_health_status": "HEALTHY" if up else "UNHEALTHY"}
        address = {"socket_address": {"address": "192.0.2.70", "port_value": 8443}}
        return [] if up is None else [{"address": address, "health_status": status}]

    return json.dumps({"cluster_statuses": [{"name": name, "host_statuses": hosts(up)} for name, up in health.items()]})


def _gauges(health):
    for name, up in health.items():
        yield name.replace(":", "_"), "membership_healthy", int(bool(up))
        yield name.replace(":", "_"), "membership_total", int(up is not None)


def _as_stats_text(health):
    return "".join(f"cluster.{name}.{stat}: {value}\n" for name, stat, value in _gauges(health))


def _as_stats_json(health):
    rows = [{"name": f"cluster.{name}.{stat}", "value": value} for name, stat, value in _gauges(health)]
    return json.dumps({"stats": rows})


def _as_prometheus(health):
    """Consul's tags fit names of six to eight parts. Of any other, all but the first stays in the metric's name."""
    lines = []
    for name, stat, value in _gauges(health):
        first, *rest = name.split(".")
        labels = f'envoy_cluster_name="{first}"'
        if 5 <= len(rest) <= 7:
            labels += f',consul_destination_full_target="{name.removeprefix("passthrough~").removesuffix(".consul")}"'
            rest = []
        lines.append(f"{'_'.join(('envoy_cluster', *rest, stat)).replace('-', '_')}{{{labels}}} {value}\n")
    return "".join(lines)


# Each takes cluster names, with True for a healthy host, False for a failing one, and None for no host.
HEALTH_FORMS = (_as_clusters_text, _as_clusters_json, _as_stats_text, _as_stats_json, _as_prometheus)
