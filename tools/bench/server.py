"""Serves a generated mesh on loopback from a process of its own, adding 20 ms to each request. A stand-in."""

import asyncio
import json
import socket
import sys

from aiohttp import web

from meshbot.simulator.answers import answer
from tests.support.meshes import large_mesh, mesh_of

DELAY = 0.02
SERVICES = 1000
FAULTY = "svc-0613"


def _padded(mesh):
    """Real allocations carry task events and resources, which make up most of a listing."""
    event = {"Type": "Task Setup", "Time": 1, "DisplayMessage": "Building Task Directory", "Details": {"message": "x"}}
    unused = dict.fromkeys(("SetupError", "DriverError", "KillError", "Message", "VaultError", "TaskSignal"), "")
    for allocation in mesh.allocations.values():
        for state in allocation["TaskStates"].values():
            state["Events"] = [{**event, **unused}] * 3 + state["Events"]
    return mesh


async def main():
    mesh = _padded(mesh_of(large_mesh(SERVICES, faulty=FAULTY)))
    rendered, seen = {}, []

    def application(source):
        async def reply(request):
            if request.path == "/requests":
                taken, seen[:] = list(seen), []
                return web.json_response(taken)
            seen.append([source, request.raw_path])
            if (source, request.raw_path) not in rendered:
                rendered[source, request.raw_path] = answer(mesh, source, request.path, request.query)
            given = rendered[source, request.raw_path]
            await asyncio.sleep(DELAY)
            return web.Response(status=given.status, body=given.body, headers=given.headers)

        return web.ServerRunner(web.Server(reply))

    addresses = {}
    for source in ("nomad", "consul"):
        runner, listener = application(source), socket.create_server(("127.0.0.1", 0))
        await runner.setup()
        await web.SockSite(runner, listener).start()
        addresses[source] = f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(json.dumps(addresses), flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main())
