"""Process 1 of the lab's namespaces. When it ends, the kernel removes every process, mount and interface in them."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import uuid
from functools import partial
from pathlib import Path

from meshbot.merging import merged
from tests.lab.harness import access, configs, consul_shim, install
from tests.lab.harness.api import Api
from tests.lab.harness.configs import INSIDE
from tests.lab.harness.network import Forwarder
from tests.lab.harness.waiting import wait_for

AGENT_ENV = {"PATH": f"{INSIDE}/bin:{install.SYSTEM_PATH}"}


def _run(*command):
    subprocess.run(command, check=True, env=AGENT_ENV)


def _bind(source, target):
    target.mkdir(parents=True) if source.is_dir() else target.touch()
    _run("mount", "--bind", source, target)


def _prepare_files(folder):
    # Without cgroups Nomad makes none, so none are left on the machine.
    while os.path.ismount("/sys/fs/cgroup"):
        _run("umount", "--lazy", "/sys/fs/cgroup")
    for private in ("/run", "/var/lib/cni"):
        Path(private).mkdir(exist_ok=True)
        _run("mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", private)
    (INSIDE / "bin").mkdir(parents=True)
    (INSIDE / "bin/python").symlink_to(Path(sys.executable).resolve())
    _bind(install.CONSUL, INSIDE / "bin/consul")
    _bind(install.ENVOY, INSIDE / "bin/envoy")
    _bind(install.CNI_PLUGINS, INSIDE / "cni")
    _bind(Path(__file__).parent / "tasks", INSIDE / "tasks")
    _bind(folder, INSIDE / "data")
    (INSIDE / "networks").mkdir()
    for network in configs.cni_networks():
        (INSIDE / f"networks/{network['name']}.conflist").write_text(json.dumps(network))


def _prepare_users():
    """Docker takes any number as a task's `user`, but raw_exec looks it up by name."""
    numbers = [*range(100, 2001), *range(10_000, 10_010), 65_532, 65_534]
    users = [
        "root:x:0:0::/:/bin/sh",
        "nobody:x:65534:65534::/:/bin/sh",
        *(f"{n}:x:{n}:{n}::/:/bin/sh" for n in numbers),
    ]
    (INSIDE / "passwd").write_text("\n".join(users) + "\n")
    _run("mount", "--bind", INSIDE / "passwd", "/etc/passwd")


def _prepare_network():
    socket.sethostname(configs.NODE)
    _run("ip", "link", "set", "lo", "up")
    _run("ip", "link", "add", configs.INTERFACE, "type", "bridge")
    _run("ip", "address", "add", f"{configs.NODE_IP}/24", "dev", configs.INTERFACE)
    _run("ip", "link", "set", configs.INTERFACE, "up")
    # As on a real network, a packet to a virtual IP that misses the proxy gets no answer.
    _run("ip", "route", "add", "blackhole", "240.0.0.0/4")


def _start(name, config, *command):
    file = INSIDE / f"data/{name}.json"
    file.write_text(json.dumps(config, indent=1))
    with (INSIDE / f"data/{name}.log").open("w") as log:
        subprocess.Popen([*command, file], stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=AGENT_ENV, cwd="/")


def _start_agents(users_settings):
    consul = Api(f"http://127.0.0.1:{configs.CONSUL_PORT}", str(uuid.uuid4()))
    consul_config = merged(configs.shared_consul(consul.token), configs.USERS_CONSUL if users_settings else {})
    _start("consul", consul_config, "consul", "agent", "-dev", "-config-file")
    wait_for(lambda: consul.get("/v1/acl/policies"), "Consul's ACL system")
    consul_shim.start(consul)

    agent_token = access.consul_token(consul, "nomad-agent", access.NOMAD_AGENT_RULES)["SecretID"]
    server = merged(configs.shared_nomad_server(agent_token), configs.USERS_NOMAD_SERVER if users_settings else {})
    _start("nomad-server", server, install.nomad_binary(), "agent", "-config")
    anonymous = Api(f"http://127.0.0.1:{configs.NOMAD_PORT}")
    nomad = Api(anonymous.url, wait_for(lambda: anonymous.put("/v1/acl/bootstrap"), "Nomad's ACL system")["SecretID"])
    wait_for(lambda: nomad.get("/.well-known/jwks.json")["keys"], "Nomad's keyring")
    access.trust_workload_identities(consul)
    # A client that starts before the keyring is ready waits up to 30 s to try again.
    _start("nomad-client", configs.shared_nomad_client(agent_token), install.nomad_binary(), "agent", "-config")
    wait_for(lambda: any(node["Status"] == "ready" for node in nomad.get("/v1/nodes")), "the Nomad client")
    return {
        "consul_admin_token": consul.token,
        "nomad_admin_token": nomad.token,
        "consul_reader_token": access.consul_token(consul, "meshbot", access.CONSUL_READER_RULES)["SecretID"],
        "nomad_reader_token": access.nomad_token(nomad, "meshbot", access.NOMAD_READER_RULES)["SecretID"],
    }


def _forward(descriptor, port):
    """The inherited listener was made outside, so it is the way in."""
    listener = socket.socket(fileno=descriptor)
    return "http://" + Forwarder(partial(socket.create_connection, ("127.0.0.1", port)), listener).address


def _end_with_owner():
    sys.stdin.read()
    os._exit(0)


def main(folder, nomad_listener, consul_listener, lifetime, settings):
    pid_outside = int(Path("/proc/self").readlink().name)
    _run("mount", "-t", "proc", "proc", "/proc")
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    if lifetime == "owned":
        threading.Thread(target=_end_with_owner, daemon=True).start()
    _prepare_files(Path(folder))
    _prepare_users()
    _prepare_network()
    state = {
        "version": 1,
        "pid": pid_outside,
        "namespace": str(Path("/proc/self/ns/net").readlink()),
        "lifetime": lifetime,
        "settings": settings,
        "nomad_url": _forward(int(nomad_listener), configs.NOMAD_PORT),
        "consul_url": _forward(int(consul_listener), configs.CONSUL_PORT),
        **_start_agents(users_settings=settings == "users"),
    }
    unfinished = Path(folder, "state.new")
    unfinished.touch(0o600)
    unfinished.write_text(json.dumps(state, indent=1))
    unfinished.rename(Path(folder, "state.json"))
    while True:
        os.wait()


if __name__ == "__main__":
    if os.getpid() != 1:
        sys.exit("This changes mounts and interfaces, so it runs only under `python -m tests.lab up`.")
    main(*sys.argv[1:])
