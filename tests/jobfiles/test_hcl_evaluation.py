from pathlib import Path

import pytest

from meshbot.errors import FileError
from meshbot.jobfiles.document import UNKNOWN_KEY
from meshbot.jobfiles.expressions.functions import FUNCTIONS
from tests.jobfiles.cases import EXPRESSIONS, config_of, job_with, read_one, written


def value_of(tmp_path, source, **options):
    return config_of(read_one(written(tmp_path, job_with(source, **options))).data)["v0"]


@pytest.mark.parametrize(("source", "expected"), EXPRESSIONS)
def test_evaluates(tmp_path, source, expected):
    assert repr(value_of(tmp_path, source)) == repr(expected)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("var.unset", 'variable "unset" has no value'),
        ('"a${var.unset}"', "unset"),
        ("var.unset ? 1 : 2", "unset"),
        ("var.unset == var.unset", "unset"),
        ('try(var.unset, "fallback")', "unset"),
        ('can(file("x"))', "file()"),
        ("length([var.unset])", "unset"),
        ('format("%x", 255)', "format()"),
        ("[1][3]", "no such element"),
        ("1 / 0", "zero"),
        ("upper()", "upper()"),
        ("1e400", "too large"),
    ],
)
def test_what_cannot_be_evaluated_is_marked_and_never_guessed(tmp_path, source, reason):
    assert reason in value_of(tmp_path, source, declarations='variable "unset" {}')[UNKNOWN_KEY]


def test_an_unknown_element_leaves_its_neighbours_known(tmp_path):
    declarations = 'locals {\nall = merge({ a = file("x") }, { b = 2 })\n}'
    assert value_of(tmp_path, "local.all.b", declarations=declarations) == 2
    assert UNKNOWN_KEY in value_of(tmp_path, "local.all", declarations=declarations)["a"]


def doubling(template):
    return (
        'locals {\nl0 = "xx"\n'
        + "".join(f"l{n + 1} = {template.replace('@', f'local.l{n}')}\n" for n in range(40))
        + "}"
    )


@pytest.mark.parametrize(
    ("source", "declarations", "problem"),
    [
        ("var.prot", 'variable "port" {}', '"var.prot" is not declared. Did you mean "port"?'),
        ("local.a", "locals {\na = local.b\nb = local.a\n}", "depends on itself"),
        ("local.l40", doubling('"${@}${@}"'), "steps to evaluate"),
        ("local.l40", doubling("[@, @]"), "steps to evaluate"),
        (" + ".join(["1"] * 2000), "", "nested too deeply"),
        ('"${1 +}"', "", "unexpected"),
        ('"%{ if true }"', "", "never closed"),
        ('"%{Referer}i"', "", "must start if"),
    ],
    ids=["undeclared", "circular", "long-string", "wide-list", "long-sum", "interpolation", "open-if", "directive"],
)
def test_refuses_with_the_line(tmp_path, source, declarations, problem):
    with pytest.raises(FileError) as refusal:
        value_of(tmp_path, source, declarations=declarations)
    assert problem in refusal.value.problem
    assert refusal.value.line


def test_every_function_is_documented_and_has_a_case():
    manual = (Path(__file__).parents[2] / "docs/lint.md").read_text()
    sources = " ".join(source for source, _ in EXPRESSIONS)
    assert [name for name in FUNCTIONS if f"`{name}`" not in manual or f"{name}(" not in sources] == []
