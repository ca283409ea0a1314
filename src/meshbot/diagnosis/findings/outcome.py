"""Says what an investigation came to. Nothing is called well unless it was seen to serve."""

from collections.abc import Collection

from meshbot.diagnosis.engine.sites import Incident
from meshbot.diagnosis.findings.states import UNWELL
from meshbot.report.model import Condition, Outcome, Report, Role, Status


def outcome_of(report: Report, incident: Incident, *, of_a_request: bool, excused: Collection[str]) -> Outcome | None:
    """`excused` holds the sites whose faults a team has asked not to hear of."""
    if (first := next(iter(report.findings), None)) and first.role is Role.ROOT:
        return Outcome.NOT_THE_MESH if first.not_the_mesh else Outcome.CAUSE
    named, path = incident.subjects, incident.path
    # A fault that was found not to be the cause does not come back as one that has none.
    excused = {*excused, *(each.target for each in report.faults)}
    states = [each for each in report.states if each.name in path or (not named and each.name not in excused)]
    conditions = {each.condition for each in states}
    gone = any(each.condition is Condition.ABSENT and each.name in named and not each.upstreams for each in states)
    # Something that is unwell elsewhere explains no error but that of a failed request.
    unexplained = conditions & set(UNWELL) and (of_a_request or not report.matches)
    if (report.matches or report.faults) and not (named or unexplained or Condition.STARTING in conditions):
        return None
    if gone or conditions & set(UNWELL):
        return Outcome.BROKEN
    if Condition.STARTING in conditions:
        return Outcome.STARTING
    unfollowed = any(incident.sites[name].gap for name in path if name in incident.sites)
    unsettled = not of_a_request and any(
        each.status is Status.UNCHECKED and each.explains for each in report.findings if report.matches
    )
    if report.unread or unfollowed or unsettled or Condition.UNKNOWN in conditions:
        return Outcome.COULD_NOT_TELL
    if named and all(each.condition is Condition.IDLE for each in states if each.name in named):
        return Outcome.IDLE
    return Outcome.NOT_THE_MESH if named and incident.outside_hosts else Outcome.SERVING
