"""Paging, sharing, and what a reply is taken to mean."""

import asyncio
import base64
import gzip
import json

import pytest

from meshbot.simulator.answers import SimulatedReply
from meshbot.sources import live
from meshbot.sources.kinds import consul, nomad
from meshbot.sources.resources import time_allowed
from tests.sources.asking import Bot, read, reader_for, settings_for
from tests.support.clock import eventually
from tests.support.fakemesh import FakeMesh

TOKEN = "0b5e55ed-1111-4222-8333-444455556666"


@pytest.fixture
def mesh():
    with FakeMesh() as mesh:
        yield mesh


def as_json(data, headers=None):
    return SimulatedReply(200, json.dumps(data).encode(), headers or {})


async def test_pages_are_joined_without_repeats(mesh):
    pages = {None: (["a", "b"], "b&1"), "b&1": (["b", "c"], "d"), "d": (["d"], "")}

    def page(request):
        names, token = pages[request.query.get("next_token")]
        return as_json([{"ID": name} for name in names], {"X-Nomad-NextToken": token})

    mesh.intercept = page
    assert [row["ID"] for row in (await read(mesh.env, nomad.JOBS("*"))).data] == ["a", "b", "c", "d"]
    assert {request.query["namespace"] for request in mesh.requests} == {"*"}


async def test_a_lost_page_loses_the_listing(mesh):
    first = as_json([{"ID": "a"}], {"X-Nomad-NextToken": "b"})
    mesh.intercept = lambda request: SimulatedReply(500, b"rpc error") if "next_token" in request.query else first
    reading = await read(mesh.env, nomad.JOBS("*"))
    assert (reading.data, reading.failure) == (None, "Nomad answered 500 (rpc error)")


@pytest.mark.parametrize(("padding", "problem"), [(0, "never end"), (2000, "add up to more than the limit")])
async def test_pages_with_ever_new_tokens_end(mesh, monkeypatch, padding, problem):
    monkeypatch.setattr(live, "MAX_LISTING_BYTES", 20_000)
    mesh.intercept = lambda request: as_json([{"ID": "." * padding}], {"X-Nomad-NextToken": len(mesh.requests)})
    assert problem in (await read(mesh.env, nomad.JOBS("*"))).failure


async def test_a_listing_too_large_for_one_reply_is_read_in_pages(mesh, monkeypatch):
    monkeypatch.setattr(live, "MAX_LISTING_BYTES", 100_000)
    rows = [{"ID": str(number), "Untrimmed": "." * 100} for number in range(1200)]

    def page(request):
        start = int(request.query.get("next_token", 0))
        end = start + int(request.query.get("per_page", len(rows)))
        return as_json(rows[start:end], {"X-Nomad-NextToken": end if end < len(rows) else ""})

    mesh.intercept = page
    async with reader_for(mesh.env) as reader:
        for _ in range(2):
            assert len((await reader.read(nomad.ALLOCATIONS("*"), searching=True)).data) == len(rows)
    assert ["per_page" in request.query for request in mesh.requests] == [False] + [True] * 6


@pytest.mark.parametrize(
    ("of_default", "failure"), [(as_json([]), None), (SimulatedReply(403, b""), "token lacks list-jobs")]
)
async def test_an_empty_listing_of_every_namespace_may_be_a_refusal(mesh, of_default, failure):
    mesh.intercept = lambda request: as_json([]) if request.query["namespace"] == "*" else of_default
    reading = await read(mesh.env, nomad.JOBS("*"))
    assert failure in reading.failure if failure else reading.data == []


async def test_nomad_namespace_narrows_a_scan(mesh):
    async with Bot(settings_for({**mesh.env, "NOMAD_NAMESPACE": "shop"})) as bot:
        report = await bot.scan()
    assert {request.query["namespace"] for request in mesh.requests if request.path == "/v1/allocations"} == {"shop"}
    assert 'Only namespace "shop" was searched.' in report.notes


async def test_a_listing_is_shared_and_outlives_the_caller_that_began_it(mesh):
    def listings():
        return sum(request.path == "/v1/nodes" for request in mesh.requests)

    mesh.answering.clear()
    async with reader_for(mesh.env) as reader:
        first, *others = (asyncio.create_task(reader.read(nomad.NODES(), searching=True)) for _ in range(20))
        await eventually(listings)
        first.cancel()
        mesh.answering.set()
        assert all(reading.data for reading in await asyncio.gather(*others))
        assert listings() == 1
        await reader.read(nomad.NODES(), searching=True)
        assert listings() == 2, "a later question gets a fresh listing"


async def test_a_listing_is_not_cut_off_for_a_caller_with_more_time(mesh):
    async def within(seconds):
        time_allowed.set(seconds)
        return await reader.read(nomad.NODES(), searching=True)

    mesh.answering.clear()
    async with reader_for(mesh.env, deadline=0.3) as reader:
        first, second = (asyncio.create_task(within(seconds)) for seconds in (0.3, 60))
        hasty = await first
        mesh.answering.set()
        patient = await second
    assert "did not answer" in hasty.failure
    assert patient.data


@pytest.mark.parametrize(
    ("answer", "key", "failure"),
    [
        (SimulatedReply(404, b"alloc not found"), nomad.ALLOCATION("a"), None),
        (SimulatedReply(200, b"null"), nomad.JOB_DEPLOYMENT("default", "web"), None),
        (SimulatedReply(404, b"<html>nginx</html>"), nomad.ALLOCATION("a"), "Nomad answered 404"),
        (SimulatedReply(404, b"not found"), nomad.NODES(), "Nomad answered 404 (not found)"),
        (SimulatedReply(200, b"null"), nomad.ALLOCATION("a"), "unexpected shape"),
        (SimulatedReply(200, b"{}"), nomad.NODES(), "unexpected shape"),
        (SimulatedReply(200, b""), nomad.NODES(), "not whole JSON"),
        (SimulatedReply(200, b"[" * 100_000), nomad.NODES(), "nested too deeply"),
        (SimulatedReply(200, b"[]", {"Content-Encoding": "gzip"}), nomad.NODES(), "does not unzip"),
        (SimulatedReply(200, gzip.compress(b"[]")[:-8], {"Content-Encoding": "gzip"}), nomad.NODES(), "does not unzip"),
        (SimulatedReply(403, b"Permission denied"), nomad.NODES(), "the Nomad token lacks node:read"),
        (SimulatedReply(500, b"Permission denied"), nomad.TASK_LOG("a", "app", "stderr"), "token lacks read-logs"),
        (SimulatedReply(200, b"Permission denied"), nomad.LOG_FILE("a", "x.stderr.0"), "token lacks read-fs"),
        (SimulatedReply(200, b"stat /x: no such file or directory"), nomad.LOG_FILE("a", "x.stderr.0"), "answered 404"),
        (SimulatedReply(403, b"ACL not found"), consul.SERVICES(), "Consul does not accept the token (ACL not found)"),
        (SimulatedReply(403, b"<html>WAF</html>"), consul.SERVICES(), "something in front of Consul answered 403"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_only_the_api_itself_can_say_that_something_is_absent(mesh, answer, key, failure):
    mesh.intercept = lambda request: answer
    reading = await read(mesh.env, key)
    assert reading.data is None
    assert failure in reading.failure if failure else reading.failure is None


async def test_a_large_zipped_reply_is_read(mesh):
    rows = [{"ID": f"node-{number}"} for number in range(50_000)]
    mesh.intercept = lambda request: SimulatedReply(
        200, gzip.compress(json.dumps(rows).encode()), {"Content-Encoding": "gzip"}
    )
    assert (await read(mesh.env, nomad.NODES())).data == rows


@pytest.mark.parametrize(
    ("headers", "token", "filtered"),
    [
        ({"X-Consul-Default-ACL-Policy": "deny"}, TOKEN, False),
        ({"X-Consul-Default-ACL-Policy": "deny", "X-Consul-Results-Filtered-By-ACLs": "true"}, TOKEN, True),
        ({"X-Consul-Default-ACL-Policy": "deny"}, "", None),
        ({"X-Consul-Default-ACL-Policy": "allow"}, "", False),
        ({}, TOKEN, None),
    ],
)
async def test_whether_acls_hid_rows(mesh, headers, token, filtered):
    mesh.intercept = lambda request: as_json({}, headers)
    assert (await read({**mesh.env, "CONSUL_HTTP_TOKEN": token}, consul.SERVICES())).filtered is filtered


@pytest.mark.parametrize("variable", ["NOMAD_TOKEN", "CONSUL_HTTP_TOKEN"])
@pytest.mark.parametrize(
    ("key", "status", "body"),
    [
        (nomad.NODES(), 200, f'[{{"Name": "{TOKEN}", "{TOKEN}": 1}}]'),
        (nomad.TASK_LOG("a", "app", "stderr"), 200, f"starting with {TOKEN}"),
        (nomad.NODES(), 403, f"{TOKEN} not found"),
        (nomad.NODES(), 500, " " * 3980 + TOKEN),
    ],
    ids=["data", "log", "403", "500"],
)
async def test_an_echoed_token_is_removed(mesh, variable, key, status, body):
    mesh.intercept = lambda request: SimulatedReply(status, body.encode())
    said = repr(await read({**mesh.env, variable: TOKEN}, key))
    assert "[redacted]" in said
    assert TOKEN[:8] not in said


async def test_an_echoed_password_and_a_broken_header_are_not_quoted(mesh):
    environ = {**mesh.env, "NOMAD_TOKEN": TOKEN, "NOMAD_HTTP_AUTH": "ana:hunter2"}
    mesh.intercept = lambda request: SimulatedReply(401, b"not hunter2, nor " + base64.b64encode(b"ana:hunter2"))
    assert (await read(environ, nomad.NODES())).failure == "Nomad answered 401 (not [redacted], nor [redacted])"
    mesh.intercept = lambda request: SimulatedReply(200, b"", {f"bad {TOKEN[:20]}": "header"})
    assert (await read(environ, nomad.NODES())).failure.endswith("broke off its reply, or does not speak HTTP there")


async def test_the_cut_line_at_the_start_of_a_log_tail_is_dropped(mesh):
    tail = b"word=hunter2\n" + b"an ordinary line\n" * 3000
    mesh.intercept = lambda request: SimulatedReply(200, tail[: nomad.LOG_TAIL_BYTES])
    assert (await read(mesh.env, nomad.TASK_LOG("a", "app", "stderr"))).data.startswith("an ordinary line\n")
