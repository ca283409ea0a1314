"""Faults of the agents themselves. Each test breaks agents of its own, and does the report's manual steps."""

import json
from datetime import UTC, datetime, timedelta

import pytest
import trustme

from tests.lab.harness import jobs, reports
from tests.lab.harness.waiting import wait_for
from tests.support.certificates import ca_certificate


def failure_of(lab, *command, env):
    done = lab.run(*command, env=env)
    assert done.returncode, done.stdout
    return done.stdout + done.stderr


@pytest.mark.proves("consul-grpc-disabled")
def test_a_closed_grpc_port_holds_a_job_back(lab, scenario):
    consul = scenario.consul_agent({"ports": {"grpc": -1}})
    nomad = scenario.nomad_agent()
    joining = {"enabled": True, "servers": [f"127.0.0.1:{nomad.port + 1}"]}
    config = {"server": None, "client": joining, "consul": {"address": consul.address}}
    client = scenario.nomad_agent(config)
    env = consul.env | nomad.env
    job = jobs.app(scenario.name("cart"))
    file = nomad.folder / "job.json"
    file.write_text(json.dumps({"Job": job}))

    def plan():
        return lab.run("nomad", "job", "plan", "-json", file, env=env).stdout

    error = wait_for(plan, "the constraint to turn the node away", until=lambda said: "attr.consul.grpc" in said)
    finding = reports.fault(lab.why(error, env=env), "consul-grpc-disabled")
    assert finding["link"] == "evidence"
    assert client.name in finding["summary"]
    assert "grpc = 8502" in "\n".join(finding["fix"])

    scenario.submit(job, nomad.api)
    found = wait_for(lambda: reports.faults(lab.meshbot("scan", env=env), "consul-grpc-disabled"), "a scan to find it")
    assert f"does not place {job['ID']}" in found[0]["summary"]
    nomad.api.delete(f"/v1/job/{job['ID']}", purge="true")

    # The manual steps: open the port and restart Consul, then restart Nomad.
    consul.start()
    client.start(config)

    wait_for(plan, "the job to fit", until=lambda said: "All tasks successfully allocated" in said)
    reports.assert_cleared(lambda: lab.why(error, env=env), "consul-grpc-disabled")


@pytest.mark.proves("connect-not-enabled")
def test_servers_without_connect(lab, scenario):
    consul = scenario.consul_agent({"connect": {"enabled": False}})
    command = ("consul", "connect", "ca", "get-config")
    error = failure_of(lab, *command, env=consul.env)

    finding = reports.fault(lab.why(error, env=consul.env), "connect-not-enabled")
    assert finding["link"] == "evidence"
    assert f"server {consul.name}: ConnectEnabled = false" in reports.text_of(finding)

    consul.start({"connect": {"enabled": True}})  # the manual step

    wait_for(lambda: lab.run(*command, env=consul.env).returncode == 0, "the CA to answer")
    reports.assert_cleared(lambda: lab.why(error, env=consul.env), "connect-not-enabled")


@pytest.mark.proves("no-leader")
@pytest.mark.proves("server-failed")
def test_one_of_two_nomad_servers_dies(lab, scenario):
    pair = {"server": {"bootstrap_expect": 2}}
    first = scenario.nomad_agent(pair, wait=False)
    joining = {"server": {"bootstrap_expect": 2, "server_join": {"retry_join": [f"127.0.0.1:{first.port + 2}"]}}}
    wait_for(lambda: first.api.get("/v1/agent/members"), "the first server to answer")
    second = scenario.nomad_agent(joining)
    wait_for(lambda: first.api.get("/v1/status/leader"), "the first server to know the leader")

    second.stop()

    wait_for(lambda: "failed" in str(first.api.get("/v1/agent/members")), "gossip to notice")
    error = failure_of(lab, "nomad", "job", "status", env=first.env)
    report = lab.why(error, env=first.env)
    leaderless, failed = reports.fault(report, "no-leader"), reports.fault(report, "server-failed")
    assert report["findings"][0] == leaderless
    assert "2 of 2 peers" in leaderless["summary"]
    assert f"Start {second.name}.global again" in "\n".join(failed["fix"])

    second.start(joining)  # the manual step

    wait_for(lambda: lab.run("nomad", "job", "status", env=first.env).returncode == 0, "Nomad to answer")
    for cause in ("no-leader", "server-failed"):
        reports.assert_cleared(lambda: lab.why(error, env=first.env), cause)


@pytest.mark.proves("agent-cert-expired")
def test_consuls_own_certificate_has_expired(lab, scenario):
    consul, ca = scenario.consul_agent(wait=False), trustme.CA()
    files = {name: str(consul.folder / f"{name}.pem") for name in ("ca_file", "cert_file", "key_file")}

    def issue(days_left):
        now = datetime.now(UTC)
        issued = ca.issue_cert("127.0.0.1", not_before=now - timedelta(days=9), not_after=now + timedelta(days_left))
        issued.cert_chain_pems[0].write_to_path(files["cert_file"])
        issued.private_key_pem.write_to_path(files["key_file"])

    ca.cert_pem.write_to_path(files["ca_file"])
    issue(days_left=-1)
    consul.start({**files, "ports": {"https": consul.port + 4}})
    env = consul.env | {"CONSUL_HTTP_ADDR": f"https://127.0.0.1:{consul.port + 4}", "CONSUL_CACERT": files["ca_file"]}
    error = failure_of(lab, "consul", "members", env=env)

    finding = reports.fault(lab.why(error, env=env), "agent-cert-expired")
    assert finding["link"] == "evidence"
    assert f"127.0.0.1:{consul.port + 4}" in finding["summary"]

    # The manual step: a new certificate, and a reload.
    issue(days_left=30)
    consul.api.put("/v1/agent/reload")

    assert lab.run("consul", "members", env=env).returncode == 0
    reports.assert_cleared(lambda: lab.meshbot("scan", env=env), "agent-cert-expired")
    # The old error still says what it said, but meshbot no longer sees it for itself.
    reports.fault(lab.why(error, env=env), "agent-cert-expired", status="likely")


@pytest.mark.proves("ca-root-expired")
def test_the_mesh_root_has_expired(lab, scenario):
    root, key = ca_certificate("old root", days_left=-1)
    consul = scenario.consul_agent({"connect": {"ca_config": {"root_cert": root, "private_key": key}}})

    def verify_a_leaf(service):
        roots = consul.api.get("/v1/connect/ca/roots")["Roots"]
        (consul.folder / "root.pem").write_text(next(each["RootCert"] for each in roots if each["Active"]))
        leaf = consul.api.get(f"/v1/agent/connect/ca/leaf/{service}")["CertPEM"]
        done = lab.run("openssl", "verify", "-CAfile", consul.folder / "root.pem", stdin=leaf)
        return done.stdout + done.stderr

    wait_for(lambda: consul.api.get("/v1/connect/ca/roots")["Roots"], "the CA to start")
    assert "certificate has expired" in verify_a_leaf("cart")
    finding = reports.fault(lab.meshbot("scan", env=consul.env), "ca-root-expired")
    assert "replace PrivateKey and RootCert" in "\n".join(finding["fix"])

    # The manual step: save the configuration, put a new pair in it, and write it back.
    config = json.loads(lab.run("consul", "connect", "ca", "get-config", env=consul.env).stdout)
    config["Config"]["RootCert"], config["Config"]["PrivateKey"] = ca_certificate("new root", days_left=365)
    (consul.folder / "ca.json").write_text(json.dumps(config))
    done = lab.run("consul", "connect", "ca", "set-config", "-config-file", consul.folder / "ca.json", env=consul.env)
    assert done.returncode == 0, done.stderr

    assert "OK" in verify_a_leaf("shop")
    reports.assert_cleared(lambda: lab.meshbot("scan", env=consul.env), "ca-root-expired")
