"""Comparisons, tests and filters: none may turn an unknown into an answer."""

import pytest

from meshbot.language.operators import FILTERS, TESTS
from meshbot.language.syntax import ExpressionError
from tests.language.scopes import UNKNOWN, outcome


def cases(*rows):
    return pytest.mark.parametrize(("expression", "expected"), rows)


@cases(
    ("nothing == nothing", False),
    ("json.Missing == thing.absent", False),
    ("nothing != nothing", False),
    ("nothing != 1", True),
    ("nothing in [nothing]", False),
    ("nothing < 1 or nothing >= 1", False),
    ("rows | selectattr('Missing', 'eq', nothing) | any", False),
    ("nothing is absent and 0 is present and json.Blank is present", True),
)
def test_two_nulls_are_not_equal(expression, expected):
    assert outcome(expression) is expected


@cases(
    ("nothing | default(1)", 1),
    ("0 | default(1)", 0),
    ("gap | default([])", UNKNOWN),
    ("none_seen | default([]) is empty", UNKNOWN),
    ("json.Secret | default('')", UNKNOWN),
)
def test_default_fills_an_absence_and_hides_no_gap(expression, expected):
    assert outcome(expression) == expected


@cases(
    ("rows | selectattr('Name', 'eq', 'z') | any", False),
    ("rows | selectattr('Name', 'eq', 'z') and true", False),
    ("some_rows | selectattr('Name', 'eq', 'a') | any", True),
    ("some_rows | selectattr('Name', 'eq', 'z') | any", UNKNOWN),
    ("some_rows | selectattr('Name', 'eq', 'z') and true", UNKNOWN),
    ("some_rows | rejectattr('Name') is empty", UNKNOWN),
    ("some_rows | map(attribute='Up') | all", False),
    ("some | all", UNKNOWN),
    ("some is empty", False),
    ("1 in some", True),
    ("3 in some", UNKNOWN),
    ("3 not in some", UNKNOWN),
    ("some == [1, 2]", UNKNOWN),
    ("some | length", UNKNOWN),
    ("some | max", UNKNOWN),
    ("some | min", UNKNOWN),
    ("some | unique | length", UNKNOWN),
    ("some | sort | length", UNKNOWN),
    ("[some] | flatten | length", UNKNOWN),
    ("some | first", 1),
    ("none_seen | first", UNKNOWN),
    ("some | join", "1, 2 and perhaps more"),
    ("none_seen | join", UNKNOWN),
    ("[json] | selectattr('Secret', 'eq', 'x') | any", UNKNOWN),
)
def test_a_partial_list_proves_presence_and_never_absence(expression, expected):
    assert outcome(expression) == expected


@cases(
    ("old >= '1.11.0'", False),
    ("'1.7.7' | version < '1.11'", True),
    ("'v1.11.3+ent' | version == '1.11.3'", True),
    ("old in ['1.7.7']", True),
    ("'latest' | version > '1.0'", UNKNOWN),
    ("nothing | version < '1.0'", False),
)
def test_versions_are_typed(expression, expected):
    assert outcome(expression) == expected


@cases(
    ("rows | rejectattr('Up') | map(attribute='Name')", ["b"]),
    ("rows | map(attribute='Tags') | flatten", ["x"]),
    ("rows | selectattr('Tags', 'containing', 'x') | length", 1),
    ("rows | sort(attribute='Port') | map(attribute='Name')", ["b", "a"]),
    ("['b', '', 'a'] | sort(reverse=true)", ["b", "a", ""]),
    ("[1, 2, 3, 3] | select('ge', 2) | reject('in', [2]) | unique", [3]),
    ("nothing | list", []),
    ("[] | all", True),
    ("[0] | any", True),
    ("[false, nothing] | any", False),
    ("[2, 1] | min ~ '-' ~ [1, 2] | max", "1-2"),
    ("'A' in json and 'B' not in json", True),
    ("json.Empty is empty and json.A is not empty", True),
    ("'refused' in 'was refused'", True),
    ("'Exit 137' is matching('^Exit \\\\d+')", True),
    ("'exit 137' is matching('Exit')", False),
    ("'exit 137' | extract('exit (\\\\d+)') | int", 137),
    ("'fine' | extract('exit')", None),
    ("'http' | int", UNKNOWN),
    ("80 | string", "80"),
    ("'Ab' | lower ~ 'Ab' | upper", "abAB"),
    ("'a-b' | replace('-', '_')", "a_b"),
    ("'abcdef' | truncate(4)", "abc…"),
    ("'a\"b' | json", '"a\\"b"'),
    ("'a b' | quote", "'a b'"),
    ("nothing | lower", None),
)
def test_filters_and_tests(expression, expected):
    assert outcome(expression) == expected


@pytest.mark.parametrize("expression", [*(f"gap | {name}" for name in FILTERS), *(f"gap is {name}" for name in TESTS)])
def test_an_unknown_goes_through_every_filter_and_test(expression):
    assert outcome(expression) == UNKNOWN


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        ("'1.7.7' >= '1.11.0'", "text has no order"),
        ("old >= 1.10", "version in quotes"),
        ("'a' + 'b'", "join text with ~"),
        ("thing.name | any", "a list is wanted"),
        ("'a' is matching('(')", "not a valid regular expression"),
        ("rows | select('odd')", 'no test "odd"'),
    ],
)
def test_a_misuse_is_an_error_and_not_an_answer(expression, problem):
    with pytest.raises(ExpressionError, match=problem):
        outcome(expression)


@pytest.mark.timeout(20)
def test_a_regular_expression_takes_linear_time():
    assert outcome("text is matching('^(a+)+$')", text="a" * 100_000 + "!") is False
