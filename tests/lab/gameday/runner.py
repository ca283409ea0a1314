"""Plays incidents: stage, ask, judge, heal and restore."""

import contextlib
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import yaml

from tests.lab.gameday import inputs, judging, staging
from tests.lab.gameday.incidents import PARTS, Incident
from tests.lab.gameday.judging import Result
from tests.lab.gameday.shop import Shop
from tests.lab.harness import actions, lifecycle
from tests.lab.harness.configs import NODE_IP
from tests.lab.harness.errors import LabError
from tests.lab.harness.lab import CONFIG, MESHBOT


def play(incidents, folder, *, delay, snapshots, rehearse):
    """Yield each incident's result, and leave its input and its answers in a folder of its name under `folder`."""
    for part in PARTS:
        if chosen := [incident for incident in incidents if incident.settings == part]:
            with _open_shop(part) as shop:
                for incident in chosen:
                    started = time.monotonic()
                    try:
                        result = _play(shop, incident, folder / incident.name, delay, snapshots, rehearse)
                    except Exception as error:  # It fails the day, but the other incidents are still played.
                        result = Result(incident.name, judging.UNSTAGED, repr(error))
                    if incident is not chosen[-1] or rehearse:
                        shop.restore()
                    result.seconds = time.monotonic() - started
                    yield result


@contextlib.contextmanager
def _open_shop(part):
    """On a lab of its own, unless MESHBOT_LAB names one."""
    shared = os.environ.get("MESHBOT_LAB")
    lab = lifecycle.attach(shared) if shared else lifecycle.start(users_settings=part != "quick")
    shop = Shop(lab, part, shared=bool(shared))
    with contextlib.ExitStack() as stack:
        stack.callback(shop.close if shared else lambda: lifecycle.stop(lab))
        stack.callback(lambda: shop.traffic and shop.traffic.stop())
        stack.callback(shop.undo.close)
        shop.open()
        yield shop


def _play(shop, incident, folder, delay, snapshots, rehearse):
    staged = staging.stage(shop, incident)
    time.sleep(delay)
    _confirm_state(shop, incident, staged)
    incident = incident.filled(shop.names | staged.values)
    paste = inputs.take(shop, incident, staged)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "snapshot.json").unlink(missing_ok=True)
    (folder / "input.txt").write_text(paste)
    (folder / "incident.json").write_text(json.dumps(vars(incident), indent=1))
    if rehearse:
        healed, note = _heal(shop, staged, [{"kind": "manual"}]) if incident.root else ("", "")
        return Result(incident.name, "staged", note, healed)

    def meshbot(*arguments):
        return shop.lab.run(MESHBOT, *arguments, env={"MESHBOT_CONFIG": str(config)}, stdin=paste)

    config = _config(shop)
    result, report = _ask(incident, meshbot, folder)
    if snapshots and (done := meshbot("snapshot", folder / "snapshot.json")).returncode:
        result.note += f"; meshbot snapshot exited {done.returncode}: {done.stderr.strip()[-100:]}"
    if incident.root and result.score == judging.RIGHT:
        result.healed, note = _heal(shop, staged, judging.root_of(report)["actions"])
        result.note += note and f"; {note}"
    return result


def _confirm_state(shop, incident, staged):
    """The measure of healing must find fault with a broken mesh, and none with a healthy one."""
    if not incident.root:
        shop.wait_until_well(staged.job)
    elif not staged.further_proof:
        shop.wait(lambda: shop.complaint(staged.job), f"{staged.job} to stay broken")


def _config(shop):
    """The lab's config. Someone who maps Envoy's metrics port also tells meshbot that it may connect there."""
    config = yaml.safe_load(CONFIG.read_text())
    if shop.settings == "users-metrics":
        config["clusters"] = {"default": {"envoy": {"metrics_ranges": [f"{NODE_IP}/32"]}}}
    file = shop.world / "meshbot.yaml"
    file.write_text(yaml.safe_dump(config))
    return file


def _ask(incident, meshbot, folder, prefix=""):
    """Both forms at once, so that they see the same moment."""
    with ThreadPoolExecutor() as together:
        text, data = together.map(lambda flags: meshbot("why", "-", *flags), [(), ("--json",)])
    (folder / f"{prefix}answer.txt").write_text(text.stdout + text.stderr)
    (folder / f"{prefix}answer.json").write_text(data.stdout)
    try:
        report = json.loads(data.stdout)
    except ValueError:
        return Result(incident.name, judging.MISSED, f"meshbot exited {data.returncode}: {data.stderr[-200:]}"), None
    return judging.judge(incident, report, text.stdout), report


def _heal(shop, staged, steps):
    """Take the fix's steps. A manual one is taken only if it comes first, or if the others were not enough."""

    def obstacle():
        try:
            shop.wait_until_well(staged.job)
            if staged.further_proof:
                staged.further_proof()
        except LabError as error:
            return str(error)
        return None

    kinds = [step["kind"] for step in steps]
    if not kinds:
        return judging.NOT_HEALED, "the fix has no actions"
    try:
        if kinds[0] == "manual":
            staged.mend()
        if set(kinds) != {"manual"}:
            actions.apply(shop.scenario, steps)
        if not (left := obstacle()):
            return judging.BY_HAND if kinds[0] == "manual" else judging.BY_ACTIONS, ""
        if kinds[0] != "manual" and "manual" in kinds:
            staged.mend()
            if not (left := obstacle()):
                return judging.BY_HAND, ""
    except (LabError, AssertionError) as error:
        left = str(error)
    return judging.NOT_HEALED, left


def replay(incidents, folder):
    """Ask again from the snapshots that `play` left. It needs no lab, and heals nothing."""
    for name in (incident.name for incident in incidents):
        if (snapshot := folder / name / "snapshot.json").exists():
            yield _replay(snapshot)


def _replay(snapshot):
    def meshbot(*arguments):
        command = [MESHBOT, *arguments, "--snapshot", snapshot]
        env = os.environ | {"MESHBOT_CONFIG": str(CONFIG)}
        paste = snapshot.with_name("input.txt").read_text()
        return subprocess.run(command, input=paste, env=env, capture_output=True, text=True)

    incident = Incident(**json.loads(snapshot.with_name("incident.json").read_text()))
    return _ask(incident, meshbot, snapshot.parent, prefix="replayed-")[0]
