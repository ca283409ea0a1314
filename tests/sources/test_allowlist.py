"""The read-only promise, as the agent sees it."""

import httpx
import pytest

from meshbot.simulator.answers import SimulatedReply
from meshbot.sources.http.allowlist import NotAllowed, ReadOnlyTransport
from meshbot.sources.kinds import consul, nomad
from tests.sources.asking import read
from tests.support.fakemesh import FakeMesh


@pytest.fixture(scope="module")
def running():
    with FakeMesh() as mesh:
        yield mesh


@pytest.fixture
def mesh(running):
    running.requests.clear()
    running.intercept = lambda request: None
    return running


@pytest.mark.parametrize(
    "key",
    [
        consul.ANY("/v1/kv/app/password"),
        consul.ANY("/v1/agent/connect/ca/leaf/web"),
        consul.ANY("/v1/connect/ca/configuration"),
        consul.ANY("/v1/snapshot"),
        consul.ANY("/v1/operator/keyring"),
        consul.ANY("/v1/acl/auth-method/nomad-workloads"),
        consul.ANY("/v1/health/service/../../kv/x"),
        consul.ANY("/v1/health/service/%2e%2e/%2E%2E/kv/x"),
        consul.ANY("//v1/catalog/services"),
        consul.ANY("v1/catalog/services"),
        consul.ANY("@127.0.0.1/v1/catalog/services"),
        consul.ANY(""),
        consul.INSTANCES("../../kv/x"),
        consul.INSTANCES("a\r\nb"),
        consul.ENTRY("service-defaults", "."),
        consul.ENTRY("service-defaults", ""),
        nomad.ANY("/v1/var/nomad/jobs/web"),
        nomad.ANY("/v1/vars"),
        nomad.ANY("/v1/acl/tokens"),
        nomad.ANY("/v1/job/web/submission?version=0"),
        nomad.ANY("/v1/job/web/%73ubmission"),
        nomad.ANY("/v1/job/web/action?action=x"),
        nomad.ANY("/v1/job/web/evaluate"),
        nomad.ANY("/v1/job/web/versions?diffs=true"),
        nomad.ANY("/v1/allocation/a/stop"),
        nomad.ANY("/v1/client/allocation/a/exec"),
        nomad.ANY("/v1/client/gc"),
        nomad.ANY("/v1/client/fs/cat/a"),
        nomad.ANY("/v1/client/fs/cat/a?path=app/local/env"),
        nomad.ANY("/v1/client/fs/cat/a?path=alloc/logs/../../app/local/env"),
        nomad.ANY("/v1/client/fs/cat/a?path=alloc/logs/x&path=app/local/env"),
        nomad.ANY("/v1/client/fs/logs/a?task=app&follow=true"),
        nomad.JOB_ALLOCATIONS("default", ".."),
        nomad.TASK_LOG("a", "../app", "stderr"),
    ],
    ids=lambda key: f"{key.kind.name} {key.identity}",
)
async def test_is_never_sent(mesh, key):
    assert "is not a request that meshbot may send" in (await read(mesh.env, key)).failure
    assert mesh.requests == []


@pytest.mark.parametrize(
    "name", ["a/b", "backup/periodic-17", "a.b", "a..b", "a?dc=x", "a#b", "50%", "%2e%2e", "a b", "é"]
)
async def test_a_name_arrives_as_it_is(mesh, name):
    await read(mesh.env, nomad.JOB(name, name))
    await read(mesh.env, consul.INSTANCES(name))
    assert [(request.method, request.path, request.query) for request in mesh.requests] == [
        ("GET", f"/v1/job/{name}", {"namespace": name}),
        ("GET", f"/v1/health/service/{name}", {}),
    ]


async def test_a_log_file_may_be_read(mesh):
    await read(mesh.env, nomad.ANY("/v1/client/fs/cat/a?path=alloc/logs/envoy_bootstrap.stderr.0"))
    assert mesh.requests[0].query == {"path": "alloc/logs/envoy_bootstrap.stderr.0"}


@pytest.mark.parametrize("method", ["PUT", "POST", "DELETE", "PATCH"])
@pytest.mark.parametrize("path", ["/v1/job/web", "/v1/jobs/parse"])
async def test_the_transport_refuses_writes(method, path):
    transport = ReadOnlyTransport("nomad", httpx.MockTransport(lambda request: httpx.Response(200)))
    with pytest.raises(NotAllowed):
        await transport.handle_async_request(httpx.Request(method, f"http://localhost{path}"))
    assert (await transport.handle_async_request(httpx.Request("GET", "http://localhost/v1/job/web"))).is_success


@pytest.mark.parametrize("status", [301, 302, 307, 308])
async def test_no_redirect_is_followed(mesh, status):
    mesh.intercept = lambda request: SimulatedReply(
        status, b"", {"Location": f"{mesh.env['CONSUL_HTTP_ADDR']}/v1/agent/self"}
    )
    assert "redirect" in (await read(mesh.env, nomad.NODES())).failure
    assert [request.source for request in mesh.requests] == ["nomad"]


async def test_proxy_variables_are_ignored(mesh, monkeypatch):
    proxies = dict.fromkeys(("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"), mesh.env["CONSUL_HTTP_ADDR"])
    for name, value in {**proxies, "NO_PROXY": "", "no_proxy": ""}.items():
        monkeypatch.setenv(name, value)
    assert (await read({**mesh.env, **proxies}, nomad.NODES())).data
    assert [request.source for request in mesh.requests] == ["nomad"]
