import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meshbot.paste.paste import read_paste
from meshbot.redact import REDACTED, redact_data, redact_text
from tests.paste.forms import FORMS

UUID = "7d1c9e52-3b8a-4f60-a2d4-91c5e0b7f3a8"
KEY_LINE = "MHcCAQEEIKq3v9Zt0example0notARealKey0Jm4Xw8Lr2Ns6Yb1Hd5Fg7Tc9Pk3"
GOSSIP_KEY = "q3v9Zt0exampleNotARealKeyJm4Xw8Lr2Ns6Yb1Hd5="
PEM = f"-----BEGIN EC PRIVATE KEY-----\n{KEY_LINE}\n{KEY_LINE}\n-----END EC PRIVATE KEY-----"
CERTIFICATE = f"-----BEGIN CERTIFICATE-----\n{KEY_LINE}\n{GOSSIP_KEY}\n-----END CERTIFICATE-----"

TOKEN_PLACES = [
    "export CONSUL_HTTP_TOKEN={}",
    "NOMAD_TOKEN='{}' nomad status",
    "consul connect envoy -token {} -bootstrap",
    "consul members -token={}",
    'curl -H "X-Consul-Token: {}" localhost:8500',
    "> X-Nomad-Token: {}",
    "Authorization: Bearer {}",
    "GET /v1/kv/a?token={}&stale",
    "Secret ID    = {}",
    "SecretID:         {}",
    '{{"SecretID": "{}"}}',
    'token = "{}"',
    "the token is {}",
    "'x-consul-token', '{}'",
    '{{"key": "x-consul-token", "value": "{}"}}',
    '{{"value": "{}", "key": "x-consul-token"}}',
    'initial_metadata {{\n  key: "x-consul-token"\n  value: "{}"\n}}',
    "- name: CONSUL_HTTP_TOKEN\n  value: {}",
    'tokens {{\n  agent = "{}"\n}}',
    '"initial_management": "{}"',
    'args=["-token", "{}"]',
    "X-Consul-Token:[{}]",
    "consul acl set-agent-token agent {}",
    "tokens:\n  agent: {}",
]
OTHER_SECRETS = [
    ("postgres://app:{}@db:5432/shop", "hunter2"),
    ("redis://:{}@cache", "p@ss!word"),
    ("Authorization: Basic {}", "YXBwOmh1bnRlcjI="),
    ("curl -u app:{} https://example.com", "hunter"),
    ("DB_PASSWORD={} DB_USER=app", "123456"),
    ("PGPASSWORD={} psql", "letmein"),
    ("password: {}", "letmein"),
    ("db-password: {}", "12345"),
    ("password: {}", "a.b:12"),
    ("password: {}", "internal"),
    ("password: {}", "$ecret"),
    ("db-password: {}", "letmein now"),
    ("db-password is {}", "hunter2"),
    ("api-key:{}", "p@ss:w0rd!"),
    ('token = "{}"', "12345678"),
    ("I changed the password to {} but it fails", "letmein"),
    ("$ consul kv get shop/db_password\n{}", "letmein"),
    ('password = {{{{ keyOrDefault "db/pass" "{}" }}}}', "letmein"),
    ("keytool -list -storepass {}", "letmein"),
    ("stats auth admin:{}", "letmein"),
    ('secret_key = "{}"', "letmein"),
    ('"X-Shop-Key": "{}"', "letmein"),
    ("login failed, password: {} was refused", "letmein"),
    ('password = "{}"', "correct horse battery"),
    ("mysql --password {} shop", "letmein"),
    ("CONSUL_HTTP_AUTH={}", "app:letmein"),
    ('encrypt = "{}"', GOSSIP_KEY),
    ("consul keyring -install={}", GOSSIP_KEY),
    ("aws_secret_access_key = {}", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"),
    ("using {} for", "AKIA" + "IOSFODNN7EXAMPLE"),
    ("using {} for", "xoxb-" + "1234-5678-notARealToken"),
    ("using {} for", "hvs." + "CAESnotARealToken0123456789"),
    ("using {} for", "ghp_" + "notARealToken0123456789abcdefghijklm"),
    ("using {} for", "eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJjYXJ0In0.c2lnbmF0dXJl"),
    ("consul peering generate-token -name west\n{}", "eyJDQSI6" + "WyJub3RBUmVhbFRva2VuIl19"),
    ("LAN:\n  {} [3/3]", GOSSIP_KEY),
    ("vault login {}", "s0meRootT0ken"),
    ("Unseal Key 2: {}", GOSSIP_KEY[:-1]),
    ("redis-cli -p 6380 -a {} ping", "letmein"),
    ("mysql -uapp -p{} shop", "letmein"),
    ("app:{}@tcp(127.0.0.1:3306)/shop", "letmein"),
    ("https://example.com/a.tgz?X-Amz-Signature={}&b=1", "0a1b2c3d4e5f6a7b8"),
    ("git::ssh://example.com/a.git?sshkey={}", KEY_LINE),
    ("CONSUL_LICENSE={}", "02MV4UU43BK5HGYY"),
    ("*token:* `{}`", "n0tARealT0ken"),
    ("Cookie: {}", "theme=dark; session=8f3a9c2e"),
    ('"private_key": {{"inline_bytes": "{}"}}', KEY_LINE),
]
HARMLESS = [
    "ACL token not found",
    f"failed to derive SI token: alloc_id={UUID} task=cart",
    "vault login -method=oidc and mysql -h db -P 3306 -p shop",
    f"Permission denied: token with AccessorID '{UUID}' lacks permission 'service:write' on \"cart\"",
    "failed to derive Consul token: Unexpected response code: 403",
    "failed to derive SI token: context deadline exceeded",
    "consul_si_token: rpc error: x509: certificate has expired",
    "token does not exist: ACL not found",
    'failed to load token: "ACL not found"',
    "unable to read consul token: /etc/consul.d/token.txt: no such file",
    f"alloc_id={UUID} node_id={UUID} check=_nomad-check-4f60a2d491c5e0b7",
    f"service:_nomad-task-{UUID}-group-auth-token-sidecar-proxy:1",
    f"task=refresh-token alloc_id={UUID}",
    f"token-service.default.dc1.internal.{UUID}.consul::10.0.0.4:21000::cx_active::1",
    "dial tcp auth-token:8080: connection refused",
    "TLS error: Secret is not supplied by SDS",
    'FATAL: password authentication failed for user "app"',
    "Access denied for user 'app' (using password: YES)",
    'key_file = "/etc/ssl/agent-key.pem" token_ttl = "30s" enable_token_persistence = true',
    "CONSUL_HTTP_TOKEN_FILE=/secrets/token ENVOY_UID=101 TOKEN=${CONSUL_TOKEN}",
    "Invalid path: /secrets/envoy_bootstrap.json",
    "Basic authentication is required",
    '"Token": "", "SecretID": "<hidden>"',
    CERTIFICATE,
]


@pytest.mark.parametrize(("template", "secret"), [(place, UUID) for place in TOKEN_PLACES] + OTHER_SECRETS)
def test_a_secret_goes_and_the_rest_stays(template, secret):
    redacted = redact_text(template.format(secret))
    assert redacted == template.format(REDACTED)
    assert redact_text(redacted) == redacted


@pytest.mark.parametrize("place", TOKEN_PLACES)
def test_a_token_goes_from_json_escaped_text(place):
    assert UUID not in redact_text(json.dumps(place.format(UUID)))


@pytest.mark.parametrize("form", FORMS)
def test_no_part_of_a_token_survives_any_form_of_paste(form):
    for place in TOKEN_PLACES:
        for indent in range(0, 80, 7):
            paste = read_paste(FORMS[form]("a " * (indent // 2) + "x" * (indent % 2) + " " + place.format(UUID)))
            assert paste.had_secret, paste.text
            assert not any(part in paste.text.lower() for part in (UUID[:8], UUID[-6:])), paste.text


@pytest.mark.parametrize(
    "text",
    [
        PEM,
        json.dumps(PEM),
        PEM[:120],
        json.dumps(PEM)[:120],
        PEM[40:],
        " ".join(PEM.split()),
        PEM.replace("\n", "\n   "),
    ],
)
def test_a_private_key_goes_whole_or_cut(text):
    assert KEY_LINE[20:36] not in redact_text(text)


def test_the_error_after_a_cut_key_stays():
    assert redact_text(PEM[:95] + "\nno healthy upstream") == REDACTED + "\nno healthy upstream"


@pytest.mark.parametrize("text", HARMLESS)
def test_wording_and_ids_stay(text):
    assert redact_text(text) == text


def test_data_loses_secrets_by_key_and_by_content():
    def document(secret):
        return {
            "SecretID": secret,
            "Env": {"DB_PASSWORD": secret, "API_KEY": secret, "URL": f"amqp://app:{secret}@queue"},
            "Config": {"PrivateKey": secret, "args": ["-token", secret, "-bootstrap"]},
            "Header": {"Authorization": [secret]},
            "initial_metadata": [{"key": "x-consul-token", "value": secret}],
            "private_key": {"inline_string": secret},
            "tokens": {"agent": secret},
        }

    original = document("letmein")
    assert redact_data(original) == document(REDACTED)
    assert original == document("letmein")


def test_data_keeps_what_diagnosis_needs():
    document = {
        "AccessorID": UUID,
        "ID": UUID,
        "KeyFile": "/etc/ssl/key.pem",
        "RootCert": CERTIFICATE,
        "Rules": 'service "auth-token" { policy = "write" }\nkey_prefix "secret" { policy = "read" }',
        "Env": {"ENVOY_UID": "101", "VAULT_TOKEN": ""},
        "auth-token": ["v1"],
        "secrets": {"Port": 80, "Name": "secrets"},
        "Token": None,
        "Secret": True,
    }
    assert redact_data(document) == document


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(), st.sampled_from(TOKEN_PLACES), st.uuids(), st.text())
def test_a_planted_token_never_survives(before, place, token, after):
    redacted = redact_text(f"{before} {place.format(token)} {after}")
    assert str(token) not in redacted


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(["token", "password", "=", ": ", '"', "\\", " ", "\n", "a1b2c3d4", UUID, PEM, "-", "é"]))
)
def test_redacting_twice_changes_nothing(pieces):
    once = redact_text("".join(pieces))
    assert redact_text(once) == once
