"""What Consul derives from the config entries of a made-up mesh."""

from meshbot.simulator.placement import Json


def intention_rows(entries: dict[str, Json]) -> list[Json]:
    def row(destination: str, source: Json) -> Json:
        own = {f"Source{key}": source[key] for key in ("Name", "Peer", "SamenessGroup") if key in source}
        decision: Json = {key: source[key] for key in ("Action", "Permissions") if key in source}
        return {"SourceNS": "default", **own, "DestinationNS": "default", "DestinationName": destination, **decision}

    own = (entry for entry in entries.values() if entry["Kind"] == "service-intentions")
    return [row(entry["Name"], source) for entry in own for source in entry.get("Sources", ())]


def compiled_chain(entries: dict[str, Json], name: str) -> Json:
    """One router, one splitter deep, and resolvers: as much of Consul's compiler as examples need."""
    nodes: Json = {}
    targets: Json = {}

    def resolver(wanted: Json, service: str) -> str:
        service = wanted.get("Service") or service
        entry = entries.get(f"service-resolver/{service}", {})
        if entry.get("Redirect", {}).get("Service", service) != service:
            return resolver(entry["Redirect"], service)
        wanted = entry.get("Redirect", wanted)
        subset = wanted.get("ServiceSubset") or entry.get("DefaultSubset")
        datacenter = wanted.get("Datacenter", "dc1")
        target = ".".join(filter(None, (subset, service, "default.default", datacenter)))
        targets[target] = {"ID": target, "Service": service, "Namespace": "default", "Datacenter": datacenter}
        if subset:
            targets[target] |= {"ServiceSubset": subset, "Subset": entry["Subsets"][subset]}
        if entries.get(f"service-defaults/{service}", {}).get("ExternalSNI"):
            targets[target]["External"] = True
        failover: Json = {"Failover": {"Targets": []}} if entry.get("Failover") else {}
        own = {"ConnectTimeout": "5s", "Default": not entry, "Target": target, **failover}
        nodes[f"resolver:{target}"] = {"Type": "resolver", "Name": target, "Resolver": own}
        return f"resolver:{target}"

    def splitter(wanted: Json) -> str:
        service = wanted.get("Service") or name
        entry = entries.get(f"service-splitter/{service}")
        if entry is None or wanted.get("ServiceSubset"):
            return resolver(wanted, service)
        splits = [{"Weight": split["Weight"], "NextNode": resolver(split, service)} for split in entry["Splits"]]
        nodes[f"splitter:{service}"] = {"Type": "splitter", "Name": service, "Splits": splits}
        return f"splitter:{service}"

    start = splitter({})
    if router := entries.get(f"service-router/{name}"):
        routes = [*router.get("Routes", ()), {"Match": {"HTTP": {"PathPrefix": "/"}}}]
        steps = [{"Definition": route, "NextNode": splitter(route.get("Destination", {}))} for route in routes]
        start = f"router:{name}"
        nodes[start] = {"Type": "router", "Name": name, "Routes": steps}
    chain = {"ServiceName": name, "Datacenter": "dc1", "Protocol": _protocol(entries, name)}
    return {**chain, "StartNode": start, "Nodes": nodes, "Targets": targets}


def _protocol(entries: dict[str, Json], name: str) -> str:
    if defaults := entries.get(f"service-defaults/{name}"):
        return defaults.get("Protocol") or "tcp"
    return entries.get("proxy-defaults/global", {}).get("Config", {}).get("protocol") or "tcp"
