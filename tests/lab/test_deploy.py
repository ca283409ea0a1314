"""What deploy/ ships, on real agents: the Nomad job, and the ACL policies under default deny and mTLS."""

import asyncio
import contextlib
import json
import socket
import ssl
import sys
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
import trustme

from tests.lab.harness import configs, jobs, network, reports
from tests.lab.harness.lab import MESHBOT
from tests.lab.harness.scenario import expect, host_port
from tests.lab.harness.waiting import wait_for
from tests.slack.people import Person
from tests.support.slack_standin import StandIn

DEPLOY = Path(__file__).parents[2] / "deploy"
BASIC = {"nomad": ["nomad-basic"], "consul": ["consul-basic"]}
BOTH_TIERS = {"nomad": ["nomad-basic", "nomad-logs"], "consul": ["consul-basic", "consul-acl"]}
REFUSAL = ("lacks", "hidden rows", "does not accept")


def rules(name):
    return (DEPLOY / f"acl/{name}.hcl").read_text()


def tokens_with(lab, scenario, tiers):
    """One token for each program, holding the shipped files unchanged and nothing else."""
    names = {source: [scenario.name(f"{file}-{len(files)}") for file in files] for source, files in tiers.items()}
    for name, file in zip(names["nomad"], tiers["nomad"], strict=True):
        lab.nomad.put(f"/v1/acl/policy/{name}", {"Name": name, "Rules": rules(file)})
        scenario.defer(partial(lab.nomad.delete, f"/v1/acl/policy/{name}"))
    for name, file in zip(names["consul"], tiers["consul"], strict=True):
        lab.consul.put("/v1/acl/policy", {"Name": name, "Rules": rules(file)})
    nomad = lab.nomad.put("/v1/acl/token", {"Type": "client", "Policies": names["nomad"]})
    scenario.defer(lambda: lab.nomad.delete(f"/v1/acl/token/{nomad['AccessorID']}"))
    consul = lab.consul.put("/v1/acl/token", {"Policies": [{"Name": name} for name in names["consul"]]})
    return {"NOMAD_TOKEN": nomad["SecretID"], "CONSUL_HTTP_TOKEN": consul["SecretID"]}


@pytest.fixture
def pki(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    for name, issued in (("agent", authority.issue_cert("agent.lab.test")), ("bot", authority.issue_cert("meshbot"))):
        issued.cert_chain_pems[0].write_to_path(tmp_path / f"{name}.pem")
        issued.private_key_pem.write_to_path(tmp_path / f"{name}.key")
    return tmp_path


def served_with(pki):
    return {"ca_file": str(pki / "ca.pem"), "cert_file": str(pki / "agent.pem"), "key_file": str(pki / "agent.key")}


def client_side(pki, prefix):
    files = {"CACERT": "ca.pem", "CLIENT_CERT": "bot.pem", "CLIENT_KEY": "bot.key"}
    return {prefix + name: str(pki / file) for name, file in files.items()}


def consul_with_mtls(lab, scenario, pki):
    """A client agent of the lab's Consul, and the address of its HTTPS port."""
    agent = scenario.consul_agent(wait=False)
    https = agent.port + 5
    config = {
        **served_with(pki),
        "server": False,
        "data_dir": str(agent.folder / "data"),
        "bind_addr": configs.NODE_IP,
        "advertise_addr": configs.NODE_IP,
        "retry_join": [f"{configs.NODE_IP}:{configs.CONSUL_PORT + 3}"],
        "verify_incoming_https": True,
        "ports": {"https": https},
        "acl": {"enabled": True, "default_policy": "deny", "tokens": {"agent": lab.consul.token}},
    }
    agent.start(config)
    # Killed, it would stay in the catalog as a failed node for other scenarios to find.
    scenario.defer(lambda: lab.run("consul", "leave", f"-http-addr={agent.address}", admin=True))
    return f"https://127.0.0.1:{https}"


def nomad_with_mtls(scenario, pki):
    agent = scenario.nomad_client()
    tls = {**served_with(pki), "http": True, "verify_https_client": True}
    agent.start({**json.loads((agent.folder / "config.json").read_text()), "server": None, "tls": tls}, wait=False)
    context = ssl.create_default_context(cafile=pki / "ca.pem")
    context.check_hostname = False
    context.load_cert_chain(pki / "bot.pem", pki / "bot.key")

    def answers():
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"https://{agent.forwarder.address}/v1/status/leader", verify=context, trust_env=False)

    wait_for(answers, "Nomad to answer over TLS")
    return f"https://{agent.address}"


def wrong_port(scenario, namespace="default"):
    app, gateway_name = scenario.name("flask"), scenario.name("ingress")
    scenario.speaks_http(app)
    scenario.intention(gateway_name, app)
    broken = jobs.app(app, namespace=namespace, local_service_port=None)
    gateway, _ = scenario.deploy(jobs.ingress(gateway_name, [app]), broken)
    return app, expect(lambda: scenario.via_ingress(gateway, app), 503, "connection failure").body


def problems(checkup):
    return {
        (each["area"], each["test"]): each for each in checkup["results"] if each["outcome"] in ("limited", "failed")
    }


def refusals(report):
    reasons = [*report["notes"], *(finding["reason"] or "" for finding in report["findings"])]
    return {reason for reason in reasons if any(word in reason for word in REFUSAL) and "token" in reason}


def test_both_tiers_of_policy_under_mtls(lab, scenario, pki):
    app, error = wrong_port(scenario, scenario.namespace("shop"))
    secured = {
        "NOMAD_ADDR": nomad_with_mtls(scenario, pki),
        "CONSUL_HTTP_ADDR": consul_with_mtls(lab, scenario, pki),
        **dict.fromkeys(("NOMAD_TLS_SERVER_NAME", "CONSUL_TLS_SERVER_NAME"), "agent.lab.test"),
        **client_side(pki, "NOMAD_"),
        **client_side(pki, "CONSUL_"),
    }

    full = {**secured, **tokens_with(lab, scenario, BOTH_TIERS)}
    assert problems(lab.meshbot("doctor", env=full)) == {}
    reports.fault(lab.why(error, "--service", app, env=full), "sidecar-wrong-local-port", app)
    scan = lab.meshbot("scan", env=full)
    reports.fault(scan, "sidecar-wrong-local-port", app, status="confirmed")
    assert (scan["unread"], refusals(scan)) == ([], set())

    basic = {**secured, **tokens_with(lab, scenario, BASIC)}
    missing = problems(lab.meshbot("doctor", env=basic))
    assert set(missing) == {("nomad", "read-logs"), ("nomad", "read-fs"), ("consul", "acl:read")}
    assert "gateway-token-cannot-write" in missing["consul", "acl:read"]["disables"]
    report = lab.why(error, "--service", app, env=basic)
    reports.fault(report, "sidecar-wrong-local-port", app)

    strangers = {name: None for name in full if "_CLIENT_" in name}
    refused = problems(lab.meshbot("doctor", env={**full, **strangers}))
    assert set(refused) == {("nomad", "address"), ("consul", "address")}
    assert all("client certificate" in each["detail"] for each in refused.values())


def test_a_token_for_no_namespace_does_not_make_nomad_look_empty(lab, scenario):
    report = lab.meshbot("scan", env={"NOMAD_TOKEN": scenario.nomad_token('node { policy = "read" }')})
    assert report["unread"] == ["nomad"]


def shipped_job(lab, consul_address):
    variables = (
        "image=unused",
        f"consul_addr={consul_address}",
        f"consul_tls={json.dumps([*client_side(Path(), 'CONSUL_')])}",
    )
    flags = [f"-var={each}" for each in (*variables, "config=deadline: 30")]
    parsed = lab.run("nomad", "job", "run", "-output", *flags, DEPLOY / "meshbot.nomad.hcl")
    assert parsed.returncode == 0, parsed.stderr
    job = json.loads(parsed.stdout)["Job"]
    verdict = lab.nomad.put("/v1/validate/job", {"Job": job})
    assert (verdict["Error"], verdict["Warnings"]) == ("", "")
    return job


def without_docker(job, volume):
    """raw_exec mounts nothing, so the history is written straight to the volume's folder."""
    (task,) = jobs.group_of(job)["Tasks"]
    (mount,) = task.pop("VolumeMounts")
    task["Env"]["MESHBOT_DB"] = task["Env"]["MESHBOT_DB"].replace(mount["Destination"], str(volume))
    task |= {
        "Driver": "raw_exec",
        "Config": {"command": sys.executable, "args": [str(MESHBOT), *task["Config"]["args"]]},
    }
    return job


@contextlib.contextmanager
def reachable_from(lab, url):
    """The same loopback port, inside the lab's network."""
    address = ("127.0.0.1", urlsplit(url).port)
    listener = network.socket_inside(lab.namespace, partial(socket.create_server, address))
    with contextlib.closing(network.Forwarder(partial(socket.create_connection, address), listener)):
        yield


def contents(files):
    return {name: Path(file).read_text() for name, file in files.items()}


def put_variable(lab, scenario, namespace, path, items):
    lab.nomad.put(f"/v1/var/{path}", {"Items": items}, namespace=namespace)
    scenario.defer(lambda: lab.nomad.delete(f"/v1/var/{path}", namespace=namespace))


async def test_the_job_answers_in_slack_about_another_namespace(lab, scenario, pki):
    """The job as shipped, but for its driver: no Docker engine runs in the lab."""
    app, error = wrong_port(scenario)
    namespace, volume = scenario.namespace("ops"), pki / "volume"
    volume.mkdir()
    job = without_docker(shipped_job(lab, consul_with_mtls(lab, scenario, pki)), volume)
    node = scenario.nomad_client({"client": {"host_volume": [{"meshbot": [{"path": str(volume)}]}]}})
    job |= {"Namespace": namespace, "NodePool": node.pool}
    for file in BOTH_TIERS["nomad"]:
        name = scenario.name(f"job-{file}")
        flags = ("-namespace", namespace, "-job", "meshbot", name, DEPLOY / f"acl/{file}.hcl")
        assert lab.run("nomad", "acl", "policy", "apply", *flags, admin=True).returncode == 0
        scenario.defer(partial(lab.nomad.delete, f"/v1/acl/policy/{name}"))
    put_variable(lab, scenario, namespace, "nomad/jobs/meshbot/meshbot", contents(client_side(pki, "CONSUL_")))
    consul = {
        "CONSUL_HTTP_TOKEN": tokens_with(lab, scenario, BOTH_TIERS)["CONSUL_HTTP_TOKEN"],
        "CONSUL_TLS_SERVER_NAME": "agent.lab.test",
    }

    async with StandIn() as slack:
        put_variable(lab, scenario, namespace, "nomad/jobs/meshbot", {**slack.environ(), **consul})
        with reachable_from(lab, slack.url):
            (alloc,) = await asyncio.to_thread(scenario.deploy, job)
            ready = partial(lab.get, configs.NODE_IP, host_port(alloc, "http"), "/readyz")
            await asyncio.to_thread(expect, ready, 200)

            reply = await Person(slack).ask(f"why service:{app} {error}")
            assert "local_service_port = 5000" in reply.text
            assert "Could not read" not in reply.text

            inside = ("nomad", "alloc", "exec", "-namespace", namespace, alloc["ID"], MESHBOT, "doctor")
            doctor = await asyncio.to_thread(lab.run, *inside, admin=True)
            assert doctor.returncode == 0, doctor.stdout + doctor.stderr
            await asyncio.to_thread(assert_healthy_then_stops_cleanly, lab, alloc)
    assert slack.violations == []
    assert app in lab.run(MESHBOT, "history", env={"MESHBOT_DB": str(volume / "history.db")}).stdout


def assert_healthy_then_stops_cleanly(lab, alloc):
    def current():
        return lab.nomad.get(f"/v1/allocation/{alloc['ID']}")

    wait_for(lambda: (current().get("DeploymentStatus") or {}).get("Healthy"), "Nomad's check to pass")
    lab.nomad.delete("/v1/job/meshbot", namespace=alloc["Namespace"])
    wait_for(lambda: current()["ClientStatus"] == "complete", "the bot to stop")
    events = current()["TaskStates"]["meshbot"]["Events"]
    # Not by its exit code: Nomad records -1 when it closes its executor before that has passed the code on.
    killing, ended = (next(event for event in events if event["Type"] == kind) for kind in ("Killing", "Terminated"))
    assert ended["Signal"] == 0
    assert ended["Time"] - killing["Time"] < killing["KillTimeout"]
    assert "Traceback" not in lab.logs(alloc, "meshbot")
