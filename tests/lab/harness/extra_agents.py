"""Short-lived agents beside the shared ones, for faults that need another version or configuration."""

import contextlib
import json
import os
import shutil
import signal
import subprocess

from meshbot.merging import merged
from tests.lab.harness import configs, install
from tests.lab.harness.api import Api
from tests.lab.harness.waiting import wait_for


class ExtraAgent:
    """`api` reaches it from the test; `env` points meshbot at it from inside the lab. It has no ACLs by default."""

    def __init__(self, lab, program):
        self._lab = lab
        self._program = program
        self._process = None
        self._removed = False
        self.pool = self.node_id = None  # set for a client of the shared cluster
        self.port, self.folder = self._claim_ports()
        self.name = f"{program}-{self.port}"
        self.address = f"127.0.0.1:{self.port}"
        # By this address the shim tells one Nomad client's services from another's.
        self.shim_address = f"127.0.1.{(self.port - 10_000) // 10 + 1}:{configs.CONSUL_SHIM_PORT}"
        self.forwarder = lab.forward(self.port)
        self.api = Api(f"http://{self.forwarder.address}")
        prefix = "NOMAD" if program == "nomad" else "CONSUL_HTTP"
        self.env = {f"{prefix}_ADDR": f"http://{self.address}", f"{prefix}_TOKEN": None}

    def _claim_ports(self):
        """Making the folder claims its ten ports, against other test runs too."""
        for port in range(10_000, 10_500, 10):
            folder = self._lab.folder / f"agent-{port}"
            with contextlib.suppress(FileExistsError):
                folder.mkdir()
                return port, folder
        raise AssertionError("50 extra agents were left running")

    def start(self, config=None, *, version=install.NOMAD_VERSION, wait=True):
        """Start, or restart, with `config` laid over the lab's defaults. `version` is Nomad's."""
        self.stop()
        if self._program == "nomad":
            inside = configs.INSIDE / "data" / self.folder.name
            base = configs.nomad_server(self.name, self.port, inside / "data")
            base["client"]["alloc_dir"] = str(inside / "alloc")  # only root may enter the data folder
            command = [install.nomad_binary(version), "agent", "-config"]
        else:
            base = configs.consul_agent(self.name, self.port)
            command = [install.CONSUL, "agent", "-dev", "-config-file"]
        file = self.folder / "config.json"
        file.write_text(json.dumps(merged(base, config or {})))
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                ["nsenter", f"--target={self._lab.pid}", "--net", "--mount", "--pid", "--uts", *command, file],
                env={"PATH": f"{configs.INSIDE}/bin:{install.SYSTEM_PATH}"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        if wait:
            wait_for(self._has_leader, f"{self.name} to elect a leader")
        return self

    def _has_leader(self):
        assert self.is_running, f"{self.name} exited:\n{self.log()[-2000:]}"
        return self.api.get("/v1/status/leader")

    @property
    def is_running(self):
        return self._process is not None and self._process.poll() is None

    def log(self):
        return (self.folder / "log").read_text()

    def stop(self):
        if self.is_running:
            # nsenter must outlive its child to reap it, or the lab's own shutdown would wait for the machine's init.
            children = subprocess.run(["ps", "-o", "pid=", "--ppid", str(self._process.pid)], capture_output=True)
            for pid in children.stdout.split() or [self._process.pid]:
                os.kill(int(pid), signal.SIGKILL)
            self._process.wait()

    def lose_power(self):
        """Kill the agent together with every task that it has started."""
        table = subprocess.run(["ps", "-e", "-o", "pid=,ppid="], capture_output=True, text=True).stdout
        parents = dict(map(int, row.split()) for row in table.splitlines())
        family = [self._process.pid]
        for member in family:
            family += [pid for pid, parent in parents.items() if parent == member]
        self.stop()
        for pid in family[2:]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def power_on(self):
        """Start a Nomad client again, as it was."""
        self.start(json.loads((self.folder / "config.json").read_text()) | {"server": None})

    def remove(self):
        if self._removed:
            return
        self._removed = True
        self.stop()
        self.forwarder.close()
        shutil.rmtree(self.folder, ignore_errors=True)
