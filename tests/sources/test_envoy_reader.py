"""The reader's guards, against mock transports and a written stand-in for Nomad's exec API on loopback."""

import asyncio
import base64
import json

import httpx
import pytest
from aiohttp import web
from pydantic import ValidationError

from meshbot.config.agents import ConsulConfig, NomadConfig
from meshbot.config.envoy import EnvoyConfig
from meshbot.config.settings import Cluster
from meshbot.sources.envoy import kinds, reader
from meshbot.sources.resources import NoReader
from tests.support import envoy_pages as written

OPEN = EnvoyConfig(metrics_ranges=("192.0.2.0/24",), admin={"web": "web.invalid:19000"})
ADMIN_STATS = kinds.ADMIN("web", "stats")


def reply(text="", status=200, **headers):
    return httpx.Response(status, headers=headers, stream=httpx.ByteStream(text.encode()))


async def read(
    key, config=OPEN, answer=lambda _: reply(written.stats_text()), nomad="http://nomad.invalid", deadline=20
):
    sent = []

    def handle(request):
        sent.append(request)
        return answer(request)

    async def no_exec(*arguments):
        sent.append(arguments)
        return b""

    cluster = Cluster("test", NomadConfig(address=nomad, token_env="T"), ConsulConfig(address="consul.invalid"), config)
    execute = no_exec if nomad.endswith(".invalid") else None
    envoy = reader.EnvoyReader(
        NoReader("inner"), cluster, {"T": "t0ken"}, deadline, httpx.MockTransport(handle), execute
    )
    return await envoy.read(key, searching=False), sent


async def test_a_listener_in_range_is_read_with_no_credentials():
    reading, (request,) = await read(kinds.METRICS("192.0.2.7", "9102", "/metrics", "stats"))
    assert reading.data["connected"] == 1
    assert (request.method, request.url.host, request.url.path) == ("GET", "192.0.2.7", "/metrics")
    assert "t0ken" not in str(request.headers.raw)


@pytest.mark.parametrize(
    ("key", "config"),
    [
        (kinds.METRICS("192.0.2.7", "9102", "/metrics", "stats"), EnvoyConfig()),
        (kinds.METRICS("198.51.100.7", "9102", "/metrics", "stats"), OPEN),
        (kinds.METRICS("node.invalid", "9102", "/metrics", "stats"), OPEN),
        (kinds.METRICS("192.0.2.7", "9102", "/quitquitquit", "stats"), OPEN),
        (kinds.METRICS("192.0.2.7", "1@node.invalid", "/metrics", "stats"), OPEN),
        (kinds.ADMIN("api", "stats"), OPEN),
        (kinds.ADMIN("web", "/quitquitquit"), OPEN),
        (kinds.EXEC("alloc", "task", "19001", "stats"), OPEN),
        (kinds.EXEC("alloc", "task", "19001; id", "stats"), EnvoyConfig(exec=True)),
        (kinds.EXEC("alloc", "task", "19001", "/quitquitquit"), EnvoyConfig(exec=True)),
    ],
)
async def test_nothing_is_sent_beyond_what_is_configured(key, config):
    reading, sent = await read(key, config)
    assert sent == []
    assert "does not let meshbot" in reading.failure


@pytest.mark.parametrize(
    ("response", "said"),
    [
        (lambda: reply(status=302, location="http://elsewhere.invalid/"), "answered 302"),
        (lambda: reply("<html>login</html>"), "something else than Envoy's stats"),
        (lambda: reply("x" * 2000), "larger than the limit"),
    ],
)
async def test_a_bad_reply_is_a_reason(response, said, monkeypatch):
    monkeypatch.setattr(reader, "MAX_REPLY_BYTES", 1000)
    reading, sent = await read(ADMIN_STATS, answer=lambda _: response())
    assert len(sent) == 1
    assert said in reading.failure


async def test_a_dripping_reply_ends_at_the_deadline():
    async def drip():
        while True:
            yield b" "
            await asyncio.sleep(0.01)

    reading, _ = await read(ADMIN_STATS, answer=lambda _: httpx.Response(200, content=drip()), deadline=0.5)
    assert "did not answer within 0.15 s" in reading.failure


@pytest.mark.parametrize(
    "given",
    [
        {"metrics_ranges": ["nodes"]},
        {"admin": {"web": "http://u:p@web.invalid"}},
        {"admin": {"web": "web.invalid/stats"}},
    ],
)
def test_a_bad_setting_is_refused(given):
    with pytest.raises(ValidationError):
        EnvoyConfig.model_validate(given)


async def through_exec(handler):
    seen = []

    async def recorded(request):
        seen.append(request)
        return await handler(request)

    runner = web.ServerRunner(web.Server(recorded))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        key, nomad = kinds.EXEC("alloc", "proxy", "19001", "config"), f"http://127.0.0.1:{runner.addresses[0][1]}"
        return (await read(key, EnvoyConfig(exec=True), nomad=nomad))[0], seen
    finally:
        await runner.cleanup()


def printing(**streams):
    async def handler(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        assert await socket.receive_json() == {"stdin": {"close": True}}
        for name, text in streams.items():
            for part in (text[:50], text[50:]):
                await socket.send_json({name: {"data": base64.b64encode(part.encode()).decode()}})
        await socket.send_json({"exited": True, "result": {}})
        await socket.close()
        return socket

    return handler


def chunked(body):
    return f"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n{len(body):x}\r\n{body}\r\n0\r\n\r\n"


async def test_exec_runs_the_fixed_command_and_keeps_no_secret():
    reading, (request,) = await through_exec(printing(stdout=chunked(written.config_dump())))
    assert json.loads(request.query["command"])[-2:] == ["19001", "/config_dump"]
    assert request.headers["X-Nomad-Token"] == "t0ken"
    assert reading.data["listeners"][0]["name"] == "public_listener:0.0.0.0:21000"
    assert written.TOKEN not in json.dumps(reading.data)


@pytest.mark.parametrize(
    ("streams", "said"),
    [
        ({"stderr": 'exec: "bash": executable file not found'}, "executable file not found"),
        ({"stdout": chunked(written.config_dump())[:400]}, "broke off"),
    ],
)
async def test_a_failed_exec_says_why(streams, said):
    reading, _ = await through_exec(printing(**streams))
    assert said in reading.failure


async def test_exec_follows_no_redirect():
    async def redirect(_):
        return web.Response(status=307, headers={"Location": "/elsewhere"})

    reading, seen = await through_exec(redirect)
    assert len(seen) == 1
    assert "redirect" in reading.failure
