"""Nothing that release 0.1.0 (cdafd00) offered may go. Anything may be added.

The files in `listing/` were written by running `interface.py` and `facts.py` on that release. They are never written
again: when a test here fails, put back what went.
"""

import json
from pathlib import Path

import pytest

from tests.released import interface
from tests.released.facts import fact_graph, lost_facts
from tests.released.running import STORED, meshbot

LISTING = Path(__file__).with_name("listing")


def lost(name, today):
    released = set((LISTING / f"{name}.txt").read_text(encoding="utf-8").splitlines())
    assert released
    return sorted(released.difference(today))


@pytest.mark.parametrize("name", ["commands", "python_names", "settings", "playbook_keys", "ids"])
def test_no_name_has_gone(name):
    assert lost(name, getattr(interface, name)()) == []


def test_no_exit_code_or_json_key_has_gone(tmp_path):
    assert lost("exit_codes_and_json", interface.exit_codes_and_json(tmp_path)) == []


async def test_no_route_metric_or_slack_id_has_gone(tmp_path):
    assert lost("serve", await interface.serve(tmp_path)) == []


def test_no_fact_has_gone_or_changed_its_type():
    assert list(lost_facts(json.loads((LISTING / "facts.json").read_text()), fact_graph())) == []


@pytest.mark.parametrize(
    ("variable", "below"),
    [("MESHBOT_DB", ""), ("XDG_STATE_HOME", "meshbot/history.db"), ("HOME", ".local/state/meshbot/history.db")],
)
def test_the_history_is_looked_for_where_it_was(variable, below, tmp_path):
    environ = {"MESHBOT_DB": None, "XDG_STATE_HOME": None, variable: str(tmp_path / "place")}
    assert str(tmp_path / "place" / below) in meshbot("history", env=environ).stdout


def test_job_variables_and_no_color_are_still_read():
    job = STORED / "shop.nomad.hcl"
    coloured = meshbot("lint", job, color=True, env={"NO_COLOR": None})
    plain = meshbot("lint", job, color=True, env={"NO_COLOR": "1", "NOMAD_VAR_mode": "bridge"})
    assert [(each.exit_code, "\x1b[" in each.stdout) for each in (coloured, plain)] == [(1, True), (0, False)]
