"""Facts about calls: the fixes built from them, and what they cost in a large mesh. The mesh is a written stand-in."""

import pytest

from meshbot import Question
from meshbot.facts.core.values import Unknown
from meshbot.facts.traffic.timeouts import milliseconds
from tests.support.meshes import bot_on, built_in_playbooks, large_mesh, only


@pytest.mark.parametrize(
    ("duration", "wanted"),
    [
        ("1m30s", 90_000),
        ("1.5s", 1500),
        ("250ms", 250),
        ("1h0m0s", 3_600_000),
        (2 * 10**9, 2000),
        ("-1s", -1000),
        (None, 0),
    ],
)
def test_durations(duration, wanted):
    assert milliseconds(duration) == wanted


def test_a_duration_with_no_unit_is_unknown():
    with pytest.raises(Unknown):
        milliseconds("15")


async def test_the_new_intention_keeps_every_source_and_drops_what_consul_refuses():
    permissions = [{"Action": "allow", "HTTP": {"PathPrefix": "/v1"}}]
    stored = [
        {"Name": "reports", "Action": "allow", "Precedence": 9, "LegacyID": "abc", "LegacyMeta": {"by": "ui"}},
        {"Name": "mobile", "Peer": "west", "Permissions": permissions, "Precedence": 9},
        {"Name": "*", "Action": "deny", "Precedence": 8},
    ]
    async with bot_on({"entries": {"service-intentions/api": {"Sources": stored}}}) as bot:
        (fault,) = (await bot.check("web")).faults

    (action,) = [step.action for step in fault.steps if step.action]
    assert action["entry"]["Sources"] == [
        {"Name": "reports", "Action": "allow"},
        {"Name": "mobile", "Peer": "west", "Permissions": permissions},
        {"Name": "*", "Action": "deny"},
        {"Name": "web", "Action": "allow"},
    ]


async def test_a_fault_behind_a_virtual_service_is_found_from_its_caller():
    wrong_port = {"service": {"connect.sidecar_service.proxy.local_service_port": None}}
    given = {
        "jobs": {"api": None, "api-v2": wrong_port},
        "entries": {"service-resolver/api": {"Redirect": {"Service": "api-v2"}}},
    }
    async with bot_on(given) as bot:
        report = await bot.why(Question("delayed connect error: 111", service="web"))

    assert ("sidecar-wrong-local-port", "api-v2") in [(fault.cause, fault.target) for fault in report.faults]


@pytest.mark.parametrize(
    ("cause", "jobs", "entries", "target"),
    [
        ("intention-denies", {}, {"service-intentions/svc-0101": None}, "svc-0100"),
        ("upstream-not-registered", {"svc-0101": None}, {}, "svc-0100"),
        ("upstream-has-no-sidecar", {"svc-0101": {"service": {"connect": None}}}, {}, "svc-0101"),
        ("service-protocol-mismatch", {}, {}, None),
    ],
)
async def test_a_search_makes_no_request_for_each_service(cause, jobs, entries, target):
    given = large_mesh(200, count=1, nodes=5)
    every_service = {"Listeners": [{"Port": 80, "Protocol": "http", "Services": [{"Name": "*"}]}]}
    given["jobs"] |= jobs
    given["entries"] |= {"ingress-gateway/all": every_service, **entries}
    seen = []
    async with bot_on(given, seen=seen, playbooks=only(built_in_playbooks().causes[cause])) as bot:
        report = await bot.scan()

    assert [fault.target for fault in report.faults] == ([target] if target else [])
    assert len(seen) < 45
