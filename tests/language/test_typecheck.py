import re

import pytest

from meshbot.language import names
from meshbot.language.syntax import ExpressionError
from meshbot.language.typecheck import Checker, fact_classes, members_of, name_of, result_of

CHECKER = Checker({**names.EVERYWHERE, **names.BY_FOR_EACH["instance"]}, {"shard"})


@pytest.mark.parametrize(
    ("expression", "kind"),
    [
        ("instance.sidecar.local_port + 1", "number"),
        ("service.sidecars | selectattr('healthy') | map(attribute='node_name')", "list of text"),
        ("(service.sidecars | sort(attribute='port', reverse=true) | first).healthy", "boolean"),
        ("service.sidecars | map(attribute='checks') | flatten", "list of HealthCheck"),
        ("service.sidecars[0]['port']", "number"),
        ("consul.version", "Version"),
        ("paste.shard", "text"),
        ("consul.get('/v1/health/service/' ~ service.name ~ '?passing')[0].Any['thing']", "JSON"),
        ("nomad.get('/v1/client/fs/cat/' ~ paste.shard ~ '?path=alloc/logs/app.stderr.0')", "JSON"),
    ],
)
def test_works_out_the_type(expression, kind):
    assert name_of(CHECKER.expression(expression)) == kind


@pytest.mark.parametrize(
    ("condition", "problem"),
    [
        ("instanse.name == 'a'", 'Did you mean "instance"'),
        ("instance.sidecar.locl_port == 1", 'Did you mean "local_port"'),
        ("instance['sidcar'] is present", 'Did you mean "sidecar"'),
        ("service.sidecars | selectattr('helthy') | any", 'Did you mean "healthy"'),
        ("service.sidecars | selctattr('healthy') | any", 'Did you mean "selectattr"'),
        ("instance.sidecar is presnt", 'Did you mean "present"'),
        ("paste.shrd is present", 'Did you mean "shard"'),
        ("instance.mesh is present", 'has no "mesh"'),
        ("service.sidecars", "add `| any`"),
        ("true and not instance.sidecar", "add `is present`"),
        ("instance.sidecar == none", "is absent"),
        ("consul.version >= 1.10", "version in quotes"),
        ("service.name > '1.9'", "text has no order"),
        ("paste.shard == 7", "never equals a number"),
        ("service.name is matching('(')", "not a valid regular expression"),
        ("service.name is matching(5)", "text in quotes"),
        ("service.name is matching", "missing a required argument"),
        ("service.name | default is present", "missing a required argument"),
        ("service.name | replace('a') is present", "cannot take 1 argument"),
        ("service.sidecars | selectattr('port', 'eq') | any", "missing a required argument"),
        ("service.sidecars | selectattr('port', 'known') | any", "is known"),
        ("service.name | any and service.name | first", "a list is wanted"),
        ("consul.entry('a') is present", "takes kind, name"),
        ("consul.entry is present", "needs arguments"),
        ("service.name() is present", "takes no arguments"),
        ("consul.entries(*paste.services) | any", "not part of the playbook language"),
        ("2 ** 8 > 1", "not part of the playbook language"),
        ("{{ service.name }} == 'a'", "without {{ }}"),
        ("consul.get(paste.shard) is present", "write the path in quotes"),
        ("consul.get('health/state/any') is present", "starts with /v1/"),
    ],
)
def test_refuses_a_mistaken_condition(condition, problem):
    with pytest.raises(ExpressionError, match=re.escape(problem)):
        CHECKER.condition(condition)


@pytest.mark.parametrize(
    "call",
    [
        "consul.get('/v1/kv/' ~ service.name)",
        "consul.get('/v1/agent/connect/ca/leaf/web')",
        "consul.get('/v1/health/service/%2E%2E')",
        "consul.get('/v1/' ~ paste.shard)",
        "consul.get('/v1/jobs')",
        "nomad.get('/v1/var/nomad/jobs')",
        "nomad.get('/v1/job/web/submission')",
        "nomad.get('/v1/client/fs/cat/' ~ paste.shard ~ '?path=app/secrets/env')",
    ],
)
def test_refuses_a_request_that_is_not_allowed(call):
    with pytest.raises(ExpressionError, match="is not a GET that meshbot may send"):
        CHECKER.expression(call)


@pytest.mark.parametrize(
    ("template", "problem"),
    [
        ("{{ instance }}", "cannot be shown"),
        ("{% if true %}{% else %}{{ service.nme }}{% endif %}", 'Did you mean "name"'),
        ("{% for each in service.sidecars %}{{ each.prt }}{% endfor %}", 'Did you mean "port"'),
        ("{% for each in service.sidecars %}{% endfor %}{{ each.port }}", 'no "each" here'),
        ("{% set a = 1 %}", "may hold only"),
        ("{% for each in [1] %}" * 4 + "{% endfor %}" * 4, "nested only 3 deep"),
    ],
)
def test_refuses_a_mistaken_template(template, problem):
    with pytest.raises(ExpressionError, match=problem):
        CHECKER.template(template)


def test_every_fact_declares_its_type_and_says_what_it_is():
    facts = [
        (f"{name}.{member}", function)
        for name, owner in fact_classes().items()
        if owner.__module__.startswith("meshbot.")
        for member, function in members_of(owner).items()
    ]
    assert len(facts) > 100
    assert [name for name, function in facts if not (function.__doc__ and result_of(function))] == []
