"""The game day's mesh: deploys it, says how it is doing, and puts it back as it was."""

import contextlib
import copy
import shutil
from concurrent.futures import ThreadPoolExecutor

from tests.lab.gameday import shop_jobs
from tests.lab.gameday.traffic import Traffic
from tests.lab.harness.configs import INSIDE, NODE_IP
from tests.lab.harness.jobs import group_of, service_of
from tests.lab.harness.scenario import Scenario, host_port
from tests.lab.harness.waiting import wait_for

STEMS = ("shop", "edge", "web", "checkout", "payments", "ledger", "legder", "catalog", "mailer", "reports")
NODES = {"worker1": ("worker-1", "standard"), "worker2": ("worker-2", "standard"), "storage": ("storage-1", "ssd")}
# Wide enough that a stale address seldom leads to another allocation.
PORT_BLOCKS = range(61_000, 65_400, 100)
CALLS = [("edge", "web"), *((caller, each) for caller, called in shop_jobs.UPSTREAMS.items() for each in called)]
# The request that passes through each service.
PATHS = {"checkout": "/checkout", "payments": "/checkout", "ledger": "/checkout", "catalog": "/catalog"}


class Shop:
    """Its methods take a job's plain name. On a `shared` lab the real names have a suffix, and waits are longer."""

    def __init__(self, lab, settings, *, shared):
        self.lab, self.settings = lab, settings
        self.scenario = Scenario(lab)
        self.patience = 150 if shared else 45
        name = self.scenario.name if shared else str
        self.names = {stem: name(stem) for stem in STEMS} | {key: name(node) for key, (node, _) in NODES.items()}
        self.namespace = self.names["shop"]
        self.world = lab.folder / self.scenario.name("world")
        self.undo = contextlib.ExitStack()
        self.nodes, self.traffic = {}, None
        self._jobs = shop_jobs.build(self.names, settings, INSIDE / "data" / self.world.name)
        self._when_well = {}
        self._gateway_port = None

    def open(self):
        self.world.mkdir()
        self.scenario.defer(lambda: shutil.rmtree(self.world, ignore_errors=True))
        self.lab.nomad.put(f"/v1/namespace/{self.namespace}", {"Name": self.namespace})
        self.scenario.defer(lambda: self.lab.nomad.delete(f"/v1/namespace/{self.namespace}"))
        with ThreadPoolExecutor() as together:
            self.nodes = dict(zip(NODES, together.map(self._start_node, NODES), strict=True))
        self.scenario.speaks_http(*(self.names[stem] for stem in shop_jobs.UPSTREAMS))
        self._deploy(list(self._jobs))
        self.traffic = Traffic(self.request)
        self.scenario.defer(self.traffic.stop)

    def close(self):
        """The jobs stop before they are purged, or their clients would be killed while tasks still run."""
        for stem in self._when_well:
            self.lab.nomad.delete(self._path(stem), namespace=self.namespace, no_shutdown_delay="true")
        for stem in self._when_well:
            self.wait_until_stopped(stem)
        self.scenario.close()

    def _start_node(self, key):
        config = {"name": self.names[key], "client": {"meta": {"disk": NODES[key][1]}}}
        ports = self.scenario.unused_dynamic_ports(PORT_BLOCKS)
        return self.scenario.nomad_client(config, pool=self.namespace, ports=ports)

    def restore(self):
        """Jobs that an incident touched are purged, so that no later one finds its versions and deployments."""
        self.undo.close()
        for file in self.world.iterdir():
            file.unlink()
        touched = [stem for stem in self._jobs if self._history(stem) != self._when_well[stem]]
        for stem in touched:
            self.lab.nomad.delete(self._path(stem), namespace=self.namespace, purge="true", no_shutdown_delay="true")
        self._deploy(touched)

    def _deploy(self, stems):
        intentions = self.lab.consul.get("/v1/connect/intentions")
        allowed = {(each["SourceName"], each["DestinationName"]) for each in intentions if each["Action"] == "allow"}
        for call in {(self.names[caller], self.names[called]) for caller, called in CALLS} - allowed:
            self.scenario.intention(*call)
        for stem in stems:
            self.scenario.submit(self._jobs[stem])
        for stem in stems:
            self.wait_until_well(stem, requests=False, timeout=3 * self.patience)
            self._when_well[stem] = self._history(stem)
        self._gateway_port = host_port(self.allocs("edge")[0], "inbound")
        for stem in ("checkout", "catalog"):
            self.wait_until_well(stem)

    def _history(self, stem):
        allocs = self.get(stem, "/allocations")
        restarts = {each["ID"]: [task["Restarts"] for task in (each["TaskStates"] or {}).values()] for each in allocs}
        return self.get(stem)["JobModifyIndex"], restarts

    # Changing it

    def job(self, stem):
        return copy.deepcopy(self._jobs[stem])

    def release(self, stem, number="2.4", **env):
        """A new version of a job, not yet submitted. None in `env` removes a variable."""
        job = self.job(stem)
        variables = shop_jobs.env_of(job) | {"RELEASE": number} | env
        shop_jobs.app_of(job)["Env"] = {key: value for key, value in variables.items() if value is not None}
        return job

    def submit(self, job):
        self.scenario.submit(job)

    def nomad(self, *words, stdin="", admin=True):
        """Run a `nomad` command in the shop's namespace, and return what it printed."""
        done = self.lab.run("nomad", *words, env={"NOMAD_NAMESPACE": self.namespace}, admin=admin, stdin=stdin)
        assert done.returncode == 0, f"nomad {' '.join(words)} exited {done.returncode}: {done.stdout}{done.stderr}"
        return done.stdout

    def trouble(self, name, kind):
        """Give a job or an allocation one of tasks/shop.py's troubles. Returns the function that ends it."""
        (self.world / name).write_text(kind)
        return (self.world / name).unlink

    # Looking at it

    def _path(self, stem):
        return f"/v1/job/{self.names[stem]}"

    def get(self, stem, part=""):
        return self.lab.nomad.get(self._path(stem) + part, namespace=self.namespace)

    def allocs(self, stem, status="running"):
        """The job's allocations that have this status and that Nomad has not stopped, in full, newest first."""
        stubs = [each for each in self.get(stem, "/allocations") if each["ClientStatus"] == status]
        stubs = [each for each in stubs if status == "failed" or each["DesiredStatus"] == "run"]
        stubs.sort(key=lambda each: -each["CreateIndex"])
        return [self.lab.nomad.get(f"/v1/allocation/{each['ID']}", namespace=self.namespace) for each in stubs]

    def deployment(self, stem):
        return self.get(stem, "/deployment") or {"Status": None, "TaskGroups": {}, "JobVersion": None}

    def checks(self, alloc):
        """The status of each of its checks."""
        if service_of(alloc["Job"])["Provider"] == "nomad":
            results = self.lab.nomad.get(f"/v1/client/allocation/{alloc['ID']}/checks", namespace=self.namespace)
            return ["passing" if each["Status"] == "success" else each["Status"] for each in results.values()]
        return [check["Status"] for check in self.scenario.checks(alloc)]

    def request(self, path):
        return self.lab.get(NODE_IP, self._gateway_port, path, host_header=f"{self.names['web']}.example.com")

    def complaint(self, stem, *, requests=True):
        """What shows that a job is not well, or None."""
        job, deployment, allocs = self.get(stem), self.deployment(stem), self.allocs(stem)
        if job["Stop"] or len(allocs) != max(group_of(job)["Count"], 1):
            return f"{len(allocs)} allocations of {stem} run"
        if deployment["Status"] not in ("successful", None):  # Nomad's garbage collection removes one that has ended.
            return f"the deployment of {stem} is {deployment['Status']}"
        for alloc in allocs:
            if alloc["Job"]["Version"] != job["Version"]:
                return f"an allocation of {stem} has an old version"
            if set(checks := self.checks(alloc)) - {"passing"} or (not checks and stem != "edge"):
                return f"the checks of {stem} are {checks}"
        # Enough in a row to reach every instance twice.
        for _ in range(6 if requests and stem in PATHS else 0):
            if (reply := self.request(PATHS[stem])).status != 200:
                return f"{PATHS[stem]} answers {reply.status}"
        return None

    def wait(self, probe, what, *, timeout=None, until=bool):
        return wait_for(probe, what, timeout or self.patience, until=until)

    def wait_until_well(self, stem, *, requests=True, timeout=None):
        def complaint():
            return self.complaint(stem, requests=requests)

        self.wait(complaint, f"{stem} to be well", timeout=timeout, until=lambda found: found is None)

    def wait_until_stopped(self, stem):
        def alive():
            allocs = self.get(stem, "/allocations")
            return [each["ID"] for each in allocs if each["ClientStatus"] in ("pending", "running")]

        self.wait(alive, f"{stem} to stop", until=lambda alive: not alive)

    def wait_until_failing(self, stem, *, always=True):
        """Until customers' requests through this service fail: three in a row, or three in all."""
        path = PATHS[stem]
        if always:
            self.wait(lambda: all(self.request(path).status >= 500 for _ in range(3)), f"{path} to fail")
            return
        for _ in range(3):
            self.wait(lambda: self.request(path).status >= 500, f"{path} to fail")
