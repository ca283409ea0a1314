"""Ties each finding about a file to its line, and shows its fix as a diff."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from meshbot.facts.core.values import Listing
from meshbot.jobfiles.document import Document
from meshbot.jobfiles.edits.admission import refusals
from meshbot.jobfiles.edits.job_edits import apply_to_job
from meshbot.report.model import Finding, Report


def with_diffs(report: Report, documents: Sequence[Document]) -> Report:
    if not documents:
        return report
    # A fault that shows whichever of two rival files is deployed was found once for each.
    findings = Listing(report.findings).unique(
        lambda each: (each.cause, each.subject, each.status, each.summary, each.evidence, *map(str, each.steps))
    )
    return replace(report, findings=tuple(_located(finding, documents) for finding in findings))


def _located(finding: Finding, documents: Sequence[Document]) -> Finding:
    places = (evidence.origin.rpartition(":") for evidence in finding.evidence if evidence.source == "file")
    file, line = next(((file, int(line)) for file, _, line in places if line.isdecimal()), (None, None))
    actions = [step.action for step in finding.steps if step.action]
    return replace(finding, file=file, line=line, diff=_diff(actions, documents))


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
