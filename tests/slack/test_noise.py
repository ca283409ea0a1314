import asyncio
import uuid

import pytest

from meshbot.slack.handlers import repeats
from tests.slack.mesh import FIX, PROTOCOL, REFUSED
from tests.slack.people import TRIAGE
from tests.support.clock import SkippingClock, eventually

DIAGNOSES = "meshbot_diagnosis_seconds_count"


@pytest.fixture
def clock(monkeypatch):
    skipping = SkippingClock()
    monkeypatch.setattr(repeats, "time", skipping)
    monkeypatch.setattr(repeats, "asyncio", skipping)
    return skipping


def copy(number, about=""):
    when = f"2026-03-01T10:{number // 60:02}:{number % 60:02}Z"
    return f'{when} "{uuid.uuid4()}" 10.0.1.{number}:4{number:04} {about} {REFUSED}'


@pytest.mark.parametrize("about", ["", 'service "flask"'], ids=["no target", "named"])
@pytest.mark.slow
async def test_two_hundred_copies_give_one_reply_and_another_fault_its_own(bot, slack, ana, about):
    texts = [copy(number, about) for number in range(200)]
    texts.insert(100, PROTOCOL)
    messages = await asyncio.gather(*map(ana.alert, texts))
    await bot.idle()
    (other,) = [reply for reply in slack.posted if reply.thread_ts == messages[100]["ts"]]
    (first,) = [reply for reply in slack.posted if reply is not other]
    await eventually(lambda: "Seen 200 times" in first.text)
    assert "Seen" not in other.text
    assert await bot.metric(DIAGNOSES) == 2


async def test_the_same_symptom_on_another_service_is_no_repeat(bot, slack, mesh, ana):
    for name in ("api-1", "api-2"):
        mesh.break_port(name, 7000)
    for about in ("service=api-1", "service=api-2", 'service "api-1"', "connect-proxy-api-2"):
        await ana.alert(f"{about} {REFUSED}")
        await bot.idle()
    assert [reply.body["text"].split()[1] for reply in slack.posted] == ["api-1", "api-2"]


async def test_allocation_ids_are_told_apart_by_their_service(bot, slack, mesh, ana):
    mesh.break_port("api", 7000)
    for name in ("flask", "api", "flask"):
        await ana.alert(f"alloc_id={mesh.allocation_of(name)} {REFUSED}")
        await bot.idle()
    assert [reply.body["text"].split()[1] for reply in slack.posted] == ["flask", "api"]


async def test_an_error_with_no_target_is_rechecked_and_answered_only_on_new_findings(start, slack, mesh, ana, clock):
    bot = await start(recheck_seconds=120)
    await ana.alert(REFUSED)
    await bot.idle()
    clock.skipped += 120
    await ana.alert(REFUSED)
    await bot.idle()
    assert (len(slack.posted), await bot.metric(DIAGNOSES)) == (1, 2)

    mesh.break_port("api", 7000)
    for _ in range(3):
        last = await ana.alert(REFUSED)
    await bot.idle()
    assert (len(slack.posted), await bot.metric(DIAGNOSES)) == (1, 2)
    clock.skipped += 120
    await eventually(lambda: len(slack.posted) == 2)
    assert (slack.posted[1].thread_ts, "api" in slack.posted[1].text) == (last["ts"], True)
    assert await bot.metric(DIAGNOSES) == 3


async def test_a_cluster_that_stops_answering_is_no_new_finding(start, slack, mesh, ana):
    bot = await start(recheck_seconds=0)
    await ana.alert(REFUSED)
    await bot.idle()
    mesh.fail()
    await ana.alert(REFUSED)
    await bot.idle()
    assert (len(slack.posted), await bot.metric(DIAGNOSES)) == (1, 2)


async def test_a_repeat_after_the_window_is_answered(start, slack, ana):
    bot = await start(repeat_window_seconds=0.3)
    for _ in range(2):
        await ana.alert(REFUSED)
        await bot.idle()
        await asyncio.sleep(0.3)
    assert ["Last seen" in reply.text for reply in slack.posted] == [False, True]


async def test_the_count_outlives_a_restart_and_someone_who_asks_gets_a_fresh_answer(start, slack, ana):
    for _ in range(2):
        bot = await start()
        await ana.alert(REFUSED)
        await bot.stop()
    (first,) = slack.posted
    assert "Seen 2 times" in first.text
    bot = await start()
    await ana.mention(REFUSED, TRIAGE)
    await bot.idle()
    assert FIX in slack.posted[1].text
