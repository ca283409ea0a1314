"""What changed between a job's versions, and when going back is the cure. The histories are written fixtures."""

import json

import pytest

from meshbot.playbooks.cause import Cause, CauseTest
from meshbot.simulator.description import GivenJob, job_from
from meshbot.sources.kinds.versions import trim_versions
from tests.commands.printed import findings_of

MONTH = 30 * 86_400
OLD = {"task": {"config.image": "payments:2.3", "env.DATABASE_URL": "postgres://db"}}
NEW = {"task": {"config.image": "payments:2.4"}}
CRASHED = {"ClientStatus": "failed", "ModifyTime": "nanos:now-200"}
BESIDE_GOOD = {"extra_allocations": {"api": [{"JobVersion": 6}]}}
RESTARTING = {"app": {"State": "pending", "Restarts": 1, "Events": [{"Type": "Terminated"}]}}
ONE_OF_GOOD_CRASHES = {"extra_allocations": {"api": [{"JobVersion": 6}, {"JobVersion": 6, "TaskStates": RESTARTING}]}}
UNWELL = {"checks": {"api": {"alive": {"Status": "critical", "Output": "HTTP GET http://api/: 503 Output: no db"}}}}
FAILED_REQUEST = '[time:now-5] "GET / HTTP/1.1" 500 - 0 9 3 2 "-" "-" "id" "api" "127.0.0.1:8080"\n'
ERRORS = {"logs": {"api/connect-proxy-api/stdout": FAILED_REQUEST * 3}}


def version(number, edits, *, age=MONTH, count=1, **fields):
    group = {**edits.get("group", {}), "count": count}
    raw = {"Version": number, "Stable": False, "SubmitTime": f"nanos:now-{age}", **fields}
    return {**edits, "group": group, "raw": raw}


async def finding_on(*versions, says="-", **given):
    cause = {"schema": 1, "id": "probe", "title": "Probe", "for_each": "workload", "confirmed_when": "true"}
    cause |= {"finding": says, "fix": [{"revert": "workload"}, {"manual": "Mend it."}]}
    listed = {"Versions": [job_from("api", GivenJob.model_validate(each)) for each in versions]}
    given = {"jobs": {"api": versions[0]}, "replies": {"nomad /v1/job/api/versions": listed}, **given}
    example = CauseTest(name="", expect="confirmed", service="api", given=given)
    (finding,) = await findings_of(Cause.model_validate(cause), example)
    return finding


async def said(fact, *versions, **given):
    return (await finding_on(*versions, says="{{ workload.versions." + fact + " }}", **given)).summary


GOOD = version(6, OLD, Stable=True)
BAD = version(7, NEW, age=370)


async def test_the_change_and_what_else_a_revert_undoes():
    assert await said("change", BAD, GOOD) == (
        "Version 7, 6 minutes ago, removed DATABASE_URL from the task's env and changed the image from payments:2.3 to"
        " payments:2.4. Version 6 was stable."
    )
    assert await said("undone", BAD, GOOD) == "Undoes the rest of version 7: image payments:2.4 → 2.3."


def fresh(number, edits, **fields):
    return version(number, edits, age=300, **fields)


@pytest.mark.parametrize(
    ("versions", "given", "fix", "offer"),
    [
        pytest.param([BAD, GOOD], {}, 6, None, id="never stable"),
        pytest.param([fresh(8, NEW, count=2), BAD, GOOD], {}, 6, None, id="a bad version, then scaled"),
        pytest.param([fresh(7, OLD, count=2), GOOD], {}, None, 6, id="only scaled"),
        pytest.param([fresh(8, OLD), version(7, OLD, Stop=True, Stable=True), GOOD], {}, None, None, id="started"),
        pytest.param([fresh(8, OLD, Stable=True), BAD, GOOD], {}, None, None, id="rolled back"),
        pytest.param([fresh(8, OLD), version(7, NEW, Stable=True), GOOD], {}, None, None, id="reverted by hand"),
        pytest.param([fresh(7, NEW, Stable=True), GOOD], {}, None, 6, id="stable"),
        pytest.param([fresh(7, NEW, Stable=True), GOOD], {"allocations": {"api": CRASHED}}, 6, None, id="crashed"),
        pytest.param([version(7, NEW), GOOD], {"allocations": {"api": CRASHED}}, None, None, id="a month old"),
        pytest.param([fresh(7, {**OLD, "job": {"meta.run": "2"}}), GOOD], {}, None, 6, id="only a label"),
        pytest.param([BAD, version(6, OLD, count=0, Stable=True)], {}, None, 6, id="the earlier one ran nothing"),
        pytest.param(
            [BAD, GOOD],
            {"extra_allocations": {"api": [{**CRASHED, "JobVersion": 6, "DesiredStatus": "stop"}]}},
            None,
            6,
            id="the earlier one was failing too",
        ),
        pytest.param([BAD, GOOD], BESIDE_GOOD, 6, None, id="the earlier one still serves"),
        pytest.param([BAD, GOOD], BESIDE_GOOD | UNWELL, None, 6, id="the earlier one fails its check too"),
        pytest.param([BAD, GOOD], BESIDE_GOOD | ERRORS, None, 6, id="the earlier one fails its requests too"),
        pytest.param([BAD, GOOD], ONE_OF_GOOD_CRASHES, None, 6, id="only the earlier one crashes"),
    ],
)
async def test_a_revert_is_the_fix_only_when_the_version_is_to_blame(versions, given, fix, offer):
    steps = (await finding_on(*versions, **given)).steps
    command = "nomad job revert -namespace default api {}".format
    reverts = [(step.code, step.action) for step in steps if step.code]
    wanted = [(command(fix), {"kind": "command", "command": command(fix)})] if fix else []
    assert reverts == wanted + ([(command(offer), None)] if offer else [])
    assert steps[-1].text.startswith("Or: if the errors began with version") == bool(offer)


def job_with(secret):
    task = {
        "Env": {"DB": secret},
        "Meta": {"a": secret},
        "Config": {"image": f"me:{secret}@registry.example/app:1", "args": [f"-p{secret}", f"--key={secret}", secret]},
        "Templates": [{"DestPath": "local/env", "EmbeddedTmpl": secret}],
        "Artifacts": [{"RelativeDest": "local/", "GetterSource": f"https://example.com/{secret}"}],
    }
    job = job_from("api", GivenJob())
    group = job["TaskGroups"][0]
    group["Tasks"][0] |= task
    check = {"Name": "up", "Path": f"/up?k={secret}", "Header": {"X-Key": [secret]}, "Body": secret, "Args": [secret]}
    group["Services"][0] |= {"Checks": [check], "Tags": [secret], "Meta": {"a": secret}}
    return job


def test_only_the_keys_of_what_may_be_secret_are_held():
    held = trim_versions({"Versions": [job_with("swordfish") | {"Version": 1}, job_with("marlin") | {"Version": 0}]})
    other = trim_versions({"Versions": [job_with("tuna") | {"Version": 1}, job_with("halibut") | {"Version": 0}]})
    assert held == other
    assert "swordfish" not in json.dumps(held)
    names = {change.get("Name") for change in held["Versions"][0]["Changes"]["0"]}
    assert names >= {"DB", "--key", "local/env", "local/", "header", "tags"}
    assert held["Versions"][0]["Services"] == ["api"]


async def test_the_history_tells_a_drain_and_a_scaling_in_their_own_words():
    moved = {"DesiredStatus": "stop", "ClientStatus": "complete", "DesiredTransition": {"Migrate": True}}
    scaled = {"Time": "nanos:now-300", "Count": 2, "PreviousCount": 1, "Message": "for the sale"}
    history = await said(
        "history | join(' ')",
        fresh(7, OLD, count=2),
        GOOD,
        nodes={"node-1": {"LastDrain": {"StartedAt": "time:now-130", "Meta": {"message": "kernel update"}}}},
        extra_allocations={"api": [{**moved, "ModifyTime": "nanos:now-100"}]},
        merge={"nomad /v1/job/api/scale": {"TaskGroups": {"api": {"Events": [scaled]}}}},
    )
    assert history == (
        'A drain of node node-1, 2 minutes ago, took 1 allocation off it ("kernel update").'
        ' It was scaled from 1 to 2, 5 minutes ago ("for the sale").'
    )
