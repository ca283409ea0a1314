"""The servers of Nomad or of Consul, as one Raft cluster."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from meshbot.facts.core.doc import Doc, View
from meshbot.facts.core.fields import from_doc, given
from meshbot.facts.core.store import origin_of
from meshbot.facts.core.values import Fact, Listing, Origin, Unknown, fact
from meshbot.sources.reasons import Code
from meshbot.sources.resources import Key

if TYPE_CHECKING:
    from meshbot.facts.mesh import Mesh

# Consul gives Serf's number, and Nomad its word.
_SERF_STATES = {1: "alive", 2: "leaving", 3: "left", 4: "failed"}


class Member(View):
    """A Nomad or Consul server, as gossip shows it."""

    quorum: Quorum = given("The servers that it is one of.")
    name = from_doc(Doc.required_text, "Name", means="Its name.")

    def __init__(self, quorum: Quorum, doc: Doc) -> None:
        super().__init__(quorum.mesh, doc)
        self.quorum = quorum

    @fact
    def status(self) -> str:
        """alive, leaving, left or failed."""
        status = self.doc.required("Status")
        return _SERF_STATES.get(status.data, "none") if isinstance(status.data, int) else status.required_text()

    @fact
    def address(self) -> str:
        """The host and port that Raft reaches it on."""
        host = self.doc.text("Tags", "rpc_addr") or self.doc.required_text("Addr")
        return f"{f'[{host}]' if ':' in host else host}:{self.doc.required_text('Tags', 'port')}"

    @fact
    def is_peer(self) -> bool:
        """Whether Raft still counts on it. A server that was replaced stays in gossip for days."""
        return self.address in self.quorum.peers


class Quorum(Fact):
    """The servers of Nomad, or of Consul."""

    def __init__(self, mesh: Mesh, leader: Key, peers: Key, members: Callable[[], Listing[Doc]]) -> None:
        self.mesh = mesh
        self._leader = leader
        self._peers = peers
        self._members = members

    @property
    def origin(self) -> Origin:
        return origin_of(self._leader)

    @fact
    def program(self) -> str:
        """`nomad` or `consul`."""
        return self._leader.kind.source

    @fact
    def product(self) -> str:
        """`Nomad` or `Consul`."""
        return self.program.capitalize()

    @fact
    def request_failure(self) -> str | None:
        """Why meshbot could not ask its agent for the leader, which needs no token."""
        return self.mesh.store.reading(self._leader).failure

    @fact
    def out_of_reach(self) -> bool:
        """Whether the agent that meshbot talks to says that it knows no server."""
        return self.mesh.store.reading(self._leader).code is Code.NO_SERVERS

    @fact
    def leader(self) -> str | None:
        """The leader's address, as far as that agent knows one."""
        if self.mesh.store.reading(self._leader).code in (Code.NO_SERVERS, Code.NO_LEADER):
            return None
        return self.mesh.store.doc(self._leader).required().text()

    @fact
    def peers(self) -> Listing[str]:
        """The addresses in Raft's configuration."""
        return self.mesh.store.rows(self._peers).map(Doc.text)

    @fact
    def members(self) -> Listing[Member]:
        """The servers that gossip knows."""
        return self._members().map(lambda doc: Member(self, doc))

    @fact
    def alive(self) -> Listing[Member]:
        """Those that are alive."""
        return self.members.where(lambda member: member.status == "alive")

    @fact
    def failed(self) -> Listing[Member]:
        """Those that stopped answering without leaving."""
        return self.members.where(lambda member: member.status == "failed")

    @fact
    def missing(self) -> int:
        """How many fewer are alive than the lowest `bootstrap_expect` among them."""
        if not self.alive:
            raise Unknown(f"{self.product} lists no live server")
        tags = [member.doc.text("Tags", "expect") or "" for member in self.alive.known]
        expected = min((int(tag) for tag in tags if tag.isdecimal()), default=0)
        return 0 if expected <= len(tags) else expected - len(self.alive)
