"""Runs meshbot as its users do: the command line, and the Slack bot against the stand-ins."""

import json
import os
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from tests.released import internals

STORED = Path(__file__).with_name("stored")
SNAPSHOT = STORED / "snapshot.json"
TEAM = {"MESHBOT_PLAYBOOKS": str(STORED / "team"), "MESHBOT_CONFIG": str(STORED / "config.yaml")}
TEAM_ERROR = "orders: write refused: api is read-only"
TWO_WRONG_PORTS = {"jobs": {"web": internals.NO_LOCAL_PORT, "api": internals.NO_LOCAL_PORT}}


def stored(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def meshbot(*arguments, **options):
    return CliRunner().invoke(internals.cli, list(map(str, arguments)), catch_exceptions=False, **options)


def report_of(*arguments, **options):
    result = meshbot(*arguments, "--json", **options)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)


@asynccontextmanager
async def slack_bot(database, *, http=False):
    """Gives the bot, and a person in its workspace. In its mesh, `web` and `api` have the wrong port."""
    # Slack's SDK ignores NO_PROXY.
    direct = {name: value for name, value in os.environ.items() if name not in internals.PROXY_VARIABLES}
    with patch.dict(os.environ, direct, clear=True), internals.FakeMesh(TWO_WRONG_PORTS) as mesh:
        async with internals.StandIn() as slack:
            own = {"MESHBOT_DB": str(database), "MESHBOT_LISTEN": "127.0.0.1:0"}
            own["MESHBOT_TRIAGE_CHANNELS"] = internals.TRIAGE
            bot = internals.InProcess(mesh.env | slack.environ(http) | own)
            try:
                yield await bot.start(slack), internals.Person(slack)
            finally:
                await bot.stop()
            assert slack.violations == []
