"""Evaluates the selector of a Consul binding rule against the claims of a Nomad workload identity."""

import json
import re
from collections.abc import Mapping

from meshbot.facts.core.values import Unknown
from meshbot.regex import RegexError, compiled

# A claim that is present, but whose value is not known, is None.
Claims = Mapping[str, str | None]

_STOCK_CLAIMS = ("nomad_namespace", "nomad_job_id", "nomad_task", "nomad_service")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|`[^`]*`|[=!]=|[\w./-]+|\S')
_MAX_TOKENS = 200


def selects(selector: str, claims: Claims) -> bool:
    """Raises Unknown when it depends on an unknown claim, or on syntax beyond what Nomad's set-ups use."""
    tokens = _TOKEN.findall(selector)
    if not tokens:
        return True
    answer = _either(tokens, claims) if len(tokens) <= _MAX_TOKENS else None
    if answer is None:
        raise Unknown(f"meshbot cannot tell whether the selector {selector} matches")
    return answer


def _either(tokens: list[str], claims: Claims) -> bool | None:
    for word, decisive in (("or", True), ("and", False)):
        if len(parts := _split(tokens, word)) > 1:
            answers = [_either(part, claims) for part in parts]
            return decisive if decisive in answers else None if None in answers else not decisive
    match tokens:
        case ["not", *rest]:
            return _negated(_either(rest, claims))
        case ["(", *inner, ")"]:
            return _either(inner, claims)
    return _comparison(tokens, claims)


def _split(tokens: list[str], word: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == word and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _comparison(tokens: list[str], claims: Claims) -> bool | None:
    match tokens:
        case [left, "not", operator, right]:
            return _compared(left, operator, right, claims, negate=True)
        case [left, "!=", right]:
            return _compared(left, "==", right, claims, negate=True)
        case [left, operator, right]:
            return _compared(left, operator, right, claims, negate=False)
    return None


def _compared(left: str, operator: str, right: str, claims: Claims, *, negate: bool) -> bool | None:
    field, operator, operand = (right, "contains", left) if operator == "in" else (left, operator, right)
    try:
        literal = str(json.loads(operand)) if operand.startswith('"') else operand.strip("`")
    except ValueError:
        return None
    if (field, operator) == ("value", "contains"):
        return (literal in claims) != negate if literal in _STOCK_CLAIMS else None
    name = field.removeprefix("value.")
    if name == field or name not in _STOCK_CLAIMS:
        return None
    if name not in claims:
        # What a negated test of a missing claim gives depends on the version of Consul.
        return None if negate else False
    value = claims[name]
    answer = None if value is None else _holds(value, operator, literal)
    return _negated(answer) if negate else answer


def _holds(value: str, operator: str, literal: str) -> bool | None:
    if operator == "matches":
        try:
            return compiled(literal).search(value) is not None
        except RegexError:
            return None
    return {"==": value == literal, "contains": literal in value}.get(operator)


def _negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer
