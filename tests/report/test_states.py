import pytest

from meshbot.cli.output import exit_code
from meshbot.report.layout import lay_out
from meshbot.report.markdown import as_markdown
from meshbot.report.model import Condition, Outcome
from tests.report.written import CRASH, EFFECT, drawn, finding, report, shop, state


def status(states, *subjects):
    return report(command="status", outcome=Outcome.SERVING, states=states, subjects=subjects)


def test_status_draws_a_tree_with_each_hops_state():
    states = (state("web", "checkout", "search", callers=("edge",), version=4, changes=("Scaled to 3.",)),)
    assert (
        drawn(status(states + shop(condition=Condition.DOWN)[1:], "web"))
        == """\
✗ web is serving, and payments is down · prod · 14:02Z

  ✓ gateway edge (3 of 3 healthy)
  └─ ✓ web (3 of 3 healthy)
     ├─ ✓ checkout (3 of 3 healthy)
     │  └─ ✗ payments (0 of 3 healthy)
     └─ ✓ search (3 of 3 healthy)

  State   3 of 3 healthy · version 4
  Traffic No request was seen.
  Callers edge
  Calls   checkout and search
  Change  Scaled to 3.

payments is down
  State   0 of 3 healthy
"""
    )


def test_a_cycle_is_drawn_once_and_a_name_with_no_state_is_not_called_healthy():
    text = drawn(status((state("a", "b"), state("b", "a", "b", "far")), "a"))
    assert [line.strip(" │├└─") for line in text.splitlines()[2:7]] == [
        "✓ a (3 of 3 healthy)",
        "✓ b (3 of 3 healthy)",
        "a (see above)",
        "b (see above)",
        "far (not examined)",
    ]


def test_two_roots_make_the_path_a_tree():
    text = drawn(report(CRASH, finding("search", "its check fails")))
    assert "│  └─ ✗ payments (0 of 3 healthy)\n     └─ ✗ search" in text


def test_a_wide_path_is_cut_but_keeps_the_root():
    names = [f"svc-{number}" for number in range(500)]
    unwell = (state(name, condition=Condition.DEGRADED) for name in names)
    states = (state("web", *names, "payments"), *unwell, state("payments", condition=Condition.DOWN))
    text = drawn(report(CRASH, states=states))
    assert "├─ ✗ payments" in text
    assert len(text.splitlines()) < 22


def test_a_table_of_thousands_is_short_and_has_the_unwell_first():
    states = (*(state(f"svc-{number}") for number in range(3000)), state("zoo", condition=Condition.DOWN))
    lines = [" ".join(line.split()) for line in drawn(status(states)).splitlines()]
    assert lines[0].startswith("✗ 1 down, 3000 serving")
    assert lines[3] == "✗ zoo down 0 of 3"
    assert lines[-1] == "and 2981 serving, in the full report"
    assert len(lines) == 24


def test_scan_opens_with_a_table_that_names_each_root():
    lines = [" ".join(line.split()) for line in drawn(report(CRASH, EFFECT, command="scan", subjects=())).splitlines()]
    assert lines[2:5] == [
        "Service State Healthy Root fault",
        "✗ payments down 0 of 3 version 7 exits at start",
        "✗ checkout serving 3 of 3 payments: version 7 exits at start",
    ]


@pytest.mark.parametrize(
    ("condition", "code"),
    {"serving": 0, "idle": 0, "down": 1, "degraded": 1, "absent": 1, "starting": 3, "unknown": 3}.items(),
)
def test_the_exit_code_of_status_covers_every_hop(condition, code):
    assert exit_code(status(shop(condition=Condition(condition)), "web")) == code


def test_a_name_that_only_routes_is_not_missing():
    states = (state("shop", "web", condition=Condition.ABSENT), state("web"))
    assert exit_code(status(states, "shop")) == 0
    assert "- shop (only a route)" in drawn(status(states, "shop"))


def test_markdown_has_a_graph_in_which_names_stay_text():
    name = '"]-->x<b>`*%%fa:fa-x;\n```direction LR'
    text = as_markdown(lay_out(status((state("web", name), state(name, condition=Condition.DOWN)), "web"), True))
    assert text.split("```mermaid\n")[1].split("\n```")[0].splitlines() == [
        "flowchart LR",
        '  n0["✓ web (3 of 3 healthy)"]',
        '  n1["✗ #34;#93;--#62;x#60;b#62;#96;#42;#37;#37;fa#58;fa-x#59;#10;#96;#96;#96;'
        'direction#32;LR (0 of 3 healthy)"]',
        "  n0 --> n1",
        "  style n1 stroke:#d1242f,stroke-width:3px",
    ]


def test_a_name_cannot_end_a_cell_of_a_markdown_table():
    assert r"| ✓ `a\|@b` c\|d | serving |" in as_markdown(lay_out(status((state("a|@b c|d"),)), True))
