import pytest

from meshbot.jobfiles.edits.diffs import diff_for
from meshbot.jobfiles.edits.job_edits import apply_to_job
from tests.jobfiles.cases import (
    APP,
    EDIT_IDS,
    EDITS,
    PROXY,
    SAMPLES,
    SHOP,
    apply_diff,
    edit,
    in_groups,
    read_one,
    written,
)

GIT = ("git", "apply", "--whitespace=nowarn")
PATCH = ("patch", "-p1", "--binary", "--fuzz=0", "--batch")
LOCAL_PORT = edit(f"{PROXY}.local_service_port", 5000, **SHOP)
SHOP_TEXT = (SAMPLES / "shop.nomad.hcl").read_text()


def patched(tmp_path, text, actions, command=GIT, name="my job.hcl"):
    path = written(tmp_path, text, name)
    apply_diff(diff_for(read_one(path), actions), command)
    return path.read_bytes().decode()


@pytest.mark.parametrize("command", [GIT, PATCH], ids=["git", "patch"])
@pytest.mark.parametrize(("sample", "action", "where", "value"), EDITS, ids=EDIT_IDS)
@pytest.mark.slow
def test_a_diff_applies_and_the_file_then_has_the_value(tmp_path, sample, action, where, value, command):
    patched(tmp_path, (SAMPLES / sample).read_text(), [action], command, sample)
    assert in_groups(read_one(tmp_path / sample).data, where) == value


@pytest.mark.parametrize("command", [GIT, PATCH], ids=["git", "patch"])
@pytest.mark.parametrize("sample", sorted({sample for sample, *_ in EDITS}))
def test_many_edits_make_one_diff(tmp_path, sample, command):
    actions = [action for name, action, _, _ in EDITS if name == sample]
    patched(tmp_path, (SAMPLES / sample).read_text(), actions, command, sample)
    wanted = read_one(SAMPLES / sample).data
    for action in actions:
        wanted = apply_to_job(wanted, action)
    job = read_one(tmp_path / sample).data
    assert all(in_groups(job, f"0.{key}") == in_groups(wanted, f"0.{key}") for key in ("Services", "Tasks"))


@pytest.mark.parametrize("command", [GIT, PATCH], ids=["git", "patch"])
def test_keeps_tabs_comments_line_ends_and_bom_and_unfolds_one_line_blocks(tmp_path, command):
    before = (
        '\ufeffjob "j" {\n\tgroup "web" {\n\t\tservice {\n\t\t\tname = "shop" # ours\n'
        "\t\t\tconnect { sidecar_service {} } // mesh\n\t\t}\n\t}\n}"
    )
    after = (
        '\ufeffjob "j" {\n\ttype = "system"\n\tgroup "web" {\n\t\tservice {\n\t\t\tname = "shop" # ours\n'
        "\t\t\tconnect {\n"
        "\t\t\t\tsidecar_service {\n\t\t\t\t\tproxy {\n\t\t\t\t\t\tlocal_service_port = 5000\n\t\t\t\t\t}\n\t\t\t\t}\n"
        "\t\t\t} // mesh\n\t\t}\n\t}\n}"
    )
    actions = [LOCAL_PORT, edit("type", "system")]
    assert patched(tmp_path, before.replace("\n", "\r\n"), actions, command) == after.replace("\n", "\r\n")


def test_changes_only_the_value(tmp_path):
    after = patched(tmp_path, SHOP_TEXT, [edit("network.port[http].to", 80, group="web")])
    assert after == SHOP_TEXT.replace("var.port #", "80 #")


@pytest.mark.parametrize(
    ("neighbours", "command"),
    [
        ('DSN_TAIL = "hunter2"\nENVOY_UID = 101', GIT),
        ('DB_PASSWORD = "hunter2"\nENVOY_UID = 101\nAPI_TOKEN = "hunter2hunter2"', PATCH),
        ('DB_PASSWORD = "hunter2"\nENVOY_UID = 101\nAPI_TOKEN = "hunter2hunter2"', (*GIT, "--unidiff-zero")),
    ],
)
def test_context_leaves_out_secrets_and_the_diff_still_applies(tmp_path, neighbours, command):
    text = SHOP_TEXT.replace("ENVOY_UID = 101", neighbours)
    actions = [edit("env.ENVOY_UID", 102, **APP), edit("env.NEW", "1", **APP)]
    assert "hunter2" not in diff_for(read_one(written(tmp_path, text)), actions)
    assert patched(tmp_path, text, actions[:1], command) == text.replace("UID = 101", 'UID = "102"')


@pytest.mark.parametrize(
    ("text", "action"),
    [
        (SHOP_TEXT, edit(f"{PROXY}.upstreams[db].local_bind_port", 1, service="shop-worker")),
        (SHOP_TEXT, edit(f"{PROXY}.upstreams[db]", service="shop-worker")),
        (SHOP_TEXT, edit("user", "<another-uid>", **APP)),
        (SHOP_TEXT, edit("user", "[redacted]", **APP)),
        (SHOP_TEXT, edit("meta.a.b", "c", **SHOP)),
        (SHOP_TEXT, edit("count", 2, group="web")),
        (SHOP_TEXT, edit("count", 9, group="web", job="another")),
        (SHOP_TEXT, edit("count", 9, group="absent")),
        (SHOP_TEXT.replace("user   = 101", 'user = 101 # password = "hunter2"'), edit("user", 102, **APP)),
        (SHOP_TEXT.encode("utf-16"), LOCAL_PORT),
        (SHOP_TEXT.encode("utf-16-le"), LOCAL_PORT),
        (SHOP_TEXT.encode() + b"# caf\xe9\n", LOCAL_PORT),
        ('locals { m = {} }\njob "j" {\nmeta = local.m\n}', edit("meta.a", "b")),
    ],
    ids=range(13),
)
def test_no_diff_where_none_is_safe_or_needed(tmp_path, text, action):
    assert diff_for(read_one(written(tmp_path, text)), [action]) is None


def test_no_diff_on_a_file_that_changed_since_it_was_read(tmp_path):
    document = read_one(written(tmp_path, SHOP_TEXT))
    written(tmp_path, "\n" + SHOP_TEXT)
    assert diff_for(document, [LOCAL_PORT]) is None


DEFAULTS = {"Kind": "service-defaults", "Name": "a", "Protocol": "http", "ModifyIndex": 7}


@pytest.mark.parametrize("command", [GIT, PATCH], ids=["git", "patch"])
@pytest.mark.parametrize(
    ("before", "entry", "old", "new"),
    [
        ('Kind = "service-defaults"\nName = "a"\nProtocol = "tcp" # why\n', DEFAULTS, "tcp", "http"),
        ('kind = "service-defaults"\nname = "a"', DEFAULTS, '"a"', '"a"\nprotocol = "http"\n'),
        ('{\n\t"Kind": "service-defaults",\n\t"Name": "a"\n}\n', DEFAULTS, '"a"', '"a",\n\t"Protocol": "http"'),
        ('{"kind": "service-defaults", "name": "a"}', DEFAULTS, '"a"', '"a", "Protocol": "http"'),
        (
            'Kind = "proxy-defaults"\nConfig {\n  x = 1\n}\n',
            {"Kind": "proxy-defaults", "Name": "global", "Config": {"protocol": "http", "x": "[redacted]"}},
            "1\n",
            '1\n  protocol = "http"\n',
        ),
        (
            'Kind = "service-intentions"\nName = "a"\nSources = [\n  { Name = "b" },\n]\n',
            {"Kind": "service-intentions", "Name": "a", "Sources": [{"Name": "b"}, {"Name": "c"}]},
            "},\n",
            '},\n  {\n    Name = "c"\n  },\n',
        ),
    ],
)
def test_edits_a_config_entry(tmp_path, before, entry, old, new, command):
    assert patched(tmp_path, before, [{"kind": "config_entry", "entry": entry}], command) == before.replace(old, new)


def test_an_entry_for_something_else_gives_no_diff():
    assert diff_for(read_one(SAMPLES / "router.hcl"), [{"kind": "config_entry", "entry": DEFAULTS}]) is None
