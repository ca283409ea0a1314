"""Configuration of the lab's agents and CNI networks."""

from pathlib import Path

from meshbot.merging import merged

NODE = "node-1"
NODE_IP = "192.0.2.1"
INTERFACE = "lab0"
NOMAD_PORT = 4646
CONSUL_PORT = 8500
CONSUL_GRPC_PORT = 8502
CONSUL_SHIM_PORT = 8510

# Exists only in the lab's mount namespace, so no job names a path of the machine.
INSIDE = Path("/run/lab")

CNI_PATH_WITH_CONSUL_CNI = f"{INSIDE}/cni:{INSIDE}/tasks/cni"
CNI_WITHOUT_PORTMAP = "cni/routed"
CNI_WITH_PORTMAP = "cni/mapped"

# The agents' own defaults, which a lab has in place of its quick settings if it is started with `users_settings`.
USERS_CONSUL = {"check_update_interval": "5m"}
USERS_NOMAD_SERVER = {"server": {"heartbeat_grace": "10s"}}


def consul_agent(name, port):
    """For `consul agent -dev`. Takes the five ports from `port` up."""
    return {
        "node_name": name,
        "bind_addr": "127.0.0.1",
        "log_level": "info",
        "disable_update_check": True,
        "disable_coordinates": True,
        "check_update_interval": "0s",  # or a check's new output reaches the catalog minutes late
        "enable_central_service_config": True,
        "limits": {"http_max_conns_per_client": 2000},
        "ports": {"http": port, "server": port + 1, "grpc": port + 2, "serf_lan": port + 3, "serf_wan": -1, "dns": -1},
    }


def nomad_server(name, port, folder):
    """A server with no client and no Consul. Takes the three ports from `port` up."""
    return {
        "name": name,
        "data_dir": str(folder),
        "bind_addr": "127.0.0.1",
        "advertise": dict.fromkeys(("http", "rpc", "serf"), "127.0.0.1"),
        "ports": {"http": port, "rpc": port + 1, "serf": port + 2},
        "disable_update_check": True,
        "limits": {"http_max_conns_per_client": 2000},
        "server": {"enabled": True, "bootstrap_expect": 1, "heartbeat_grace": "5m"},
        "consul": {
            "address": "127.0.0.1:1",
            "auto_advertise": False,
            "server_auto_join": False,
            "client_auto_join": False,
        },
        "client": {
            "enabled": False,
            "network_interface": INTERFACE,
            "cni_path": str(INSIDE / "cni"),
            "cni_config_dir": str(INSIDE / "networks"),
            "cpu_total_compute": 500_000,
            "memory_total_mb": 500_000,
            "disk_total_mb": 500_000,
            "gc_max_allocs": 300,
            "gc_disk_usage_threshold": 99,
            # Nomad's defaults, without the registry: they end up in the demo's recording.
            "meta": dict.fromkeys(
                ("connect.sidecar_image", "connect.gateway_image"), "envoyproxy/envoy:v${NOMAD_envoy_version}"
            ),
            "options": {
                "fingerprint.denylist": "env_aws,env_gce,env_azure,env_digitalocean",
                "driver.allowlist": "raw_exec",
            },
        },
        "plugin": [{"raw_exec": [{"config": [{"enabled": True}]}]}],
    }


def shared_consul(management_token):
    tokens = {"master": management_token, "agent": management_token}
    changes = {
        "advertise_addr": NODE_IP,
        "bind_addr": NODE_IP,
        "addresses": {"http": f"127.0.0.1 unix://{INSIDE}/consul.sock"},
        "unix_sockets": {"mode": "666"},
        "ports": {"dns": 8600},
        "acl": {"enabled": True, "default_policy": "deny", "tokens": tokens},
    }
    return merged(consul_agent(NODE, CONSUL_PORT), changes)


def shared_nomad_server(consul_token):
    changes = {
        "acl": {"enabled": True},
        "consul": {
            "address": f"127.0.0.1:{CONSUL_SHIM_PORT}",
            "grpc_address": f"127.0.0.1:{CONSUL_GRPC_PORT}",
            "token": consul_token,
            "service_identity": {"aud": ["consul.io"], "ttl": "24h"},
        },
    }
    return merged(nomad_server("server-1", NOMAD_PORT, INSIDE / "data/server"), changes)


def shared_nomad_client(consul_token):
    changes = {
        "name": NODE,
        "data_dir": str(INSIDE / "data/nomad"),
        "ports": {"http": NOMAD_PORT + 10},
        "server": None,
        "client": {"enabled": True, "servers": [f"127.0.0.1:{NOMAD_PORT + 1}"]},
    }
    return merged(shared_nomad_server(consul_token), changes)


def cni_networks():
    def network(mode, subnet, *more):
        name = mode.removeprefix("cni/")
        ipam = {"type": "host-local", "ranges": [[{"subnet": subnet}]], "routes": [{"dst": "0.0.0.0/0"}]}
        bridge = {"type": "bridge", "bridge": name, "isGateway": True, "hairpinMode": True, "ipam": ipam}
        return {"cniVersion": "0.4.0", "name": name, "plugins": [{"type": "loopback"}, bridge, *more]}

    portmap = {"type": "portmap", "capabilities": {"portMappings": True}, "snat": True}
    return [network(CNI_WITHOUT_PORTMAP, "198.51.100.0/24"), network(CNI_WITH_PORTMAP, "203.0.113.0/24", portmap)]
