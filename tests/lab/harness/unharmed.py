"""Shows that a fix leaves the rest of a job or config entry as it was, going by what the agent stores."""

import copy

from meshbot.jobfiles.edits.actions import changes_of

_BOOKKEEPING = {"Version", "SubmitTime", "Status", "Stable", "CreateIndex", "ModifyIndex", "JobModifyIndex"}
# The values that some playbook sets in an entry. No fix removes one.
_SET_IN_ENTRIES = {"Protocol", "DefaultSubset", "RequestTimeout", "LocalRequestTimeoutMs", "Action", "CAFile"}
_PORTS = ("ReservedPorts", "DynamicPorts")


def assert_entry(before, after):
    changed = _changed(before, after)
    harmed = {path: pair for path, pair in changed.items() if path[-1] not in _SET_IN_ENTRIES or pair[1] is None}
    assert not harmed, f"the fix changed more of the entry than it should: {harmed}"


def assert_job(before, after, edits):
    changed = _changed(_as_written(_with_new_service_names(before, edits)), _as_written(after))
    harmed = {path: pair for path, pair in changed.items() if not any(_is_about(edit, path) for edit in edits)}
    assert not harmed, f"the fix changed more of the job than its edits name: {harmed}"


def _with_new_service_names(job, edits):
    """A service goes by its name, so its other values are compared under the new one. Nomad derives its identity's."""
    renamed = {
        edit["service"]: edit["to"] for edit in edits if (edit.get("in"), edit.get("set")) == ("service", "name")
    }
    job = copy.deepcopy(job)
    for service in (service for group in job["TaskGroups"] for service in group.get("Services") or []):
        if name := renamed.get(service["Name"]):
            service["Name"] = name
            for derived in ("Name", "ServiceName"):
                (service.get("Identity") or {}).pop(derived, None)
    return job


def _is_about(edit, path):
    def names(change):
        steps = [("Ports" if step.field.key in _PORTS else step.field.key, step.selector) for step in change.steps]
        return [name for step in steps for name in step if name and "=" not in name]

    blocks = [edit[part] for part in ("group", "task", "service", "check") if edit.get(part)]
    ends = (change for change in changes_of(edit) if change.remove or change.steps[-1].field.shape == "value")
    return any({*blocks, *names(change)} <= set(path) for change in ends) or _renames(edit, path)


def _renames(edit, path):
    """An upstream goes by its name, so a new name moves all its values."""
    return any(
        change.steps[-1].field.key == "DestinationName" and change.steps[-2].selector in path
        for change in changes_of(edit)
    )


def _as_written(job):
    """Without the proxies' tasks, which Nomad derives from the services."""
    groups = [
        group | {"Tasks": [task for task in group["Tasks"] if not task.get("Kind", "").startswith("connect-")]}
        for group in job["TaskGroups"]
    ]
    return job | {"TaskGroups": groups}


def _changed(before, after):
    old, new = dict(_values(before)), dict(_values(after))
    return {path: (value, new.get(path)) for path, value in old.items() if new.get(path) != value}


def _values(data, path=()):
    """Each value that is set, by its path. A list's items go by their names, so that order does not count."""
    if isinstance(data, dict):
        for key, inner in data.items():
            if path or key not in _BOOKKEEPING:
                yield from _values(inner, (*path, "Ports" if key in _PORTS else key))
    elif isinstance(data, list):
        for index, item in enumerate(data):
            names = (
                (item.get(key) for key in ("Name", "Label", "DestinationName")) if isinstance(item, dict) else [item]
            )
            yield from _values(item, (*path, next(filter(None, names), index)))
    elif data:
        yield path, data
