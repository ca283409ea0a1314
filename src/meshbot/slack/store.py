"""The bot's working state, kept in memory and copied to the database, so that it outlives either one failing."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError
from sqlite_utils import Database

from meshbot.errors import FileError
from meshbot.history.database import connect, explained, prune
from meshbot.slack.logs import event
from meshbot.slack.metrics import Metrics

STATE_VERSION = 1
CACHE_CHARACTERS = 32_000_000
ENTRY_OVERHEAD = 400
WAIT_SECONDS = 1.0
REST_SECONDS = 2.0
PRUNE_SECONDS = 3600

T = TypeVar("T")
Key = tuple[str, str]
Stored = tuple[str, float]  # JSON, and when it expires.
_GONE: Stored = ("", 0)


class BotStore:
    def __init__(self, path: Path, retention_days: int, metrics: Metrics) -> None:
        self._path, self.retention_days, self._metrics = path, retention_days, metrics
        self._thread = ThreadPoolExecutor(1, "history")
        self._db: Database | None = None
        self._resting_until = 0.0
        self._cache: OrderedDict[Key, Stored] = OrderedDict()
        self._cached_size = 0
        self._unsaved: dict[Key, Stored] = {}
        self._to_scrub: set[Key] = set()
        self._saving = asyncio.Lock()

    async def use(self, work: Callable[[Database], T]) -> T | None:
        """Runs `work` on the database's thread. Gives None when the database fails or is slow."""
        running = asyncio.get_running_loop().run_in_executor(self._thread, self._run, work)
        done, _ = await asyncio.wait([running], timeout=WAIT_SECONDS)
        return running.result() if done else None

    async def read(self, key: Key) -> str | None:
        if key not in self._cache:
            query = "SELECT value, expires FROM slack_state WHERE kind = ? AND key = ?"
            row = await self.use(lambda db: db.execute(query, key).fetchone())
            if row and key not in self._cache:
                self._keep(key, row)
        value, expires = self._cache.get(key, _GONE)
        return value if expires > time.time() else None

    def write(self, key: Key, stored: Stored, scrub: bool = False) -> None:
        """Takes effect at once; `save` makes it last. `scrub` also wipes the old value from the write-ahead log."""
        self._unsaved[key] = stored
        if scrub:
            self._to_scrub.add(key)
        self._keep(key, stored)

    async def save(self) -> None:
        """One save at a time, so that a burst of requests shares a few transactions."""
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS), self._saving:
                batch, scrub = dict(self._unsaved), bool(self._to_scrub)
                saved = await self.use(lambda db: _save(db, batch, scrub)) if batch else None
                if saved:
                    for key, stored in batch.items():
                        if self._unsaved.get(key) is stored:
                            del self._unsaved[key]
                    self._to_scrub &= self._unsaved.keys()

    async def keep_tidy(self) -> None:
        """Saves what a failure left unsaved, and applies the retention."""
        prune_at = 0.0
        while True:
            if time.monotonic() >= prune_at:
                await self.use(lambda db: prune(db, self.retention_days))
                prune_at = time.monotonic() + PRUNE_SECONDS
            await self.save()
            await asyncio.sleep(REST_SECONDS)

    async def close(self) -> None:
        self._resting_until = 0
        await self.save()
        await asyncio.get_running_loop().run_in_executor(self._thread, self._disconnect)
        self._thread.shutdown()

    def _keep(self, key: Key, stored: Stored) -> None:
        if old := self._cache.pop(key, None):
            self._cached_size -= len(old[0]) + ENTRY_OVERHEAD
        self._cache[key] = stored
        self._cached_size += len(stored[0]) + ENTRY_OVERHEAD
        while self._cached_size > CACHE_CHARACTERS:
            oldest, (value, _) = self._cache.popitem(last=False)
            self._cached_size -= len(value) + ENTRY_OVERHEAD
            self._unsaved.pop(oldest, None)

    def _run(self, work: Callable[[Database], T]) -> T | None:
        # Resting after a failure keeps a locked file from making every request wait its turn to fail.
        if time.monotonic() < self._resting_until:
            return None
        try:
            self._db = self._db or connect(self._path)
            with explained(self._path):
                return work(self._db)
        except FileError as error:
            if time.monotonic() > self._resting_until + 2 * REST_SECONDS:
                event("history unavailable", logging.ERROR, error=error)
            self._metrics.history_errors.inc()
            self._resting_until = time.monotonic() + REST_SECONDS
            self._disconnect()
            return None

    def _disconnect(self) -> None:
        db, self._db = self._db, None
        if db:
            db.close()


def _save(db: Database, batch: dict[Key, Stored], scrub: bool) -> bool:
    with db.atomic():
        for key, stored in batch.items():
            if stored is _GONE:
                db.execute("DELETE FROM slack_state WHERE kind = ? AND key = ?", key)
            else:
                db.execute("INSERT OR REPLACE INTO slack_state VALUES (?, ?, ?, ?)", [*key, *stored])
    if scrub:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    return True


class Shelf(Generic[T]):
    """Values of one type in a BotStore, each kept for `seconds`."""

    def __init__(self, store: BotStore, kind: str, model: Any, seconds: float) -> None:
        self._store, self._kind, self._seconds = store, f"{kind}/{STATE_VERSION}", seconds
        self._adapter: TypeAdapter[T] = TypeAdapter(model)

    async def get(self, key: str) -> T | None:
        return self._parse(await self._store.read((self._kind, key)))

    def put(self, key: str, value: T, expires: float | None = None) -> None:
        stored = self._adapter.dump_json(value).decode(), expires or time.time() + self._seconds
        self._store.write((self._kind, key), stored)

    def drop(self, key: str, scrub: bool = False) -> None:
        self._store.write((self._kind, key), _GONE, scrub)

    async def saved(self) -> dict[str, T]:
        """What the database holds, oldest first."""
        query = "SELECT key, value FROM slack_state WHERE kind = ? AND expires > ? ORDER BY expires"
        rows = await self._store.use(lambda db: db.execute(query, [self._kind, time.time()]).fetchall())
        return {key: value for key, text in rows or () if (value := self._parse(text)) is not None}

    def _parse(self, text: str | None) -> T | None:
        with suppress(ValidationError):
            return self._adapter.validate_json(text) if text else None
        return None
