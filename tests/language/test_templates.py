import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshbot.facts.core.values import Listing
from meshbot.language.syntax import ExpressionError
from meshbot.language.templates import MAX_LOOP_ITEMS, Filler
from meshbot.redact import REDACTED
from tests.language.scopes import from_json, scope


@pytest.mark.parametrize(
    ("template", "text", "complete"),
    [
        ("{{ thing.name }} has {{ rows | map(attribute='Port') }}: {{ true }}", "web has 2, 1: true", True),
        ("{{ gap.local_port }}", "<local-port>", False),
        ("{{ nothing.name }}", "<nothing-name>", False),
        ("{% if gap %}up{% else %}down{% endif %}", "", False),
        ("{% if false %}a{% elif gap %}b{% else %}c{% endif %}", "", False),
        ("{% if false %}a{% elif true %}b{% else %}c{% endif %}", "b", True),
        ("{% if surely(gap) %}up{% else %}down{% endif %}", "down", True),
        ("{% if maybe(gap) %}up{% else %}down{% endif %}", "up", True),
        ("{{ surely(true) }} {{ surely(nothing) }} {{ surely(gap or true) }}", "true false true", True),
        ("{{ maybe(false) }} {{ maybe(nothing) }} {{ maybe(gap and false) }}", "false false false", True),
        ("{{ gap.port | if_unknown(80) }} {{ none_seen | if_unknown('some') }}", "80 some", True),
        ("{{ thing.name | if_unknown(gap) }}", "web", True),
        ("{{ nothing | if_unknown(80) }}", "<nothing>", False),
        ("{% for row in rows %}{{ row.Name }};{% endfor %}", "a;b;", True),
        ("{% for row in some_rows %}{{ row.Name }};{% endfor %}", "a;b;", False),
        ("${NOMAD_PORT_http} {#", "${NOMAD_PORT_http} {#", True),
    ],
)
def test_says_only_what_is_known(template, text, complete):
    filler = Filler(scope())
    assert (filler.text(template), filler.complete) == (text, complete)


def test_a_value_is_never_read_as_a_template():
    assert Filler(scope(value="{{ thing.name }}")).text("{{ value }}") == "{{ thing.name }}"


def test_a_loop_is_cut_short():
    text = Filler(scope(many=Listing(range(1000)))).text("{% for each in many %}x{% endfor %}")
    assert text == "x" * MAX_LOOP_ITEMS


@pytest.mark.parametrize("template", ["{% include '/etc/hostname' %}", "{% set a = 1 %}", "{{ thing }}", "{{ a"])
def test_refuses_what_is_not_in_the_language(template):
    with pytest.raises(ExpressionError):
        Filler(scope()).text(template)


@given(st.text())
def test_each_value_in_a_command_is_one_word(value):
    template = "run {{ value }} x={{ value | quote }} {% for each in [value] %}{{ each }}{% endfor %} end"
    assert shlex.split(Filler(scope(value=value)).command(template)) == ["run", value, f"x={value}", value, "end"]


def test_a_real_shell_runs_nothing_in_a_value():
    value = "a'; echo b; $(echo c) `echo d` \"\n$HOME *"
    command = Filler(scope(value=value)).command("printf %s {{ value }}")
    assert subprocess.run(["sh", "-c", command], capture_output=True, text=True, check=True).stdout == value


def test_data_keeps_the_type_of_a_lone_value():
    template = {"{{ thing.name }}": ["{{ rows[0].Port }}", "p{{ 1 }}", "{{ json.A }}", "{{ [true] }}", 5, None]}
    assert Filler(scope()).data(template) == {"web": [2, "p1", {"B": 1}, [True], 5, None]}


def test_a_partial_list_is_never_written_as_data():
    filler = Filler(scope())
    assert (filler.data("{{ some }}"), filler.complete) == ("<some>", False)


@pytest.mark.parametrize("fill", ["text", "command", "data"])
@pytest.mark.parametrize(
    "expression", ["url", "url | upper", "url | json", "'x' ~ url", "[url]", "config", "json.Secret"]
)
def test_a_redacted_value_never_goes_into_a_fix(fill, expression):
    url = f"postgres://app:{REDACTED}@db"
    filler = Filler(scope(url=url, config=from_json({"Url": url})), for_fix=True)
    assert "redacted" not in getattr(filler, fill)("{{ " + expression + " }}").lower()
    assert not filler.complete
