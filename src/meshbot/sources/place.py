"""A part of Consul other than the one that meshbot was pointed at."""

from typing import NamedTuple


class Place(NamedTuple):
    """Holds only what differs from the part that meshbot was pointed at."""

    datacenter: str | None = None
    namespace: str | None = None
    partition: str | None = None
    # The name of a `consul` block in Nomad's configuration. meshbot has no address for it.
    cluster: str | None = None
    # Why it is not known where an allocation registers.
    doubt: str | None = None

    @property
    def query(self) -> dict[str, str]:
        wanted = {"dc": self.datacenter, "ns": self.namespace, "partition": self.partition}
        return {name: value for name, value in wanted.items() if value}

    def __str__(self) -> str:
        parts = (f'{part} "{name}"' for part, name in self._asdict().items() if name and part != "doubt")
        return f"Consul {', '.join(parts)}" if not self.doubt else "an unknown part of Consul"


HOME = Place()
