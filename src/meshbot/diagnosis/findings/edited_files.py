"""Finds the one file, of those given to meshbot, that a fix belongs in."""

from typing import Any

from meshbot.facts.core.doc import View
from meshbot.facts.core.values import or_else
from meshbot.facts.mesh import Mesh
from meshbot.jobfiles.document import is_unknown
from meshbot.sources.kept import KEPT
from meshbot.sources.kinds import nomad
from meshbot.sources.pruning import Wanted, pruned

# The values of a fix are worked out from these parts of a group.
_GROUP_KEYS = ("Networks", "Services")
_TASK_KEYS = ("Name", "User", "Resources")


def file_of(view: View) -> str | None:
    return view.origin.where.rpartition(":")[0] if view.origin.source == "file" else None


def place_of_edit(part: View, address: dict[str, Any], mesh: Mesh) -> dict[str, Any]:
    """The `file` of an edit_job action, and its `pointer`, which tells apart blocks of one name."""
    if file := file_of(part):
        return {"file": file, "pointer": list(part.doc.pointer)}
    # A fix for a job that Nomad holds fits a file only if that is what Nomad was given.
    named = mesh.file_jobs.where(
        lambda job: job.id == address["job"] and job.doc.text("Namespace") in (None, address["namespace"])
    ).known
    if not named or part.origin.source != "nomad":
        return {}
    held = or_else(lambda: mesh.store.doc(nomad.JOB(address["namespace"], address["job"])).data, None) or {}
    stored = _group(_as_kept(held), address.get("group"))
    fitting = [
        job for job in named if (own := _group(_as_kept(job.doc.data), address.get("group"))) and _within(own, stored)
    ]
    return {"file": file_of(fitting[0])} if len(fitting) == 1 else {}


def _as_kept(job: dict[str, Any]) -> Any:
    """Only the fields that a snapshot holds too are compared."""
    return pruned(job, KEPT["nomad.job"], Wanted())


def _group(job: dict[str, Any], name: str | None) -> dict[str, Any] | None:
    groups = job.get("TaskGroups") or ()
    group = next((each for each in groups if isinstance(each, dict) and each.get("Name") == name), None)
    if group is None or is_unknown(group.get("Tasks")):
        return None
    tasks = [{key: task.get(key) for key in _TASK_KEYS} for task in group.get("Tasks") or ()]
    return {**{key: group.get(key) for key in _GROUP_KEYS}, "Tasks": tasks}


def _within(written: Any, stored: Any) -> bool:
    """Whether Nomad has all that the file sets. It adds defaults, ports and tasks, and fills in some variables."""
    if isinstance(written, dict) and isinstance(stored, dict):
        return all(_within(value, stored.get(key)) for key, value in written.items())
    if isinstance(written, list) and isinstance(stored, list):
        pairs = zip(written, stored, strict=False)
        return len(written) <= len(stored) and all(_within(*pair) for pair in pairs)
    return not written or written == stored or (isinstance(written, str) and "${" in written)
