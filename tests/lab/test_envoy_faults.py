"""Faults that only the proxy shows, on real Envoy."""

import secrets

import pytest

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness import envoy_routes as routes
from tests.lab.harness.configs import CNI_PATH_WITH_CONSUL_CNI, NODE_IP
from tests.lab.harness.scenario import expect
from tests.lab.harness.waiting import wait_for
from tests.lab.test_transparent_proxy import envoy_workload

LIMIT = "upstream-limit-reached"


@pytest.mark.proves(LIMIT)
def test_a_circuit_breaker_refuses_requests_until_its_limits_are_raised(lab, scenario, tmp_path):
    web, api = scenario.name("web"), scenario.name("api")
    scenario.speaks_http(api)
    scenario.intention(web, api)
    upstream = {"LocalBindPort": 9001, "Config": {"limits": [{"max_connections": 1, "max_pending_requests": 1}]}}
    caller, _ = scenario.deploy(jobs.app(web, upstreams={api: upstream}, metrics="prometheus"), jobs.app(api))
    expect(lambda: scenario.via_upstream(caller, 9001), 200)
    by_metrics = routes.configured(tmp_path, **routes.METRICS) | routes.nomad_token(scenario)

    def load():
        return routes.traffic(lambda: scenario.via_upstream(caller, 9001, "/sleep/0.3"), clients=4)

    with load() as replies:
        error = wait_for(lambda: [reply.body for reply in replies if reply.status == 503], "an overflow")[0]
        counted = reports.fault(lab.why(error, "--service", web, env=by_metrics), LIMIT, web)
    assert routes.routes_in(counted) == {"metrics"}
    assert reports.faults(lab.meshbot("check", web, env=by_metrics), LIMIT) == [], "the counter no longer rises"
    from_dump = lab.meshbot("why", "--offline", *routes.dumped(scenario, caller, tmp_path, "/stats/prometheus"))
    reports.fault(from_dump, LIMIT, web, status="likely")
    finding = reports.fault(lab.why(error, "--service", web), LIMIT, web)
    assert (finding["link"], routes.routes_in(finding)) == ("evidence", {"log"})
    assert f"limit for {api}" in finding["summary"]

    (fixed,) = actions.apply(scenario, finding["actions"])

    caller = scenario.settled(fixed)
    wait_for(lambda: "max_pending_requests::4" in scenario.envoy_admin(caller, "/clusters"), "the new limits")
    with load() as replies:
        reports.assert_cleared(lambda: lab.why(error, "--service", web), LIMIT, web)
    assert {reply.status for reply in replies} == {200}


def test_a_rejected_listener_and_a_lost_stream(lab, scenario, tmp_path):
    web, api = scenario.name("web"), scenario.name("api")
    unbindable = {"LocalBindPort": 9001, "LocalBindAddress": "192.0.2.250"}
    (alloc,) = scenario.deploy(jobs.app(web, upstreams={api: unbindable}, proxy_config={"lab_dead_stream": True}))
    routes.wait_until_started(alloc)

    by_log = lab.meshbot("check", web, env=routes.configured(tmp_path))
    for cause in ("envoy-rejected-config", "envoy-disconnected"):
        finding = reports.fault(by_log, cause, web, status="likely")
        assert routes.routes_in(finding) == {"log"}

    with_exec = routes.configured(tmp_path, exec=True) | routes.exec_token(scenario)
    by_exec = wait_for(
        lambda: lab.meshbot("check", web, env=with_exec),
        "a reading between two of Envoy's retries",
        until=lambda report: reports.faults(report, "envoy-disconnected", web),
    )
    for cause in ("envoy-rejected-config", "envoy-disconnected", "envoy-listener-missing", "envoy-no-healthy-endpoint"):
        reports.fault(by_exec, cause, web, status="confirmed")
    assert "192.0.2.250:9001" in reports.fault(by_exec, "envoy-rejected-config", web)["summary"]

    pasted = lab.why(scenario.envoy_admin(alloc, "/config_dump"), "--offline")
    assert reports.matched(pasted) == ["xds-config-rejected"]
    reports.fault(pasted, "envoy-rejected-config", web, status="confirmed")


def test_a_caller_ejects_a_host_that_keeps_failing(lab, scenario, tmp_path):
    web, api = scenario.name("web"), scenario.name("api")
    scenario.speaks_http(api)
    scenario.intention(web, api)
    upstream = {"LocalBindPort": 9001, "Config": {"passive_health_check": {"max_failures": 3}}}
    caller, _ = scenario.deploy(jobs.app(web, upstreams={api: upstream}), jobs.app(api))
    expect(lambda: scenario.via_upstream(caller, 9001), 200)
    env = routes.configured(tmp_path, admin={web: routes.admin_address(scenario, caller)})
    assert reports.faults(routes.outside(lab, "check", web, env=env), target=web) == []

    error = expect(lambda: scenario.via_upstream(caller, 9001, "/status/500"), 503, "no healthy upstream").body

    report = routes.outside(lab, "why", error, "--service", web, env=env)
    finding = reports.fault(report, "envoy-hosts-ejected", web)
    assert routes.routes_in(finding) == {"admin"}
    assert f"1 of 1 of {api}" in finding["summary"]


def test_an_upstream_whose_sidecar_cannot_be_reached(lab, scenario, tmp_path):
    web, api = scenario.name("web"), scenario.name("api")
    scenario.speaks_http(api)
    # Registered by hand and with no check, at a port of the lab's node where nothing listens.
    sidecar = {"Kind": "connect-proxy", "Service": f"{api}-sidecar-proxy", "Port": 1}
    sidecar["Proxy"] = {"DestinationServiceName": api, "LocalServicePort": 80}
    lab.consul.put("/v1/catalog/register", {"Node": api, "Address": NODE_IP, "Service": sidecar})
    scenario.defer(lambda: lab.consul.put("/v1/catalog/deregister", {"Node": api}))
    (caller,) = scenario.deploy(jobs.app(web, upstreams={api: 9001}, metrics="stats"))
    error = expect(lambda: scenario.via_upstream(caller, 9001), 503, "connection failure").body

    with routes.traffic(lambda: scenario.via_upstream(caller, 9001)):
        report = lab.why(error, "--service", web, env=routes.configured(tmp_path, **routes.METRICS))

    finding = reports.fault(report, "envoy-upstream-connect-failing", web)
    assert routes.routes_in(finding) == {"metrics", "log"}
    assert f"connections to {api} fail" in finding["summary"]
    assert reports.faults(report, "app-not-listening") == []


def test_exec_confirms_a_uid_collision(lab, scenario, tmp_path):
    router, look_alike = scenario.name("router"), scenario.name("other-uid")
    node = scenario.nomad_client({"client": {"cni_path": CNI_PATH_WITH_CONSUL_CNI}})
    where = {"namespace": "default", "pool": node.pool}
    virtual_ip = f"240.0.0.{1 + secrets.randbelow(250)}"
    scenario.deploy(
        envoy_workload(router, virtual_ip, user="101", **where),
        envoy_workload(look_alike, virtual_ip, user="1000", **where),
    )
    by_exec = routes.configured(tmp_path, exec=True) | routes.exec_token(scenario)

    def verdict(service, env):
        (finding,) = reports.findings(lab.meshbot("check", service, env=env), "tproxy-uid-collision", service)
        return finding["status"], routes.routes_in(finding)

    assert verdict(router, {}) == ("likely", set())
    assert verdict(router, by_exec) == ("confirmed", {"exec"})
    assert verdict(look_alike, by_exec) == ("ruled_out", set())
