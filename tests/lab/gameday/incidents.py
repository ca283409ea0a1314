"""Reads incidents.yaml."""

from dataclasses import dataclass, field
from pathlib import Path
from string import Template

import yaml

FILE = Path(__file__).with_name("incidents.yaml")
PARTS = ("quick", "users", "users-metrics")


@dataclass(frozen=True)
class Incident:
    name: str
    settings: str
    broken: str
    has: dict
    root: dict | None = None
    names: list = field(default_factory=list)
    also: list = field(default_factory=list)

    def filled(self, values):
        """With each `$name` replaced by what the staged mesh calls it."""
        return Incident(**_filled(vars(self), values))


def _filled(data, values):
    if isinstance(data, dict):
        return {key: _filled(inner, values) for key, inner in data.items()}
    if isinstance(data, list):
        return [_filled(inner, values) for inner in data]
    return Template(data).substitute(values) if isinstance(data, str) else data


def load():
    return [Incident(**row) for row in yaml.safe_load(FILE.read_text())]
