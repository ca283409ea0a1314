import json
import re
from collections import Counter

import pytest
from click.testing import CliRunner

from meshbot.cli.main import cli
from meshbot.facts.nomad.job import Group
from meshbot.facts.nomad.task import Task
from meshbot.language.typecheck import fact_classes, members_of
from meshbot.playbooks.library import Playbooks
from tools.docs.common_facts import COMMON_FACTS
from tools.docs.fact_usage import sole_readers
from tools.docs.pages import text_of


def write_cause(folder, name, **keys):
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"schema": 1, "title": "A fault", "finding": "It was found.", **keys}))
    return path


@pytest.mark.parametrize("example", COMMON_FACTS, ids=lambda example: example.fact)
@pytest.mark.slow
def test_each_example_is_true_of_the_healthy_mesh(example, tmp_path):
    path = write_cause(
        tmp_path,
        "example",
        for_each=example.for_each,
        explains=["no-healthy-upstream"],
        confirmed_when=example.condition,
        tests=[{"name": "healthy", "paste": "no healthy upstream", "expect": "confirmed"}],
    )
    result = CliRunner().invoke(cli, ["playbooks", "test", str(path)])
    assert result.output.endswith("Ran 1 example of 1 playbook: all passed.\n"), result.output


def test_a_helper_is_found_through_aliases_filters_and_templates(tmp_path):
    write_cause(
        tmp_path,
        "first",
        for_each="instance",
        let={"own": "instance.group"},
        confirmed_when="own.tasks | selectattr('main') | any",
        finding="{{ instance.node.name }}",
    )
    write_cause(tmp_path, "second", for_each="instance", confirmed_when="instance.group.name == instance.node.name")
    playbooks = Playbooks()
    assert playbooks.add_all(tmp_path) == []

    assert sole_readers(playbooks) == {(Group, "tasks"): "first", (Task, "main"): "first", (Group, "name"): "second"}


def test_every_fact_of_a_type_is_listed_once():
    by_type, helpers = text_of("facts.md").split("\n## Facts by type\n")[1].split("\n## Helpers for one cause\n")
    sections = dict(section.split("\n", 1) for section in by_type.split("\n### ")[1:])
    listed = Counter(re.findall(r"(?m)^\| \[(\w+)\]\S+ \| `(\w+)", helpers))
    assert listed
    listed.update((owner, name) for owner, text in sections.items() for name in re.findall(r"(?m)^\| `(\w+)", text))
    classes = fact_classes()
    assert listed == Counter((owner, name) for owner in sections for name in members_of(classes[owner]))
