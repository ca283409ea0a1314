"""Sits between Nomad and Consul 1.8, and passes everything on but for three changes.

Nomad 1.11 sends config entries with empty keys that Consul 1.8 does not know and refuses: those are dropped.
Nomad fixes the sidecar's check at 10 s, which every scenario would wait for: it is shortened.
Consul 1.8 has no transparent mode and no virtual IPs: the mode moves into the proxy's config, where the xDS stand-in
reads it, and a `consul-virtual` address that the job gives its service is copied to the sidecar.
"""

import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.lab.harness.configs import CONSUL_PORT, CONSUL_SHIM_PORT


def _without_empty_keys(value):
    if isinstance(value, list):
        return [_without_empty_keys(item) for item in value]
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _without_empty_keys(item))}
    return value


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
        return json.dumps(_without_empty_keys(json.loads(body))).encode()
    if path == "/v1/agent/service/register":
        return json.dumps(_adapted_service(json.loads(body))).encode()
    return body


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _relay(self):
        body = _adapted(self.path.partition("?")[0], self.rfile.read(int(self.headers.get("Content-Length", 0))))
        headers = {name: value for name, value in self.headers.items() if name != "Content-Length"}
        consul = http.client.HTTPConnection("127.0.0.1", CONSUL_PORT)
        try:
            consul.request(self.command, self.path, body, headers)
            reply = consul.getresponse()
            content = reply.read()
        finally:
            consul.close()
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


def start():
    server = _Server(("127.0.0.1", CONSUL_SHIM_PORT), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
