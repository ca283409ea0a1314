"""Times diagnoses of the generated mesh. Each runs in a process of its own, so that its peak memory is its own."""

import asyncio
import json
import os
import resource
import statistics
import sys
import time

import httpx

from meshbot import Meshbot, Question
from tools.bench.server import DELAY, FAULTY

ERROR = "upstream connect error or disconnect/reset before headers. reset reason: remote connection failure"
ADDRESSES = {"nomad": os.environ.get("NOMAD_ADDR"), "consul": os.environ.get("CONSUL_HTTP_ADDR")}


async def timed(bot, service=None):
    started = time.perf_counter()
    report = await bot.why(Question(ERROR, service=service))
    seconds = time.perf_counter() - started
    found = [(fault.cause, fault.target) for fault in report.faults]
    assert found == [("sidecar-wrong-local-port", FAULTY)], (found, report.notes)
    assert report.coverage.searched == report.coverage.total, report.notes
    return seconds


async def requests_made(client):
    return (await client.get(f"{ADDRESSES['nomad']}/requests")).json()


async def one_by_one(client, requests):
    started = time.perf_counter()
    for source, path in requests:
        await client.get(ADDRESSES[source] + path)
    seconds = time.perf_counter() - started
    await requests_made(client)
    return seconds


async def named(bot, client):
    await timed(bot, FAULTY)
    requests = await requests_made(client)
    seconds = statistics.median([await timed(bot, FAULTY) for _ in range(9)])
    serial = await one_by_one(client, requests)
    round_trip = await one_by_one(client, [["nomad", "/v1/status/leader"]] * 20) / 20
    return {"seconds": seconds, "requests": len(requests), "one_by_one": serial, "round_trip": max(round_trip, DELAY)}


async def search(bot, client):
    seconds = await timed(bot)
    requests = await requests_made(client)
    peak = megabytes()
    return {"seconds": seconds, "requests": len(requests), "one_by_one": await one_by_one(client, requests), "mb": peak}


async def crowd(bot, client):
    async def meanwhile():
        waits = []
        while not everyone.done():
            asked = time.perf_counter() + 0.1
            await asyncio.sleep(0.1)
            await timed(bot, FAULTY)
            # From when it was meant to be asked: a busy event loop delays the asking too.
            waits.append(time.perf_counter() - asked)
        return max(waits)

    started = time.perf_counter()
    everyone = asyncio.gather(*(timed(bot) for _ in range(50)))
    slowest_named = await meanwhile()
    await everyone
    return {"seconds": time.perf_counter() - started, "named": slowest_named, "mb": megabytes()}


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


async def main(name):
    async with Meshbot() as bot, httpx.AsyncClient(trust_env=False) as client:
        await requests_made(client)
        print(json.dumps(await {"named": named, "search": search, "crowd": crowd}[name](bot, client)))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
