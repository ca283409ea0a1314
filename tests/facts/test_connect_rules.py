"""Each of Nomad's rules for Connect, as lint reports it on a job file."""

import pytest

from meshbot.report.model import Status
from tests.playbooks.test_gateway_files import lint

SIDECAR = "connect {\nsidecar_service {}\n}"
TRANSPARENT = "connect {\nsidecar_service {\nproxy {\ntransparent_proxy {}\n}\n}\n}"
EXPOSED = 'check {\ntype = "http"\npath = "/"\nexpose = true\n}'


def service(*inside, name="api"):
    return "\n".join(["service {", f'name = "{name}"', 'port = "8080"', *inside, "}"])


def job(*services, group="api", in_task=""):
    task = f'task "app" {{\ndriver = "docker"\n{in_task}\n}}'
    body = "\n".join(['network {\nmode = "bridge"\n}', *services, task])
    return f'variable "unset" {{}}\njob "api" {{\ngroup "{group}" {{\n{body}\n}}\n}}\n'


async def verdict(folder, text):
    (finding,) = (each for each in (await lint(folder, text)).findings if each.cause == "connect-block-invalid")
    return finding


@pytest.mark.parametrize(
    ("text", "says", "advises"),
    [
        (job(in_task=service(SIDECAR)), "inside a task", "Move the service block"),
        (job(service(SIDECAR, 'provider = "nomad"')), 'provider = "nomad"', 'provider = "consul"'),
        (job(service("connect {}")), "exactly one of", "Keep one of the three"),
        (job(service(SIDECAR, name="Api")), "lower-case", "in lower case"),
        (job(service(SIDECAR), group="Api"), "lower-case", "in lower case"),
        (job(service(SIDECAR, 'check {\ntype = "tcp"\n}')), "tcp check", "covers the sidecar's port"),
        (job(service(EXPOSED)), "expose = true works only", "Remove expose"),
        (job(service("connect {\nnative = true\n}", 'task = "gone"')), "Connect-native", "speaks Connect"),
        (job(service(TRANSPARENT), service(SIDECAR, name="db")), "only one connect block", "groups of their own"),
    ],
)
async def test_a_broken_rule_gets_its_own_sentence_and_step(tmp_path, text, says, advises):
    finding = await verdict(tmp_path, text)

    (step,) = finding.steps
    assert finding.status is Status.CONFIRMED
    assert says in finding.summary
    assert advises in str(step)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (job(service(SIDECAR, name="${NOMAD_JOB_NAME}")), Status.RULED_OUT),
        (job(service(TRANSPARENT.replace("proxy {}", "proxy {\nno_dns = var.unset\n}"))), Status.RULED_OUT),
        (job(service(SIDECAR, "provider = var.unset")), Status.UNCHECKED),
        (job(service(SIDECAR, "provider = var.unset", name="Api")), Status.CONFIRMED),
    ],
)
async def test_a_variable_matters_only_to_the_rules_that_depend_on_it(tmp_path, text, status):
    assert (await verdict(tmp_path, text)).status is status
