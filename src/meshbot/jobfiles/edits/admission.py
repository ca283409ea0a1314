"""The rules by which Nomad refuses a job and that an edit could break, or leave broken.

They are those of Nomad's Connect and expose-check hooks, and of its validation of a group's services and networks.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from meshbot.jobfiles.document import is_unknown

Block = Mapping[str, Any]


def refusals(job: Block) -> list[str]:
    """Why Nomad would refuse the job. What could not be evaluated breaks no rule."""
    rules = (rule for group in _blocks(job, "TaskGroups") for rule in _rules_for(group))
    return [reason for reason, broken in rules if broken]


def _rules_for(group: Block) -> Iterator[tuple[str, object]]:
    networks, services = _blocks(group, "Networks"), _blocks(group, "Services")
    in_tasks = [service for task in _blocks(group, "Tasks") for service in _blocks(task, "Services")]
    ports = _blocks_of(networks, "ReservedPorts") + _blocks_of(networks, "DynamicPorts")
    static = [port for port in ports if port.get("Value")]
    mode = (networks[0].get("Mode") or "host") if len(networks) == 1 else None
    network_unread = is_unknown(group.get("Networks")) or is_unknown(mode)
    ports_unread = network_unread or any(is_unknown(network.get("ReservedPorts")) for network in networks)
    isolated = network_unread or mode == "bridge" or str(mode).startswith("cni/")
    connects = _blocks_of(services, "Connect")
    proxies = _blocks_of(_blocks_of(connects, "SidecarService"), "Proxy")

    def has_number(label: Any) -> bool:
        return ports_unread or is_unknown(label) or str(label).isdecimal() or label in (p["Label"] for p in static)

    yield "a connect block in a task", _blocks_of(in_tasks, "Connect")
    yield "an exposed check in a task", any(check.get("Expose") is True for check in _blocks_of(in_tasks, "Checks"))
    providers = [service.get("Provider") or "consul" for service in services + in_tasks]
    yield "two service providers", "nomad" in providers and ("consul" in providers or connects)
    yield "one service twice", _repeats([(each.get("Name"), each.get("PortLabel") or "") for each in services])
    yield "one port label twice", _repeats([(port["Label"],) for port in ports])
    exclusive = [port for port in static if not port.get("IgnoreCollision")]
    yield "one static port twice", _repeats([(p["Value"], p.get("HostNetwork") or "default") for p in exclusive])
    yield "ignore_collision off the host's network", isolated and not network_unread and exclusive != static
    bound = [each for each in _blocks_of(proxies, "Upstreams") if not each.get("LocalBindSocketPath")]
    addresses = [(each.get("LocalBindAddress") or "", each.get("LocalBindPort")) for each in bound]
    yield "two upstreams on one address", _repeats(addresses)
    for transparent in _blocks_of(proxies, "TransparentProxy"):
        yield "transparent proxy beside another connect block", len(connects) > 1
        sets_dns = any(any(dns.values()) for dns in _blocks_of(networks, "DNS"))
        yield "transparent proxy with network.dns", sets_dns and not transparent.get("NoDNS")
        excluded = transparent.get("ExcludeInboundPorts")
        yield "an excluded port that is not static", isinstance(excluded, list) and not all(map(has_number, excluded))

    for service in services:
        connect = next(iter(_blocks(service, "Connect")), None)
        if is_unknown(service.get("Connect")):
            continue
        sidecar, gateway = (connect and connect.get(key) is not None for key in ("SidecarService", "Gateway"))
        native = connect and connect.get("Native")
        checks = _blocks(service, "Checks")
        exposed = [check for check in checks if check.get("Expose") is True]
        names = [name for name in (group.get("Name"), service.get("Name")) if isinstance(name, str)]
        yield "not one role in a connect block", connect is not None and sum(map(bool, (sidecar, gateway, native))) != 1
        yield "a network that Connect refuses", not isolated and (sidecar or (gateway and mode != "host"))
        yield "capitals in a name", sidecar and re.search("[A-Z]", re.sub(r"\$\{.*?\}", "", " ".join(names)))
        yield "a tcp check with a sidecar", sidecar and any(check.get("Type") == "tcp" for check in checks)
        yield "an exposed check with no sidecar", exposed and not sidecar
        by_path = any(str(check.get("Path")).startswith("/") for check in exposed)
        yield "an exposed check on a dynamic port", by_path and not has_number(service.get("PortLabel"))
        probing = [check for check in checks if check.get("Type") in ("http", "tcp", "grpc") and check not in exposed]
        yield "a check with no port", not service.get("PortLabel") and not all(c.get("PortLabel") for c in probing)
        yield (
            "a native service with no task",
            native and not service.get("TaskName") and len(_blocks(group, "Tasks")) > 1,
        )


def _blocks(parent: Block, key: str) -> list[Block]:
    held = parent.get(key)
    return [
        each for each in (held if isinstance(held, list) else [held]) if isinstance(each, dict) and not is_unknown(each)
    ]


def _blocks_of(parents: list[Block], key: str) -> list[Block]:
    return [block for parent in parents for block in _blocks(parent, key)]


def _repeats(keys: list[tuple[Any, ...]]) -> bool:
    known = [key for key in keys if not any(map(is_unknown, key))]
    return len(set(known)) < len(known)
