"""Writes out the fix steps that many causes share, as the plain steps that a playbook could hold itself."""

from typing import Any

from meshbot.playbooks.cause import FixStep, JobEdit

REVERT = "nomad job revert"

_NEW_VERSION = "Nomad will not reschedule it, so submit a new version of the job. Any change will do."
_NEWER_CLI = "Use the CLI of Consul 1.17 or later, as an older one drops the token's templated policies:"
# How a key that both steps have is joined, so that the playbook's own still counts.
_JOINED = {"when": "({}) and ({})", "only_if": "({}) and ({})", "consul": "{}, {}", "say": "{} {}"}


def plain_steps(step: FixStep) -> list[FixStep]:
    bare = step.model_copy(update={"reschedule": None, "attach_policy": None, "revert": None, "or_say": None})
    if step.reschedule:
        return _rescheduling(bare, f"({step.reschedule})", step.or_say)
    if step.attach_policy:
        return _attaching(bare, f"({step.attach_policy.token})", step.attach_policy.name)
    if step.revert:
        return _reverting(bare, f"({step.revert})")
    return [step]


def _reverting(step: FixStep, workload: str) -> list[FixStep]:
    versions = f"{workload}.versions"
    job = f"{_value(f'{workload}.job.namespace')} {_value(f'{workload}.job.id')}"
    good, way_back, newest = map(_value, (f"{versions}.good", f"{versions}.way_back", f"{workload}.job.version"))
    # Where the good version still runs, Nomad keeps those allocations and needs no canary.
    gone = f"{versions}.good not in {workload}.running | map(attribute='job_version')"
    canaries = f"{{% if surely({versions}.rollout.promoted_by_hand and {gone}) %}}, and promote its canary{{% endif %}}"
    sure = step.model_copy(update={"say": step.say or f"Go back to version {good}{canaries}:"})
    offer = f"if the errors began with version {newest}, go back to version {way_back}:"
    return [
        _with(sure, only_if=f"{versions}.to_blame", command=f"{REVERT} -namespace {job} {good}"),
        _with(
            step.model_copy(update={"say": offer, "alternative": True}),
            only_if=f"{versions}.way_back is present and not surely({versions}.to_blame)",
            command=f"{REVERT} -namespace {job} {way_back}",
        ),
    ]


def _rescheduling(step: FixStep, allocation: str, otherwise: str | None) -> list[FixStep]:
    job = f"-namespace {_value(f'{allocation}.namespace')} {_value(f'{allocation}.job_id')}"
    change = {"in": f"{allocation}.group", "set": "meta.retry_after", "to": _value(f"{allocation}.short_id")}
    # The stock sentence states that Nomad will not reschedule it, so that must be known.
    refused = {"when" if otherwise else "only_if": f"not {allocation}.reschedulable"}
    return [
        _with(step, when=f"{allocation}.reschedulable", command=f"nomad job eval -force-reschedule -detach {job}"),
        _with(step.model_copy(update={"say": otherwise or _NEW_VERSION}), edit_job=JobEdit(**change), **refused),
    ]


def _attaching(step: FixStep, token: str, name: str) -> list[FixStep]:
    accessor, policy = _value(f"{token}.accessor"), _value(name)
    warning = f"{{% if {token}.has_templated_policies %}}{_NEWER_CLI}{{% endif %}}"
    # Without a -merge flag an update drops the token's identities, even beside -append-policy-name.
    append = f"consul acl token update -accessor-id {accessor} -append-policy-name {policy} -merge-service-identities"
    merge = (
        f"consul acl token update -id {accessor} -policy-name {policy}"
        " -merge-policies -merge-roles -merge-service-identities"
    )
    nodes = " -merge-node-identities"
    return [
        _with(step, only_if="consul.version >= '1.15.1'", say=warning, command=append + nodes),
        # Later versions still take these flags, so they also serve where the version is not known.
        _with(step, when="consul.version < '1.15.1'", consul=">=1.8.1", say=warning, command=merge + nodes),
        _with(step, only_if="consul.version < '1.8.1'", command=merge),
    ]


def _value(expression: str) -> str:
    return "{{ " + expression + " }}"


def _with(step: FixStep, **keys: Any) -> FixStep:
    both = {key: _JOINED[key].format(own, value) for key, value in keys.items() if (own := getattr(step, key))}
    return step.model_copy(update=keys | both)
