"""Questions that match no symptom, and `/mesh status`."""

import pytest

from meshbot.slack.intake.grammar import parse_command, parse_message
from meshbot.slack.replies.wording import in_slack_words
from tests.slack.mesh import FIX, PROTOCOL
from tests.slack.people import TRIAGE


async def test_a_question_gets_the_diagnosis_and_keeps_it_when_run_again(bot, slack, ana):
    reply = await ana.ask("why is flask down?")
    assert FIX in reply.text
    assert list(reply.buttons) == ["Details", "Run again", "Share in channel", "This was it", "Not it"]
    await ana.press(reply, "Run again")
    await bot.idle()
    assert "Still there" in reply.text
    assert (FIX in reply.text, "names no service" in reply.text) == (True, False)


async def test_a_question_is_answered_only_when_it_is_put_to_the_bot(bot, slack, ana):
    await ana.say("why is flask down?", TRIAGE)
    await bot.idle()
    assert slack.posted == []
    await ana.mention("why is flask down?")
    await ana.say("flask is down", "DUANA")
    await bot.idle()
    assert [FIX in reply.text for reply in slack.posted] == [True, True]


async def test_a_new_question_in_an_answers_thread_is_not_taken_for_chatter(bot, slack, ana):
    root = (await ana.mention(f"service:api {PROTOCOL}"))["ts"]
    for words in ("any idea?", "why is flask down?"):
        await bot.idle()
        await ana.mention(words, thread=root)
    await bot.idle()
    assert [FIX in reply.text for reply in slack.posted] == [False, False, True]


async def test_status_shows_a_tree_or_a_table_and_is_no_diagnosis(bot, ana):
    assert "└─ ✓ api (1 of 1 healthy)" in (await ana.ask("status web")).text
    table = await ana.ask("status")
    assert "✓ web serving 1 of 1" in " ".join(table.text.split())
    assert list(table.buttons) == ["Details", "Run again", "Share in channel"]
    assert "No diagnoses yet" in (await ana.ask("history")).text


async def test_status_is_not_posted_in_a_shared_channel(bot, slack, mesh, ana):
    slack.shared.add(TRIAGE)
    await ana.mention("status web", TRIAGE)
    await bot.idle()
    (reply,) = slack.posted
    assert "Use /mesh status for a private answer" in reply.text
    assert mesh.requests == 0


async def test_check_takes_a_node_or_a_job(bot, ana):
    assert "node node-1" in (await ana.ask("check node-1")).text
    assert FIX in (await ana.ask("check job:flask")).text


@pytest.mark.parametrize("parse", [parse_command, parse_message])
@pytest.mark.parametrize("text", ["status 503", "Status: failed", "status code 502 from web", "Status = dead"])
def test_an_error_that_starts_with_status_is_no_command(parse, text):
    assert (parse(text).verb, parse(text).text) == ("why", text)


@pytest.mark.parametrize("advice", ["give it with --job-file", "give --envoy-dump, or", "name it with --service"])
def test_advice_names_no_flag(advice):
    assert "--" not in in_slack_words(advice)
