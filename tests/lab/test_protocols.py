"""Config entries that Consul refuses: for a protocol that does not fit, or a key that it does not know."""

from datetime import UTC, datetime

import pytest

from meshbot.facts.core.values import Need
from meshbot.facts.mesh import Mesh
from meshbot.sources.resources import Reading
from tests.lab.harness import actions, jobs, reports
from tests.lab.harness.api import ApiError
from tests.lab.harness.scenario import expect


def refusal(scenario, entry):
    """What `consul config write` prints for an entry that must be refused."""
    with pytest.raises(ApiError) as refused:
        scenario.config_entry(entry)
    return f"Error writing config entry {entry['Kind']}/{entry['Name']}: Unexpected response code: {refused.value}"


def router(name, to):
    route = {"Match": {"HTTP": {"PathPrefix": "/v2"}}, "Destination": {"Service": to}}
    return {"Kind": "service-router", "Name": name, "Routes": [route]}


@pytest.mark.proves("protocol-forbids-l7")
@pytest.mark.parametrize("kind", ["service-router", "service-splitter"])
def test_routing_on_a_tcp_service_is_accepted_after_the_fix(lab, scenario, kind):
    api = scenario.name("api")
    entry = router(api, api) if kind == "service-router" else {"Kind": kind, "Name": api, "Splits": [{"Weight": 100}]}
    error = refusal(scenario, entry)

    report = lab.why(error)
    finding = reports.fault(report, "protocol-forbids-l7", api)
    assert reports.faults(report) == [finding]

    actions.apply(scenario, finding["actions"])

    scenario.config_entry(entry)
    reports.assert_cleared(lambda: lab.why(error), "protocol-forbids-l7", api)


@pytest.mark.proves("chain-protocols-differ")
@pytest.mark.parametrize("forgotten", ["target", "head"])
def test_the_service_with_no_protocol_gets_the_chains(lab, scenario, forgotten):
    names = {"head": scenario.name("api"), "target": scenario.name("next")}
    scenario.speaks_http(*(name for role, name in names.items() if role != forgotten))
    entry = router(names["head"], names["target"])
    error = refusal(scenario, entry)

    report = lab.why(error)
    finding = reports.fault(report, "chain-protocols-differ", names["target"])
    assert reports.faults(report) == [finding]
    assert finding["actions"][0]["entry"] == {"Kind": "service-defaults", "Name": names[forgotten], "Protocol": "http"}

    actions.apply(scenario, finding["actions"])

    scenario.config_entry(entry)
    reports.assert_cleared(lambda: lab.why(error), "chain-protocols-differ", names["target"])


@pytest.mark.proves("protocol-set-only-in-job")
def test_the_jobs_protocol_is_written_where_consul_looks(lab, scenario):
    api, gateway_name = scenario.name("api"), scenario.name("ingress")
    scenario.intention(gateway_name, api)
    scenario.deploy(jobs.app(api, proxy_config={"protocol": "http"}))
    assert reports.faults(lab.meshbot("check", api), target=api) == [], "alone it does no harm"
    gateway_job = jobs.ingress(gateway_name, [api])
    error = scenario.refusal(gateway_job)

    finding = reports.fault(lab.why(error), "protocol-set-only-in-job", api)

    actions.apply(scenario, finding["actions"])

    (gateway,) = scenario.deploy(gateway_job)
    expect(lambda: scenario.via_ingress(gateway, api), 200, api)
    reports.assert_cleared(lambda: lab.why(error), "protocol-set-only-in-job", api)


@pytest.mark.proves("config-entry-key-unknown")
def test_a_refused_key_is_corrected_or_dated(lab, scenario):
    entry = {"Kind": "service-defaults", "Name": scenario.name("api")}

    def said_of(refused):
        return reports.fault(lab.why(refusal(scenario, refused)), "config-entry-key-unknown")["summary"]

    assert 'The nearest valid key is "Protocol". This Consul, 1.8.7, has it' in said_of({**entry, "Protocl": "http"})
    # The manual step: write the key that the report named.
    scenario.config_entry({**entry, "Protocol": "http"})

    assert "needs Consul 1.16.0" in said_of({**entry, "MutualTLSMode": "permissive"})
    assert "needs Consul 1.9.0" in said_of({**entry, "Kind": "service-intentions"})


def test_entries_are_followed_to_where_consuls_compiler_leads(lab, scenario):
    """Screens and lint cannot ask for a compiled chain, so they walk the entries. The two must agree."""
    front, old, moved, real, idle, spare = map(scenario.name, ("front", "old", "moved", "real", "idle", "spare"))
    scenario.speaks_http(front, old, moved, real, idle, spare)
    subsets = {version: {"Filter": f"Service.Meta.version == {version}"} for version in ("v1", "v2")}
    splits = [{"Weight": 60}, {"Weight": 40, "Service": real, "ServiceSubset": "v2"}, {"Weight": 0, "Service": idle}]
    for entry in (
        {"Kind": "service-resolver", "Name": real, "DefaultSubset": "v1", "Subsets": subsets},
        {"Kind": "service-resolver", "Name": moved, "Redirect": {"Service": real}},
        {"Kind": "service-resolver", "Name": old, "Failover": {"*": {"Service": spare}}},
        {"Kind": "service-splitter", "Name": old, "Splits": splits},
        {"Kind": "service-splitter", "Name": front, "Splits": [{"Weight": 100, "Service": old}]},
        router(front, moved),
    ):
        scenario.config_entry(entry)
    mesh = Mesh("lab", datetime.now(UTC))
    routing = mesh.service(front).routing

    def described(fact):
        while True:
            try:
                return {(each.name, each.subset, each.filter, each.fails_over) for each in getattr(routing, fact)}
            except Need as need:
                mesh.store.readings |= {key: Reading(lab.consul.get(key.path)) for key in need.keys}

    wanted = {(old, None, None, True), *((real, name, subset["Filter"], False) for name, subset in subsets.items())}
    assert described("listed_targets") == described("targets") == wanted
