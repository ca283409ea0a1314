"""Which facts the playbooks read. The type checker resolves each name, so this watches it at work."""

from collections import defaultdict
from contextlib import contextmanager
from unittest.mock import patch

from meshbot.language.typecheck import Checker
from meshbot.playbooks.validation import mistakes_in


@contextmanager
def facts_checked():
    """Gives a set, which gains the (type, member) of each fact that the checker meets."""
    met, resolve = set(), Checker._member

    def watch(checker, owner, name, **options):
        met.add((owner, name))
        return resolve(checker, owner, name, **options)

    with patch.object(Checker, "_member", watch):
        yield met


def sole_readers(playbooks):
    """By (type, member), the id of the cause that reads it, for each fact that exactly one cause reads."""
    readers = defaultdict(list)
    for cause_id in playbooks.causes:
        with facts_checked() as met:
            mistakes_in(playbooks, cause_id)
        for member in met:
            readers[member].append(cause_id)
    return {member: causes[0] for member, causes in readers.items() if len(causes) == 1}
