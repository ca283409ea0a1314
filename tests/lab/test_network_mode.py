"""Connect in a network mode that Nomad refuses, and the failure that follows once it accepts `cni/*`."""

import json

import pytest

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness.configs import CNI_WITH_PORTMAP, CNI_WITHOUT_PORTMAP, CONSUL_SHIM_PORT, NODE_IP
from tests.lab.harness.install import NOMAD_VERSION, OLD_NOMAD_VERSION
from tests.lab.harness.scenario import expect, host_port, proxy_task
from tests.lab.harness.waiting import wait_for

CAUSE = "network-mode-unsupported"
NEXT_CAUSE = "sidecar-check-wrong-address"


def job_of(kind, scenario, mode):
    name = scenario.name(kind)
    if kind == "sidecar":
        return jobs.app(name, mode=mode)
    return jobs.ingress(name, [scenario.name("backend")], protocol="tcp", mode=mode)


@pytest.mark.parametrize(
    ("version", "kind", "mode", "wording"),
    [
        (OLD_NOMAD_VERSION, "sidecar", CNI_WITH_PORTMAP, "Consul Connect sidecar requires bridge network"),
        (OLD_NOMAD_VERSION, "gateway", CNI_WITH_PORTMAP, 'network mode of type "bridge" or "host"'),
        (NOMAD_VERSION, "sidecar", "host", 'must be "bridge" or "cni/*"'),
        (NOMAD_VERSION, "gateway", "none", 'must be "bridge", "host", or "cni/*"'),
    ],
    ids=["old-sidecar", "old-gateway", "new-sidecar", "new-gateway"],
)
@pytest.mark.proves("network-mode-unsupported")
def test_a_refused_job_is_accepted_after_the_fix(lab, scenario, tmp_path, version, kind, mode, wording):
    nomad, env = lab.nomad, None
    if version == OLD_NOMAD_VERSION:
        consul = {"address": f"127.0.0.1:{CONSUL_SHIM_PORT}", "token": lab.consul.token}
        old = scenario.nomad_agent({"consul": consul}, version=version)
        nomad, env = old.api, old.env
        scenario.defer(lambda: lab.consul.delete(f"/v1/config/ingress-gateway/{scenario.name(kind)}"))
    job = job_of(kind, scenario, mode)
    error = scenario.refusal(job, nomad)
    assert wording in error

    report = lab.why(error, env=env)
    assert reports.matched(report)[0] == "connect-network-mode"
    finding = reports.fault(report, CAUSE)
    assert version in reports.text_of(finding)
    if version == OLD_NOMAD_VERSION:
        assert "1.11" in " ".join(finding["fix"]), "the upgrade that accepts cni/* is offered"

    (fixed,) = actions.apply(scenario, finding["actions"], refused_job=job, nomad=nomad)

    assert jobs.group_of(nomad.get(f"/v1/job/{job['ID']}"))["Networks"][0]["Mode"] == "bridge"
    if version == NOMAD_VERSION:
        scenario.settled(fixed)
    # The paste stays true of the job that was refused, so the two versions of the job are judged instead.
    for judged, is_faulty in ((job, True), (fixed, False)):
        file = tmp_path / "job.json"
        file.write_text(json.dumps({"Job": judged}))
        report = lab.meshbot("lint", file, "--nomad-version", version)
        assert bool(reports.faults(report, CAUSE)) == is_faulty


@pytest.mark.proves("sidecar-check-wrong-address")
def test_the_sidecar_check_dials_a_host_port_that_the_network_does_not_forward(lab, scenario):
    service, look_alike, web = scenario.name("routed"), scenario.name("mapped"), scenario.name("web")
    scenario.speaks_http(service, look_alike)
    scenario.intention(web, service)
    scenario.intention(web, look_alike)
    job = jobs.app(service, mode=CNI_WITHOUT_PORTMAP, check=False)
    scenario.submit(job)
    caller, _ = scenario.deploy(
        jobs.app(web, upstreams={service: 9001, look_alike: 9002}), jobs.app(look_alike, mode=CNI_WITH_PORTMAP)
    )
    alloc = scenario.settled(job, healthy=False)
    assert lab.get(alloc["NetworkStatus"]["Address"], jobs.APP_PORT).status == 200
    (check,) = wait_for(lambda: [c for c in scenario.checks(alloc) if "refused" in c["Output"]], "the check to fail")
    dialled = f"{NODE_IP}:{host_port(alloc, proxy_task(alloc))}"
    assert dialled in check["Output"]
    expect(lambda: scenario.via_upstream(caller, 9001), 503, "no healthy upstream")
    expect(lambda: scenario.via_upstream(caller, 9002), 200)
    paste = f"{check['Name']}: {check['Output']}"

    report = lab.why(paste)
    assert reports.matched(report)[0] == "sidecar-check-failing"
    finding = reports.fault(report, NEXT_CAUSE, service)
    assert dialled in reports.text_of(finding)
    assert "disable_default_tcp_check" in " ".join(finding["dead_ends"])
    assert reports.faults(lab.meshbot("check", look_alike), target=look_alike) == []

    (fixed,) = actions.apply(scenario, finding["actions"])

    scenario.settled(fixed)
    expect(lambda: scenario.via_upstream(caller, 9001), 200, service)
    reports.assert_cleared(lambda: lab.meshbot("check", service), NEXT_CAUSE, service)
