"""Where Nomad's CLI, and a command line that runs it, name a job, a node or an allocation. The patterns are RE2."""

from collections.abc import Iterable

from meshbot.regex import compiled

_JOB = r"[a-z0-9](?:[\w./-]*[a-z0-9])?"
_NODE = r"\w(?:[\w.-]*\w)?"
_ID = r"[0-9a-f]{8}(?:(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?"
_FLAGS = r"(?: +-(?:(?:namespace|address|region|token|deadline|m) +\S+|\S+))*"
_JOB_COMMAND = r"(?:job (?:status|inspect|history|deployments|allocs|restart|revert|promote|scale|stop)|status|stop)"

JOBS = (
    rf"\bID += ({_JOB})\s+Name += .{{1,200}}?\s+Submit Date",
    rf"\bJob ID += ({_JOB})",
    rf"\bName += ({_JOB})\.[\w-]+\[\d+\]",
    rf"""(?:triggered by job|\bJob:) "({_JOB})\"""",
    rf"\bnomad {_JOB_COMMAND}{_FLAGS} +({_JOB})",
    rf"\b{_ID} +({_JOB}) +\d+ +(?:failed|paused) ",  # a row of `deployment list`
    rf"/ui/jobs/({_JOB})",
)
NODE_STATUS = rf"\bID += {_ID}\s+Name += ({_NODE})\s+(?:Node Pool|Class) "
NODES = (
    NODE_STATUS,
    rf"\bNode Name += ({_NODE})",
    rf"\bnomad node (?:status|drain|eligibility){_FLAGS} +({_NODE})",
)
# A row of the table of allocations, for one that did not run as it should. Under a node, it is not the subject.
UNWELL_ROW = rf"\b({_ID}) +(?:{_ID} +){{1,2}}(?:{_NODE} +){{1,2}}\d+ +(?:run|stop) +(?:failed|pending|lost|unknown)\b"
ALLOCATION_STATUS = rf"\bID += ({_ID})\s+Eval ID"


def jobs(text: str) -> list[str]:
    return _captured(JOBS, text)


def nodes(text: str) -> list[str]:
    return _captured(NODES, text)


def allocations(text: str) -> list[str]:
    return _captured([ALLOCATION_STATUS] if _captured([NODE_STATUS], text) else [ALLOCATION_STATUS, UNWELL_ROW], text)


def _captured(patterns: Iterable[str], text: str) -> list[str]:
    raw = text.encode(errors="replace")
    return [found[1].decode() for each in patterns for found in compiled(each.encode(), ignore_case=True).finditer(raw)]
