"""The lab's own parts: scenarios are only as good as these."""

import contextlib
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.lab.harness import actions, jobs
from tests.lab.harness.api import Api, ApiError
from tests.lab.harness.configs import CONSUL_SHIM_PORT, NODE_IP
from tests.lab.harness.scenario import Scenario, expect, host_port
from tests.lab.harness.waiting import wait_for


def test_the_lab_has_no_route_out_and_its_tokens_for_meshbot_cannot_write(lab):
    assert lab.run("ip", "route", "show", "default").stdout == ""
    assert lab.run("ip", "-o", "link", "show", "lab0").returncode == 0
    assert "lab0" not in dict(socket.if_nameindex()).values()
    env = lab.env()
    with pytest.raises(ApiError, match="Permission denied"):
        Api(lab.nomad.url, env["NOMAD_TOKEN"]).put("/v1/jobs", {"Job": jobs.plain_app("refused")})
    with pytest.raises(ApiError, match="Permission denied"):
        Api(lab.consul.url, env["CONSUL_HTTP_TOKEN"]).put("/v1/config", {"Kind": "service-defaults", "Name": "refused"})


def test_proxies_follow_consul(lab, scenario):
    web, api = scenario.name("web"), scenario.name("api")
    scenario.speaks_http(api)
    limited = {"LocalBindPort": 9001, "Config": {"limits": [{"max_connections": 1, "max_pending_requests": 1}]}}
    caller, callee = scenario.deploy(
        jobs.app(web, upstreams={api: limited}, metrics="prometheus"), jobs.app(api, metrics="stats")
    )

    def call(path="/"):
        return scenario.via_upstream(caller, 9001, path)

    expect(call, 403, "RBAC: access denied")
    scenario.intention(web, api)
    expect(call, 200, api)
    assert scenario.via_sidecar(callee, web).status == 200
    assert scenario.via_sidecar(callee, scenario.name("stranger")).status == 403
    wait_for(lambda: '"GET / HTTP/1.1" 200' in scenario.proxy_log(callee, "stdout"), "the access log")
    assert f'consul_service="{api}"' in lab.get(NODE_IP, host_port(caller, "metrics"), "/metrics").body
    assert "cluster.local_app.upstream_rq_200" in lab.get(NODE_IP, host_port(callee, "metrics"), "/stats").body

    with ThreadPoolExecutor(4) as pool:
        assert any("overflow" in reply.body for reply in pool.map(call, ["/sleep/0.5"] * 4))

    route = {"Match": {"HTTP": {"PathPrefix": "/sleep"}}, "Destination": {"RequestTimeout": "200ms"}}
    scenario.config_entry({"Kind": "service-router", "Name": api, "Routes": [route]})
    expect(lambda: call("/sleep/0.5"), 504, "upstream request timeout")

    subsets = {"v2": {"Filter": "Service.Meta.version == v2"}}
    scenario.config_entry({"Kind": "service-resolver", "Name": api, "DefaultSubset": "v2", "Subsets": subsets})
    expect(call, 503, "no healthy upstream")


def test_every_kind_of_action_is_applied_and_a_scenario_leaves_nothing(lab):
    scenario = Scenario(lab)
    name = scenario.name("api")
    try:
        edit = {"kind": "edit_job", "job": None, "group": name, "set": "network.mode", "to": "bridge"}
        entry = {"kind": "config_entry", "entry": {"Kind": "service-defaults", "Name": name}, "previous": None}
        command = {"kind": "command", "command": f"consul acl policy create -name {name} -rules 'operator = \"read\"'"}
        refused = jobs.app(name, mode="host", namespace=scenario.namespace("team"))

        (job,) = actions.apply(scenario, [{"kind": "manual"}, entry, command, edit], refused_job=refused)

        assert lab.get(NODE_IP, host_port(scenario.settled(job), "http")).status == 200
        assert name in str(lab.consul.get("/v1/acl/policies"))
        assert name in str(lab.consul.get("/v1/config/service-defaults"))
    finally:
        scenario.close()

    def everything():
        consul = ("/v1/acl/policies", "/v1/acl/tokens", "/v1/config/service-defaults", "/v1/catalog/services")
        return [*map(lab.consul.get, consul), lab.nomad.get("/v1/jobs", namespace="*"), lab.nomad.get("/v1/namespaces")]

    wait_for(lambda: scenario.suffix not in str(everything()), "the scenario's leftovers to go", timeout=20)


def test_an_extra_agent_takes_its_own_config(lab, scenario):
    agent = scenario.consul_agent({"ports": {"grpc": -1}})
    assert agent.api.get("/v1/agent/self")["DebugConfig"]["GRPCPort"] == -1
    assert agent.name in lab.run("consul", "members", env=agent.env).stdout
    agent.stop()
    assert "connection refused" in lab.run("consul", "members", env=agent.env).stderr


def test_a_nomad_client_is_shown_only_its_own_services(lab, scenario):
    """It would deregister any other."""
    node = scenario.nomad_client()
    shared, own = scenario.name("shared"), scenario.name("own")
    scenario.deploy(jobs.app(shared), jobs.app(own) | {"NodePool": node.pool})

    def shown_at(host, listing, key):
        with contextlib.closing(lab.forward(CONSUL_SHIM_PORT, host)) as shim:
            rows = Api(f"http://{shim.address}", lab.consul.token).get(f"/v1/agent/{listing}").values()
        return {row[key] for row in rows if scenario.suffix in row[key]}

    for host, name in (("127.0.0.1", shared), (node.shim_address.partition(":")[0], own)):
        both = {name, f"{name}-sidecar-proxy"}
        assert shown_at(host, "services", "Service") == shown_at(host, "checks", "ServiceName") == both
