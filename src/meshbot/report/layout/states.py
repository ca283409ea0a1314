"""How services, jobs and nodes are doing: one of them in a few rows, or many in a table."""

from collections import Counter
from collections.abc import Iterator, Sequence

from meshbot.report.incident import UNWELL, WORST_FIRST, Incident, is_about
from meshbot.report.layout.names import STATUS_OF, full_name, gist, in_a_line, is_doing, state_name
from meshbot.report.model import Condition, Finding, Role, State, Status
from meshbot.report.page import DETAILS, MARKS, Row, Section, at_most, labelled, plain
from meshbot.report.words import clip, series

CHANGES_SHOWN = 3
CHANGES_IN_STATUS = 6
NEIGHBOURS_SHOWN = 8
TABLE_ROWS = 20
LAST_CELL = 100


def mark_of(state: State, fault: Finding | None = None) -> str:
    status = fault.status if fault and state.condition is not Condition.DOWN else STATUS_OF[state.condition]
    return MARKS[status] if status else "-"


def rows(state: State, changes: int = CHANGES_SHOWN) -> Iterator[Row]:
    version = None if state.version is None else f"version {state.version}"
    facts = (state.summary, version, state.deployment and f"deployment {state.deployment}")
    yield Row("State", " · ".join(filter(None, facts)))
    yield from labelled("Traffic", at_most(CHANGES_SHOWN, state.failing_requests))
    if state.last_words:
        yield Row("Log", "Its last words:", state.last_words)
    yield from labelled("Change", state.changes[:changes])


def of_subjects(incident: Incident, details: bool) -> Iterator[Section]:
    for state in incident.subjects:
        yield from plain(full_name(state) if len(incident.subjects) > 1 else "", _everything(incident, state, details))
    if (broken := incident.broken) and broken not in incident.subjects:
        yield from plain(f"{state_name(broken)} {is_doing(broken)}", rows(broken))


def in_full(incident: Incident) -> Iterator[Section]:
    """The subjects, and whatever else is unwell."""
    for state in dict.fromkeys((*incident.subjects, *incident.in_condition(*UNWELL))):
        yield from plain(f"State of {full_name(state)}", _everything(incident, state, details=True))


def table(incident: Incident, details: bool) -> Iterator[Section]:
    report, scan = incident.report, incident.report.command == "scan"
    faults: dict[str, list[Finding]] = {}
    for fault in report.faults:
        faults.setdefault(fault.target, []).append(fault)

    def fault_of(state: State) -> Finding | None:
        return next((each for each in faults.get(state.name, ()) if is_about(each, state)), None)

    def rank(state: State) -> tuple[bool, int, str]:
        return state.condition not in UNWELL and not fault_of(state), WORST_FIRST.index(state.condition), state.name

    def cells(state: State) -> tuple[str, ...]:
        fault = fault_of(state)
        last = _root_fault(incident, state, fault) if scan else _news(state)
        return (
            f"{mark_of(state, fault)} {state_name(state)}",
            *[state.namespace or ""] * namespaced,
            state.summary if state.condition is Condition.IDLE else state.condition,
            _healthy(state),
            last if details else clip(last, LAST_CELL),
        )

    namespaced = any(state.namespace not in (None, "default") for state in report.states)
    ranked = sorted(report.states, key=rank)
    shown = ranked if details else ranked[:TABLE_ROWS]
    rest = Counter(state.condition for state in ranked[len(shown) :])
    more = f"and {series([f'{count} {condition}' for condition, count in rest.items()], most=7)}, in {DETAILS}"
    if shown:
        columns = ("Service", *["Namespace"] * namespaced, "State", "Healthy", "Root fault" if scan else "Latest")
        yield Section("", "", None, (Row("", more),) * bool(rest), (columns, *map(cells, shown)))


def _healthy(state: State) -> str:
    if state.healthy is not None and state.wanted is not None:
        return f"{state.healthy} of {state.wanted}"
    # In a large mesh, listings show only what runs and whether checks pass.
    return state.summary if state.condition in (Condition.SERVING, Condition.DEGRADED, Condition.DOWN) else ""


def _root_fault(incident: Incident, state: State, fault: Finding | None) -> str:
    if fault is None:
        absent = state.condition is Condition.ABSENT
        about_it = (
            each for each in incident.roots if state.name in each.towards and (absent or each.subject.kind == "node")
        )
        if state.condition in UNWELL:
            return next(map(in_a_line, about_it), "no cause found")
        return state.summary if state.condition is Condition.UNKNOWN else ""
    root = incident.root_of(fault) if fault.role is Role.EFFECT else fault
    return (
        "probably: " * (root.status is Status.LIKELY) + gist(root)
        if is_about(root, state)
        else in_a_line(root, state.namespace)
    )


def _news(state: State) -> str:
    if state.condition in (Condition.UNKNOWN, Condition.ABSENT):
        return state.summary
    return next(iter((*state.failing_requests, *state.changes)), "")


def _everything(incident: Incident, state: State, details: bool) -> Iterator[Row]:
    def neighbours(names: Sequence[str]) -> list[str]:
        conditions = {name: incident.states[name].condition for name in names if name in incident.states}
        notable = {name: f"{name} ({each})" for name, each in conditions.items() if each is not Condition.SERVING}
        listed = [*notable.values(), *(name for name in names if name not in notable)]
        return [series(listed, len(listed) if details else NEIGHBOURS_SHOWN)] * bool(listed)

    yield from rows(state, changes=0)
    if state.kind != "node" and state.condition is Condition.SERVING:
        yield Row("Traffic", "Requests were seen to succeed." if state.requests_work else "No request was seen.")
    yield from labelled("Callers", neighbours(state.callers))
    yield from labelled("Runs" if state.kind == "node" else "Calls", neighbours(state.upstreams))
    yield from labelled("Change", state.changes if details else at_most(CHANGES_IN_STATUS, state.changes))
