import json

import pytest

from meshbot.errors import FileError
from meshbot.jobfiles.loading import load_files
from tests.jobfiles.cases import SAMPLES, read_one, written

INGRESS = {
    "Kind": "ingress-gateway",
    "Name": "edge",
    "TLS": {"Enabled": True},
    "Listeners": [{"Port": 80, "Protocol": "http", "Services": [{"Name": "a"}, {"Name": "b"}]}],
}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(INGRESS),
        json.dumps(INGRESS).lower(),
        'Kind = "ingress-gateway"\nName = "edge"\nTLS { Enabled = true }\n'
        'Listeners = [{ Port = 80, Protocol = "HTTP", Services = [{ Name = "a" }, { Name = "b" },] }]',
        '// edge\nkind = "ingress-gateway"\nname = "edge"\ntls = { enabled = true }\n'
        'listeners {\nport = "80"\nprotocol = "http" /* x */\nservices { name = "a" }\nservices { name = "b" }\n}',
    ],
)
def test_every_spelling_gives_the_shape_of_the_api(tmp_path, text):
    assert read_one(written(tmp_path, text, "entry.hcl")).data == INGRESS


def test_blocks_inside_lists_and_their_lines():
    document = read_one(SAMPLES / "router.hcl")
    assert document.data["Meta"] == {"owner_team": "checkout"}
    assert document.data["Routes"] == [
        {
            "Match": {"HTTP": {"PathPrefix": "/admin", "Methods": ["GET"]}},
            "Destination": {"Service": "admin", "NumRetries": 2},
        }
    ]
    assert (document.line_of(()), document.line_of(("Routes", 0, "Destination", "Service"))) == (2, 16)


def test_free_form_keys_and_subset_names_stay_as_written(tmp_path):
    text = 'kind = "proxy-defaults"\nconfig {\nlocal_connect_timeout_ms = 5\nx = <<EOF\n${a}\nEOF\n}'
    assert read_one(written(tmp_path, text, "a.hcl")).data == {
        "Kind": "proxy-defaults",
        "Name": "global",
        "Config": {"local_connect_timeout_ms": 5, "x": "${a}\n"},
    }
    text = 'kind = "service-resolver"\nname = "a"\nsubsets "v1" { only_passing = true }\nsubsets "v2" {}'
    assert read_one(written(tmp_path, text, "b.hcl")).data["Subsets"] == {"v1": {"OnlyPassing": True}, "v2": {}}


def test_a_json_list_gives_each_entry(tmp_path):
    path = written(tmp_path, json.dumps([INGRESS, {**INGRESS, "Name": "other"}]), "all.json")
    assert [entry.data["Name"] for entry in load_files([path]).entries] == ["edge", "other"]


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ('\nKind = "service-default"\nName = "a"', 2, 'Did you mean "service-defaults"?'),
        ('Kind = "service-defaults"', 1, 'no "Name"'),
        ('Kind = "service-defaults"\nProtocol = http', 2, "double quotes"),
        ('Kind = "service-defaults"\nProtocol =', 2, "truncated"),
        ('Kind = "service-router"\nRoutes = [\n', 2, "never closed"),
        ('{"Kind": "service-defaults",\n"Name": "a",\n}', 3, "an extra comma"),
    ],
)
def test_a_malformed_entry_is_refused_even_in_a_folder(tmp_path, text, line, problem):
    written(tmp_path, text, "entry.hcl")
    with pytest.raises(FileError) as refusal:
        load_files([tmp_path])
    assert (refusal.value.line, problem in refusal.value.problem) == (line, True), refusal.value
