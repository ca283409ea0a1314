"""Written facts for testing the expression language on its own."""

from meshbot.facts.core.doc import Doc
from meshbot.facts.core.values import Fact, Listing, Need, Origin, Unknown, Version, fact, lookup
from meshbot.language.evaluation import Scope, Unseen
from meshbot.language.operators import plain
from meshbot.redact import REDACTED

UNKNOWN = "unknown"


class Thing(Fact):
    token = "not for playbooks"

    def __init__(self):
        self.reads_of_hidden = 0

    @fact
    def name(self):
        return "web"

    @fact
    def absent(self):
        return None

    @property
    def internal(self):
        return self.token

    @lookup
    def hidden(self):
        self.reads_of_hidden += 1
        raise Unknown("the token lacks a right")

    @fact
    def unloaded(self):
        raise Need(["a key"])

    @lookup
    def get(self, path):
        return path

    def helper(self):
        return self.token


def from_json(data):
    return plain(Doc(data, lambda _: Origin("consul", "/v1/test")))


def scope(lets=None, **names):
    rows = from_json([{"Name": "a", "Port": 2, "Up": True}, {"Name": "b", "Port": 1, "Up": False, "Tags": ["x"]}])
    common = {
        "thing": Thing(),
        "nothing": None,
        "gap": Unseen("it timed out"),
        "rows": rows,
        "some_rows": Listing(rows.known, "ACLs hid rows"),
        "some": Listing([1, 2], "ACLs hid rows"),
        "none_seen": Listing((), "ACLs hid rows"),
        "old": Version(1, 7, 7),
        "json": from_json({"A": {"B": 1}, "a.b": 2, "Empty": {}, "Blank": "", "Secret": REDACTED}),
    }
    return Scope(common | names, lets)


def outcome(expression, lets=None, **names):
    try:
        value = scope(lets, **names).value(expression)
        return list(value) if isinstance(value, Listing) else value
    except Unknown:
        return UNKNOWN
