"""Runs one of two fixed, read-only commands in a proxy's task, through Nomad's exec API."""

import base64
import contextlib
import http.client
import io
import json
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote, urlsplit

import aiohttp

from meshbot.config.agents import NomadConfig
from meshbot.sources.envoy.kinds import ADMIN_PATHS, SOCKETS
from meshbot.sources.http.credentials import Credentials
from meshbot.sources.http.endpoint import without_password
from meshbot.sources.http.replies import RequestFailed
from meshbot.textfile import MEGABYTE

# The stock image has bash but no curl. The port and the path are arguments, so neither is ever read as code.
_GET = (
    'exec 3<>"/dev/tcp/127.0.0.2/$1"'
    r" && printf 'GET %s HTTP/1.1\r\nHost: envoy\r\nConnection: close\r\n\r\n'"
    ' "$2" >&3 && cat <&3'
)
_LIST_SOCKETS = ("cat", "/proc/net/tcp", "/proc/net/tcp6")


def command_for(page: str, admin_port: int) -> tuple[str, ...]:
    return _LIST_SOCKETS if page == SOCKETS else ("bash", "-c", _GET, "meshbot", str(admin_port), ADMIN_PATHS[page])


class NomadExec:
    def __init__(self, config: NomadConfig, environ: Mapping[str, str], limit: int) -> None:
        self._config = config
        self._credentials = Credentials("Nomad", config, environ)
        self._limit = limit

    async def read(self, allocation: str, task: str, admin_port: int, page: str) -> bytes:
        command = json.dumps(command_for(page, admin_port))
        query = {**self._config.query, "task": task, "tty": "false", "command": command}
        for address in (self._config.address, *self._config.fallback_addresses):
            try:
                output = await self._run(address, f"/v1/client/allocation/{quote(allocation, safe='')}/exec", query)
            except aiohttp.WSServerHandshakeError as error:
                raise _refusal("Permission denied" if error.status == 403 else f"status {error.status}") from error
            except (aiohttp.ClientError, OSError):
                continue
            except (ValueError, TypeError, AttributeError) as error:
                raise RequestFailed("Nomad's exec API sent something unexpected") from error
            return output if page == SOCKETS else _http_body(output)
        raise RequestFailed("Nomad's exec API cannot be reached")

    async def _run(self, address: str, path: str, query: Mapping[str, str]) -> bytes:
        options: dict[str, Any] = {"params": query, "headers": self._credentials.headers(address)}
        url = urlsplit(address)
        base, connector = without_password(address), None
        if url.scheme == "unix":
            base, connector = "http://localhost", aiohttp.UnixConnector(address.removeprefix("unix://"))
        elif url.scheme == "https":
            options["ssl"] = self._credentials.tls
            if self._config.tls_server_name:
                options["server_hostname"] = self._config.tls_server_name
        # A WebSocket handshake has no switch for redirects, and would carry the token along.
        tracing = aiohttp.TraceConfig()
        tracing.on_request_redirect.append(_refuse_redirect)
        async with (
            aiohttp.ClientSession(connector=connector, trace_configs=[tracing]) as session,
            session.ws_connect(base + path, **options) as socket,
        ):
            # Nomad may not report the exit while standard input is open.
            with contextlib.suppress(ConnectionError):
                await socket.send_json({"stdin": {"close": True}})
            return await self._output(socket)

    async def _output(self, socket: aiohttp.ClientWebSocketResponse) -> bytes:
        streams = {"stdout": bytearray(), "stderr": bytearray()}
        while (message := await socket.receive()).type in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            frame = json.loads(message.data)
            for name, held in streams.items():
                held += base64.b64decode((frame.get(name) or {}).get("data") or "")
                if len(held) > self._limit:
                    raise RequestFailed(f"exec gave more than the limit of {self._limit // MEGABYTE} MB")
            if frame.get("exited"):
                if not streams["stdout"]:
                    raise _refusal(streams["stderr"][:2000].decode(errors="replace") or "it printed nothing")
                return bytes(streams["stdout"])
        raise _refusal(str(message.extra or "Nomad closed the connection"))


async def _refuse_redirect(*_: object) -> None:
    raise RequestFailed("Nomad answered with a redirect, which meshbot does not follow")


def _refusal(said: str) -> RequestFailed:
    if said.strip().endswith("Permission denied") and "bash" not in said:
        return RequestFailed("the Nomad token lacks alloc-exec (or alloc-node-exec, for a raw_exec task)")
    return RequestFailed(f"exec in the proxy's task failed ({' '.join(said.split())})")


def _http_body(raw: bytes) -> bytes:
    # All that http.client wants of a socket.
    received: Any = SimpleNamespace(makefile=lambda *_: io.BytesIO(raw))
    response = http.client.HTTPResponse(received)
    try:
        response.begin()
        if response.status != http.client.OK:
            raise RequestFailed(f"Envoy's admin API answered {response.status}")
        return response.read()
    except (http.client.HTTPException, ValueError) as error:
        raise RequestFailed("Envoy's admin API broke off its reply") from error
