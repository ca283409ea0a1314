"""What meshbot's own Consul agent holds. It has a check's output minutes before the catalog does."""

from typing import Any

from meshbot.sources.kinds.trimmers import pick
from meshbot.sources.resources import Kind


def _trim(checks: dict[str, Any]) -> dict[str, Any]:
    """A check's definition may hold headers."""
    failing = {name: check for name, check in checks.items() if check["Status"] != "passing"}
    return {name: pick(check, ("Node", "Status", "Output")) for name, check in failing.items()}


AGENT_CHECKS = Kind(
    "consul.agent-checks", "/v1/agent/checks", dict, "service:read and node:read", trim=_trim, of_the_agent=True
)
AGENT_SERVICES = Kind(
    "consul.agent-services", "/v1/agent/services", dict, "service:read", trim=dict.fromkeys, of_the_agent=True
)
