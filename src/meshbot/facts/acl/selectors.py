"""Evaluates the selector of a Consul binding rule against the claims of a Nomad workload identity."""

from collections.abc import Mapping

from meshbot.facts.core.filters import Comparison, holds
from meshbot.facts.core.values import Unknown
from meshbot.regex import RegexError, compiled

# A claim that is present, but whose value is not known, is None.
Claims = Mapping[str, str | None]

_STOCK_CLAIMS = ("nomad_namespace", "nomad_job_id", "nomad_task", "nomad_service")


def selects(selector: str, claims: Claims) -> bool:
    """Raises Unknown when it depends on an unknown claim, or on syntax beyond what Nomad's set-ups use."""
    answer = holds(selector, lambda comparison: _judge(comparison, claims)) if selector.strip() else True
    if answer is None:
        raise Unknown(f"meshbot cannot tell whether the selector {selector} matches")
    return answer


def _judge(comparison: Comparison, claims: Claims) -> bool | None:
    field, operator, literal, negated = comparison
    if (field, operator) == ("value", "contains"):
        return (literal in claims) != negated if literal in _STOCK_CLAIMS else None
    name = field.removeprefix("value.")
    if name == field or name not in _STOCK_CLAIMS:
        return None
    if name not in claims:
        # What a negated test of a missing claim gives depends on the version of Consul.
        return None if negated else False
    value = claims[name]
    answer = None if value is None else _compare(value, operator, literal)
    return None if answer is None else answer != negated


def _compare(value: str, operator: str, literal: str) -> bool | None:
    if operator == "matches":
        try:
            return compiled(literal).search(value) is not None
        except RegexError:
            return None
    return {"==": value == literal, "contains": literal in value}.get(operator)
