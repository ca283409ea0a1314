"""All that these tests take from outside the public API. When a module moves, this is the only file to change."""

from meshbot.cli.main import cli
from meshbot.facts.core.values import Fact, Listing, fact
from meshbot.facts.services.listed import Listed
from meshbot.language.names import BY_FOR_EACH, EVERYWHERE
from meshbot.language.operators import FILTERS, TESTS
from meshbot.language.typecheck import members_of, result_of
from meshbot.slack.intake.grammar import parse_command
from meshbot.sources.resources import Kind
from meshbot.sources.snapshot import load_snapshot
from tests.slack.people import TRIAGE, Person
from tests.slack.posted import Posted
from tests.slack.running import PROXY_VARIABLES, InProcess
from tests.support.fakemesh import NO_LOCAL_PORT, REFUSED, FakeMesh
from tests.support.slack_standin import StandIn

__all__ = [
    "FILTERS",
    "NO_LOCAL_PORT",
    "PROXY_VARIABLES",
    "REFUSED",
    "TESTS",
    "TRIAGE",
    "Fact",
    "FakeMesh",
    "InProcess",
    "Kind",
    "Listing",
    "Person",
    "Posted",
    "StandIn",
    "cli",
    "fact",
    "load_snapshot",
    "members_of",
    "parse_command",
    "result_of",
]

ROOT_NAMES = {
    **{f"for_each: {each}": EVERYWHERE | own for each, own in BY_FOR_EACH.items()},
    "screen": EVERYWHERE | {"listed": Listed},
}


def paste_values(bot):
    """By symptom id, the names that a cause can read as `paste.NAME`."""
    return {name: symptom.value_names for name, symptom in bot.playbooks.symptoms.items()}
