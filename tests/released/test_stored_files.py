"""Files of release 0.1.0 (cdafd00) still open, and mean what they meant.

The config, the job and the team's playbooks in `stored/` were written by hand for that release. The release itself
wrote the rest, against the stand-ins: the snapshot of a made-up mesh, the history (dumped as SQL), its Slack messages,
and what it answered from those files. None of them is ever written again.
"""

import os
import re
import sqlite3
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import yaml

from meshbot import load_settings
from tests.released.internals import REFUSED, FakeMesh, Posted, load_snapshot
from tests.released.running import SNAPSHOT, STORED, TEAM, TWO_WRONG_PORTS, meshbot, report_of, slack_bot, stored

FAULTS = ("confirmed", "likely")


def cut_to(released, today):
    """`today` without the keys that have been added since."""
    if isinstance(released, dict) and isinstance(today, dict):
        return {key: cut_to(released[key], today[key]) for key in released if key in today}
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        return list(map(cut_to, released, today))
    return today


def keys_in(value, path):
    if isinstance(value, list):
        for item in value:
            yield from keys_in(item, path)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from (*keys_in(inner, f"{path}.{key}"), *keys_in(inner, f"{path}.*"))


@pytest.fixture
def history():
    """Restores the database as if it were an hour old, so that nothing expires. Gives the seconds that were added."""
    with closing(sqlite3.connect(os.environ["MESHBOT_DB"])) as db, db:
        db.executescript((STORED / "history.sql").read_text(encoding="utf-8"))
        shift = int(time.time() - 3600 - db.execute("SELECT max(at) FROM diagnoses").fetchone()[0])
        db.execute("UPDATE diagnoses SET at = at + ?", [shift])
        db.execute("UPDATE slack_state SET expires = expires + ?", [shift])
    return shift


def test_the_config_and_the_playbooks_use_every_released_key_filter_and_test():
    listing = Path(__file__).with_name("listing")
    lines = [
        line for name in ("settings", "playbook_keys") for line in (listing / f"{name}.txt").read_text().splitlines()
    ]
    used = set(keys_in(yaml.safe_load((STORED / "config.yaml").read_text()), "config"))
    for file in STORED.glob("team/*/*.yaml"):
        used.update(keys_in(yaml.safe_load(text := file.read_text()), file.parent.name.removesuffix("s")))
        used.update(f"filter {name}" for name in re.findall(r"\| (\w+)", text))
        used.update(f"test {name}" for name in re.findall(r"\bis (?:not )?(\w+)", text))
    assert [line for line in lines if re.fullmatch(r"(filter |test )?\S+", line) and line not in used] == []


def test_every_value_of_the_config_is_read():
    written = yaml.safe_load((STORED / "config.yaml").read_text())
    assert cut_to(written, load_settings(TEAM).config.model_dump(mode="json", by_alias=True)) == written


def test_the_examples_of_the_teams_playbooks_pass():
    result = meshbot("playbooks", "test", env=TEAM)
    assert result.exit_code == 0, result.output
    assert {file.stem for file in STORED.glob("team/*/*.yaml")} == set(re.findall(r"(?m)^ok +(\S+)", result.stdout))


def test_every_resource_of_the_snapshot_is_loaded():
    written = {(row["kind"], tuple(row["identity"])) for row in stored("snapshot.json")["resources"]}
    assert written - set(load_snapshot(SNAPSHOT).resources) == set()


@pytest.mark.parametrize("released", stored("findings.json"), ids=lambda released: released["arguments"][0])
def test_the_snapshot_gives_the_same_findings(released):
    """New causes may fire. A cause that now reads more than the snapshot holds may no longer rule its fault out."""
    report = report_of(*released["arguments"], "--snapshot", SNAPSHOT, env=TEAM)
    faults = {f"{each['cause']} {each['target']}": each for each in report["findings"] if each["status"] in FAULTS}
    assert cut_to(released["faults"], faults) == released["faults"]
    assert [name for name in released["ruled_out"] if name in faults] == []
    assert cut_to(released["report"], report) == released["report"]


@pytest.mark.parametrize("released", stored("history.json"), ids=lambda released: " ".join(released["arguments"]))
def test_the_history_lists_the_same(history, released):
    def with_seconds(rows, shift):
        return [
            row | {key: datetime.fromisoformat(row[key]).timestamp() + shift for key in {"at", "last_at"} & row.keys()}
            for row in rows
        ]

    expected = with_seconds(released["rows"], history)
    assert cut_to(expected, with_seconds(report_of(*released["arguments"])[released["key"]], 0)) == expected


def test_a_new_diagnosis_joins_the_old_ones_and_remembers_them(history):
    old = report_of("history")["diagnoses"]
    with FakeMesh(TWO_WRONG_PORTS) as mesh:
        first = report_of("why", REFUSED, "--service", "web", env=mesh.env)["findings"][0]
    thread = next(each["link"] for each in old if each["feedback"] == "this was it")
    assert thread in " ".join(first["context"])
    assert report_of("history")["diagnoses"][1:] == old


async def test_the_buttons_and_threads_of_old_slack_answers_work(history):
    public, private = (Posted(**message) for message in stored("slack-messages.json"))
    old_buttons = {message.ts: message.body for message in (public, private)}

    async with slack_bot(os.environ["MESHBOT_DB"]) as (bot, person):
        posted = person.slack.posted
        posted += [public, private]

        async def press(message, label):
            message.body = old_buttons[message.ts]
            await person.press(message, label)
            await bot.idle()

        await press(public, "Details")
        details = [each.text for each in posted[2:]] + [text for *_, text in person.slack.uploads]
        assert "local_service_port = 8080" in "".join(details)
        await press(public, "Run again")
        assert (public.edits, "local_service_port = 8080" in public.text) == (1, True)
        before = len(posted)
        await person.say("web", public.channel, public.thread_ts)
        await bot.idle()
        assert [each.thread_ts for each in posted[before:]] == [public.thread_ts]
        assert "local_service_port = 8080" in posted[-1].text

        for label in ("This was it", "Not it"):
            await press(private, label)
            rows = report_of("history", "checkout")["diagnoses"]
            assert [row["feedback"] for row in rows] == [label.lower()]
        await press(private, "api")
        assert (private.edits, 'job "api"' in private.text, 'job "web"' in private.text) == (3, True, False)
        await press(private, "Share in channel")
        assert (private.deleted, posted[-1].only_for, 'job "api"' in posted[-1].text) == (True, None, True)
