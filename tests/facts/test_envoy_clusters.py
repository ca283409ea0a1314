"""Every form of Consul's cluster names, in every form of dump. The dumps are written stand-ins."""

import json
from datetime import UTC, datetime

import pytest

from meshbot.api import Meshbot
from meshbot.config.settings import load_settings
from meshbot.diagnosis.commands.question import Question
from meshbot.facts.envoy.proxy import Envoy
from meshbot.facts.mesh import Mesh
from meshbot.sources.envoy.dumps import load_dumps
from meshbot.sources.envoy.pages import find_pages
from tests.support import envoy_pages as written

OFFLINE = Meshbot(load_settings({}))
DOMAIN = "0a0b0c0d-1111-4222-8333-444455556666.consul"
API, DB = f"api.default.dc1.internal.{DOMAIN}", f"db.default.dc1.internal.{DOMAIN}"
SOUTH = f"api.default.south.internal.{DOMAIN}"
NO_ENDPOINT = "envoy-no-healthy-endpoint"

every_form = pytest.mark.parametrize("form", written.HEALTH_FORMS, ids=lambda form: form.__name__)


async def why(dump):
    return await OFFLINE.why(Question(dump, offline=True))


async def verdict(dump):
    (finding,) = [each for each in (await why(dump)).findings if each.cause == NO_ENDPOINT]
    return finding.status.value, finding.summary


@every_form
@pytest.mark.parametrize(
    ("name", "title"),
    [
        (f"pay.default.dc1.internal.{DOMAIN}", "pay"),
        (f"consul_exporter.default.dc1.internal.{DOMAIN}", "consul_exporter"),
        (f"78ebd528~v2.pay.default.dc1.internal.{DOMAIN}", "subset v2 of pay"),
        (f"exported~pay.default.dc1.internal.{DOMAIN}", "pay"),
        (SOUTH, "api in datacenter south"),
        (f"api.shop.dc1.internal.{DOMAIN}", "api in namespace shop"),
        (f"api.default.east.dc1.internal-v1.{DOMAIN}", "api in partition east"),
        (f"v2.api.shop.east.dc1.internal-v1.{DOMAIN}", "subset v2 of api in namespace shop of partition east"),
        (f"api.default.cloud.external.{DOMAIN}", "api in peer cloud"),
        (f"api.default.default.home.external.{DOMAIN}", "api in the peer that exports it"),
        (f"api.default.dc1.query.{DOMAIN}", "the prepared query api"),
        (f"destination.pay-example-com.pay.default.dc1.internal.{DOMAIN}", "pay at pay-example-com"),
        (f"us-west.internal.{DOMAIN}", "the mesh gateways in datacenter us-west"),
        (f"east.us-west.internal-v1.{DOMAIN}", "the mesh gateways in partition east of datacenter us-west"),
        ("server.south.consul", "the Consul servers in datacenter south"),
        ("node-1.server.south.consul", "the Consul servers in datacenter south"),
        (f"server.south.peering.{DOMAIN}", "the Consul servers in datacenter south"),
        ("db:custom", "db_custom"),
    ],
)
@pytest.mark.slow
async def test_a_dead_cluster_is_named_and_no_healthy_one_hides_it(form, name, title):
    status, summary = await verdict(form({name: False, API: True}))
    assert status == "confirmed"
    assert f"endpoints for {title}, so" in summary
    assert (await verdict(form({name: True, API: True})))[0] == "ruled_out"


def failing_over(*health, cluster=API):
    return {cluster: None} | {f"failover-target~{index}~{cluster}": up for index, up in enumerate(health)}


def failing_over_by_name(own, other, cluster=API, to=SOUTH):
    return {cluster: None, f"failover-target~{cluster}": own, f"failover-target~{to}": other}


SPARE = API.replace("api", "spare", 1)
DB_SERVED = failing_over_by_name(True, True, DB, DB.replace("dc1", "south"))


@every_form
@pytest.mark.parametrize(
    ("health", "status"),
    [
        pytest.param({"original-destination": None, API: True}, "ruled_out", id="idle way out of the mesh"),
        pytest.param({API: True, f"passthrough~{API}": None}, "ruled_out", id="idle pass-through"),
        pytest.param({API: False, f"passthrough~{API}": True}, "confirmed", id="pass-through hides nothing"),
        pytest.param(failing_over(False, True), "ruled_out", id="failed over"),
        pytest.param(failing_over(True, False), "ruled_out", id="the spare is dead"),
        pytest.param(failing_over(False, False) | failing_over(True, True, cluster=DB), "confirmed", id="all dead"),
        pytest.param(failing_over(False), "likely", id="cut short before the spare"),
        pytest.param(dict(list(failing_over(False, False).items())[1:]), "confirmed", id="only the targets' lines"),
        pytest.param(failing_over_by_name(False, True), "ruled_out", id="old names, failed over"),
        pytest.param(failing_over_by_name(False, True, to=DB), "ruled_out", id="old names, to another service"),
        pytest.param(failing_over_by_name(False, False) | DB_SERVED, "confirmed", id="old names, all dead"),
        pytest.param(
            failing_over_by_name(False, False, to=SPARE) | DB_SERVED, "confirmed", id="old names, a dead spare service"
        ),
        pytest.param(
            failing_over_by_name(False, True, to=SPARE) | DB_SERVED, "ruled_out", id="old names, a live spare service"
        ),
        pytest.param(
            failing_over_by_name(False, True, to=DB) | DB_SERVED, "unchecked", id="old names, only another's is alive"
        ),
        pytest.param(
            failing_over_by_name(True, True, to=DB) | DB_SERVED, "ruled_out", id="old names, its own is alive too"
        ),
        pytest.param({API: None} | DB_SERVED, "likely", id="old names, another's failover"),
        pytest.param({f"v1.{API}": None, f"v2.{API}": True}, "ruled_out", id="an empty subset"),
        pytest.param({f"v1.{API}": False, f"v2.{API}": True}, "likely", id="a dead subset"),
        pytest.param({f"destination.a-com.{API}": False, f"destination.b-com.{API}": True}, "confirmed", id="address"),
        pytest.param(
            {f"api.default.default.home.external.{domain}": up for domain, up in ((DOMAIN, False), ("b.consul", True))},
            "confirmed",
            id="two peers that have one name for us",
        ),
    ],
)
async def test_what_makes_up_for_a_cluster_with_no_healthy_host(form, health, status):
    assert (await verdict(form(health)))[0] == status


async def test_a_metric_says_where_its_proxy_is():
    own = 'consul_source_datacenter="south",consul_source_namespace="shop",envoy_cluster_name'
    health = {f"api.shop.south.internal.{DOMAIN}": True, API: False}
    _, summary = await verdict(written.HEALTH_FORMS[-1](health).replace("envoy_cluster_name", own))
    assert "for api in namespace default of datacenter dc1, so" in summary


def test_local_is_where_the_mesh_is_read():
    mesh = Mesh("test", datetime.now(UTC), datacenter="south", consul_namespace="shop", partition="east")
    health = {f"api.shop.east.south.internal-v1.{DOMAIN}": True, API: True}
    (dump,) = load_dumps((), find_pages(written.HEALTH_FORMS[0](health)))
    targets = [each.target for each in Envoy(mesh, None, dump).upstreams_counted]
    assert [each.parameters for each in targets] == ["", "&ns=default&partition=default&dc=dc1"]


@pytest.mark.parametrize(
    ("beside", "status"),
    [
        ("", "unchecked"),
        (written.stats_text(f"south.internal.{DOMAIN}"), "unchecked"),
        (written.stats_text(), "likely"),
    ],
    ids=["alone", "a mesh gateway's stats", "a sidecar's stats"],
)
async def test_only_a_sidecar_must_hold_a_certificate(beside, status):
    report = await why(f"{json.dumps({'certificates': []})}\n{beside}")
    assert [each.status.value for each in report.findings if each.cause == "leaf-cert-missing"] == [status]
