"""Why a task does not start or stay up: crashes, templates, artifacts and check_restart."""

import copy
import shlex

import pytest

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness.scenario import host_port
from tests.lab.harness.waiting import wait_for
from tests.lab.test_tasks import check_of, deployed, failed_allocation, move_into_task, without_restarts


def task_of(job):
    return jobs.group_of(job)["Tasks"][0]


def running_first(job, shell):
    """The same job, whose task runs this before the app."""
    job = copy.deepcopy(job)
    config = task_of(job)["Config"]
    config.update(command="/bin/sh", args=["-c", f'{shell} && exec "$0" "$@"', config["command"], *config["args"]])
    return job


def stable(scenario, job):
    (alloc,) = scenario.deploy(job)
    deployed(scenario, job)
    return alloc


def event_seen(scenario, job, kind):
    def events():
        states = [(alloc.get("TaskStates") or {}).get("app") or {} for alloc in scenario.allocs(job)]
        return [event for state in states for event in state.get("Events") or [] if event["Type"] == kind]

    return wait_for(events, f"a {kind} event")[-1]["DisplayMessage"]


def found(lab, cause, name):
    report = wait_for(
        lambda: lab.meshbot("check", name), cause, timeout=30, until=lambda each: reports.faults(each, cause, name)
    )
    return reports.fault(report, cause, name)


def assert_healed(lab, scenario, job, cause):
    scenario.settled(job)
    reports.assert_cleared(lambda: lab.meshbot("check", job["ID"]), cause, job["ID"])


@pytest.mark.proves("app-task-down")
def test_a_version_that_crashes_while_nomad_reschedules_it_is_reverted(lab, scenario):
    job = running_first(jobs.plain_app(scenario.name("api")), """"$0" -c 'import os; os.environ["DATABASE_URL"]'""")
    task_of(job)["Env"] = {"DATABASE_URL": "postgres://db"}
    group = jobs.group_of(job)
    group["Update"].update(HealthCheck="checks")
    group["RestartPolicy"].update(Attempts=0)
    group["ReschedulePolicy"] = {"Unlimited": True, "Delay": 5 * jobs.SECOND, "DelayFunction": "constant"}
    stable(scenario, job)
    del task_of(job)["Env"]
    scenario.submit(job)
    wait_for(lambda: [each for each in scenario.allocs(job) if each.get("RescheduleTracker")], "a reschedule")

    finding = found(lab, "app-task-down", job["ID"])

    assert "exits with code 1: KeyError: 'DATABASE_URL'" in finding["summary"]
    assert [each["command"] for each in finding["actions"]] == [f"nomad job revert -namespace default {job['ID']} 0"]
    actions.apply(scenario, finding["actions"])
    assert_healed(lab, scenario, job, "app-task-down")


def test_a_batch_job_that_failed_is_found_by_its_name(lab, scenario):
    job = without_restarts(running_first(jobs.plain_app(scenario.name("report")), "no-such-tool"))
    job["Type"] = "batch"
    jobs.group_of(job).update(Services=[], Update=None)
    scenario.submit(job)
    failed_allocation(scenario, job)

    finding = reports.fault(lab.meshbot("check", job["ID"]), "app-task-down", job["ID"])

    assert "exits with code 127" in finding["summary"]
    assert "no-such-tool: not found" in finding["summary"]


@pytest.mark.proves("template-dependency-missing")
def test_a_template_waits_for_a_variable_until_the_printed_command_writes_it(lab, scenario):
    job = jobs.plain_app(scenario.name("api"))
    path = f"nomad/jobs/{job['ID']}"
    body = f'{{{{ with nomadVar "{path}" }}}}PASSWORD={{{{ .password }}}}{{{{ end }}}}\nSALT=pepper'
    task_of(job)["Templates"] = [{"DestPath": "local/env", "EmbeddedTmpl": body, "Envvars": True}]
    scenario.defer(lambda: lab.nomad.delete(f"/v1/var/{path}"))
    scenario.submit(job)
    event_seen(scenario, job, "Template")

    finding = found(lab, "template-dependency-missing", job["ID"])

    assert f"waits for the Nomad variable {path}" in finding["summary"]
    assert "pepper" not in reports.text_of(finding)
    command = f"nomad var put -namespace default {path} '<item>=<value>'"
    assert command in reports.text_of(finding)
    written = shlex.split(command.replace("<item>=<value>", "password=1"))
    assert lab.run(*written, admin=True).returncode == 0
    assert lab.run(*written, admin=True).returncode != 0, "it must not overwrite a variable"
    assert_healed(lab, scenario, job, "template-dependency-missing")


def test_a_new_version_whose_template_waits_for_a_key_is_reverted(lab, scenario):
    job = jobs.plain_app(scenario.name("api"))
    stable(scenario, job)
    task_of(job)["Templates"] = [{"DestPath": "local/url", "EmbeddedTmpl": f'{{{{ key "{job["ID"]}/db/url" }}}}'}]
    scenario.submit(job)
    event_seen(scenario, job, "Template")

    finding = found(lab, "template-dependency-missing", job["ID"])

    assert f"waits for the key {job['ID']}/db/url" in finding["summary"]
    actions.apply(scenario, finding["actions"])
    assert_healed(lab, scenario, job, "template-dependency-missing")


@pytest.mark.proves("artifact-unavailable")
@pytest.mark.parametrize(
    ("path", "options", "says"),
    [
        ("status/404", {}, "The server answers 404"),
        ("rules.json", {"checksum": "md5:" + "0" * 32}, "rules.json. The file does not match the job's checksum"),
    ],
    ids=["not-found", "checksum"],
)
def test_a_new_artifact_that_cannot_be_fetched_is_reverted(lab, scenario, path, options, says):
    files, job = jobs.plain_app(scenario.name("files")), without_restarts(jobs.plain_app(scenario.name("api")))
    server, _ = scenario.deploy(files, job)
    deployed(scenario, job)
    host, port = server["AllocatedResources"]["Shared"]["Ports"][0]["HostIP"], host_port(server, "http")
    source = f"http://reader:opensesame@{host}:{port}/{path}"
    task_of(job)["Artifacts"] = [{"GetterSource": source, "GetterOptions": options, "RelativeDest": "local/"}]
    scenario.submit(job)
    assert "opensesame" in event_seen(scenario, job, "Failed Artifact Download")
    failed_allocation(scenario, job)

    report = lab.meshbot("check", job["ID"])

    finding = reports.fault(report, "artifact-unavailable", job["ID"])
    assert says in finding["summary"]
    assert "opensesame" not in reports.text_of(report)
    actions.apply(scenario, finding["actions"])
    assert_healed(lab, scenario, job, "artifact-unavailable")


@pytest.mark.proves("check-restart-too-eager")
def test_a_slow_app_that_its_check_restarts_gets_a_longer_grace(lab, scenario):
    job = without_restarts(running_first(jobs.plain_app(scenario.name("api")), "sleep 10"))
    check_of(job)["CheckRestart"] = {"Limit": 1, "Grace": 2 * jobs.SECOND}
    # A group's grace runs from before the task starts, so on a busy machine it could end with nothing to restart.
    move_into_task(job)
    scenario.submit(job)
    failed_allocation(scenario, job)

    finding = reports.fault(lab.meshbot("check", job["ID"]), "check-restart-too-eager", job["ID"], status="likely")

    assert 'grace = "2s"' in finding["summary"]
    actions.apply(scenario, finding["actions"])
    assert_healed(lab, scenario, job, "check-restart-too-eager")


def test_a_sigkill_after_a_new_version_lowered_the_memory_leads_to_a_revert(lab, scenario):
    """The lab enforces no memory limit, so the task sends itself the SIGKILL that the kernel would."""
    shell = '{ [ "$NOMAD_MEMORY_LIMIT" -gt 64 ] || kill -9 $$; }'
    job = without_restarts(running_first(jobs.plain_app(scenario.name("api")), shell))
    stable(scenario, job)
    task_of(job)["Resources"]["MemoryMB"] = 32
    scenario.submit(job)
    failed_allocation(scenario, job)

    finding = reports.fault(lab.meshbot("check", job["ID"]), "app-oom-killed", job["ID"], status="likely")

    assert "The limit was 128 MB before" in finding["summary"]
    assert [each["command"] for each in finding["actions"]] == [f"nomad job revert -namespace default {job['ID']} 0"]
