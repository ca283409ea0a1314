"""The path of a request, with each hop's state: a line where it is a simple chain, and otherwise a tree."""

from collections.abc import Iterable, Iterator
from itertools import islice

from meshbot.report.calls import Calls
from meshbot.report.incident import UNSETTLED, UNWELL, Incident
from meshbot.report.layout.names import STATUS_OF, state_name
from meshbot.report.layout.states import mark_of
from meshbot.report.model import Condition, Hop, Outcome, Report
from meshbot.report.page import Graph, Row

LINES_IN_AN_ANSWER = 8
LINES_IN_STATUS = 25
LINES_IN_DETAILS = 100
# Mermaid draws no more than 500 edges, and far fewer can be read.
GRAPH_NODES = 40
GRAPH_EDGES = 200
MAX_ANCHORS = 10

_STAGES = (("gateway", "caller"), ("proxy",), ("sidecar",), ("app",), ("upstream",))


def to_the_trouble(incident: Incident) -> Iterator[Row]:
    """Leaves out the branches that are well, unless their being well is the answer."""
    path = _Path(
        incident, everything=incident.outcome in (Outcome.SERVING, Outcome.NOT_THE_MESH) and not incident.roots
    )
    if chain := path.chain():
        yield Row("", " → ".join(path.hop(name, brief=not path.is_notable(name)) for name in chain))
    else:
        yield from path.tree(LINES_IN_AN_ANSWER)


def whole(incident: Incident, details: bool) -> Iterator[Row]:
    return _Path(incident, everything=True).tree(LINES_IN_DETAILS if details else LINES_IN_STATUS)


def graph(incident: Incident) -> Graph | None:
    path = _Path(incident, everything=True)
    places = {name: place for place, name in enumerate(islice(path.names, GRAPH_NODES))}
    edges = [(places[name], places[each]) for name in places for each in path.upstreams(name) if each in places]
    statuses = {name: STATUS_OF[state.condition] for name, state in incident.states.items()}
    statuses |= {name: root.status for name, root in path.roots.items()}
    nodes = tuple((path.hop(name), statuses.get(name)) for name in places)
    return Graph(nodes, tuple(edges[:GRAPH_EDGES])) if nodes else None


def inside(report: Report) -> Iterator[Row]:
    """The stops within the checked service, which tell its sidecar's faults from its app's."""

    def drawn(hop: Hop) -> str:
        name = hop.role if hop.role in ("sidecar", "app") else f"{hop.role} {hop.name}"
        return f"[✗ {name}]" if hop.faults else name

    stages = (", ".join(drawn(hop) for hop in report.path if hop.role in roles) for roles in _STAGES)
    if report.path:
        yield Row("", " → ".join(filter(None, stages)))


class _Path:
    """The hops worth drawing. Those on the way to the first root come first, so that a cut spares them."""

    def __init__(self, incident: Incident, everything: bool) -> None:
        self._states = incident.states
        self._calls = Calls(incident.report.states)
        self._subjects = [state.name for state in incident.subjects]
        self.roots = {root.target: root for root in reversed(incident.roots) if incident.state_of(root)}
        self.names = {name: place for place, name in enumerate(dict.fromkeys(self._hops(incident, everything)))}

    def is_notable(self, name: str) -> bool:
        state = self._states.get(name)
        if self.roots and name not in self.roots and state and state.failing_requests:
            return False  # The effects say so.
        if name in self.roots or state is None or state.condition is not Condition.SERVING:
            return True
        return name in self._subjects and not self.roots

    def hop(self, name: str, brief: bool = False) -> str:
        if (state := self._states.get(name)) is None:
            return f"{name} (not examined)"
        if brief:
            return state_name(state)
        return f"{mark_of(state, self.roots.get(name))} {state_name(state)} ({state.summary})"

    def upstreams(self, name: str) -> list[str]:
        return sorted(self._calls.upstreams[name].keys() & self.names, key=self.names.__getitem__)

    def chain(self) -> list[str] | None:
        chain = self._tops()[:1]
        while chain and len(onward := self.upstreams(chain[-1])) == 1 and onward[0] not in chain:
            chain += onward
        return chain if chain and len(chain) == len(self.names) and not onward else None

    def tree(self, most: int) -> Iterator[Row]:
        drawn: set[str] = set()

        def branch(name: str, first: str, rest: str) -> Iterator[str]:
            if name in drawn:
                yield f"{first}{name} (see above)"
                return
            drawn.add(name)
            yield first + self.hop(name)
            upstreams = self.upstreams(name)
            for each in upstreams:
                last = each == upstreams[-1]
                yield from branch(each, rest + ("└─ " if last else "├─ "), rest + ("   " if last else "│  "))

        starts = (name for name in (*self._tops(), *self.names) if name not in drawn)
        lines = list(islice((line for name in starts for line in branch(name, "", "")), most))
        if left_out := len(self.names) - len(drawn):
            lines.append(f"and {left_out} more")
        if lines:
            yield Row("", "", "\n".join(lines))

    def _tops(self) -> list[str]:
        return [name for name in self.names if self.names.keys().isdisjoint(self._calls.callers[name])]

    def _hops(self, incident: Incident, everything: bool) -> Iterator[str]:
        services = [root for root in incident.roots if root.subject.kind != "node" and root.target in self.roots]
        at_fault = [name for root in services for name in (root.target, *root.towards)]
        troubled = [state.name for state in (*incident.in_condition(*UNWELL), *incident.in_condition(*UNSETTLED))]
        on_nodes = [name for root in incident.roots for name in root.towards if name in self._states]
        whole_mesh = list(self._states) * (incident.report.command in ("scan", "status"))
        anchors = self._subjects or at_fault[:1] or on_nodes[:1] or troubled[:1] * (not whole_mesh)
        for anchor in anchors[:MAX_ANCHORS]:
            below, above = self._calls.below(anchor), self._calls.above(anchor)
            yield from _ways(at_fault, above | below)
            yield anchor
            gateways = [name for name in above if (state := self._states.get(name)) and state.kind == "gateway"]
            yield from _ways(gateways if everything else gateways[:1], above)
            yield from _ways(troubled, below)
            if everything:
                yield from (*below, *_ways(troubled, above))
        # A transparent proxy's calls are not declared, so no edge may lead to a root.
        yield from (root.target for root in services[:1])
        if everything:
            yield from (*self.roots, *troubled, *whole_mesh * (not self._subjects))


def _ways(names: Iterable[str], ways: dict[str, tuple[str, ...]]) -> Iterator[str]:
    return (hop for name in names for hop in ways.get(name, ()))
