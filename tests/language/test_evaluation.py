"""Three-valued logic, the sandbox, and the paths of requests."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshbot.facts.core.values import Need, Unknown
from meshbot.language.syntax import ExpressionError
from tests.language.scopes import UNKNOWN, Thing, outcome, scope


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("gap and false", False),
        ("false and gap", False),
        ("gap and true", UNKNOWN),
        ("true and gap", UNKNOWN),
        ("gap or true", True),
        ("true or gap", True),
        ("gap or false", UNKNOWN),
        ("false or gap", UNKNOWN),
        ("not gap", UNKNOWN),
        ("gap or not gap", UNKNOWN),
        ("true if gap else true", UNKNOWN),
        ("1 if true else gap", 1),
        ("'a' and 'b'", True),
        ("gap is known", False),
        ("nothing is known", True),
        ("none_seen is known", False),
        ("some is known", True),
        ("gap is absent", UNKNOWN),
        ("gap.part", UNKNOWN),
        ("nothing.part.deeper", None),
        ("nothing.get('/v1/x')", None),
        ("'a' ~ nothing", None),
        ("'a' ~ gap", UNKNOWN),
        ("nothing + 1", None),
        ("-nothing", None),
        ("7 // 2 - 1 * 2", 1),
        ("[1] + [2] + nothing", [1, 2]),
        ("[1] + some", UNKNOWN),
        ("1 in [gap, 1]", True),
        ("2 in [gap, 1]", UNKNOWN),
        ("1 < 2 < 2", False),
        ("rows[1].Name", "b"),
        ("rows[-1].Name", "b"),
        ("rows[2]", None),
        ("some[2]", UNKNOWN),
        ("some[-1]", UNKNOWN),
        ("json['a.b'] + json.A.B", 3),
        ("json.Missing.B", None),
        ("json.Secret", UNKNOWN),
    ],
)
def test_value(expression, expected):
    assert outcome(expression) == expected


FORMULAS = st.recursive(
    st.sampled_from(["true", "false", "gap"]),
    lambda inner: (
        inner.map("(not {})".format) | st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=8,
)


@given(FORMULAS)
def test_an_answer_never_depends_on_what_was_unknown(formula):
    assert outcome(formula) == UNKNOWN or outcome(formula) == outcome(formula, gap=True) == outcome(formula, gap=False)


def test_an_unknown_keeps_its_reason_through_a_let():
    with pytest.raises(Unknown, match="the token lacks a right"):
        scope({"a": "thing.hidden()"}).holds("a or a")


@pytest.mark.parametrize("condition", ["rows", "thing.name", "1", "rows | selectattr('Up')"])
def test_a_condition_must_give_a_boolean(condition):
    with pytest.raises(ExpressionError, match="true or false"):
        scope().holds(condition)


def test_an_absent_flag_is_false():
    assert scope().holds("json.Missing") is False


@pytest.mark.parametrize(
    "expression",
    ["thing.unloaded is known", "thing.unloaded | default(1)", "gap or thing.unloaded", "[thing.unloaded]"],
)
def test_nothing_swallows_the_need_to_load(expression):
    with pytest.raises(Need):
        scope().value(expression)


@pytest.mark.parametrize(
    "expression",
    [
        "thing.token",
        "thing.internal",
        "thing.helper()",
        "thing.__class__",
        "thing['__dict__']",
        "thing.name.upper()",
        "'{0.token}'.format(thing)",
        "thing.get.__globals__",
        "rows.known",
        "old.major",
        "[thing] | map(attribute='token')",
        "[thing] | selectattr('internal', 'eq', 'x')",
        "[thing] | sort(attribute='__class__')",
        "thing | attr('token')",
        "thing | string",
        "range(3)",
        "self",
        "{'a': 1}",
    ],
)
def test_the_sandbox_reaches_nothing_but_facts(expression):
    with pytest.raises(ExpressionError):
        scope().value(expression)


def test_json_has_no_python_attributes():
    assert outcome("json.__class__") is None
    assert outcome("json.data") is None


@pytest.mark.timeout(20)
@pytest.mark.parametrize(
    "expression",
    [
        "9 ** 9 ** 9",
        "'a' * 1000000000000",
        "[1] * 1000000000000",
        "'aaaaaaaaaa'" + " | replace('a', 'aaaaaaaaaa')" * 12,
        "'\\\\'" + " | json" * 40,
        "(" * 5000 + "1" + ")" * 5000,
        "9" * 5000,
    ],
    ids=lambda expression: expression[:20],
)
def test_a_runaway_expression_is_stopped(expression):
    with pytest.raises(ExpressionError):
        scope().value(expression)


def chain(first, step, length):
    return {"v0": first} | {f"v{n + 1}": step.format(f"v{n}") for n in range(length)}


@pytest.mark.timeout(20)
@pytest.mark.parametrize(("first", "step"), [("'ab'", "{0} ~ {0}"), ("[1]", "{0} + {0}"), ("3", "{0} * {0}")])
def test_a_value_cannot_double_without_end(first, step):
    with pytest.raises(ExpressionError, match="too large"):
        scope(chain(first, step, 24)).value("v24")


def test_a_let_is_worked_out_once_even_when_it_is_unknown():
    thing = Thing()
    assert outcome("v10", chain("thing.hidden()", "{0} or {0}", 10), thing=thing) == UNKNOWN
    assert thing.reads_of_hidden == 1


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("web", "/v1/job/web/summary"),
        ("web?region=eu", "/v1/job/web%3Fregion%3Deu/summary"),
        ("web#", "/v1/job/web%23/summary"),
        ("web/versions", UNKNOWN),
        ("web%2Fversions", UNKNOWN),
        ("..", UNKNOWN),
        ("", UNKNOWN),
        (None, None),
    ],
)
def test_a_value_stays_one_segment_of_a_path(value, expected):
    assert outcome("thing.get('/v1/job/' ~ value ~ '/summary')", value=value) == expected


def test_a_value_stays_one_parameter_of_a_query():
    assert outcome("thing.get('/v1/jobs?prefix=' ~ value)", value="a/b&c=d") == "/v1/jobs?prefix=a%2Fb%26c%3Dd"
