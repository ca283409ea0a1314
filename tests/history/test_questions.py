"""What is kept of a question that matches no symptom. The reports are written."""

import pytest

from meshbot.diagnosis.commands.intake import take_in
from meshbot.diagnosis.commands.question import Question
from meshbot.history import diagnoses, remember
from meshbot.history.database import opened
from meshbot.history.gist import gist_of, history_text, without_quotes
from meshbot.paste.mentions import Mentions
from meshbot.report.model import Outcome, Role
from tests.history.reports import fault, report
from tests.history.test_gist import PLAYBOOKS


def taken(text, gist=None):
    return take_in(Question(text), PLAYBOOKS, gist.recalled(PLAYBOOKS) if gist else None)


def again(text, *targets):
    gist = gist_of(taken(text), PLAYBOOKS, report(matched=False, targets=targets))
    return gist, taken("", gist).mentions


def test_only_the_names_that_the_cluster_has_are_kept():
    gist, mentions = again("web-2 can't reach api-7\nservice=marmot porcupine", "web-2", "api-7")
    assert mentions == Mentions((), ("web-2", "api-7"), (("web-2", "api-7"),), troubled=True, asks_why_down=True)
    assert gist.text.endswith("\nNames: web-2, api-7")
    assert "marmot" not in str(gist)
    assert "porcupine" not in str(gist)


def test_a_service_that_was_found_through_its_job_stands_in_for_it():
    assert again("why is shop-2 down?", "cart")[1].labelled == ("cart",)


def test_a_question_that_was_stored_before_its_answer_keeps_its_plain_words():
    mentions = taken("", gist_of(taken("why is checkout down?"), PLAYBOOKS)).mentions
    assert (mentions.words, mentions.asks_why_down) == (("checkout",), True)


def test_a_later_message_names_its_subject_before_the_threads():
    gist, _ = again("why is cart down?", "cart")
    assert taken("and ledger?", gist).mentions.words == ("ledger", "cart")


def test_a_stored_answer_holds_no_outside_host_and_no_line_of_a_pasted_job():
    intake = taken('job "cart" {\n}\nlookup db.marmot.example: no such host')
    answer = report(fault(diff=' COLOUR = "marmot"'), matched=False, outside_hosts=intake.mentions.hosts)
    assert str(answer).count("marmot") == 2
    assert "marmot" not in str(without_quotes(answer, intake, PLAYBOOKS))


@pytest.mark.parametrize(
    ("findings", "outcome", "said", "gaps"),
    [
        ([fault("cart", role=Role.ROOT)], Outcome.CAUSE, "cart: The port is wrong (confirmed)", 0),
        ([fault("web", role=Role.ASIDE)], Outcome.BROKEN, "cart: broken, cause not found", 1),
        ([], Outcome.COULD_NOT_TELL, "cart: could not tell", 1),
    ],
)
def test_it_is_a_gap_unless_its_cause_was_found(settings, path, findings, outcome, said, gaps):
    answer = report(*findings, matched=False, outcome=outcome, subjects=("cart",), targets=("cart",))
    remember(settings, history_text(taken("why is cart down?"), PLAYBOOKS, answer.targets), answer)
    with opened(path) as db:
        assert [(each.paste, each.outcome) for each in diagnoses.search(db, [], 5)] == [("why is cart down?", said)]
        assert len(diagnoses.gaps(db, 5)) == gaps
