import json
from pathlib import Path

import pytest

from meshbot.playbooks.library import BUILT_IN
from tests.authoring.running import run

CAUSE = Path("team/causes/queue-full-cause.yaml")
SYMPTOM = Path("team/symptoms/queue-full.yaml")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def team():
    assert run("playbooks", "new", "queue-full", MESHBOT_PLAYBOOKS="team").exit_code == 0
    return lambda *arguments: run("playbooks", *arguments, MESHBOT_PLAYBOOKS="team")


def change(path, old, new):
    """Gives `file:line` of the change."""
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return f"{path}:{len(text[: text.index(old) + 1].splitlines())}"


def written():
    return sorted(str(path) for path in Path().rglob("*.y*ml"))


def test_list_narrows_by_words_and_marks_a_teams_own(team):
    lines = team("list", "DRAINING", "service").output.splitlines()
    assert "  queue-full        A service says that it is draining (yours)" in lines
    assert not any("sidecar-wrong-local-port" in line for line in lines)
    assert team("list", "zebra").output == "No playbook contains those words.\n"


def test_list_as_json(team):
    listed = {each["id"]: each for each in json.loads(team("list", "--json").output)["playbooks"]}
    assert listed["queue-full-cause"] == {
        "id": "queue-full-cause",
        "kind": "cause",
        "title": "A service is tagged as draining",
        "built_in": False,
        "file": str(CAUSE),
    }
    assert (listed["no-route"]["kind"], listed["no-route"]["built_in"]) == ("symptom", True)


def test_show_links_a_symptom_and_its_causes(team):
    assert "A service is tagged as draining (queue-full-cause)" in team("show", "queue-full").output
    shown = team("show", "queue-full-cause").output
    assert "A service says that it is draining (queue-full)" in shown
    assert 'Fix     Remove the tag "draining" from <service-name>' in shown
    assert team("show", "--yaml", "queue-full").output == SYMPTOM.read_text()


@pytest.mark.parametrize("command", ["show", "validate", "test"])
def test_an_unknown_id_gets_the_nearest(command):
    result = run("playbooks", command, "no-rout")
    assert result.exit_code == 2
    assert 'Did you mean "no-route"?' in result.stderr


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        (["a"], ["team/causes/a-cause.yaml", "team/symptoms/a.yaml"]),
        ([], ["team/causes/example-cause.yaml", "team/symptoms/example.yaml"]),
        (["true"], ["team/causes/true-cause.yaml", "team/symptoms/true.yaml"]),
        (["symptom", "a"], ["team/symptoms/a.yaml"]),
        (["a.yaml", "Causes"], ["team/causes/a.yaml"]),
        (["cause", "Queue is", "full!"], ["team/causes/queue-is-full.yaml"]),
        (["cause", "a", "--dir", "x/y"], ["x/y/causes/a.yaml"]),
        (["cause", "a", "./x"], ["x/causes/a.yaml"]),
        (["symptom", "x/a.yml"], ["x/a.yml"]),
        (["no-route"], ["team/symptoms/no-route.yaml"]),
    ],
)
def test_what_new_writes_is_valid_and_passes(arguments, files):
    assert run("playbooks", "new", *arguments, MESHBOT_PLAYBOOKS="team:other").exit_code == 0
    assert written() == files
    assert run("playbooks", "validate", *files).exit_code == 0
    tested = run("playbooks", "test", *files)
    assert tested.exit_code == 0
    assert tested.output.endswith("all passed.\n")


def test_new_with_no_folder_says_how_to_use_the_one_it_made():
    assert "meshbot-playbooks to MESHBOT_PLAYBOOKS" in run("playbooks", "new", "symptom", "a").output
    assert written() == ["meshbot-playbooks/symptoms/a.yaml"]


def test_two_new_playbooks_do_not_clash(team):
    team("new", "queue")
    assert team("test").output.endswith("Ran 10 examples of 4 playbooks: all passed.\n")


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["queue-full"], "already exists"),
        (["cause", "queue-full"], "already exists"),
        (["cause", "no-route"], "id of a built-in symptom"),
        (["???"], "An id needs"),
        (["a", "--dir", SYMPTOM], "cannot be written"),
    ],
)
def test_new_refuses_and_changes_nothing(team, arguments, problem):
    SYMPTOM.write_text("mine")
    result = team("new", *arguments)
    assert (result.exit_code, SYMPTOM.read_text(), written()) == (2, "mine", [str(CAUSE), str(SYMPTOM)])
    assert problem in result.stderr


@pytest.mark.parametrize(
    ("path", "old", "new", "problem"),
    [
        (SYMPTOM, "patterns:", "paterns:", 'Did you mean "patterns"?'),
        (SYMPTOM, "]+) is draining", "]+ is draining", "not a valid RE2 regular expression"),
        (CAUSE, "for_each: service", "for_each: servce", 'Did you mean "service"?'),
        (CAUSE, "~ service.name", "~ service.nmae", 'Did you mean "name"?'),
        (CAUSE, '["queue-full"]', "[queue-ful]", 'Did you mean "queue-full"?'),
        (CAUSE, "registrations:", "registration:", 'Did you mean "registrations"?'),
        (CAUSE, "registrations: {api", "registrations: {apii", 'Did you mean "api"?'),
        (CAUSE, "registrations: {api", "jobs: {a: {like: wbe}, b: {like: web}}  # ", 'Did you mean "web"?'),
        (CAUSE, "registrations: {api", "jobs: {api: {servce: {}}}  # ", 'Did you mean "service"?'),
        (CAUSE, "registrations: {api", "jobs: {api: {group: {netwrk.mode: host}}}  # ", "netwrk"),
        (CAUSE, "{consul /v1", "{/v1", '"consul /v1/…"'),
    ],
)
@pytest.mark.parametrize("command", ["validate", "test"])
def test_a_mistake_is_named_once_with_its_file_and_line(team, command, path, old, new, problem):
    place = change(path, old, new)
    result = team(command, path) if command == "test" else team(command, "team")
    [line] = [line.strip() for line in result.output.splitlines() if ".yaml:" in line]
    assert result.exit_code == 1
    assert line.startswith(f"{place}: ")
    assert problem in line


def test_validate_reports_every_broken_file_and_every_mistake(team):
    places = [
        change(CAUSE, "draining | any", "drainng | any"),
        change(CAUSE, "meshbot check {{ service", "meshbot check {{ servce"),
        change(SYMPTOM, "title:", "titel:"),
    ]
    *mistakes, summary = team("validate", "team").output.splitlines()
    assert [line.partition(": ")[0] for line in mistakes] == places
    assert summary.endswith(": 2 not valid.")


def test_a_file_is_checked_with_its_neighbours_but_judged_alone(team):
    Path("team/causes/broken.yaml").write_text("{")
    assert run("playbooks", "validate", CAUSE).output == "Checked 1 playbook: all valid.\n"


@pytest.mark.parametrize("wanted", ["empty", "", "a" * 300], ids=["empty folder", "unset variable", "long name"])
def test_no_playbook_at_all_is_not_called_valid(team, wanted):
    Path("empty").mkdir()
    assert team("validate", wanted).exit_code == 2


def test_a_failing_example_is_named_with_its_line(team):
    change(CAUSE, "Tags: [drained-last-week]", "Tags: [draining]")
    in_cause = change(CAUSE, "- name: another tag", "- name: another tag")
    in_symptom = change(SYMPTOM, "api is ready", "api is draining")
    result = team("test")
    assert result.exit_code == 1
    assert f"{in_cause}: another tag is set: expected ruled_out, got confirmed on api" in result.output
    assert f"{in_symptom}: should not match, but did" in result.output


def test_a_playbook_with_no_examples_is_not_said_to_pass(team):
    SYMPTOM.write_text(SYMPTOM.read_text().partition("\ntests:")[0])
    assert team("test", "queue-full").output.splitlines() == [
        "skip  queue-full (it has no examples)",
        "Ran 0 examples of 1 playbook: nothing to test.",
    ]


def test_built_in_playbooks_are_tested_by_id_or_path():
    result = run("playbooks", "test", "sidecar-wrong-local-port", BUILT_IN / "symptoms/traffic/no-route.yaml")
    assert result.exit_code == 0
    assert result.output.endswith("of 2 playbooks: all passed.\n")
