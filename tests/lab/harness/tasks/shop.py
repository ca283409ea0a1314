"""A service of the game day's shop. It calls its upstreams, and logs its errors to stderr as ordinary apps do.

Its environment sets PORT, DATABASE_URL, DATABASE_DRIVER, WARM_UP_SECONDS and CALLS (`/path=port,…`). /health says
nothing about upstreams. The folder WORLD stands in for what lies outside Nomad and Consul, such as the database: a
file there that is named for the job or the allocation holds its present trouble.
"""

import contextlib
import http.client
import importlib
import json
import logging
import os
import signal
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from socketserver import TCPServer, ThreadingMixIn

NAME = os.environ["NOMAD_JOB_NAME"]
CALLS = dict(call.split("=") for call in os.environ.get("CALLS", "").split(",") if call)
UPSTREAM_TIMEOUT = 3
DATABASE_AWAY = 'connection to database at "db.example", port 5432 failed: Connection refused'
QUERY_ERRORS = {
    "database-away": DATABASE_AWAY,
    "column-dropped": 'column "settled_at" does not exist',
    "pool-used-up": "connection pool limit of size 5 reached, no connection is free",
}
log = logging.getLogger(NAME)


class DatabaseError(Exception):
    pass


def trouble():
    for name in (os.environ["NOMAD_ALLOC_ID"], NAME):
        with contextlib.suppress(FileNotFoundError):
            return Path(os.environ["WORLD"], name).read_text()
    return None


def query():
    while trouble() == "lock-held":
        time.sleep(0.5)
    if message := QUERY_ERRORS.get(trouble()):
        raise DatabaseError(message)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/health":
            self.health()
        elif self.path in CALLS:
            self.serve(CALLS[self.path])
        elif self.path == "/api":
            self.serve(None)
        else:
            self.answer(404, error="not found")

    def health(self):
        if trouble() == "health-slow":
            time.sleep(3)
        if trouble() == "database-away":
            self.answer(503, status="unhealthy", database="connection refused")
        else:
            self.answer(200, status="ok")

    def serve(self, port):
        try:
            query()
        except DatabaseError:
            log.exception("Exception on GET %s", self.path)
            self.answer(500, error="internal server error")
            return
        if port and not self.call(int(port)):
            self.answer(503, error="service unavailable")
        else:
            self.answer(200, service=NAME)

    def call(self, port):
        upstream = http.client.HTTPConnection("127.0.0.1", port, timeout=UPSTREAM_TIMEOUT)
        try:
            upstream.request("GET", "/api")
            reply = upstream.getresponse()
            if reply.status == 200:
                return True
            problem = f"{reply.status} {reply.reason}: {reply.read().decode()}"
        except (OSError, http.client.HTTPException) as error:
            problem = f"{type(error).__name__}: {error}"
        finally:
            upstream.close()
        log.error("GET http://127.0.0.1:%s/api failed: %s", port, problem)
        return False

    def answer(self, code, **fields):
        body = json.dumps(fields).encode()
        with contextlib.suppress(OSError):  # The caller has given up.
            self.send_response(code)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingMixIn, HTTPServer):
    daemon_threads = True
    request_queue_size = 128
    server_bind = TCPServer.server_bind  # HTTPServer's would look its own name up in DNS


def main():
    log.info("starting, release %s", os.environ["RELEASE"])
    importlib.import_module(os.environ.get("DATABASE_DRIVER", "json"))
    log.info("using the database at %s", os.environ["DATABASE_URL"].rpartition("@")[2])
    if seconds := float(os.environ.get("WARM_UP_SECONDS", 0)):
        log.info("warming the cache")
        time.sleep(seconds)
    if trouble() != "database-lost":
        server = Server(("0.0.0.0", int(os.environ["PORT"])), Handler)
        log.info("listening on 0.0.0.0:%s", server.server_address[1])
        threading.Thread(target=server.serve_forever, args=(None,), daemon=True).start()
    while trouble() != "database-lost":
        time.sleep(0.5)
    raise DatabaseError(DATABASE_AWAY)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.Formatter.converter = time.gmtime
    logging.basicConfig(format="%(asctime)s %(levelname)s [%(name)s] %(message)s", level=logging.INFO)
    main()
