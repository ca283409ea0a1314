"""Written Reports of a shop whose gateway calls web, which calls checkout, which calls payments."""

from dataclasses import replace
from datetime import UTC, datetime

from meshbot.report.layout import lay_out
from meshbot.report.model import (
    Condition,
    Evidence,
    Finding,
    Link,
    Mode,
    Outcome,
    Report,
    Role,
    State,
    Status,
    Step,
    Subject,
)
from meshbot.report.text import as_text

REVERT = "nomad job revert -namespace default payments 6"


def state(name, *upstreams, condition=Condition.SERVING, kind="service", **fields):
    healthy = {Condition.SERVING: 3, Condition.DEGRADED: 2}.get(condition, 0)
    defaults = {"summary": f"{healthy} of 3 healthy", "wanted": 3, "healthy": healthy, "upstreams": upstreams}
    return State(kind, name, None if kind == "node" else "default", condition, **{**defaults, **fields})


def shop(**payments):
    return (
        state("web", "checkout", "search", callers=("edge",)),
        state("checkout", "payments", callers=("web",)),
        state("search", callers=("web",)),
        state("payments", callers=("checkout",), **payments),
        state("edge", "web", kind="gateway"),
    )


def finding(name, headline, role=Role.ROOT, kind="service", status=Status.CONFIRMED, **fields):
    subject = Subject("prod", "default" if kind == "service" else None, kind, name)
    defaults = {"cause": f"{name}-cause", "title": "A title", "link": Link.CANDIDATE, "summary": "It is so."}
    role = role if status.is_fault else None
    return Finding(status=status, subject=subject, role=role, headline=headline, **{**defaults, **fields})


CRASH = finding(
    "payments",
    "version 7 exits at start",
    summary="Task \"app\" exits with code 3: KeyError: 'DATABASE_URL'",
    evidence=(Evidence("nomad", "/v1/allocation/2c36ad30", "4 restarts"),),
    change="Version 7 removed DATABASE_URL.",
    steps=(Step("Go back:", REVERT),),
    risk="Undoes the rest of version 7.",
    by_hand=("nomad job history payments",),
    dead_ends=("Restarting does not help.",),
    context=("Gateway edge routes to it.",),
    breaks=True,
)
EFFECT = finding("checkout", "it has no healthy upstream", Role.EFFECT, root=0, steps=(Step("An effect's fix."),))


def report(*findings, command="why", outcome=Outcome.CAUSE, **fields):
    states = shop(condition=Condition.DOWN) if outcome in (Outcome.CAUSE, Outcome.BROKEN) else shop()
    blank = Report(command, "prod", Mode.LIVE, datetime(2026, 1, 5, 14, 2, tzinfo=UTC), subjects=("web",))
    return replace(blank, **{"findings": findings, "outcome": outcome, "states": states, **fields})


def drawn(report, details=False):
    return as_text(lay_out(report, details), width=200)


def first_line(report):
    return lay_out(report).headline.removesuffix(" · prod · 14:02Z")
