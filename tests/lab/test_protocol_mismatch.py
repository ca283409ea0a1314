"""An http listener in front of a service that Consul takes for tcp."""

import pytest

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness.api import ApiError
from tests.lab.harness.scenario import expect

CAUSE = "service-protocol-mismatch"


def defaults_of(lab, service):
    entry = lab.consul.get(f"/v1/config/service-defaults/{service}")
    return {key: value for key, value in entry.items() if not key.endswith("Index")}


@pytest.mark.proves("service-protocol-mismatch")
def test_a_service_with_no_instance_keeps_its_other_defaults_and_can_be_undone(lab, scenario):
    service = scenario.name("reports")
    scenario.config_entry(
        {
            "Kind": "service-defaults",
            "Name": service,
            "Protocol": "tcp",
            "MeshGateway": {"Mode": "local"},
            "Expose": {"Checks": True},
            "Meta": {"owner": "finance"},
        }
    )
    before = defaults_of(lab, service)
    listener = {"Port": 8080, "Protocol": "http", "Services": [{"Name": service}]}
    ingress = {"Kind": "ingress-gateway", "Name": scenario.name("ingress"), "Listeners": [listener]}
    with pytest.raises(ApiError, match="does not match defined listener protocol") as refusal:
        scenario.config_entry(ingress)

    report = lab.why(refusal.value.text)
    assert reports.matched(report)[0] == "protocol-mismatch"
    finding = reports.fault(report, CAUSE, service)
    assert "tcp" in finding["summary"]
    assert "service-defaults" in finding["summary"]
    assert finding["undo"]

    actions.apply(scenario, finding["actions"])

    assert defaults_of(lab, service) == {**before, "Protocol": "http"}
    reports.assert_cleared(lambda: lab.why(refusal.value.text), CAUSE, service)
    scenario.config_entry(ingress)
    reports.assert_cleared(lambda: lab.meshbot("check", service), CAUSE, service)

    lab.consul.delete(f"/v1/config/ingress-gateway/{ingress['Name']}")
    actions.undo(scenario, finding["actions"])
    assert defaults_of(lab, service) == before


@pytest.mark.proves("service-protocol-mismatch")
def test_a_refused_gateway_job_runs_after_the_fix_and_the_dead_ends_change_nothing(lab, scenario):
    service, caller, gateway_name = scenario.name("api"), scenario.name("web"), scenario.name("ingress")
    scenario.intention(gateway_name, service)
    # Both dead ends are in the job: proxy.config.protocol and an http check.
    scenario.deploy(jobs.app(service, proxy_config={"protocol": "http"}), jobs.app(caller, upstreams={service: 9001}))
    gateway_job = jobs.ingress(gateway_name, [service])
    error = scenario.refusal(gateway_job)
    assert f'service "{service}" has protocol "tcp"' in error

    finding = reports.fault(lab.why(error), CAUSE, service)
    assert caller in reports.text_of(finding), "the callers that the change affects are named"
    assert "proxy.config.protocol" in " ".join(finding["dead_ends"])

    actions.apply(scenario, finding["actions"], refused_job=gateway_job)

    reports.assert_cleared(lambda: lab.why(error), CAUSE, service)
    (gateway,) = scenario.deploy(gateway_job)
    expect(lambda: scenario.via_ingress(gateway, service), 200, service)
    reports.assert_cleared(lambda: lab.meshbot("check", service), CAUSE, service)
