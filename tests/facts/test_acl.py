"""What a token's identities grant, and that the commands which grant more keep the rest."""

import pytest

from meshbot.api import Meshbot
from meshbot.config.settings import load_settings
from meshbot.diagnosis.commands.question import Question
from meshbot.report.model import Status
from tests.support.fakemesh import FakeMesh
from tests.support.meshes import bot_on

ACCESSOR = "7c1d9e20-55aa-4b10-8c33-0123456789ab"
TOKENS = "consul /v1/acl/tokens"
FORBIDDEN = {"status": 403}
NO_CLUSTERS = "cds: add 0 cluster(s), remove 2 cluster(s)"
NO_LOGIN = "failed to derive Consul token for {}: Unexpected response code: 403 ({})"
MERGES = "-merge-policies -merge-roles -merge-service-identities"


def denied(permission, name):
    lacks = f"""lacks permission '{permission}' on "{name}\""""
    return f"Unexpected response code: 403 (Permission denied: token with AccessorID '{ACCESSOR}' {lacks})"


def token(**fields):
    return {TOKENS: [{"AccessorID": ACCESSOR, **fields}]}


def templated(template, name=None, **more):
    variables = {"TemplateVariables": {"name": name}} if name else {}
    return {"TemplatedPolicies": [{"TemplateName": f"builtin/{template}", **variables, **more}]}


def of_cause(report, cause):
    own = [each for each in report.findings if each.cause == cause]
    return min(own, key=lambda finding: list(Status).index(finding.status))


async def finding_for(paste, replies, cause="token-lacks-permission", **given):
    async with bot_on({"replies": replies, **given}) as bot:
        return of_cause(await bot.why(Question(paste)), cause)


def commands(finding, start="consul"):
    return [step.code for step in finding.steps if (step.code or "").startswith(start)]


@pytest.mark.parametrize("by_role", [False, True])
@pytest.mark.parametrize(
    ("grant", "has", "lacks"),
    [
        (templated("service", "web"), "service:write web-sidecar-proxy", "service:write api"),
        (templated("node", "n1"), "node:write n1", "node:read n2"),
        (templated("dns"), "query:read q", "key:read k"),
        (templated("api-gateway", "gw"), "mesh:read -", "service:write gw-sidecar-proxy"),
        (templated("nomad-server"), "acl:write -", "key:read k"),
        (templated("nomad-client"), "key:read k", "key:write k"),
    ],
)
async def test_each_templated_policy(grant, has, lacks, by_role):
    replies = token(Roles=[{"ID": "r"}]) | {"consul /v1/acl/role/r": grant} if by_role else token(**grant)
    statuses = [(await finding_for(denied(*right.split()), replies)).status.value for right in (has, lacks)]
    assert statuses == ["ruled_out", "confirmed"]


@pytest.mark.parametrize(("datacenter", "status"), [("dc1", "ruled_out"), ("north", "confirmed")])
@pytest.mark.parametrize("kind", ["node", "service", "templated", "policy", "repeated"])
async def test_a_grant_counts_only_in_its_datacenters(kind, datacenter, status):
    only = {"Datacenters": [datacenter]}
    grant = {
        "node": {"NodeIdentities": [{"NodeName": "a", "Datacenter": datacenter}]},
        "service": {"ServiceIdentities": [{"ServiceName": "a", **only}]},
        "templated": templated("service", "a", **only),
        "policy": {"Policies": [{"ID": "p"}]},
        "repeated": {"ServiceIdentities": [{"ServiceName": "a"}, {"ServiceName": "a", **only}]},
    }[kind]
    replies = token(**grant) | {"consul /v1/acl/policy/p": {"Rules": 'service "a" { policy = "write" }', **only}}
    finding = await finding_for(denied("node:write" if kind == "node" else "service:write", "a"), replies)
    assert finding.status.value == status


@pytest.mark.parametrize("fields", [{"Legacy": True}, templated("not-yet-invented"), templated("service")])
async def test_rights_that_cannot_be_read_are_not_missing(fields):
    assert (await finding_for(denied("service:write", "a"), token(**fields))).status.value == "unchecked"


async def read_in_shop(paste, replies, cause="token-lacks-permission"):
    with FakeMesh({"replies": replies}) as mesh:
        async with Meshbot(load_settings(mesh.env | {"CONSUL_NAMESPACE": "shop"})) as bot:
            return of_cause(await bot.why(Question(paste)), cause)


@pytest.mark.parametrize(
    ("granted_in", "wanted_in", "status"),
    [("shop", "shop", "ruled_out"), ("default", "shop", "confirmed"), ("shop", "bank", "unchecked")],
)
async def test_rules_are_judged_for_the_namespace_that_is_read(granted_in, wanted_in, status):
    rules = f'namespace "{granted_in}" {{ key "k" {{ policy = "read" }} }}'
    paste = denied("key:read", "k")[:-1] + f' in partition "default" in namespace "{wanted_in}")'
    finding = await read_in_shop(paste, token(Policies=[{"ID": "p"}]) | {"consul /v1/acl/policy/p": {"Rules": rules}})
    assert finding.status.value == status


@pytest.mark.parametrize(
    ("cause", "paste", "rules", "name"),
    [
        ("token-lacks-permission", denied("key:read", "k"), "", "key-read-k-7c1d9e20"),
        ("gateway-token-cannot-read", NO_CLUSTERS, "", "egress-links-billing"),
        ("gateway-token-cannot-write", NO_CLUSTERS, 'service_prefix "" { policy = "read" }', "egress-links-billing"),
    ],
)
@pytest.mark.parametrize(
    ("version", "flags"),
    [
        ("1.8.0", "-id {} -policy-name {} " + MERGES),
        *((each, "-id {} -policy-name {} " + MERGES + " -merge-node-identities") for each in ("1.8.1", "1.15.0", "?")),
        *(
            (each, "-accessor-id {} -append-policy-name {} -merge-service-identities -merge-node-identities")
            for each in ("1.15.1", "1.22.0+ent")
        ),
    ],
)
async def test_an_update_keeps_the_token_on_each_version(cause, paste, rules, name, version, flags):
    policy = {"consul /v1/acl/policy/p": {"Rules": 'service "egress" { policy = "write" } ' + rules}}
    finding = await finding_for(
        paste,
        token(Policies=[{"ID": "p"}]) | policy,
        cause,
        jobs={"egress": {"service": {"identity": None}}},
        merge={"consul /v1/agent/self": {"Config": {"Version": version}}},
    )
    assert commands(finding, "consul acl token") == ["consul acl token update " + flags.format(ACCESSOR, name)]


@pytest.mark.parametrize(("fields", "warns"), [(templated("dns"), True), ({}, False)])
async def test_an_old_cli_would_drop_templated_policies(fields, warns):
    finding = await finding_for(denied("key:read", "k"), token(**fields))
    assert ("1.17 or later" in finding.steps[-1].text) is warns


@pytest.mark.parametrize(("version", "more"), [("1.14.4", ""), ("1.15.0", " -id unused"), ("1.15.1", "")])
async def test_one_version_wants_an_id_beside_self(version, more):
    agent = {"consul /v1/agent/self": {"Config": {"Version": version}}}
    finding = await finding_for(denied("key:read", "k"), token(), merge=agent)
    assert finding.by_hand[0].startswith(f"consul acl token read -self{more}  #")


async def test_the_anonymous_token_is_given_nothing_even_when_it_cannot_be_read():
    paste = "Unexpected response code: 403 (Permission denied: anonymous token lacks permission 'key:read' on \"k\")"
    finding = await finding_for(paste, {TOKENS: FORBIDDEN})
    assert (commands(finding), finding.undo) == ([], None)


@pytest.mark.parametrize(
    ("listing", "reply", "name"),
    [
        ("policies", [{"Name": "Egress-Links-Billing"}, {"Name": "egress-links-billing-2"}], "egress-links-billing-3"),
        ("roles", [{"Name": "egress-links-billing"}], "egress-links-billing-2"),
        ("binding-rules", [{"BindName": "egress-links-billing"}], "egress-links-billing-2"),
        ("policies", FORBIDDEN, "<grant-name>"),
    ],
)
async def test_a_gateways_grant_is_new_and_for_its_namespace_alone(listing, reply, name):
    replies = {"consul /v1/acl/policy/egress-links": {"Rules": ""}, f"consul /v1/acl/{listing}": reply}
    finding = await finding_for(NO_CLUSTERS, replies, "gateway-token-cannot-write")
    policy, role, rule = commands(finding)
    assert policy.startswith(f"consul acl policy create -name {name} ")
    assert role == f"consul acl role create -name {name} -policy-name {name}"
    assert rule.endswith(
        f"""{name} -selector 'value.nomad_service == "egress" and value.nomad_namespace == "default"'"""
    )
    assert finding.undo.startswith(f"consul acl policy delete -name {name}; consul acl role delete -name {name} ")


@pytest.mark.parametrize(("roles", "creates"), [([], 1), ([{"Name": "nomad-default-tasks"}], 0)])
async def test_a_tasks_role_is_created_only_if_it_is_missing(roles, creates):
    finding = await finding_for(
        NO_LOGIN.format("task app", "Permission denied"),
        {"consul /v1/acl/binding-rules": [], "consul /v1/acl/roles": roles},
        "binding-rule-missing",
        allocations={"api": {"ClientStatus": "failed"}},
    )
    assert len(commands(finding, "consul acl role create")) == creates
    assert commands(finding)[-1].endswith(""" not in value and value.nomad_namespace == "default"'""")


@pytest.mark.parametrize(("read", "methods"), [(finding_for, FORBIDDEN), (read_in_shop, [])])
async def test_an_auth_method_that_may_exist_is_neither_overwritten_nor_deleted(read, methods):
    paste = NO_LOGIN.format("service api", 'ACL not found: auth method "nomad-workloads" not found')
    finding = await read(paste, {"consul /v1/acl/auth-methods": methods}, "auth-method-missing")
    assert (finding.status.value, commands(finding), finding.undo) == ("unchecked", [], None)
