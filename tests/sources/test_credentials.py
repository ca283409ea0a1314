"""Each variable of the nomad and consul CLIs, against a stand-in agent."""

import base64
import os
from dataclasses import dataclass

import pytest
import trustme

from meshbot.config.settings import load_settings
from meshbot.errors import ConfigError, FileError
from meshbot.simulator.answers import SimulatedReply
from meshbot.sources.kinds import consul, nomad
from tests.sources.asking import read, reader_for, server_tls, with_config
from tests.support.fakemesh import FakeMesh
from tests.support.faultproxy import refusing


@dataclass
class Program:
    source: str
    prefix: str
    http: str
    key: object
    unverified: dict


NOMAD = Program("nomad", "NOMAD_", "NOMAD_", nomad.NODES(), {"NOMAD_SKIP_VERIFY": "1"})
CONSUL = Program("consul", "CONSUL_", "CONSUL_HTTP_", consul.SERVICES(), {"CONSUL_HTTP_SSL_VERIFY": "False"})
both = pytest.mark.parametrize("program", [NOMAD, CONSUL], ids=["nomad", "consul"])
CA = trustme.CA()


@pytest.fixture
def mesh():
    with FakeMesh() as mesh:
        yield mesh


@pytest.fixture
def pem(tmp_path):
    def write(name, blob):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        blob.write_to_path(tmp_path / name)
        return str(tmp_path / name)

    return write


def over_tls(mesh, program, certificate=None, clients_of=None, **variables):
    address = mesh.serve(program.source, tls=server_tls(certificate or CA.issue_cert("127.0.0.1"), clients_of))
    named = {program.prefix + name: value for name, value in variables.items()}
    return {**mesh.env, f"{program.http}ADDR": f"https://{address}", **named}


def identity(pem, authority):
    client = authority.issue_cert("meshbot")
    return {"CLIENT_CERT": pem("c.pem", client.cert_chain_pems[0]), "CLIENT_KEY": pem("k.pem", client.private_key_pem)}


@both
async def test_each_agent_gets_its_own_token_and_no_other(mesh, program):
    assert (await read(mesh.env, program.key)).data
    sent = {name: value for name, value in mesh.requests[0].headers.items() if "token" in name + value}
    assert sent == {f"x-{program.source}-token": mesh.env[f"{program.http}TOKEN"]}


@pytest.mark.parametrize(
    ("content", "sent"),
    [
        (b"from-file\n", "from-file"),
        (b"\xef\xbb\xbf from-file\r\n", "from-file"),
        ("from-file\r\n".encode("utf-16"), "from-file"),
        (b"\n", "stand-in-consul-token"),
    ],
)
async def test_a_token_file_wins_unless_it_is_empty(mesh, tmp_path, content, sent):
    (tmp_path / "token").write_bytes(content)
    await read({**mesh.env, "CONSUL_HTTP_TOKEN_FILE": str(tmp_path / "token")}, CONSUL.key)
    assert mesh.requests[0].headers["x-consul-token"] == sent


async def test_a_token_file_is_read_again_and_outlasts_the_gap_in_a_rotation(mesh, tmp_path):
    file = tmp_path / "token"
    file.write_text("first")
    async with reader_for({**mesh.env, "CONSUL_HTTP_TOKEN_FILE": str(file)}) as reader:
        for step in (file.touch, lambda: file.write_text(""), file.unlink, lambda: file.write_text("second")):
            step()
            await reader.read(CONSUL.key, searching=False)
    assert [request.headers["x-consul-token"] for request in mesh.requests] == ["first"] * 3 + ["second"]


@both
@pytest.mark.parametrize(("given", "pair"), [("ana:p:w", b"ana:p:w"), ("ana", b"ana:")])
async def test_basic_auth(mesh, program, given, pair):
    await read({**mesh.env, f"{program.prefix}HTTP_AUTH": given}, program.key)
    assert mesh.requests[0].headers["authorization"] == f"Basic {base64.b64encode(pair).decode()}"


async def test_a_password_in_the_address_is_sent_and_never_shown(mesh):
    address = mesh.env["NOMAD_ADDR"].replace("//", "//ana:p%40ss@")
    await read({**mesh.env, "NOMAD_ADDR": address, "NOMAD_HTTP_AUTH": "other:one"}, NOMAD.key)
    assert base64.b64decode(mesh.requests[0].headers["authorization"].split()[1]) == b"ana:p@ss"
    with refusing() as url:
        reading = await read({**mesh.env, "NOMAD_ADDR": url.replace("//", "//ana:p%40ss@")}, NOMAD.key)
    assert reading.failure == f"Nomad at {url} refused the connection"


async def test_region_namespace_and_partition(mesh):
    environ = {**mesh.env, "NOMAD_REGION": "eu", "CONSUL_NAMESPACE": "team", "CONSUL_PARTITION": "west"}
    await read(environ, nomad.JOB("shop", "web"))
    await read(environ, CONSUL.key)
    assert [request.query for request in mesh.requests] == [
        {"region": "eu", "namespace": "shop"},
        {"ns": "team", "partition": "west"},
    ]


@both
async def test_a_unix_socket(mesh, program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A socket's path may have only about 100 bytes.
    mesh.serve(program.source, socket_path="api.sock")
    assert (await read({**mesh.env, f"{program.http}ADDR": "unix://api.sock"}, program.key)).data
    missing = await read({**mesh.env, f"{program.http}ADDR": "unix://none.sock"}, program.key)
    assert missing.failure.endswith("at unix://none.sock has no such socket")


@both
async def test_tls_is_verified_unless_turned_off(mesh, program, pem):
    environ = over_tls(mesh, program)
    assert "certificate that does not verify" in (await read(environ, program.key)).failure
    assert mesh.requests == []
    assert (await read({**environ, f"{program.prefix}CACERT": pem("ca.pem", CA.cert_pem)}, program.key)).data
    assert (await read({**environ, **program.unverified}, program.key)).data


@both
async def test_a_ca_folder_needs_no_hashed_names_and_yields_to_a_ca_file(mesh, program, pem, tmp_path):
    pem("cas/deeper/ours.crt", CA.cert_pem)
    other = pem("cas/other.pem", trustme.CA().cert_pem)
    assert (await read(over_tls(mesh, program, CAPATH=str(tmp_path / "cas")), program.key)).data
    assert (await read(over_tls(mesh, program, CAPATH=str(tmp_path / "cas"), CACERT=other), program.key)).failure


async def test_an_intermediate_ca_is_enough(mesh, pem):
    middle = CA.create_child_ca()
    environ = over_tls(mesh, NOMAD, middle.issue_cert("127.0.0.1"), CACERT=pem("ca.pem", middle.cert_pem))
    assert (await read(environ, NOMAD.key)).data


@both
@pytest.mark.parametrize(("name", "works"), [("server.dc1.test", True), ("server.dc1.test:8501", True), ("", False)])
async def test_the_server_name(mesh, program, pem, name, works):
    certificate, ca = CA.issue_cert("server.dc1.test"), pem("ca.pem", CA.cert_pem)
    reading = await read(over_tls(mesh, program, certificate, CACERT=ca, TLS_SERVER_NAME=name), program.key)
    assert reading.data if works else "mismatch" in reading.failure


@both
async def test_mtls(mesh, program, pem):
    ca = pem("ca.pem", CA.cert_pem)
    assert (await read(over_tls(mesh, program, clients_of=CA, CACERT=ca, **identity(pem, CA)), program.key)).data
    without = await read(over_tls(mesh, program, clients_of=CA, CACERT=ca), program.key)
    assert "client certificate" in without.failure


async def test_a_renewed_client_certificate_is_used_without_a_restart(mesh, pem):
    stranger = identity(pem, trustme.CA())
    async with reader_for(
        over_tls(mesh, NOMAD, clients_of=CA, CACERT=pem("ca.pem", CA.cert_pem), **stranger)
    ) as reader:
        assert (await reader.read(NOMAD.key, searching=False)).failure
        identity(pem, CA)
        assert (await reader.read(NOMAD.key, searching=False)).data


@pytest.mark.parametrize("scheme", ["", "http://", "https://"])
async def test_consul_http_ssl_turns_tls_on(mesh, pem, scheme):
    environ = over_tls(mesh, CONSUL, CACERT=pem("ca.pem", CA.cert_pem), HTTP_SSL="true")
    environ["CONSUL_HTTP_ADDR"] = environ["CONSUL_HTTP_ADDR"].replace("https://", scheme)
    assert (await read(environ, CONSUL.key)).data


async def test_tls_to_a_plain_port_is_named(mesh):
    reading = await read({**mesh.env, "CONSUL_HTTP_SSL": "1"}, CONSUL.key)
    assert reading.failure.endswith("does not speak TLS there")


async def test_consul_keeps_a_path_prefix_and_nomad_drops_it(mesh):
    mesh.intercept = lambda request: SimulatedReply(200, b"{}")
    environ = {name: f"{value}/ui/" if "ADDR" in name else value for name, value in mesh.env.items()}
    await read(environ, CONSUL.key)
    await read(environ, NOMAD.key)
    assert [request.path for request in mesh.requests] == ["/ui/v1/catalog/services", "/v1/nodes"]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (" localhost:8500\r\n", "http://localhost:8500"),
        (":8500", "http://127.0.0.1:8500"),
        ("HTTPS://[::1]:8501/", "https://[::1]:8501"),
        ("consul_1.example", "http://consul_1.example"),
        ("", "http://127.0.0.1:8500"),
    ],
)
def test_ways_to_write_an_address(given, meant):
    assert load_settings({"CONSUL_HTTP_ADDR": given}).cluster(None).consul.address == meant


@both
@pytest.mark.parametrize(
    "address",
    [
        "ftp://x",
        "http://",
        "unix://",
        "x:port",
        "x:99999",
        "x:0",
        "a b",
        "a..b",
        "[::1",
        "x?y",
        '"x:1"',
        "u:1/hunter2@x",
    ],
)
def test_a_bad_address_names_its_variable(program, address):
    with pytest.raises(ConfigError, match=f"^{program.http}ADDR is not an address: write") as raised:
        load_settings({f"{program.http}ADDR": address})
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"CONSUL_HTTP_SSL": "maybe"}, "CONSUL_HTTP_SSL must be true or false"),
        ({"CONSUL_HTTP_TOKEN_FILE": "none"}, "the token file none cannot be read: No such file"),
        ({"CONSUL_HTTP_TOKEN": "two\nlines"}, "holds characters that no token has"),
        ({"CONSUL_CACERT": "none"}, "cannot load the CA certificate none: No such file"),
        ({"CONSUL_CACERT": os.devnull}, "not unencrypted PEM data"),
        ({"CONSUL_CAPATH": "none"}, "the CA folder none is missing or empty"),
        ({"CONSUL_CLIENT_CERT": "c.pem"}, "must be set together"),
        ({"CONSUL_CLIENT_CERT": "ca.pem", "CONSUL_CLIENT_KEY": "k.pem"}, "do not belong together"),
    ],
)
async def test_a_bad_setting_is_named(mesh, pem, tmp_path, monkeypatch, variables, message):
    monkeypatch.chdir(tmp_path)
    identity(pem, CA)
    pem("ca.pem", CA.cert_pem)
    with pytest.raises(ConfigError, match=message):
        await read({**over_tls(mesh, CONSUL), **variables}, CONSUL.key)


def test_a_token_written_in_place_of_its_variable_is_refused_unseen(tmp_path):
    token = "5d1c0f3a-0000-4000-8000-00000000beef"
    with pytest.raises(FileError, match="name of an environment variable") as raised:
        load_settings(with_config({}, tmp_path, clusters={"prod": {"nomad": {"address": "x", "token_env": token}}}))
    assert token not in str(raised.value)
