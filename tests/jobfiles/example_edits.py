"""The job edits that the playbooks' own examples give, as diffs on files."""

import json
import re
from functools import reduce
from pathlib import Path

from meshbot.jobfiles.edits.diffs import diff_for
from meshbot.jobfiles.edits.job_edits import apply_to_job
from meshbot.playbooks.library import load_playbooks
from meshbot.simulator.description import Given, GivenJob, job_from
from meshbot.simulator.example_runner import ExampleBot, answering_from, mesh_of, run_example
from tests.jobfiles.awkward import write
from tests.jobfiles.cases import read_one

# Examples leave out what no cause reads, such as a check's interval, which Nomad requires.
_CHECK = re.compile(r"\bcheck \{(?=\n(?![^}]*interval))")

PLAYBOOKS = load_playbooks()
EXAMPLES = {
    f"{cause.id}: {example.name}": (cause, example)
    for cause in PLAYBOOKS.causes.values()
    if any(step.edit_job for step in cause.fix)
    for example in cause.tests
    if example.expect in ("confirmed", "likely")
}


async def edits_of(cause, example):
    """For each job that a finding edits: the files, the one to change, the diff, and the job that should result."""
    mesh = mesh_of(example)
    bot = ExampleBot(PLAYBOOKS, answering_from(mesh), proxies=mesh)
    files = {
        name: _CHECK.sub(r'\g<0>\ninterval = "5s"\ntimeout = "1s"', text)
        for name, text in (example.files or {}).items()
    }
    if files:
        write(files)
        async with bot:
            report = await bot.lint([Path(name) for name in example.files])
    else:
        report = await run_example(bot, example)
    faults = [fault for fault in report.faults if fault.cause == cause.id]
    assert faults
    found = []
    for fault in faults:
        edits = [step.action for step in fault.steps if step.action and step.action["kind"] == "edit_job"]
        # An error that refused a job does not show the job.
        for job in {edit["job"] for edit in edits} & {None if example.files else name for _, name in mesh.jobs}:
            given = Given.model_validate(example.given).jobs.get(job) or GivenJob()
            as_json = {f"{job}.json": json.dumps({"Job": _completed(job_from(job, given))}, indent=1)}
            write(as_json)
            found.append(_edit(as_json, f"{job}.json", [edit for edit in edits if edit["job"] == job]))
        if example.files and edits:
            found.append(_edit(files, edits[0]["file"], edits, fault))
    return found


def _completed(job):
    for service in job["TaskGroups"][0]["Services"]:
        for check in service.get("Checks") or ():
            check |= {"Interval": 5 * 10**9, "Timeout": 10**9}
        if "Mesh" in service.get("Connect", {}).get("Gateway", {}):
            service.setdefault("PortLabel", "8443")
    return job


def _edit(files, name, edits, fault=None):
    document = read_one(Path(name))
    diff = fault.diff if fault else diff_for(document, edits)
    assert diff, f"no diff for {edits}"
    return files, name, diff, reduce(apply_to_job, edits, document.data)
