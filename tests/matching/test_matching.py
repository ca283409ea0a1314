"""The matcher's mechanics, on small symptoms made for the purpose."""

from meshbot.matching.matcher import MAX_LINE, Matcher, failed_examples
from meshbot.matching.symptom import Symptom


def symptom(name, **keys):
    return Symptom.model_validate({"id": name, "schema": 1, "title": name, "explanation": name, **keys})


def found(symptoms, text, **options):
    return [match.symptom.id for match in Matcher(symptoms).match(text, **options).matches]


def test_context_counts_only_within_one_log_record():
    symptoms = [symptom("queue", rules=[{"pattern": "refused", "near": ["broker"], "unless": ["drill"]}])]
    assert found(symptoms, "2026-03-02 10:00:01 broker:\n  refused") == ["queue"]
    assert found(symptoms, "2026-03-02 10:00:01 broker up\n2026-03-02 10:00:02 refused") == []
    assert found(symptoms, "2026-03-02 10:00:01 broker up 2026-03-02 10:00:02 refused") == []
    assert found(symptoms, "drill: broker refused") == []


def test_a_quoted_symptom_follows_the_one_that_quotes_it_and_otherwise_the_deeper_leads():
    symptoms = [
        symptom("hook", patterns=["hook failed"], quotes=["disk"]),
        symptom("disk", patterns=["disk full"], depth=90),
    ]
    assert found(symptoms, "hook failed: disk full") == ["hook", "disk"]
    assert found(symptoms, "[ERROR] hook failed\n[ERROR] disk full") == ["disk", "hook"]


def test_symptoms_that_win_over_each_other_both_match():
    symptoms = [symptom("a", patterns=["stuck"], wins_over=["b"]), symptom("b", patterns=["stuck"], wins_over=["a"])]
    assert sorted(found(symptoms, "stuck")) == ["a", "b"]


def test_phrases_alone_are_enough_for_a_playbook():
    symptoms = [symptom("ledger", phrases=["ledger shard is sealed"])]
    assert found(symptoms, "error 7: Ledger shard is sealed, giving up", asked=False) == ["ledger"]
    assert found(symptoms, "error 7: ledger shard is saeled") == ["ledger"]
    assert found(symptoms, "ledger") == []


def test_a_value_is_never_redacted_text_nor_a_respelled_name():
    symptoms = [symptom("login", patterns=[r"login refused for (?P<user>\S+)"], phrases=["login refused"])]
    matcher = Matcher(symptoms)
    assert matcher.match("login refused for ada").matches[0].values == {"user": "ada"}
    assert matcher.match("login refused for [redacted]").matches[0].values == {}
    assert matcher.match("login refsued for logan").matches[0].values == {}


def test_the_line_shown_holds_the_error_however_long_the_record():
    (match,) = Matcher([symptom("disk", patterns=["disk full"])]).match("x " * 9000 + "disk full" + " y" * 9000).matches
    assert "disk full" in match.line
    assert len(match.line) <= MAX_LINE


def test_no_symptoms_match_nothing():
    assert found([], "no healthy upstream") == []


def test_failed_examples_says_what_went_wrong():
    tests = {
        "matches": ["disk full", "disk fine", {"text": "disk full on sda", "values": {"device": "sdb"}}],
        "ignores": ["disk empty", "the disk full drill"],
    }
    disk = symptom("disk", patterns=[r"disk full(?: on (?P<device>\w+))?"], tests=tests)
    assert failed_examples(disk, Matcher([disk])) == [
        "should match, but nothing matched first: disk fine",
        "should capture device = 'sdb', but got 'sda': disk full on sda",
        "should not match, but did: the disk full drill",
    ]
