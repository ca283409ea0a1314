"""Folds verdicts together, so that forty instances with one fault, or forty services on one node, are one finding."""

from collections.abc import Iterable
from dataclasses import replace

from meshbot.diagnosis.engine.verdicts import Verdict, in_bulk
from meshbot.facts.core.values import grouped_by
from meshbot.facts.mesh import Mesh
from meshbot.report.model import Link, Status

# Above this many subjects, a cause's unchecked or ruled-out verdicts are counted instead of listed.
MAX_LISTED_SUBJECTS = 15

STATUS_ORDER = {status: position for position, status in enumerate(Status)}
LINK_ORDER = {link: position for position, link in enumerate(Link)}


def grouped(verdicts: Iterable[Verdict], mesh: Mesh) -> list[Verdict]:
    by_subject = grouped_by(verdicts, lambda each: (each.lead.cause.id, each.subject))
    kept: list[Verdict] = []
    others: list[Verdict] = []
    for verdict in (best for same in by_subject.values() for best in _best_of(same)):
        (kept if verdict.is_fault or verdict.link is Link.NAMED else others).append(verdict)
    for same in grouped_by(others, lambda each: (each.lead.cause.id, each.status)).values():
        first, count = same[0], sum(each.count for each in same)
        many = count > MAX_LISTED_SUBJECTS
        kept += [in_bulk(first.lead, mesh, first.status, first.link, count, first.reason)] if many else same
    return kept


def _best_of(verdicts: list[Verdict]) -> list[Verdict]:
    """A fault outranks a gap, and a gap outranks a clean result: one unread instance may be the broken one."""
    verdicts = sorted(
        verdicts,
        key=lambda each: (STATUS_ORDER[each.status], LINK_ORDER[each.link], not each.lead.via, bool(each.case.unseen)),
    )
    faults = (each for each in verdicts if each.is_fault)
    by_label = grouped_by(faults, lambda each: "" if each.lead.cause.subject else each.case.label)
    apart = (same for labelled in by_label.values() for same in _by_place(labelled))
    return [replace(same[0], count=len({id(each.case.about) for each in same})) for same in apart] or verdicts[:1]


def _by_place(verdicts: list[Verdict]) -> list[list[Verdict]]:
    """Each faulty place in the files needs an edit of its own. One such place and the running job are one fault."""
    by_place = grouped_by(verdicts, lambda each: each.case.place)
    several = len(by_place.keys() - {""}) > 1 and not verdicts[0].lead.cause.subject
    return list(by_place.values()) if several else [verdicts]
