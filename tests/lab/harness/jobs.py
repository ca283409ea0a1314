"""Builds small Nomad jobs, as API JSON. The result is a plain dict: change whatever the options do not reach."""

from tests.lab.harness.configs import INSIDE

SECOND = 10**9
APP_PORT = 5000
INGRESS_PORT = 8080
STOCK_ENVOY_IMAGE = "envoyproxy/envoy:v1.30.1"


def _python_task(script, *arguments):
    return {
        "Driver": "raw_exec",
        "Config": {
            "command": f"{INSIDE}/bin/python",
            "args": ["-BS", f"{INSIDE}/tasks/{script}", *map(str, arguments)],
        },
        "Resources": {"CPU": 50, "MemoryMB": 128},
        "KillTimeout": SECOND,
        "ShutdownDelay": 0,
    }


def _job(name, namespace, network, service, tasks=(), count=1):
    group = {
        "Name": name,
        "Count": count,
        "Networks": [network],
        "Services": [{"Name": name, **service}],
        "Tasks": list(tasks),
        "RestartPolicy": {"Attempts": 2, "Delay": SECOND, "Interval": 600 * SECOND, "Mode": "fail"},
        "ReschedulePolicy": {"Attempts": 0, "Unlimited": False},
        "Update": {"MaxParallel": count, "HealthCheck": "task_states", "MinHealthyTime": SECOND // 10},
    }
    return {"ID": name, "Name": name, "Namespace": namespace, "Type": "service", "TaskGroups": [group]}


def group_of(job):
    return job["TaskGroups"][0]


def service_of(job):
    return group_of(job)["Services"][0]


def app(
    name,
    *,
    namespace="default",
    mode="bridge",
    to=APP_PORT,
    static=None,
    service_port="http",
    local_service_port=APP_PORT,
    listen=None,
    upstreams=None,
    proxy_config=None,
    metrics=None,
    check=True,
    count=1,
):
    """One job, group and service called `name`, with task `app` and a sidecar. Healthy as it comes.

    The port is labelled `http`. `upstreams` maps a service to its bind port, or to a dict of Nomad's upstream fields.
    `metrics` is "prometheus" or "stats": that listener of Envoy's is mapped to a port labelled `metrics`.
    """
    port = {"Label": "http", "To": to or 0, "Value": static or 0}
    network = {"Mode": mode, "DynamicPorts": [], "ReservedPorts": []}
    network["ReservedPorts" if static else "DynamicPorts"].append(port)
    config = dict(proxy_config or {})
    if metrics:
        network["DynamicPorts"].append({"Label": "metrics", "To": 9102})
        config[f"envoy_{metrics}_bind_addr"] = "0.0.0.0:9102"
    proxy = {
        "LocalServicePort": local_service_port or 0,
        "Config": config,
        "Upstreams": [
            {"DestinationName": upstream, **(bind if isinstance(bind, dict) else {"LocalBindPort": bind})}
            for upstream, bind in (upstreams or {}).items()
        ],
    }
    alive = {
        "Name": "alive",
        "Type": "http",
        "Path": "/",
        "PortLabel": "http",
        "Interval": 2 * SECOND,
        "Timeout": 2 * SECOND,
    }
    service = {
        "PortLabel": str(service_port),
        "Checks": [alive] if check else [],
        "Connect": {"SidecarService": {"Proxy": proxy}, "SidecarTask": _python_task("proxy.py")},
    }
    task = {"Name": "app", **_python_task("app.py", listen or "${NOMAD_PORT_http}")}
    return _job(name, namespace, network, service, [task], count)


def plain_app(name, *, namespace="default"):
    """An app on the host's network, outside the mesh: what a terminating gateway leads to."""
    job = app(name, namespace=namespace, mode="host", to=None)
    del service_of(job)["Connect"]
    return job


def ingress(name, services, *, protocol="http", namespace="default", mode="bridge"):
    """An ingress gateway with one listener. Over http, each service answers to the host `<service>.example.com`."""
    linked = [
        {"Name": service, "Hosts": [f"{service}.example.com"] if protocol != "tcp" else None} for service in services
    ]
    entry = {"Listeners": [{"Port": INGRESS_PORT, "Protocol": protocol, "Services": linked}]}
    connect = {"Gateway": {"Proxy": {}, "Ingress": entry}, "SidecarTask": _python_task("proxy.py")}
    network = {"Mode": mode, "DynamicPorts": [{"Label": "inbound", "To": INGRESS_PORT}]}
    return _job(name, namespace, network, {"PortLabel": "inbound", "Connect": connect})


def terminating(name, services, *, namespace="default", mode="bridge"):
    entry = {"Services": [{"Name": service} for service in services]}
    connect = {"Gateway": {"Proxy": {}, "Terminating": entry}, "SidecarTask": _python_task("proxy.py")}
    return _job(name, namespace, {"Mode": mode}, {"Connect": connect})


def transparent_docker_app(name, *, namespace="default", image=STOCK_ENVOY_IMAGE):
    """A Docker workload under transparent proxy. Nomad registers it, but the lab cannot place it."""
    job = app(name, namespace=namespace, check=False)
    service_of(job)["Connect"] = {"SidecarService": {"Proxy": {"LocalServicePort": APP_PORT, "TransparentProxy": {}}}}
    group_of(job)["Tasks"] = [{"Name": "app", "Driver": "docker", "Config": {"image": image}}]
    return job
