"""Admin pages that someone handed over, in files or in the paste, gathered by the proxy that they are of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from meshbot.errors import FileError
from meshbot.sources.envoy.names import PLACES
from meshbot.sources.envoy.pages import Pages, find_pages
from meshbot.textfile import MEGABYTE, read_text

MAX_DUMP_BYTES = 48 * MEGABYTE

IN_THE_PASTE = "your paste"


@dataclass(eq=False)
class Dump:
    service: str | None = None
    # An allocation's id, or the start of one.
    allocation: str | None = None
    # By name: where the page came from, and the page.
    pages: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)
    # Its own datacenter, namespace and partition, as far as a page says.
    place: dict[str, str] = field(default_factory=dict)

    def can_take(self, pages: Pages) -> bool:
        pairs = ((self.service, pages.proxy.get("service")), (self.allocation, pages.proxy.get("allocation")))
        agree = all(own == other for own, other in pairs if own and other) or set(pages.by_name) == {"certs"}
        return agree and not set(self.pages) & set(pages.by_name)


def load_dumps(
    paths: Sequence[Path], pasted: Pages, service: str | None = None, allocation: str | None = None
) -> tuple[Dump, ...]:
    """`service` and `allocation` are taken for the proxy of a dump that does not name its own."""
    dumps = _by_proxy([*((str(path), _read(path)) for path in paths), (IN_THE_PASTE, pasted)])
    for dump in dumps:
        if not (dump.service or dump.allocation):
            dump.service, dump.allocation = service, allocation and allocation.lower()
    return dumps


def _read(path: Path) -> Pages:
    pages = find_pages(read_text(path, MAX_DUMP_BYTES))
    if pages.problem:
        raise FileError(path, None, f"is not a whole Envoy dump: {pages.problem}")
    if not pages.by_name:
        raise FileError(path, None, "is not Envoy's /clusters, /config_dump, /stats or /certs")
    return pages


def _by_proxy(given: Iterable[tuple[str, Pages]]) -> tuple[Dump, ...]:
    """A page joins the dump before it, unless it names another proxy or that dump has such a page already."""
    dumps: list[Dump] = []
    for where, pages in given:
        if not pages.by_name:
            continue
        if not (dumps and dumps[-1].can_take(pages)):
            dumps.append(Dump())
        dump = dumps[-1]
        dump.service = dump.service or pages.proxy.get("service")
        dump.allocation = dump.allocation or pages.proxy.get("allocation")
        dump.place |= {key: value for key, value in pages.proxy.items() if key in PLACES}
        dump.pages |= {name: (where, page) for name, page in pages.by_name.items()}
    return tuple(dumps)
