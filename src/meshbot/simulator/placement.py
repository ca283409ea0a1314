"""Does to a job what Nomad does: adds its proxy tasks, allocates its ports, and registers its services."""

import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse
from typing import Any

from meshbot.facts.consul.entries import without_empty

Json = dict[str, Any]

_GATEWAYS = {"Ingress": "ingress", "Terminating": "terminating", "Mesh": "mesh"}
_TWO_DAYS = 2 * 86_400


@dataclass
class Registered:
    node: str
    service: Json
    checks: list[Json]


def stable_id(*parts: object) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, repr(parts)))


def check(name: str, service: Json, check_id: str, output: str = "") -> Json:
    owner = {"ServiceID": service["ID"], "ServiceName": service["Service"]}
    return {"CheckID": check_id, "Name": name, "Status": "passing", "Output": output, **owner}


def admit(job: Json) -> Json:
    """The job as Nomad stores it. Changes `job` in place."""
    submitted = int((time.time() - _TWO_DAYS) * 1e9)
    job = {"Version": 0, "Status": "running", "Stop": False, "Stable": True, "SubmitTime": submitted, **job}
    for group in job["TaskGroups"]:
        for service in group.get("Services") or ():
            if proxy := _proxy_of(service):
                _inject_proxy(group, service, proxy)
    return job


def gateway_entries(job: Json) -> Iterator[tuple[str, Json]]:
    for group in job["TaskGroups"]:
        for service in group.get("Services") or ():
            for block, fields in ((service.get("Connect") or {}).get("Gateway") or {}).items():
                if block in ("Ingress", "Terminating"):
                    yield f"{block.lower()}-gateway/{service['Name']}", without_empty(fields)


def allocate(job: Json, group: Json, index: int, node: Json, free_ports: Iterator[int]) -> Json:
    network = (group.get("Networks") or [{}])[0]
    address = node["Address"]
    ports = []
    for port in (*(network.get("ReservedPorts") or ()), *(network.get("DynamicPorts") or ())):
        value = port.get("Value") or next(free_ports)
        to = value if port.get("To") == -1 else port.get("To", 0)
        ports.append({"Label": port["Label"], "Value": value, "To": to, "HostIP": address})
    mode = network.get("Mode", "host")
    return {
        "ID": stable_id(job["Namespace"], job["ID"], group["Name"], index),
        "Name": f"{job['ID']}.{group['Name']}[{index}]",
        "Namespace": job["Namespace"],
        "JobID": job["ID"],
        "JobType": job["Type"],
        "JobVersion": job["Version"],
        "TaskGroup": group["Name"],
        "NodeID": node["ID"],
        "NodeName": node["Name"],
        "DesiredStatus": "run",
        "ClientStatus": "running",
        "CreateTime": job["SubmitTime"],
        "ModifyTime": job["SubmitTime"],
        "AllocatedResources": {"Shared": {"Networks": [{"Mode": mode, "IP": address}], "Ports": ports}},
        "NetworkStatus": None
        if mode == "host"
        else {"InterfaceName": "eth0", "Address": f"172.26.64.{2 + index % 250}"},
        "TaskStates": {task["Name"]: _usual_state(task, job["SubmitTime"]) for task in group["Tasks"]},
        "Job": job,
    }


def _usual_state(task: Json, since: int) -> Json:
    lifecycle = task.get("Lifecycle") or {}
    events = [{"Type": "Started", "Time": since, "DisplayMessage": "Task started by client", "Details": {}}]
    state = "running"
    if lifecycle.get("Hook") == "poststop":
        state, events = "pending", [{"Type": "Received", "Time": since}]
    elif lifecycle and not lifecycle.get("Sidecar"):
        state, events = "dead", [*events, {"Type": "Terminated", "Time": since, "DisplayMessage": "Exit Code: 0"}]
    return {"State": state, "Failed": False, "Restarts": 0, "LastRestart": None, "Events": events}


def is_nomads_own(service: Json) -> bool:
    return service.get("Provider") == "nomad"


def register(allocation: Json, group: Json, address: str, virtual_ip: str) -> Iterator[Registered]:
    ports = {port["Label"]: port for port in allocation["AllocatedResources"]["Shared"]["Ports"]}
    for declared in filterfalse(is_nomads_own, group.get("Services") or ()):
        name, label = declared["Name"], declared.get("PortLabel", "")
        own = ports.get(label) or dict.fromkeys(("Value", "To"), int(label) if label.isdecimal() else 0)
        inside = declared.get("AddressMode") == "alloc"
        service = {
            "ID": f"_nomad-task-{allocation['ID']}-group-{group['Name']}-{name}-{label}",
            "Service": name,
            "Tags": declared.get("Tags") or [],
            "Address": allocation["NetworkStatus"]["Address"] if inside else address,
            "Port": (own["To"] or own["Value"]) if inside else own["Value"],
            "Meta": {"external-source": "nomad", **(declared.get("Meta") or {})},
        }
        proxy = _proxy_of(declared)
        if proxy not in (None, "proxy"):
            service["Kind"] = f"{proxy}-gateway"
        if (declared.get("Connect") or {}).get("Native"):
            service["Connect"] = {"Native": True}
        checks = [
            check(each["Name"], service, f"_nomad-check-{stable_id(service['ID'], each['Name'])}")
            | {"Type": each.get("Type", "")}
            for each in declared.get("Checks") or ()
        ]
        yield Registered(allocation["NodeName"], service, checks)
        if proxy == "proxy":
            port = ports[f"connect-proxy-{name}"]["Value"]
            yield _sidecar(
                allocation["NodeName"], service, declared["Connect"]["SidecarService"], (address, port), virtual_ip
            )


def _sidecar(node: str, app: Json, declared: Json, at: tuple[str, int], virtual_ip: str) -> Registered:
    proxy = declared.get("Proxy") or {}
    service: Json = {
        "Kind": "connect-proxy",
        "ID": f"{app['ID']}-sidecar-proxy",
        "Service": f"{app['Service']}-sidecar-proxy",
        "Tags": app["Tags"],
        "Meta": app["Meta"],
        "Address": at[0],
        "Port": at[1],
        "TaggedAddresses": {"consul-virtual": {"Address": virtual_ip, "Port": at[1]}},
        "Proxy": {
            "DestinationServiceName": app["Service"],
            "DestinationServiceID": app["ID"],
            "LocalServiceAddress": proxy.get("LocalServiceAddress") or "127.0.0.1",
            "LocalServicePort": proxy.get("LocalServicePort") or app["Port"],
            "Mode": "" if proxy.get("TransparentProxy") is None else "transparent",
            "Config": {"bind_address": "0.0.0.0", "bind_port": at[1], **(proxy.get("Config") or {})},
            "Upstreams": [{"DestinationType": "service", **upstream} for upstream in proxy.get("Upstreams") or ()],
        },
    }
    checks = [check(f"Connect Sidecar Aliasing {app['ID']}", service, f"service:{service['ID']}:1")]
    if not declared.get("DisableDefaultTCPCheck"):
        output = f"TCP connect {at[0]}:{at[1]}: Success"
        checks.append(check("Connect Sidecar Listening", service, f"service:{service['ID']}:2", output))
    return Registered(node, service, checks)


def _proxy_of(service: Json) -> str | None:
    connect = service.get("Connect") or {}
    gateway = next((kind for block, kind in _GATEWAYS.items() if block in (connect.get("Gateway") or {})), None)
    return "proxy" if connect.get("SidecarService") is not None else gateway


def _inject_proxy(group: Json, service: Json, proxy: str) -> None:
    name = f"connect-{proxy}-{service['Name']}"
    override = service["Connect"].get("SidecarTask") or {}
    image = "${meta.connect.sidecar_image}" if proxy == "proxy" else "${meta.connect.gateway_image}"
    task = {
        "Name": name,
        "Kind": f"connect-{proxy}:{service['Name']}",
        "Driver": "docker",
        "Resources": {"MemoryMB": 128},
        "Lifecycle": {"Hook": "prestart", "Sidecar": True} if proxy == "proxy" else None,
    }
    group["Tasks"] = [
        *(group.get("Tasks") or ()),
        {**task, **override, "Config": {"image": image, **override.get("Config", {})}},
    ]
    if proxy != "ingress" and group.get("Networks"):
        network = group["Networks"][0]
        network["DynamicPorts"] = [*(network.get("DynamicPorts") or ()), {"Label": name, "To": -1}]
        if proxy != "proxy":
            service.setdefault("PortLabel", name)
