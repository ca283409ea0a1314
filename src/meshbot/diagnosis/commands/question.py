"""What someone asks of meshbot."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Question:
    """An error to diagnose, and anything known about where it came from.

    `offline` reads no cluster. `asked` is false for text that was only overheard, which is matched more strictly.
    With `envoy_dumps`, files of Envoy's admin pages, the text may be empty.
    """

    text: str | bytes
    service: str | None = None
    job: str | None = None
    alloc: str | None = None
    namespace: str | None = None
    cluster: str | None = None
    offline: bool = False
    asked: bool = True
    job_files: tuple[Path, ...] = ()
    envoy_dumps: tuple[Path, ...] = ()
