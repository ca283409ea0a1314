"""The commands that give a group, or one allocation, a fresh start on the Nomad version that was found."""

from meshbot.facts.core.values import Listing, Unknown, Version, or_else
from meshbot.facts.mesh import Mesh
from meshbot.facts.nomad.job import Group
from meshbot.language.evaluation import Scope, Unseen
from meshbot.playbooks.cause import FixStep

_RESTART = FixStep(
    command="nomad job restart -reschedule -yes -on-error=fail"
    " -namespace {{ group.job.namespace }} -group {{ group.name }} {{ group.job.id }}"
)
_STOP = FixStep(command="nomad alloc stop -namespace {{ allocation.namespace }} {{ allocation.short_id }}")
# The scheduler does not replace a system job's stopped allocation until the job is evaluated.
_EVALUATE = FixStep(command="nomad job eval -namespace {{ allocation.namespace }} {{ allocation.job_id }}")
_ONE_BY_ONE = FixStep(
    manual="This Nomad cannot restart the group. Wait for each new allocation before you stop the next."
)

Steps = list[tuple[FixStep, Scope]]


def spelt_out(written: FixStep, scope: Scope, mesh: Mesh) -> Steps:
    """The plain steps that `written` stands for, each with its scope."""
    if written.replace_allocation:
        return _stopping(_value(written.replace_allocation, scope), scope)
    if not written.replace_group:
        return [(written, scope)]
    group = _value(written.replace_group, scope)
    if not isinstance(group, Group) or or_else(lambda: _can_restart(group, mesh.nomad.version), True):
        return [(_RESTART, scope.with_names(group=group))]
    alive = Listing.attempt(lambda: group.allocations).where(lambda each: each.alive).known
    return [
        (_ONE_BY_ONE, scope),
        *(step for each in alive or [Unseen("none was listed")] for step in _stopping(each, scope)),
    ]


def _value(expression: str, scope: Scope) -> object:
    try:
        return scope.value(expression)
    except Unknown as unknown:
        return Unseen(unknown.reason)


def _stopping(allocation: object, scope: Scope) -> Steps:
    scope = scope.with_names(allocation=allocation)
    is_system = or_else(lambda: scope.holds("allocation.job.type == 'system'"), False)
    return [(_STOP, scope), *[(_EVALUATE, scope)] * is_system]


def _can_restart(group: Group, version: Version) -> bool:
    if group.job.type == "service":
        return version >= Version(1, 5, 4)
    # Until these releases the command made no replacements for a system or batch job.
    return version >= Version(1, 6, 4) or Version(1, 5, 11) <= version < Version(1, 6)
