import os
import pty
import subprocess
import sys

import pytest

from meshbot.simulator.answers import SimulatedReply
from tests.support.fakemesh import NO_LOCAL_PORT, WRONG_PORT

both = pytest.mark.parametrize("command", [["check", "web"], ["scan"]], ids=["check", "scan"])


@both
def test_exit_codes(meshbot, mesh, command):
    assert meshbot(*command).exit_code == 0
    mesh.become(WRONG_PORT)
    assert meshbot(*command).exit_code == 1


@both
@pytest.mark.parametrize("source", ["nomad", "consul"])
@pytest.mark.slow
def test_a_source_that_cannot_be_read_is_never_clean(meshbot, mesh, command, source):
    mesh.intercept = lambda request: SimulatedReply(403, b"Permission denied") if request.source == source else None
    result = meshbot(*command, "--json")
    assert result.exit_code == 3
    assert result.report["unread"] == [source]
    assert "no fault found" not in meshbot(*command).output.splitlines()[0].lower()


def test_an_unknown_service_is_bad_input(meshbot, mesh):
    result = meshbot("check", "apii")
    assert result.exit_code == 2
    assert 'Did you mean "api"?' in result.stderr


def test_a_service_that_only_an_entry_or_a_job_names_can_be_checked(meshbot, mesh):
    mesh.become({"entries": {"service-defaults/planned": {"Protocol": "http"}}, "jobs": {"waiting": {"placed": False}}})
    assert meshbot("check", "planned").exit_code != 2
    assert meshbot("check", "waiting").exit_code != 2


def test_check_draws_the_path_and_marks_the_broken_hop(meshbot, mesh):
    assert "gateway edge → ✓ web (1 of 1 healthy) → api" in meshbot("check", "web").output
    mesh.become(WRONG_PORT)
    assert "gateway edge → ✗ web (1 of 1 healthy)\n" in meshbot("check", "web").output
    assert "gateway edge → [✗ sidecar] → app → upstream api" in meshbot("check", "web", "--details").output
    mesh.become({"jobs": {"api": NO_LOCAL_PORT}})
    assert "gateway edge → web → ✗ api" in meshbot("check", "web").output


def test_status_needs_no_fault(meshbot, mesh):
    result = meshbot("status", "web")
    assert result.exit_code == 0
    assert "└─ ✓ web (1 of 1 healthy)" in result.output
    assert "Callers edge Calls api" in result.words
    assert "✓ api serving 1 of 1" in meshbot("status").words
    assert meshbot("status", "web", "--json").report["states"][0]["upstreams"] == ["api"]
    assert meshbot("status", "wbe").exit_code == 2


def test_status_exits_1_when_an_upstream_is_down_and_3_when_nothing_can_be_read(meshbot, mesh):
    mesh.become({"jobs": {"api": {"placed": False}}})
    assert meshbot("status", "web").exit_code == 1
    mesh.intercept = lambda request: SimulatedReply(403, b"Permission denied")
    assert [meshbot("status", *name).exit_code for name in ([], ["web"])] == [3, 3]


def test_scan_says_how_much_it_covered(meshbot, mesh):
    assert "Covered 5 of 5 services." in meshbot("scan").output


@pytest.mark.slow
def test_scan_shows_progress_on_a_terminal_only(meshbot, mesh):
    assert meshbot("scan").stderr == ""
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "meshbot", "scan"],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
    ) as scan:
        os.close(terminal)
        drawn = b""
        try:
            while chunk := os.read(screen, 4096):
                drawn += chunk
        except OSError:  # Linux's way of saying that the other end has closed.
            pass
    os.close(screen)
    assert scan.returncode == 0
    assert b"Scanning" in drawn


@pytest.mark.parametrize(
    ("rule", "suppressed"),
    [
        ("{cause: sidecar-*, reason: known}", True),
        ("{cause: sidecar-wrong-local-port, target: w?b, namespace: default, reason: known}", True),
        ("{cause: sidecar-*, target: api, reason: known}", False),
        ("{cause: sidecar-*, cluster: prod, reason: known}", False),
    ],
)
@pytest.mark.slow
def test_the_config_file_suppresses_and_the_report_counts(meshbot, mesh, tmp_path, rule, suppressed):
    mesh.become(WRONG_PORT)
    (tmp_path / "config.yaml").write_text(f"suppress: [{rule}]")
    env = {"MESHBOT_CONFIG": str(tmp_path / "config.yaml")}
    result = meshbot("scan", "--json", env=env)
    assert result.exit_code == (0 if suppressed else 1)
    assert (
        result.report["suppressed"]
        == [{"cause": "sidecar-wrong-local-port", "target": "web", "reason": "known"}] * suppressed
    )
    assert ("1 finding suppressed" in meshbot("scan", env=env).output) is suppressed


def test_a_suppression_needs_a_reason(meshbot, tmp_path):
    (tmp_path / "config.yaml").write_text("suppress:\n  - cause: sidecar-*\n")
    result = meshbot("scan", env={"MESHBOT_CONFIG": str(tmp_path / "config.yaml")})
    assert result.exit_code == 2
    assert 'config.yaml:2: the key "reason" is missing' in result.stderr


def test_a_job_suppresses_only_its_own_findings(meshbot, mesh):
    meta = {"meta.meshbot_suppress": "node-*: later; sidecar-wrong-*@*: the app binds both ports"}
    mesh.become({"jobs": {"web": {**NO_LOCAL_PORT, "job": meta}, "api": NO_LOCAL_PORT}})
    result = meshbot("scan", "--json")
    assert [fault["target"] for fault in result.faults] == ["api"]
    assert [(each["target"], each["reason"]) for each in result.report["suppressed"]] == [
        ("web", "the app binds both ports")
    ]
