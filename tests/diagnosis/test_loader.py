import asyncio

import pytest

from meshbot.diagnosis.engine.loader import Loader
from meshbot.facts.core.store import Store
from meshbot.facts.core.values import Listing, Unknown
from meshbot.sources.kinds import consul
from meshbot.sources.resources import Reading


class Reader:
    """Answers with the name that was asked for, and never for "hangs"."""

    def __init__(self):
        self.asked, self.running, self.most_at_once = [], 0, 0

    async def read(self, key, *, searching):
        self.asked.append(key.identity[0])
        self.running += 1
        self.most_at_once = max(self.most_at_once, self.running)
        await asyncio.sleep(60 if key.identity[0] == "hangs" else 0.01)
        self.running -= 1
        return Reading(key.identity[0])


@pytest.fixture
def reader():
    return Reader()


def reading(store, *names):
    return lambda: Listing(names).map(lambda name: store.doc(consul.CHAIN(name)).data)


async def test_needs_are_loaded_together_and_once(reader):
    store = Store()
    loader = Loader(reader, store, deadline=30)
    first, second = await asyncio.gather(loader.resolve(reading(store, *"abc")), loader.resolve(reading(store, *"cd")))
    assert (list(first), list(second)) == (list("abc"), list("cd"))
    assert sorted(reader.asked) == list("abcd")
    assert reader.most_at_once == 4


async def test_the_deadline_costs_only_what_was_still_unread(reader):
    store = Store()
    loader = Loader(reader, store, deadline=0.5)
    found = await loader.resolve(reading(store, "a", "hangs"))
    assert found.known == ("a",)
    assert "a" in found
    with pytest.raises(Unknown, match=r"deadline of 0\.5 s"):
        assert "b" in found


async def test_a_search_stops_at_its_budget(reader):
    store = Store()
    loader = Loader(reader, store, deadline=30, budget=2)
    assert (
        await loader.resolve(reading(store, *"abc"), searching=True)
    ).gap == "the search reached its limit of requests"
    assert list(await loader.resolve(reading(store, "d"))) == ["d"]
