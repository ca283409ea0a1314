"""Decides whether a team has asked not to hear of a fault: in the config file, or in a job's `meta`."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from meshbot.config.settings import Suppression
from meshbot.diagnosis.engine.cases import Case
from meshbot.diagnosis.engine.verdicts import Verdict
from meshbot.facts.core.values import Listing
from meshbot.facts.nomad.job import Group
from meshbot.facts.services.instance import Instance
from meshbot.facts.services.service import Service

META_KEY = "meshbot_suppress"


def suppression_reason(verdict: Verdict, configured: Iterable[Suppression]) -> str | None:
    subject = verdict.subject
    # A job speaks for itself, not for the node that it happens to be on.
    in_jobs = _groups_of(verdict.case).flat(_written_in).known if subject.kind in ("service", "job") else ()
    for rule in (*configured, *in_jobs):
        pairs = (
            (verdict.lead.cause.id, rule.cause),
            (subject.name, rule.target),
            (subject.namespace or "", rule.namespace),
            (subject.cluster, rule.cluster),
        )
        if all(fnmatchcase(value, pattern) for value, pattern in pairs):
            return rule.reason
    return None


def _groups_of(case: Case) -> Listing[Group]:
    match case.about:
        case Group() as group:
            return Listing([group])
        case Instance() as instance:
            return Listing([instance]).map(lambda each: each.group)
        case Service() as service:
            return Listing.attempt(lambda: service.declarations).map(lambda declared: declared.group)
    return Listing()


def _written_in(group: Group) -> Iterator[Suppression]:
    """Each rule reads `cause[@target]: reason`, and rules are separated by semicolons or line breaks."""
    written = "\n".join(filter(None, (group.doc.text("Meta", META_KEY), group.job.meta(META_KEY))))
    for rule in written.replace(";", "\n").splitlines():
        causes, _, reason = rule.partition(":")
        for scope in filter(None, map(str.strip, causes.split(","))):
            cause, _, target = scope.partition("@")
            yield Suppression(cause=cause, target=target or "*", reason=reason.strip() or "the job gives no reason")
