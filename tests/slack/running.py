"""Runs the real bot against the stand-in: in this process, or as `meshbot serve`."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager

import aiohttp

from meshbot.config.settings import load_settings
from meshbot.slack.server import Server
from tests.support.clock import eventually

PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")


class Routes:
    address = ""

    async def get(self, path):
        async with aiohttp.ClientSession() as session, session.get(f"http://{self.address}{path}") as response:
            return response.status, await response.text()

    async def metric(self, prefix):
        _, text = await self.get("/metrics")
        return sum(float(line.rpartition(" ")[2]) for line in text.splitlines() if line.startswith(prefix))

    async def until_ready(self, status=200):
        async with asyncio.timeout(60):
            while (await self.get("/readyz"))[0] != status:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    async def idle(self):
        """Returns once everything that was acked has been dealt with, so that silence can be asserted."""
        async with asyncio.timeout(120):
            while await self.metric("meshbot_requests_in_hand"):  # noqa: ASYNC110
                await asyncio.sleep(0.02)


class InProcess(Routes):
    def __init__(self, environ):
        self.server = Server(load_settings(environ))
        self.task = asyncio.create_task(self.server.run())

    async def start(self, slack):
        await eventually(lambda: self.server.address or self.task.done())
        if self.task.done():
            self.task.result()
        self.address = self.server.address
        await self.until_ready()
        slack.events_url = None if self.server.environment.app_token else f"http://{self.address}/slack/events"
        return self

    async def stop(self):
        self.server.stop()
        await self.task


class Process(Routes):
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def log(self):
        return [json.loads(line) for line in self._log.read_text().split("\n")[:-1]]

    async def logged(self, message):
        return (await eventually(lambda: [line for line in self.log if line["message"].startswith(message)]))[0]


@asynccontextmanager
async def serve(environ, log):
    environ = {"PATH": os.environ["PATH"], "PYTHONPATH": os.pathsep.join(sys.path), **environ}
    with log.open("w") as file:
        command = [sys.executable, "-m", "meshbot", "serve"]
        process = await asyncio.create_subprocess_exec(*command, env=environ, stderr=file)
    try:
        running = Process(process, log)
        running.address = (await running.logged("ready"))["listen"]
        yield running
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
