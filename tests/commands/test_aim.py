"""Where flags and `--` go in a printed command, and where they must not."""

import shlex

import pytest

from meshbot.language.aim import Aim, Part
from tests.commands.printed import ELSEWHERE

CURL = 'curl -s{} "$CONSUL_HTTP_ADDR"/v1/'


@pytest.mark.parametrize(
    ("written", "aimed"),
    [
        ("nomad job status web", "nomad job status -region west web"),
        ("consul config list", "consul config list -datacenter dc1 -partition retail -namespace shop"),
        ("consul acl binding-rule list", "consul acl binding-rule list -datacenter dc1 -partition retail"),
        ("consul peering generate-token -name a", "consul peering generate-token -partition retail -name a"),
        ("Run `nomad node status` now.", "Run `nomad node status -region west` now."),
        (
            "nomad job status -region east; nomad node status",
            "nomad job status -region east; nomad node status -region west",
        ),
        (CURL.format("") + "health", CURL.format(" -G -d dc=dc1 -G -d partition=retail -G -d ns=shop") + "health"),
    ],
)
def test_flags_are_added(written, aimed):
    assert ELSEWHERE.at(written) == aimed
    assert Aim().at(written) == written


@pytest.mark.parametrize(
    "written",
    [
        "nomad job status -region=east web",
        "nomad job scaling-events web",
        "nomad job periodic force web",
        "Correct the consul config entry, and the nomad job file.",
        "meshbot scan  # then nomad job status shows it",
        "consul peering establish -http-addr <other> -name a",
        "nomad job status -address=http://other web",
        "consul members",
        CURL.format("") + "agent/self",
        CURL.format(" -X PUT") + "catalog/register",
        CURL.format("") + "catalog/register -d @-",
    ],
)
def test_nothing_is_added(written):
    assert ELSEWHERE.at(written) == written


def filled(template, *values, aim=None):
    first, *rest = template.split("{}")
    parts = [Part(first)]
    for value, after in zip(values, rest, strict=True):
        parts += [value if isinstance(value, Part) else Part(shlex.quote(value), "word"), Part(after)]
    return (aim or Aim()).joined(parts)


def test_a_value_is_neither_a_command_nor_a_flag():
    assert filled("echo {}", "nomad job status", aim=ELSEWHERE) == "echo 'nomad job status'"
    assert filled("nomad job status {}", "a -region b", aim=ELSEWHERE) == "nomad job status -region west 'a -region b'"


@pytest.mark.parametrize(
    ("template", "values", "command"),
    [
        ("nomad job status -namespace {} {}", ("-n", "-x"), "nomad job status -namespace -n -- -x"),
        ("nomad job eval -force-reschedule {}", ("-x y",), "nomad job eval -force-reschedule -- '-x y'"),
        ("nomad job restart -on-error=fail {}", ("-x",), "nomad job restart -on-error=fail -- -x"),
        ("consul intention check {} {}", ("-a", "-b"), "consul intention check -- -a -b"),
        ("consul intention check {} {}", ("a", "-b"), "consul intention check a -b"),
        ("consul members | grep -F {}", ("-x",), "consul members | grep -F -- -x"),
        ("nomad alloc logs -stderr {} {}", (Part("<id>", "value"), "-x"), "nomad alloc logs -stderr <id> -x"),
        ("meshbot check {}  # then call {}", ("-a", "-b"), "meshbot check -- -a  # then call -b"),
        ("Repeat a request to {}.", ("-x",), "Repeat a request to -x."),
    ],
)
def test_dashes_end_the_flags_before_the_first_name(template, values, command):
    assert filled(template, *values) == command
