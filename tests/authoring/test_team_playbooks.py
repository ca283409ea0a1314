"""A team's own playbooks, through the CLI, against the stand-in for Nomad and Consul on loopback."""

import json
from pathlib import Path

import pytest

from tests.authoring.running import run
from tests.support.fakemesh import REFUSED, WRONG_PORT, FakeMesh

SYMPTOM = """\
schema: 1
title: The ledger refuses writes
explanation: It is sealed.
patterns: ['ledger (?P<ledger>\\S+) is sealed']
"""
CAUSE = """\
schema: 1
title: The ledger is frozen
for_each: cluster
explains: [sealed]
confirmed_when: {condition}
finding: "{{{{ paste.ledger }}}} is frozen."
fix:
  - command: thaw {{{{ paste.ledger }}}}
"""
BY_JOB = "nomad.get('/v1/job/' ~ paste.ledger).Meta.frozen == 'yes'"
FROZEN = {"jobs": {"api": {"raw": {"Meta": {"frozen": "yes"}}}}}


def write_playbooks(condition):
    Path("team").mkdir()
    Path("team/sealed.yaml").write_text(SYMPTOM)
    Path("team/frozen.yaml").write_text(CAUSE.format(condition=condition))


def meshbot(mesh, *arguments, **options):
    return run(*arguments, MESHBOT_PLAYBOOKS="team", **mesh.env, **options)


def finding(mesh, ledger):
    findings = json.loads(meshbot(mesh, "why", "--json", f"ledger {ledger} is sealed").stdout)["findings"]
    [only] = [each for each in findings if each["cause"] == "frozen"]
    return only


@pytest.mark.parametrize(
    ("condition", "fault", "path"),
    [
        (BY_JOB, FROZEN, "nomad /v1/job/api"),
        (
            "consul.get('/v1/health/service/' ~ paste.ledger) | selectattr('Service.Meta.frozen', 'eq', 'yes') | any",
            {"registrations": {"api": {"Meta": {"frozen": "yes"}}}},
            "consul /v1/health/service/api",
        ),
    ],
)
def test_a_check_on_any_get_gives_each_verdict(condition, fault, path):
    write_playbooks(condition)
    with FakeMesh(fault) as mesh:
        confirmed = finding(mesh, "api")
        assert (confirmed["cause"], confirmed["status"]) == ("frozen", "confirmed")
        assert confirmed["actions"] == [{"kind": "command", "command": "thaw api"}]
        mesh.become({})
        assert finding(mesh, "api")["status"] == "ruled_out"
        mesh.become({**fault, "replies": {path: {"status": 403}}})
        assert finding(mesh, "api")["status"] == "unchecked"


def test_a_teams_cause_runs_in_check_and_scan():
    assert run("playbooks", "new", "cause", "draining", MESHBOT_PLAYBOOKS="team").exit_code == 0
    with FakeMesh({"registrations": {"api": {"Tags": ["draining"]}}}) as mesh:
        for command in (["check", "api"], ["scan"]):
            result = meshbot(mesh, *command)
            assert result.exit_code == 1
            assert 'The tag "draining" is on api' in result.output


def test_a_copy_overrides_the_built_in_cause():
    run("playbooks", "new", "sidecar-wrong-local-port", MESHBOT_PLAYBOOKS="team")
    copy = Path("team/causes/sidecar-wrong-local-port.yaml")
    copy.write_text(copy.read_text().replace("\nfix:\n", "\nfix:\n  - manual: Page the platform team.\n"))
    with FakeMesh(WRONG_PORT) as mesh:
        findings = json.loads(meshbot(mesh, "why", "--json", "--service", "web", REFUSED).stdout)["findings"]
    [own] = [each for each in findings if each["cause"] == "sidecar-wrong-local-port" and each["target"] == "web"]
    assert own["fix"][0] == "Page the platform team."


@pytest.mark.parametrize(
    "call",
    [
        "consul.get('/v1/kv/ledger')",
        "consul.get('/v1/agent/connect/ca/leaf/' ~ paste.ledger)",
        "nomad.get('/v1/var/nomad/jobs/api')",
        "consul.get('/v1/' ~ paste.ledger)",
        "consul.get(paste.ledger)",
    ],
)
def test_a_forbidden_path_is_refused_before_anything_is_sent(call):
    write_playbooks(f"{call} is present")
    with FakeMesh() as mesh:
        validated = meshbot(mesh, "playbooks", "validate", "team")
        asked = meshbot(mesh, "why", "ledger /v1/kv/ledger is sealed")
    assert (validated.exit_code, asked.exit_code, mesh.requests) == (1, 2, [])
    assert "team/frozen.yaml:5: " in validated.output


def test_a_forbidden_path_that_appears_at_run_time_is_never_sent():
    write_playbooks("nomad.get('/v1/job/api/' ~ paste.ledger) is present")
    with FakeMesh() as mesh:
        assert finding(mesh, "allocations")["status"] == "confirmed"
        refused = finding(mesh, "submission")
    assert refused["status"] == "unchecked"
    assert "not a request that meshbot may send" in refused["reason"]
    assert not any("submission" in request.path for request in mesh.requests)


@pytest.mark.parametrize(
    "ledger", ["../var/ledger", "..", "books/allocations", "books%2Fallocations", "%2e%2e/var/ledger"]
)
def test_a_pasted_value_cannot_add_to_a_path(ledger):
    write_playbooks(BY_JOB)
    with FakeMesh(FROZEN) as mesh:
        assert finding(mesh, ledger)["status"] == "unchecked"
    assert [request.path for request in mesh.requests if request.path.startswith(("/v1/job/", "/v1/var"))] == []


@pytest.mark.parametrize("ledger", ["api?region=elsewhere", "api#x"])
def test_a_pasted_value_cannot_end_a_path(ledger):
    write_playbooks(BY_JOB)
    with FakeMesh(FROZEN) as mesh:
        assert finding(mesh, ledger)["status"] == "ruled_out"
    assert f"/v1/job/{ledger}" in [request.path for request in mesh.requests]
    assert [request for request in mesh.requests if "region" in request.query] == []


@pytest.mark.parametrize(
    "command",
    [
        ["why", "no healthy upstream"],
        ["why", "--offline", "no healthy upstream"],
        ["check", "api"],
        ["scan", "--json"],
        ["lint", "job.hcl"],
        ["match", "--jsonl"],
        ["snapshot", "mesh.json"],
        ["playbooks", "list"],
        ["playbooks", "show", "no-route"],
    ],
    ids=" ".join,
)
def test_a_broken_playbook_gives_each_command_one_message(command):
    write_playbooks("consul.versoin < '1.14'")
    Path("job.hcl").write_text('job "a" {}\n')
    with FakeMesh() as mesh:
        result = meshbot(mesh, *command, stdin="")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr == 'meshbot: team/frozen.yaml:5: Consul has no "versoin". Did you mean "version"?\n'
