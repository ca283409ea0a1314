"""Folds verdicts together, so that forty instances with one fault, or forty services on one node, are one finding."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from meshbot.diagnosis.engine.cases import subject_of, unseen_case
from meshbot.diagnosis.engine.verdicts import Verdict
from meshbot.facts.mesh import Mesh
from meshbot.report.model import Link, Status

# Above this many subjects, a cause's unchecked or ruled-out verdicts are counted instead of listed.
MAX_LISTED_SUBJECTS = 15

STATUS_ORDER = {status: position for position, status in enumerate(Status)}
LINK_ORDER = {link: position for position, link in enumerate(Link)}


def grouped(verdicts: Iterable[Verdict], mesh: Mesh) -> list[Verdict]:
    by_subject = defaultdict(list)
    for verdict in verdicts:
        by_subject[verdict.lead.cause.id, verdict.subject].append(verdict)
    kept = []
    by_outcome = defaultdict(list)
    for verdict in (best for same in by_subject.values() for best in _best_of(same)):
        if verdict.is_fault or verdict.link is Link.NAMED:
            kept.append(verdict)
        else:
            by_outcome[verdict.lead.cause.id, verdict.status].append(verdict)
    for same in by_outcome.values():
        kept += same if sum(each.count for each in same) <= MAX_LISTED_SUBJECTS else [_counted(same, mesh)]
    return kept


def _best_of(verdicts: list[Verdict]) -> list[Verdict]:
    """A fault outranks a gap, and a gap outranks a clean result: one unread instance may be the broken one."""
    verdicts = sorted(
        verdicts,
        key=lambda each: (STATUS_ORDER[each.status], LINK_ORDER[each.link], not each.lead.via, bool(each.case.unseen)),
    )
    by_label = defaultdict(list)
    for verdict in verdicts:
        if verdict.is_fault:
            by_label["" if verdict.lead.cause.subject else verdict.case.label].append(verdict)
    apart = (same for labelled in by_label.values() for same in _by_place(labelled))
    return [replace(same[0], count=len({id(each.case.about) for each in same})) for same in apart] or verdicts[:1]


def _by_place(verdicts: list[Verdict]) -> list[list[Verdict]]:
    """Each faulty place in the files needs an edit of its own. One such place and the running job are one fault."""
    by_place = defaultdict(list)
    for verdict in verdicts:
        by_place[verdict.case.place].append(verdict)
    return (
        list(by_place.values())
        if len(by_place.keys() - {""}) > 1 and not verdicts[0].lead.cause.subject
        else [verdicts]
    )


def _counted(verdicts: list[Verdict], mesh: Mesh) -> Verdict:
    first = verdicts[0]
    case = unseen_case(mesh, first.lead.cause.for_each, first.reason or "it stands for many subjects")
    scope = first.lead.scope(mesh, case.bindings)
    return replace(
        first, case=case, scope=scope, subject=subject_of(mesh, mesh), count=sum(each.count for each in verdicts)
    )
