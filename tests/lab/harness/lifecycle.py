"""Starting, finding and stopping the machine's one lab."""

import fcntl
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from tests.lab.harness.errors import LabError
from tests.lab.harness.install import install
from tests.lab.harness.lab import Lab

FOLDER = Path("/var/tmp/meshbot-lab")
STATE = FOLDER / "state.json"
LOCK = Path("/run/meshbot-lab.lock")
CHECKOUT = Path(__file__).parents[3]


def find(state_file=STATE):
    """The running lab that `state_file` describes, or None."""
    try:
        state = json.loads(Path(state_file).read_text())
        # A pid may have been reused since; its network namespace tells.
        alive = str(Path(f"/proc/{state['pid']}/ns/net").readlink()) == state["namespace"]
    except FileNotFoundError:
        return None
    return Lab(state, Path(state_file)) if alive else None


def attach(state_file=STATE):
    if lab := find(state_file):
        return lab
    raise LabError(f"No running lab is described by {state_file}. Start one with `python -m tests.lab up`.")


def start(*, long_lived=False, users_settings=False):
    """Start a lab. Unless long-lived, it ends with this process, however this process ends."""
    install()
    with LOCK.open("w") as lock:
        _take(lock)
        shutil.rmtree(FOLDER, ignore_errors=True)
        FOLDER.mkdir(mode=0o755)
        with (
            socket.create_server(("127.0.0.1", 0), backlog=512) as nomad,
            socket.create_server(("127.0.0.1", 0), backlog=512) as consul,
            (FOLDER / "supervisor.log").open("w") as log,
        ):
            unshare = ["unshare", "--net", "--mount", "--uts", "--ipc", "--pid", "--fork", "--kill-child"]
            arguments = [FOLDER, str(nomad.fileno()), str(consul.fileno()), "long" if long_lived else "owned"]
            arguments.append("users" if users_settings else "quick")
            process = subprocess.Popen(
                [*unshare, sys.executable, "-m", "tests.lab.harness.supervisor", *arguments],
                cwd=CHECKOUT,
                env={**os.environ, "PYTHONPATH": str(CHECKOUT / "src")},
                stdin=subprocess.DEVNULL if long_lived else subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=(lock.fileno(), nomad.fileno(), consul.fileno()),
                start_new_session=True,
            )
    while not STATE.exists():
        if process.poll() is not None:
            log_tail = (FOLDER / "supervisor.log").read_text()[-3000:]
            raise LabError(f"The lab did not start. Its logs are in {FOLDER}.\n{log_tail}")
        time.sleep(0.2)
    lab = attach()
    lab.process = process
    return lab


def stop(lab):
    os.kill(lab.pid, signal.SIGKILL)
    with LOCK.open("w") as lock:
        # The lock is free once the last process has gone. If it stays taken, a waiting run has the folder now.
        deadline = time.monotonic() + 30
        while not _try_lock(lock):
            if not lab.state_file.exists() or time.monotonic() > deadline:
                break
            time.sleep(0.05)
        else:
            shutil.rmtree(FOLDER, ignore_errors=True)
    if lab.process:
        lab.process.communicate()


def _try_lock(lock):
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _take(lock):
    """Wait for another test run's lab to end. A long-lived one would never end."""
    while not _try_lock(lock):
        if (other := find()) and other.state["lifetime"] == "long":
            raise LabError(f"A lab is running. Use it with MESHBOT_LAB={STATE}, or run `python -m tests.lab down`.")
        time.sleep(1)
