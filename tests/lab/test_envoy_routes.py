"""Real Envoy, read by each route."""

import json

import pytest

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness import envoy_routes as routes
from tests.lab.harness.scenario import expect
from tests.lab.harness.waiting import wait_for

NOT_LISTENING = "app-not-listening"
WRONG_PORT = "sidecar-wrong-local-port"


def logged(scenario, alloc, text):
    wait_for(lambda: text in scenario.proxy_log(alloc, "stdout"), f"{text} in the access log")


@pytest.mark.proves(NOT_LISTENING)
def test_an_app_on_another_port_is_found_by_every_route_and_healed(lab, scenario, tmp_path):
    api, gateway_name = scenario.name("api"), scenario.name("ingress")
    scenario.speaks_http(api)
    scenario.intention(gateway_name, api)
    broken = jobs.app(api, listen=5001, check=False, metrics="prometheus")
    gateway, alloc = scenario.deploy(jobs.ingress(gateway_name, [api]), broken)

    def request():
        return scenario.via_ingress(gateway, api)

    error = expect(request, 503, "connection failure").body
    logged(scenario, alloc, " 503 UF ")

    def found(report, status):
        finding = reports.fault(report, NOT_LISTENING, api, status=status)
        assert reports.faults(report, target=gateway_name) == []
        return routes.routes_in(finding)

    # The request failed a while ago, and none is failing now.
    assert found(lab.why(error, "--service", gateway_name), "likely") == {"log"}

    no_logs = routes.nomad_token(scenario)
    by_metrics = routes.configured(tmp_path, **routes.METRICS) | no_logs
    assert reports.faults(lab.why(error, "--service", api, env=by_metrics), NOT_LISTENING) == []
    by_admin = routes.configured(tmp_path, admin={api: routes.admin_address(scenario, alloc)}) | no_logs
    out_of_range = routes.configured(tmp_path, metrics_ranges=["198.51.100.0/24"]) | no_logs
    with routes.traffic(request):
        assert found(lab.why(error, "--service", api, env=by_metrics), "likely") == {"metrics"}
        assert found(routes.outside(lab, "why", error, "--service", api, env=by_admin), "likely") == {"admin"}
        assert reports.faults(lab.why(error, "--service", api, env=out_of_range), NOT_LISTENING) == []

    for page in ("/clusters", "/clusters?format=json", "/stats", "/stats?format=json", "/stats/prometheus"):
        flags = routes.dumped(scenario, alloc, tmp_path, "/certs", page)
        assert found(lab.meshbot("why", "--offline", *flags), "likely") == {"dump"}, page
    assert found(lab.why(scenario.envoy_admin(alloc, "/stats/prometheus"), "--offline"), "likely") == {"dump"}

    by_exec = routes.configured(tmp_path, exec=True) | routes.exec_token(scenario)
    report = lab.why(error, "--service", gateway_name, env=by_exec)
    assert found(report, "confirmed") == {"exec", "log"}
    finding = reports.fault(report, NOT_LISTENING, api)
    assert "listens on 0.0.0.0:5001." in finding["summary"]

    (fixed,) = actions.apply(scenario, finding["actions"])

    scenario.settled(fixed)
    expect(request, 200, api)
    reports.assert_cleared(lambda: lab.why(error, "--service", api, env=by_exec), NOT_LISTENING, api)


def test_of_two_services_with_the_wrong_port_the_one_taking_requests_comes_first(lab, scenario, tmp_path):
    idle, busy, gateway_name = map(scenario.name, ("a-idle", "z-busy", "ingress"))
    scenario.speaks_http(idle, busy)
    scenario.intention(gateway_name, busy)
    # Its name, and its being the newer job, would both put the idle one first.
    broken = [jobs.app(name, local_service_port=None, metrics="stats") for name in (busy, idle)]
    gateway, alloc, _ = scenario.deploy(jobs.ingress(gateway_name, [idle, busy]), *broken)
    error = expect(lambda: scenario.via_ingress(gateway, busy), 503, "connection failure").body
    logged(scenario, alloc, " 503 UF ")

    def ranked(report):
        ours = [each for each in reports.faults(report) if each["target"] in (idle, busy)]
        return [(each["cause"], each["target"], each["link"], routes.routes_in(each)) for each in ours]

    second = (WRONG_PORT, idle, "candidate", set())
    assert ranked(lab.why(error)) == [(WRONG_PORT, busy, "evidence", {"log"}), second]
    by_counters = routes.configured(tmp_path, **routes.METRICS) | routes.nomad_token(scenario)
    with routes.traffic(lambda: scenario.via_ingress(gateway, busy)):
        assert ranked(lab.why(error, env=by_counters)) == [(WRONG_PORT, busy, "evidence", {"metrics"}), second]


def test_exec_is_sent_only_when_it_is_turned_on_and_no_secret_comes_out(lab, scenario, tmp_path):
    web, api = scenario.name("web"), scenario.name("api")
    scenario.speaks_http(web, api)
    scenario.intention(web, api)
    caller, _ = scenario.deploy(jobs.app(web, upstreams={api: 9001}), jobs.app(api))
    expect(lambda: scenario.via_upstream(caller, 9001), 200)
    tap, sent = routes.tapped_nomad(scenario)
    may_exec = tap | routes.exec_token(scenario)

    for command in (("check", web), ("why", "delayed connect error: 111", "--service", web)):
        routes.outside(lab, *command, env=routes.configured(tmp_path) | may_exec)
    assert f"GET /v1/allocation/{caller['ID']}".encode() in sent
    assert b"/exec" not in sent

    routes.wait_until_started(caller)
    report = routes.outside(lab, "check", web, env=routes.configured(tmp_path, exec=True) | may_exec)
    assert f"GET /v1/client/allocation/{caller['ID']}/exec".encode() in sent
    assert reports.faults(report, target=web) == reports.faults(report, target=api) == []
    ruled_out = {each["cause"] for each in reports.findings(report, target=web) if each["status"] == "ruled_out"}
    assert ruled_out >= {
        NOT_LISTENING,
        "leaf-cert-expired",
        "leaf-cert-expiring",
        "leaf-cert-missing",
        "envoy-rejected-config",
        "envoy-route-missing",
        "envoy-cluster-missing",
        "envoy-listener-missing",
        "envoy-no-healthy-endpoint",
        "envoy-hosts-ejected",
        "envoy-upstream-connect-failing",
        "upstream-limit-reached",
    }
    assert "BEGIN" not in json.dumps(report)

    refused = routes.outside(lab, "check", web, env=routes.configured(tmp_path, exec=True))
    (finding,) = reports.findings(refused, "leaf-cert-expired", web)
    assert (finding["status"], "alloc-exec" in finding["reason"]) == ("unchecked", True)
