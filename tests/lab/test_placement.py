"""Why no instance runs: a job that was stopped, scaled down, renamed or given up, or that no node takes."""

import shlex
from functools import reduce

import pytest

from meshbot.jobfiles.edits.job_edits import apply_to_job
from tests.lab.harness import actions, install, jobs, reports
from tests.lab.harness.scenario import expect
from tests.lab.harness.waiting import wait_for
from tests.lab.test_nodes import on, placement_failure


def nomad(lab, *words):
    done = lab.run("nomad", *words, admin=True)
    assert done.returncode == 0, done.stdout + done.stderr


def stable(lab, job):
    wait_for(lambda: lab.nomad.get(f"/v1/job/{job['ID']}")["Stable"], f"{job['ID']} to be stable")


def unregistered(lab, name):
    wait_for(lambda: not lab.consul.get(f"/v1/health/connect/{name}"), f"{name} to leave the catalog")


def of_nomads_provider(name):
    job = jobs.plain_app(name)
    jobs.service_of(job).update(Provider="nomad", Checks=[])
    return job


class Call:
    """web calls api, and gets 200."""

    def __init__(self, lab, scenario, **of_group):
        self.scenario = scenario
        self.api, self.web = scenario.name("api"), scenario.name("web")
        self.job = jobs.app(self.api)
        jobs.group_of(self.job).update(of_group)
        scenario.speaks_http(self.api)
        scenario.intention(self.web, self.api)
        self.caller, _ = scenario.deploy(jobs.app(self.web, upstreams={self.api: 9001}), self.job)
        stable(lab, self.job)

    def is_mended(self, lab, cause):
        unregistered(lab, self.api)
        expect(lambda: self.scenario.via_upstream(self.caller, 9001), 503)
        finding = reports.fault(lab.meshbot("check", self.web), cause, self.api)
        assert f"still called by {self.web}" in finding["summary"]

        actions.apply(self.scenario, finding["actions"])

        expect(lambda: self.scenario.via_upstream(self.caller, 9001), 200)
        reports.assert_cleared(lambda: lab.meshbot("check", self.web), cause, self.api)
        return finding["summary"]


@pytest.mark.proves("job-stopped")
def test_a_stopped_job_that_is_still_called_is_started(lab, scenario):
    call = Call(lab, scenario)
    nomad(lab, "job", "stop", "-detach", call.api)
    assert "was stopped at" in call.is_mended(lab, "job-stopped")


@pytest.mark.proves("group-scaled-to-zero")
def test_a_group_that_is_still_called_is_scaled_up_again(lab, scenario):
    call = Call(lab, scenario, Scaling={"Min": 0, "Max": 3, "Enabled": True})
    lab.nomad.post(f"/v1/job/{call.api}/scale", {"Count": 0, "Target": {"Group": call.api}, "Message": "idle at night"})
    summary = call.is_mended(lab, "group-scaled-to-zero")
    assert "from 1 to 0" in summary and "idle at night" in summary


@pytest.mark.proves("service-renamed")
def test_a_renamed_service_gets_its_name_back(lab, scenario):
    call = Call(lab, scenario)
    jobs.service_of(call.job)["Name"] = new_name = scenario.name("orders")
    scenario.deploy(call.job)
    assert f'"{call.api}" to "{new_name}"' in call.is_mended(lab, "service-renamed")


def test_a_rename_among_other_changes_is_edited_back(lab, scenario):
    call = Call(lab, scenario)
    jobs.service_of(call.job)["Name"] = scenario.name("orders")
    jobs.group_of(call.job)["Tasks"][0]["Env"] = {"LEVEL": "debug"}
    scenario.deploy(call.job)
    unregistered(lab, call.api)
    finding = reports.fault(lab.meshbot("check", call.web), "service-renamed", call.api)

    edits = [action for action in finding["actions"] if action["kind"] != "manual"]
    scenario.deploy(reduce(apply_to_job, edits, lab.nomad.get(f"/v1/job/{call.api}")))

    expect(lambda: scenario.via_upstream(call.caller, 9001), 200)
    assert jobs.group_of(lab.nomad.get(f"/v1/job/{call.api}"))["Tasks"][0]["Env"] == {"LEVEL": "debug"}


@pytest.mark.proves("node-drained")
def test_a_drained_node_is_one_fault_for_all_the_jobs_that_miss_it(lab, scenario):
    name = scenario.name("node")
    node = scenario.nomad_client({"name": name})
    api, store = on(node, jobs.app(scenario.name("api"))), on(node, of_nomads_provider(scenario.name("store")))
    scenario.deploy(api, store)

    nomad(lab, "node", "drain", "-enable", "-yes", "-force", "-m", "kernel patch", node.node_id)
    for job in (api, store):
        wait_for(lambda job=job: "Placement Failure" in lab.run("nomad", "job", "status", job["ID"]).stdout, "a wait")
    unregistered(lab, api["ID"])

    report = lab.meshbot("check", api["ID"])
    finding = reports.fault(report, "node-drained", name)
    assert (finding["role"], reports.fault(report, "job-not-placed", api["ID"])["role"]) == ("root", "effect")
    assert all(text in finding["summary"] for text in ("drained since", "kernel patch", api["ID"], store["ID"]))

    actions.apply(scenario, finding["actions"])

    scenario.settled(api)
    scenario.settled(store)
    reports.assert_cleared(lambda: lab.meshbot("check", api["ID"]), "node-drained", name)


def test_an_ineligible_node_is_blamed_only_by_a_job_that_would_fit_there(lab, scenario):
    name = scenario.name("node")
    node = scenario.nomad_client({"name": name, "client": {"meta": {"rack": "r1"}}})
    nomad(lab, "node", "eligibility", "-disable", node.node_id)
    fits, elsewhere, huge = (on(node, jobs.app(scenario.name(stem))) for stem in ("fits", "elsewhere", "huge"))
    fits["Constraints"] = [{"LTarget": "${meta.rack}", "Operand": "regexp", "RTarget": "^r[12]$"}]
    elsewhere["Constraints"] = [{"LTarget": "${meta.rack}", "Operand": "=", "RTarget": "r9"}]
    jobs.group_of(huge)["Tasks"][0]["Resources"]["MemoryMB"] = 9_000_000
    for job in (fits, elsewhere, huge):
        placement_failure(scenario, job)

    finding = reports.fault(lab.meshbot("check", fits["ID"]), "node-drained", name)

    assert "has been ineligible since" in finding["summary"]
    assert finding["summary"].endswith(f"takes them: {fits['ID']}.")


@pytest.mark.proves("job-not-placed")
def test_a_version_that_asks_for_too_much_memory_is_reverted(lab, scenario):
    job = of_nomads_provider(scenario.name("store"))
    scenario.deploy(job)
    stable(lab, job)
    jobs.group_of(job)["Tasks"][0]["Resources"]["MemoryMB"] = 9_000_000
    placement_failure(scenario, job)

    finding = reports.fault(lab.meshbot("check", job["ID"]), "job-not-placed", job["ID"])
    assert "asks for 9000000 MB of memory, and the largest node has" in finding["summary"]

    actions.apply(scenario, finding["actions"])

    scenario.settled(job)
    reports.assert_cleared(lambda: lab.meshbot("check", job["ID"]), "job-not-placed", job["ID"])


def test_the_constraint_that_a_new_version_brought_is_named(lab, scenario):
    job = of_nomads_provider(scenario.name("store"))
    scenario.deploy(job)
    stable(lab, job)
    job["Constraints"] = [{"LTarget": "${attr.kernel.name}", "Operand": "=", "RTarget": "windows"}]
    placement_failure(scenario, job)

    finding = reports.fault(lab.meshbot("check", job["ID"]), "job-not-placed", job["ID"])

    assert finding["headline"] == "no node meets the constraint ${attr.kernel.name} = windows"
    assert 'set to "linux"' in finding["summary"]
    assert not finding["breaks"]


def test_an_older_nomad_starts_and_scales_a_job_as_printed(lab, scenario):
    """This server has no client, so the job never runs."""
    old = scenario.nomad_agent(version=install.OLD_NOMAD_VERSION)
    job = of_nomads_provider(scenario.name("store"))
    name, group = job["ID"], jobs.group_of(job)
    group.update(Count=2, Update={"MaxParallel": 0})
    job["TaskGroups"].append(group | {"Name": "other", "Count": 0, "Services": []})
    scenario.submit(job, old.api)

    def mend(cause):
        report = lab.why(f"why is {name} down?", env=old.env)
        (action,) = reports.fault(report, cause, name)["actions"]
        lab.run(install.nomad_binary(install.OLD_NOMAD_VERSION), *shlex.split(action["command"])[1:], env=old.env)
        stored = old.api.get(f"/v1/job/{name}")
        assert (stored["Stop"], [each["Count"] for each in stored["TaskGroups"]]) == (False, [2, 0])

    old.api.delete(f"/v1/job/{name}")
    mend("job-stopped")
    old.api.post(f"/v1/job/{name}/scale", {"Count": 0, "Target": {"Group": name}})
    mend("group-scaled-to-zero")


def test_a_group_still_waits_after_its_deployment_has_failed(lab, scenario):
    job = of_nomads_provider(scenario.name("store"))
    jobs.group_of(job).update(Count=2, Constraints=[{"Operand": "distinct_hosts", "RTarget": "true"}])
    placement_failure(scenario, job)
    nomad(lab, "deployment", "fail", "-detach", lab.nomad.get(f"/v1/job/{job['ID']}/deployment")["ID"])
    wait_for(
        lambda: "blocked" not in [e["Status"] for e in lab.nomad.get(f"/v1/job/{job['ID']}/evaluations")], "an end"
    )

    finding = reports.fault(lab.meshbot("check", job["ID"]), "job-not-placed", job["ID"])

    assert "distinct_hosts" in finding["summary"] and "Nomad no longer tries" in finding["summary"]


@pytest.mark.proves("reschedules-exhausted")
@pytest.mark.parametrize(
    ("policy", "failures", "said"),
    [
        ({"Attempts": 0, "Unlimited": False}, 1, "rescheduling turned off"),
        ({"Attempts": 1, "Unlimited": False, "Interval": 3600 * jobs.SECOND, "Delay": 5 * jobs.SECOND}, 2, "used up"),
        ({"Attempts": 0, "Unlimited": True, "Delay": 900 * jobs.SECOND}, 1, "Nomad waits until"),
    ],
    ids=["off", "used up", "backing off"],
)
def test_a_failed_allocation_that_nomad_leaves_is_started_again(lab, scenario, policy, failures, said):
    job = of_nomads_provider(scenario.name("store"))
    jobs.group_of(job)["ReschedulePolicy"] = policy | {"DelayFunction": "constant"}
    jobs.group_of(job)["RestartPolicy"]["Attempts"] = 0
    scenario.deploy(job)
    stable(lab, job)

    def having(status):
        return [each for each in lab.nomad.get(f"/v1/job/{job['ID']}/allocations") if each["ClientStatus"] == status]

    for killed in range(1, failures + 1):
        (alloc,) = wait_for(lambda: having("running"), "an allocation to run")
        nomad(lab, "alloc", "signal", "-s", "SIGKILL", alloc["ID"])
        wait_for(lambda killed=killed: len(having("failed")) == killed, "it to fail")
    if policy["Unlimited"]:
        wait_for(lambda: having("failed")[0]["FollowupEvalID"], "Nomad to set a time")

    finding = reports.fault(lab.meshbot("check", job["ID"]), "reschedules-exhausted", job["ID"])
    assert said in finding["summary"]

    actions.apply(scenario, finding["actions"])

    wait_for(lambda: having("running"), "it to run again")
    reports.assert_cleared(lambda: lab.meshbot("check", job["ID"]), "reschedules-exhausted", job["ID"])
