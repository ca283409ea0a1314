"""Opens routes to the lab's proxies for one run of meshbot, and keeps requests flowing meanwhile."""

import contextlib
import json
import os
import socket
import subprocess
import threading
import time
from datetime import UTC, datetime
from urllib.parse import urlsplit

from meshbot.facts.envoy.proxy import STARTING
from tests.lab.harness import access, network
from tests.lab.harness.configs import NODE_IP
from tests.lab.harness.lab import MESHBOT
from tests.lab.harness.scenario import proxy_task

METRICS = {"metrics_ranges": [f"{NODE_IP}/32"]}
_READ_LOGS = '["read-logs", "read-fs"]'


def configured(folder, **envoy):
    """An environment whose config file opens these routes, and suppresses nothing."""
    file = folder / f"meshbot-{len(list(folder.iterdir()))}.yaml"
    file.write_text(json.dumps({"deadline": 60, "clusters": {"default": {"envoy": envoy}}}))
    return {"MESHBOT_CONFIG": str(file), "MESHBOT_DB": str(folder / "history.db")}


def nomad_token(scenario, *capabilities):
    """The reader's rights, with these in place of reading logs."""
    assert _READ_LOGS in access.NOMAD_READER_RULES
    return {
        "NOMAD_TOKEN": scenario.nomad_token(access.NOMAD_READER_RULES.replace(_READ_LOGS, json.dumps(capabilities)))
    }


def exec_token(scenario):
    return nomad_token(scenario, "read-logs", "read-fs", "alloc-exec", "alloc-node-exec")


def admin_address(scenario, alloc):
    """Reachable from outside the lab's network."""
    tasks = [task["Name"] for task in alloc["Job"]["TaskGroups"][0]["Tasks"]]
    forwarder = scenario.lab.forward(19000 + tasks.index(proxy_task(alloc)), "127.0.0.2", alloc=alloc)
    scenario.defer(forwarder.close)
    return forwarder.address


def outside(lab, *arguments, env, stdin=""):
    """Runs meshbot outside the lab's network, where forwarded ports are, and returns its report."""
    variables = {"PATH": os.environ["PATH"], **lab.env(), **env}
    done = subprocess.run([MESHBOT, *arguments, "--json"], env=variables, input=stdin, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def tapped_nomad(scenario):
    """An environment that sends Nomad's requests through a tap, and the bytes that pass it."""
    sent = bytearray()
    url = urlsplit(scenario.lab.nomad.url)

    class Tapped(socket.socket):
        def sendall(self, data):
            sent.extend(data)
            super().sendall(data)

    forwarder = network.Forwarder(lambda: Tapped(fileno=socket.create_connection((url.hostname, url.port)).detach()))
    scenario.defer(forwarder.close)
    return {"NOMAD_ADDR": f"http://{forwarder.address}"}, sent


def dumped(scenario, alloc, folder, *paths):
    """The --envoy-dump flags for these admin pages of a proxy."""
    flags = []
    for path in paths:
        file = folder / f"dump-{len(list(folder.iterdir()))}"
        file.write_text(scenario.envoy_admin(alloc, path))
        flags += ["--envoy-dump", str(file)]
    return flags


@contextlib.contextmanager
def traffic(request, clients=1):
    """Repeats `request()` until the block ends. Yields the replies so far."""
    replies, stop = [], threading.Event()

    def repeat():
        while not stop.is_set():
            replies.append(request())
            time.sleep(0.1)

    threads = [threading.Thread(target=repeat) for _ in range(clients)]
    for thread in threads:
        thread.start()
    try:
        yield replies
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def routes_in(finding):
    """The routes that its evidence came by."""
    origins = (line["origin"] for line in finding["evidence"] if line["source"] == "envoy")
    return {origin.split()[0].rstrip(":") for origin in origins}


def wait_until_started(alloc):
    """meshbot finds nothing missing in a proxy that has only just started."""
    started = datetime.fromisoformat(alloc["TaskStates"][proxy_task(alloc)]["StartedAt"])
    time.sleep(max(0, (started + STARTING - datetime.now(UTC)).total_seconds()))
