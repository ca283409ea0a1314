"""A name that ends in a secret's word may be that of whatever failed."""

import pytest

from meshbot.paste.paste import Paste, read_paste
from meshbot.playbooks.library import load_playbooks
from meshbot.redact import REDACTED, redact_text

PLAYBOOKS = load_playbooks(())
UUID = "7d1c9e52-3b8a-4f60-a2d4-91c5e0b7f3a8"


@pytest.mark.parametrize("name", ["reset-password", "auth-token"])
def test_every_example_matches_after_such_a_name(name):
    def read(text):
        paste = read_paste(text)
        return paste.had_secret, [match.symptom.id for match in PLAYBOOKS.matcher.match(paste.text).matches]

    # A mere piece of an error matches only when it stands alone, so a plain name is the measure.
    for symptom in PLAYBOOKS.symptoms.values():
        for example in symptom.tests.examples:
            assert read(f"{name}: {example.text}") == (False, read(f"web: {example.text}")[1]), example.text


@pytest.mark.parametrize(
    "text",
    [
        "user-password: RBAC: access denied",
        "POST /reset_password: RBAC: access denied",
        "POST /account/password: overloaded, try later",
        "could not change password: recv failure: Connection reset by peer",
        "fetching secret: TLS_error:|268435581:SSL routines:OPENSSL_internal:CERTIFICATE_VERIFY_FAILED",
        f"alloc for auth-token is {UUID}",
        f"the deployment of reset-password is {UUID}",
    ],
)
def test_the_error_stays(text):
    assert read_paste(text) == Paste(text, had_secret=False)


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("reset-password: {}", "letmein"),
        ("could not change password: {} is too short", "hunter2"),
        ("failed to verify password: {} was rejected", "letmein"),
        ("vault/password: {} for admin", "swordfish"),
        ("could not change password: {} is too short", "p@ss:w0rd(1"),
        ('could not change password: "{}" is too short', "letmein"),
        ('auth-token: "{}" # prod', "correct horse battery"),
        ("auth-token: {} (expired)", UUID),
        ("auth-token: [{}, x]", UUID),
        ('auth-token: {{"value": "{}"}}', UUID),
        ("the value for auth-token is {}", UUID),
    ],
)
def test_a_secret_in_the_same_place_goes(form, secret):
    assert redact_text(form.format(secret)) == form.format(REDACTED)


@pytest.mark.parametrize("key", ["DB_PASSWORD", "password"])
def test_a_password_is_no_label_of_an_error(key):
    assert read_paste(f"{key}: Sunshine: login failed").text == f"{key}: [redacted]"
