"""Answers for the made-up mesh's proxies, from an example's `replies`.

`envoy SERVICE PATH` gives that service an admin address, and `exec SERVICE PATH` turns exec on. A list holds
successive replies. `exec SERVICE sockets` lists what listens, each as `ADDRESS:PORT UID`.
"""

import json
import re
from collections import Counter
from ipaddress import ip_address
from typing import Any

import httpx

from meshbot.config.envoy import EnvoyConfig
from meshbot.simulator.description import Given, with_times
from meshbot.simulator.mesh import ExampleMesh
from meshbot.sources.envoy.kinds import ADMIN_PATHS, SOCKETS
from meshbot.sources.http.replies import RequestFailed

_TIME_IN_A_LOG = re.compile(r"time:now[+-]\d+")
# What a path gives when the example does not write it.
_QUIET: dict[str, Any] = {
    "/server_info": {},
    "/stats": "server.uptime: 600",
    "/clusters": {},
    "/config_dump": {"configs": [{"@type": "type.googleapis.com/envoy.admin.v3.ListenersConfigDump"}]},
}


def with_log_times(given: Given) -> Given:
    logs = {name: _TIME_IN_A_LOG.sub(lambda found: with_times(found[0]), log) for name, log in given.logs.items()}
    return given.model_copy(update={"logs": logs})


class ExampleProxies:
    def __init__(self, mesh: ExampleMesh | None) -> None:
        self._replies = mesh.replies if mesh else {}
        self._jobs = {key: each["JobID"] for key, each in mesh.allocations.items()} if mesh else {}
        self._asked: Counter[str] = Counter()
        written = [key.split() for key in self._replies]
        self.config = EnvoyConfig(
            admin={words[1]: f"http://{words[1]}.invalid:19000" for words in written if words[0] == "envoy"},
            exec=any(words[0] == "exec" for words in written),
            sample_seconds=0.001,
        )

    def answer(self, request: httpx.Request) -> httpx.Response:
        status, body = self._reply("envoy", request.url.host.removesuffix(".invalid"), request.url.path)
        return httpx.Response(status, stream=httpx.ByteStream(body))

    async def execute(self, allocation: str, task: str, admin_port: int, page: str) -> bytes:
        job = self._jobs[allocation]
        if page == SOCKETS and isinstance(listening := self._replies.get(f"exec {job} {SOCKETS}"), list):
            return "\n".join(("sl local_address", *map(_socket_row, listening))).encode()
        status, body = self._reply("exec", job, ADMIN_PATHS.get(page, page).partition("?")[0])
        if status != httpx.codes.OK:
            raise RequestFailed(f"exec in the proxy's task failed ({status})")
        return body

    def _reply(self, route: str, service: str, path: str) -> tuple[int, bytes]:
        key = f"{route} {service} {path}"
        reply = self._replies.get(key, _QUIET.get(path, {"status": 404}))
        if isinstance(reply, list):
            reply = reply[min(self._asked[key], len(reply) - 1)]
            self._asked[key] += 1
        if isinstance(reply, dict) and set(reply) == {"status"}:
            return reply["status"], b""
        return 200, (reply if isinstance(reply, str) else json.dumps(reply)).encode()


def _socket_row(socket: str) -> str:
    endpoint, uid = socket.split()
    host, _, port = endpoint.rpartition(":")
    local = f"{ip_address(host).packed[::-1].hex().upper()}:{int(port):04X}"
    return f"   0: {local} 00000000:0000 0A 00000000:00000000 00:00000000 00000000 {uid} 0 1"
