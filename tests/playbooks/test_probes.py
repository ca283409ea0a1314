import pytest

from meshbot.playbooks.cause import Cause
from meshbot.playbooks.probes import read_by

LINE = "alice: Write Refused at shard 17, try later"


def kept(condition, **lets):
    written = {"id": "a", "schema": 1, "title": "A", "for_each": "service", "finding": "A", "let": lets}
    positions = read_by([Cause.model_validate({**written, "likely_when": condition})], LINE)
    return "".join(LINE[index] for index in sorted(positions))


@pytest.mark.parametrize(
    ("text", "lets"),
    [
        ("paste.line", {}),
        ("paste['line']", {}),
        ("said", {"said": "paste.line"}),
        ("again", {"said": "paste.line | lower if paste.symptoms | any else ''", "again": "said"}),
        ("error.line", {"error": "paste"}),
    ],
)
@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("{} is matching('(?i)write refused')", "Write Refused"),
        ("{} is not containing('try later')", "try later"),
        ("'try later' in {}", "try later"),
        (r"{} | extract('shard (\\d+)') is present", "shard 17,"),
    ],
)
def test_the_same_words_are_kept_however_the_line_is_named(text, lets, condition, expected):
    assert kept(condition.format(text), **lets) == expected


def test_a_pattern_may_have_a_name():
    assert kept("paste.line is matching(later)", later="'try later'") == "try later"


def test_a_value_is_extracted_in_the_case_that_the_cause_reads():
    assert kept(r"paste.line | lower | extract('write (\\w+)') is present") == "Write Refused "
    assert kept(r"paste.line | extract('write (\\w+)') is present") == ""


def test_a_pattern_for_other_text_keeps_nothing():
    assert kept("service.name is matching('alice') and 'later' in paste.line") == "later"
