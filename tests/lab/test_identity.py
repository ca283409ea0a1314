"""Tokens that are too weak or gone, and workloads that cannot log in to Consul."""

import shlex
import uuid

import pytest

from tests.lab.harness import access, actions, jobs, reports, tokens
from tests.lab.harness.api import Api
from tests.lab.harness.scenario import expect
from tests.lab.harness.waiting import wait_for


def login_failure(scenario, job):
    """Submit a job that cannot start, and return what `nomad alloc status` shows of it."""
    scenario.submit(job)

    def event():
        stubs = scenario.lab.nomad.get(f"/v1/job/{job['ID']}/allocations")
        events = (
            each for stub in stubs for task in (stub["TaskStates"] or {}).values() for each in task["Events"] or ()
        )
        return next(
            (each["DisplayMessage"] for each in events if "derive Consul token" in each["DisplayMessage"]), None
        )

    return wait_for(event, "the login to fail")


@pytest.mark.proves("auth-method-missing")
@pytest.mark.proves("binding-rule-missing")
def test_a_client_logs_in_with_a_method_that_is_missing_and_then_has_no_rule(lab, scenario):
    method = scenario.name("workloads")
    scenario.defer(lambda: lab.consul.delete(f"/v1/acl/auth-method/{method}"))
    client = scenario.nomad_client({"consul": {"service_auth_method": method}})
    at_the_client = {"NOMAD_ADDR": client.env["NOMAD_ADDR"]}

    def job(stem):
        return jobs.plain_app(scenario.name(stem)) | {"NodePool": client.pool}

    error = login_failure(scenario, job("first"))
    # This Consul's error does not name the method, and only the client knows it.
    assert [each["status"] for each in reports.findings(lab.why(error), "auth-method-missing")] == ["unchecked"]
    finding = reports.fault(lab.why(error, env=at_the_client), "auth-method-missing")
    assert finding["link"] == "evidence"
    assert method in finding["summary"]

    actions.apply(scenario, finding["actions"])

    scenario.deploy(job("second"))
    reports.assert_cleared(lambda: lab.why(error, env=at_the_client), "auth-method-missing")

    (rule,) = lab.consul.get("/v1/acl/binding-rules", authmethod=method)
    lab.consul.delete(f"/v1/acl/binding-rule/{rule['ID']}")
    error = login_failure(scenario, job("third"))
    # A server does not show which method its clients use, and the stock one does have a rule.
    assert [each["status"] for each in reports.findings(lab.why(error), "binding-rule-missing")] == ["unchecked"]
    finding = reports.fault(lab.why(error, env=at_the_client), "binding-rule-missing")
    assert finding["link"] == "evidence"
    assert scenario.name("third") in finding["summary"]

    actions.apply(scenario, finding["actions"])

    scenario.deploy(job("fourth"))
    reports.assert_cleared(lambda: lab.why(error, env=at_the_client), "binding-rule-missing")


@pytest.mark.proves("workload-token-deleted")
def test_a_workloads_login_token_is_deleted(lab, scenario):
    name, caller = scenario.name("cart"), scenario.name("web")
    scenario.speaks_http(name)
    scenario.intention(caller, name)
    job = jobs.app(name)
    scenario.deploy(job)
    token = scenario.login_token(name)
    lab.consul.delete(f"/v1/acl/token/{token['AccessorID']}")
    error = lab.run("consul", "catalog", "services", env={"CONSUL_HTTP_TOKEN": token["SecretID"]}).stderr

    report = lab.why(error, "--service", name)
    finding = reports.fault(report, "workload-token-deleted", name)
    assert report["findings"][0] == finding

    actions.apply(scenario, finding["actions"])

    replaced = scenario.settled(job)
    expect(lambda: scenario.via_sidecar(replaced, caller), 200)
    renewed = {"CONSUL_HTTP_TOKEN": scenario.login_token(name)["SecretID"]}
    assert name in lab.run("consul", "catalog", "services", env=renewed).stdout
    reports.assert_cleared(lambda: lab.meshbot("check", name), "workload-token-deleted", name)


@pytest.fixture
def guarded(scenario):
    """A Consul of its own with ACLs on, which has a service to register. `admin` and `reader` are environments."""
    root = str(uuid.uuid4())
    acl = {"enabled": True, "default_policy": "deny", "tokens": {"master": root}}
    agent = scenario.consul_agent({"acl": acl, "service": {"name": "cart", "port": 80}})
    agent.api = Api(agent.api.url, root)
    reader = wait_for(lambda: access.consul_token(agent.api, "reader", access.CONSUL_READER_RULES), "ACLs to start")
    agent.admin = agent.env | {"CONSUL_HTTP_TOKEN": root}
    agent.reader = agent.env | {"CONSUL_HTTP_TOKEN": reader["SecretID"]}
    return agent


def blocked_registration(agent, rules):
    """Give the agent a token with these rules. Returns it, and the line that the agent then logs."""
    token = tokens.well_furnished(agent.api, "agents", rules, local=True)
    agent.api.put("/v1/agent/token/default", {"Token": token["SecretID"]})

    def logged():
        lines = agent.log().splitlines()
        return next((line for line in lines if "Service registration" in line and token["AccessorID"] in line), None)

    return token, wait_for(logged, "the registration to be blocked")


@pytest.mark.proves("token-lacks-permission")
def test_an_agents_token_may_not_register_its_service(lab, guarded):
    token, error = blocked_registration(guarded, 'node_prefix "" { policy = "write" }')
    namesake = guarded.api.put("/v1/acl/policy", {"Name": f"service-write-cart-{token['AccessorID'][:8]}"})

    finding = reports.fault(lab.why(error, env=guarded.reader), "token-lacks-permission")
    assert finding["link"] == "evidence"
    assert f'{token["AccessorID"]} (agents) lacks service:write on "cart"' in finding["summary"]
    with_no_right = lab.why(error, env=guarded.env | {"CONSUL_HTTP_TOKEN": str(uuid.uuid4())})
    # Other scenarios' faults may be listed beside it, but none of them gives this error.
    assert [each for each in reports.faults(with_no_right) if "consul-acl-denied" in each["explains"]] == []

    for action in finding["actions"]:
        done = lab.run(*shlex.split(action["command"]), env=guarded.admin)
        assert done.returncode == 0, done.stderr
    tokens.assert_gained_one_policy(guarded.api, token)

    # Setting a token makes the agent try again at once, not within a minute.
    guarded.api.put("/v1/agent/token/agent", {"Token": token["SecretID"]})
    wait_for(lambda: guarded.api.get("/v1/catalog/service/cart"), "the service to be registered")
    reports.assert_cleared(lambda: lab.why(error, env=guarded.reader), "token-lacks-permission")

    assert lab.run(*shlex.split(finding["undo"]), env=guarded.admin).returncode == 0
    assert tokens.read(guarded.api, token) == token
    assert guarded.api.get(f"/v1/acl/policy/{namesake['ID']}") == namesake


def test_a_deleted_token_is_told_from_a_weak_one(lab, guarded):
    token, error = blocked_registration(guarded, 'node_prefix "" { policy = "write" }')
    guarded.api.delete(f"/v1/acl/token/{token['AccessorID']}")

    report = lab.why(error, env=guarded.reader)

    # This Consul does not know the shared Nomad's nodes, which is a further reason for a failed registration.
    assert reports.faults(report)[0] == reports.fault(report, "token-unknown")
    assert reports.faults(report, "token-lacks-permission") == []


def test_nomad_refuses_a_job_from_a_read_only_token(lab, scenario):
    error = scenario.refusal(jobs.app(scenario.name("cart")), Api(lab.nomad.url, lab.env()["NOMAD_TOKEN"]))

    finding = reports.fault(lab.why(error), "token-lacks-permission", status="likely")

    assert "submit-job" in finding["summary"]
