"""Reads Envoy by the configured access methods, and hands every other resource to the reader that it wraps."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable, Mapping

import httpx

from meshbot.config.settings import Cluster
from meshbot.redact import redact_text
from meshbot.sources.envoy import kinds
from meshbot.sources.envoy.pages import page_from_reply
from meshbot.sources.envoy.sockets import sockets_from
from meshbot.sources.http.replies import RequestFailed, read_body
from meshbot.sources.resources import Key, Reader, Reading, time_allowed
from meshbot.textfile import MEGABYTE

MAX_REPLY_BYTES = 24 * MEGABYTE
MAX_REQUESTS = 8
MAX_REASON_LENGTH = 240

# Given an allocation, a task, an admin port and a page, gives that page.
Execute = Callable[[str, str, int, str], Awaitable[bytes]]


class EnvoyReader:
    """`transport` and `execute` replace the network, for examples."""

    def __init__(
        self,
        inner: Reader,
        cluster: Cluster,
        environ: Mapping[str, str],
        deadline: float,
        transport: httpx.AsyncBaseTransport | None = None,
        execute: Execute | None = None,
    ) -> None:
        self._inner = inner
        self._cluster = cluster
        self._config = cluster.envoy
        self._environ = environ
        self._deadline = deadline
        self._transport = transport
        self._execute = execute
        self._requests = asyncio.Semaphore(MAX_REQUESTS)

    async def aclose(self) -> None:
        if self._transport:
            await self._transport.aclose()
        await self._inner.aclose()

    async def read(self, key: Key, *, searching: bool) -> Reading:
        if key.kind.source != "envoy":
            return await self._inner.read(key, searching=searching)
        config = self._config
        if key.kind is kinds.ACCESS:
            return Reading({"ranges": list(config.metrics_ranges), "admin": sorted(config.admin), "exec": config.exec})
        page = key.identity[-1]
        if page == kinds.LATER_STATS:
            await asyncio.sleep(config.sample_seconds)
        # One silent access method must leave time to try the next.
        patience = time_allowed.get(self._deadline) * 0.3
        try:
            async with self._requests, asyncio.timeout(patience):
                text = (await self._fetch(key, page)).decode(errors="replace")
        except TimeoutError:
            return Reading(failure=f"{_route(key)} did not answer within {patience:g} s")
        except (httpx.TransportError, OSError):
            return Reading(failure=f"{_route(key)} cannot be reached, or broke off its reply")
        except RequestFailed as error:
            return Reading(failure=redact_text(str(error))[:MAX_REASON_LENGTH])
        data = sockets_from(text) if page == kinds.SOCKETS else page_from_reply(page.removeprefix("later-"), text)
        return (
            Reading(failure=f"{_route(key)} gave something else than Envoy's {page}") if data is None else Reading(data)
        )

    async def _fetch(self, key: Key, page: str) -> bytes:
        """The allow-list: whatever a fact or a playbook asks for, nothing else is sent."""
        config = self._config
        match key.kind, key.identity:
            case kinds.ADMIN, (service, _) if service in config.admin and page in kinds.ADMIN_PATHS:
                return await self._get(_route(key), config.admin[service] + kinds.ADMIN_PATHS[page])
            case kinds.METRICS, (host, port, path, "stats" | kinds.LATER_STATS) if (
                kinds.in_ranges(host, config.metrics_ranges)
                and _is_port(port)
                and path in kinds.LISTENER_PATHS.values()
            ):
                host = f"[{host}]" if ":" in host else host
                return await self._get(_route(key), f"http://{host}:{port}{path}{kinds.STATS_QUERY}")
            case kinds.EXEC, (allocation, task, port, _) if (
                config.exec and _is_port(port) and page in (*kinds.ADMIN_PATHS, kinds.SOCKETS)
            ):
                return await self._executor()(allocation, task, int(port), page)
        raise RequestFailed(f"the configuration does not let meshbot read {key.path}")

    async def _get(self, label: str, url: str) -> bytes:
        if self._transport is None:
            secure = any(address.startswith("https:") for address in self._config.admin.values())
            context = ssl.create_default_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            # A cancelled request can cost a bounded pool a place for good; the semaphore is the bound here.
            limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
            self._transport = httpx.AsyncHTTPTransport(verify=context, limits=limits, trust_env=False)
        # The transport is used without a client, so nothing can follow a redirect or pick up a proxy.
        request = httpx.Request("GET", url, headers={"User-Agent": "meshbot"})
        response = await self._transport.handle_async_request(request)
        try:
            if response.status_code != httpx.codes.OK:
                raise RequestFailed(f"{label} answered {response.status_code}")
            return await read_body(label, response, MAX_REPLY_BYTES)
        finally:
            await response.aclose()

    def _executor(self) -> Execute:
        if self._execute is None:
            # Imported here, since aiohttp is slow to load and exec is off unless configured.
            from meshbot.sources.envoy.execution import NomadExec

            self._execute = NomadExec(self._cluster.nomad, self._environ, MAX_REPLY_BYTES).read
        return self._execute


def _is_port(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) <= 5 and 0 < int(text) < 2**16


def _route(key: Key) -> str:
    if key.kind is kinds.METRICS:
        return f"the metrics listener at {key.identity[0]}:{key.identity[1]}"
    return f'the admin address for "{key.identity[0]}"' if key.kind is kinds.ADMIN else "exec in the proxy's task"
