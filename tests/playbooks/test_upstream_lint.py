"""The causes about upstreams, intentions and chains, on job files and config entries judged together."""

import json

import pytest

from meshbot.api import Meshbot
from meshbot.config.settings import load_settings


def job(name, *, upstreams=(), proxy="", service="", task="", connect=True):
    blocks = "\n".join(
        f'upstreams {{\ndestination_name = "{to}"\nlocal_bind_port = {port}\n}}' for to, port in dict(upstreams).items()
    )
    mesh = f"connect {{\nsidecar_service {{\nproxy {{\n{blocks}\n{proxy}\n}}\n}}\n}}" if connect else ""
    return f"""job "{name}" {{
group "{name}" {{
network {{
mode = "bridge"
}}
service {{
name = "{name}"
port = "8080"
{service}
{mesh}
}}
task "app" {{
driver = "docker"
config {{
image = "example/app:1"
}}
{task}
}}
}}
}}
"""


def entry(kind, name, **fields):
    return json.dumps({"Kind": kind, "Name": name, **fields}, indent=1)


def speaks(name, protocol="http"):
    return entry("service-defaults", name, Protocol=protocol)


def sources(*each, to="api"):
    return entry("service-intentions", to, Sources=list(each))


WEB, API = job("web", upstreams={"api": 9001}), job("api")
ROUTER = entry(
    "service-router", "api", Routes=[{"Match": {"HTTP": {"PathPrefix": "/2"}}, "Destination": {"Service": "next"}}]
)
SPLITTER = entry(
    "service-splitter", "all", Splits=[{"Weight": 50, "Service": "api"}, {"Weight": 50, "Service": "next"}]
)
RESOLVER = entry(
    "service-resolver", "api", DefaultSubset="v2", Subsets={"v2": {"Filter": "Service.Meta.version == v2"}}
)
ONLY_V1 = {"Name": "web", "Permissions": [{"Action": "allow", "HTTP": {"PathPrefix": "/v1"}}]}
ONLY_DENIES = {"Name": "web", "Permissions": [{"Action": "deny", "HTTP": {"PathPrefix": "/admin"}}]}
READS_API = 'env {\nAPI = "http://${NOMAD_UPSTREAM_ADDR_api}"\n}'
HTTP_IN_JOB = job("api", proxy='config {\nprotocol = "http"\n}')

# The files, then each fault as cause, verdict, and text on the line that it cites.
FAULTY = {
    "a misspelt upstream": (
        [job("web", upstreams={"aip": 9001}), API],
        [("upstream-not-registered", "likely", "upstreams")],
    ),
    "no sidecar": ([WEB, job("api", connect=False)], [("upstream-has-no-sidecar", "likely", "service")]),
    "a variable that nothing sets": (
        [job("web", task=READS_API)],
        [("upstream-not-declared", "likely", "sidecar_service")],
    ),
    "the app's port": ([job("web", upstreams={"api": 8080})], [("upstream-bind-port-clash", "confirmed", "upstreams")]),
    "one port twice": (
        [job("web", upstreams={"a": 9001, "b": 9001})],
        [("upstream-bind-port-clash", "confirmed", "upstreams")],
    ),
    "another version": (
        [job("api", service='meta {\nversion = "v1"\n}'), RESOLVER],
        [("resolver-subset-empty", "likely", "v2")],
    ),
    "a deny": ([WEB, sources({"Name": "*", "Action": "deny"})], [("intention-denies", "confirmed", "upstreams")]),
    "a deny that the cluster may outrank": (
        [WEB, sources({"Name": "*", "Action": "deny"}, to="*")],
        [("intention-denies", "likely", "upstreams")],
    ),
    "a caller left out": (
        [WEB, sources({"Name": "other", "Action": "allow"})],
        [("intention-denies", "likely", "upstreams")],
    ),
    "only denials": ([WEB, speaks("api"), sources(ONLY_DENIES)], [("l7-intention-no-match", "likely", "{")]),
    "permissions on tcp": ([speaks("api", "tcp"), sources(ONLY_V1)], [("protocol-forbids-l7", "confirmed", "{")]),
    "a router on tcp": (
        [ROUTER, speaks("api", "tcp"), speaks("next", "tcp")],
        [("protocol-forbids-l7", "confirmed", "router")],
    ),
    "a router with no protocols": ([ROUTER], [("protocol-forbids-l7", "likely", "router")]),
    "http to grpc": ([ROUTER, speaks("api"), speaks("next", "grpc")], [("chain-protocols-differ", "confirmed", "{")]),
    "http to nothing said": ([SPLITTER, speaks("api")], [("chain-protocols-differ", "likely", "{")]),
    "http in the job alone": (
        [HTTP_IN_JOB, sources(ONLY_V1)],
        [("protocol-forbids-l7", "likely", "{"), ("protocol-set-only-in-job", "likely", "sidecar_service")],
    ),
}
CLEAN = {
    "a caller alone": [WEB],
    "a caller and its upstream": [job("web", upstreams={"api": 9001}, task=READS_API), API],
    "a name that differs in a number": [job("web", upstreams={"api2": 9001}), job("api1")],
    "a terminating gateway": [
        WEB,
        job("api", connect=False),
        entry("terminating-gateway", "out", Services=[{"Name": "api"}]),
    ],
    "the subset's version": [job("api", service='meta {\nversion = "v2"\n}'), RESOLVER],
    "the canary's version": [job("api", service='canary_meta {\nversion = "v2"\n}'), RESOLVER],
    "a resolver alone": [RESOLVER],
    "an allow over a deny": [WEB, sources({"Name": "*", "Action": "deny"}, {"Name": "web", "Action": "allow"})],
    "permissions on http": [WEB, speaks("api"), sources(ONLY_V1)],
    "a splitter whose own name has no protocol": [SPLITTER, speaks("api"), speaks("next")],
    "one protocol for all": [ROUTER, entry("proxy-defaults", "global", Config={"protocol": "http"})],
    "http in the job, needed by nothing": [HTTP_IN_JOB],
}


async def lint(folder, texts):
    for number, text in enumerate(texts):
        (folder / f"{number}.{'json' if text.startswith('{') else 'nomad.hcl'}").write_text(text)
    async with Meshbot(load_settings({})) as bot:
        return await bot.lint([folder])


@pytest.mark.parametrize(("texts", "wanted"), FAULTY.values(), ids=list(FAULTY))
async def test_a_fault_is_found_at_its_line(tmp_path, texts, wanted):
    faults = sorted((await lint(tmp_path, texts)).faults, key=lambda fault: fault.cause)

    assert [(fault.cause, fault.status.value) for fault in faults] == [each[:2] for each in wanted]
    for fault, (_, _, cited) in zip(faults, wanted, strict=True):
        path, _, line = fault.evidence[0].origin.rpartition(":")
        assert cited in (tmp_path / path).read_text().splitlines()[int(line) - 1]
        assert "<" not in fault.summary


@pytest.mark.parametrize("texts", CLEAN.values(), ids=list(CLEAN))
async def test_a_look_alike_is_clean(tmp_path, texts):
    report = await lint(tmp_path, texts)

    assert [
        (each.cause, each.reason or each.summary) for each in report.findings if each.status.value != "ruled_out"
    ] == []


async def test_an_entry_from_a_file_is_changed_in_that_file_and_never_written(tmp_path):
    (fault,) = (await lint(tmp_path, [WEB, sources({"Name": "*", "Action": "deny"})])).faults
    (step,) = fault.steps

    assert "1.json, keep the rest, and deploy that file as usual" in step.text
    assert "consul config write" not in step.code and 'Name = "web"' in step.code
    assert [source["Name"] for source in step.action["entry"]["Sources"]] == ["*", "web"]
    assert '"Name": "web"' in fault.diff
