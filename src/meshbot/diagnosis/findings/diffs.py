"""Ties each finding about a file to its line, and shows its fix as a diff."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from meshbot.jobfiles.document import Document
from meshbot.jobfiles.edits.admission import refusals
from meshbot.jobfiles.edits.job_edits import apply_to_job
from meshbot.report.model import Finding, Report


def with_diffs(report: Report, documents: Sequence[Document]) -> Report:
    if not documents:
        return report
    findings = (
        replace(each, diff=_diff([step.action for step in each.steps if step.action], documents))
        for each in report.findings
    )
    return replace(report, findings=tuple(findings))


def located(finding: Finding) -> Finding:
    places = (evidence.origin.rpartition(":") for evidence in finding.evidence if evidence.source == "file")
    file, line = next(((file, int(line)) for file, _, line in places if line.isdecimal()), (None, None))
    return replace(finding, file=file, line=line)


def wording_of(finding: Finding) -> tuple[object, ...]:
    """A fault that shows whichever of two rival files is deployed was found once for each, in the same words."""
    return finding.cause, finding.subject, finding.status, finding.summary, finding.evidence, *map(str, finding.steps)


def _diff(actions: Sequence[Mapping[str, Any]], documents: Sequence[Document]) -> str | None:
    """Each action edits the file that it names. The diff stands in for every job edit, so it has all or none."""
    # Imported here, because it brings in the HCL parser.
    from meshbot.jobfiles.edits.diffs import diff_for

    edits = [action for action in actions if action["kind"] == "edit_job"]
    if not all("file" in edit for edit in edits):
        return None
    diffs = []
    for document in documents:
        own = [action for action in actions if action.get("file") == str(document.path)]
        diff = diff_for(document, own) if own else None
        own_edits = [action for action in own if action in edits]
        if own_edits and (
            diff is None or refusals(reduce(apply_to_job, own_edits, document.edited(document.text).data))
        ):
            return None
        diffs.append(diff or "")
    return "".join(diffs) or None
