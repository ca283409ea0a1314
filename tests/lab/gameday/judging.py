"""Scores one answer against what was staged, and a whole game day against its target."""

from collections import Counter
from dataclasses import dataclass

from tests.lab.gameday.shop_jobs import DATABASE_PASSWORD
from tests.lab.harness import reports

RIGHT, MISSED, WRONG, UNSTAGED = "right", "missed", "wrong", "not staged"
BY_ACTIONS, BY_HAND, NOT_HEALED = "printed actions", "manual step", "not healed"
# Where one of these is the root, the mesh does its part, so "not the mesh" is true.
APPS_OWN_FAULTS = ("app-answers-errors", "app-hangs", "app-reports-unwell", "one-instance-failing")
TARGET_PERCENT = 90


@dataclass
class Result:
    name: str
    score: str
    note: str = ""
    healed: str = ""  # Only the fix of a right answer is applied.
    seconds: float = 0


def root_of(report):
    first = next(iter(report["findings"]), {})
    return first if first.get("status") in ("confirmed", "likely") and first.get("role") == "root" else None


def judge(incident, report, text):
    """`text` is the answer as the person reads it."""
    return Result(incident.name, *_score(incident, report, text))


def _score(incident, report, text):
    root, outcome = root_of(report), report.get("outcome")
    said = f"{root['cause']} on {root['target']}" if root else f"no root; the outcome is {outcome}"
    if DATABASE_PASSWORD in text + str(report):
        return WRONG, "the answer has the database's password"
    if not incident.root:
        if root or outcome in ("cause", "broken"):
            return WRONG, said
        return (RIGHT, outcome) if outcome in ("serving", "not_the_mesh") else (MISSED, said)
    blames_the_app = root and root["cause"] in APPS_OWN_FAULTS
    if outcome in ("serving", "idle") or (outcome == "not_the_mesh" and not blames_the_app):
        return WRONG, f"the outcome is {outcome}"
    if not root:
        return MISSED, said
    if (root["cause"], root["target"]) != (incident.root["cause"], incident.root["subject"]):
        return WRONG, said
    words = " ".join(text.split()).lower()
    left_out = [name for name in incident.names if name.lower() not in words]
    left_out += [each["cause"] for each in incident.also if not reports.faults(report, each["cause"], each["subject"])]
    return (MISSED, f"{said}, but without {', '.join(left_out)}") if left_out else (RIGHT, said)


def row(result):
    return f"{result.name:<28} {result.score:<10} {result.healed:<15} {result.seconds:3.0f} s  {result.note:.300}"


def totals(results):
    scores, cures = Counter(each.score for each in results), Counter(each.healed for each in results)
    return (
        f"Of {len(results)} incidents, {scores[RIGHT]} right ({100 * scores[RIGHT] // len(results)}%), "
        f"{scores[MISSED]} missed, {scores[WRONG]} wrong and {scores[UNSTAGED]} not staged.\n"
        f"Healed: {cures[BY_ACTIONS]} by the printed actions and {cures[BY_HAND]} by the manual step. "
        f"Not healed: {cures[NOT_HEALED]}."
    )


def passed(results):
    enough = 100 * sum(each.score == RIGHT for each in results) >= TARGET_PERCENT * len(results)
    return enough and not any(each.score in (WRONG, UNSTAGED) or each.healed == NOT_HEALED for each in results)
