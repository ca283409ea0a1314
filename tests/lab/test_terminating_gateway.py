"""A terminating gateway that has no cluster for a linked service, or no certificate for it."""

import pytest

from tests.lab.harness import access, actions, jobs, reports, tokens
from tests.lab.harness.api import Api, ApiError
from tests.lab.harness.scenario import expect, proxy_task
from tests.lab.harness.waiting import wait_for

CAUSES = (
    "gateway-entry-missing",
    "gateway-service-not-registered",
    "gateway-token-cannot-read",
    "gateway-token-cannot-write",
)
# Envoy 1.40 has other words for it, which the tests take from its log.
OLDER_ENVOY_SAYS = "[info][upstream] cds: add 0 cluster(s), remove 2 cluster(s)"


class Egress:
    """caller -> terminating gateway -> a service outside the mesh."""

    def __init__(self, scenario):
        self.scenario = scenario
        self.lab = scenario.lab
        self.gateway, self.service, self.caller = map(scenario.name, ("egress", "billing", "web"))
        self.job = jobs.terminating(self.gateway, [self.service])

    def allow_write(self):
        """The binding rule that stock workload identity lacks."""
        name = self.scenario.name("egress-links")
        self.lab.consul.put(
            "/v1/acl/policy", {"Name": name, "Rules": f'service "{self.service}" {{ policy = "write" }}'}
        )
        self.lab.consul.put("/v1/acl/role", {"Name": name, "Policies": [{"Name": name}]})
        rule = {"BindType": "role", "BindName": name, "Selector": f'value.nomad_service == "{self.gateway}"'}
        self.lab.consul.put("/v1/acl/binding-rule", {"AuthMethod": access.AUTH_METHOD, **rule})

    def deploy(self, *, registered=True):
        self.scenario.speaks_http(self.service)
        self.scenario.intention(self.caller, self.service)
        outside = [jobs.plain_app(self.service)] if registered else []
        caller = jobs.app(self.caller, upstreams={self.service: 9001})
        self.alloc, self.caller_alloc, *_ = self.scenario.deploy(self.job, caller, *outside)

    def request(self):
        return self.scenario.via_upstream(self.caller_alloc, 9001)

    def has_cluster(self):
        return f"{self.service}.default.dc1.internal" in self.scenario.envoy_admin(self.alloc, "/clusters")

    def no_clusters_log(self):
        """The gateway's latest word on clusters, as `nomad alloc logs` shows it."""
        wait_for(lambda: not self.has_cluster(), "the gateway to have no cluster")
        line = wait_for(
            lambda: [line for line in self.scenario.proxy_log(self.alloc).splitlines() if "cds: response" in line][-1],
            "Envoy to log that it has no clusters",
            until=lambda line: " 0 added" in line,
        )
        return f"$ nomad alloc logs -stderr {self.alloc['ID'][:8]} {proxy_task(self.alloc)}\n{line}"

    def fault(self, report, cause, status="confirmed"):
        finding = reports.fault(report, cause, self.gateway, status=status)
        assert self.faults(report, cause) == [finding]
        return finding

    def faults(self, report, cause=None):
        found = [fault for name in (self.gateway, self.service) for fault in reports.faults(report, cause, name)]
        return [fault for fault in found if fault["cause"] in CAUSES]

    def assert_healed(self, paste, cause):
        expect(self.request, 200, self.service)
        for name in (self.gateway, self.service):
            reports.assert_cleared(lambda: self.lab.why(paste, "--service", self.gateway), cause, name)


@pytest.fixture
def egress(scenario):
    return Egress(scenario)


def test_a_sound_gateway_has_every_cause_ruled_out(lab, egress):
    egress.allow_write()
    egress.deploy()
    expect(egress.request, 200, egress.service)

    report = lab.why(OLDER_ENVOY_SAYS, "--service", egress.gateway)

    assert reports.matched(report)[0] == "gateway-no-clusters"
    assert egress.faults(report) == []
    assert set(CAUSES) <= {finding["cause"] for finding in report["findings"] if finding["status"] == "ruled_out"}


@pytest.mark.proves("gateway-entry-missing")
def test_entry_missing(lab, scenario, egress):
    egress.allow_write()
    egress.deploy()
    expect(egress.request, 200)
    lab.consul.delete(f"/v1/config/terminating-gateway/{egress.gateway}")
    paste = egress.no_clusters_log()
    expect(egress.request, 503)

    report = lab.why(paste)
    assert reports.matched(report)[0] == "gateway-no-clusters"
    finding = egress.fault(report, "gateway-entry-missing")

    actions.apply(scenario, finding["actions"])

    egress.assert_healed(paste, "gateway-entry-missing")


@pytest.mark.proves("gateway-service-not-registered")
def test_linked_service_not_registered(lab, scenario, egress):
    egress.allow_write()
    egress.deploy(registered=False)
    paste = egress.no_clusters_log()
    expect(egress.request, 503)

    report = lab.why(paste)
    finding = egress.fault(report, "gateway-service-not-registered")
    assert egress.service in finding["summary"]
    assert egress.faults(report) == [finding]

    # Only the operator knows where the service runs, so this step is manual.
    scenario.deploy(jobs.plain_app(egress.service))

    egress.assert_healed(paste, "gateway-service-not-registered")


@pytest.mark.proves("gateway-token-cannot-read")
def test_token_cannot_read(lab, scenario, egress):
    egress.deploy()
    wait_for(egress.has_cluster, "the gateway's cluster")
    narrow = scenario.name("own-name-only")
    rules = f'service "{egress.gateway}" {{ policy = "write" }}\nnode_prefix "" {{ policy = "read" }}'
    lab.consul.put("/v1/acl/policy", {"Name": narrow, "Rules": rules})
    token = {**scenario.login_token(egress.gateway), "ServiceIdentities": [], "Policies": [{"Name": narrow}]}
    lab.consul.put(f"/v1/acl/token/{token['AccessorID']}", token)
    paste = egress.no_clusters_log()
    expect(egress.request, 503)

    report = lab.why(paste)
    finding = egress.fault(report, "gateway-token-cannot-read", status="likely")
    assert "gateway-no-clusters" in finding["explains"]
    assert egress.service in finding["summary"]
    assert token["SecretID"] not in str(report)

    actions.apply(scenario, finding["actions"])

    egress.assert_healed(paste, "gateway-token-cannot-read")


@pytest.mark.proves("gateway-token-cannot-write")
def test_token_cannot_write_gives_resets_with_the_cluster_present(lab, scenario, egress):
    egress.deploy()
    wait_for(egress.has_cluster, "the gateway's cluster")
    error = expect(egress.request, 503, "reset reason").body

    report = lab.why(OLDER_ENVOY_SAYS, "--service", egress.gateway)
    assert "gateway-no-clusters" not in egress.fault(report, "gateway-token-cannot-write", status="likely")["explains"]
    assert egress.faults(report, "gateway-token-cannot-read") == []
    for named in (egress.caller, egress.service):
        finding = egress.fault(lab.why(error, "--service", named), "gateway-token-cannot-write", status="likely")
    assert egress.service in finding["summary"]

    actions.apply(scenario, finding["actions"])

    egress.assert_healed(error, "gateway-token-cannot-write")
    assert scenario.login_token(egress.gateway)["Roles"]
    namesake = jobs.plain_app(egress.gateway) | {"Namespace": scenario.namespace("other")}
    earlier = scenario.login_token(egress.gateway)["AccessorID"]
    scenario.submit(namesake)
    its_token = wait_for(
        lambda: scenario.login_token(egress.gateway), "its login", until=lambda token: token["AccessorID"] != earlier
    )
    assert "Roles" not in its_token, "a service of the same name in another namespace got the gateway's rights"


@pytest.mark.proves("gateway-instance-down")
def test_the_gateway_has_died(lab, scenario, egress):
    jobs.group_of(egress.job)["RestartPolicy"]["Attempts"] = 0
    jobs.group_of(egress.job)["ReschedulePolicy"] = {"Unlimited": True, "Delay": 3600 * jobs.SECOND}
    egress.allow_write()
    egress.deploy()
    expect(egress.request, 200)
    signal = {"Task": proxy_task(egress.alloc), "Signal": "SIGKILL"}
    lab.nomad.put(f"/v1/client/allocation/{egress.alloc['ID']}/signal", signal)
    wait_for(lambda: scenario.allocs(egress.job)[0]["ClientStatus"] == "failed", "Nomad to give up on the gateway")
    # A failed connection while Consul still lists the dead gateway, and no healthy upstream after that.
    error = expect(egress.request, 503).body

    finding = reports.fault(lab.why(error, "--service", egress.caller), "gateway-instance-down", egress.gateway)
    assert egress.service in finding["summary"]

    actions.apply(scenario, finding["actions"])

    egress.assert_healed(error, "gateway-instance-down")


class HandMade:
    """A gateway that Nomad does not run, registered with no check. It has no Envoy: the tests ask Consul, with the
    gateway's token, for what its config is built from."""

    def __init__(self, scenario):
        self.scenario, self.lab = scenario, scenario.lab
        self.name, self.service = scenario.name("legacy"), scenario.name("ledger")
        rules = f'service "{self.name}" {{ policy = "write" }}\nnode_prefix "" {{ policy = "read" }}'
        self.token = tokens.well_furnished(self.lab.consul, scenario.name("by-hand"), rules)
        self.consul = Api(self.lab.env()["CONSUL_HTTP_ADDR"], self.token["SecretID"])
        self._register(self.consul, {"Name": self.name, "Kind": "terminating-gateway", "Port": 8443})
        self._register(self.lab.consul, {"Name": self.service, "Port": 5432})

    def _register(self, consul, service):
        consul.put("/v1/agent/service/register", service)
        self.scenario.defer(lambda: self.lab.consul.put(f"/v1/agent/service/deregister/{service['Name']}"))
        wait_for(lambda: self.lab.consul.get(f"/v1/health/service/{service['Name']}"), "the catalog to have it")

    def write_entry(self, name):
        self.scenario.config_entry({"Kind": "terminating-gateway", "Name": name, "Services": [{"Name": self.service}]})

    def linked(self):
        return [row["Service"]["Name"] for row in self.consul.get(f"/v1/catalog/gateway-services/{self.name}") or []]

    def certificate(self):
        return self.consul.get(f"/v1/agent/connect/ca/leaf/{self.service}")["CertPEM"]


def test_a_gateway_outside_nomad_with_a_misnamed_entry_and_a_narrow_token(lab, scenario):
    gateway = HandMade(scenario)
    misnamed = f"{gateway.name}-gw"
    gateway.write_entry(misnamed)

    finding = reports.fault(lab.why(OLDER_ENVOY_SAYS), "gateway-entry-missing", gateway.name)
    assert f'There is one named "{misnamed}"' in finding["summary"]
    # Renaming the entry is a manual step.
    lab.consul.delete(f"/v1/config/terminating-gateway/{misnamed}")
    gateway.write_entry(gateway.name)
    assert gateway.linked() == []
    with pytest.raises(ApiError, match="Permission denied"):
        gateway.certificate()

    def diagnose():
        return lab.why(OLDER_ENVOY_SAYS, "--service", gateway.name)

    finding = reports.fault(diagnose(), "gateway-token-cannot-read", gateway.name, status="likely")
    assert "write on exactly the gateway's name" in finding["summary"]

    actions.apply(scenario, finding["actions"])

    assert wait_for(gateway.linked, "the token to see its link") == [gateway.service]
    assert gateway.certificate()
    tokens.assert_gained_one_policy(lab.consul, gateway.token)
    assert reports.faults(diagnose(), target=gateway.name) == []


def test_a_wildcard_is_judged_by_what_consul_expands_it_to(lab, scenario):
    # On an agent of its own: in the shared mesh a wildcard would take every scenario's traffic.
    agent = scenario.consul_agent()
    gateway, service = scenario.name("legacy"), scenario.name("ledger")
    agent.api.put("/v1/agent/service/register", {"Name": gateway, "Kind": "terminating-gateway", "Port": 8443})
    agent.api.put("/v1/config", {"Kind": "terminating-gateway", "Name": gateway, "Services": [{"Name": "*"}]})
    wait_for(lambda: agent.api.get(f"/v1/health/service/{gateway}"), "the catalog to have the gateway")

    def finding():
        report = lab.why(OLDER_ENVOY_SAYS, "--service", gateway, env=agent.env)
        return reports.findings(report, "gateway-service-not-registered", gateway)[0]

    assert "matches no service" in finding()["summary"]

    agent.api.put("/v1/agent/service/register", {"Name": service, "Port": 5432})
    wait_for(lambda: agent.api.get(f"/v1/catalog/gateway-services/{gateway}"), "Consul to link the service")

    assert finding()["summary"] == f'"*" matches {service}.'
