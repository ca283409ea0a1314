"""The table of rights, the shipped policies and the resources that meshbot reads must agree."""

import importlib
import pkgutil
from dataclasses import replace
from pathlib import Path

import hcl2
import pytest

import meshbot.sources
from meshbot.doctor.impact import impact_of
from meshbot.doctor.rights import RIGHTS, Samples
from meshbot.sources.http.allowlist import is_allowed
from meshbot.sources.resources import Kind
from tests.sources.asking import playbooks

POLICIES = Path(__file__).parents[2] / "deploy/acl"
MODULES = [
    importlib.import_module(each.name) for each in pkgutil.walk_packages(meshbot.sources.__path__, "meshbot.sources.")
]
KINDS = {
    kind.name: kind
    for module in MODULES
    for kind in vars(module).values()
    if isinstance(kind, Kind) and kind.source in ("nomad", "consul") and kind.path != "{0}"
}
# What the agents answer to any token.
OPEN_PATHS = ("/v1/status/", "/v1/acl/token/self", "/v1/connect/ca/roots", "/v1/catalog/datacenters")


def grants(value, path=()):
    """Each setting of a policy, with the blocks that lead to it."""
    if isinstance(value, dict):
        return {each for key, inner in value.items() if key[:2] != "__" for each in grants(inner, (*path, key))}
    if isinstance(value, list):
        return {each for inner in value for each in grants(inner, path)}
    return {(*path, value)}


@pytest.mark.parametrize("kind", KINDS.values(), ids=list(KINDS))
def test_each_resource_is_allowed_and_names_rights_that_doctor_knows(kind):
    key = kind("a", "b", "c")
    assert is_allowed(kind.source, "GET", key.path, key.query)
    known = {right.name for right in RIGHTS if right.source == kind.source}
    assert set(kind.right.split(" and ")) <= known if kind.right else kind.path.startswith(OPEN_PATHS)


@pytest.mark.parametrize("right", RIGHTS, ids=lambda right: f"{right.source} {right.name}")
def test_each_right_is_used_and_its_probe_needs_it(right):
    assert any(right.is_needed_for(kind("a", "b", "c")) for kind in KINDS.values())
    assert right.is_needed_for(right.probe(Samples("default", "an-allocation")))


@pytest.mark.parametrize("source", ["nomad", "consul"])
def test_the_policies_grant_those_rights_and_nothing_more(source):
    # The agents read HCL 1, which allows two settings on a line.
    rules = [
        each.rule.replace("{ ", "{\n").replace(" }", "\n}").replace(" intentions", "\nintentions") for each in RIGHTS
    ]
    needed = [hcl2.loads(f"{rule}\n") for rule, right in zip(rules, RIGHTS, strict=True) if right.source == source]
    shipped = [hcl2.loads(file.read_text()) for file in POLICIES.glob(f"{source}-*.hcl")]
    assert len(shipped) == 2
    assert grants(shipped) == grants(needed)


async def test_what_a_right_costs_comes_from_the_causes_own_examples():
    ids = ("gateway-token-cannot-write", "sidecar-wrong-local-port", "service-protocol-mismatch")
    few = replace(playbooks(), causes={name: playbooks().causes[name] for name in ids})
    impacts = {(right.source, right.name): each for right, each in (await impact_of(RIGHTS, few)).items()}
    assert impacts["consul", "acl:read"].disables == ["gateway-token-cannot-write"]
    assert "sidecar-wrong-local-port" in impacts["nomad", "read-job"].disables
    assert "service-protocol-mismatch" not in impacts["nomad", "read-job"].disables
    assert impacts["consul", "peering:read"].disables + impacts["consul", "peering:read"].weakens == []
