"""Whether a node would take a group. The replies are written, in the shape of Nomad's."""

from datetime import UTC, datetime

import pytest

from meshbot.facts.core.values import Unknown
from meshbot.facts.mesh import Mesh
from meshbot.sources.kinds import nomad
from meshbot.sources.resources import Reading

NODE = {
    "ID": "n1",
    "Name": "node-1",
    "NodeClass": "db",
    "Attributes": {"consul.version": "1.21.2", "cpu.numcores": "16"},
    "Meta": {"disks": "ssd, nvme"},
    "Drivers": {"docker": {"Detected": True, "Healthy": True}, "exec": {"Detected": True}},
    "NodeResources": {"Memory": {"MemoryMB": 1100}, "Networks": [{"Mode": "host"}]},
    "ReservedResources": {"Memory": {"MemoryMB": 100}},
    "HostVolumes": {"orders": {}},
}


def task(memory=100, driver="docker", **lifecycle):
    return {"Name": "app", "Driver": driver, "Resources": {"MemoryMB": memory}, "Lifecycle": lifecycle or None}


def port(number):
    return {"Networks": [{"Mode": "host", "ReservedPorts": [{"Label": "http", "Value": number}]}]}


def fits(**group):
    """The node already runs one allocation, which has 400 MB and port 80."""
    mesh = Mesh("test", datetime.now(UTC))
    other = {"ID": "a1", "NodeID": "n1", "TaskGroup": "web", "ClientStatus": "running"}
    other["Job"] = {"ID": "web", "TaskGroups": [{"Name": "web", "Tasks": [task(400)], **port(80)}]}
    replies = {
        nomad.JOB("default", "api"): {"ID": "api", "TaskGroups": [{"Name": "api", "Tasks": [task()], **group}]},
        nomad.NODE("n1"): NODE,
        nomad.ALLOCATIONS(mesh.listed_namespace): [other],
        nomad.ALLOCATION("a1"): other,
    }
    mesh.store.readings.update({key: Reading(data) for key, data in replies.items()})
    return mesh.nomad.job("default", "api").groups.first.needs.met_by(mesh.nomad.node("n1"))


def constraint(*parts):
    return {"Constraints": [dict(zip(("LTarget", "Operand", "RTarget"), parts, strict=False))]}


@pytest.mark.parametrize(
    ("attribute", "operand", "met", "unmet"),
    [
        ("${node.class}", "=", "db", "web"),
        ("${node.unique.name}", "!=", "node-2", "node-1"),
        ("${attr.cpu.numcores}", ">=", "8", "32"),
        ("${attr.consul.version}", "semver", ">= 1.8.0", ">= 1.8.0, < 1.20"),
        ("${node.unique.name}", "regexp", "^node-[12]$", "^edge"),
        ("${meta.disks}", "set_contains", "nvme,ssd", "ssd,hdd"),
        ("${meta.disks}", "set_contains_any", "ssd,hdd", "hdd"),
    ],
)
def test_a_constraint_is_judged_as_nomad_does(attribute, operand, met, unmet):
    assert fits(**constraint(attribute, operand, met))
    assert not fits(**constraint(attribute, operand, unmet))


@pytest.mark.parametrize(
    ("group", "fitting"),
    [
        pytest.param(constraint("${meta.rack}", "is_set"), False, id="a key that is not set"),
        pytest.param(constraint("${meta.rack}", "!=", "r1"), True, id="which differs from any value"),
        pytest.param({"Tasks": [task(600)]}, True, id="all the memory that is free"),
        pytest.param({"Tasks": [task(601)]}, False, id="more than is free"),
        pytest.param({"Tasks": [task(600), task(500, Hook="prestart")]}, True, id="a prestart task ends first"),
        pytest.param({"Tasks": [task(600), task(1, Hook="prestart", Sidecar=True)]}, False, id="a sidecar does not"),
        pytest.param({"Tasks": [task(driver="exec")]}, False, id="an unhealthy driver"),
        pytest.param({"Volumes": {"data": {"Type": "host", "Source": "orders"}}}, True, id="its host volume"),
        pytest.param({"Volumes": {"data": {"Type": "host", "Source": "carts"}}}, False, id="another host volume"),
        pytest.param(port(81), True, id="a free port"),
        pytest.param(port(80), False, id="a taken port"),
        pytest.param({"Networks": [{"Mode": "bridge"}]}, False, id="a network that it lacks"),
    ],
)
def test_a_node_takes_a_group_only_if_it_has_all_that_is_asked_for(group, fitting):
    assert fits(**group) is fitting


@pytest.mark.parametrize(
    "group", [constraint("${attr.consul.version}", "version", "~> 1.21"), {"Volumes": {"data": {"Type": "csi"}}}]
)
def test_what_cannot_be_worked_out_is_unknown(group):
    with pytest.raises(Unknown):
        fits(**group)
