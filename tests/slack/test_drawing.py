import json
import logging

from hypothesis import given, settings
from hypothesis import strategies as st

from meshbot.history.diagnoses import Sighting
from meshbot.report.layout import lay_out
from meshbot.report.model import Condition, Evidence, Outcome, Status, Step
from meshbot.slack.intake.requests import Ask
from meshbot.slack.logs import JsonFormatter
from meshbot.slack.replies import blocks
from meshbot.slack.replies.answers import Answer, draw_answer
from meshbot.slack.replies.wording import in_slack_words
from tests.history.reports import fault, report
from tests.report import written
from tests.slack.limits import check_message, pings, walk

PIECES = ["", " ", "word ", "<!channel>", "<@U1>", "@here", "```", '"\\', "&", "\n", "é💥"]
texts = st.builds(lambda piece, times: piece * times, st.sampled_from(PIECES), st.sampled_from([1, 20, 250, 4000]))
findings = st.builds(
    fault,
    target=texts,
    namespace=texts,
    title=texts.filter(bool),
    explains=st.just(("connection-refused",)),
    summary=texts,
    reason=texts,
    status=st.sampled_from(Status),
    evidence=st.lists(st.builds(Evidence, texts, texts, texts), max_size=3).map(tuple),
    steps=st.lists(st.builds(Step, texts, texts), max_size=3).map(tuple),
)


def answer_to(result, **fields):
    return Answer(id="a", ask=Ask(text="x"), report=result, channel="C1", public=False, **fields)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(findings, max_size=7), st.sampled_from([1, 30]), texts)
def test_any_report_is_within_slacks_limits_and_pings_nobody(some, times, text):
    result = report(*some * times, notes=(text,), cluster=text)
    answer = answer_to(result, banner=text, sightings=(Sighting(text, 0, "https://slack.example/p1", None),) * 2)
    page = lay_out(result, details=True)
    for message in (draw_answer(answer), blocks.body(page.headline, blocks.draw(page).blocks)):
        check_message(message, max_text=4000)
        assert pings(message) == []
        assert not any("<!channel>" in node["text"] for node in walk(message) if isinstance(node.get("text"), str))


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(texts, st.sampled_from([1, 2000]), st.sampled_from(["why", "scan", "status"]), st.booleans())
def test_any_states_are_within_slacks_limits(text, count, command, named):
    names = [f"{text[:300]}{number}" for number in range(count)]
    unwell = {"condition": Condition.DOWN, "summary": text, "last_words": text, "changes": (text,)}
    states = tuple(written.state(name, *names[:3], **unwell) for name in names)
    result = written.report(command=command, outcome=Outcome.BROKEN, states=states, subjects=tuple(names[-1:] * named))
    page = lay_out(result, details=True)
    for message in (draw_answer(answer_to(result)), blocks.body(page.headline, blocks.draw(page).blocks)):
        check_message(message, max_text=4000)
        assert pings(message) == []


def test_code_is_shown_whole_or_not_at_all():
    long = fault(explains=("connection-refused",), steps=(Step("Apply:", "first line\n" + "x" * 3000),))
    message = json.dumps(draw_answer(answer_to(report(long))))
    assert "first line" not in message
    assert "Press Details" in message


def test_the_stand_in_notices_a_ping():
    assert pings({"text": "<!channel>"})
    assert pings({"blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": "@here"}}]})


def test_a_log_line_holds_no_secret_or_reply_url():
    error = ValueError("password=hunter2hunter2 sesame https://hooks.slack.example/commands/T1/2/abcdef")
    record = logging.LogRecord("x", logging.ERROR, "", 0, "failed: %s", (error,), (ValueError, error, None))
    line = JsonFormatter(["sesame"]).format(record)
    assert json.loads(line)["message"].startswith("failed")
    assert not any(secret in line for secret in ("hunter2", "sesame", "abcdef"))


def test_a_command_for_slack_has_no_shell_comment():
    assert in_slack_words("meshbot check web  # then repeat it") == "/mesh check web, then repeat it"
