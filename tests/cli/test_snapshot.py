import json
import subprocess
import sys
from pathlib import Path

import pytest

from meshbot.simulator.answers import SimulatedReply
from tests.support.fakemesh import REFUSED, WRONG_PORT

RELEASED = Path(__file__).with_name("snapshots")
INTERRUPTED_WRITE = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(
    lambda event, args: event == "os.rename" and ".meshbot-" in str(args[0]) and signal.raise_signal(signal.SIGINT)
)
runpy.run_module("meshbot", run_name="__main__")
"""


def statuses(report):
    return {(each["cause"], each["target"]): each["status"] for each in report["findings"]}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mesh.json"


@pytest.mark.parametrize(
    "command", [["why", REFUSED], ["why", REFUSED, "--service", "edge"], ["check", "web"], ["scan"]]
)
@pytest.mark.slow
def test_replay_gives_the_verdicts_of_the_live_run(meshbot, mesh, file, command):
    mesh.become(WRONG_PORT)
    live = meshbot(*command, "--json")
    assert "Recorded 5 services" in meshbot("snapshot", file).output
    mesh.requests.clear()
    replayed = meshbot(*command, "--json", "--snapshot", file)
    # A healthy app's log is left out of a snapshot on purpose.
    unkept = [each for each in replayed.report["findings"] if "does not hold /v1/client/fs/logs" in str(each["reason"])]
    assert statuses(replayed.report) == statuses(live.report) | statuses({"findings": unkept})
    assert len(replayed.faults) == len(live.faults)
    assert replayed.faults[0]["evidence"] == live.faults[0]["evidence"]
    assert (replayed.exit_code, replayed.report["mode"], mesh.requests) == (live.exit_code, "snapshot", [])


def test_what_it_lacks_is_unchecked(meshbot, mesh, file):
    mesh.become(WRONG_PORT)
    mesh.intercept = lambda request: (
        SimulatedReply(403, b"denied") if request.path.startswith("/v1/allocation/") else None
    )
    assert "Could not read Nomad" in meshbot("snapshot", file).output
    failed = meshbot("check", "web", "--json", "--snapshot", file)
    assert statuses(failed.report)["sidecar-wrong-local-port", "web"] == "unchecked"
    assert failed.exit_code == 3

    content = json.loads(file.read_text())
    content["resources"] = [row for row in content["resources"] if row["kind"] != "nomad.allocation"]
    file.write_text(json.dumps(content))
    assert "the snapshot does not hold /v1/allocation/" in meshbot("check", "web", "--snapshot", file).words


def test_it_holds_no_environment_value_or_template(meshbot, mesh, file):
    task = {"env.GREETING": "plain-value", "env.ENVOY_UID": "1234", "config.args": ["plain-argument"]}
    mesh.become({"jobs": {"web": {"task": task}}})
    mesh.mesh.jobs["default", "web"]["TaskGroups"][0]["Tasks"][0]["Templates"] = [{"EmbeddedTmpl": "plain-template"}]
    meshbot("snapshot", file)
    assert "plain-" not in file.read_text()
    assert '"ENVOY_UID":"1234"' in file.read_text()
    assert file.stat().st_mode & 0o077 == 0


def test_a_failed_recording_leaves_the_old_file(meshbot, file):
    file.write_text("old")
    result = meshbot("snapshot", file)
    assert result.exit_code == 2
    assert "Nothing was recorded" in result.stderr
    assert [(path.name, path.read_text()) for path in file.parent.iterdir()] == [("mesh.json", "old")]


@pytest.mark.slow
def test_ctrl_c_in_mid_write_leaves_only_the_old_file(mesh, file):
    file.write_text("old")
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_WRITE, "snapshot", file], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
    assert [(path.name, path.read_text()) for path in file.parent.iterdir()] == [("mesh.json", "old")]


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda text: text[: len(text) // 2], "is not a whole snapshot"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "upgrade meshbot"),
        (lambda text: "[]", "is not a snapshot"),
        (lambda text: text.replace('"identity"', '"x"'), "damaged"),
    ],
)
@pytest.mark.slow
def test_a_bad_file_gets_a_clear_message(meshbot, mesh, file, damage, says):
    meshbot("snapshot", file)
    file.write_text(damage(file.read_text()))
    result = meshbot("scan", "--snapshot", file)
    assert result.exit_code == 2
    assert says in result.stderr


def test_a_snapshot_of_format_1_still_opens(meshbot):
    """The file is a recording of the written example mesh. It must never be recorded again."""
    (fault,) = meshbot("why", REFUSED, "--json", "--snapshot", RELEASED / "format-1.json").faults
    assert (fault["cause"], fault["target"], fault["status"]) == ("sidecar-wrong-local-port", "web", "confirmed")


def test_markdown_has_the_versions_and_what_was_ruled_out(meshbot, mesh):
    mesh.become(WRONG_PORT)
    text = meshbot("why", REFUSED, "--markdown").output
    assert text.startswith("# ✗ web is failing: its sidecar dials")
    for part in (
        "```mermaid",
        "## ✗ Confirmed fault",
        "## ✓ Ruled out",
        "Nomad 1.11.3, Consul 1.21.2",
        "```\nconnect {",
    ):
        assert part in text
