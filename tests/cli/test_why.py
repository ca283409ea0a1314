import json
import os
import socket
from pathlib import Path

import pytest

from meshbot.simulator.description import GivenJob, job_from
from tests.support.fakemesh import NO_LOCAL_PORT, REFUSED, WRONG_PORT

MISMATCH = 'service "billing" has protocol "tcp", which does not match defined listener protocol "grpc"'


def test_names_the_fault_the_evidence_and_the_fix_on_one_screen(meshbot, mesh):
    mesh.become(WRONG_PORT)
    result = meshbot("why", REFUSED, env={"COLUMNS": "110"})
    assert result.exit_code == 0
    assert result.words.startswith("✗ web is failing: its sidecar dials")
    assert "gateway edge → ✗ web" in result.words
    assert "consul: Proxy.LocalServicePort = 2000" in result.words
    assert "local_service_port = 8080" in result.words
    assert "Your text names no service, so this is a candidate" in result.words
    assert len(result.output.splitlines()) <= 26
    assert {request.method for request in mesh.requests} == {"GET"}


def test_json_has_the_documented_keys(meshbot, mesh):
    mesh.become(WRONG_PORT)
    report = meshbot("why", REFUSED, "--json").report
    assert report["schema"] == 1
    assert report["matches"][0]["playbook"] == "upstream-connection-refused"
    assert report["coverage"] == {"searched": 5, "total": 5}
    first = report["findings"][0]
    assert {key: first[key] for key in ("cause", "status", "link", "target", "subject", "reason", "explains")} == {
        "cause": "sidecar-wrong-local-port",
        "status": "confirmed",
        "link": "candidate",
        "target": "web",
        "subject": {"cluster": "default", "namespace": "default", "kind": "service", "name": "web"},
        "reason": None,
        "explains": ["upstream-connection-refused"],
    }
    assert set(first["evidence"][0]) == {"source", "origin", "detail"}
    assert all(isinstance(step, str) for step in first["fix"])
    assert [action["kind"] for action in first["actions"]] == ["edit_job", "command"]
    assert "ruled_out" in {finding["status"] for finding in report["findings"]}


def test_text_stdin_and_file_give_one_answer(meshbot, tmp_path):
    file = tmp_path / "error.txt"
    file.write_text(REFUSED, encoding="utf-16")
    answers = {
        meshbot("why", "--offline", *REFUSED.split()).output,
        meshbot("why", "--offline", "-", input=REFUSED).output,
        meshbot("why", "--offline", input=REFUSED).output,
        meshbot("why", "--offline", "--file", file).output,
    }
    assert len(answers) == 1


def test_offline_opens_no_socket_and_fills_in_the_paste(meshbot, monkeypatch):
    def refuse(*arguments):
        pytest.fail(f"connected to {arguments[1:]}")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    result = meshbot("why", "--offline", "--details", MISMATCH)
    assert result.exit_code == 0
    for text in (
        "offline, no cluster was read",
        "/v1/discovery-chain/billing",
        'Name = "billing"',
        'Protocol = "grpc"',
    ):
        assert text in result.words
    findings = meshbot("why", "--offline", "--json", MISMATCH).report["findings"]
    assert {finding["status"] for finding in findings} == {"unchecked"}
    assert all(finding["actions"] == [] for finding in findings)


def test_an_unreachable_cluster_gives_the_offline_answer_and_says_why(meshbot):
    result = meshbot("why", REFUSED)
    assert result.exit_code == 0
    assert "Could not read Nomad: Nomad at unix://" in result.words
    assert "Could not read Consul" in result.words
    assert result.words.count("Possible cause") == 3
    assert "ruled out" not in result.words.lower()


@pytest.mark.parametrize("wrap", [lambda job: job, lambda job: {"Job": job}])
@pytest.mark.parametrize("flags", [["--offline"], []], ids=["offline", "unreachable"])
def test_the_wrong_port_is_found_in_a_job_file(meshbot, tmp_path, wrap, flags):
    file = tmp_path / "flask.json"
    file.write_text(json.dumps(wrap(job_from("flask", GivenJob(**NO_LOCAL_PORT))), indent=2))
    (fault,) = meshbot("why", REFUSED, "--job-file", file, "--json", *flags).faults
    assert (fault["cause"], fault["target"], fault["link"]) == ("sidecar-wrong-local-port", "flask", "named")
    assert fault["evidence"][0]["origin"] == f"{file}:{fault['line']}"
    assert [action["to"] for action in fault["actions"]] == [8080]
    assert '"LocalServicePort": 8080' in fault["diff"]


def test_no_match_exits_1_and_offers_the_nearest_playbooks(meshbot, mesh):
    result = meshbot("why", "the envoy sidecar seems to be missing a cluster somehow")
    assert result.exit_code == 1
    assert "No playbook matches" in result.output
    assert "Nearest playbooks" in result.output


def test_a_question_that_matches_nothing_exits_0_only_if_a_fault_is_found(meshbot, mesh):
    well = meshbot("why", "is web down")
    assert (well.exit_code, well.words.startswith("✓ No fault found: web")) == (1, True)
    mesh.become(WRONG_PORT)
    broken = meshbot("why", "is web down")
    assert (broken.exit_code, "local_service_port = 8080" in broken.words) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "input", "says"),
    [
        (["-"], "", "empty"),
        (["-"], b"\x7fELF\x02\x01\x01" + bytes(range(256)) * 8, "binary"),
        (["--file", "/nonexistent/error.txt"], None, "cannot be read"),
        ([REFUSED, "--service", "wbe"], None, 'no service "wbe" in cluster default. Did you mean "web"?'),
        ([REFUSED, "--job", "wbe"], None, 'no job "wbe"'),
        ([REFUSED, "--alloc", "ffffffff"], None, 'no allocation "ffffffff"'),
        ([REFUSED, "--cluster", "prod"], None, 'No cluster is named "prod"'),
        ([REFUSED, "--service", "a\x1b[2Jb"], None, "control character"),
        ([REFUSED, "--offline", "--demo"], None, "cannot be used together"),
    ],
)
def test_bad_input_gets_one_clear_message(meshbot, mesh, arguments, input, says):
    result = meshbot("why", *arguments, input=input)
    assert result.exit_code == 2
    assert says in result.stderr
    assert result.stdout == ""


def test_a_broken_playbook_is_named_by_file_and_line(meshbot, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "schema: 1\ntitle: Mine\nfor_each: service\nconfirmed_when: service.nmae == 'x'\nfinding: x\n"
    )
    result = meshbot("why", "--offline", REFUSED, env={"MESHBOT_PLAYBOOKS": str(tmp_path)})
    assert result.exit_code == 2
    assert f"{tmp_path}/mine.yaml:4:" in result.stderr


def test_a_secret_in_the_paste_is_not_repeated_and_should_be_rotated(meshbot):
    secret = "b5a1f3de-7c42-4e9b-9a60-2f8d1c3e4b57"
    result = meshbot("why", "--offline", "--details", f"curl -H 'X-Consul-Token: {secret}'\n{REFUSED}")
    assert secret not in result.output
    assert "rotate" in result.output


def test_meshbots_own_token_is_known_with_no_word_before_it(meshbot):
    own = "0c9d7e52-61aa-4f0b-8d3c-5e7f9a1b2c4d"
    assert "rotate" in meshbot("why", "--offline", f"{own} {REFUSED}", env={"CONSUL_HTTP_TOKEN": own}).output
    stored = Path(os.environ["MESHBOT_DB"]).read_bytes().decode("latin-1")
    assert "delayed connect error" in stored
    assert own not in stored


def test_the_demo_runs_the_engine_on_a_recording_and_says_so(meshbot):
    result = meshbot("why", "--demo", REFUSED)
    assert result.exit_code == 0
    assert "demo: a recording of a lab, not your cluster" in result.words
    assert "flask is failing: its sidecar dials" in result.words
    assert "local_service_port = 5000" in result.words


def test_the_demo_finds_a_failed_deploy_two_hops_below_an_alert(meshbot):
    result = meshbot("why", "--demo", "[FIRING:1] HighErrorRate service=storefront")
    assert result.words.startswith("✗ payments is down: version 1 exits at start")
    assert "nomad job revert -namespace default payments 0" in result.words
    assert "edge-router" not in result.words


@pytest.mark.parametrize(
    ("paste", "cause", "target"),
    [
        ("reset reason: connection failure", "tproxy-uid-collision", "edge-router"),
        (MISMATCH.replace("billing", "reports"), "service-protocol-mismatch", "reports"),
        ("cds: add 0 cluster(s), remove 0 cluster(s)", "gateway-service-not-registered", "egress-gateway"),
        ("Connect Sidecar Listening: dial tcp: connection refused", "sidecar-check-wrong-address", "inventory"),
    ],
)
def test_the_demo_shows_the_other_faults(meshbot, paste, cause, target):
    assert (cause, target) in [
        (each["cause"], each["target"]) for each in meshbot("why", "--demo", "--json", paste).faults
    ]
