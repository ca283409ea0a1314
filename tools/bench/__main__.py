"""Prints each figure beside its baseline from the same run, and its target."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rapidfuzz import fuzz

from meshbot import Meshbot, load_settings
from meshbot.textfile import MEGABYTE
from tests.paste.forms import healthy_log
from tools.bench.diagnoses import ERROR

MESHBOT = Path(sys.executable).with_name("meshbot")
NEAR_MISSES = (
    "upstream connect succeeded before headers, no reset reason given\n"
    "service has protocol settings which match the defined listener\n"
    "healthy upstream hosts: connection pool ready, no failure, timeout unchanged\n"
)


def row(work, figure, target, met):
    print(f"{'met   ' if met else 'MISSED'} {work}\n       {figure}\n       target: {target}", flush=True)
    return met


def best_of(times, work):
    def once():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(times))


def diagnoses(env):
    def measure(name):
        command = [sys.executable, "-m", "tools.bench.diagnoses", name]
        return json.loads(subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout)

    measure("search")  # The stand-in renders each reply on its first request.
    named, search, crowd = map(measure, ("named", "search", "crowd"))
    trips, speedup = named["seconds"] / named["round_trip"], named["one_by_one"] / named["seconds"]
    yield row(
        "One named service, in a running bot",
        f"{named['seconds'] * 1000:.0f} ms = {trips:.1f} round trips of {named['round_trip'] * 1000:.0f} ms; "
        f"its {named['requests']} requests one by one take {named['one_by_one'] * 1000:.0f} ms ({speedup:.1f}x)",
        "8 round trips, and 2x",
        trips <= 8 and speedup >= 2,
    )
    yield row(
        "No service named, 1,000 services and 3,000 allocations",
        f"{search['seconds']:.2f} s, {search['mb']:.0f} MB, {search['requests']} requests; "
        f"fetching alone, one by one, takes {search['one_by_one']:.2f} s",
        "5 s, 300 MB, 100 requests",
        search["seconds"] < 5 and search["mb"] < 300 and search["requests"] < 100,
    )
    yield row(
        "50 such questions at once",
        f"{crowd['seconds']:.1f} s, {crowd['mb']:.0f} MB, slowest named question meanwhile {crowd['named']:.2f} s; "
        f"one after another they would take {50 * search['seconds']:.0f} s",
        "15 s, 400 MB, 1 s",
        crowd["seconds"] < 15 and crowd["mb"] < 400 and crowd["named"] < 1,
    )


def matching():
    bot = Meshbot(load_settings({}))
    phrases = [phrase for symptom in bot.playbooks.symptoms.values() for phrase in symptom.phrases]

    def match(text):
        return best_of(3, lambda: bot.match(text))

    log = f"{healthy_log(MEGABYTE - 1000)}\n{ERROR}\n"
    one, ten = match(log), match(f"{healthy_log(10 * MEGABYTE - 1000)}\n{ERROR}\n")
    near = match(NEAR_MISSES * (MEGABYTE // len(NEAR_MISSES)))
    naive = best_of(1, lambda: [fuzz.partial_ratio(phrase, log) for phrase in phrases])
    yield row(
        "Cleaning, redacting and matching a 1 MB log",
        f"{one * 1000:.0f} ms; partial_ratio of {len(phrases)} phrases takes {naive * 1000:.0f} ms "
        f"({naive / one:.1f}x); near misses {near * 1000:.0f} ms; 10 MB costs {ten / one:.1f}x",
        "10x, 1 s, 12x",
        naive / one >= 10 and near < 1 and ten / one <= 12,
    )


def start_up(env):
    command = [MESHBOT, "why", "--offline", ERROR]
    traced = subprocess.run(command, env={**env, "PYTHONPROFILEIMPORTTIME": "1"}, capture_output=True, text=True)
    imported = re.findall(r"^import time:.*\| +([\w.]+)$", traced.stderr, re.MULTILINE)
    libraries = [name for name in dict.fromkeys(imported) if name.partition(".")[0] != "meshbot"]
    # The trace also lists imports that were tried and failed.
    script = f"for name in {libraries!r}:\n try: __import__(name)\n except Exception: pass"
    whole = best_of(9, lambda: subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL))
    imports = best_of(9, lambda: subprocess.run([sys.executable, "-c", script], env=env, check=True))
    yield row(
        "meshbot why --offline, whole process",
        f"{whole * 1000:.0f} ms; importing the libraries that it uses takes {imports * 1000:.0f} ms "
        f"({whole / imports:.2f}x)",
        "2x",
        whole <= 2 * imports,
    )


def main():
    command = [sys.executable, "-m", "tools.bench.server"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        addresses = json.loads(server.stdout.readline())
        env = {
            name: value for name, value in os.environ.items() if not name.startswith(("NOMAD_", "CONSUL_", "MESHBOT_"))
        }
        env |= {"NOMAD_ADDR": addresses["nomad"], "CONSUL_HTTP_ADDR": addresses["consul"]}
        env |= {"NOMAD_TOKEN": "stand-in", "CONSUL_HTTP_TOKEN": "stand-in", "MESHBOT_DB": f"{folder}/history.db"}
        results = [*diagnoses(env), *matching(), *start_up(env)]
    print(f"{sum(results)} of {len(results)} targets met.")


if __name__ == "__main__":
    main()
