"""A proxy task: becomes Envoy, and leaves a child that stands in for Consul's xDS server.

Consul 1.8 speaks only xDS v2, which Envoy has dropped. The child reads Consul's HTTP API with the proxy's own token,
and rewrites the files that Envoy watches for its clusters and listeners.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path

import envoy_config
from mesh_view import Consul, ConsulError, resources

SECRETS = Path(os.environ["NOMAD_SECRETS_DIR"])
CDS, LDS = SECRETS / "cds.json", SECRETS / "lds.json"
EAGER_SECONDS = 15
STOCK_IMAGE_UID = 101


def write(file, items):
    """Replace `file` if it would change; Envoy reloads on the rename."""
    text = json.dumps({"resources": items})
    if file.exists() and file.read_text() == text:
        return False
    unfinished = file.with_suffix(".new")
    unfinished.write_text(text)
    unfinished.rename(file)
    return True


def refresh(consul, proxy_id):
    clusters, listeners = resources(consul, consul.get(f"/v1/agent/service/{proxy_id}"))
    return any([write(CDS, clusters), write(LDS, listeners)])


def follow(consul, proxy_id, envoy_pid):
    changed_at = time.monotonic()
    while os.getppid() == envoy_pid:
        time.sleep(0.5 if time.monotonic() - changed_at < EAGER_SECONDS else 2)
        try:
            if refresh(consul, proxy_id):
                changed_at = time.monotonic()
        except (ConsulError, OSError):
            continue  # As with xDS, Envoy keeps the last config that it got.


def main():
    given = json.loads((SECRETS / "envoy_bootstrap.json").read_text())
    proxy_id = given["node"]["id"]
    consul = Consul(given["dynamic_resources"]["ads_config"]["grpc_services"]["initial_metadata"][0]["value"])
    refresh(consul, proxy_id)
    settings = consul.get(f"/v1/agent/service/{proxy_id}")["Proxy"].get("Config") or {}
    config = SECRETS / "envoy.json"
    config.write_text(json.dumps(envoy_config.bootstrap(given, settings, CDS, LDS)))
    envoy_pid = os.getpid()
    if os.fork() == 0:
        follow(consul, proxy_id, envoy_pid)
        return
    if settings.get("transparent"):
        os.setuid(STOCK_IMAGE_UID)
    flags = ["--concurrency", "1", "--disable-hot-restart", "--drain-time-s", "0", "--file-flush-interval-msec", "200"]
    os.execv("/run/lab/bin/envoy", ["envoy", "-c", str(config), *flags, *sys.argv[1:]])


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    main()
