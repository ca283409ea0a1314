"""meshbot's reading of files, and its diffs, against the real `nomad` and `consul`."""

import json
import re
import shutil
from pathlib import Path

import pytest

from meshbot.jobfiles.document import holds_unknown
from meshbot.jobfiles.edits.admission import refusals
from meshbot.jobfiles.edits.diffs import diff_for
from meshbot.jobfiles.spec import BLOCKS
from tests.jobfiles import awkward, cases
from tests.jobfiles.cases import SAMPLES, apply_diff, config_of, in_groups, job_with, read_one, written
from tests.jobfiles.example_edits import EXAMPLES, edits_of
from tests.lab.harness import install


@pytest.fixture(autouse=True)
def no_nomad_on_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", install.SYSTEM_PATH)
    monkeypatch.chdir(tmp_path)
    if shutil.which("nomad"):
        monkeypatch.setattr("meshbot.jobfiles.loading.parse_with_nomad", lambda *_: None)


def run(lab, *command, **options):
    done = lab.run(*command, admin=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def nomad_reads(lab, path, *flags, version=install.NOMAD_VERSION, env=None):
    as_json = ["-json"] if path.suffix == ".json" else []
    command = [install.nomad_binary(version), "job", "run", "-output", *as_json, *flags, path]
    return json.loads(run(lab, *command, env=env))["Job"]


def fields_read(block, spec=BLOCKS["job"]):
    """The fields that meshbot reads, without the zero values that Nomad prints for those left out."""
    kept = {spec.label: block[spec.label]} if spec.label else {}
    for field in spec.fields.values():
        for key in field.keys:
            value = block.get(key)
            if isinstance(value, list) and field.is_block:
                value = [fields_read(item, field.block) for item in value]
            elif value and field.shape == "keyed":
                value = {name: fields_read(item, field.block) for name, item in value.items()}
            elif value is not None and field.is_block:
                kept[key] = value = fields_read(value, field.block)
            if value:
                kept[key] = value
    return kept


@pytest.mark.parametrize("version", [install.NOMAD_VERSION, install.OLD_NOMAD_VERSION])
@pytest.mark.parametrize("flags", [["-connect"], ["-connect", "-short"], []])
def test_reads_the_jobs_of_nomad_job_init_as_nomad_does(lab, tmp_path, flags, version):
    path = tmp_path / "example.nomad.hcl"
    run(lab, install.nomad_binary(version), "job", "init", *flags, path)
    assert fields_read(read_one(path).data) == fields_read(nomad_reads(lab, path, version=version))


@pytest.mark.parametrize("name", ["shop.nomad.hcl", "gateways.nomad.hcl"])
def test_reads_the_samples_as_nomad_does(lab, tmp_path, name):
    real = nomad_reads(lab, SAMPLES / name)
    assert fields_read(read_one(SAMPLES / name).data) == fields_read(real)
    assert read_one(written(tmp_path, json.dumps({"Job": real}), "job.json")).data == real


def test_the_table_has_nomads_key_and_type_for_every_field(lab, tmp_path):
    samples = {"string": '"x"', "int": "7", "bool": "true", "duration": '"3s"', "strings": '["x"]', "ints": "[7]"}
    shorthands = ("semver", "regexp", "set_contains", "distinct_hosts", "distinct_property")
    # Two are newer than the lab's Nomad. Static ports are in the samples: under a sidecar_task, where a network
    # means nothing, Nomad does not put them in their own list.
    left_out = {("identity", "extra_claims"), ("sidecar_task", "identity"), ("port", "static")}

    def body(name):
        for field in BLOCKS[name].fields.values():
            if field.shape == "ignored" or field.name in shorthands or (name, field.name) in left_out:
                continue
            if field.shape == "value":
                yield f"{field.name} = {samples[field.type]}\n"
            elif field.shape == "map":
                yield f"{field.name} {'' if field.as_block else '='} {{\nk = {samples.get(field.type, 1)}\n}}\n"
            else:
                yield f"{field.name} {'l' if field.block.label else ''} {{\n{''.join(body(field.type))}}}\n"

    path = written(tmp_path, f'job "j" {{\n{"".join(body("job"))}}}\n')
    assert fields_read(read_one(path).data) == fields_read(nomad_reads(lab, path))


def test_nomad_gives_each_expression_the_value_that_the_unit_tests_expect(lab, tmp_path):
    real = config_of(nomad_reads(lab, written(tmp_path, job_with(*(source for source, _ in cases.EXPRESSIONS)))))
    assert [(source, real[f"v{index}"]) for index, (source, _) in enumerate(cases.EXPRESSIONS)] == cases.EXPRESSIONS


def test_variables_take_the_same_precedence_and_types(lab, tmp_path, monkeypatch):
    declarations = (
        'variables {\na = "default"\nb = "default"\nc = "default"\nd = "default"\nnumber = 1\nflag = false\n}\n'
        'variable "list" {\ntype = list(string)\n}\nvariable "untyped" {}\n'
    )
    names = ["a", "b", "c", "d", "number", "flag", "list", "untyped"]
    path = written(tmp_path, job_with(*(f"var.{name}" for name in names), declarations=declarations))
    files = [written(tmp_path, 'c = "hcl"\nd = "hcl"\n', "a.hcl"), written(tmp_path, '{"c": "json"}', "b.json")]
    flags = {"d": "flag", "number": "2", "flag": "true", "list": '["x", 1]', "untyped": "3"}
    environment = {f"NOMAD_VAR_{name}": "env" for name in "bcd"}
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    arguments = [f"-var={name}={value}" for name, value in flags.items()] + [f"-var-file={file}" for file in files]
    real = nomad_reads(lab, path, *arguments, env=environment)
    assert config_of(read_one(path, variables=flags, var_files=files).data) == config_of(real)


@pytest.mark.parametrize(("sample", "action", "where", "value"), cases.EDITS, ids=cases.EDIT_IDS)
def test_a_diff_applies_and_nomad_takes_the_result(lab, tmp_path, sample, action, where, value):
    path = written(tmp_path, (SAMPLES / sample).read_bytes(), sample)
    apply_diff(diff_for(read_one(path), [action]))
    run(lab, "nomad", "job", "validate", *(["-json"] if path.suffix == ".json" else []), path)
    assert in_groups(nomad_reads(lab, path), where) == value


def test_nomads_parser_fills_in_what_meshbot_cannot_evaluate(lab, tmp_path, monkeypatch):
    text = job_with("cidrhost(var.net, 5)", 'file("note.txt")', declarations='variable "net" {}')
    path = written(tmp_path, "\ufeff" + text.replace("\n", "\r\n"))
    written(tmp_path, "hello", "note.txt")
    options = {"var_files": [written(tmp_path, 'net = "192.0.2.0/24"\nother = 1\n', "vars.hcl")]}
    assert holds_unknown(read_one(path, **options).data)

    monkeypatch.undo()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(install.nomad_binary().parent))
    document = read_one(path, **options)
    assert config_of(document.data) == {"v0": "192.0.2.5", "v1": "hello"}
    assert document.line_of(("TaskGroups", 0, "Tasks", 0, "Config", "v1")) == 7
    assert holds_unknown(read_one(path).data), "Nomad refuses a job whose variable has no value"


def contained(part, whole):
    if isinstance(part, dict):
        return all(key in whole and contained(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return len(part) == len(whole) and all(map(contained, part, whole))
    return part == whole


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("service-defaults", 'protocol = "http"\nexternal_sni = "x.example"\nmesh_gateway { mode = "local" }'),
        ("service-router", "routes" + (SAMPLES / "router.hcl").read_text().partition("routes")[2]),
        ("service-resolver", 'default_subset = "v1"\nSubsets "v1" { only_passing = true }'),
        ("ingress-gateway", 'tls { enabled = true }\nlisteners {\nport = "18099"\nservices { name = "admin" }\n}'),
        ("terminating-gateway", 'Services = [{ name = "admin", ca_file = "/ca.pem", sni = "x.example" }]'),
    ],
)
def test_reads_a_config_entry_as_consul_stores_it(lab, scenario, tmp_path, kind, body):
    name, other = scenario.name("entry"), scenario.name("other")
    if kind == "service-router":
        scenario.speaks_http(name)
        scenario.speaks_http(other)
    text = f'kind = "{kind}"\nname = "{name}"\n' + body.replace('"admin"', f'"{other}"') + "\n"
    path = written(tmp_path, text, "entry.hcl")
    run(lab, "consul", "config", "write", path)
    scenario.defer(lambda: lab.consul.delete(f"/v1/config/{kind}/{name}"))
    ours, stored = read_one(path).data, lab.consul.get(f"/v1/config/{kind}/{name}")
    assert len(ours) > 2
    assert contained(ours, stored), (ours, stored)


def nomads_refusal(lab, name):
    """What `nomad job validate` says against a job. Empty if it accepts it."""
    # The lab has only the default namespace.
    text = re.sub(r'(?i)(\bnamespace"?\s*[=:]\s*)"\w+"', r'\1"default"', Path(name).read_bytes().decode())
    done = lab.run(
        "nomad", "job", "validate", *(["-json"] if name.endswith(".json") else []), "-", admin=True, stdin=text
    )
    said = done.stdout + done.stderr
    # When one of the servers' hooks refuses the job, the CLI says this, checks less by itself, and exits 0.
    return said if done.returncode or "Driver configuration not validated" in said else ""


@pytest.mark.parametrize("case", awkward.CASES.values(), ids=list(awkward.CASES))
async def test_nomad_accepts_each_awkward_job_once_its_diff_is_applied(lab, case):
    faults = await awkward.faults_in(case.files)
    jobs = [name for name in case.files if not name.endswith(".hcl")]
    for name in jobs:
        refusal = nomads_refusal(lab, name)
        assert bool(refusals(awkward.read(name))) == bool(refusal), refusal
    for diff in filter(None, (fault.diff for fault in faults)):
        for name in set(awkward.patched(case.files, diff)).intersection(jobs):
            assert nomads_refusal(lab, name) == ""


@pytest.mark.parametrize(("cause", "example"), EXAMPLES.values(), ids=list(EXAMPLES))
async def test_nomad_accepts_the_job_of_each_example_once_it_is_edited(lab, cause, example):
    for files, name, diff, _ in await edits_of(cause, example):
        awkward.patched(files, diff)
        assert nomads_refusal(lab, name) == ""
