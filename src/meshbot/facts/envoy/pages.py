"""Views of a proxy's certificates, its configuration, and the sockets of its allocation."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import Any

from meshbot.facts.core.values import Fact, Listing, Unknown, fact, lookup
from meshbot.facts.envoy.admin_access import FIRST_ADMIN_PORT, Page
from meshbot.paste.cluster_names import parse

# Nomad numbers admin listeners from 19000, and readiness listeners from 19100.
_NOMADS_PROXY_PORTS = range(FIRST_ADMIN_PORT, FIRST_ADMIN_PORT + 200)
_EVERY_ADDRESS = ("0.0.0.0", "::")


class _OnPage(Fact):
    def __init__(self, page: Page, data: dict[str, Any] | None = None) -> None:
        self._page = page
        self._data = page.data if data is None else data
        self.origin = page.origin


class Certificate(_OnPage):
    """A certificate that a proxy holds."""

    def __init__(self, page: Page, data: dict[str, Any], now: datetime) -> None:
        super().__init__(page, data)
        self._now = now

    @fact
    def uri(self) -> str:
        """Its SPIFFE id."""
        return str(self._data["uri"])

    @fact
    def expires(self) -> datetime:
        """When it expires."""
        return datetime.fromtimestamp(self._data["expires"], UTC)

    @fact
    def expired(self) -> bool:
        """Whether it has expired."""
        return self._judged_at >= self.expires

    @fact
    def percent_used(self) -> int:
        """How much of its life has passed."""
        begins, ends = self._data["valid_from"], self._data["expires"]
        return int(100 * (self._judged_at.timestamp() - begins) / max(1, ends - begins))

    @property
    def _judged_at(self) -> datetime:
        """An old dump must not age its certificates: the days that Envoy counted show how late it can have been."""
        days = self._data["days_left"]
        return min(self._now, self.expires - timedelta(days=days)) if days else self._now


class Certificates(_OnPage):
    """A proxy's /certs."""

    def __init__(self, page: Page, now: datetime) -> None:
        super().__init__(page)
        self._now = now

    @fact
    def from_dump(self) -> bool:
        """Whether they come from a dump, which may be older than their renewal."""
        return self._page.route == "dump"

    @fact
    def leaves(self) -> Listing[Certificate]:
        """The newest leaf of each mesh identity. A draining listener may still hold an older one."""
        return self._newest(ca=False)

    @fact
    def authorities(self) -> Listing[Certificate]:
        """The newest CA certificate of each trust domain."""
        return self._newest(ca=True)

    def _newest(self, *, ca: bool) -> Listing[Certificate]:
        rows = (row for row in self._data["certificates"] if row["ca"] == ca and row["uri"].startswith("spiffe://"))
        newest = {row["uri"]: row for row in sorted(rows, key=lambda row: row["expires"])}
        return Listing(Certificate(self._page, row, self._now) for row in newest.values())


class Configuration(_OnPage):
    """A proxy's /config_dump."""

    @fact
    def rejections(self) -> Listing[str]:
        """Each resource whose last update it rejected, with Envoy's reason."""
        return Listing(f"{row['name']}: {' '.join(row['details'].split())}" for row in self._data["rejections"])

    @fact
    def listener_ports(self) -> Listing[int]:
        """The ports of its listeners."""
        ports = (row["address"].rpartition(":")[2] for row in self._section("listeners"))
        return Listing(int(port) for port in ports if port.isdecimal())

    @fact
    def missing_routes(self) -> Listing[str]:
        """The route tables that a listener asks for, and that never came."""
        held = {row["name"] for row in self._section("routes")}
        return self._routes_in_use.where(lambda name: name not in held)

    @fact
    def missing_clusters(self) -> Listing[str]:
        """The clusters of services that a listener or its routes lead to, and that it does not have."""
        in_use = set(self._routes_in_use)
        rows = (*self._section("listeners"), *(row for row in self._section("routes") if row["name"] in in_use))
        held = set(self._section("clusters"))
        wanted = Listing(name for row in rows for name in row["clusters"]).unique()
        return wanted.where(lambda name: name not in held and parse(name).name)

    @property
    def _routes_in_use(self) -> Listing[str]:
        return Listing(name for row in self._section("listeners") for name in row["routes"]).unique()

    def _section(self, name: str) -> list[Any]:
        if name not in self._data:
            raise Unknown(f"the /config_dump holds no {name}: take it whole, with no ?resource=")
        return list(self._data[name])


class Socket(_OnPage):
    """A listening TCP socket."""

    @fact
    def address(self) -> str:
        """The address that it is bound to."""
        return str(self._data["address"])

    @fact
    def port(self) -> int:
        """Its port."""
        return int(self._data["port"])

    @fact
    def uid(self) -> int:
        """The UID that opened it."""
        return int(self._data["uid"])

    @fact
    def endpoint(self) -> str:
        """Its address and port."""
        return f"[{self.address}]:{self.port}" if ":" in self.address else f"{self.address}:{self.port}"

    @lookup
    def accepts(self, address: str) -> bool:
        """Whether a connection to this address, on its port, reaches it."""
        return self.address in (*_EVERY_ADDRESS, "127.0.0.1" if address == "localhost" else address)


class Sockets(_OnPage):
    """The TCP sockets in a proxy's network namespace, which it shares with its app."""

    @fact
    def listening(self) -> Listing[Socket]:
        """Those that listen, Envoy's own included."""
        return Listing(Socket(self._page, row) for row in self._data["listening"])

    @fact
    def uids_dialling_virtual_ips(self) -> Listing[int]:
        """The UIDs with a connection, or an attempt at one, to a virtual IP. A sidecar never dials one."""
        return Listing(self._data["uids_dialling_virtual_ips"])

    @lookup
    def reached_by(self, address: str, port: int) -> Socket | None:
        """The socket that a connection to this address and port reaches."""
        return self.listening.where(lambda each: each.port == port and each.accepts(address)).first

    def apart_from(self, ports: Listing[int]) -> Listing[Socket]:
        # Docker's own DNS server listens on 127.0.0.11.
        others = self.listening.where(lambda each: each.address != "127.0.0.11")
        return others.where(lambda each: each.port not in _NOMADS_PROXY_PORTS and each.port not in ports)
