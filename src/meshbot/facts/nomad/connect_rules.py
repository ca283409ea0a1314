"""Which blocks of a task group break Nomad's rules for Connect."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from meshbot.facts.core.values import Listing, Unknown

if TYPE_CHECKING:
    from meshbot.facts.nomad.declared import DeclaredCheck, DeclaredService
    from meshbot.facts.nomad.job import Group


def breaches_in(group: Group, rule: str | None = None) -> Listing[Any]:
    services = Listing() if group.job.refused else group.service_blocks
    connected = services.where(lambda each: each.has_connect)
    checks = services.flat(lambda each: each.checks)
    sidecars = services.map(lambda each: each.sidecar)
    transparent = sidecars.where(lambda each: each.transparent)
    own_dns = transparent.where(lambda each: not each.no_dns)

    def group_if(*tests: Callable[[], object]) -> list[Group]:
        """One test that fails settles it, even when another is unknown."""
        return [group] if all(Listing(tests).map(lambda test: bool(test()))) else []

    rules: dict[str, Callable[[], Iterable[Any]]] = {
        "connect-in-task": lambda: connected.where(lambda each: each.in_task),
        "nomad-provider": lambda: connected.where(lambda each: each.provider == "nomad"),
        "not-one-role": lambda: connected.where(lambda each: each.connect_roles != 1),
        "capitals": lambda: connected.where(lambda each: each.sidecar and re.search("[A-Z]", each.name)),
        "tcp-check": lambda: checks.where(lambda each: each.service.sidecar and each.type == "tcp"),
        "expose-no-sidecar": lambda: checks.where(lambda each: each.exposed and not each.service.sidecar),
        "expose-dynamic-port": lambda: checks.where(_exposes_dynamic_port),
        "native-no-task": lambda: connected.where(_lacks_native_task),
        "group-capitals": lambda: group_if(lambda: sidecars, lambda: re.search("[A-Z]", group.name)),
        "tproxy-not-alone": lambda: group_if(lambda: transparent, lambda: len(connected) > 1),
        "tproxy-dns": lambda: group_if(lambda: own_dns, lambda: group.network and group.network.sets_dns),
    }
    if rule and rule not in rules:
        raise Unknown(f'meshbot knows no rule "{rule}"')
    return Listing.attempt(rules[rule]) if rule else Listing.joined(*rules.values())


def _exposes_dynamic_port(check: DeclaredCheck) -> bool:
    service = check.service
    if not (check.exposed and service.sidecar and check.type in ("http", "grpc")):
        return False
    has_number = (service.port_label or "").isdecimal() or (service.port and service.port.host)
    # Nomad ignores `expose` on a check whose path does not start with a slash.
    return not has_number and (check.doc.text("Path") or "").startswith("/")


def _lacks_native_task(service: DeclaredService) -> bool:
    if not service.native or service.in_task:
        return False
    tasks = service.group.tasks
    return service.task_name not in tasks.map(lambda task: task.name) if service.task_name else len(tasks) != 1
