import pytest

from meshbot import Question
from meshbot.simulator.placement import stable_id
from tests.support.fakemesh import NO_LOCAL_PORT, REFUSED
from tests.support.meshes import bot_on

CAUSE = "sidecar-wrong-local-port"
BOTH = {"jobs": {"api": NO_LOCAL_PORT, "other": {**NO_LOCAL_PORT, "namespace": "team"}}}
API_ALLOCATION = stable_id("default", "api", "api", 0)
TRUST_DOMAIN = "11111111-2222-3333-4444-555555555555.consul"


async def faults(given, text=REFUSED, **flags):
    async with bot_on(given) as bot:
        report = await bot.why(Question(text, **flags))
    return [(fault.target, fault.link) for fault in report.faults if fault.cause == CAUSE]


@pytest.mark.parametrize(
    "clue",
    [
        f"cluster api.default.dc1.internal.{TRUST_DOMAIN}",
        f"spiffe://{TRUST_DOMAIN}/ns/default/dc/dc1/svc/api",
        "GET http://api.virtual.consul/",
        f"_nomad-task-{API_ALLOCATION}-group-api-api-http",
        f"alloc {API_ALLOCATION[:8]}",
        "upstream_host=240.0.0.1:80",
        "upstream_host=192.0.2.11:20001",
        'calling "api" failed',
    ],
)
async def test_the_paste_names_its_target(clue):
    assert await faults(BOTH, f"{clue} {REFUSED}") == [("api", "named")]


@pytest.mark.parametrize(
    "flags", [{"service": "api"}, {"job": "api"}, {"alloc": API_ALLOCATION[:8]}, {"alloc": API_ALLOCATION}]
)
async def test_a_flag_wins_over_the_paste(flags):
    assert await faults(BOTH, f"other.virtual.consul {REFUSED}", **flags) == [("api", "named")]


@pytest.mark.parametrize("service", ["web", "edge"])
async def test_the_path_is_followed_from_a_caller_or_a_gateway(service):
    assert await faults(BOTH, service=service) == [("api", "candidate")]


async def test_every_namespace_is_searched_unless_one_is_named():
    assert sorted(await faults(BOTH)) == [("api", "candidate"), ("other", "candidate")]
    assert await faults(BOTH, namespace="team") == [("other", "candidate")]


async def test_a_name_that_the_cluster_does_not_have_falls_back_to_a_search():
    assert len(await faults(BOTH, f"elsewhere.service.consul {REFUSED}")) == 2


async def test_a_destination_is_followed_to_the_gateway_in_front_of_it():
    given = {"merge": {"consul /v1/acl/policy/egress-links": {"Rules": ""}}}
    async with bot_on(given) as bot:
        report = await bot.why(Question("reset reason: connection termination", service="billing"))
    assert ("gateway-token-cannot-write", "egress") in [(fault.cause, fault.target) for fault in report.faults]


@pytest.mark.parametrize("place", ["dc2.internal", "team.dc1.internal-v1", "west.external"])
async def test_a_cluster_elsewhere_does_not_name_the_local_service(place):
    assert ("api", "named") not in await faults(BOTH, f"cluster api.default.{place}.{TRUST_DOMAIN} {REFUSED}")
