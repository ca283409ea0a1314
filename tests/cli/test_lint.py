import subprocess

import pytest

APP = """\
variable "port" {
  default = 5000
}

job "flask" {
  group "flask" {
    network {
      mode = "bridge"
      port "http" { to = var.port }
    }
    service {
      name = "flask"
      port = "http"
      connect {
        sidecar_service {}
      }
    }
    task "app" {
      driver = "docker"
      config { image = "example/flask:1" }
    }
  }
}
"""
SOUND_APP = APP.replace('port = "http"', 'port = "5000"')
ROUTER = SOUND_APP.replace("example/flask:1", "envoyproxy/envoy:v1.30.1").replace(
    "sidecar_service {}",
    "sidecar_service {\n          proxy {\n            transparent_proxy {}\n          }\n        }",
)
GATEWAY = """\
job "edge" {
  group "edge" {
    network {
      mode = "bridge"
      port "in" {
        static = 8080
        to     = 8080
      }
    }
    service {
      name = "edge"
      port = "in"
      connect {
        gateway {
          ingress {
            listener {
              port     = 8080
              protocol = "http"
              service { name = "flask" }
            }
          }
        }
      }
    }
  }
}
"""
DEFAULTS = 'Kind     = "service-defaults"\nName     = "flask"\nProtocol = "tcp"\n'


@pytest.fixture
def lint(meshbot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *flags):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        # With nothing on PATH, no nomad binary can help.
        return meshbot("lint", ".", *flags, env={"PATH": ""})

    return run


@pytest.mark.parametrize(
    ("files", "flags", "cause", "place"),
    [
        ({"flask.nomad.hcl": APP}, [], "sidecar-wrong-local-port", "flask.nomad.hcl:11"),
        ({"router.nomad": ROUTER}, [], "tproxy-uid-collision", "router.nomad:22"),
        ({"edge.nomad": GATEWAY, "flask.hcl": DEFAULTS}, [], "service-protocol-mismatch", "edge.nomad:19"),
        (
            {"flask.nomad": SOUND_APP.replace('"bridge"', '"cni/weave"')},
            ["--nomad-version", "1.9.7"],
            "network-mode-unsupported",
            "flask.nomad:7",
        ),
    ],
    ids=["port", "uid", "protocol", "network"],
)
def test_each_fault_has_a_line_and_a_diff_that_mends_it(lint, files, flags, cause, place):
    result = lint(files, "--json", *flags)
    (fault,) = result.faults
    assert (result.exit_code, fault["cause"], f"{fault['file']}:{fault['line']}") == (1, cause, place)
    assert place in lint({}, *flags).output

    subprocess.run(["git", "apply", "-"], input=fault["diff"], text=True, check=True)

    assert lint({}, *flags).exit_code == 0


def test_the_printed_report_can_be_piped_to_git_apply(lint):
    subprocess.run(["git", "apply", "-"], input=lint({"flask.nomad": APP}).stdout, text=True, check=True)
    assert lint({}).exit_code == 0


def test_an_entry_that_the_files_lack_may_be_in_the_cluster(lint):
    (fault,) = lint({"edge.nomad": GATEWAY}, "--json").faults
    assert (fault["cause"], fault["status"]) == ("service-protocol-mismatch", "likely")
    assert lint({"all.hcl": 'Kind = "proxy-defaults"\nName = "global"\nConfig { protocol = "http" }'}).exit_code == 0


def test_a_cni_network_is_judged_only_given_the_version(lint):
    files = {"flask.nomad": SOUND_APP.replace('"bridge"', '"cni/weave"')}
    assert lint(files, "--nomad-version", "1.11.0").exit_code == 0
    result = lint(files)
    assert "Not checked" in result.output
    assert "--nomad-version" in result.words
    assert lint({}, "--nomad-version", "latest").exit_code == 2


def test_variables_change_the_verdict_and_one_with_no_value_is_unchecked(lint, tmp_path):
    files = {"flask.nomad": APP.replace("  default = 5000\n", "")}
    unset = lint(files, "--json").report["findings"]
    assert [each["status"] for each in unset if each["cause"] == "sidecar-wrong-local-port"] == ["unchecked"]
    assert lint({}, "-var", "port=7000", "--json").faults[0]["actions"][0]["to"] == 7000
    assert lint({"prod.vars": "port = -1"}, "-var-file", "prod.vars").exit_code == 0


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace("{\n", "{ # why\n"),
    ],
    ids=["crlf", "bom", "tabs", "comments"],
)
def test_how_a_file_was_saved_changes_nothing(lint, saved):
    (fault,) = lint({"flask.nomad": saved(APP)}, "--json").faults
    assert (fault["cause"], fault["line"]) == ("sidecar-wrong-local-port", 11)


def test_a_truncated_file_gets_its_name_and_line(lint):
    result = lint({"flask.nomad": APP[:200]})
    assert result.exit_code == 2
    assert result.stderr.startswith("meshbot: flask.nomad:")


def test_nothing_to_judge_exits_3(lint):
    assert lint({}).exit_code == 3


def test_the_nomad_binary_gets_the_jobs_variables_and_no_other(lint, meshbot, tmp_path):
    stand_in = tmp_path / "bin" / "nomad"
    stand_in.parent.mkdir()
    stand_in.write_text(f"#!/bin/sh\n/usr/bin/env > {tmp_path}/seen\nexit 1\n")
    stand_in.chmod(0o755)
    (tmp_path / "flask.nomad").write_text(APP.replace("var.port", "sum([var.port])"))
    others = dict.fromkeys(("PROD_CONSUL_TOKEN", "AWS_SECRET_ACCESS_KEY", "NOMAD_VAR_other"), "private")

    meshbot("lint", ".", env={"PATH": str(stand_in.parent), "NOMAD_VAR_port": "7000", **others})

    seen = (tmp_path / "seen").read_text()
    assert "NOMAD_VAR_port=7000" in seen
    assert "private" not in seen
