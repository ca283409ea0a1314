"""How a playbook or an agent happens to put something decides nothing."""

from dataclasses import replace

import pytest

from meshbot import Meshbot, MeshbotError, Question, load_settings
from meshbot.playbooks.cause import Cause
from meshbot.report.model import Status
from tests.support.meshes import bot_on, only, verdicts

BATCH = {"report": {"service": {}, "raw": {"Type": "batch"}, "group": {"service[report]": None, "count": 7}}}


def cause(**keys):
    return Cause.model_validate({"id": "own", "schema": 1, "title": "Own", "finding": "Found.", **keys})


async def large_scan(own):
    async with bot_on({}, playbooks=only(own)) as bot:
        bot.settings = replace(bot.settings, config=bot.settings.config.model_copy(update={"screen_above": 0}))
        return await bot.scan()


@pytest.mark.parametrize(
    "keys",
    [
        {"applies_when": "instance.envoy is present"},
        {"let": {"proxy": "instance.envoy"}, "applies_when": "proxy is present"},
        {"let": {"one": "instance", "proxy": "one['envoy']", "up": "proxy is present"}, "applies_when": "up"},
        {"confirmed_when": "instance.envoy.starting"},
        {"confirmed_when": "instance.envoy.starting", "likely_when": "instance.placed"},
        {"confirmed_when": "service.instances | selectattr('envoy.starting') | any"},
    ],
)
async def test_a_screen_rules_nothing_out_for_a_proxy_that_was_not_read(keys):
    own = cause(**{"for_each": "instance", "screen": "listed.failing", "confirmed_when": "true", **keys})
    assert (await large_scan(own)).findings == ()


@pytest.mark.parametrize("condition", ["mesh.envoy.is_open", "instance.name == 'instance.envoy'"])
async def test_a_screen_rules_out_what_only_mentions_envoy(condition):
    own = cause(for_each="instance", screen="listed.failing", applies_when=condition, confirmed_when="true")
    assert [(each.status, each.count) for each in (await large_scan(own)).findings] == [(Status.RULED_OUT, 5)]


async def test_a_finding_says_by_a_code_why_it_is_unchecked():
    async with bot_on({}) as bot:
        offline = await bot.why(Question("no healthy upstream", offline=True))
    async with bot_on({}, playbooks=only(cause(for_each="cluster", confirmed_when="1 // 0 == 1"))) as bot:
        broken = await bot.scan()
    assert {each["reason_code"] for each in offline.as_json()["findings"]} == {"offline"}
    assert [each.reason_code for each in broken.findings] == ["broken_playbook"]


async def test_a_snapshot_keeps_what_an_agent_s_refusal_meant(tmp_path):
    refusal = {"status": 500, "body": "Connect must be enabled in order to use this endpoint"}
    async with bot_on({"replies": {"consul /v1/connect/ca/roots": refusal}}) as bot:
        await bot.snapshot(tmp_path / "mesh.json")
    async with Meshbot(load_settings({}), snapshot=tmp_path / "mesh.json") as bot:
        assert verdicts(await bot.scan(), "connect-not-enabled") == {"default": Status.CONFIRMED}


async def test_a_cause_for_each_group_reaches_one_with_no_service():
    own = cause(for_each="group", explains=["no-healthy-upstream"], confirmed_when="group.count > 5")
    async with bot_on({"jobs": BATCH}, playbooks=only(own)) as bot:
        reports = [
            await bot.scan(),
            *[await bot.why(Question("no healthy upstream", job=job)) for job in (None, "report")],
        ]
        with pytest.raises(MeshbotError, match='Did you mean "report"'):
            await bot.why(Question("no healthy upstream", job="repot"))
    assert [[fault.target for fault in report.faults] for report in reports] == [["report"]] * 3
    assert verdicts(reports[0], "own")["api"] is Status.RULED_OUT
    assert (await large_scan(own)).faults == ()


async def test_a_cause_for_each_group_leaves_requests_for_the_others():
    own = cause(for_each="group", screen="true", explains=["no-healthy-upstream"], confirmed_when="group.count > 5")
    seen = []
    given = {"jobs": {f"job-{number}": {} for number in range(60)} | BATCH}
    async with bot_on(given, playbooks=only(own), seen=seen) as bot:
        report = await bot.why(Question("no healthy upstream"))
    assert [fault.target for fault in report.faults] == ["report"]
    assert len([request for request in seen if request.startswith("nomad /v1/job/")]) == 40
