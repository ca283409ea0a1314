"""The shop's customers: a few requests a second through the gateway."""

import itertools
import threading

PATHS = ("/checkout", "/catalog", "/checkout")
PAUSE_SECONDS = 0.25


class Traffic:
    def __init__(self, request):
        self.failures = 0
        self._request = request
        self._stopped = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self):
        self._stopped.set()

    def _run(self):
        for path in itertools.cycle(PATHS):
            if self._stopped.wait(PAUSE_SECONDS):
                return
            # Customers do not wait for each other, so a request that hangs does not slow the rest.
            threading.Thread(target=self._visit, args=(path,), daemon=True).start()

    def _visit(self, path):
        if self._request(path).status != 200:
            self.failures += 1
