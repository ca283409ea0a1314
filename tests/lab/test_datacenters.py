"""One Nomad region whose nodes register in two real Consul datacenters."""

import copy

from tests.lab.harness import jobs, reports
from tests.lab.harness.waiting import wait_for


def with_a_wan_port(scenario, datacenter):
    agent = scenario.consul_agent(wait=False)
    return agent.start({"datacenter": datacenter, "ports": {"serf_wan": agent.port + 4}})


def without_envoy(job):
    """The xDS stand-in knows only the shared Consul, so here the sidecar is a plain listener on its port."""
    listener = copy.deepcopy(jobs.group_of(job)["Tasks"][0])
    listener["Config"]["args"][-1] = f"${{NOMAD_PORT_connect_proxy_{job['ID'].replace('-', '_')}}}"
    jobs.service_of(job)["Connect"]["SidecarTask"] = {key: listener[key] for key in ("Driver", "Config", "KillTimeout")}
    # Without the shim, that check runs only every 10 s.
    jobs.service_of(job)["Connect"]["SidecarService"]["DisableDefaultTCPCheck"] = True
    return job


def nomad_beside(scenario, consul):
    """A Nomad of its own: the shared one logs in to Consul, which these datacenters do without."""
    addresses = {"address": consul.address, "grpc_address": f"127.0.0.1:{consul.port + 2}"}
    ports = scenario.unused_dynamic_ports()
    nomad = scenario.nomad_agent({"client": {"enabled": True, **ports}, "consul": addresses})

    def stop_its_tasks():
        for job in nomad.api.get("/v1/jobs"):
            nomad.api.delete(f"/v1/job/{job['ID']}")
        wait_for(lambda: all(each["ClientStatus"] != "running" for each in nomad.api.get("/v1/allocations")), "a stop")

    scenario.defer(stop_its_tasks)
    return nomad


def test_a_service_is_judged_in_the_datacenter_where_it_registers(lab, scenario):
    north, south = with_a_wan_port(scenario, "north"), with_a_wan_port(scenario, "south")
    nomad = nomad_beside(scenario, south)
    shop, cart = scenario.name("shop"), scenario.name("cart")
    for job in (jobs.app(shop, upstreams={cart: 9001}), jobs.app(cart)):
        scenario.submit(without_envoy(job), nomad.api)
    wait_for(lambda: all(south.api.get(f"/v1/health/connect/{name}", passing="") for name in (shop, cart)), "health")

    def check():
        return lab.meshbot("check", shop, env=north.env | nomad.env)

    apart = check()
    assert (reports.faults(apart), apart["unread"]) == ([], ["consul"])
    assert 'Consul datacenter "south"' in " ".join(apart["notes"])

    north.api.put(f"/v1/agent/join/127.0.0.1:{south.port + 4}", wan="1")
    wait_for(lambda: north.api.get("/v1/catalog/services", dc="south"), "the datacenters to federate")
    joined = check()
    assert (reports.faults(joined), joined["unread"]) == ([], [])

    denial = {"SourceName": shop, "DestinationName": cart, "SourceType": "consul", "Action": "deny"}
    south.api.post("/v1/connect/intentions", denial)
    finding = reports.fault(check(), "intention-denies", shop)
    assert "dc=south" in finding["evidence"][0]["origin"]
