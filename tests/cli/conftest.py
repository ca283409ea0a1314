import json

import pytest
from click.testing import CliRunner

from meshbot.cli.main import cli
from tests.support.fakemesh import FakeMesh


@pytest.fixture
def meshbot():
    """Runs the command line. An exception that would reach the user as a traceback fails the test."""

    def run(*arguments, input=None, env=None):
        result = CliRunner().invoke(
            cli, [str(each) for each in arguments], input=input, env=env, catch_exceptions=False
        )
        if "--json" in arguments and result.exit_code != 2:
            result.report = json.loads(result.stdout)
            result.faults = [each for each in result.report["findings"] if each["status"] in ("confirmed", "likely")]
        result.words = " ".join(result.output.split())
        return result

    return run


@pytest.fixture
def mesh(monkeypatch):
    with FakeMesh() as fake:
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake
