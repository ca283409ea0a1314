import pytest

from tests.slack.mesh import FIX, PROTOCOL, REFUSED, SECRET
from tests.slack.people import CHANNEL, TRIAGE, Person
from tests.support.clock import eventually
from tests.support.slack_standin import BOT_ID, BOT_USER


@pytest.mark.parametrize("order", [("message", "app_mention"), ("app_mention", "message"), ("app_mention",)])
async def test_a_mention_gets_one_answer_in_its_thread(bot, slack, ana, order):
    message = await ana.mention(REFUSED, TRIAGE, order=order)
    await ana.send(message, retry=1)
    await bot.idle()
    (reply,) = slack.posted
    assert (reply.thread_ts, reply.only_for) == (message["ts"], None)
    assert FIX in reply.text


async def test_a_retry_after_a_restart_is_not_answered_again_and_buttons_still_work(start, slack, ana):
    first = await start(http=True)
    message = await ana.mention(REFUSED)
    await first.stop()
    second = await start(http=True)
    await ana.send(message, retry=2)
    await ana.press(slack.posted[0], "Not it")
    await second.idle()
    (reply,) = slack.posted
    assert 'Marked "not it"' in reply.text


async def test_a_dm_and_commands_by_mention(bot, slack, ana):
    for text, expected in ((REFUSED, FIX), ("help", "/mesh scan")):
        await ana.say(text, "DUANA")
        await bot.idle()
        assert expected in slack.posted[-1].text
    for text, expected in (("check flask", FIX), ("", "/mesh scan"), ("check flsk", "flask")):
        await ana.mention(text)
        await bot.idle()
        assert expected in slack.posted[-1].text
    assert len(slack.posted) == 5


async def test_the_shortcut_is_private_warns_the_author_and_shares_into_the_thread(bot, slack, ana):
    message = Person(slack, "UBOB").write(f"{REFUSED} X-Consul-Token: {SECRET}", CHANNEL)
    await ana.shortcut(message)
    await bot.idle()
    warning, reply = slack.posted
    assert (warning.channel, "rotate" in warning.text) == ("DUBOB", True)
    assert (reply.only_for, FIX in reply.text) == (ana.user, True)
    await ana.press(reply, "Share in channel")
    await bot.idle()
    assert (slack.posted[-1].thread_ts, slack.posted[-1].only_for) == (message["ts"], None)


@pytest.mark.parametrize("words", ["", "any idea what this is?", "why?", "thoughts?"])
async def test_a_mention_with_no_error_reads_the_threads(bot, slack, ana, stored, words):
    root = ana.write("deploying now", CHANNEL)["ts"]
    ana.write("log attached", CHANNEL, root, files=[ana.snippet(REFUSED)])
    ana.write("lunch anyone", CHANNEL, root)
    await ana.mention(words, thread=root)
    await bot.idle()
    (reply,) = slack.posted
    assert (reply.thread_ts, FIX in reply.text) == (root, True)
    assert "lunch" not in stored()


async def test_chatter_is_neither_answered_nor_stored(bot, slack, ana, stored):
    await ana.say("is the upstream team coming to lunch? password=hunter2hunter2")
    await ana.say("notes from lunch", files=[ana.snippet("lunch was good")], subtype="file_share")
    await ana.say(REFUSED, CHANNEL)
    await ana.say(REFUSED, subtype="channel_topic")
    await ana.say(REFUSED, user=BOT_USER, bot_id=BOT_ID)
    await ana.alert(REFUSED, "[RESOLVED] MeshErrors")
    await ana.send({"type": "reaction_added", "user": ana.user})
    await bot.idle()
    assert slack.posted == []
    assert "lunch" not in stored()


def section(text):
    return [{"type": "section", "text": {"type": "mrkdwn", "text": text}}]


WAYS_IN = {
    "text": lambda ana: ana.say(f"seeing this:\n```{REFUSED}```"),
    "attachment": lambda ana: ana.alert(REFUSED),
    "field": lambda ana: ana.alert("", fields=[{"title": "error", "value": REFUSED}]),
    "fallback": lambda ana: ana.alert("", fallback=REFUSED),
    "nested blocks": lambda ana: ana.alert("", blocks=section(REFUSED)),
    "blocks": lambda ana: ana.say("Alert", bot_id="BPAGER", blocks=section(REFUSED)),
    "snippet": lambda ana: ana.say("", subtype="file_share", files=[ana.snippet(REFUSED.encode("utf-16"))]),
    "stub": lambda ana: ana.say("", files=[{"id": ana.snippet(REFUSED)["id"], "file_access": "check_file_info"}]),
}


@pytest.mark.parametrize("way", WAYS_IN)
async def test_triage_finds_the_error_wherever_it_is(bot, slack, ana, way):
    message = await WAYS_IN[way](ana)
    await bot.idle()
    (reply,) = slack.posted
    assert (reply.thread_ts, FIX in reply.text) == (message["ts"], True)


async def test_a_snippet_that_cannot_be_read_is_explained_only_to_someone_who_asked(bot, slack, ana):
    elsewhere = ana.snippet(REFUSED)
    elsewhere["url_private"] = elsewhere["url_private"].replace("127.0.0.1", "localhost")
    await ana.say("", files=[elsewhere])
    await ana.mention("", files=[elsewhere])
    await bot.idle()
    assert not any(method == "download" for method, _ in slack.calls)
    await ana.mention("", files=[ana.snippet("x" * 2_200_000)])
    await bot.idle()
    slack.scopes.remove("files:read")
    await ana.mention("", files=[ana.snippet(REFUSED)])
    await bot.idle()
    for reply, problem in zip(slack.posted, ["not stored in Slack", "over 2 MB", "files:read"], strict=True):
        assert (reply.only_for, problem in reply.text) == (ana.user, True)


async def test_an_edit_is_answered_once_and_then_updates_that_answer(bot, slack, ana):
    message = await ana.edit(await ana.say("something is off"), REFUSED)
    await bot.idle()
    (reply,) = slack.posted
    assert reply.thread_ts == message["ts"]
    message = await ana.edit(message, attachments=[{"from_url": "https://a.example", "text": "a preview"}])
    await bot.idle()
    assert reply.edits == 0
    await ana.edit(message, PROTOCOL)
    await bot.idle()
    assert (len(slack.posted), reply.edits) == (1, 1)
    assert "protocol" in reply.text


async def test_a_secret_in_triage_is_raised_privately_once(bot, slack, ana):
    message = await ana.say(f"{REFUSED} X-Consul-Token: {SECRET}")
    await ana.edit(message, message["text"] + " again")
    await bot.idle()
    assert [(reply.only_for, "rotate" in reply.text) for reply in slack.posted] == [(ana.user, True), (None, False)]


async def test_a_name_in_the_thread_refines_and_thanks_does_not(bot, slack, mesh, ana, stored):
    mesh.break_port("api", 7000)
    root = (await ana.mention(REFUSED))["ts"]
    await bot.idle()
    for chatter in ("thanks", "ok!", "I will look after lunch"):
        await ana.say(chatter, CHANNEL, root)
    await bot.idle()
    assert len(slack.posted) == 1
    assert "thanks" not in stored()
    await ana.say("`api`", CHANNEL, root)
    await bot.idle()
    refined = slack.posted[1]
    assert (refined.thread_ts, "= 7000" in refined.text, FIX in refined.text) == (root, True, False)
    await ana.mention("flask", thread=root)
    await bot.idle()
    assert (FIX in slack.posted[2].text, "= 7000" in slack.posted[2].text) == (True, False)


async def test_a_word_in_the_thread_is_not_taken_for_a_service_while_the_cluster_is_down(bot, slack, mesh, ana):
    root = (await ana.say(REFUSED))["ts"]
    await bot.idle()
    mesh.fail()
    await ana.say("thanks", thread=root)
    await bot.idle()
    assert len(slack.posted) == 1


async def test_a_later_paste_refines_and_a_copy_only_counts(bot, slack, mesh, ana):
    mesh.break_port("api", 7000)
    root = (await ana.say(REFUSED))["ts"]
    await bot.idle()
    await ana.say(REFUSED, thread=root)
    await eventually(lambda: "Seen 2 times" in slack.posted[0].text)
    await ana.mention("it is in the log of connect-proxy-api", TRIAGE, root)
    await bot.idle()
    _, refined = slack.posted
    assert ("= 7000" in refined.text, FIX in refined.text) == (True, False)


async def test_nothing_in_a_paste_pings(bot, slack, ana):
    pings = "<!channel> <@UBOB> @here"
    await ana.send(ana.write(f"{pings} {REFUSED}"))
    await ana.mention(f'{pings} service "x" has protocol "{pings}"')
    await ana.command(f"why {pings}")
    await ana.command(f"history {pings}")
    await bot.idle()
    assert len(slack.posted) == 4
    assert slack.violations == []


async def test_nothing_in_a_checks_output_pings(bot, slack, mesh, ana):
    check = {"Status": "critical", "Output": "<!channel> <@UBOB> dial tcp 192.0.2.11:21000: connection refused"}
    given = {"jobs": {"api": {"group": {"network.mode": "cni/routed"}}}, "sidecars": {"api": {"Port": 21000}}}
    mesh.fake.become({**given, "checks": {"api": {"Connect Sidecar Listening": check}}})
    await ana.mention("check api")
    await bot.idle()
    assert "!channel>" in slack.posted[0].text
    assert slack.violations == []
