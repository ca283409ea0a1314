import pytest

from meshbot.config.settings import load_settings
from meshbot.errors import MeshbotError
from meshbot.slack.server import Server
from tests.slack.mesh import FIX, REFUSED
from tests.slack.people import CHANNEL, TRIAGE, Person


@pytest.fixture
def guest(slack):
    return Person(slack, "UGUEST", "TOTHER")


def everything_sent(slack):
    return str([reply.body for reply in slack.posted]) + str(slack.uploads)


async def test_the_allow_lists(start, slack, mesh, ana):
    bot = await start(users=[ana.user], channels=[CHANNEL, TRIAGE])
    bob = Person(slack, "UBOB")
    assert "slack.users" in (await bob.command("scan"))["text"]
    assert "slack.channels" in (await ana.command("scan", "COTHER"))["text"]
    await bob.say(REFUSED)
    await bob.mention(REFUSED)
    await bob.shortcut(bob.write(REFUSED))
    await bot.idle()
    assert mesh.requests == 0
    await ana.alert(REFUSED)
    await bot.idle()
    await bob.press(slack.posted[-1], "Details")
    await ana.say(REFUSED, "DUANA")
    await bot.idle()
    assert ["slack.users" in reply.text for reply in slack.posted if reply.only_for == bob.user] == [True] * 3
    assert [reply.channel for reply in slack.posted if FIX in reply.text] == [TRIAGE, "DUANA"]


async def test_a_dm_is_no_way_round_the_channel_list(start, ana):
    await start(channels=[TRIAGE])
    assert "slack.channels" in (await ana.command("scan", "DUANA"))["text"]


async def test_a_channel_sees_only_its_clusters(start, ana):
    await start(clusters=["prod", "staging"], channel_clusters={CHANNEL: ["prod"], "*": ["staging"]})
    assert "· prod ·" in (await ana.ask("check flask")).text
    for text in ("check flask cluster:prod", "history cluster:prod"):
        assert "You cannot ask about the cluster" in (await ana.ask(text, "CDEV")).text
    assert "No diagnoses" in (await ana.ask("history", "CDEV")).text
    reply = await ana.ask("check flask", "CDEV")
    assert "· staging ·" in reply.text
    assert "Last seen" not in reply.text


async def test_no_cluster_data_is_posted_in_a_shared_channel(bot, slack, mesh, ana, guest):
    slack.shared |= {TRIAGE, "DUGUEST"}
    await guest.say(REFUSED, "DUGUEST")
    await guest.mention(REFUSED, TRIAGE)
    await ana.mention(REFUSED, TRIAGE)
    alert = await ana.alert(REFUSED)
    await bot.idle()
    assert ["No cluster data" in reply.text for reply in slack.posted] == [True] * 4
    await guest.press(slack.posted[-1], "Details")
    await ana.say("web", thread=alert["ts"])
    for text in ("scan", "check web", "history"):
        await guest.mention(text, TRIAGE)
    await ana.mention("scan", TRIAGE)
    await bot.idle()
    assert mesh.requests == 0
    assert "flask" not in everything_sent(slack)


@pytest.mark.parametrize("kind", ["shared", "hidden"])
async def test_a_private_answer_is_live_but_cannot_be_shared_where_outsiders_may_be(bot, slack, ana, kind):
    getattr(slack, kind).add(CHANNEL)
    reply = await ana.ask(f"why {REFUSED}")
    assert FIX in reply.text
    await ana.press(reply, "Share in channel")
    await bot.idle()
    assert "Not shared" in slack.posted[-1].text
    assert all(each.only_for == ana.user for each in slack.posted)


async def test_in_a_trusted_shared_channel_outsiders_still_get_nothing(start, slack, mesh, ana, guest):
    bot = await start(trusted_shared_channels=[TRIAGE])
    slack.shared.add(TRIAGE)
    root = (await ana.say(REFUSED))["ts"]
    await bot.idle()
    live, before = slack.posted.pop(), mesh.requests
    assert FIX in live.text
    for label in live.buttons:
        await guest.press(live, label)
    await guest.say("web", thread=root)
    await guest.mention("", TRIAGE, root)
    await guest.mention(REFUSED, TRIAGE, team=None)
    await guest.mention(REFUSED, TRIAGE, team="THOME", user_team="EOTHER")
    await bot.idle()
    assert len(slack.posted) == len(live.buttons) + 3
    assert (mesh.requests, live.edits) == (before, 0)
    assert "flask" not in everything_sent(slack)


async def test_a_channel_that_became_shared_gets_no_more_data(bot, slack, ana):
    await ana.mention(REFUSED)
    await bot.idle()
    slack.shared.add(CHANNEL)
    await ana.press(slack.posted[0], "Run again")
    await bot.idle()
    public, private = slack.posted
    assert (public.edits, private.only_for, FIX in private.text) == (0, ana.user, True)


async def test_another_workspace_of_the_organisation_can_be_let_in(start, slack, guest):
    bot = await start(own_teams=[guest.team])
    await guest.mention(REFUSED)
    await bot.idle()
    assert FIX in slack.posted[0].text


async def test_http_mode_refuses_bad_and_stale_signatures(start, slack, ana):
    bot = await start(http=True)
    payload = {"type": "event_callback", "team_id": "THOME", "event": ana.write(REFUSED)}
    assert (await slack.post_signed("events_api", payload, secret="wrong"))[0] == 401
    assert (await slack.post_signed("events_api", payload, age=310))[0] == 401
    assert (await slack.post_signed("events_api", [1], secret="wrong"))[0] == 400
    await bot.idle()
    assert slack.posted == []
    status, text = await slack.post_signed("events_api", {"type": "url_verification", "challenge": "abc"})
    assert (status, "abc" in text) == (200, True)


async def test_socket_mode_takes_nothing_over_http(bot, slack):
    slack.events_url = f"http://{bot.address}/slack/events"
    assert (await slack.post_signed("events_api", {}))[0] == 404


@pytest.mark.parametrize(
    ("config", "problem"),
    [
        ({"channels": ["ops"]}, "not a Slack id"),
        ({"channels": [CHANNEL]}, "MESHBOT_TRIAGE_CHANNELS"),
        ({"channel_clusters": {CHANNEL: ["prd"]}}, 'Did you mean "prod"'),
    ],
)
async def test_a_mistaken_rule_stops_the_start(environ, config, problem):
    with pytest.raises(MeshbotError, match=problem):
        Server(load_settings(environ(**config)))
