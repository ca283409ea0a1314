import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from meshbot.playbooks.library import BUILT_IN, playbook_files
from tests.authoring.running import run

CAUSE = {"schema": 1, "title": "A fault", "for_each": "service", "confirmed_when": True, "finding": "It is broken."}
SYMPTOM = {"schema": 1, "title": "An error", "explanation": "It failed.", "patterns": ["sealed"]}


def validator(*kind):
    schema = json.loads(run("playbooks", "schema", *kind).output)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_one_schema_fits_every_built_in_playbook():
    fits = validator().is_valid
    files = playbook_files(BUILT_IN)
    assert files
    assert [path.name for path in files if not fits(as_an_editor_reads(path))] == []


def as_an_editor_reads(path):
    return json.loads(json.dumps(yaml.safe_load(path.read_text()), default=str))


@pytest.mark.parametrize(
    "playbook",
    [
        SYMPTOM | {"paterns": []},
        CAUSE | {"for_each": "servce"},
        CAUSE | {"patterns": ["sealed"]},
        CAUSE | {"tests": [{"name": "a", "expect": "confirmed", "given": {"jobs": {"api": {"servce": {}}}}}]},
    ],
)
def test_it_refuses_a_wrong_key_or_value(playbook):
    assert not validator().is_valid(playbook)


def test_a_kind_narrows_it():
    assert [validator(kind).is_valid(CAUSE) for kind in ("cause", "symptom")] == [True, False]
    assert [validator(kind).is_valid(SYMPTOM) for kind in ("cause", "symptom")] == [False, True]


def test_every_key_is_described():
    models = validator().schema["$defs"]
    assert "registrations" in models["Given"]["properties"]
    keys = ((name, key, field) for name, model in models.items() for key, field in model["properties"].items())
    assert [(name, key) for name, key, field in keys if not field.get("description")] == []
