"""Healthy meshes that look broken, each beside a twin that is broken, on a written stand-in."""

import pytest

from tests.support.meshes import bot_on

REFUSED = {"Status": "critical", "Output": "dial tcp 192.0.2.11:20000: connect: connection refused"}


async def faults(given):
    async with bot_on(given) as bot:
        return {(each.cause, each.target) for each in (await bot.scan()).faults}


def task(state, event, seconds_ago):
    return {"State": state, "Events": [{"Type": event, "Time": f"nanos:now-{seconds_ago}"}]}


@pytest.mark.parametrize(
    ("age", "app", "lifecycle", "starting"),
    [
        (420, ("Downloading Artifacts", 410), None, True),
        (1250, ("Driver", 10), None, True),
        (1250, ("Driver", 1200), None, False),
        (420, ("Template", 410), None, False),
        (420, ("Received", 410), {"Hook": "prestart"}, True),
        (420, ("Received", 410), {"Hook": "prestart", "Sidecar": True}, False),
        (1250, ("Received", 1240), {"Hook": "prestart"}, False),
    ],
)
async def test_an_app_that_is_still_being_prepared_is_not_yet_unhealthy(age, app, lifecycle, starting):
    running = task("running", "Started", age - 10)
    states = {"app": task("pending", *app), "connect-proxy-api": running, **({"first": running} if lifecycle else {})}
    given = {
        "jobs": {"api": {"extra_tasks": {"first": {"Lifecycle": lifecycle}} if lifecycle else {}}},
        "allocations": {"api": {"CreateTime": f"nanos:now-{age}", "TaskStates": states}},
        "checks": {"api": {"alive": REFUSED, "Connect Sidecar Aliasing": REFUSED}},
    }
    assert (("upstream-all-unhealthy", "api") not in await faults(given)) is starting


@pytest.mark.parametrize(("intentions", "found"), [({}, {("upstream-not-registered", "web")}), (None, set())])
async def test_a_router_stands_for_a_purged_service_if_an_intention_names_it(intentions, found):
    entries = {
        "service-router/api": {
            "Routes": [{"Match": {"HTTP": {"PathPrefix": "/a"}}, "Destination": {"Service": "admin"}}]
        },
        "service-intentions/admin": {"Sources": [{"Name": "web", "Action": "allow"}]},
        "service-intentions/api": intentions,
    }
    assert await faults({"jobs": {"api": None, "admin": {}}, "entries": entries}) == found


@pytest.mark.parametrize(("accepted", "cause"), [("True", "intention-denies"), ("False", "api-route-not-bound")])
async def test_a_route_that_consul_refused_makes_no_call(accepted, cause):
    entries = {
        "api-gateway/door": {"Listeners": [{"Name": "open", "Port": 8443, "Protocol": "http"}]},
        "http-route/orders": {
            "Parents": [{"Kind": "api-gateway", "Name": "door"}],
            "Rules": [{"Services": [{"Name": "api"}]}],
            "Status": {"Conditions": [{"Type": "Accepted", "Status": accepted}]},
        },
    }
    given = {"catalog": {"door": {"Kind": "api-gateway", "Port": 8443}}, "entries": entries}
    assert await faults(given) == {(cause, "door")}


async def test_a_crash_is_counted_where_consul_cannot_be_read():
    crashed = {"State": "dead", "Failed": True, "Events": [{"Type": "Terminated", "DisplayMessage": "Exit Code: 1"}]}
    given = {
        "jobs": {"api": {"group": {"consul.namespace": "shop"}}},
        "allocations": {"api": {"ClientStatus": "failed", "TaskStates": {"app": crashed}}},
    }
    async with bot_on(given) as bot:
        (fault,) = (await bot.check("api")).faults
    assert (fault.cause, fault.status) == ("app-task-down", "confirmed")
    assert "<" not in fault.summary, "a value is missing"
