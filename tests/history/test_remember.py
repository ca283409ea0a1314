import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from meshbot.errors import FileError
from meshbot.history import diagnoses, remember
from meshbot.history.database import DAY, database_path, opened
from meshbot.report.model import Mode, Status
from tests.history.reports import fault, report
from tests.support.clock import own_time


def context(result):
    return " ".join(result.findings[0].context)


def age(path, days):
    with opened(path) as db:
        db.execute("UPDATE diagnoses SET at = at - ?", [days * DAY])


def test_a_fault_is_last_seen_only_from_its_second_time(settings, path):
    assert context(remember(settings, "refused", report(fault()))) == ""
    age(path, 3)
    assert "Last seen on flask 3 days ago" in context(remember(settings, "refused", report(fault())))


@pytest.mark.parametrize(
    "other",
    [
        fault(target="web"),
        fault(cause="other"),
        fault(cluster="staging"),
        fault(namespace="team"),
        fault(status=Status.RULED_OUT),
        fault(status=Status.UNCHECKED),
    ],
)
def test_another_finding_is_no_sighting(settings, other):
    remember(settings, "refused", report(other))
    assert context(remember(settings, "refused", report(fault()))) == ""


def test_a_sighting_gives_the_thread_and_the_feedback_on_the_first_fault_only(settings, path):
    with opened(path) as db:
        diagnoses.record(db, "a", "refused", report(fault(), fault("web")), "slack", "https://slack.example/p1")
        diagnoses.set_feedback(db, "a", diagnoses.Feedback.RIGHT)
    assert '"this was it". Thread: https://slack.example/p1' in context(remember(settings, "x", report(fault())))
    assert "this was it" not in context(remember(settings, "x", report(fault("web"))))


def test_what_is_past_the_retention_is_deleted(settings, path):
    remember(settings, "an old paste", report(fault()))
    age(path, 91)
    assert context(remember(settings, "refused", report(fault()))) == ""
    assert b"an old paste" not in path.read_bytes()
    with opened(path) as db:
        assert db.table("faults").count == 1


@pytest.mark.parametrize("mode", [Mode.DEMO, Mode.SNAPSHOT])
def test_a_recording_is_not_history(settings, path, mode):
    remember(settings, "refused", report(fault(), mode=mode))
    assert not path.exists()


def test_the_file_is_private_versioned_in_wal_mode_and_holds_no_secret(settings, path):
    remember(settings, "refused password=hunter2hunter2", report(fault()))
    assert b"refused" in path.read_bytes()
    assert b"hunter2" not in path.read_bytes()
    assert path.stat().st_mode & 0o077 == 0
    with opened(path) as db:
        assert db.journal_mode == "wal"
        assert next(iter(db.table("_sqlite_migrations").rows))["name"] == "001_diagnoses"


def assert_only_a_note(settings, cause):
    given = report(fault())
    started = own_time()
    result = remember(settings, "refused", given)
    assert own_time() - started < 3
    assert result.findings == given.findings
    assert cause in result.notes[0]


def test_a_corrupt_file_costs_only_the_history_and_is_left_alone(settings, path):
    path.parent.mkdir()
    path.write_text("not a database " * 100)
    assert_only_a_note(settings, "Move it away")
    assert path.read_text().startswith("not a database")


def test_a_locked_file_costs_only_the_history(settings, path):
    remember(settings, "refused", report())
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert_only_a_note(settings, "locked")


def test_a_folder_in_the_files_place_costs_only_the_history(settings, path):
    path.mkdir(parents=True)
    assert_only_a_note(settings, "unable to open")


def test_a_newer_releases_file_is_not_written(settings, path):
    with opened(path) as db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('meshbot', '999_x', '')")
    assert_only_a_note(settings, "newer meshbot")


def test_a_full_file_is_explained(path):
    with pytest.raises(FileError, match="full"), opened(path) as db:
        db.execute("PRAGMA max_page_count = 1")
        diagnoses.record(db, "a", "x" * 19_000, report(), "cli")


def test_the_default_place_is_the_state_folder():
    assert database_path({"XDG_STATE_HOME": "/state"}) == Path("/state/meshbot/history.db")
    assert database_path({"HOME": "/home/a"}) == Path("/home/a/.local/state/meshbot/history.db")


def test_importing_the_package_does_not_import_sqlite():
    code = "import sys, meshbot.history; sys.exit('sqlite_utils' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
