"""Follows docs/playbooks.md as a reader would: saves each file, runs each command, and compares the output."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from meshbot.language.operators import FILTERS, TESTS
from tools.docs.markdown import ROOT

GUIDE = (ROOT / "docs" / "playbooks.md").read_text(encoding="utf-8")
BLOCK = re.compile(r"^```(console|yaml)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"# (\S+\.yaml)\n")


@pytest.mark.slow
def test_the_guide_works_as_written(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environ = {**os.environ, "PATH": path, "COLUMNS": "110"}
    exports, commands_run = [], 0
    for language, block in BLOCK.findall(GUIDE):
        if language == "yaml":
            if named := FILE_NAME.match(block):
                (tmp_path / named[1]).write_text(block, encoding="utf-8")
            continue
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            command, _, promised = step.partition("\n")
            script = "\n".join((*exports, command))
            done = subprocess.run(["sh", "-c", script], cwd=tmp_path, env=environ, capture_output=True, text=True)
            assert (done.stdout + done.stderr).strip() == promised.strip(), command
            exports += [command] * command.startswith("export ")
            commands_run += 1
    assert commands_run >= 8


def test_the_guide_names_every_filter_and_test():
    assert [name for name in (*FILTERS, *TESTS, "known") if not re.search(f"`{name}[`(]", GUIDE)] == []
