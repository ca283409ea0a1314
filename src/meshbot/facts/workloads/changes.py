"""What differs between two versions of a job, and the words for it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from meshbot.facts.core.doc import Doc
from meshbot.facts.core.values import grouped_by, or_else
from meshbot.report.words import counted, series

# The most telling kinds first. Any other comes after them, and those that leave what runs alone come last.
_TELLING = (
    "group", "task", "service", "image", "env", "config", "argument", "template", "artifact", "driver", "constraint",
    "datacenters", "node_pool", "volume", "memory", "path", "check", "upstream",
)  # fmt: skip
_OF_SCHEDULING = (
    "count", "update", "shutdown_delay", "label", "scaling", "reschedule_policy", "migrate", "priority", "ui",
)  # fmt: skip
_HOLDERS = {"env": "env", "argument": "arguments", "config": "config", "meta": "meta", "label": "meta"}
_NOUNS = {"service_port": "port", "check_port": "port", "network_mode": "network mode", "setting": "", "update": ""}
_QUOTED = ("group", "task", "service", "check", "port", "volume", "upstream")


@dataclass(frozen=True)
class Change:
    kind: str
    name: str
    verb: str
    before: str | None
    after: str | None
    group: str | None
    task: str | None
    service: str | None
    check: str | None

    @classmethod
    def read(cls, doc: Doc) -> Change:
        kind, verb = doc.required_text("Kind"), doc.required_text("Verb")
        # A change is still a change if its words were redacted.
        name, before, after = (or_else(partial(doc.text, key), None) for key in ("Name", "From", "To"))
        name = name or ""
        group, *blocks = map(doc.text, ("Group", "Task", "Service", "Check"))
        return cls(kind, name, verb, before, after, name if kind == "group" else group, *blocks)

    @property
    def alters_what_runs(self) -> bool:
        """Or where it runs, as opposed to how many there are and how they are rolled out."""
        return (self.name if self.kind == "setting" else self.kind) not in _OF_SCHEDULING

    @property
    def rank(self) -> tuple[bool, bool, int]:
        lost_a_value = self.verb == "removed" and self.kind in ("env", "template", "upstream")
        known = (*_TELLING, self.kind, *_OF_SCHEDULING) if self.alters_what_runs else (*_OF_SCHEDULING, self.kind)
        return not self.alters_what_runs, not lost_a_value, known.index(self.kind)


class Wording:
    """Words changes for a reader who is looking at one group, and so need not be told its name or its only task's."""

    def __init__(self, group: str, tasks: Sequence[str]) -> None:
        self._group = group
        self._tasks = list(tasks)

    def clauses(self, changes: Iterable[Change], most: int) -> str:
        """removed DATABASE_URL from the task's env and changed the image from payments:2.3 to payments:2.4"""
        merged = self.merged(changes)
        more = [f"made {counted(len(merged) - most, 'other change')}"] * (len(merged) > most)
        return series([*map(self._clause, merged[:most]), *more])

    def undoing(self, change: Change) -> str:
        """image payments:2.4 → 2.3"""
        if change.before and change.after and change.before != change.after:
            repository = change.after.rpartition(":")[0] + ":" if change.kind == "image" else ""
            return f"{self._thing(change)} {change.after} → {change.before.removeprefix(repository)}"
        return f"{self._thing(change)} ({change.verb})"

    def merged(self, changes: Iterable[Change]) -> list[Change]:
        """The most telling first, with the keys of one block that met the same fate as one change."""
        ranked = sorted(changes, key=lambda each: (each.group not in (None, self._group), each.rank))
        alike = grouped_by(ranked, lambda each: replace(each, name="") if each.kind in _HOLDERS else each)
        return [
            replace(first, name=series([each.name for each in (first, *rest) if each.name], most=3))
            for first, *rest in alike.values()
        ]

    def _clause(self, change: Change) -> str:
        if change.kind in _HOLDERS:
            holder = f"{self._owner(change)}'s {_HOLDERS[change.kind]}"
            preposition = {"added": "to", "removed": "from"}.get(change.verb, "in")
            return f"{change.verb} {change.name} {preposition} {holder}" if change.name else f"changed {holder}"
        thing = self._thing(change)
        thing = thing if change.kind in (*_QUOTED, "setting", "update") else f"the {thing}"
        if change.before and change.after and change.before != change.after:
            return f"changed {thing} from {change.before} to {change.after}"
        if change.verb == "added" and change.after and not change.name:
            return f"set {thing} to {change.after}"
        return f"{change.verb} {thing}"

    def _thing(self, change: Change) -> str:
        noun = _HOLDERS.get(change.kind) or _NOUNS.get(change.kind, change.kind)
        name = f'"{change.name}"' if change.kind in _QUOTED and '"' not in change.name else change.name
        words = " ".join(filter(None, (noun, name)))
        if change.check is not None:
            return f"check's {words}" if noun else f"the check's {words}"
        owner = self._owner(change)
        return words if owner.startswith("the ") or change.kind == "group" else f"{words} of {owner}"

    def _owner(self, change: Change) -> str:
        if change.group not in (None, self._group):
            return f'group "{change.group}"'
        if change.service and change.kind != "upstream":
            return f'service "{change.service}"'
        if change.task:
            return "the task" if self._tasks == [change.task] else f'task "{change.task}"'
        return "the group" if change.group else "the job"
