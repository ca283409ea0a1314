import pytest

from meshbot.playbooks.library import load_playbooks
from meshbot.playbooks.validation import mistakes_in

CAUSE = "schema: 1\ntitle: A fault\nfor_each: instance\nfinding: It is broken.\nconfirmed_when: true\n"
SYMPTOM = "schema: 1\ntitle: An error\nexplanation: It failed.\npatterns: ['shard (?P<shard>\\d+) is sealed']\n"


@pytest.fixture
def mistakes(tmp_path):
    def check(text):
        playbooks = load_playbooks()
        (path := tmp_path / "mine.yaml").write_text(text)
        return [(each.line, each.problem) for each in mistakes_in(playbooks, playbooks.add(path))]

    return check


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        (CAUSE + "explains:\n  - no-route\n  - no-route\n  - symptom: no-rout\n", 9, 'Did you mean "no-route"'),
        (CAUSE + "explains:\n  - symptom: no-route\n    when: servce.name == 'a'\n", 8, 'Did you mean "service"'),
        (SYMPTOM + "causes: [sidecar-wrong-port]\n", 5, 'Did you mean "sidecar-wrong-local-port"'),
        (SYMPTOM + "wins_over:\n  - no-rout\n", 6, 'Did you mean "no-route"'),
        (CAUSE + "let:\n  a: b\n  b: '1'\n", 7, 'no "b" here'),
        (CAUSE + "let:\n  service: '1'\n", 7, "already has a meaning"),
        (CAUSE + "let:\n  a: instance.nope\nlikely_when: a.b\n", 7, 'no "nope"'),
        (CAUSE + "likely_when: " + " and ".join(["true"] * 3000) + "\n", 6, "too long"),
        (CAUSE + "likely_when: node.name == 'a'\n", 6, 'no "node" here'),
        (CAUSE + "screen: instance.sidecar is present\n", 6, 'no "instance" here'),
        (CAUSE + "likely_when: instance.sidecar is not known\n", 6, "may not use `is known`"),
        (CAUSE + "let:\n  a: instance is known\n  b: not a\napplies_when: b\n", 9, "may not use `is known`"),
        (CAUSE + "likely_when: maybe(instance.sidecar is absent)\n", 6, "may not use `maybe`"),
        (CAUSE + "let:\n  a: surely(instance.sidecar is absent)\nruled_out_when: not a\n", 8, "may not use `surely`"),
        (CAUSE + "likely_when: service.name | if_unknown('a') == 'a'\n", 6, "may not use `if_unknown`"),
        (CAUSE + "linked_when: surely(service.callers)\n", 6, "must be true or false"),
        (CAUSE + "linked_when: surely(true, false)\n", 6, "the only functions"),
        (CAUSE + "linked_when: perhaps(true)\n", 6, "the only functions"),
        (CAUSE + "risk: '{{ service.name | if_unknown }}'\n", 6, "fallback"),
        (CAUSE + "risk: '{{ service.name | if_unknown(fallback=1) }}'\n", 6, "fallback"),
        (CAUSE + "fix:\n  - manual: a\n    only_if: service.name\n", 8, "must be true or false"),
        (CAUSE + "likely_when: service.callers | join is matching('a')\n", 6, "may not use `join`"),
        (CAUSE + "fix:\n  - manual: a\n  - manual: '{{ item }}'\n", 8, 'no "item" here'),
        (CAUSE + "fix:\n  - for: service.sidecars\n    manual: '{{ item.prt }}'\n", 8, 'Did you mean "port"'),
        (CAUSE + "fix:\n  - for: service.name\n    manual: a\n", 7, "a list is wanted"),
        (CAUSE + "fix:\n  - edit_job: {in: service, set: count, to: 1}\n", 7, "`in` must name"),
        (CAUSE + "fix:\n  - config_entry:\n      kind: a\n      name: b\n      set: {A: ['{{ nope }}']}\n", 10, "nope"),
        (CAUSE + 'fix:\n  - command: echo "name {{ service.name }}"\n', 7, "inside other quotes"),
        (CAUSE + "by_hand: jq '.[\"{{ service.name }}\"]'\n", 6, "inside other quotes"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_mistake_is_named_once_with_its_line(mistakes, text, line, problem):
    [(found_line, found_problem)] = mistakes(text)
    assert problem in found_problem
    assert found_line == line


@pytest.mark.parametrize(
    "more",
    [
        "linked_when: instance.sidecar is known\n",
        "linked_when: surely(instance.sidecar is absent)\n",
        "let: {maybe: 'true'}\nlikely_when: maybe\n",
        "screen: listed.failing\n",
        "by_hand: curl \"$ADDR\"/{{ service.name }} | jq '.[]' --arg a {{ 'a ' ~ service.name }} '.a'\n",
        "by_hand: Ask the app's owner whether {{ service.name }} is the team's.\n",
        "by_hand: 'ls  # look for \"{{ service.name }}\"'\n",
    ],
)
def test_a_look_alike_of_a_mistake_is_valid(mistakes, more):
    assert mistakes(CAUSE + more) == []


def test_every_mistake_is_given_in_the_order_of_the_file(mistakes):
    found = mistakes(CAUSE + "risk: '{{ a }}'\nexplains: [b]\nlet: {c: d}\n")
    assert [line for line, _ in found] == [6, 7, 8]
