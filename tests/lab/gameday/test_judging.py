"""The scoring, on written reports."""

import pytest

from tests.lab.gameday import incidents, judging, staging
from tests.lab.gameday.incidents import Incident
from tests.lab.gameday.judging import MISSED, RIGHT, WRONG, Result
from tests.lab.gameday.shop_jobs import DATABASE_PASSWORD

HEALTHY = Incident("healthy", "quick", "", {})
STOPPED = Incident("stopped", "quick", "", {}, {"cause": "job-stopped", "subject": "ledger"}, ["was stopped"])
TWO = Incident("two", "quick", "", {}, STOPPED.root, also=[{"cause": "deploy-paused", "subject": "web"}])
HANGS = Incident("hangs", "quick", "", {}, {"cause": "app-hangs", "subject": "ledger"})
ROOT = {"cause": "job-stopped", "target": "ledger", "status": "confirmed", "role": "root"}
PAUSED = ROOT | {"cause": "deploy-paused", "target": "web", "role": "aside"}


@pytest.mark.parametrize(
    ("incident", "outcome", "findings", "text", "score"),
    [
        (STOPPED, "cause", [ROOT], "ledger was\n    stopped", RIGHT),
        (STOPPED, "cause", [ROOT], "ledger is down", MISSED),
        (STOPPED, "cause", [ROOT], f"was stopped {DATABASE_PASSWORD}", WRONG),
        (STOPPED, "cause", [ROOT | {"target": "payments"}], "was stopped", WRONG),
        (STOPPED, "cause", [PAUSED | {"role": "root"}, ROOT], "was stopped", WRONG),
        (STOPPED, "broken", [ROOT | {"role": "effect"}], "was stopped", MISSED),
        (STOPPED, "could_not_tell", [ROOT | {"status": "unchecked"}], "was stopped", MISSED),
        (STOPPED, "serving", [], "", WRONG),
        (STOPPED, "not_the_mesh", [], "", WRONG),
        (STOPPED, "not_the_mesh", [ROOT], "was stopped", WRONG),
        (HANGS, "not_the_mesh", [ROOT | {"cause": "app-hangs"}], "", RIGHT),
        (HANGS, "not_the_mesh", [], "", WRONG),
        (TWO, "cause", [ROOT, PAUSED], "", RIGHT),
        (TWO, "cause", [ROOT], "", MISSED),
        (HEALTHY, "serving", [PAUSED], "", RIGHT),
        (HEALTHY, "starting", [], "", MISSED),
        (HEALTHY, "broken", [], "", WRONG),
        (HEALTHY, "serving", [ROOT], "", WRONG),
    ],
)
def test_an_answer_is_scored(incident, outcome, findings, text, score):
    assert judging.judge(incident, {"outcome": outcome, "findings": findings}, text).score == score


@pytest.mark.parametrize(
    ("right", "other", "passed"),
    [
        (9, Result("other", MISSED), True),
        (8, Result("other", MISSED), False),
        (40, Result("other", WRONG), False),
        (40, Result("other", judging.UNSTAGED), False),
        (40, Result("other", RIGHT, healed=judging.NOT_HEALED), False),
    ],
)
def test_the_day_passes_only_at_its_target(right, other, passed):
    assert judging.passed([*[Result("one", RIGHT)] * right, other]) is passed


def test_every_incident_is_in_a_part_and_has_its_staging():
    written = incidents.load()
    assert {each.settings for each in written} == set(incidents.PARTS)
    assert [each.name for each in written if not hasattr(staging, each.name.replace("-", "_"))] == []
