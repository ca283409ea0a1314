import json

import pytest

from meshbot.facts.acl.rules import AclRule, Tenancy, allows, identity_rules, parse_rules
from meshbot.facts.core.values import Unknown

WEB = AclRule("service", "web", False, "write")


@pytest.mark.parametrize(
    "text",
    [
        'service "web" { policy = "write" }',
        'service "web" {\r\n\tpolicy = "write"\r\n\tintentions = "read"\r\n}\r\n',
        '# service "db" { policy = "deny" }\n/* two\nlines */ service "web" { policy = "write" } // end',
        'service = { "web" = { policy = "write" } }',
        'service = [{ web = [{ policy = "write" }] }]',
        'service\n"web"\n{\npolicy =\n"write",\n},',
        'service web { "policy" = "write" }',
        'partition "default" { namespace_prefix "" { service "web" { policy = "write" } } }',
        json.dumps({"service": {"web": {"policy": "write"}}}),
        json.dumps({"service": [{"web": [{"policy": "write"}]}]}),
    ],
)
def test_one_rule_in_each_way_to_write_it(text):
    assert parse_rules(text) == [WEB]


@pytest.mark.parametrize(
    "text",
    [
        'service "web" { policy = "write"',
        'service "web" { policy = "own" }',
        "}} = x",
        '{"service": ',
    ],
)
def test_rules_that_cannot_be_weighed_are_unknown(text):
    with pytest.raises(Unknown):
        parse_rules(text)


@pytest.mark.parametrize(
    ("text", "access", "expected"),
    [
        ('key_prefix "" { policy = "write" } key "web" { policy = "read" }', "write", False),
        ('key_prefix "" { policy = "deny" } key_prefix "w" { policy = "write" }', "write", True),
        ('key_prefix "web" { policy = "deny" } key "web" { policy = "read" }', "read", True),
        ('key "web" { policy = "write" } key "web" { policy = "deny" }', "read", False),
        ('key "web" { policy = "write" } key "web" { policy = "read" }', "write", True),
        ('key_prefix "" { policy = "list" }', "read", True),
        ('key_prefix "" { policy = "list" }', "list", True),
        ('key_prefix "" { policy = "list" }', "write", False),
        ('key_prefix "" { policy = "read" }', "list", False),
        ('key "we" { policy = "write" } service "web" { policy = "write" }', "read", None),
    ],
)
def test_the_most_specific_rule_decides(text, access, expected):
    assert allows(parse_rules(text), access, "key", "web") is expected


def test_a_service_identity_writes_only_its_own_names():
    rules = identity_rules("service", "web")
    writable = [name for name in ("web", "web-sidecar-proxy", "web-2") if allows(rules, "write", "service", name)]
    assert writable == ["web", "web-sidecar-proxy"]
    assert allows(rules, "read", "node", "any")


WRITE = 'service "web" { policy = "write" }'
SHOP = Tenancy("east", "shop")


@pytest.mark.parametrize(
    ("text", "here", "expected"),
    [
        (WRITE, SHOP, True),
        (f'namespace "shop" {{ {WRITE} }}', SHOP, True),
        (f'namespace "shop" {{ {WRITE} }}', Tenancy(), None),
        (f'namespace "default" {{ {WRITE} }}', SHOP, None),
        (f'namespace_prefix "sh" {{ {WRITE} }}', SHOP, True),
        (f'namespace_prefix "sh" {{ {WRITE} }}', Tenancy(), None),
        (f'partition "east" {{ namespace "shop" {{ {WRITE} }} }}', SHOP, True),
        (f'partition "default" {{ namespace "shop" {{ {WRITE} }} }}', SHOP, None),
        (f'partition_prefix "" {{ namespace_prefix "" {{ {WRITE} }} }}', SHOP, True),
        (json.dumps({"namespace": {"shop": {"service": {"web": {"policy": "write"}}}}}), SHOP, True),
        (
            f'namespace_prefix "" {{ service_prefix "" {{ policy = "read" }} }} namespace "shop" {{ {WRITE} }}',
            SHOP,
            True,
        ),
        (f'{WRITE} namespace "bank" {{ service "web" {{ policy = "deny" }} }}', SHOP, True),
    ],
)
def test_a_block_counts_only_for_its_namespace_and_partition(text, here, expected):
    assert allows(parse_rules(text, here), "write", "service", "web") is expected


def test_a_policy_of_the_default_namespace_grants_nodes_in_others_but_not_services():
    rules = parse_rules(WRITE + ' node "a" { policy = "write" }', SHOP, Tenancy("east", "default"))
    assert rules == [AclRule("node", "a", False, "write")]


def test_blocks_that_disagree_are_unknown():
    rules = parse_rules(f'namespace_prefix "" {{ {WRITE} }} service_prefix "" {{ policy = "read" }}')
    assert allows(rules, "read", "service", "web")
    with pytest.raises(Unknown):
        allows(rules, "write", "service", "web")
