"""Reading meshbot's JSON report. Other scenarios share the mesh, so a test looks only at its own targets."""

import json

from tests.lab.harness.waiting import wait_for


def matched(report):
    return [match["playbook"] for match in report["matches"]]


def findings(report, cause=None, target=None):
    return [
        finding
        for finding in report["findings"]
        if cause in (None, finding["cause"]) and target in (None, finding["target"])
    ]


def faults(report, cause=None, target=None):
    return [finding for finding in findings(report, cause, target) if finding["status"] in ("confirmed", "likely")]


def fault(report, cause, target=None, *, status="confirmed"):
    """The one fault of this cause on this target, which must have this status."""
    found = faults(report, cause, target)
    seen = [(f["cause"], f["target"], f["status"], f["reason"]) for f in report["findings"]]
    assert len(found) == 1, f"wanted one {cause} on {target}; matched {matched(report)}; found {seen}"
    assert found[0]["status"] == status, f"{cause} on {target}: {text_of(found[0])}"
    return found[0]


def assert_cleared(diagnose, cause, target=None):
    """The fault goes from `diagnose()`'s report, and not by becoming `unchecked`."""
    wait_for(
        lambda: [finding for finding in findings(diagnose(), cause, target) if finding["status"] != "ruled_out"],
        f"{cause} on {target} to clear",
        timeout=20,
        until=lambda remaining: not remaining,
    )


def text_of(finding):
    """Everything that the finding says, to look for a value in."""
    return json.dumps(finding, ensure_ascii=False).replace('\\"', '"')
