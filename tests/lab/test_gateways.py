"""Ingress hosts and ports, gateway configs that are refused, and a datacenter that does not exist."""

import json

import pytest

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness.api import ApiError
from tests.lab.harness.configs import NODE_IP
from tests.lab.harness.scenario import expect, host_port
from tests.lab.harness.waiting import wait_for
from tests.playbooks.test_gateway_files import ingress, listener, service, terminating


@pytest.fixture
def names(scenario):
    gateway, app = scenario.name("ingress"), scenario.name("shop")
    scenario.speaks_http(app)
    scenario.intention(gateway, app)
    return gateway, app


def written(tmp_path, content, name="config"):
    path = tmp_path / f"{name}.json"
    path.write_text(json.dumps(content, indent=2))
    return str(path)


@pytest.mark.proves("ingress-host-mismatch")
def test_the_host_header_has_a_port_that_is_not_the_listeners(lab, scenario, names):
    gateway, app = names
    alloc, _ = scenario.deploy(jobs.ingress(gateway, [app]), jobs.app(app))
    expect(lambda: scenario.via_ingress(alloc, app), 200)
    host = f"{app}.example.com:9090"

    def request():
        return lab.get(NODE_IP, host_port(alloc, "inbound"), "/", host_header=host)

    expect(request, 404)
    logged = wait_for(
        lambda: [line for line in scenario.proxy_log(alloc, "stdout").splitlines() if host in line], "the access log"
    )[-1]

    finding = reports.fault(lab.why(logged), "ingress-host-mismatch", gateway)
    assert finding["link"] == "evidence"
    assert host in finding["summary"]

    (job,) = actions.apply(scenario, finding["actions"])

    alloc = scenario.settled(job)
    expect(request, 200, app)
    expect(lambda: scenario.via_ingress(alloc, app), 200)
    reports.assert_cleared(lambda: lab.why(logged), "ingress-host-mismatch", gateway)


@pytest.mark.proves("ingress-port-not-mapped")
def test_the_port_leads_past_the_listener(lab, scenario, names):
    gateway, app = names
    job = jobs.ingress(gateway, [app])
    jobs.group_of(job)["Networks"][0]["DynamicPorts"][0]["To"] = 80
    alloc, _ = scenario.deploy(job, jobs.app(app))
    wait_for(lambda: f":{jobs.INGRESS_PORT}" in scenario.envoy_admin(alloc, "/listeners"), "Envoy to listen")
    expect(lambda: scenario.via_ingress(alloc, app), 0, "refused")

    finding = reports.fault(lab.meshbot("check", app), "ingress-port-not-mapped", gateway)
    assert f"listens on {jobs.INGRESS_PORT}" in finding["summary"]

    (job,) = actions.apply(scenario, finding["actions"])

    alloc = scenario.settled(job)
    expect(lambda: scenario.via_ingress(alloc, app), 200, app)
    reports.assert_cleared(lambda: lab.meshbot("check", gateway), "ingress-port-not-mapped", gateway)


@pytest.mark.proves("terminating-tls-incomplete")
def test_nomad_refuses_an_sni_without_a_ca(lab, scenario, tmp_path):
    gateway = scenario.name("egress")
    job = jobs.terminating(gateway, [scenario.name("billing")])
    jobs.group_of(job)["Count"] = 0  # The stand-in for xDS starts no TLS, so only the submission is shown.
    jobs.service_of(job)["Connect"]["Gateway"]["Terminating"]["Services"][0]["SNI"] = "billing.example.com"
    error = scenario.refusal(job)

    def diagnose(job):
        return lab.why(error, "--job-file", written(tmp_path, {"Job": job}))

    finding = reports.fault(diagnose(job), "terminating-tls-incomplete", gateway)

    (accepted,) = actions.apply(scenario, finding["actions"], refused_job=job)

    assert lab.consul.get(f"/v1/config/terminating-gateway/{gateway}")["Services"][0]["CAFile"]
    reports.assert_cleared(lambda: diagnose(accepted), "terminating-tls-incomplete", gateway)


@pytest.mark.proves("gateway-config-refused")
@pytest.mark.proves("gateway-listener-invalid")
def test_consul_refuses_two_services_on_a_tcp_listener(lab, scenario, tmp_path):
    gateway, first, second = map(scenario.name, ("ingress", "db", "cache"))
    job = jobs.ingress(gateway, [first, second], protocol="tcp")
    jobs.group_of(job)["Count"] = 0
    error = scenario.refusal(job)

    finding = reports.fault(lab.why(error), "gateway-config-refused")
    assert f"the listener on port {jobs.INGRESS_PORT}" in finding["summary"]
    finding = reports.fault(lab.meshbot("lint", written(tmp_path, {"Job": job})), "gateway-listener-invalid", gateway)
    assert f"{first}, {second}" in finding["summary"]

    # A manual step: only the operator knows which port the second service should get.
    listeners = jobs.service_of(job)["Connect"]["Gateway"]["Ingress"]["Listeners"]
    listeners.append({"Port": 8081, "Protocol": "tcp", "Services": [listeners[0]["Services"].pop()]})
    scenario.submit(job)

    assert reports.faults(lab.meshbot("lint", written(tmp_path, {"Job": job})), "gateway-listener-invalid") == []


def test_lint_refuses_the_entries_that_consul_does(lab, scenario, tmp_path):
    web, api, db = map(scenario.name, ("web", "api", "db"))
    scenario.speaks_http(web, api)
    valid = [
        ingress(listener(service(web, "*"), service(api, "*.a.test", "a.test:8080"))),
        ingress(listener(service(db), protocol="tcp"), listener(service(web, "https://a.test/cart"), port=81)),
        terminating({"Name": db, "CAFile": "ca", "CertFile": "cert", "KeyFile": "key"}),
    ]
    invalid = [
        ingress(listener(service(web)), listener(service(api))),
        ingress(listener(service(web), protocol="https")),
        ingress(listener(service(web)), listener(port=81)),
        ingress(listener(service("*"), protocol="tcp")),
        ingress(listener(service(db, "a.test"), protocol="tcp")),
        ingress(listener(service(web, "a.test"), service(api, "a.test"))),
        ingress(listener(service("*", "a.test"))),
        ingress(listener(service(web, "shop.*.test"))),
        ingress(listener(service(web, "a..test"))),
        ingress(listener(service(web, "*")), TLS={"Enabled": True}),
        terminating({"Name": db}, {"Name": db}),
        terminating({"Name": db, "CertFile": "cert"}),
    ]
    entries = [{**entry, "Name": scenario.name(f"gateway{number}")} for number, entry in enumerate(valid + invalid)]
    errors = {}
    for entry in entries:
        try:
            scenario.config_entry(entry)
        except ApiError as error:
            errors[entry["Name"]] = error.text
    assert list(errors) == [entry["Name"] for entry in entries[len(valid) :]]

    report = lab.meshbot("lint", *(written(tmp_path, entry, entry["Name"]) for entry in entries))

    refusals = ("gateway-listener-invalid", "terminating-tls-incomplete")
    assert {fault["target"] for cause in refusals for fault in reports.faults(report, cause)} == set(errors)


@pytest.mark.proves("datacenter-unknown")
def test_an_upstream_names_a_datacenter_that_does_not_exist(lab, scenario):
    caller, app = scenario.name("web"), scenario.name("api")
    scenario.intention(caller, app)
    upstream = {"LocalBindPort": 9001, "Datacenter": "dc-1"}
    scenario.deploy(jobs.app(caller, upstreams={app: upstream}), jobs.app(app))

    def endpoints():
        """The stand-in for xDS knows one datacenter, so this asks Consul what the sidecar's own watch would."""
        (sidecar,) = lab.consul.get(f"/v1/health/connect/{caller}")
        return lab.consul.get(f"/v1/health/connect/{app}", dc=sidecar["Service"]["Proxy"]["Upstreams"][0]["Datacenter"])

    with pytest.raises(ApiError) as refusal:
        endpoints()
    error = f"Unexpected response code: {refusal.value}"

    report = lab.why(error)
    reports.fault(report, "datacenter-not-federated", status="likely")
    finding = reports.fault(report, "datacenter-unknown", caller)
    assert '"dc-1"' in finding["summary"]

    actions.apply(scenario, finding["actions"])

    wait_for(endpoints, "the upstream to have endpoints")
    reports.assert_cleared(lambda: lab.why(error, "--service", caller), "datacenter-unknown", caller)
