"""A sidecar that dials the host port, where the app listens on the `to` port."""

import secrets
import time

import pytest

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness.scenario import expect, host_port

CAUSE = "sidecar-wrong-local-port"
OLDER_ENVOY_SAYS = (
    "upstream connect error or disconnect/reset before headers. reset reason: remote connection failure, "
    "transport failure reason: delayed connect error: 111"
)


@pytest.mark.proves("sidecar-wrong-local-port")
def test_found_behind_an_ingress_gateway_among_look_alikes_and_healed(lab, scenario):
    flask, gateway_name = scenario.name("flask"), scenario.name("ingress")
    static = 15_000 + secrets.randbelow(3000)
    look_alikes = [
        jobs.app(scenario.name("explicit")),
        jobs.app(scenario.name("numeric"), service_port=jobs.APP_PORT, local_service_port=None),
        jobs.app(scenario.name("static"), static=static, to=static, local_service_port=None),
        jobs.app(scenario.name("unmapped"), to=None, local_service_port=None),
    ]
    healthy = [job["ID"] for job in look_alikes]
    scenario.speaks_http(flask, *healthy)
    for service in (flask, *healthy):
        scenario.intention(gateway_name, service)
    broken = jobs.app(flask, local_service_port=None)
    gateway, alloc, *_ = scenario.deploy(jobs.ingress(gateway_name, [flask, *healthy]), broken, *look_alikes)

    for service in healthy:
        expect(lambda service=service: scenario.via_ingress(gateway, service), 200, service)
    error = expect(lambda: scenario.via_ingress(gateway, flask), 503, "remote connection failure").body
    dialled = host_port(alloc, "http")
    assert f"local_app::127.0.0.1:{dialled}::cx_connect_fail::" in scenario.envoy_admin(alloc, "/clusters")

    for paste, symptom in ((OLDER_ENVOY_SAYS, "upstream-connection-refused"), (error, "upstream-connection-failure")):
        report = lab.why(paste)
        assert reports.matched(report)[0] == symptom
        finding = reports.fault(report, CAUSE, flask)
        assert str(dialled) in finding["summary"]
        assert str(jobs.APP_PORT) in finding["summary"]
        assert [fault for service in healthy for fault in reports.faults(report, target=service)] == []
    assert "local_service_port = 5000" in "\n".join(finding["fix"])
    reports.fault(lab.meshbot("check", flask), CAUSE, flask)
    for service in healthy:
        assert reports.faults(lab.meshbot("check", service), target=service) == []

    (fixed,) = actions.apply(scenario, finding["actions"])

    scenario.settled(fixed)
    expect(lambda: scenario.via_ingress(gateway, flask), 200, flask)
    reports.assert_cleared(lambda: lab.why(error), CAUSE, flask)


def test_nomad_registers_a_new_local_port_only_for_a_new_allocation(lab, scenario):
    """Why the fix ends with a reschedule: the edit alone is an in-place update that never reaches Consul."""
    name = scenario.name("flask")
    scenario.speaks_http(name)
    scenario.intention(scenario.name("web"), name)
    (old,) = scenario.deploy(jobs.app(name, local_service_port=None))
    edited = jobs.app(name)

    (updated,) = scenario.deploy(edited)

    assert updated["ID"] == old["ID"]
    time.sleep(3)  # longer than the proxy takes to follow a change
    assert scenario.via_sidecar(updated, scenario.name("web")).status == 503

    restart = f"nomad job restart -reschedule -yes -on-error=fail {name}"
    actions.apply(scenario, [{"kind": "command", "command": restart}])

    replaced = scenario.settled(edited)
    expect(lambda: scenario.via_sidecar(replaced, scenario.name("web")), 200)


def test_found_from_a_caller_in_another_namespace_and_healed(lab, scenario):
    web, api = scenario.name("web"), scenario.name("api")
    scenario.speaks_http(api)
    scenario.intention(web, api)
    broken = jobs.app(api, namespace=scenario.namespace("backend"), local_service_port=None, count=2)
    caller, _ = scenario.deploy(jobs.app(web, upstreams={api: 9001}), broken)
    error = expect(lambda: scenario.via_upstream(caller, 9001), 503, "remote connection failure").body

    finding = reports.fault(lab.why(error, "--service", web), CAUSE, api)
    assert finding["subject"]["namespace"] == broken["Namespace"]
    assert finding["count"] == 2

    (fixed,) = actions.apply(scenario, finding["actions"])

    scenario.settled(fixed)
    expect(lambda: scenario.via_upstream(caller, 9001), 200, api)
    reports.assert_cleared(lambda: lab.why(error, "--service", web), CAUSE, api)
