import asyncio

from meshbot import Question
from meshbot.report.layout import lay_out
from meshbot.report.model import Status
from meshbot.report.text import as_text
from tests.support.fakemesh import NO_LOCAL_PORT, REFUSED
from tests.support.meshes import bot_on, large_mesh

FAILURE = "upstream connect error or disconnect/reset before headers. reset reason: remote connection failure"


def changed(seconds_ago):
    return {**NO_LOCAL_PORT, "raw": {"Version": 3, "SubmitTime": f"nanos:now-{seconds_ago}"}}


async def test_a_large_mesh_is_screened_from_listings():
    seen = []
    async with bot_on(large_mesh(200, nodes=12, faulty="svc-0077"), seen=seen) as bot:
        report = await bot.why(Question(FAILURE))
    assert [(fault.target, fault.count) for fault in report.faults] == [("svc-0077", 3)]
    assert (report.coverage.searched, report.coverage.total) == (200, 200)
    assert len(seen) < 70
    assert len(report.findings) < 100


async def test_a_named_service_needs_no_mesh_wide_listing():
    seen = []
    async with bot_on(large_mesh(200, nodes=12, faulty="svc-0077"), seen=seen) as bot:
        report = await bot.why(Question(REFUSED, service="svc-0077"))
    assert report.faults
    assert [request for request in seen if "/v1/allocations" in request or request.endswith("/state/any")] == []


async def test_questions_that_arrive_together_share_their_requests():
    alone, together = [], []
    given = large_mesh(60, nodes=6, faulty="svc-0007")
    async with bot_on(given, seen=alone) as bot:
        await bot.why(Question(FAILURE))
    async with bot_on(given, seen=together) as bot:
        reports = await asyncio.gather(*(bot.why(Question(FAILURE)) for _ in range(10)))
        assert sorted(together) == sorted(alone)
        await bot.why(Question(FAILURE))
    assert len(together) == 2 * len(alone), "a later question reads the cluster anew"
    assert {fault.target for report in reports for fault in report.faults} == {"svc-0007"}


async def test_a_search_that_was_cut_short_says_so():
    given = {"jobs": {f"bad-{number}": NO_LOCAL_PORT for number in range(60)}}
    async with bot_on(given) as bot:
        report = await bot.why(Question(REFUSED))
    assert report.coverage.searched < report.coverage.total == 65
    assert any("cut short" in note for note in report.notes)
    assert len(as_text(lay_out(report)).splitlines()) < 60


async def test_forty_instances_with_one_fault_are_one_finding():
    async with bot_on({"jobs": {"api": {**NO_LOCAL_PORT, "group": {"count": 40}}}}) as bot:
        report = await bot.why(Question(REFUSED))
    assert [(fault.target, fault.status, fault.count) for fault in report.faults] == [("api", Status.CONFIRMED, 40)]


async def test_candidates_rank_by_inbound_routes_then_recency():
    given = {"jobs": {"aged": changed(50_000), "recent": changed(400), "web": changed(80_000)}}
    versions = [{"Version": 3, "Stable": True}, {"Version": 2, "Stable": True}]
    given["replies"] = {f"nomad /v1/job/{name}/versions": {"Versions": versions} for name in ("aged", "recent")}
    async with bot_on(given) as bot:
        report = await bot.why(Question(REFUSED))
    assert [fault.target for fault in report.faults] == ["web", "recent", "aged"]
    recent, aged = report.faults[1:]
    assert recent.change == "Version 3 was submitted 6 minutes ago. Version 2 was stable."
    assert recent.steps[-1].code == "nomad job revert -namespace default recent 2"
    assert recent.steps[-1].action is None
    assert "revert" not in str(aged.steps)
