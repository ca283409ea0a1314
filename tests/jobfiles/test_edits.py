import copy
import subprocess
import sys

import pytest

from meshbot.jobfiles.edits.actions import EditError
from meshbot.jobfiles.edits.job_edits import apply_to_job, snippet
from tests.jobfiles.cases import APP, EDIT_IDS, EDITS, PROXY, SAMPLES, SHOP, edit, in_groups, read_one


@pytest.fixture
def shop():
    return read_one(SAMPLES / "shop.nomad.hcl").data


@pytest.mark.parametrize(("sample", "action", "where", "value"), EDITS, ids=EDIT_IDS)
def test_gives_an_edited_copy(sample, action, where, value):
    job = read_one(SAMPLES / sample).data
    before = copy.deepcopy(job)
    edited = apply_to_job(job, action)
    assert in_groups(edited, where) == value
    assert job == before != edited
    assert apply_to_job(edited, action) == edited


def test_a_mapping_is_merged_and_removing_what_is_absent_changes_nothing(shop):
    assert apply_to_job(shop, edit("connect.sidecar_service", {}, group="worker", service="shop-worker")) == shop
    assert apply_to_job(shop, edit(f"{PROXY}.upstreams[db]", **SHOP)) == shop


@pytest.mark.parametrize(
    ("action", "problem"),
    [
        (edit("count", 1, group="other"), 'no group "other"'),
        (edit("conect.native", True, **SHOP), 'Did you mean "connect"'),
        (edit(f"{PROXY}.local_service_port", "<app-port>", **SHOP), "whole number"),
        (edit("network.port.to", 1, group="web"), "several"),
        (edit("network.port.to", 1, group="worker"), "must name"),
        (edit("connect", 1, **SHOP), "mapping"),
        (edit("connect[x].native", True, **SHOP), "brackets"),
        ({"kind": "edit_job", "set": "count"}, "needs"),
    ],
)
def test_an_edit_that_does_not_fit_is_refused(shop, action, problem):
    with pytest.raises(EditError, match=problem):
        apply_to_job(shop, action)


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (
            edit("network.port[http].to", "<app-port>", group="g"),
            'network {\n  port "http" {\n    to = <app-port>\n  }\n}',
        ),
        (edit("connect.sidecar_service", {}, **SHOP), "connect {\n  sidecar_service {}\n}"),
        (edit("env.ENVOY_UID", 102, **APP), 'env {\n  ENVOY_UID = "102"\n}'),
        (
            edit("user", '"\n${file("x")}${NOMAD_TASK_NAME}\x1b', **APP),
            r'user = "\"\n$${file(\"x\")}${NOMAD_TASK_NAME}\u001b"',
        ),
        (edit("meta.a.b", "c"), 'meta = {\n  "a.b" = "c"\n}'),
        (edit("check[up].timeout", 90 * 10**9, **SHOP), 'check {\n  name = "up"\n  timeout = "90s"\n}'),
        (edit("network.port[http]", group="g"), 'network {\n  # remove port "http"\n}'),
    ],
)
def test_snippet(action, expected):
    assert snippet(action) == expected


def test_importing_edits_does_not_load_the_hcl_parser():
    code = "import sys, meshbot.jobfiles.edits.job_edits, meshbot.jobfiles.loading; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
