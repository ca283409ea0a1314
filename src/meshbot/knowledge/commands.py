"""Makes a printed `nomad` or `consul` command act on what meshbot read, whatever the reader's shell defaults to."""

import re
import shlex
from collections.abc import Iterable
from typing import Literal, NamedTuple

from meshbot.facts.mesh import Mesh
from meshbot.facts.values import or_else

_NOMAD = r"nomad (?:(?:job|alloc|deployment|eval) [a-z]+|node (?:meta )?[a-z]+|operator raft [a-z-]+|server members)"
# Auth methods and binding rules are left out: Nomad keeps them in Consul's default namespace.
_IN_A_NAMESPACE = r"(?:config|intention) [a-z]+|acl (?:token|policy|role) [a-z]+|catalog services"
_IN_A_PARTITION = rf"{_IN_A_NAMESPACE}|acl (?:auth-method|binding-rule) [a-z]+|catalog nodes"
_IN_A_DATACENTER = rf"{_IN_A_PARTITION}|connect ca [a-z-]+|operator raft [a-z-]+"
_CURL = r'curl -s[^|;`\n]*?(?= "\$CONSUL_HTTP_ADDR"/v1/(?!agent/))'
# For each setting, the commands that take it, and how they are told.
_AIMED_BY = (
    ("region", re.compile(rf"\b{_NOMAD}"), "-region "),
    ("datacenter", re.compile(rf"\bconsul (?:{_IN_A_DATACENTER})"), "-datacenter "),
    ("partition", re.compile(rf"\bconsul (?:{_IN_A_PARTITION}|peering [a-z]+)"), "-partition "),
    ("namespace", re.compile(rf"\bconsul (?:{_IN_A_NAMESPACE})"), "-namespace "),
    ("datacenter", re.compile(_CURL), "-G -d dc="),
    ("partition", re.compile(_CURL), "-G -d partition="),
    ("namespace", re.compile(_CURL), "-G -d ns="),
)  # fmt: skip
_END_OF_COMMAND = re.compile(r"[|;`\n]")
# Flags that take no value, and so may stand just before a name.
_SWITCHES = {
    "-yes",
    "-detach",
    "-allow",
    "-deny",
    "-replace",
    "-verbose",
    "-json",
    "-stats",
    "-enable",
    "-disable",
    "-F",
}


class Part(NamedTuple):
    """A piece of filled text: as a playbook has it, a value, or a value quoted as one word for the shell."""

    text: str
    kind: Literal["written", "value", "word"] = "written"


class Aim(NamedTuple):
    """Where commands must act. A setting that is None needs no flag."""

    region: str | None = None
    datacenter: str | None = None
    partition: str | None = None
    namespace: str | None = None

    @classmethod
    def of(cls, mesh: Mesh) -> "Aim":
        if mesh.files_only:
            return cls()
        region = mesh.region or or_else(lambda: mesh.nomad.region, None)
        return cls(
            None if region == "global" and not mesh.region else region,
            mesh.datacenter,
            mesh.partition,
            mesh.consul_namespace,
        )

    def joined(self, parts: Iterable[Part]) -> str:
        """Only a playbook's own words get flags, and none that they give already. A value is never taken for one."""
        parts = list(parts)
        written = "".join(part.text for part in parts if part.kind == "written")
        text, in_operands = "", False
        for part in parts:
            if part.kind == "written":
                in_operands &= not _END_OF_COMMAND.search(part.text)
                text += self.at(part.text, written)
            elif part.kind == "word" and text[-1:].isspace() and not in_operands and not _awaits_a_value(text):
                in_operands = True
                text += f"-- {part.text}" if part.text.lstrip("'").startswith("-") else part.text
            else:
                text += part.text
        return text

    def at(self, text: str, written: str | None = None) -> str:
        for setting, commands, flag in _AIMED_BY:
            if (value := getattr(self, setting)) and not _is_given(flag, commands, written or text):
                added = f" {flag}{shlex.quote(value)}"
                for end in reversed([each.end() for each in commands.finditer(text)]):
                    text = text[:end] + added + text[end:]
        return text


def _is_given(flag: str, commands: re.Pattern[str], written: str) -> bool:
    return any(flag in _END_OF_COMMAND.split(written[each.end() :])[0] for each in commands.finditer(written))


def _awaits_a_value(text: str) -> bool:
    last = (text.split() or [""])[-1]
    return last.startswith("-") and "=" not in last and last not in _SWITCHES
