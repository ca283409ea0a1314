"""The lab's check that a fix keeps the rest of a job or entry can fail."""

import pytest

from meshbot.jobfiles.edits.job_edits import apply_to_job
from tests.lab.harness import jobs, unharmed

JOB = jobs.app("web", static=8000, upstreams={"api": 9001, "db": 9002})
UPSTREAMS = "connect.sidecar_service.proxy.upstreams"
ENTRY = {"Kind": "service-defaults", "Protocol": "tcp", "Meta": {"team": "shop"}, "ModifyIndex": 1}


def edit(**change):
    return {"kind": "edit_job", "job": "web", "group": "web", "service": "web", **change}


@pytest.mark.parametrize(
    "other",
    [edit(set=f"{UPSTREAMS}[db].local_bind_port", to=1), edit(remove="check[alive]"), edit(set="port", to="80")],
)
def test_a_job_may_change_only_where_the_edit_says(other):
    meant = edit(set=f"{UPSTREAMS}[api].local_bind_port", to=9003)
    after = apply_to_job(JOB, meant)
    unharmed.assert_job(JOB, after, [meant])
    with pytest.raises(AssertionError, match="changed more of the job"):
        unharmed.assert_job(JOB, apply_to_job(after, other), [meant])


@pytest.mark.parametrize("harm", [{"Meta": None}, {"Meta": {"team": "other"}}, {"Protocol": ""}])
def test_an_entry_keeps_its_other_fields(harm):
    after = ENTRY | {"Protocol": "http", "ModifyIndex": 2}
    unharmed.assert_entry(ENTRY, after)
    with pytest.raises(AssertionError, match="changed more of the entry"):
        unharmed.assert_entry(ENTRY, after | harm)
