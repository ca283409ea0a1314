"""Nodes that lack what a Connect job needs, or that are lost. Each test has a client of its own."""

import json
import secrets
import shutil
from pathlib import Path
from uuid import uuid4

import pytest

from meshbot.merging import merged
from tests.lab.harness import actions, configs, jobs, reports
from tests.lab.harness.configs import CNI_PATH_WITH_CONSUL_CNI, INSIDE
from tests.lab.harness.waiting import wait_for
from tests.lab.test_tasks import event_of, failed_allocation


def placement_failure(scenario, job):
    """What `nomad job status` prints for a job that waits."""
    scenario.submit(job)

    def printed():
        status = scenario.lab.run("nomad", "job", "status", job["ID"]).stdout
        return status.partition("Placement Failure")[2].partition("\n\n")[0]

    return wait_for(printed, f"{job['ID']} to be turned away")


def restart(node, changes):
    node.start(merged(json.loads((node.folder / "config.json").read_text()), changes) | {"server": None})


def on(node, job):
    return job | {"NodePool": node.pool}


def heals_by_hand(lab, scenario, job, cause, mend):
    error = placement_failure(scenario, job)
    finding = reports.fault(lab.why(error, "--job", job["ID"]), cause, job["ID"])
    assert {action["kind"] for action in finding["actions"]} == {"manual"}

    mend()

    scenario.settled(job)
    reports.assert_cleared(lambda: lab.why(error, "--job", job["ID"]), cause, job["ID"])
    return finding


@pytest.mark.proves("consul-cni-absent")
def test_a_transparent_job_waits_until_consul_cni_is_installed(lab, scenario):
    node = scenario.nomad_client()
    job = on(node, jobs.app(scenario.name("api"), check=False))
    jobs.service_of(job)["Connect"]["SidecarService"]["Proxy"]["TransparentProxy"] = {"NoDNS": True}

    def install():
        # The plugin is the lab's stand-in.
        restart(node, {"client": {"cni_path": CNI_PATH_WITH_CONSUL_CNI}})

    finding = heals_by_hand(lab, scenario, job, "consul-cni-absent", install)
    assert "consul-cni not found" in reports.text_of(finding)


def test_a_transparent_job_gets_no_consul_dns_while_that_listens_on_loopback(lab, scenario):
    """Found but not healed: the fix would restart the shared Consul."""
    node = scenario.nomad_client({"client": {"cni_path": CNI_PATH_WITH_CONSUL_CNI}})
    job = on(node, jobs.app(scenario.name("api"), check=False))
    jobs.service_of(job)["Connect"]["SidecarService"]["Proxy"]["TransparentProxy"] = {}
    (alloc,) = scenario.deploy(job)
    assert not (alloc["NetworkStatus"]["DNS"] or {}).get("Servers")

    finding = reports.fault(lab.meshbot("check", job["ID"]), "tproxy-dns-unavailable", job["ID"], status="likely")

    assert "no address but loopback" in finding["summary"]


@pytest.mark.proves("cni-plugins-absent")
def test_a_bridge_job_waits_until_the_plugins_are_installed(lab, scenario):
    node = scenario.nomad_client({"client": {"cni_path": f"{INSIDE}/no-plugins"}})
    job = on(node, jobs.app(scenario.name("api")))

    def install():
        restart(node, {"client": {"cni_path": f"{INSIDE}/cni"}})

    finding = heals_by_hand(lab, scenario, job, "cni-plugins-absent", install)
    assert "lacks bridge, firewall" in reports.text_of(finding)


@pytest.mark.proves("consul-not-fingerprinted")
def test_a_job_waits_until_the_client_finds_consul(lab, scenario):
    node = scenario.nomad_client({"consul": {"address": "127.0.0.1:1"}})
    job = on(node, jobs.app(scenario.name("api")))

    def correct_the_address():
        restart(node, {"consul": {"address": node.shim_address}})

    finding = heals_by_hand(lab, scenario, job, "consul-not-fingerprinted", correct_the_address)
    assert "consul.version is not set" in reports.text_of(finding)


@pytest.mark.proves("cni-network-absent")
def test_a_misspelled_network_is_corrected(lab, scenario):
    name = scenario.name("api")
    error = placement_failure(scenario, jobs.app(name, mode="cni/maped"))

    finding = reports.fault(lab.why(error), "cni-network-absent", name)
    assert f'"{configs.CNI_WITH_PORTMAP}"' in finding["summary"]

    (fixed,) = actions.apply(scenario, finding["actions"])

    scenario.settled(fixed)
    reports.assert_cleared(lambda: lab.why(error), "cni-network-absent", name)


@pytest.mark.proves("static-port-taken")
def test_a_taken_static_port_is_given_up(lab, scenario):
    holder, name, port = scenario.name("first"), scenario.name("second"), 18_000 + secrets.randbelow(900)
    scenario.deploy(jobs.app(holder, static=port), healthy=False)
    error = placement_failure(scenario, jobs.app(name, static=port, to=None, local_service_port=None))

    finding = reports.fault(lab.why(error), "static-port-taken", name)
    assert f'static port {port}, which job "{holder}" holds' in finding["summary"]

    (fixed,) = actions.apply(scenario, finding["actions"])

    alloc = scenario.settled(fixed)
    assert lab.consul.get(f"/v1/health/connect/{name}")[0]["Service"]["Proxy"]["LocalServicePort"] == port
    assert lab.get("127.0.0.1", port, alloc=alloc).status == 200
    reports.assert_cleared(lambda: lab.why(error), "static-port-taken", name)


@pytest.mark.proves("job-not-placed")
def test_a_job_waits_until_its_node_has_the_host_volume(lab, scenario):
    node = scenario.nomad_client()
    job = on(node, jobs.app(scenario.name("api")))
    jobs.group_of(job)["Volumes"] = {"data": {"Name": "data", "Type": "host", "Source": "orders"}}
    assert "missing compatible host volumes" in placement_failure(scenario, job)

    finding = reports.fault(lab.meshbot("check", job["ID"]), "job-not-placed", job["ID"])
    assert '1 of 1 node is excluded by "missing compatible host volumes"' in finding["summary"]
    assert "it asks for orders" in finding["summary"]

    restart(node, {"client": {"host_volume": {"orders": {"path": f"{INSIDE}/tasks"}}}})  # the fix's manual step

    scenario.settled(job)
    reports.assert_cleared(lambda: lab.meshbot("check", job["ID"]), "job-not-placed", job["ID"])


@pytest.mark.proves("network-setup-failing-on-node")
def test_a_node_with_no_address_left_fails_allocations_until_a_lease_is_removed(lab, scenario):
    network_name, subnet = scenario.name("small"), f"198.18.{secrets.randbelow(250)}"
    inside = INSIDE / "data" / network_name
    folder = Path(f"/proc/{lab.pid}/root{inside}")
    (folder / network_name).mkdir(parents=True)
    scenario.defer(lambda: shutil.rmtree(folder))
    # With no address of its own, a bridge that a failed add left empty makes the plugin's next add fail too.
    lab.run("ip", "link", "add", scenario.suffix, "address", "02:00:00:00:00:01", "type", "bridge").check_returncode()
    scenario.defer(lambda: lab.run("ip", "link", "delete", scenario.suffix))
    network = configs.cni_networks()[1] | {"name": network_name}
    network["plugins"][1]["bridge"] = scenario.suffix
    network["plugins"][1]["ipam"].update(ranges=[[{"subnet": f"{subnet}.0/30"}]], dataDir=str(inside))
    (folder / "small.conflist").write_text(json.dumps(network))
    lease = folder / network_name / f"{subnet}.2"
    lease.write_text("an-allocation-that-is-gone\r\neth0")
    node_name = scenario.name("node")
    node = scenario.nomad_client({"name": node_name, "client": {"cni_config_dir": str(inside)}})
    job = on(node, jobs.app(scenario.name("api"), mode=f"cni/{network_name}"))
    scenario.submit(job)
    error = event_of(failed_allocation(scenario, job), "app", "network")

    report = lab.why(error)
    finding = reports.fault(report, "network-setup-failing-on-node", node_name)
    assert "no IP addresses available" in finding["summary"]
    assert reports.faults(lab.meshbot("check", job["ID"]), "app-task-down") == []

    lease.unlink()  # the fix's manual step
    (resubmitted,) = actions.apply(scenario, finding["actions"])

    scenario.settled(resubmitted)
    reports.assert_cleared(lambda: lab.why(error), "network-setup-failing-on-node", node_name)


class OwnCluster:
    """A Nomad server that misses a client within seconds, a Consul server, and one node with an agent of each."""

    def __init__(self, lab, scenario):
        self.lab = lab
        self.name = scenario.name("node")
        self.consul_server = scenario.consul_agent()
        joins = {"node_name": self.name, "server": False, "retry_join": [f"127.0.0.1:{self.consul_server.port + 3}"]}
        # With a fixed id the restarted agent is the same member.
        self.consul_config = joins | {"data_dir": str(self.consul_server.folder / "client"), "node_id": str(uuid4())}
        self.consul = scenario.consul_agent(self.consul_config)
        self.server = scenario.nomad_agent({"server": {"heartbeat_grace": "5s", "min_heartbeat_ttl": "1s"}})
        client = {"enabled": True, "servers": [f"127.0.0.1:{self.server.port + 1}"]}
        self.client_config = {"name": self.name, "server": None, "client": client}
        self.client_config["consul"] = {"address": self.consul.address}
        self.client = scenario.nomad_agent(self.client_config)
        self.wait_until("ready")

    def wait_until(self, status):
        wait_for(lambda: [node for node in self.server.api.get("/v1/nodes") if node["Status"] == status], status)

    def why(self, error):
        return self.lab.why(error, env=self.server.env | self.consul_server.env)


@pytest.mark.proves("node-down")
def test_a_lost_node_is_a_fault_until_its_job_runs_again(lab, scenario):
    cluster = OwnCluster(lab, scenario)
    job = jobs.plain_app(scenario.name("api"))
    # Ends by itself, should the test fail while no client is there to stop it.
    jobs.group_of(job)["Tasks"][0]["Config"] = {"command": "sleep", "args": ["200"]}
    jobs.group_of(job)["ReschedulePolicy"] = None
    jobs.service_of(job)["Checks"] = []
    scenario.submit(job, cluster.server.api)

    def count(status):
        return [alloc["ClientStatus"] for alloc in cluster.server.api.get("/v1/allocations")].count(status)

    wait_for(lambda: count("running"), "the job to run")

    cluster.client.stop()

    wait_for(lambda: count("lost"), "the allocation to be lost")
    finding = reports.fault(cluster.why("no healthy upstream"), "node-down", cluster.name)
    assert job["ID"] in finding["summary"]
    asked = cluster.why(f"why is {job['ID']} down?")
    assert [each["cause"] for each in reports.faults(asked) if each["role"] == "root"] == ["node-down"]

    cluster.client.start(cluster.client_config)  # the fix's manual step

    wait_for(lambda: count("running"), "the job to run again")
    reports.assert_cleared(lambda: cluster.why("no healthy upstream"), "node-down", cluster.name)
    cluster.server.api.delete(f"/v1/job/{job['ID']}")
    wait_for(lambda: not count("running"), "the job to stop")


@pytest.mark.proves("consul-agent-down")
def test_a_killed_consul_agent_is_found_on_its_node(lab, scenario):
    cluster = OwnCluster(lab, scenario)

    def agent_is(status):
        checks = cluster.consul_server.api.get(f"/v1/health/node/{cluster.name}")
        return [check for check in checks if (check["CheckID"], check["Status"]) == ("serfHealth", status)]

    wait_for(lambda: agent_is("passing"), "the agent to join")

    cluster.consul.stop()

    wait_for(lambda: agent_is("critical"), "the agent to be missed")
    error = "\n".join(line for line in cluster.consul_server.log().splitlines() if "memberlist: Suspect" in line)
    reports.fault(cluster.why(error), "consul-agent-down", cluster.name)

    cluster.consul.start(cluster.consul_config)  # the fix's manual step

    wait_for(lambda: agent_is("passing"), "the agent to come back")
    reports.assert_cleared(lambda: cluster.why(error), "consul-agent-down", cluster.name)
