"""First responder for Nomad, Consul service mesh and Envoy. These names are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from meshbot.api import Meshbot
    from meshbot.config.settings import load_settings
    from meshbot.diagnosis.commands.question import Question
    from meshbot.errors import MeshbotError
    from meshbot.report.model import Finding, Report

__all__ = ["Finding", "Meshbot", "MeshbotError", "Question", "Report", "load_settings"]

_HOMES = {
    "Finding": "report.model",
    "Meshbot": "api",
    "MeshbotError": "errors",
    "Question": "diagnosis.commands.question",
    "Report": "report.model",
    "load_settings": "config.settings",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `meshbot --help` does not load the engine."""
    if name not in _HOMES:
        raise AttributeError(f"module 'meshbot' has no attribute {name!r}")
    return getattr(import_module(f"meshbot.{_HOMES[name]}"), name)
