"""Who calls whom among a Report's states. There may be cycles, and names that have no state."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from meshbot.report.model import State

# Dicts serve as sets that keep their order.
Edges = defaultdict[str, dict[str, None]]


class Calls:
    def __init__(self, states: Iterable[State]) -> None:
        self.upstreams: Edges = defaultdict(dict)
        self.callers: Edges = defaultdict(dict)
        for state in states:
            edges = [*((state.name, each) for each in state.upstreams), *((each, state.name) for each in state.callers)]
            for caller, upstream in edges:
                self.upstreams[caller][upstream] = self.callers[upstream][caller] = None

    def below(self, name: str) -> dict[str, tuple[str, ...]]:
        """The shortest way to each name that it calls, at any depth, nearest first."""
        return _ways(name, self.upstreams)

    def above(self, name: str) -> dict[str, tuple[str, ...]]:
        """The same for its callers."""
        return _ways(name, self.callers)


def _ways(start: str, edges: Mapping[str, Iterable[str]]) -> dict[str, tuple[str, ...]]:
    ways: dict[str, tuple[str, ...]] = {start: (start,)}
    reached = [start]
    for name in reached:
        for neighbour in edges[name]:
            if neighbour not in ways:
                ways[neighbour] = (*ways[name], neighbour)
                reached.append(neighbour)
    return ways
