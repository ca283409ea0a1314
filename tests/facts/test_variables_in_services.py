"""The variables of a `service` block. The jobs are written, in the shape of Nomad's."""

from datetime import UTC, datetime

import pytest

from meshbot.facts.core.values import Unknown
from meshbot.facts.mesh import Mesh
from meshbot.report.model import Status
from meshbot.sources.kinds import nomad
from meshbot.sources.resources import Reading
from tests.support.meshes import bot_on, verdicts


def service_of_a_task(name, *, job=None, group=None, task=None):
    mesh = Mesh("test", datetime.now(UTC))
    tasks = [{"Name": "app", "Meta": task, "Services": [{"Name": name}]}]
    written = {"ID": "shop", "Meta": job, "TaskGroups": [{"Name": "front", "Meta": group, "Tasks": tasks}]}
    mesh.store.readings[nomad.JOB("default", "shop")] = Reading(written)
    return mesh.nomad.job("default", "shop").services.first


@pytest.mark.parametrize(
    ("written", "meta", "name"),
    [
        ("${NOMAD_META_x}", {"job": {"x": "a"}, "group": {"x": "b"}, "task": {"x": "c"}}, "c"),
        ("${NOMAD_META_x}", {"job": {"x": "a"}, "group": {"x": "b"}}, "b"),
        ("${NOMAD_META_X}-api", {"job": {"x": "a"}}, "a-api"),
        ("${NOMAD_META_my_name}", {"task": {"my-name": "a"}}, "a"),
        ("${NOMAD_META_x}", {"job": {"x": "${NOMAD_JOB_NAME}-api"}}, "shop-api"),
    ],
)
def test_a_name_is_filled_in_from_the_nearest_meta(written, meta, name):
    assert service_of_a_task(written, **meta).name == name


@pytest.mark.parametrize("value", ["${node.datacenter}", "${NOMAD_META_x}", "${NOMAD_META_y}"])
def test_a_name_that_the_job_does_not_settle_is_unknown(value):
    with pytest.raises(Unknown):
        _ = service_of_a_task("${NOMAD_META_x}", job={"x": value}).name


@pytest.mark.parametrize(
    ("backend", "verdict"), [("api", Status.RULED_OUT), ("cart", Status.CONFIRMED), ("${meta.rack}", Status.UNCHECKED)]
)
async def test_an_upstream_is_judged_by_the_name_that_nomad_gives_it(backend, verdict):
    upstream = {"destination_name": "${NOMAD_META_backend}", "local_bind_port": 9001}
    service = {"connect.sidecar_service.proxy.upstreams": upstream}
    async with bot_on(
        {"jobs": {"shop": {"placed": False, "raw": {"Meta": {"backend": backend}}, "service": service}}}
    ) as bot:
        report = await bot.check("shop")
    assert verdicts(report, "upstream-not-registered")["shop"] is verdict
