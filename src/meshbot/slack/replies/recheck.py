"""Says what became of the faults of an earlier run."""

from collections.abc import Sequence

from meshbot.errors import MeshbotError
from meshbot.report.model import Finding, Report, Status
from meshbot.slack.handlers.responder import Responder
from meshbot.slack.intake.requests import Ask
from meshbot.slack.replies.answers import SERVICE_KINDS

MAX_WATCHED = 3


def same_fault(one: Finding, other: Finding) -> bool:
    return (one.cause, one.subject) == (other.cause, other.subject)


async def what_changed(responder: Responder, ask: Ask, watched: Sequence[Finding], report: Report) -> str | None:
    lines = []
    for fault in watched:
        about = f"{fault.target}: {fault.title}."
        if any(same_fault(fault, each) for each in report.faults):
            lines.append(f"Still there · {about}")
        elif await _is_gone(responder, ask, fault, report):
            lines.append(f"✓ The fault is gone · {about}")
        else:
            lines.append(f"? Could not be checked again, so it may still be there · {about}")
    return "\n".join(lines) or None


async def _is_gone(responder: Responder, ask: Ask, fault: Finding, report: Report) -> bool:
    """A fault that is merely missing from the report may not have been looked for: it must have been ruled out."""
    if _rules_out(report, fault):
        return True
    if report.unread or fault.subject.kind not in (*SERVICE_KINDS, "job", "node"):
        return False
    try:
        closer = Ask(verb="check", service=fault.target, namespace=fault.subject.namespace, cluster=ask.cluster)
        return _rules_out(await responder.diagnose(closer), fault)
    except MeshbotError:
        return False


def _rules_out(report: Report, fault: Finding) -> bool:
    return {each.status for each in report.findings if same_fault(fault, each)} == {Status.RULED_OUT}
