"""A proxy that stands before one agent and misbehaves on request.

with FaultProxy("http://127.0.0.1:4646") as proxy:   # use proxy.url in its place
    proxy.fault = hanging                            # a function of an Exchange
    proxy.only = lambda path: "/allocation/" in path
"""

import contextlib
import functools
import http.client
import json
import select
import socket
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

_NOT_FORWARDED = ("content-length", "transfer-encoding", "accept-encoding", "connection", "host")


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        proxy = self.server
        proxy.requests.append((time.monotonic(), self.path))
        (proxy.fault if proxy.only(self.path) else passing)(self)

    def log_message(self, *_):
        pass

    @property
    def query(self):
        return parse_qs(urlsplit(self.path).query, keep_blank_values=True)

    def upstream(self):
        """The agent's own status, body and headers."""
        with contextlib.closing(http.client.HTTPConnection(self.server.upstream, timeout=30)) as connection:
            connection.request("GET", self.path, headers=_forwarded(self.headers))
            reply = connection.getresponse()
            return reply.status, reply.read(), _forwarded(reply.headers)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def send(self, status, body, headers=None):
        self.begin(status, {"Content-Length": len(body), **(headers or {})})
        self.wfile.write(body)

    def hold(self, seconds):
        """Waits, but no longer than the client does."""
        if select.select([self.connection], [], [], seconds)[0]:
            raise ConnectionAbortedError


def _forwarded(headers):
    return {name: value for name, value in headers.items() if name.lower() not in _NOT_FORWARDED}


class FaultProxy(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, upstream, fault=None, tls=None):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.upstream = urlsplit(upstream).netloc
        self.fault = fault or passing
        self.only = lambda path: True
        self.requests = []
        self.most_connections = 0
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self._tls = tls
        self._open = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def get_request(self):
        connection, address = super().get_request()
        if self._tls:
            return self._tls.wrap_socket(connection, server_side=True, do_handshake_on_connect=False), address
        self._open = [*filter(_is_open, self._open), connection]
        self.most_connections = max(self.most_connections, len(self._open))
        return connection, address

    def handle_error(self, request, client_address):
        """A client that gives up is the point."""


def _is_open(connection):
    try:
        return connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT) != b""
    except OSError as error:
        return isinstance(error, BlockingIOError)


@contextlib.contextmanager
def refusing():
    """The URL of a port that is ours, and on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"


def passing(exchange):
    exchange.send(*exchange.upstream())


def hanging(exchange):
    exchange.hold(120)


def slow(seconds):
    def fault(exchange):
        exchange.hold(seconds)
        passing(exchange)

    return fault


def dripping(exchange):
    exchange.begin(200, {"Content-Length": 100_000})
    while True:
        exchange.wfile.write(b" ")
        exchange.hold(0.02)


def answering(status, body=b"", headers=None):
    return lambda exchange: exchange.send(status, body, headers)


def hanging_up(exchange):
    exchange.close_connection = True


def truncated(exchange):
    _, body, headers = exchange.upstream()
    exchange.send(200, body[: len(body) // 2], headers)


def cut_off(exchange):
    status, body, headers = exchange.upstream()
    exchange.begin(status, {**headers, "Content-Length": len(body)})
    exchange.wfile.write(body[: len(body) // 2])
    exchange.close_connection = True


def endless(exchange):
    exchange.begin(200, {"Connection": "close"})
    while True:
        exchange.wfile.write(b" " * 2**20)


@functools.cache
def bomb():
    """A gigabyte of zeros in a megabyte. After a full flush a block stands alone, so it can be repeated."""
    zipper = zlib.compressobj(wbits=31)
    first, block = (zipper.compress(bytes(2**20)) + zipper.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * 1024


def gzip_bomb(exchange):
    exchange.send(200, bomb(), {"Content-Encoding": "gzip"})


def looping_pages(exchange):
    status, body, headers = exchange.upstream()
    exchange.send(status, body, {**headers, "X-Nomad-NextToken": "again"})


def leaderless(hold):
    """As real agents are: they hold a request for an election, unless it allows stale data."""

    def fault(exchange):
        if exchange.path.startswith("/v1/status/leader"):
            exchange.send(200, b'""')
        elif "stale" in exchange.query:
            status, body, headers = exchange.upstream()
            exchange.send(
                status, body, {name: value for name, value in headers.items() if "leader" not in name.lower()}
            )
        else:
            exchange.hold(hold)
            exchange.send(500, b"No cluster leader")

    return fault


def rewriting(change):
    """`change` is given each JSON object of a reply, and returns what stands in its place."""

    def fault(exchange):
        status, body, headers = exchange.upstream()
        with contextlib.suppress(ValueError):
            body = json.dumps(json.loads(body, object_hook=change)).encode()
        exchange.send(status, body, headers)

    return fault
