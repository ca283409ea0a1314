"""The Slack bot, through the Slack stand-in, on the real mesh."""

import asyncio

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness.scenario import expect, host_port
from tests.slack.people import Person
from tests.slack.running import serve
from tests.support.slack_standin import StandIn


async def test_mesh_why_finds_the_wrong_port_and_run_again_sees_it_fixed(lab, scenario, tmp_path):
    flask, gateway_name = scenario.name("flask"), scenario.name("ingress")
    scenario.speaks_http(flask)
    scenario.intention(gateway_name, flask)
    gateway, alloc = scenario.deploy(jobs.ingress(gateway_name, [flask]), jobs.app(flask, local_service_port=None))
    error = expect(lambda: scenario.via_ingress(gateway, flask), 503, "remote connection failure").body

    def heal():
        finding = reports.fault(lab.why(error, "--service", flask), "sidecar-wrong-local-port", flask)
        (fixed,) = actions.apply(scenario, finding["actions"])
        scenario.settled(fixed)
        expect(lambda: scenario.via_ingress(gateway, flask), 200, flask)

    async with StandIn() as slack:
        ours = {"MESHBOT_DB": str(tmp_path / "history.db"), "MESHBOT_LISTEN": "127.0.0.1:0"}
        async with serve({**lab.env(), **slack.environ(), **ours}, tmp_path / "log") as bot:
            ana = Person(slack)
            reply = await ana.ask(f"why {error}")
            # Other scenarios may have the same fault in the lab just now.
            if flask in reply.buttons:
                await ana.press(reply, flask)
                await bot.idle()
            elif flask not in reply.body["text"]:
                reply = await ana.ask(f"why service:{flask} {error}")
            assert str(host_port(alloc, "http")) in reply.text
            assert "local_service_port = 5000" in reply.text

            await asyncio.to_thread(heal)

            await ana.press(reply, "Run again")
            await bot.idle()
            assert f"The fault is gone · {flask}" in reply.text
    assert slack.violations == []
