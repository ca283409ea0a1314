"""A list that ACLs may have filtered gives `unchecked`; with ACLs off, an empty list is an answer."""

import uuid
from dataclasses import replace

import pytest

from meshbot.api import Meshbot
from meshbot.config.settings import load_settings
from meshbot.diagnosis.commands.question import Question
from meshbot.simulator.answers import SimulatedReply, answer
from tests.lab.harness import access
from tests.lab.harness.api import Api
from tests.lab.harness.fixtures import lab, scenario  # noqa: F401
from tests.lab.harness.waiting import wait_for
from tests.support.certificates import ca_certificate
from tests.support.fakemesh import FakeMesh

NO_CLUSTERS = "cds: add 0 cluster(s), remove 2 cluster(s)"
OWN = "consul /v1/acl/token/self"
AGENT = "consul /v1/agent/self"
DENY, ALLOW = ({"X-Consul-Default-ACL-Policy": policy} for policy in ("deny", "allow"))
READS_ALL = 'service_prefix "" { policy = "read" } node_prefix "" { policy = "read" }'
ACLS_OFF = {"status": 401, "body": "ACL support disabled"}
NO_TOKEN = {"status": 403, "body": "ACL not found"}


def agent(version, **settings):
    return {"Config": {"Version": version, "Datacenter": "dc1"}, **({"DebugConfig": settings} if settings else {})}


def token_with(rules):
    return {OWN: {"AccessorID": "a", "Policies": [{"ID": "own"}]}, "consul /v1/acl/policy/own": {"Rules": rules}}


async def verdicts(env, cause, paste=NO_CLUSTERS, service="egress"):
    async with Meshbot(load_settings({name: value for name, value in env.items() if value})) as bot:
        report = await bot.why(Question(paste, service=service))
    return {finding.status.value for finding in report.findings if finding.cause == cause}


def denying(version):
    return {AGENT: agent(version, ACLsEnabled=True, ACLDefaultPolicy="deny")}


CASES = {
    "1.8, no token": ({OWN: NO_TOKEN, AGENT: {"status": 403}}, {}, False, "unchecked"),
    "1.8, a narrow token": (denying("1.8.7") | token_with('service "a" { policy = "read" }'), {}, True, "unchecked"),
    "1.8, a token that reads all": (denying("1.8.7") | token_with(READS_ALL), {}, True, "confirmed"),
    "1.8, one service denied": (
        denying("1.8.7") | token_with(READS_ALL + ' service "billing" { policy = "deny" }'), {}, True, "unchecked",
    ),
    "1.8, its policy unreadable": (
        denying("1.8.7") | token_with("") | {"consul /v1/acl/policy/own": {"status": 403}}, {}, True, "unchecked",
    ),
    "1.9, a narrow token": (denying("1.9.17") | token_with(""), DENY, True, "unchecked"),
    "1.10, a narrow token": (denying("1.10.12") | token_with(""), DENY, True, "unchecked"),
    "1.10, a token that reads all": (denying("1.10.12") | token_with(READS_ALL), DENY, True, "confirmed"),
    "1.10, ACLs off": ({AGENT: agent("1.10.12"), OWN: ACLS_OFF}, ALLOW, False, "confirmed"),
    "1.21, nothing filtered": (token_with(""), DENY, True, "confirmed"),
    "1.21, filtered": ({}, DENY | {"X-Consul-Results-Filtered-By-ACLs": "true"}, True, "unchecked"),
    "1.21, no token": ({OWN: NO_TOKEN}, DENY, False, "unchecked"),
    "1.21, ACLs off under a deny policy": ({OWN: ACLS_OFF}, DENY, False, "confirmed"),
    "ACLs off, no agent reply": ({OWN: ACLS_OFF, AGENT: {"status": 404}}, {}, False, "confirmed"),
    "ACLs off, no token": ({OWN: {"status": 404}, AGENT: agent("1.21.2", ACLsEnabled=False)}, {}, False, "confirmed"),
    "ACLs off, a minimal agent reply": ({OWN: {"status": 404}, AGENT: agent("1.21.2")}, {}, False, "confirmed"),
    "ACLs off, empty replies": ({OWN: {"body": {}}, AGENT: {"body": {}}}, {}, False, "confirmed"),
    "ACLs off, neither reply": ({OWN: {"status": 404}, AGENT: {"status": 404}}, {}, False, "confirmed"),
    "ACLs on, no token reply": (denying("1.8.7") | {OWN: {"status": 404}}, {}, False, "unchecked"),
    "both requests fail": ({OWN: {"status": 500}, AGENT: {"status": 500}}, {}, False, "unchecked"),
}  # fmt: skip


@pytest.mark.parametrize(("replies", "headers", "has_token", "expected"), CASES.values(), ids=list(CASES))
async def test_an_empty_list_from_the_stand_in(replies, headers, has_token, expected):
    with FakeMesh({"catalog": {"billing": None}, "replies": replies}) as mesh:

        def with_headers(request) -> SimulatedReply:
            return replace(answer(mesh.mesh, request.source, request.path, request.query), headers=headers)

        mesh.intercept = with_headers
        env = mesh.env if has_token else mesh.env | {"CONSUL_HTTP_TOKEN": None}
        assert await verdicts(env, "gateway-service-not-registered") == {expected}


@pytest.mark.lab
async def test_an_empty_list_from_a_real_consul(scenario):  # noqa: F811
    async def verdict(agent, token):
        with FakeMesh() as nomad:
            env = nomad.env | {"CONSUL_HTTP_ADDR": agent.api.url, "CONSUL_HTTP_TOKEN": token}
            return await verdicts(env, "gateway-service-not-registered")

    def link_billing(api):
        api.put("/v1/agent/service/register", {"Name": "egress", "Kind": "terminating-gateway", "Port": 1})
        api.put("/v1/config", {"Kind": "terminating-gateway", "Name": "egress", "Services": [{"Name": "billing"}]})
        return wait_for(lambda: api.get("/v1/catalog/service/egress"), "the gateway to be registered")

    consul = scenario.consul_agent()
    link_billing(consul.api)
    assert await verdict(consul, None) == {"confirmed"}

    root = str(uuid.uuid4())
    consul.start({"acl": {"enabled": True, "default_policy": "deny", "tokens": {"master": root, "agent": root}}})
    admin = Api(consul.api.url, root)
    wait_for(lambda: link_billing(admin), "ACLs to start")
    wide = access.consul_token(admin, "wide", access.CONSUL_READER_RULES)["SecretID"]
    assert await verdict(consul, wide) == {"confirmed"}

    admin.put("/v1/catalog/register", {"Node": "db", "Address": "192.0.2.50", "Service": {"Service": "billing"}})
    hiding = access.CONSUL_READER_RULES + 'service "billing" { policy = "deny" }'
    narrow = access.consul_token(admin, "narrow", hiding)["SecretID"]
    assert consul.api.get("/v1/health/service/billing") == []
    assert await verdict(consul, wide) == {"ruled_out"}
    assert await verdict(consul, narrow) == {"unchecked"}
    assert await verdict(consul, None) == {"unchecked"}


@pytest.mark.parametrize(
    ("intermediates", "expected"),
    [
        ([("signer", -1)], "confirmed"),
        ([("signer", -1), ("signer", 30)], "ruled_out"),
        ([("root", -1)], "ruled_out"),  # cross-signed by the root before it
    ],
)
async def test_only_the_newest_intermediate_counts(intermediates, expected):
    chain = [ca_certificate(*each)[0] for each in intermediates]
    root = {"Active": True, "RootCert": ca_certificate("root", 900)[0], "IntermediateCerts": chain}
    with FakeMesh({"merge": {"consul /v1/connect/ca/roots": {"Roots": [root]}}}) as mesh:
        assert await verdicts(mesh.env, "ca-root-expired", "Failed to initialize Connect CA", None) == {expected}


async def test_a_snapshot_keeps_little_of_nomads_configuration(tmp_path):
    config = {
        "DataDir": "/srv/private-path",
        "Consuls": [{"Name": "default", "Auth": "ops:hunter2", "GRPCAddr": "a:8599"}],
    }
    with FakeMesh({"merge": {"nomad /v1/agent/self": {"config": config}}}) as mesh:
        async with Meshbot(load_settings(mesh.env)) as bot:
            await bot.snapshot(tmp_path / "mesh.json")
    held = (tmp_path / "mesh.json").read_text()
    assert "a:8599" in held
    assert "hunter2" not in held
    assert "private-path" not in held
