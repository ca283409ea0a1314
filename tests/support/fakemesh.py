"""A written stand-in for Nomad and Consul: the playbooks' example mesh, served over HTTP on loopback.

    with FakeMesh(WRONG_PORT) as mesh:        # any `given` of a playbook example; {} is the healthy mesh
        load_settings(mesh.env)               # NOMAD_ADDR, CONSUL_HTTP_ADDR and tokens
        mesh.become({})                       # change it in mid-test
        mesh.delay = 0.02                     # seconds added to each request
        mesh.answering.clear()                # hold every request, until .set()
        mesh.intercept = lambda request: None # return an Answer to replace the mesh's own
        mesh.requests                         # every Request so far

The healthy mesh is edge (ingress) -> web -> api, and egress (terminating) -> billing.
"""

import contextlib
import socketserver
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from meshbot.simulator.answers import answer
from meshbot.simulator.description import Given
from meshbot.simulator.mesh import ExampleMesh

NO_LOCAL_PORT = {"service": {"connect.sidecar_service.proxy.local_service_port": None}}
WRONG_PORT = {"jobs": {"web": NO_LOCAL_PORT}}
REFUSED = (
    "upstream connect error or disconnect/reset before headers. reset reason: connection failure, "
    "transport failure reason: delayed connect error: 111"
)


@dataclass(frozen=True)
class Request:
    source: str
    method: str
    path: str
    query: dict
    headers: dict


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that gives up on a slow reply is part of many tests."""


class _UnixServer(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True


class FakeMesh:
    def __init__(self, given=None):
        self.requests = []
        self.delay = 0
        self.answering = threading.Event()
        self.answering.set()
        self.intercept = lambda request: None
        self._servers = []
        self.become(given or {})

    def become(self, given):
        self.mesh = ExampleMesh(Given.model_validate(given))

    def __enter__(self):
        self.env = {
            "NOMAD_ADDR": f"http://{self.serve('nomad')}",
            "NOMAD_TOKEN": "stand-in-nomad-token",
            "CONSUL_HTTP_ADDR": f"http://{self.serve('consul')}",
            "CONSUL_HTTP_TOKEN": "stand-in-consul-token",
        }
        return self

    def __exit__(self, *_):
        self.answering.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def serve(self, source, *, tls=None, socket_path=None):
        """Starts one more listener, and gives its host:port."""
        handler = self._handler(source, over_tcp=not socket_path)
        server = _UnixServer(str(socket_path), handler) if socket_path else _Server(("127.0.0.1", 0), handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self._servers.append(server)
        return None if socket_path else f"127.0.0.1:{server.server_port}"

    def _handler(self, source, over_tcp):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = over_tcp

            def reply(self):
                url = urlsplit(self.path)
                query = dict(parse_qsl(url.query, keep_blank_values=True))
                headers = {name.lower(): value for name, value in self.headers.items()}
                request = Request(source, self.command, unquote(url.path), query, headers)
                fake.requests.append(request)
                fake.answering.wait()
                time.sleep(fake.delay)
                given = fake.intercept(request) or answer(fake.mesh, source, request.path, query)
                with contextlib.suppress(OSError):
                    self.send_response(given.status)
                    for name, value in {"Content-Length": len(given.body), **given.headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(given.body)

            do_GET = do_POST = do_PUT = do_DELETE = reply

            def log_message(self, *_):
                pass

        return Handler
