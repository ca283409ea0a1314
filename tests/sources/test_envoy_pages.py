import json

import pytest

from meshbot.errors import FileError
from meshbot.sources.envoy.dumps import load_dumps
from meshbot.sources.envoy.pages import Pages, find_pages
from meshbot.sources.envoy.sockets import sockets_from
from tests.support import envoy_pages as written


def load(tmp_path, *texts, **flags):
    paths = [tmp_path / f"dump-{number}" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_dumps(paths, Pages(), **flags)


@pytest.mark.parametrize("name", ["local_app", written.API])
@pytest.mark.parametrize("form", [written.stats_text, written.stats_json, written.stats_prometheus])
def test_every_form_of_stats_gives_the_same(form, name):
    cluster = {"connect_failures": 3, "connections": 10, "open_connections": 0, "overflows": 0, "none_healthy": 0}
    cluster |= {"timeouts": 0} if name == "local_app" else {}
    assert find_pages(form(name=name, failed=3)).by_name == {
        "stats": {"connected": 1, "rejections": 0, "clusters": [{"name": name.removesuffix(".consul"), **cluster}]}
    }


def test_both_forms_of_clusters_give_the_same():
    page = find_pages(written.clusters_text(failed=3)).by_name
    assert page == find_pages(written.clusters_json(failed=3)).by_name
    (cluster,) = page["clusters"]["clusters"]
    assert (cluster["limits"], cluster["hosts"][0]["connect_failures"]) == ({"max_connections": 1024}, 3)


@pytest.mark.parametrize(
    ("flags", "usable"),
    [
        ("healthy", True),
        ("/degraded_eds_health", True),
        ("/failed_eds_health", False),
        ("/failed_outlier_check", False),
    ],
)
def test_health_flags_of_an_ipv6_host(flags, usable):
    (cluster,) = find_pages(written.clusters_text(host="[2001:db8::1]:80", flags=flags)).by_name["clusters"]["clusters"]
    assert [(host["address"], host["usable"]) for host in cluster["hosts"]] == [("[2001:db8::1]:80", usable)]


@pytest.mark.parametrize("kept", [slice(0, 3), slice(0, 5), slice(3, None)])
def test_a_part_of_clusters_is_not_whole(kept):
    text = "\n".join(written.clusters_text().splitlines()[kept])
    assert find_pages(text).by_name["clusters"]["clusters"][0]["whole"] is False


def test_the_text_around_pages_is_kept():
    pages = find_pages(f"got no healthy upstream\n$ curl /certs\n{written.certs(50)}\n{written.stats_text()}why?")
    assert set(pages.by_name) == {"certs", "stats"}
    assert pages.rest.split() == ["got", "no", "healthy", "upstream", "$", "curl", "/certs", "why?"]


@pytest.mark.parametrize(
    "text", ['{"stats": [{"name": "cpu", "value": 3}]}', '{"configs": [{"a": 1}]}', "std::vector::at::x", "error: 5"]
)
def test_other_programs_text_is_no_page(text):
    assert find_pages(text) == Pages(rest=text)


def test_a_config_dump_keeps_no_secret_and_names_its_proxy():
    pages = find_pages(written.config_dump(error=f"bad header x-consul-token: {written.TOKEN}"))
    assert pages.proxy == {"service": "web", "allocation": written.ALLOCATION}
    kept = json.dumps(pages.by_name)
    assert "bad header" in kept
    assert written.TOKEN not in kept
    assert written.KEY_BODY not in kept


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [written.clusters_text(), written.config_dump()])
def test_a_file_saved_on_windows_with_its_headers(tmp_path, text, encoding):
    saved = f"HTTP/1.1 200 OK\nserver: envoy\n\n{text}".replace("\n", "\r\n").encode(encoding)
    (dump,) = load(tmp_path, saved)
    assert {name: page for name, (_, page) in dump.pages.items()} == find_pages(text).by_name


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is not Envoy's"),
        ("<html>404</html>", "is not Envoy's"),
        (written.config_dump()[:900], "/config_dump is cut short"),
        ('{"cluster_statuses": [7]}', "not in the shape"),
        ('{"stats": [' + "[" * 100_000, "its /stats is"),
    ],
    ids=["empty", "html", "cut", "odd", "deep"],
)
def test_a_file_that_is_no_dump_is_named(tmp_path, text, said):
    with pytest.raises(FileError, match=said):
        load(tmp_path, text)


def test_files_are_gathered_by_proxy(tmp_path):
    files = (written.config_dump(), written.stats_text(), written.config_dump(service="api"), written.clusters_text())
    dumps = load(tmp_path, *files, service="flagged")
    assert [(dump.service, set(dump.pages)) for dump in dumps] == [
        ("web", {"config", "stats"}),
        ("api", {"config", "clusters"}),
    ]
    assert load(tmp_path, written.stats_text(), service="flagged")[0].service == "flagged"


def test_sockets():
    rest = "00000000:00000000 00:00000000 00000000"
    any_v6, mapped_virtual_ip = "0" * 32, "0000000000000000FFFF0000090000F0"
    table = f"""  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
       0: 0200007F:4A39 00000000:0000 0A {rest}   101        0 1
       1: 0100007F:1F90 0100007F:D431 01 {rest}  1000        0 2
       0: {any_v6}:1F90 {any_v6}:0000 0A {rest}  1000        0 3
       1: {any_v6}:D432 {mapped_virtual_ip}:0050 02 {rest}   101        0 4
    """
    assert sockets_from(table) == {
        "listening": [
            {"address": "::", "port": 8080, "uid": 1000},
            {"address": "127.0.0.2", "port": 19001, "uid": 101},
        ],
        "uids_dialling_virtual_ips": [101],
    }
    assert sockets_from("cat: not found") is None
