"""Allocations that register in another Consul datacenter, namespace, partition or cluster, on a written stand-in."""

from dataclasses import replace

import pytest

from meshbot import Meshbot, Question, load_settings
from meshbot.merging import merged
from meshbot.report.model import Status
from meshbot.simulator.answers import SimulatedReply
from meshbot.simulator.example_runner import answering_from
from tests.support.meshes import bot_on, mesh_of

EU = "0e000000-0000-4000-8000-000000000001"
AWAY = ("shop", "cart")
CALLS_CART = {"connect.sidecar_service.proxy.upstreams": {"destination_name": "cart", "local_bind_port": 9001}}
SHOP = {
    "jobs": {"cart": {}, "shop": {"service": CALLS_CART}},
    "entries": {"service-intentions/cart": {"Sources": [{"Name": "shop", "Action": "allow"}]}},
}
DENIED = {"entries": {"service-intentions/cart": {"Sources": [{"Name": "shop", "Action": "deny"}]}}}
CRASHED = {"State": "dead", "Failed": True, "Events": [{"Type": "Terminated", "DisplayMessage": "Exit Code: 1"}]}


def on_a_node(**attributes):
    node = {"ID": EU, "Status": "ready", "Datacenter": "eu", "Attributes": {"consul.version": "1.21.2", **attributes}}
    return {"nodes": {"node-eu": node}, "allocations": {name: {"NodeID": EU, "NodeName": "node-eu"} for name in AWAY}}


def in_groups(**fields):
    return {"jobs": {name: {"group": {f"consul.{key}": value for key, value in fields.items()}} for name in AWAY}}


PLACES = {
    "datacenter": (on_a_node(**{"consul.datacenter": "dc2"}), {"dc": "dc2"}),
    "namespace": (in_groups(namespace="shop"), {"ns": "shop"}),
    "partition": (on_a_node(**{"consul.datacenter": "dc1", "consul.partition": "blue"}), {"partition": "blue"}),
}
OTHER_CLUSTER = (in_groups(cluster="infra"), {"cluster": "infra"})
everywhere = pytest.mark.parametrize("place", PLACES)


def without(given, names):
    return given | {"registrations": dict.fromkeys(names), "sidecars": dict.fromkeys(names)}


def split_bot(place, changes=None, *, there=None, away=AWAY, seen=None):
    """Consul shows shop and cart only to a request for their place, unless `there` answers it."""
    given, query = PLACES.get(place, OTHER_CLUSTER)
    given = merged(merged(SHOP, given), changes or {})
    remote = answering_from(mesh_of(without(given, ("web", "api", "edge", "egress"))))

    def as_named_there(source, request):
        answer = remote(source, request)
        return replace(answer, body=answer.body.replace(b'"default"', f'"{query.get("ns", "default")}"'.encode()))

    def intercept(source, request):
        if source == "consul" and all(request.url.params.get(name) == value for name, value in query.items()):
            return (there or as_named_there)(source, request)
        return None

    return bot_on(without(given, away), intercept=intercept, seen=seen)


def faults(report):
    return {(each.cause, each.target) for each in report.faults}


def said(report):
    return " ".join(report.notes)


@everywhere
@pytest.mark.parametrize("screen_above", [0, 15])
@pytest.mark.slow
async def test_a_healthy_service_is_read_where_it_registers(place, screen_above):
    async with split_bot(place) as bot:
        bot.settings = replace(
            bot.settings, config=bot.settings.config.model_copy(update={"screen_above": screen_above})
        )
        reports = [await bot.scan(), await bot.check("shop"), await bot.why(Question("no healthy upstream"))]
    assert [(faults(report), report.unread) for report in reports] == [(set(), ())] * 3
    cleared = {(each.cause, each.target) for each in reports[1].findings if each.status is Status.RULED_OUT}
    assert {("upstream-not-registered", "shop"), ("upstream-all-unhealthy", "cart")} <= cleared


@everywhere
async def test_a_fault_there_is_found(place):
    async with split_bot(place, DENIED) as bot:
        reports = [await bot.scan(), await bot.check("shop")]
        reports += [await bot.why(Question("RBAC: access denied", service=name)) for name in (None, "shop", "cart")]
    assert [faults(report) for report in reports] == [{("intention-denies", "shop")}] * 5
    assert f"It registers in Consul {place}" in " ".join(reports[0].faults[0].context)


def refuses(source, request):
    return SimulatedReply(500, b"No path to datacenter")


def shows_nothing(source, request):
    return SimulatedReply(
        200, b"{}" if "catalog" in request.url.path else b"[]", {"X-Consul-Default-ACL-Policy": "deny"}
    )


@everywhere
@pytest.mark.parametrize(("there", "reason"), [(refuses, "No path to datacenter"), (shows_nothing, "can see none")])
@pytest.mark.slow
async def test_what_cannot_be_read_there_is_unchecked(place, there, reason):
    async with split_bot(place, there=there) as bot:
        reports = [await bot.scan(), await bot.check("shop"), await bot.why(Question("no healthy upstream"))]
        at_home = await bot.check("web")
    for report in reports:
        assert (faults(report), report.unread) == (set(), ("consul",))
        assert f"registers in Consul {place}" in said(report)
        assert reason in said(report)
    assert (faults(at_home), at_home.unread) == (set(), ())


@pytest.mark.parametrize("node_is_read", [False, True])
async def test_an_unregistered_allocation_is_a_fault_only_if_its_node_is_seen_to_be_here(node_is_read):
    replies = {"consul /v1/catalog/datacenters": ["dc1"]}
    if not node_is_read:
        replies[f"nomad /v1/node/{EU}"] = {"status": 403}
    given = merged(SHOP, on_a_node(**{"consul.datacenter": "dc1"})) | {"replies": replies}
    async with bot_on(without(given, AWAY)) as bot:
        reports = [await bot.scan(), await bot.check("shop")]
    for report in reports:
        assert (("upstream-not-registered", "shop") in faults(report)) == node_is_read
        assert ("could not tell where in Consul it registers" in said(report)) != node_is_read


async def test_what_nomad_shows_is_found_even_so():
    crashed = {"allocations": {"cart": {"ClientStatus": "failed", "TaskStates": {"app": CRASHED}}}}
    async with split_bot("datacenter", crashed, there=refuses) as bot:
        reports = [await bot.scan(), await bot.check("cart")]
    assert [faults(report) for report in reports] == [{("app-task-down", "cart")}] * 2


async def test_another_cluster_is_never_asked_for():
    seen = []
    async with split_bot("cluster", seen=seen) as bot:
        report = await bot.check("shop")
    assert (faults(report), report.unread) == (set(), ("consul",))
    assert 'Consul cluster "infra"' in said(report)
    assert not [request for request in seen if "infra" in request]


async def test_a_local_token_counts_for_nothing_in_another_datacenter():
    async with split_bot("datacenter", {"merge": {"consul /v1/acl/token/self": {"Local": True}}}) as bot:
        report = await bot.check("shop")
    assert "token is local" in said(report)


async def test_a_namespace_that_consul_ignores_is_no_other_place():
    async with split_bot("namespace", DENIED, there=refuses, away=()) as bot:
        report = await bot.scan()
    assert (faults(report), report.unread) == ({("intention-denies", "shop")}, ())


async def test_a_caller_here_cannot_reach_what_runs_only_there():
    web_calls_cart = {
        "jobs": {"web": {"service": {"connect.sidecar_service.proxy.upstreams[api].destination_name": "cart"}}}
    }
    async with split_bot("datacenter", web_calls_cart) as bot:
        (fault,) = (await bot.check("web")).faults
    assert fault.cause == "upstream-not-registered"
    assert 'Nomad runs it in Consul datacenter "dc2"' in fault.summary


async def test_a_job_that_waits_for_a_node_there_is_not_judged_here():
    waiting = {"jobs": {"shop": {"placed": False, "raw": {"Datacenters": ["eu"]}}}}
    async with split_bot("datacenter", waiting) as bot:
        assert faults(await bot.scan()) == set()


@everywhere
@pytest.mark.slow
async def test_a_snapshot_holds_each_place(place, tmp_path):
    async with split_bot(place, DENIED) as bot:
        await bot.snapshot(tmp_path / "mesh.json")
    async with Meshbot(load_settings({}), snapshot=tmp_path / "mesh.json") as bot:
        reports = [await bot.scan(), await bot.check("shop")]
    assert [(faults(report), report.unread) for report in reports] == [({("intention-denies", "shop")}, ())] * 2


@pytest.mark.parametrize("told_by", ["setting", "token"])
async def test_the_namespace_that_is_read_is_the_local_one(told_by):
    scope = {"DestinationNamespace": "shop", "DestinationPartition": "default"}
    denial = {
        "SourceNS": "shop",
        "SourceName": "web",
        "DestinationNS": "shop",
        "DestinationName": "api",
        "Action": "deny",
    }
    by_token = {
        "consul /v1/agent/self": {"Config": {"Version": "1.21.2+ent"}},
        "consul /v1/acl/token/self": {"Namespace": "shop"},
    }
    given = {
        "jobs": {"edge": None},
        "sidecars": {"web": {"Proxy": {"Upstreams": [{"DestinationName": "api", "LocalBindPort": 9001, **scope}]}}},
        "replies": {"consul /v1/connect/intentions": [denial]},
        "merge": by_token if told_by == "token" else {},
    }
    async with bot_on(given) as bot:
        if told_by == "setting":
            bot.settings = load_settings({"CONSUL_NAMESPACE": "shop"})
        assert faults(await bot.check("web")) == {("intention-denies", "web")}


@pytest.mark.parametrize(("allowed", "found"), [(True, set()), (False, {("intention-denies", "web")})])
async def test_an_intention_for_every_namespace_is_in_no_namespace_s_list(allowed, found):
    given = {
        "entries": {"service-intentions/api": None},
        "merge": {"consul /v1/agent/self": {"Config": {"Version": "1.21.2+ent"}}},
        "replies": {"consul /v1/connect/intentions/check": {"Allowed": allowed}},
    }
    async with bot_on(given) as bot:
        assert faults(await bot.check("web")) == found
