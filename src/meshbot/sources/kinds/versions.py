"""Cuts a job's versions down to what tells them apart."""

from typing import Any

from meshbot.sources.kinds.trimmers import pick


def trim_versions(reply: dict[str, Any]) -> dict[str, Any]:
    return {"Versions": [pick(job, ("Version", "Stable", "Stop")) for job in reply["Versions"]]}
