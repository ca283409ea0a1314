"""A job or a config entry inside a paste is read as its file would be."""

import json
from pathlib import Path

import pytest

from meshbot.diagnosis.commands.intake import take_in
from meshbot.diagnosis.commands.question import Question
from meshbot.history.gist import gist_of
from meshbot.jobfiles import loading
from meshbot.jobfiles.document import is_unknown
from meshbot.paste.mentions import Mentions
from meshbot.paste.paste import read_paste
from tests.history.test_gist import PLAYBOOKS

SECRET = "Zx81kkqT7vLw93Rb"
PEM = f"-----BEGIN PRIVATE KEY-----\n{SECRET * 4}\n{SECRET * 4}\n-----END PRIVATE KEY-----"
ENTRY = 'Kind = "service-defaults"\nName = "cart"\nProtocol = "http"'
JSON_JOB = json.dumps({"Job": {"ID": "cart", "TaskGroups": [{"Name": "back"}]}}, indent=2)


def job(in_task="", before=""):
    return f"""{before}job "cart" {{
  group "back" {{
    task "app" {{
      driver = "docker"
      {in_task}
    }}
    network {{
      mode = "bridge"
    }}
  }}
}}"""


def taken(text):
    return take_in(Question(text), PLAYBOOKS)


def line_of_network(intake):
    return intake.files.jobs[0].line_of(("TaskGroups", 0, "Networks", 0))


def task_of(intake):
    return intake.files.jobs[0].data["TaskGroups"][0]["Tasks"][0]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda text: text,
        lambda text: f"\n\nit's broken:\n```hcl\n{text}\n```\nany idea?",
        lambda text: f"see ```{text}``` thanks",
        lambda text: f"$ cat cart.nomad.hcl\n{text}\n$ nomad job run cart.nomad.hcl",
        lambda text: f"nomad job run - <<JOB\n{text}\nJOB",
        lambda text: text.replace(' "', " “").replace('"', "”"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n".join(f"> {line}" for line in text.split("\n")),
    ],
)
def test_a_job_is_read_with_the_lines_of_the_paste(wrap, tmp_path):
    (file := tmp_path / "cart.hcl").write_text(job())
    paste = wrap(job())
    intake = taken(paste)
    (read,) = intake.files.jobs
    assert (read.path, read.data) == (Path("pasted job"), loading.load_files([file]).jobs[0].data)
    assert "network {" in paste.split("\n")[line_of_network(intake) - 1]
    assert intake.file_problem is None


def test_several_are_told_apart():
    other = 'Name = "web"\nKind = "service-defaults"'
    listed = json.dumps([{"Kind": "service-resolver", "Name": "api"}])
    files = taken("\n".join((job(), ENTRY, other, "and", JSON_JOB, listed))).files
    assert [str(each.path) for each in files.jobs] == ["pasted job", "pasted job 2"]
    assert [each.data["Name"] for each in files.entries] == ["cart", "web", "api"]


def test_escapes_stay_in_the_job_and_are_read_around_it():
    intake = taken(job(r'env { GREETING = "say \"hi\"\n" }') + '\nerror="service \\"ledger\\" is gone"')
    assert task_of(intake)["Env"] == {"GREETING": 'say "hi"\n'}
    assert 'service "ledger"' in intake.pasted.rest


@pytest.mark.parametrize(
    "block",
    [
        f'env {{ TOKEN = "{SECRET}" }}',
        f'env {{\nPASSWORD = format("%s", "{SECRET}")\n}}',
        f'config {{ args = ["--password", "{SECRET}"] }}',
        f'template {{\ndata = <<EOF\n{PEM}\nEOF\ndestination = "a"\n}}',
        f'template {{\ndata = <<-EOF\npassword: |\n  {SECRET}\n  EOF\ndestination = "a"\n}}',
    ],
)
def test_a_secret_goes_and_the_job_is_still_read(block):
    paste = job(block)
    intake = taken(paste)
    assert paste.split("\n")[line_of_network(intake) - 1].strip() == "network {"
    assert intake.had_secret
    assert SECRET not in f"{intake} {intake.files.jobs[0].text}"
    # Slack's text is cleaned when it arrives, and again when it is diagnosed.
    assert len(taken(read_paste(paste).text).files.jobs) == 1


def test_nothing_of_this_machine_is_read_or_run(monkeypatch, tmp_path):
    (file := tmp_path / "local").write_text("on this machine")
    monkeypatch.setenv("NOMAD_VAR_colour", "on this machine")
    monkeypatch.setattr(loading, "parse_with_nomad", lambda *_: pytest.fail("nomad was run"))
    intake = taken(job(f'env {{\nA = var.colour\nB = file("{file}")\n}}', 'variable "colour" { default = "red" }\n'))
    assert task_of(intake)["Env"]["A"] == "red"
    assert is_unknown(task_of(intake)["Env"]["B"])


def test_the_jobs_own_words_are_no_error_and_no_name():
    paste = job('env { NOTE = "no healthy upstream for service=ledger" }', "# web is down without it\n")
    intake = taken(paste)
    assert (intake.understood.matching.matches, intake.mentions) == ((), Mentions())
    assert PLAYBOOKS.matcher.match(paste).matches == ()


@pytest.mark.parametrize(
    ("paste", "problem"),
    [
        (job()[:-6], "The pasted job could not be read at line 2: "),
        (job("..."), "The pasted job could not be read at line 5: "),
        (JSON_JOB[:-9], "The pasted job could not be read at line "),
        ('group "back" {\n  count = 2\n}', "The paste holds only a part of a job"),
    ],
)
def test_what_cannot_be_read_is_said_and_the_error_after_it_is_found(paste, problem):
    intake = taken(f"{paste}\nno healthy upstream")
    assert not intake.files
    assert intake.file_problem.startswith(problem)
    assert [match.symptom.id for match in intake.understood.matching.matches] == ["no-healthy-upstream"]


@pytest.mark.parametrize(
    "paste",
    [
        'Evaluation triggered by job "cart"',
        '{"@level":"error","@message":"no","kind":"service-defaults","name":"cart"}',
        '{"Kind": "ingress-gateway", "ID": "edge-1", "Service": "edge"}',
        '{"ClientStatus": "failed", "Job": {"TaskGroups": []}}',
        '{"kind": "Pod", "name": "cart"}',
        'resource "consul_config_entry" "a" {\n  kind = "service-defaults"\n  name = "a"\n  config_json = "{}"\n}',
    ],
)
def test_other_text_with_the_same_keys_is_left_as_it_is(paste):
    intake = taken(paste)
    assert (bool(intake.files), intake.file_problem, intake.pasted.rest) == (False, None, paste)


def test_a_thread_keeps_none_of_it_and_says_so():
    gist = gist_of(taken(job('env { COLOUR = "marmot" }') + "\nno healthy upstream"), PLAYBOOKS)
    assert "marmot" not in str(gist)
    assert "paste it again" in take_in(Question(""), PLAYBOOKS, gist.recalled(PLAYBOOKS)).file_problem
