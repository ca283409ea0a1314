"""`meshbot lint` against the real `nomad`."""

import subprocess

import pytest

from tests.cli.test_lint import APP, GATEWAY, ROUTER, SOUND_APP
from tests.lab.harness import install, reports

NO_NOMAD_ON_PATH = {"PATH": install.SYSTEM_PATH}


@pytest.mark.parametrize("version", [install.NOMAD_VERSION, install.OLD_NOMAD_VERSION])
@pytest.mark.parametrize("flags", [["-connect"], ["-connect", "-short"]])
def test_the_connect_jobs_of_nomad_job_init_are_clean(lab, tmp_path, version, flags):
    path = tmp_path / "example.nomad.hcl"
    lab.run(install.nomad_binary(version), "job", "init", *flags, path)
    report = lab.meshbot("lint", path, "--nomad-version", version, env=NO_NOMAD_ON_PATH)
    assert {finding["status"] for finding in report["findings"]} == {"ruled_out"}


@pytest.mark.parametrize(
    "job",
    [
        APP,
        ROUTER,
        SOUND_APP.replace('"bridge"', '"host"'),
        GATEWAY.replace('"bridge"', '"none"').replace('"http"', '"tcp"'),
    ],
    ids=["port", "uid", "sidecar-network", "gateway-network"],
)
def test_a_diff_gives_a_job_that_nomad_validates_and_that_lints_clean(lab, tmp_path, job):
    path = tmp_path / "job.nomad.hcl"
    path.write_text(job)
    (fault,) = reports.faults(lab.meshbot("lint", path, env=NO_NOMAD_ON_PATH))

    subprocess.run(["patch", path], input=fault["diff"], text=True, check=True)

    validated = lab.run("nomad", "job", "validate", path, admin=True)
    assert validated.returncode == 0, validated.stdout + validated.stderr
    assert reports.faults(lab.meshbot("lint", path, env=NO_NOMAD_ON_PATH)) == []
