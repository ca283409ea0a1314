"""The steps that the engine spells out: replacing allocations, writing entries, editing jobs and going back."""

import json
from functools import reduce

import pytest

from meshbot.jobfiles.edits.job_edits import apply_to_job
from meshbot.playbooks.cause import CauseTest, FixStep
from meshbot.playbooks.validation import mistakes_in
from meshbot.simulator.description import GivenJob, job_from
from tests.commands.printed import ELSEWHERE, findings_of
from tests.support.meshes import NO_LOCAL_PORT, built_in_playbooks, only

CAUSES = built_in_playbooks().causes
UNREAD = "consul.get('/v1/catalog/nodes') is present"
REFUSED = {"replies": {"consul /v1/catalog/nodes": {"status": 403}}}
UPSTREAM = "connect.sidecar_service.proxy.upstreams[api]"


def with_fix(step):
    return CAUSES["sidecar-wrong-local-port"].model_copy(update={"fix": (FixStep.model_validate(step),)})


async def steps_of(cause, given, **how):
    (fault,) = await findings_of(cause, CauseTest(name="", expect="confirmed", given=given), **how)
    return fault.steps


async def steps_on_api(step, given=None, raw=None, **how):
    api = {"service": {NO_LOCAL_PORT: None}, "group": {"count": 2}, "raw": raw or {}}
    return await steps_of(with_fix(step), {"jobs": {"api": api}, **(given or {})}, **how)


def verbs(steps):
    return [step.action["command"].split()[2] for step in steps if step.code]


@pytest.mark.parametrize(
    ("kind", "version", "expected"),
    [
        ("service", "1.5.3", ["stop", "stop"]),
        ("service", "1.5.4", ["restart"]),
        ("system", "1.5.10", ["stop", "eval", "stop", "eval"]),
        ("system", "1.5.11", ["restart"]),
        ("system", "1.6.3", ["stop", "eval", "stop", "eval"]),
        ("system", "1.6.4", ["restart"]),
    ],
)
async def test_a_group_is_replaced_in_a_way_that_this_nomad_has(kind, version, expected):
    assert verbs(await steps_on_api({"replace_group": "instance.group"}, raw={"Type": kind}, nomad=version)) == expected


@pytest.mark.parametrize(("kind", "expected"), [("service", ["stop"]), ("system", ["stop", "eval"])])
async def test_a_system_job_is_evaluated_after_its_allocation_is_stopped(kind, expected):
    assert verbs(await steps_on_api({"replace_allocation": "instance.allocation"}, raw={"Type": kind})) == expected


@pytest.mark.parametrize(
    ("step", "valid"),
    [
        ({"replace_group": "instance.group"}, True),
        ({"replace_group": "instance.allocation"}, False),
        ({"replace_allocation": "instance.allocation"}, True),
        ({"replace_allocation": "instance.name"}, False),
        ({"reschedule": "instance.allocation"}, True),
        ({"reschedule": "instance.group"}, False),
        ({"attach_policy": {"token": "consul.acl.token('a')", "name": "service.name"}}, True),
        ({"attach_policy": {"token": "service.name", "name": "service.name"}}, False),
    ],
)
def test_a_step_must_name_what_it_acts_on(step, valid):
    cause = with_fix(step)
    assert (mistakes_in(only(cause), cause.id) == []) == valid


@pytest.mark.parametrize(
    ("conditions", "actions"),
    [
        ({"when": UNREAD}, [False]),
        ({"when": f"maybe({UNREAD})"}, [True]),
        ({"only_if": UNREAD}, []),
        ({"only_if": "false"}, []),
        ({"only_if": "true"}, [True]),
        ({"only_if": "true", "when": UNREAD}, [False]),
        ({"only_if": "true", "when": "false"}, []),
    ],
)
async def test_a_step_says_what_becomes_of_it_when_its_condition_is_unknown(conditions, actions):
    steps = await steps_on_api({"manual": "Look.", **conditions}, REFUSED)
    assert [step.action is not None for step in steps] == actions


@pytest.mark.parametrize(
    ("kind", "when", "expected"),
    [
        ("service", "true", [("Again:", "command")]),
        ("system", "true", [("Otherwise:", "edit_job")]),
        ("service", UNREAD, [("Again:", None)]),
        ("system", UNREAD, [("Otherwise:", None)]),
        ("service", "false", []),
        ("system", "false", []),
    ],
)
async def test_a_job_is_changed_where_nomad_would_not_reschedule_it(kind, when, expected):
    step = {"reschedule": "instance.allocation", "when": when, "say": "Again:", "or_say": "Otherwise:"}
    steps = await steps_on_api(step, REFUSED, raw={"Type": kind})
    assert [(each.text.split()[0], each.action and each.action["kind"]) for each in steps] == expected


async def test_a_flag_that_the_playbook_chooses_stays_a_flag():
    (step,) = await steps_on_api(
        {"command": "consul acl token read {{ '-accessor-id' if instance.placed else '-id' }} a"}
    )
    assert step.code == "consul acl token read -accessor-id a"


DEFAULTS = {"config_entry": {"kind": "service-defaults", "name": "api", "set": {"Protocol": "grpc"}}}


async def test_an_entry_is_written_where_it_was_read_and_keeps_its_fields():
    given = {"entries": {"service-defaults/api": {"Meta": {"team": "shop"}}}}
    (step,) = await steps_on_api(DEFAULTS, given, aim=ELSEWHERE)
    assert step.code.startswith("consul config write -datacenter dc1 -partition retail -namespace shop - <<'EOF'\n")
    wanted = {"Namespace": "shop", "Partition": "retail", "Protocol": "grpc", "Meta": {"team": "shop"}}
    assert step.action["entry"].items() >= wanted.items()


async def test_an_entry_that_could_not_be_read_is_only_created():
    refused = {f"consul /v1/config/service-defaults{name}": {"status": 403} for name in ("", "/api")}
    (step,) = await steps_on_api(DEFAULTS, {"replies": refused})
    assert (step.code.splitlines()[0], step.action) == ("consul config write -cas -modify-index 0 - <<'EOF'", None)


@pytest.mark.parametrize("value", ["${a", "/t/${id\\d}"])
async def test_an_entry_that_consul_would_misread_as_hcl_is_written_as_json(value):
    (step,) = await steps_on_api(DEFAULTS, {"entries": {"service-defaults/api": {"Meta": {"a": value}}}})
    written = json.loads("".join(step.code.splitlines()[1:-1]))
    assert (written["Meta"], written["Protocol"]) == ({"a": value}, "grpc")


async def test_a_global_entry_gets_no_namespace():
    entry = {"kind": "proxy-defaults", "name": "global", "set": {"Config": {"protocol": "http"}}}
    (step,) = await steps_on_api({"config_entry": entry}, aim=ELSEWHERE)
    assert "retail" in step.code and "shop" not in step.code


async def going_back(versions, **how):
    edit = {"edit_job": {"in": "instance.group", "set": "count", "to": 1}}
    listed = {"Versions": versions} if versions else {"status": 403}
    given = {"replies": {"nomad /v1/job/api/versions": listed}}
    return (await steps_on_api(edit, given, {"Version": 3, "SubmitTime": "nanos:now-60"}, **how))[1:]


@pytest.mark.parametrize(
    ("versions", "target"),
    [
        ([{"Version": 3}, {"Version": 2}, {"Version": 1}], ["2"]),
        ([{"Version": 3}, {"Version": 2}, {"Version": 1, "Stable": True}], ["1"]),
        ([{"Version": 3}, {"Version": 2, "Stop": True, "Stable": True}, {"Version": 1}], ["1"]),
        ([{"Version": 3}, {"Version": 2, "Stop": True}], []),
        ([{"Version": 4}, {"Version": 3}, {"Version": 2}], []),
    ],
)
async def test_a_revert_goes_to_a_version_that_ran(versions, target):
    assert [step.code.split()[-1] for step in await going_back(versions)] == target


async def test_a_revert_without_the_history_says_how_to_read_it():
    (step,) = await going_back(None, aim=ELSEWHERE, dashed=True)
    assert step.code == "nomad job revert -region west -namespace default -- -api 2"
    assert "`nomad job history -region west -namespace default -- -api`" in step.text


@pytest.mark.parametrize(
    ("cause", "means", "written", "changed"),
    [
        ("upstream-not-registered", "aip", {}, {"DestinationName": "api"}),
        ("upstream-bind-port-clash", "api", {"local_bind_port": 8080}, {"LocalBindPort": 9191}),
        ("datacenter-unknown", "api", {"datacenter": "dc11"}, {"Datacenter": "dc1"}),
    ],
)
async def test_an_edit_finds_an_upstream_whose_name_is_a_variable(cause, means, written, changed):
    upstream = {f"{UPSTREAM}.{key}": value for key, value in {**written, "destination_name": "${NOMAD_META_x}"}.items()}
    web = {"group": {"meta.x": means}, "service": upstream}
    # Nomad fills in the variable when it registers the sidecar.
    registered = {
        "DestinationName": means,
        "LocalBindPort": written.get("local_bind_port", 9001),
        "Datacenter": written.get("datacenter"),
    }
    given = {
        "jobs": {"web": web},
        "sidecars": {"web": {"Proxy": {"Upstreams": [registered]}}},
        "replies": {"consul /v1/catalog/datacenters": ["dc1"]},
    }
    actions = [step.action for step in await steps_of(CAUSES[cause], given) if step.action]
    before = job_from("web", GivenJob.model_validate(web))
    after = reduce(apply_to_job, [action for action in actions if action["kind"] == "edit_job"], before)
    (old,), new = (
        job["TaskGroups"][0]["Services"][0]["Connect"]["SidecarService"]["Proxy"]["Upstreams"]
        for job in (before, after)
    )
    assert new == [old | changed]
