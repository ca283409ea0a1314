"""The `lab` and `scenario` fixtures. Outside tests/lab, import both into the test module."""

import os

import pytest

from tests.lab.harness import install, lifecycle
from tests.lab.harness.lab import Lab
from tests.lab.harness.scenario import Scenario

# Kept on the config: each module that imports a session fixture would get a lab of its own.
_LAB = pytest.StashKey[Lab]()


@pytest.fixture(scope="session")
def lab(pytestconfig):
    if _LAB not in pytestconfig.stash:
        if reason := install.why_unavailable():
            if os.environ.get("CI", "").lower() == "true":
                pytest.fail(f"CI must run the lab, but {reason}", pytrace=False)
            pytest.skip(reason)
        if state_file := os.environ.get("MESHBOT_LAB"):
            pytestconfig.stash[_LAB] = lifecycle.attach(state_file)
        else:
            pytestconfig.stash[_LAB] = own = lifecycle.start()
            pytestconfig.add_cleanup(lambda: lifecycle.stop(own))
    return pytestconfig.stash[_LAB]


@pytest.fixture
def scenario(lab):
    share = Scenario(lab)
    yield share
    share.close()
