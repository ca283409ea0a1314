import pytest

from meshbot.paste.clues import MAX_CLUES, Clues, ServiceClue, find_clues
from meshbot.paste.paste import read_paste
from tests.paste.forms import FORMS

UUID = "7d1c9e52-3b8a-4f60-a2d4-91c5e0b7f3a8"


@pytest.mark.parametrize(
    ("text", "clue"),
    [
        (f"cluster 'cart.default.dc1.internal.{UUID}.consul'", ("cart", "default", "destination", "dc1", "default")),
        (f"ab12~v2.cart.shop.dc1.internal.{UUID}.consul", ("cart", "shop", "destination", "dc1", "default")),
        (f"cart.shop.team.dc1.internal-v1.{UUID}.consul", ("cart", "shop", "destination", "dc1", "team")),
        (f"cart.default.west.external.{UUID}.consul", ("cart", "default", "destination", None, None, "west")),
        (f"cluster.cart.shop.west.external.{UUID}.consul.x: 1", ("cart", "shop", "destination", None, None, "west")),
        (f"envoy.cluster.v2.cart.shop.dc2.internal.{UUID}.consul.x", ("cart", "shop", "destination", "dc2", "default")),
        ("lookup cart-api.virtual.consul", ("cart-api", None, "destination")),
        ("v2.cart.service.dc1.consul", ("cart", None, "destination")),
        ("cart.virtual.shop.ns.consul", ("cart", "shop", "destination")),
        ("Host: cart.ingress.consul:8080", ("cart", None, "destination")),
        (f"spiffe://{UUID}.consul/ns/shop/dc/dc1/svc/cart", ("cart", "shop", "unknown")),
        (f"uriSanPeerCertificate: spiffe://{UUID}.consul/ns/shop/dc/dc1/svc/web,", ("web", "shop", "caller")),
        ("task=connect-proxy-cart-api", ("cart-api", None, "unknown")),
        ("check=service:cart-sidecar-proxy:1", ("cart", None, "unknown")),
        ('service "cart" has protocol', ("cart", None, "unknown")),
        ('service "default/shop/cart" has protocol', ("cart", "shop", "unknown")),
    ],
)
def test_finds_a_service(text, clue):
    assert find_clues(text).services == (ServiceClue(*clue),)


def test_a_nomad_service_id_gives_its_allocation_and_no_guessed_name():
    clues = find_clues(f"check=service:_nomad-task-{UUID}-group-shop-cart-http-sidecar-proxy:1, alloc {UUID[:8]}")
    assert (clues.allocation_ids, clues.services) == ((UUID,), ())


def test_finds_the_rest():
    clues = find_clues(
        'Allocation "0b5e2f1c" of job "shop", group "api", node_name=node-7: GET http://stock:80/ with'
        " Host: web.example.com failed at 240.0.0.9:80, 10.240.0.1:21000, 10.0.0.300:80 and 10.0.0.1:99999"
    )
    assert (clues.allocation_ids, clues.jobs, clues.groups, clues.nodes) == (
        ("0b5e2f1c",),
        ("shop",),
        ("api",),
        ("node-7",),
    )
    assert {"stock", "web"} <= set(clues.words)
    assert clues.virtual_ips == ("240.0.0.9",)
    assert clues.addresses == (("240.0.0.9", 80), ("10.240.0.1", 21000))


def test_a_bare_error_names_nothing():
    assert find_clues("upstream connect error or disconnect/reset before headers. reset reason: overflow") == Clues()


@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_the_paste_does_not_matter(form):
    text = f'service "cart-api" failed: alloc_id={UUID} cluster stock-db.default.dc1.internal.{UUID}.consul'
    clues = find_clues(read_paste(FORMS[form](text)).text)
    assert [service.name for service in clues.services] == ["stock-db", "cart-api"]
    assert clues.allocation_ids == (UUID,)


def test_clues_are_distinct_and_bounded():
    clues = find_clues(" ".join(f"svc{n // 2}.virtual.consul" for n in range(1000)))
    assert [service.name for service in clues.services] == [f"svc{n}" for n in range(MAX_CLUES)]


def test_a_word_after_a_colon_is_no_job_or_group():
    clues = find_clues("Error submitting job: Unexpected response code: 500 (invalid task group: Missing tasks)")
    assert clues.jobs == clues.groups == ()


def test_an_allocations_status_names_it_and_not_its_replacement():
    clues = find_clues(
        f"ID                   = {UUID}\nEval ID              = 8d1c22aa\nNode Name            = client-3\n"
        "Job ID               = shop.v2\nReplacement Alloc ID = 9b8c7d6e"
    )
    assert (clues.allocation_ids, clues.jobs, clues.nodes) == ((UUID,), ("shop.v2",), ("client-3",))


def test_a_placement_failure_does_not_accuse_what_was_placed():
    clues = find_clues(
        'Allocation "aa11bb22" created: node "1d5216fa", group "cache"\n'
        'Task Group "api" (failed to place 1 allocation):'
    )
    assert (clues.allocation_ids, clues.nodes, clues.groups) == ((), (), ("api",))


@pytest.mark.parametrize("label", ['{}="{}",', "• *{}:* `{}`"])
def test_an_alert_names_its_services_and_not_the_monitoring(label):
    labels = {
        "alertname": "Errors",
        "job": "envoy",
        "consul_source_service": "web",
        "consul_destination_service": "cart",
    }
    text = "\n".join(label.format(*pair) for pair in labels.items())
    clues = find_clues(f"{text}\nRunbook: https://wiki.service.consul/5xx http://grafana.service.consul:3000/d/1")
    assert clues.services == (ServiceClue("cart", None, "destination"), ServiceClue("web", None, "caller"))
    assert clues.jobs == ()


@pytest.mark.parametrize(
    "text",
    ["NOMAD_ADDR=https://nomad.service.consul:4646", "the envoy-sidecar-proxy is down", "consul-connect-proxy-init"],
)
def test_the_platforms_own_names_are_no_services(text):
    assert find_clues(text).services == ()


@pytest.mark.parametrize(
    "text", [f"container connect-proxy-cart-{UUID}", f"nomad alloc logs -task connect-proxy-cart -stderr {UUID}"]
)
def test_a_container_or_command_gives_service_and_allocation(text):
    clues = find_clues(text)
    assert (clues.services, clues.allocation_ids) == ((ServiceClue("cart"),), (UUID,))


@pytest.mark.parametrize(
    ("cluster", "is_local"),
    [
        ("cart.default.dc1.internal", True),
        ("cart.default.dc2.internal", False),
        ("cart.default.team.dc1.internal-v1", False),
        ("cart.default.west.external", False),
        ("cart.default.default.dc1.external", False),
    ],
)
def test_a_cluster_says_whether_its_service_is_the_local_one(cluster, is_local):
    clues = find_clues(f"cluster={cluster}.{UUID}.consul")
    assert [(clue.name, clue.may_be_in("dc1", "default")) for clue in clues.services] == [("cart", is_local)]
    assert clues.words == ()


def test_a_failover_target_does_not_hide_the_local_service():
    clues = find_clues(f"cart.default.dc2.internal.{UUID}.consul cart.default.dc1.internal.{UUID}.consul")
    assert [clue.may_be_in("dc1", None) for clue in clues.services] == [False, True]


def test_the_full_target_is_preferred_to_the_service_label():
    labels = f'consul_destination_service="shop",consul_destination_full_target="cart.shop.team.dc1.internal-v1.{UUID}"'
    assert find_clues(labels).services == (ServiceClue("cart", "shop", "destination", "dc1", "team"),)
