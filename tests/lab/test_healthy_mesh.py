"""No cause fires on a mesh that works."""

import pytest

from tests.lab.harness import access, jobs, reports
from tests.lab.harness.scenario import expect
from tests.lab.harness.waiting import wait_for


@pytest.mark.alone
def test_no_cause_fires(lab, scenario):
    names = ("ingress", "web", "numeric", "static", "unmapped", "egress", "billing")
    ingress, web, numeric, static, unmapped, egress, billing = map(scenario.name, names)
    upstreams = {numeric: 9001, static: 9002, unmapped: 9003, billing: 9004}
    scenario.speaks_http(web, *upstreams)
    scenario.intention(ingress, web)
    for service in upstreams:
        scenario.intention(web, service)
    grant = scenario.name("egress-links")
    lab.consul.put("/v1/acl/policy", {"Name": grant, "Rules": f'service "{billing}" {{ policy = "write" }}'})
    lab.consul.put("/v1/acl/role", {"Name": grant, "Policies": [{"Name": grant}]})
    rule = {"BindType": "role", "BindName": grant, "Selector": f'value.nomad_service == "{egress}"'}
    lab.consul.put("/v1/acl/binding-rule", {"AuthMethod": access.AUTH_METHOD, **rule})
    gateway, caller, *_ = scenario.deploy(
        jobs.ingress(ingress, [web]),
        jobs.app(web, upstreams=upstreams, count=2),
        jobs.app(numeric, namespace=scenario.namespace("team"), service_port=jobs.APP_PORT, local_service_port=None),
        jobs.app(static, static=14_900, to=14_900, local_service_port=None),
        jobs.app(unmapped, to=None, local_service_port=None),
        jobs.terminating(egress, [billing]),
        jobs.plain_app(billing),
    )
    expect(lambda: scenario.via_ingress(gateway, web), 200, web)
    for service, port in upstreams.items():
        expect(lambda port=port: scenario.via_upstream(caller, port), 200, service)

    # The first requests may have failed while the proxies were still learning their endpoints.
    report = wait_for(lambda: lab.meshbot("scan"), "a scan with no fault", until=lambda scan: not reports.faults(scan))

    assert report["coverage"] == {"searched": len(names), "total": len(names)}
    assert report["unread"] == []
    assert len({finding["cause"] for finding in report["findings"] if finding["status"] == "ruled_out"}) >= 30
    assert reports.faults(lab.meshbot("check", web)) == []
