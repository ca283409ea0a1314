"""Polling, for a mesh that settles in its own time."""

import time

from tests.lab.harness.errors import LabError


def wait_for(probe, what, timeout=90, *, until=bool):
    """Return the first result of `probe()` that `until` accepts. A connection or API error counts as "not yet"."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            last = probe()
            if until(last):
                return last
        except (OSError, LabError) as error:
            last = error
        if time.monotonic() > deadline:
            raise LabError(f"Waited {timeout} s for {what}. Last seen: {last!r:.2000}")
        time.sleep(0.3)
