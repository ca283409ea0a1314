"""A Consul with ACLs off allows every call, and hides nothing."""

from tests.lab.harness import reports
from tests.lab.harness.waiting import wait_for


def test_a_call_needs_no_intention_and_an_empty_list_proves_absence(lab, scenario):
    agent = scenario.consul_agent({"acl": {"enabled": False, "default_policy": "allow"}})
    upstreams = [{"DestinationName": "api", "LocalBindPort": 9001}, {"DestinationName": "apii", "LocalBindPort": 9002}]
    for name, own in (("api", []), ("web", upstreams)):
        proxy = {"DestinationServiceName": name, "DestinationServiceID": name, "LocalServicePort": 80, "Upstreams": own}
        sidecar = {"Service": f"{name}-sidecar-proxy", "Kind": "connect-proxy", "Port": 21000, "Proxy": proxy}
        for service in ({"Service": name, "Port": 80}, sidecar):
            agent.api.put("/v1/catalog/register", {"Node": name, "Address": "192.0.2.77", "Service": service})
    env = {**agent.env, "CONSUL_HTTP_TOKEN": None}

    report = wait_for(lambda: lab.meshbot("check", "web", env=env), "a report", until=reports.faults)

    assert {finding["status"] for finding in reports.findings(report, "intention-denies")} == {"ruled_out"}
    (fault,) = [each for each in reports.faults(report) if each["subject"]["kind"] == "service"]
    assert (fault["cause"], fault["status"]) == ("upstream-not-registered", "confirmed")
    assert '"api"' in fault["summary"]
