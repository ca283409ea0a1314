"""What an answer calls a subject, a state and a fault."""

from meshbot.report.model import Condition, Finding, State, Status
from meshbot.report.words import counted

_IS = {
    Condition.SERVING: "is serving",
    Condition.DEGRADED: "is degraded",
    Condition.DOWN: "is down",
    Condition.STARTING: "is still starting",
    Condition.ABSENT: "is missing",
    Condition.UNKNOWN: "is in an unknown state",
}
# A condition borrows the mark and the colour of a verdict.
STATUS_OF = {
    Condition.SERVING: Status.RULED_OUT,
    Condition.DEGRADED: Status.LIKELY,
    Condition.DOWN: Status.CONFIRMED,
    Condition.STARTING: Status.UNCHECKED,
    Condition.IDLE: None,
    Condition.ABSENT: Status.CONFIRMED,
    Condition.UNKNOWN: Status.UNCHECKED,
}


def named(finding: Finding, namespace: str | None = None) -> str:
    """`namespace` is one that goes without saying."""
    subject = finding.subject
    if subject.kind == "cluster":
        several = finding.count > 1 and not finding.is_fault
        return counted(finding.count, "subject") if several else f"cluster {subject.name}"
    name = subject.name if subject.kind in ("service", "group") else f"{subject.kind} {subject.name}"
    return name if subject.namespace == namespace else _in_namespace(name, subject.namespace)


def state_name(state: State) -> str:
    return state.name if state.kind == "service" else f"{state.kind} {state.name}"


def full_name(state: State) -> str:
    return _in_namespace(state_name(state), state.namespace)


def is_doing(state: State) -> str:
    if state.condition is Condition.DEGRADED and state.failing_requests:
        return "is failing"
    if state.condition is Condition.IDLE:
        return f"{'has' if state.summary == 'finished' else 'is'} {state.summary}"
    return "is up" if state.kind == "node" and state.condition is Condition.SERVING else _IS[state.condition]


def gist(finding: Finding) -> str:
    """What is wrong, in a few words."""
    return finding.headline or lowered(finding.title)


def in_a_line(finding: Finding, namespace: str | None = None) -> str:
    return f"{named(finding, namespace)}{', probably' * (finding.status is Status.LIKELY)}: {gist(finding)}"


def lowered(title: str) -> str:
    """Only an ordinary first word: Consul, Envoy and CNI keep their capitals."""
    first = title.partition(" ")[0]
    return title[0].lower() + title[1:] if first in ("The", "A", "An", "No", "Every", "Two", "Its") else title


def _in_namespace(name: str, namespace: str | None) -> str:
    return name if namespace in (None, "default") else f"{name} (namespace {namespace})"
