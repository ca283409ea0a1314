"""Applies the `actions` of a report, as an operator would. meshbot itself never does."""

import shlex

from meshbot.jobfiles.edits.job_edits import apply_to_job
from tests.lab.harness import unharmed
from tests.lab.harness.errors import LabError
from tests.lab.harness.waiting import wait_for


def apply(scenario, actions, *, refused_job=None, nomad=None):
    """Apply `actions` in order, and return the jobs that were resubmitted, without waiting for them.

    Each write is also shown to leave the rest of its job or entry as it was.
    `refused_job` is a job that Nomad never stored, and `nomad` the API of an extra agent to submit to.
    """
    lab = scenario.lab
    nomad = nomad or lab.nomad
    actions = [action for action in actions if action["kind"] != "manual"]
    assert actions, "the report has no action that can be applied"
    edited, stored = {}, {}
    for action, following in zip(actions, [*actions[1:], None], strict=True):
        match action["kind"]:
            case "edit_job":
                key = _job_of(action, refused_job)
                if key not in edited:
                    refused = refused_job and key[1] == refused_job["ID"]
                    edited[key] = refused_job if refused else nomad.get(f"/v1/job/{key[1]}", namespace=key[0])
                    stored[key] = None if refused else edited[key]
                edited[key] = apply_to_job(edited[key], action)
                # Consecutive edits are one change: the job may not be valid between them.
                if not following or following["kind"] != "edit_job" or _job_of(following, refused_job) != key:
                    scenario.submit(edited[key], nomad)
                    if stored[key]:
                        edits = [each for each in actions if each["kind"] == "edit_job"]
                        edits = [each for each in edits if _job_of(each, refused_job) == key]
                        unharmed.assert_job(stored[key], nomad.get(f"/v1/job/{key[1]}", namespace=key[0]), edits)
            case "config_entry":
                before = _entry(lab, action["entry"])
                scenario.config_entry(action["entry"])
                unharmed.assert_entry(before, _entry(lab, action["entry"]))
            case "command":
                _run(lab, action["command"])
            case unknown:
                raise LabError(f"Unknown kind of action: {unknown}")
    return list(edited.values())


def undo(scenario, actions):
    """Put back the config entries that `actions` replaced."""
    for action in reversed(actions):
        if action["kind"] == "config_entry":
            if action["previous"]:
                scenario.lab.consul.put("/v1/config", action["previous"])
            else:
                scenario.lab.consul.delete(f"/v1/config/{action['entry']['Kind']}/{action['entry']['Name']}")


def _entry(lab, entry):
    listed = lab.consul.get(f"/v1/config/{entry['Kind']}") or []
    return next((each for each in listed if each["Name"] == entry["Name"]), {})


def _job_of(action, refused_job):
    if refused_job and action.get("job") in (None, refused_job["ID"]):
        return refused_job["Namespace"], refused_job["ID"]
    assert action.get("job"), f"the action names no job: {action}"
    return action.get("namespace") or "default", action["job"]


def _is_deploying(lab, job_id):
    evaluations = lab.nomad.get("/v1/evaluations", namespace="*", job=job_id, status="pending")
    deployments = lab.nomad.get("/v1/deployments", namespace="*")
    return evaluations or any(item["JobID"] == job_id and item["Status"] == "running" for item in deployments)


def _run(lab, command):
    """Only curl gets a shell, for the agent's address and token. Any other command that needs one fails here."""
    words = shlex.split(command)
    if words[0] == "curl" and words[-1].startswith(("$CONSUL_HTTP_ADDR/", "$NOMAD_ADDR/")):
        words = ["sh", "-c", command]
    else:
        assert words[0] in ("consul", "nomad"), f"not a consul or nomad command: {command}"
    if words[:3] == ["nomad", "job", "restart"]:
        # Nomad refuses this while the job is being deployed.
        wait_for(lambda: not _is_deploying(lab, words[-1]), f"the deployment of {words[-1]} to end")
    done = lab.run(*words, admin=True)
    if done.returncode:
        raise LabError(f"`{command}` exited {done.returncode}:\n{done.stdout}{done.stderr}")
