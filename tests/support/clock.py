"""Time for tests that must pass on a busy machine: wait for an event, and measure only meshbot's own time."""

import asyncio
import sys
import time
from pathlib import Path


async def eventually(condition, seconds=60):
    """Waits until `condition()` is true, and returns its value. The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.01)
    return value


def own_time():
    """Like `time.monotonic`, less the time that this thread has queued for a processor, which only Linux counts."""
    queued = int(Path("/proc/thread-self/schedstat").read_text().split()[1]) if sys.platform == "linux" else 0
    return time.monotonic() - queued / 1e9


class SkippingClock:
    """Stands in for a module's `time` and `asyncio`, so that a test can skip a long wait."""

    def __init__(self):
        self.skipped = 0

    def time(self):
        return time.time() + self.skipped

    async def sleep(self, seconds):
        end = self.time() + seconds
        await eventually(lambda: self.time() >= end)
