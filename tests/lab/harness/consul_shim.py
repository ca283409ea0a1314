"""Sits between Nomad and Consul 1.8, and passes everything on but for five changes.

Nomad 1.11 sends config entries with empty keys that Consul 1.8 does not know and refuses: those are dropped.
Nomad fixes the sidecar's check at 10 s, which every scenario would wait for: it is shortened.
Consul 1.8 has no transparent mode and no virtual IPs: the mode moves into the proxy's config, where the xDS stand-in
reads it, and a `consul-virtual` address that the job gives its service is copied to the sidecar.
A Nomad client deregisters every Nomad service of its Consul agent that it does not know, and the lab's clients share
one agent: each dials a loopback address of its own, and is not shown what was registered through another.
Consul 1.8 keeps a service in the catalog if Nomad logs its token out before the agent has told the servers that it is
gone: the catalog is told at once.
"""

import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from meshbot.facts.consul.entries import without_empty
from tests.lab.harness.configs import CONSUL_PORT, CONSUL_SHIM_PORT, NODE

_REGISTER = "/v1/agent/service/register"
_DEREGISTER = "/v1/agent/service/deregister/"
_LISTINGS = {"/v1/agent/services": "ID", "/v1/agent/checks": "ServiceID"}
_registered_through = {}


def _adapted_service(service):
    if sidecar := (service.get("Connect") or {}).get("SidecarService"):
        for check in sidecar["Checks"]:
            if check.get("TCP"):
                check["Interval"] = "2s"
        if sidecar["Proxy"].pop("Mode", None) == "transparent":
            sidecar["Proxy"]["Config"]["transparent"] = True
        if virtual := (service.get("TaggedAddresses") or {}).get("consul-virtual"):
            sidecar["TaggedAddresses"] = {"consul-virtual": virtual}
    return service


def _adapted(path, body):
    if path == "/v1/config":
        return json.dumps(without_empty(json.loads(body))).encode()
    if path == _REGISTER:
        return json.dumps(_adapted_service(json.loads(body))).encode()
    return body


def _without_other_clients(listing, id_key, address):
    return {
        key: item
        for key, item in listing.items()
        if _registered_through.get(item[id_key].removesuffix("-sidecar-proxy"), address) == address
    }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _relay(self):
        path, address = self.path.partition("?")[0], self.connection.getsockname()[0]
        body = _adapted(path, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        if path == _REGISTER:
            _registered_through[json.loads(body)["ID"]] = address
        headers = {
            key: value for key, value in self.headers.items() if key not in ("Content-Length", "Accept-Encoding")
        }
        consul = http.client.HTTPConnection("127.0.0.1", CONSUL_PORT)
        try:
            consul.request(self.command, self.path, body, headers)
            reply = consul.getresponse()
            content = reply.read()
        finally:
            consul.close()
        if path.startswith(_DEREGISTER) and reply.status == 200:
            service_id = unquote(path.removeprefix(_DEREGISTER))
            for gone in (f"{service_id}-sidecar-proxy", service_id):
                self.server.consul.put("/v1/catalog/deregister", {"Node": NODE, "ServiceID": gone})
        if path in _LISTINGS and reply.status == 200:
            content = json.dumps(_without_other_clients(json.loads(content), _LISTINGS[path], address)).encode()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name not in ("Content-Length", "Transfer-Encoding"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PUT = do_POST = do_DELETE = _relay


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


def start(consul):
    """Listens on every address of the lab's own network namespace."""
    server = _Server(("", CONSUL_SHIM_PORT), _Handler)
    server.consul = consul
    threading.Thread(target=server.serve_forever, daemon=True).start()
