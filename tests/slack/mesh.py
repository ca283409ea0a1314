"""The stand-in for Nomad and Consul, in which `flask` has the wrong port, and `web` and `api` are well."""

from contextlib import contextmanager

from meshbot.simulator.answers import SimulatedReply
from tests.support.fakemesh import NO_LOCAL_PORT, REFUSED, FakeMesh

__all__ = ["FIX", "PROTOCOL", "REFUSED", "SECRET", "small_mesh"]

PROTOCOL = 'service "api" has protocol "tcp", which does not match defined listener protocol "http"'
FIX = "local_service_port = 5000"
SECRET = "7c1f0a52-93be-4d6a-8f21-5be0c4d7a913"


class SmallMesh:
    def __init__(self, fake):
        self.fake, self.environ, self._jobs = fake, fake.env, {}
        self.break_port("flask", 5000)

    @property
    def requests(self):
        return len(self.fake.requests)

    def break_port(self, name, port):
        self._set(name, {**NO_LOCAL_PORT, "group": {"network.port[http].to": port}})

    def heal(self, name):
        self._set(name, {})

    def allocation_of(self, name):
        return next(key for key, allocation in self.fake.mesh.allocations.items() if allocation["JobID"] == name)

    def slow(self, seconds):
        self.fake.delay = seconds

    def hold(self):
        self.fake.answering.clear()

    def release(self):
        self.fake.answering.set()

    def fail(self):
        self.fake.intercept = lambda request: SimulatedReply(500, b"broken")

    def recover(self):
        self.fake.intercept = lambda request: None

    def _set(self, name, job):
        self._jobs[name] = job
        self.fake.become({"jobs": self._jobs})


@contextmanager
def small_mesh():
    with FakeMesh() as fake:
        yield SmallMesh(fake)
