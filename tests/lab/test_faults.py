"""A real Nomad that has lost its leader."""

import time

from meshbot.sources.kinds import nomad
from tests.lab.harness import jobs
from tests.lab.harness.waiting import wait_for
from tests.sources.asking import read


async def test_a_nomad_with_no_leader_is_read_stale_before_it_would_say_so(lab, scenario):
    first = scenario.nomad_agent({"server": {"bootstrap_expect": 2}}, wait=False)
    wait_for(lambda: first.api.get("/v1/agent/members"), "the first server to answer")
    join = {"retry_join": [f"127.0.0.1:{first.port + 2}"]}
    second = scenario.nomad_agent({"server": {"bootstrap_expect": 2, "server_join": join}})
    job = jobs.plain_app(scenario.name("kept"))
    wait_for(lambda: scenario.submit(job, first.api) or True, "the job to be accepted")
    wait_for(lambda: first.api.get("/v1/jobs", stale=""), "the first server to hold the job")
    environ = {"NOMAD_ADDR": first.api.url}
    assert not (await read(environ, nomad.JOBS("*"))).stale

    second.stop()
    wait_for(lambda: first.api.get("/v1/status/leader", stale="") == "", "the leader to be gone")

    began = time.monotonic()
    reading = await read(environ, nomad.JOBS("*"), deadline=10)
    assert time.monotonic() - began < 4, "Nomad itself holds the request for 5 s"
    assert (reading.stale, [stub["ID"] for stub in reading.data]) == (True, [job["ID"]])
    notes = lab.meshbot("scan", env=first.env)["notes"]
    assert "Nomad had no leader, so its data was read stale and may be out of date." in notes
