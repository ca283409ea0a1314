"""Which allocations and jobs still count. The replies are written, in the shape of Nomad's."""

from datetime import UTC, datetime

import pytest

from meshbot.facts.mesh import Mesh
from meshbot.facts.nomad.cluster import MAX_UNPLACED_JOBS
from meshbot.report.model import Status
from meshbot.sources.kinds import nomad
from meshbot.sources.resources import Reading
from tests.support.meshes import bot_on, verdicts


def allocation(name, status, version=1, node="a", **more):
    own = {"ClientStatus": status, "DesiredStatus": "run", "JobVersion": version, "NodeID": node}
    return {"ID": name, "TaskGroup": "api", **own, **more}


def counted(allocations, *, count=1, **job):
    mesh = Mesh("test", datetime.now(UTC))
    job = {"ID": "api", "TaskGroups": [{"Name": "api", "Count": count}], **job}
    mesh.store.readings[nomad.JOB("default", "api")] = Reading(job)
    mesh.store.readings[nomad.JOB_ALLOCATIONS("default", "api")] = Reading(allocations)
    return [each.id for each in mesh.nomad.job("default", "api").groups.first.allocations]


DEAD = allocation("dead", "failed")


@pytest.mark.parametrize(
    ("others", "job", "counts"),
    [
        pytest.param([allocation("sibling", "running")], {"count": 2}, True, id="a sibling lives"),
        pytest.param([allocation("old", "running", version=0)], {}, True, id="a canary died beside the old version"),
        pytest.param([allocation("sibling", "running")], {}, False, id="scaled down since"),
        pytest.param([allocation("new", "running", version=2)], {}, False, id="a later version runs"),
        pytest.param([], {"count": 0}, False, id="count 0"),
        pytest.param([], {"Stop": True}, False, id="stopped"),
        pytest.param([], {"Type": "batch"}, False, id="batch"),
        pytest.param([allocation("other", "running", node="b")], {"Type": "system"}, True, id="system, other node"),
        pytest.param([allocation("again", "running")], {"Type": "system"}, False, id="system, same node"),
    ],
)
def test_a_failed_allocation_counts_only_while_it_is_missed(others, job, counts):
    assert ("dead" in counted([DEAD, *others], **job)) is counts


def test_one_that_was_rescheduled_gives_way_to_its_replacement():
    assert counted([DEAD | {"NextAllocation": "next"}, allocation("next", "failed")]) == ["next"]


FAILED = {"ClientStatus": "failed", "TaskStates": {"app": {"State": "dead", "Failed": True}}}
CALLS_CART = {"connect.sidecar_service.proxy.upstreams[cart].local_bind_port": 9001}


async def scanned(given):
    async with bot_on(given) as bot:
        return await bot.scan()


def faults_in(report):
    return {(finding.cause, finding.target) for finding in report.faults}


@pytest.mark.parametrize(
    ("job", "more", "is_fault"),
    [
        pytest.param({}, {}, True, id="still wanted"),
        pytest.param({"raw": {"Stop": True}}, {}, False, id="stopped"),
        pytest.param({"raw": {"Stop": True, "Type": "batch"}}, {}, False, id="a stopped batch job"),
        pytest.param({"group": {"count": 0}}, {}, False, id="scaled to zero"),
        pytest.param({}, {"nomad /v1/job/shop": {"status": 404}}, False, id="purged"),
        pytest.param({}, {"nomad /v1/job/shop": {"status": 500}}, True, id="its job cannot be read"),
    ],
)
async def test_a_failed_allocation_is_judged_only_while_its_job_wants_it(job, more, is_fault):
    shop = {"placed": False, "service": CALLS_CART, **job}
    report = await scanned({"jobs": {"shop": shop}, "extra_allocations": {"shop": [FAILED]}, "replies": more})
    assert ("shop" in {target for _, target in faults_in(report)}) is is_fault


@pytest.mark.parametrize("history", [[], [{"ClientStatus": "complete", "DesiredStatus": "stop"}], [FAILED]])
async def test_jobs_that_are_scaled_to_zero_cost_no_verdict(history):
    names = [f"parked-{number}" for number in range(MAX_UNPLACED_JOBS + 1)]
    jobs = {name: {"group": {"count": 0}} for name in names}
    report = await scanned({"jobs": jobs, "extra_allocations": dict.fromkeys(names, history)})
    others = {key: status for key, status in verdicts(report).items() if key[0] != "group-scaled-to-zero"}
    assert others == verdicts(await scanned({}))
    assert set(verdicts(report, "group-scaled-to-zero").values()) <= {Status.RULED_OUT}


async def test_too_many_jobs_that_do_wait_leave_a_gap():
    report = await scanned({"jobs": {f"new-{number}": {"placed": False} for number in range(MAX_UNPLACED_JOBS + 1)}})
    assert Status.UNCHECKED in verdicts(report, "job-not-placed").values()


def pending(event, **more):
    return {"State": "pending", "Events": [{"Type": event, **more}]}


LACKS_A_KEY = {"DisplayMessage": "Missing: kv.block(shop/url)", "Time": "nanos:now-90"}


def running_for(seconds):
    return {"Events": [{"Type": "Started", "Time": f"nanos:now-{seconds}"}]}


@pytest.mark.parametrize(
    ("age", "app", "starting"),
    [
        pytest.param(55, pending("Driver"), True, id="its image is downloading"),
        pytest.param(500, pending("Driver"), True, id="for a long time"),
        pytest.param(100, pending("Received"), True, id="it waits for a prestart task"),
        pytest.param(100, running_for(5), True, id="it has just started"),
        pytest.param(100, running_for(45), False, id="it has had time to listen"),
        pytest.param(100, pending("Template", **LACKS_A_KEY), False, id="a template lacks a value"),
        pytest.param(500, pending("Received"), False, id="nothing has happened for minutes"),
        pytest.param(5000, pending("Driver"), False, id="the download is stuck"),
    ],
)
async def test_an_allocation_is_starting_until_its_app_has_had_time(age, app, starting):
    states = {"app": app, "connect-proxy-api": running_for(age - 5)}
    refused = {"Status": "critical", "Output": "connection refused"}
    given = {
        "jobs": {"api": {"extra_tasks": {"cleanup": {"Lifecycle": {"Hook": "poststop"}}}}},
        "allocations": {"api": {"CreateTime": f"nanos:now-{age}", "TaskStates": states}},
        "checks": {"api": {"alive": refused, "Connect Sidecar Aliasing": refused}},
    }
    verdict = verdicts(await scanned(given), "upstream-all-unhealthy")["api"]
    assert verdict is (Status.UNCHECKED if starting else Status.CONFIRMED)
