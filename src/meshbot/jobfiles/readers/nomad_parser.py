"""Has the `nomad` binary read a job that meshbot could not evaluate in full."""

import json
import os
import shutil
import subprocess
from collections.abc import Collection
from typing import Any

from meshbot.jobfiles.expressions.variables import ENV_PREFIX, Inputs

TIMEOUT_SECONDS = 10

_NEEDED_TO_START = ("PATH", "HOME", "TMPDIR", "SYSTEMROOT")


def parse_with_nomad(text: str, inputs: Inputs, declared: Collection[str]) -> dict[str, Any] | None:
    """None when there is no binary, or it fails. Its messages quote the file, so they are dropped."""
    binary = shutil.which("nomad")
    if binary is None:
        return None
    # `-output` prints the job and submits nothing. The job comes on stdin, as Nomad may take a path for a URL.
    command = [binary, "job", "run", "-output", "-hcl2-strict=false"]
    command += [f"-var-file={path.absolute()}" for path in inputs.files]
    command += [f"-var={name}={value}" for name, value in inputs.flags.items() if name in declared]
    # A token can be in a variable of any name, so it gets only the job's own and what a program needs to start.
    passed = {*_NEEDED_TO_START, *(ENV_PREFIX + name for name in declared)}
    environment = {name: value for name, value in os.environ.items() if name in passed}
    try:
        done = subprocess.run(
            [*command, "-"],
            input=text.encode(),
            env={**environment, "CHECKPOINT_DISABLE": "1"},
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
        job = json.loads(done.stdout)["Job"]
    except (OSError, subprocess.SubprocessError, ValueError, LookupError, TypeError):
        return None
    return job if isinstance(job, dict) else None
