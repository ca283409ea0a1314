"""Deployments that fail, roll back, wait or drop requests, and what Nomad's versions then say."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.lab.harness import actions, jobs, reports
from tests.lab.harness.configs import INSIDE, NODE_IP
from tests.lab.harness.jobs import SECOND, group_of
from tests.lab.harness.scenario import expect, host_port
from tests.lab.harness.waiting import wait_for

DATABASE_URL = "postgres://shop:swordfish@db.example/shop"


def release(name, number, *, count=1, update=None, **env):
    """The shop's app, outside the mesh. It exits at start if it has no DATABASE_URL."""
    job = jobs.plain_app(name)
    group = group_of(job)
    task = group["Tasks"][0]
    task["Config"]["args"] = ["-BS", f"{INSIDE}/tasks/shop.py"]
    usual = {
        "PORT": "${NOMAD_PORT_http}",
        "WORLD": "/nonexistent",
        "RELEASE": str(number),
        "DATABASE_URL": DATABASE_URL,
    }
    task["Env"] = {key: value for key, value in (usual | env).items() if value}
    jobs.service_of(job)["Checks"][0] |= {"Path": "/health", "Interval": SECOND, "Timeout": SECOND}
    group["Count"] = count
    group["RestartPolicy"]["Attempts"] = 0
    group["Update"] |= {"HealthCheck": "checks", "ProgressDeadline": 0, **(update or {})}
    return job


def deployment(lab, name, status, version):
    def find():
        listed = lab.nomad.get(f"/v1/job/{name}/deployments")
        return next((each for each in listed if (each["JobVersion"], each["Status"]) == (version, status)), None)

    return wait_for(find, f"the deployment of version {version} to be {status}")


def roll_out(lab, scenario, job, version=0):
    scenario.submit(job)
    deployment(lab, job["ID"], "successful", version)


def wait_for_a_healthy_allocation(lab, name, version):
    wait_for(lambda: deployment(lab, name, "running", version)["TaskGroups"][name]["HealthyAllocs"], "a healthy one")


def commands(finding):
    return [action["command"] for action in finding["actions"] if action["kind"] == "command"]


@pytest.mark.proves("deploy-failed")
def test_a_failed_deployment_is_reverted_to_the_last_good_version(lab, scenario):
    name = scenario.name("api")
    roll_out(lab, scenario, release(name, 1))
    scenario.submit(release(name, 2, DATABASE_URL=None))
    deployment(lab, name, "failed", 1)

    report = lab.why(f"the deploy of {name} failed")
    failed = reports.fault(report, "deploy-failed", name)
    root = reports.faults(report, target=name)[0]
    assert (root["cause"], failed["role"]) == ("app-task-down", "effect")
    assert "removed DATABASE_URL from the task's env" in root["change"]
    assert "swordfish" not in reports.text_of(report)
    assert commands(failed) == [f"nomad job revert -namespace default {name} 0"]
    actions.apply(scenario, failed["actions"])

    deployment(lab, name, "successful", 2)
    assert reports.faults(lab.meshbot("check", name), target=name) == []


@pytest.mark.proves("deploy-rolled-back")
def test_a_rollback_says_why_the_new_version_failed(lab, scenario):
    name, update = scenario.name("api"), {"AutoRevert": True}
    roll_out(lab, scenario, release(name, 1, update=update))
    scenario.submit(release(name, 2, update=update, DATABASE_URL=None))
    deployment(lab, name, "successful", 2)

    report = lab.why(f"I deployed {name} but it still runs the old version")
    finding = reports.fault(report, "deploy-rolled-back", name)
    assert reports.faults(report, target=name) == [finding]
    assert "removed DATABASE_URL" in finding["summary"]
    assert "exited with code 1: KeyError: 'DATABASE_URL'" in finding["summary"]
    assert "nomad job revert" not in reports.text_of(finding)

    roll_out(lab, scenario, release(name, 3, update=update), 3)
    assert reports.faults(lab.meshbot("check", name), target=name) == []


@pytest.mark.proves("canary-awaits-promotion")
def test_a_healthy_canary_is_promoted(lab, scenario):
    name, update = scenario.name("api"), {"Canary": 1}
    roll_out(lab, scenario, release(name, 1, update=update))
    scenario.submit(release(name, 2, update=update))
    wait_for_a_healthy_allocation(lab, name, 1)

    finding = reports.fault(lab.why(f"why is the rollout of {name} stuck?"), "canary-awaits-promotion", name)
    actions.apply(scenario, finding["actions"])

    deployment(lab, name, "successful", 1)
    assert reports.faults(lab.meshbot("check", name), target=name) == []


@pytest.mark.proves("deploy-paused")
def test_a_paused_deployment_is_resumed(lab, scenario):
    name = scenario.name("api")
    roll_out(lab, scenario, release(name, 1, count=2, update={"MaxParallel": 2}))
    scenario.submit(release(name, 2, count=2, update={"MaxParallel": 1}, WARM_UP_SECONDS="1"))
    paused = deployment(lab, name, "running", 1)["ID"]
    lab.nomad.put(f"/v1/deployment/pause/{paused}", {"DeploymentID": paused, "Pause": True})
    wait_for(lambda: deployment(lab, name, "paused", 1)["TaskGroups"][name]["HealthyAllocs"], "the first new one")

    finding = reports.fault(lab.why(f"why is the rollout of {name} stuck?"), "deploy-paused", name)
    actions.apply(scenario, finding["actions"])

    deployment(lab, name, "successful", 1)
    assert reports.faults(lab.meshbot("check", name), target=name) == []


@pytest.mark.proves("healthy-deadline-too-short")
def test_a_slow_start_gets_longer_deadlines(lab, scenario):
    name = scenario.name("api")
    job = release(name, 1, update={"HealthyDeadline": 3 * SECOND, "ProgressDeadline": 4 * SECOND}, WARM_UP_SECONDS="5")
    scenario.deploy(job)
    failed = deployment(lab, name, "failed", 0)

    report = lab.why(f"Job ID = {name}\nDescription = {failed['StatusDescription']}")
    finding = reports.fault(report, "healthy-deadline-too-short", name)
    assert reports.faults(report, target=name)[0] == finding
    actions.apply(scenario, finding["actions"])

    deployment(lab, name, "successful", 1)
    assert reports.faults(lab.meshbot("check", name), target=name) == []


@pytest.mark.proves("shutdown-delay-missing")
def test_a_shutdown_delay_ends_the_errors_of_a_rollout(lab, scenario):
    api, web = scenario.name("api"), scenario.name("web")
    scenario.speaks_http(api)
    scenario.intention(web, api)
    job = jobs.app(api)
    group_of(job)["Update"] |= {"Canary": 1, "HealthCheck": "checks"}
    caller, _ = scenario.deploy(jobs.app(web, upstreams={api: 9001}), job)
    expect(lambda: scenario.via_upstream(caller, 9001), 200)
    deployment(lab, api, "successful", 0)

    def failures_while_replacing():
        """Promotion stops the old allocation at once, while these requests are with it."""
        (old,), newest = scenario.allocs(job), lab.nomad.get(f"/v1/job/{api}")
        group_of(newest)["Tasks"][0]["Env"] = {"RELEASE": str(newest["Version"])}
        scenario.submit(newest)
        wait_for_a_healthy_allocation(lab, api, newest["Version"] + 1)
        waiting = deployment(lab, api, "running", newest["Version"] + 1)["ID"]
        with ThreadPoolExecutor(12) as pool:
            replies = pool.map(lambda _: scenario.via_upstream(caller, 9001, "/sleep/5"), range(12))
            active = re.compile(rf"(?m)^cluster\.{api}\..*upstream_rq_active: 12$")
            wait_for(lambda: active.search(scenario.envoy_admin(caller, "/stats")), "the requests to be under way")
            lab.nomad.put(f"/v1/deployment/promote/{waiting}", {"DeploymentID": waiting, "All": True})
            return old, [reply for reply in replies if reply.status != 200]

    old, failures = failures_while_replacing()
    assert failures
    wait_for(lambda: lab.nomad.get(f"/v1/allocation/{old['ID']}")["ClientStatus"] == "complete", "the old one to end")
    expect(lambda: scenario.via_upstream(caller, 9001, "/after"), 200)
    wait_for(lambda: "/after" in scenario.proxy_log(caller, "stdout"), "the caller's proxy to log it")
    assert reports.faults(lab.meshbot("check", api), "shutdown-delay-missing") == []
    report = lab.why(f"we get a burst of errors from {api} each time that we deploy it")
    actions.apply(scenario, reports.fault(report, "shutdown-delay-missing", api, status="likely")["actions"])

    deployment(lab, api, "successful", 2)
    assert failures_while_replacing()[1] == []


@pytest.fixture
def probe(lab, tmp_path):
    """The finding of a cause that only tells a workload's history, and reverts if that would heal."""
    (tmp_path / "probe.yaml").write_text(
        "schema: 1\ntitle: Probe\nfor_each: workload\nconfirmed_when: true\nfix: [{revert: workload}]\n"
        "finding: \"{{ workload.versions.history | join(' ') }}\"\n"
    )
    return lambda name: reports.fault(lab.meshbot("check", name, env={"MESHBOT_PLAYBOOKS": str(tmp_path)}), "probe")


def test_a_scaling_and_a_restart_are_not_taken_for_a_bad_version(lab, scenario, probe):
    name = scenario.name("api")
    roll_out(lab, scenario, release(name, 1))
    lab.nomad.put(f"/v1/job/{name}/scale", {"Count": 2, "Target": {"Group": name}, "Message": "for the sale"})
    deployment(lab, name, "successful", 1)
    lab.nomad.delete(f"/v1/job/{name}")
    scenario.submit(release(name, 1, count=2, update={"MaxParallel": 1}))

    finding = probe(name)
    assert re.fullmatch(
        r"Version 3, .*, started the job again\..* Version 2, .*, stopped the job\."
        r' It was scaled from 1 to 2, .* \("for the sale"\)\. Version 0 was submitted .*',
        finding["summary"],
    )
    assert "nomad job revert" not in reports.text_of(finding)


def test_a_stable_version_is_to_blame_once_it_crashes(lab, scenario, probe):
    name = scenario.name("api")
    job = jobs.plain_app(name)
    group_of(job)["RestartPolicy"]["Attempts"] = 0
    roll_out(lab, scenario, job)
    group_of(job)["Tasks"][0]["Env"] = {"RELEASE": "2"}
    roll_out(lab, scenario, job, 1)
    allocation = scenario.settled(job)
    assert probe(name)["actions"] == []

    lab.get(NODE_IP, host_port(allocation, "http"), "/exit")
    wait_for(lambda: scenario.allocs(job)[0]["ClientStatus"] == "failed", "the allocation to fail")

    assert commands(probe(name)) == [f"nomad job revert -namespace default {name} 0"]
