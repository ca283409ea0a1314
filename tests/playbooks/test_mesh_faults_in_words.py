"""The mesh's own faults, asked about in a sentence or an alert. The meshes are simulated."""

import asyncio

import pytest

from meshbot.playbooks.cause import CauseTest
from meshbot.playbooks.library import load_playbooks
from meshbot.report.model import Role
from meshbot.simulator.example_runner import ExampleBot, answering_from, everything_said, mesh_of, run_example

ALERT = "[FIRING:1] HighErrorRate service=edge"
UPSTREAM = "connect.sidecar_service.proxy.upstreams[api]"
TRANSPARENT = {"jobs": {"reports": {"service": {"connect.sidecar_service.proxy.transparent_proxy": {}}}}}
NO_UPSTREAM = {"jobs": {"web": {"service": {UPSTREAM: None}}}}
NO_INTENTION = {"entries": {"service-intentions/api": None}}
READS_ONLY = {
    "entries": {
        "service-intentions/api": {
            "Sources": [{"Name": "web", "Permissions": [{"Action": "allow", "HTTP": {"Methods": ["GET"]}}]}]
        }
    }
}
API_FAILS = {"checks": {"api": {"Connect Sidecar Listening": {"Status": "critical", "Output": "connection refused"}}}}
THROUGH_WEB = {
    "jobs": {"front": {"like": "web", "service": {f"{UPSTREAM}.destination_name": "web"}}},
    "entries": {"service-intentions/web": {"Sources": [{"Name": "*", "Action": "allow"}]}},
}


def faults(text, given):
    example = CauseTest(name=text, expect="nothing", paste=text, given=given)
    mesh = mesh_of(example)
    report = asyncio.run(run_example(ExampleBot(load_playbooks(()), answering_from(mesh), proxies=mesh), example))
    assert report.subjects, "the text names no service"
    return report.faults


@pytest.mark.parametrize(
    ("text", "given", "cause", "status", "says"),
    [
        ("web can't reach api", NO_UPSTREAM, "upstream-not-declared", "confirmed", 'destination_name = "api"'),
        ("web can't reach api", NO_INTENTION, "intention-denies", "confirmed", "the default is deny"),
        (ALERT, NO_INTENTION, "intention-denies", "confirmed", '"web" calls "api"'),
        ("reports can't reach api", TRANSPARENT, "intention-denies", "likely", '"reports" calls "api"'),
        ("web can't reach api", READS_ONLY, "l7-intention-no-match", "likely", "allow GET /*"),
    ],
)
def test_the_fault_is_the_root(text, given, cause, status, says):
    first = faults(text, given)[0]

    assert (first.cause, first.status, first.role, first.towards) == (cause, status, Role.ROOT, ("api",))
    assert says in everything_said(first)


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("front can't reach api", THROUGH_WEB),
        ("why are reports and api down?", TRANSPARENT),
        ("web can't reach db", {"jobs": {"db": {"service": {"connect": None}}}}),
        (ALERT, READS_ONLY),
    ],
)
def test_a_mesh_that_is_as_it_was_meant_has_no_fault(text, given):
    assert [each.cause for each in faults(text, given)] == []


def test_permissions_are_not_suspected_while_the_destination_is_down():
    causes = [each.cause for each in faults("web can't reach api", READS_ONLY | API_FAILS)]

    assert "upstream-all-unhealthy" in causes
    assert "l7-intention-no-match" not in causes


@pytest.mark.parametrize(("fresh", "old"), [("web", "edge"), ("edge", "web")])
def test_of_two_denials_the_fresh_one_comes_first(fresh, old):
    times = {fresh: "time:now-30", old: "0001-01-01T00:00:00Z"}
    rows = [
        {"SourceName": source, "DestinationName": to, "Action": "deny", "UpdatedAt": times[source]}
        for source, to in (("edge", "web"), ("web", "api"))
    ]
    found = faults(ALERT, {"replies": {"consul /v1/connect/intentions": rows}})

    assert [each.target for each in found if each.cause == "intention-denies"] == [fresh, old]
