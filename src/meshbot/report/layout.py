"""Lays a Report out as plain, unmarked text in sections. The terminal, Markdown and Slack all draw this."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from meshbot.report.model import Finding, Hop, Link, Mode, Report, Status, Step
from meshbot.report.words import counted, series

FAULTS_IN_FULL = {"why": 1, "check": 2, "scan": 3, "snapshot": 0}
# Where the rest is. The terminal puts its flag in place of these words.
DETAILS = "the full report"

FAULTS_IN_BRIEF = 8
POSSIBLE_IN_FULL = 4
REASONS_SHOWN = 3

_MARKS = {Status.CONFIRMED: "✗", Status.LIKELY: "!", Status.UNCHECKED: "?", Status.RULED_OUT: "✓"}
_STAGES = (("gateway", "caller"), ("proxy",), ("sidecar",), ("app",), ("upstream",))


@dataclass(frozen=True)
class Row:
    label: str
    text: str
    code: str | None = None


@dataclass(frozen=True)
class Section:
    mark: str
    title: str
    status: Status | None
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Page:
    headline: str
    sections: tuple[Section, ...]


def lay_out(report: Report, details: bool = False) -> Page:
    """Without `details`, a diagnosis aims to fit one screen."""
    if report.command == "why" and not (report.matches or report.findings):
        return Page("No playbook matches this text", (*_suggestions(report), *_notes(report, details)))
    sections = [
        *_path(report.path),
        *_faults(report, details),
        *_no_fault(report, details),
        *_ruled_out(report, details),
        *_unchecked(report, details),
        *_notes(report, details),
    ]
    return Page(_headline(report), tuple(sections))


def _headline(report: Report) -> str:
    if report.matches:
        what = report.matches[0].title
    else:
        clean = "no fault found" if report.is_conclusive else "could not tell"
        result = counted(len(report.faults), "fault") if report.faults else clean
        what = f"{' '.join((report.command.capitalize(), *report.targets))}: {result}"
    if report.command == "lint":
        return what
    day_and_time = f"{report.checked_at:%Y-%m-%d %H:%M:%S}Z"
    source = {
        Mode.LIVE: f"cluster {report.cluster} · checked {report.checked_at:%H:%M:%S}Z",
        Mode.OFFLINE: "offline, no cluster was read",
        Mode.SNAPSHOT: f"cluster {report.cluster} · snapshot of {day_and_time}",
        Mode.DEMO: "demo: a recording of a lab, not your cluster",
    }
    return f"{what} · {source[report.mode]}"


def _suggestions(report: Report) -> Iterator[Section]:
    rows = [Row("", f"{each.playbook}: {each.title}") for each in report.suggestions]
    advice = Row("", "Paste the whole error line, or run `meshbot check SERVICE`, which needs no error.")
    yield Section("?", "Nearest playbooks" if rows else "No playbook comes close", None, (*rows, advice))


def _path(hops: Sequence[Hop]) -> Iterator[Section]:
    def drawn(hop: Hop) -> str:
        name = hop.role if hop.role in ("sidecar", "app") else f"{hop.role} {hop.name}"
        return f"[✗ {name}]" if hop.faults else name

    stages = (", ".join(drawn(hop) for hop in hops if hop.role in roles) for roles in _STAGES)
    if hops:
        yield Section("", "Path", None, (Row("", " → ".join(filter(None, stages))),))


def _faults(report: Report, details: bool) -> Iterator[Section]:
    in_full = len(report.faults) if details or report.command == "lint" else FAULTS_IN_FULL[report.command]
    for finding in report.faults[:in_full]:
        yield _marked(finding.status, _fault_title(report, finding), _fault_rows(report, finding, details))
    if rest := report.faults[in_full:]:
        rows = [Row("", _in_brief(report, each)) for each in rest[:FAULTS_IN_BRIEF]]
        if len(rest) > FAULTS_IN_BRIEF:
            rows.append(Row("", f"and {len(rest) - FAULTS_IN_BRIEF} more"))
        yield _marked(rest[0].status, f"{counted(len(rest), 'more fault')}, in {DETAILS}", rows)


def _in_brief(report: Report, finding: Finding) -> str:
    title = _fault_title(report, finding)
    return title if report.may_be_caused_by(finding) else f"{title}. It can cause {series(finding.explains, most=3)}."


def _fault_title(report: Report, finding: Finding) -> str:
    verdict = f"{finding.status.capitalize()} fault"
    if not report.may_be_caused_by(finding):
        verdict += ", but not this error's cause"
    elif report.command == "why" and finding.link is not Link.NAMED:
        verdict += ", candidate cause" if finding.link is Link.CANDIDATE else ", linked by evidence"
    place = f"{finding.file}:{finding.line} · " if finding.file else ""
    return f"{place}{verdict} · {_named(finding)}: {_lowered(finding.title)}"


def _fault_rows(report: Report, finding: Finding, details: bool) -> Iterator[Row]:
    yield Row("", finding.summary, _evidence(finding))
    if finding.status is Status.LIKELY or details:
        yield from _labelled("Settle" if finding.status is Status.LIKELY else "By hand", finding.by_hand, code=True)
    yield from _fix(finding)
    for label, text in (("Risk", finding.risk), ("Undo", finding.undo), ("Verify", finding.verify)):
        if text:
            # A command is not wrapped, so that it can be copied.
            yield Row(label, "", text) if text.startswith(("nomad ", "consul ", "curl ")) else Row(label, text)
    yield from _labelled("Avoid", finding.dead_ends)
    if details:
        yield from _labelled("Read", (*finding.references, f"meshbot playbooks show {finding.cause}"))
    if sentences := " ".join((*_standing(report, finding), *finding.context)):
        yield Row("Context", sentences)


def _standing(report: Report, finding: Finding) -> Iterator[str]:
    """How this fault relates to the question."""
    if finding.count > 1:
        yield f"It affects {counted(finding.count, 'instance')}."
    if not report.may_be_caused_by(finding):
        yield f"It can cause {series(finding.explains)} instead."
    elif report.command == "why" and finding.link is not Link.NAMED and finding.subject.kind != "cluster":
        if report.targets and finding.link is Link.CANDIDATE:
            yield f"Your error does not name it; it is on the path of {series(report.targets)}."
        elif report.coverage.searched and not report.targets:
            suspects = list(dict.fromkeys(each.target for each in report.suspects))
            found = f"only {suspects[0]} has" if len(suspects) == 1 else f"{len(suspects)} have"
            yield f"Your error names no service. Of {report.coverage.searched} searched, {found} a matching fault."


def _evidence(finding: Finding) -> str | None:
    return "\n".join(f"{each.source:<7} {each.origin}  {each.detail}" for each in finding.evidence) or None


def _fix(finding: Finding) -> Iterator[Row]:
    def in_diff(step: Step) -> bool:
        return bool(finding.diff and step.action and step.action["kind"] == "edit_job")

    edits = list(filter(in_diff, finding.steps))
    for position, step in enumerate(finding.steps):
        if not in_diff(step):
            yield Row("" if position else "Fix", step.text, step.code)
        elif step is edits[0]:
            reasons = dict.fromkeys(each.reason for each in edits if each.reason)
            yield Row("" if position else "Fix", " ".join((*reasons, "Apply the diff below.")))
    if finding.diff:
        yield Row("Diff", "", finding.diff.rstrip("\n"))


def _no_fault(report: Report, details: bool) -> Iterator[Section]:
    """What the error means, which is most of the answer when no fault was found."""
    explained = bool(report.suspects)
    if explained and not details:
        if others := [match.title for match in report.matches[1:]]:
            yield Section("", "Also in your paste", None, (Row("", " · ".join(others)),))
        return
    for position, match in enumerate(report.matches):
        title = "What it means" if len(report.matches) == 1 else match.title
        if not position and not explained and not _is_blind(report):
            title = f"No cause found in {_looked_at(report)}. {title}"
        yield Section("", title, None, (Row("", match.explanation), *_labelled("By hand", match.by_hand)))


def _looked_at(report: Report) -> str:
    if report.targets:
        return series(report.targets)
    return counted(report.coverage.searched, "service") if report.coverage.searched else "what was read"


def _is_blind(report: Report) -> bool:
    """Nothing could be judged, so the possible causes are the answer."""
    return bool(report.findings) and all(finding.status is Status.UNCHECKED for finding in report.findings)


def _ruled_out(report: Report, details: bool) -> Iterator[Section]:
    open_causes = {finding.cause for finding in report.findings if finding.status is not Status.RULED_OUT}
    cleared = [finding for finding in report.findings if finding.status is Status.RULED_OUT]
    causes = list(dict.fromkeys(each.cause for each in cleared if each.cause not in open_causes))
    if details and cleared:
        rows = [Row("", f"{each.cause} · {_named(each)}: {each.summary}") for each in cleared]
    elif report.command == "why" and not report.suspects and 0 < len(cleared) <= FAULTS_IN_BRIEF:
        rows = [Row("", f"{_named(each)}: {each.summary}") for each in cleared]
    elif causes:
        rows = [Row("", " · ".join(causes) if report.command == "why" else counted(len(causes), "cause"))]
    else:
        return
    yield _marked(Status.RULED_OUT, "Ruled out", rows)


def _unchecked(report: Report, details: bool) -> Iterator[Section]:
    unchecked = [finding for finding in report.findings if finding.status is Status.UNCHECKED]
    if details or (report.command == "why" and not report.suspects and (report.unread or _is_blind(report))):
        yield from _possible_causes(report, unchecked, details)
        return
    by_reason = defaultdict(list)
    for finding in unchecked:
        by_reason[finding.reason].append(finding)
    rows = []
    for reason, same in list(by_reason.items())[:REASONS_SHOWN]:
        causes = series(list(dict.fromkeys(each.cause for each in same)), most=3)
        targets = series(list(dict.fromkeys(map(_named, same))), most=3)
        rows.append(Row("", f"{causes} on {targets}: {reason}.", next(iter(same[0].by_hand), None)))
    if len(by_reason) > REASONS_SHOWN:
        rows.append(Row("", f"and {len(by_reason) - REASONS_SHOWN} more, in {DETAILS}"))
    if rows:
        yield _marked(Status.UNCHECKED, "Not checked", rows)


def _possible_causes(report: Report, unchecked: list[Finding], details: bool) -> Iterator[Section]:
    def title(finding: Finding) -> str:
        return finding.title if finding.subject.kind == "cluster" else f"{_named(finding)}: {_lowered(finding.title)}"

    one_for_each_cause = list({each.cause: each for each in reversed(unchecked)}.values())
    findings = unchecked if details else sorted(one_for_each_cause, key=unchecked.index)
    in_full = len(findings) if details else POSSIBLE_IN_FULL
    for finding in findings[:in_full]:
        yield _marked(Status.UNCHECKED, f"Possible cause · {title(finding)}", _possible_rows(report, finding))
    if rest := findings[in_full:]:
        rows = (Row("", title(each), next(iter(each.by_hand), None)) for each in rest)
        yield _marked(Status.UNCHECKED, f"{counted(len(rest), 'more possible cause')}, with fixes in {DETAILS}", rows)


def _possible_rows(report: Report, finding: Finding) -> Iterator[Row]:
    said_already = finding.reason_code == "offline"
    if finding.reason and not said_already and not any(finding.reason in note for note in report.notes):
        yield Row("", f"Not checked: {finding.reason}.")
    yield from _labelled("Check", finding.by_hand, code=True)
    yield from _fix(finding)
    yield from _labelled("Avoid", finding.dead_ends)


def _notes(report: Report, details: bool) -> Iterator[Section]:
    notes = list(report.notes)
    if report.command == "scan":
        notes.append(f"Covered {report.coverage.searched} of {counted(report.coverage.total, 'service')}.")
    if report.suppressed and details:
        notes += [f"Suppressed {each.cause} on {each.target}: {each.reason}" for each in report.suppressed]
    elif report.suppressed:
        causes = series(list(dict.fromkeys(each.cause for each in report.suppressed)))
        notes.append(f"{counted(len(report.suppressed), 'finding')} suppressed: {causes}.")
    if details and report.versions:
        notes.append(f"Versions: {', '.join(f'{name.capitalize()} {version}' for name, version in report.versions)}.")
    if notes:
        yield Section("", "Notes", None, tuple(Row("", note) for note in notes))


def _marked(status: Status, title: str, rows: Iterable[Row]) -> Section:
    return Section(_MARKS[status], title, status, tuple(rows))


def _labelled(label: str, texts: Sequence[str], *, code: bool = False) -> Iterator[Row]:
    if code and texts:
        yield Row(label, "", "\n".join(texts))
    elif texts:
        yield from (Row("" if position else label, text) for position, text in enumerate(texts))


def _named(finding: Finding) -> str:
    subject = finding.subject
    if subject.kind == "cluster":
        several = finding.count > 1 and not finding.is_fault
        return counted(finding.count, "subject") if several else f"cluster {subject.name}"
    name = subject.name if subject.kind in ("service", "group") else f"{subject.kind} {subject.name}"
    return name if subject.namespace in (None, "default") else f"{name} (namespace {subject.namespace})"


def _lowered(title: str) -> str:
    """Only an ordinary first word: Consul, Envoy and CNI keep their capitals."""
    first = title.partition(" ")[0]
    return title[0].lower() + title[1:] if first in ("The", "A", "An", "No", "Every", "Two", "Its") else title
