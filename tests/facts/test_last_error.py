"""The line of an app's log that says what went wrong. The logs are written after each runtime's format."""

import pytest

from meshbot.facts.nomad.last_error import last_error_in

PYTHON = """starting
Traceback (most recent call last):
  File "/app/main.py", line 3, in <module>
    raise_error(os.environ["DATABASE_URL"])
                ~~~~~~~~~~^^^^^^^^^^^^^^^^
KeyError: 'DATABASE_URL'
"""
GUNICORN = """[2025-01-02 10:00:00 +0000] [7] [INFO] Worker exiting (pid: 7)
[2025-01-02 10:00:00 +0000] [1] [ERROR] Worker (pid:7) exited with code 3
[2025-01-02 10:00:00 +0000] [1] [ERROR] Shutting down: Master
[2025-01-02 10:00:00 +0000] [1] [ERROR] Reason: Worker failed to boot.
"""
GO = """panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x47e1f6]

goroutine 1 [running]:
main.(*Server).fatal(0x0, {0x4a, 0x2})
\t/app/error.go:12 +0x16
created by main.failed in goroutine 1
exit status 2
"""
JAVA = """Exception in thread "main" java.lang.IllegalStateException: cannot start
\tat shop.Main.main(Main.java:9)
Caused by: java.net.ConnectException: Connection refused
\tat java.base/sun.nio.ch.Net.connect0(Native Method)
\t... 12 more
"""
NODE = """node:events:495
      throw er; // Unhandled 'error' event
      ^

Error: connect ECONNREFUSED 127.0.0.1:5432
    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16)
Emitted 'error' event on Socket instance at:
    at emitErrorNT (node:internal/streams/destroy:151:8) {
  errno: -111,
  code: 'ECONNREFUSED'
}

Node.js v20.9.0
npm ERR! code 1
"""


@pytest.mark.parametrize(
    ("log", "said"),
    [
        (PYTHON, "KeyError: 'DATABASE_URL'"),
        (PYTHON + GUNICORN, "KeyError: 'DATABASE_URL'"),
        (PYTHON + "starting\n", "KeyError: 'DATABASE_URL'"),
        (PYTHON + "config.yaml: no such file or directory\n", "config.yaml: no such file or directory"),
        (GO, "panic: runtime error: invalid memory address or nil pointer dereference"),
        (JAVA, "Caused by: java.net.ConnectException: Connection refused"),
        (NODE, "Error: connect ECONNREFUSED 127.0.0.1:5432"),
        ("thread 'm' panicked at a.rs:2:5:\nno port\nnote: run with", "thread 'm' panicked at a.rs:2:5: no port"),
        ('{"level":"error","msg":"open db","error":"EOF"}\n{"level":"info","msg":"failed over"}', "open db: EOF"),
        ('{"level":60,"err":{"message":"no port"},"msg":"boot"}', "boot: no port"),
        ('ts=1 level=error msg="cannot \\"load\\"" err="bad key"\nts=2 level=info msg=bye', 'cannot "load": bad key'),
        ("2025/01/02 10:00:00 listen tcp :80: address already in use", "listen tcp :80: address already in use"),
        ("\x1b[31mFATAL\x1b[0m no licence", "FATAL no licence"),
        ("run.sh: line 4: PORT: unbound variable", "run.sh: line 4: PORT: unbound variable"),
    ],
)  # fmt: skip
def test_the_message_is_found_and_not_a_frame(log, said):
    assert last_error_in(log) == said


@pytest.mark.parametrize(
    "log",
    [
        "",
        "listening on :8080\n",
        "2025-01-02 10:00:00 INFO retrying what failed\n",
        '127.0.0.1 - - [02/Jan/2025 10:00:00] "GET /error HTTP/1.1" 200 -\n',
        "app.py:3: DeprecationWarning: invalid escape\n",
        "migrated with 0 errors\n",
        PYTHON + "served a request\n" * 40,
        "{" * 5000,
    ],
)
def test_ordinary_output_is_no_error(log):
    assert last_error_in(log) is None


def test_a_long_error_keeps_its_reason():
    said = last_error_in("Error: " + "wrapped: " * 100 + "disk full")
    assert (len(said), said[:7], said[-9:]) == (240, "Error: ", "disk full")
